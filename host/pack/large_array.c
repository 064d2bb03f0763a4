#include "pack/packing.h"

#include <stdlib.h>

#define MEBIBYTES(bytes) ((double)(bytes) / (1 << 20))

static size_t items_in_piece(const Packing *job, const LargeArray *array) {
    return count_min(job->packed->layout.max_buffer_bytes / array->item_bytes, UINT32_MAX);
}

Buffer *large_array_buffers(const Packing *job, int array) {
    return &job->packed->buffers[(size_t)array * PIECE_COUNT];
}

void large_array_free(const Packing *job, int array) {
    for (int piece = 0; piece < PIECE_COUNT; piece++)
        buffer_free(job->packed->device, large_array_buffers(job, array) + piece);
}

bool large_array_open(const Packing *job, int which, LargeArray *array, const char *purpose,
                      Error *error) {
    DeviceScene *packed = job->packed;
    const size_t bytes = array->count * array->item_bytes;
    const size_t piece = items_in_piece(job, array);
    large_array_free(job, which);
    packed->constants.piece_sizes[which] = (uint32_t)piece;
    array->buffers = large_array_buffers(job, which);
    array->is_mapped = array->count <= piece;
    if (array->is_mapped) {
        array->memory = buffer_create_mapped(packed->device, bytes, purpose, array->buffers, error);
        return array->memory != NULL;
    }
    if (array->count > piece * PIECE_COUNT)
        return FAIL(error, ERROR_DEVICE,
                    "the %s take %.1f MiB, and the device's buffers hold %.1f MiB of them; use a "
                    "smaller scene or another device",
                    purpose, MEBIBYTES(bytes),
                    MEBIBYTES(packed->layout.max_buffer_bytes * PIECE_COUNT));
    packed->features.pieces = true;
    array->memory = malloc(bytes);
    return array->memory || FAIL_NO_MEMORY(error);
}

bool large_array_reopen(const Packing *job, Buffer *buffer, MapMode mode, LargeArray *array,
                        Error *error) {
    array->buffers = buffer;
    array->is_mapped = true;
    array->memory = buffer_map(job->packed->device, *buffer, mode, error);
    return array->memory != NULL;
}

bool large_array_close(const Packing *job, LargeArray *array, bool ok, Error *error) {
    Device *device = job->packed->device;
    Error later_error;
    if (!array->memory)
        return ok;
    if (array->is_mapped)
        return buffer_unmap(device, *array->buffers, array->memory, ok ? error : &later_error) &&
               ok;
    const size_t piece = items_in_piece(job, array);
    for (size_t first = 0; ok && first < array->count; first += piece)
        ok = buffer_create_from(device, (char *)array->memory + first * array->item_bytes,
                                count_min(piece, array->count - first) * array->item_bytes,
                                "a piece of the scene", array->buffers + first / piece, error);
    free(array->memory);
    return ok;
}
