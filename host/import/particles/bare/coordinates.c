#include "import/particles/bare/coordinates.h"

#include <inttypes.h>
#include <stdlib.h>

void coordinates_close(Coordinates *file) {
    input_close(file->stream);
    if (file->state)
        file->free_state(file->state);
    free(file->positions.items);
    free(file->velocities.items);
    free(file->forces.items);
}

bool fail_cut_off(Coordinates *file) {
    file->is_cut_off = true;
    return FAIL(file->error, ERROR_INPUT, "%s: the file ends in the middle of frame %" PRIu64,
                file->path, file->index);
}

bool fail_damaged(const Coordinates *file, const char *format) {
    return FAIL(file->error, ERROR_INPUT, "%s: at frame %" PRIu64 ", it is damaged or is not %s",
                file->path, file->index, format);
}

bool binary_read(Coordinates *file, void *bytes, size_t size, bool *found) {
    size_t count = 0;
    if ((!file->stream && !(file->stream = input_open(file->path, file->error))) ||
        !input_read(file->stream, bytes, size, &count, file->error) ||
        !input_check_growth(file->stream, STREAM_ALLOWANCE, file->error))
        return false;
    if (found)
        *found = count > 0;
    return count == size || (found && count == 0) || fail_cut_off(file);
}

bool binary_skip(Coordinates *file, uint64_t size) {
    bool is_whole = false;
    return input_skip(file->stream, size, &is_whole, file->error) &&
           (is_whole || fail_cut_off(file));
}

uint64_t binary_whole(const Coordinates *file, const uint8_t *bytes, size_t width) {
    uint64_t whole = 0;
    for (size_t i = 0; i < width; i++)
        whole = whole << 8 | bytes[file->is_big_endian ? i : width - 1 - i];
    return whole;
}

static double real_at(const Coordinates *file, const uint8_t *bytes, size_t width) {
    const union {
        uint64_t bits;
        double number;
    } wide = {binary_whole(file, bytes, width)};
    const union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)wide.bits};
    return width == sizeof(double) ? wide.number : narrow.number;
}

bool binary_real(Coordinates *file, size_t width, double *number) {
    uint8_t bytes[sizeof(double)] = {0};
    const bool ok = binary_read(file, bytes, width, NULL);
    *number = real_at(file, bytes, width);
    return ok;
}

bool binary_reals(Coordinates *file, size_t width, uint64_t count, RealTaker *take, void *context) {
    enum { BATCH = 4096 };
    uint8_t bytes[BATCH * sizeof(double)];
    bool ok = true;
    for (uint64_t i = 0; ok && i < count; i++) {
        ok = (i % BATCH || binary_read(file, bytes, width * count_min(count - i, BATCH), NULL)) &&
             take(context, i, real_at(file, bytes + i % BATCH * width, width), file->error);
    }
    return ok;
}
