#include "import/particles/frame.h"

#include <stdlib.h>
#include <string.h>

#define FOR_EACH_ARRAY(DO)                                                                         \
    DO(types) DO(radii) DO(values) DO(data) DO(colors) DO(looks) DO(positions)

void frame_free(Frame *frame) {
#define FREE(array) free(frame->array.items);
    FOR_EACH_ARRAY(FREE)
    free(frame->bonds.items);
    free(frame->bonds_by_id.items);
    *frame = (Frame){0};
}

static bool append(void *items_address, size_t *count, size_t *capacity, const void *from,
                   size_t added, size_t size, Error *error) {
    while (*capacity - *count < added) {
        if (!array_make_room(items_address, *capacity, capacity, size, error))
            return false;
    }
    char *items = NULL;
    memcpy((void *)&items, items_address, sizeof items);
    if (added > 0)
        memcpy(items + *count * size, from, added * size);
    *count += added;
    return true;
}

bool frame_append(Frame *frame, const Frame *from, Error *error) {
#define APPEND(array)                                                                              \
    append((void *)&frame->array.items, &frame->array.count, &frame->array.capacity,               \
           from->array.items, from->array.count, sizeof *from->array.items, error) &&
    return FOR_EACH_ARRAY(APPEND) true;
}

// Returns how many items are left. A particle may have any number of them.
static size_t compact(void *items, size_t item_count, size_t item_size, const bool *is_kept,
                      size_t count) {
    const size_t size = item_count / count * item_size;
    size_t kept = 0;
    for (size_t start = 0, end = 0; size > 0 && start < count; start = ++end) {
        while (end < count && is_kept[end])
            end++;
        if (end > start)
            memmove((char *)items + kept * size, (char *)items + start * size,
                    (end - start) * size);
        kept += end - start;
    }
    return kept * (item_count / count);
}

static bool keep_bonds(Frame *frame, const bool *is_kept, Error *error) {
    uint32_t *places = malloc(frame->positions.count * sizeof *places);
    if (!places)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0, next = 0; i < frame->positions.count; next += is_kept[i++])
        places[i] = next;
    size_t kept = 0;
    for (size_t i = 0; i < frame->bonds.count; i++) {
        const uint32_t *ends = frame->bonds.items[i].ends;
        if (is_kept[ends[0]] && is_kept[ends[1]])
            frame->bonds.items[kept++] = (Bond){{places[ends[0]], places[ends[1]]}};
    }
    frame->bonds.count = kept;
    free(places);
    return true;
}

bool frame_keep(Frame *frame, const bool *is_kept, Error *error) {
    const size_t count = frame->positions.count;
    if (count == 0)
        return true;
    if (frame->bonds.count > 0 && !keep_bonds(frame, is_kept, error))
        return false;
#define COMPACT(array)                                                                             \
    frame->array.count = compact(frame->array.items, frame->array.count,                           \
                                 sizeof *frame->array.items, is_kept, count);
    FOR_EACH_ARRAY(COMPACT)
    return true;
}
