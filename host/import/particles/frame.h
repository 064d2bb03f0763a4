// The particles of one frame, as arrays.
#pragma once

#include "base/array.h"
#include "base/transform.h"

typedef struct {
    Transform axes; // from fractions of the cell
    bool is_known;
    bool is_open[3]; // not periodic
} Cell;

// The whole cells that an offset spans, along the periodic axes. Less those, it is the shortest.
static inline Vec3 cells_apart(const Cell *cell, const Transform *to_fractions, Vec3 offset) {
    const Vec3 f = transform_vector(to_fractions, offset);
    return vec3(cell->is_open[0] ? 0 : round(f.x), cell->is_open[1] ? 0 : round(f.y),
                cell->is_open[2] ? 0 : round(f.z));
}

// What a column holds for a particle: a number, or a word in the payload of a NaN. See words.h.
typedef double Datum;

typedef struct {
    uint32_t ends[2];
} Bond;

static inline Bond bond_of(uint64_t a, uint64_t b) {
    return (Bond){{(uint32_t)count_min(count_min(a, b), UINT32_MAX),
                   (uint32_t)count_min(count_max(a, b), UINT32_MAX)}};
}

typedef struct {
    ARRAY(Vec3) positions;
    ARRAY(uint16_t) types;
    // These are empty where the file has no such column, or the options no use for it.
    ARRAY(float) radii;
    ARRAY(Datum) values, data; // `data` has the kept columns of each particle in turn
    ARRAY(uint32_t) colors;
    ARRAY(uint16_t) looks; // once it is arranged
    ARRAY(Bond) bonds, bonds_by_id;
    bool lists_all_bonds; // none is then found by distance, unless a cutoff asks for it
    Cell cell;
    double spacing;    // before any particle was left out; 0 if none was
    size_t lost_count; // of points that were not finite
} Frame;

// In place of a particle's colour.
#define NO_COLOR UINT32_MAX

void frame_free(Frame *frame);
// Adds the particles of `from`, and none of its bonds.
bool frame_append(Frame *frame, const Frame *from, Error *error);
// Drops the particles that `is_kept` does not mark, and their bonds.
bool frame_keep(Frame *frame, const bool *is_kept, Error *error);
