// Arrays that grow, and small helpers for counts.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

// Zeroed, it is empty. Release it with free(items).
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

// Evaluates to false, with the array as it was, when memory runs out.
#define ARRAY_PUSH(array, item, error)                                                             \
    (((array)->count < (array)->capacity ||                                                        \
      array_make_room(&(array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items, \
                      error)) &&                                                                   \
     ((array)->items[(array)->count++] = (item), true))

bool array_make_room(void *items_address, size_t count, size_t *capacity, size_t item_size,
                     Error *error);

// For large memory that is still untouched: it then takes fewer page faults and TLB misses.
void prefer_huge_pages(void *memory, size_t bytes);

// Has the system provide its pages now, and not one by one as they are touched. Its content stays,
// and other threads may use it meanwhile.
void provide_pages(void *memory, size_t bytes);

static inline uint64_t count_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t count_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t count, uint64_t size) {
    return (count + size - 1) / size;
}

// For qsort.
static inline int compare_doubles(const void *a, const void *b) {
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}
