#include "base/array.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
    prefer_huge_pages(items, grown * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

void prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20;
    // From the start of its first page, so that the mapping stays in one piece and can still grow.
    const size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (memory && bytes >= 2 * page)
        madvise((char *)memory - before, bytes + before, MADV_HUGEPAGE);
#endif
}

void provide_pages(void *memory, size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    const size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (memory)
        madvise((char *)memory - before, bytes + before, MADV_POPULATE_WRITE);
#endif
}
