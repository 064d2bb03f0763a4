#include "pack/packing.h"

#include <stdlib.h>

#define MEBIBYTES(bytes) ((double)(bytes) / (1 << 20))

static size_t items_in_piece(const Packing *job, const LargeArray *array) {
    return count_min(job->packed->layout.max_buffer_bytes / array->item_bytes, UINT32_MAX);
}

bool large_array_open(const Packing *job, LargeArray *array, const char *purpose, Error *error) {
    DeviceScene *packed = job->packed;
    const size_t bytes = array->count * array->item_bytes;
    const size_t piece = items_in_piece(job, array);
    packed->constants.piece_sizes[array->array] = (uint32_t)piece;
    if (array->count <= piece) {
        array->memory =
            buffer_create_mapped(packed->device, bytes, purpose,
                                 &packed->buffers[(size_t)array->array * PIECE_COUNT], error);
        return array->memory != NULL;
    }
    if (array->count > piece * PIECE_COUNT) {
        return FAIL(error, ERROR_DEVICE,
                    "the %s take %.1f MiB, and the device's buffers hold %.1f MiB of them; use a "
                    "smaller scene or another device",
                    purpose, MEBIBYTES(bytes),
                    MEBIBYTES(packed->layout.max_buffer_bytes * PIECE_COUNT));
    }
    packed->features.pieces = true;
    array->memory = malloc(bytes);
    return array->memory || FAIL_NO_MEMORY(error);
}

bool large_array_close(const Packing *job, LargeArray *array, bool ok, Error *error) {
    Device *device = job->packed->device;
    Buffer *buffers = &job->packed->buffers[(size_t)array->array * PIECE_COUNT];
    const size_t piece = items_in_piece(job, array);
    Error later_error;
    if (array->count <= piece)
        return array->memory &&
               buffer_unmap(device, *buffers, array->memory, ok ? error : &later_error) && ok;
    for (size_t first = 0; ok && first < array->count; first += piece) {
        ok = buffer_create_from(device, (char *)array->memory + first * array->item_bytes,
                                count_min(piece, array->count - first) * array->item_bytes,
                                "a piece of the scene", buffers++, error);
    }
    free(array->memory);
    return ok;
}

bool check_scene_size(const Packing *job, Error *error) {
    // With every lane filled, and a child's rows in a node for each leaf.
    const Layout *layout = &job->packed->layout;
    double least = (double)job->vertex_count * sizeof(PackedVertex);
    for (int shape = 0; shape < SHAPE_INSTANCE; shape++) {
        const ShapeKind kind = shape_kind(job, shape);
        least += (double)kind.count * ((double)(kind.row_count * sizeof(float) + sizeof(Slot)) +
                                       28.0 / layout->leaf_width);
    }
    return least <= (double)layout->memory_bytes ||
           FAIL(error, ERROR_DEVICE,
                "the scene needs at least %.0f MiB, and %s has %.0f MiB; use a smaller scene or "
                "another device",
                MEBIBYTES(least), device_info(job->packed->device)->name,
                MEBIBYTES(layout->memory_bytes));
}
