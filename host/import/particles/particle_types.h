// What is known of a file's particles across its frames: their types, and the ways they look.
#pragma once

#include "import/particles/words.h"
#include "scene/particles.h"

// Besides atomic numbers, of which 0 is an atom of no known element.
enum { NO_ELEMENT = -1, VIRTUAL_SITE = -2 };

// All that a row says of what its particle is. Unused bytes are zero.
typedef struct {
    char type[24], symbol[16], name[12], residue[9];
    int8_t stated;  // an element or VIRTUAL_SITE, or else 0
    int8_t by_mass; // 0 for a mass that is no element's, and NO_ELEMENT for none
    bool may_be_metal;
} Labels;

typedef enum { GROUP_OTHER, GROUP_PROTEIN, GROUP_NUCLEIC, GROUP_WATER, GROUP_IONS } ResidueGroup;

typedef struct {
    Labels labels;
    uint64_t line_number; // of the first
    // These are decided for the whole file.
    int element;
    ResidueGroup group;
    Datum label; // type_label's, for expressions
} ParticleType;

// What particles that are drawn alike share.
typedef struct {
    uint32_t word;   // their category, or 0
    int32_t element; // or NO_ELEMENT
    uint64_t label;  // the word for their type, if they have no element
    uint64_t styles; // a bit for each that applies
    uint64_t sides;  // two for each bond cutoff, for the names that fit them
} ParticleLook;

enum { HASH_SLOTS = 2 * MAX_PARTICLE_TYPES };

typedef struct {
    ARRAY(ParticleType) types;
    size_t decided_count;
    ARRAY(ParticleLook) looks;
    bool is_drawn[MAX_PARTICLE_TYPES];                       // each look, in any frame so far
    uint16_t type_slots[HASH_SLOTS], look_slots[HASH_SLOTS]; // places from 1
    Words words;
    uint32_t category_count;
    bool has_named_category; // one that is not a number
    bool colors_by_category; // of a column
} Catalog;

void catalog_free(Catalog *catalog);
// Each finds the one that is the same, or else adds it. Past MAX_PARTICLE_TYPES they fail.
bool catalog_add_type(Catalog *catalog, Labels *labels, uint64_t line_number, const char *path,
                      uint16_t *index, Error *error);
bool catalog_add_look(Catalog *catalog, ParticleLook look, const char *path, uint16_t *index,
                      Error *error);

// Decides whether the labels are elements, atoms' names or mere types, and fills in the types.
void catalog_decide_elements(Catalog *catalog);
// What the file calls it: its type, or else its label, or else its element. It may be empty.
const char *type_label(const ParticleType *type);
