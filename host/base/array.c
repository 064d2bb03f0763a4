#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_make_room(void *items_address, size_t count, size_t *capacity, size_t item_size,
                     Error *error) {
    if (count < *capacity)
        return true;
    const size_t grown = count + count / 2 + 16;
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = grown <= SIZE_MAX / item_size ? realloc(items, grown * item_size) : NULL;
    if (!items)
        return FAIL_NO_MEMORY(error);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
