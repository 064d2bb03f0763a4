#include "import/particles/particle_types.h"

#include "base/random.h"
#include "import/particles/elements.h"

#include <stdlib.h>

void catalog_free(Catalog *catalog) {
    free(catalog->types.items);
    free(catalog->looks.items);
    words_free(&catalog->words);
    memset(catalog, 0, sizeof *catalog);
}

// The slot of the item that starts with `key`, or the empty one where it belongs.
static inline uint16_t *find_slot(uint16_t *slots, const void *items, size_t item_size,
                                  const void *key, size_t key_size) {
    uint64_t sum = 0;
    for (size_t done = 0; done < key_size; done += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, (const char *)key + done, sizeof word);
        sum += word * (0x9E3779B97F4A7C15U * (2 * done + 1));
    }
    size_t at = scramble(sum) % HASH_SLOTS;
    while (slots[at] &&
           memcmp((const char *)items + (slots[at] - 1U) * item_size, key, key_size) != 0)
        at = (at + 1) % HASH_SLOTS;
    return &slots[at];
}

static uint16_t *type_slot(Catalog *catalog, const Labels *labels) {
    _Static_assert(sizeof *labels % sizeof(uint64_t) == 0, "it is hashed in whole words");
    return find_slot(catalog->type_slots, catalog->types.items, sizeof(ParticleType), labels,
                     sizeof *labels);
}

static void keep_letters(char *text, size_t size) {
    size_t end = strspn(text, "0123456789");
    while (is_letter(text[end]))
        end++;
    memset(text + end, 0, size - end);
}

static bool has_room(size_t count, const char *path, Error *error) {
    return count < MAX_PARTICLE_TYPES ||
           FAIL(error, ERROR_INPUT, "%s: there are more than the limit of %d types", path,
                MAX_PARTICLE_TYPES);
}

bool catalog_add_type(Catalog *catalog, Labels *labels, uint64_t line_number, const char *path,
                      uint16_t *index, Error *error) {
    uint16_t *slot = type_slot(catalog, labels);
    // Some files number every atom, as C1, C2 and so on.
    if (!*slot && catalog->types.count >= MAX_PARTICLE_TYPES / 2) {
        keep_letters(labels->symbol, sizeof labels->symbol);
        keep_letters(labels->name, sizeof labels->name);
        if (is_digit(labels->residue[0]))
            memset(labels->residue, 0, sizeof labels->residue);
        slot = type_slot(catalog, labels);
    }
    if (!*slot) {
        if (!has_room(catalog->types.count, path, error) ||
            !ARRAY_PUSH(&catalog->types, ((ParticleType){*labels, line_number}), error))
            return false;
        *slot = (uint16_t)catalog->types.count;
    }
    *index = *slot - 1;
    return true;
}

bool catalog_add_look(Catalog *catalog, ParticleLook look, const char *path, uint16_t *index,
                      Error *error) {
    uint16_t *slot =
        find_slot(catalog->look_slots, catalog->looks.items, sizeof look, &look, sizeof look);
    if (!*slot) {
        if (!has_room(catalog->looks.count, path, error) ||
            !ARRAY_PUSH(&catalog->looks, look, error))
            return false;
        *slot = (uint16_t)catalog->looks.count;
    }
    *index = *slot - 1;
    return true;
}

const char *type_label(const ParticleType *type) {
    const Labels *labels = &type->labels;
    if (labels->type[0])
        return labels->type;
    if (labels->name[0])
        return type->element > 0 ? element_symbol(type->element) : labels->name;
    return labels->symbol[0] || type->element < 0 ? labels->symbol : element_symbol(type->element);
}
