// Arrays as the caller hands them over: floats or doubles, at any stride.
#pragma once

#include "base/error.h"
#include "base/vec3.h"

#include <cltrace/cltrace.h>

#include <string.h>

static inline size_t number_size(cltrace_number_type type) {
    return type == CLTRACE_DOUBLE ? sizeof(double) : sizeof(float);
}

static inline bool array_check(cltrace_array array, const char *name, size_t components,
                               Error *error) {
    const size_t size = components * number_size(array.type);
    return !array.values ||
           ((unsigned)array.type <= CLTRACE_DOUBLE && (!array.stride || array.stride >= size)) ||
           FAIL(error, ERROR_ARGUMENT, "the %s have an unknown type, or a stride under %zu bytes",
                name, size);
}

static inline double number_at(const char *place, cltrace_number_type type) {
    double wide = 0;
    float narrow = 0;
    if (type == CLTRACE_DOUBLE)
        memcpy(&wide, place, sizeof wide);
    else
        memcpy(&narrow, place, sizeof narrow);
    return type == CLTRACE_DOUBLE ? wide : narrow;
}

// Of up to three numbers; the others are 0.
static inline Vec3 array_item(cltrace_array array, size_t index, size_t components) {
    const size_t stride = array.stride ? array.stride : components * number_size(array.type);
    const char *item = (const char *)array.values + index * stride;
    const size_t size = number_size(array.type);
    return vec3(number_at(item, array.type),
                components > 1 ? number_at(item + size, array.type) : 0,
                components > 2 ? number_at(item + 2 * size, array.type) : 0);
}

static inline double array_number(cltrace_array array, size_t index, double otherwise) {
    return array.values ? array_item(array, index, 1).x : otherwise;
}

// NaN is no colour.
static inline bool is_color(Vec3 v) {
    return v.x >= 0 && v.x <= 1 && v.y >= 0 && v.y <= 1 && v.z >= 0 && v.z <= 1;
}
