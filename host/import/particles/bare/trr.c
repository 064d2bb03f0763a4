// GROMACS TRR. A frame is a header that gives the size of each block, then the blocks, all
// big-endian, in single or double precision.
#include "import/particles/bare/coordinates.h"

// The words of a header.
enum { MAGIC, BOX = 8, VIRIAL, PRESSURE, POSITIONS = 13, VELOCITIES, FORCES, ATOMS, WORDS = 19 };

static bool take_component(void *context, uint64_t index, double number, Error *error) {
    Vectors *vectors = context;
    if (index % 3 == 0)
        return ARRAY_PUSH(vectors, vec3_all(number), error);
    Vec3 *last = &vectors->items[vectors->count - 1];
    *(index % 3 == 1 ? &last->y : &last->z) = number;
    return true;
}

static bool read_header(Coordinates *file, uint64_t words[WORDS], size_t *width, bool *found) {
    uint8_t bytes[4 * WORDS] = {0};
    if (!binary_read(file, bytes, sizeof bytes, found))
        return false;
    for (size_t i = 0; i < WORDS; i++)
        words[i] = binary_whole(file, bytes + 4 * i, 4);
    const uint64_t largest =
        count_max(words[POSITIONS], count_max(words[VELOCITIES], words[FORCES]));
    *width = words[BOX] ? words[BOX] / 9 : words[ATOMS] ? largest / 3 / words[ATOMS] : 0;
    bool is_sound = words[MAGIC] == 1993 && (*width == 4 || *width == 8) && words[BOX] % 9 == 0;
    for (size_t block = POSITIONS; block <= FORCES; block++)
        is_sound &= words[block] == 0 || words[block] == 3 * words[ATOMS] * *width;
    return !*found || is_sound || fail_damaged(file, "TRR");
}

static bool read_blocks(Coordinates *file, const uint64_t words[WORDS], size_t width) {
    double box[12] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < words[BOX] / width; i++)
        ok = binary_real(file, width, &box[i]);
    file->cell = cell_from_axes(transform_from_matrix(box, 1, 3));
    ok = ok && binary_skip(file, words[VIRIAL] + words[PRESSURE]);
    Vectors *const blocks[] = {&file->positions, &file->velocities, &file->forces};
    for (size_t i = 0; ok && i < COUNT_OF(blocks); i++)
        ok = binary_reals(file, width, words[POSITIONS + i] / width, take_component, blocks[i]);
    return ok;
}

// Steps that saved only velocities or forces are no frames.
bool read_trr_coordinates(Coordinates *file, bool skips, bool *found) {
    file->is_big_endian = true;
    uint64_t words[WORDS] = {0};
    while (words[POSITIONS] == 0) {
        size_t width = 0;
        if (!read_header(file, words, &width, found))
            return false;
        if (!*found)
            return true;
        file->atom_count = words[ATOMS];
        const uint64_t size = words[BOX] + words[VIRIAL] + words[PRESSURE] + words[POSITIONS] +
                              words[VELOCITIES] + words[FORCES];
        // The time and lambda come first.
        if (!binary_skip(file, 2 * width) ||
            !(skips || !words[POSITIONS] ? binary_skip(file, size)
                                         : read_blocks(file, words, width)))
            return false;
    }
    return true;
}
