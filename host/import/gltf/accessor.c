// glTF's accessors: any component type, normalised or not, strided or sparse.
#include "import/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct {
    size_t type, type_size;
    size_t size; // numbers in an element
    bool is_normalized;
    bool wants_integers;
} Encoding;

static bool read_component_type(const JsonPlace *place, Encoding *encoding) {
    static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    encoding->type = 0;
    if (!field_size(place, "componentType", &encoding->type))
        return false;
    encoding->type_size =
        encoding->type >= BYTE && encoding->type <= FLOAT ? sizes[encoding->type - BYTE] : 0;
    const bool is_index = encoding->type % 2 == 1;
    return (encoding->type_size && (is_index || !encoding->wants_integers)) ||
           FAIL_AT(place, "componentType %zu is not allowed here", encoding->type);
}

static bool read_encoding(const JsonPlace *accessor, size_t least, size_t most,
                          Encoding *encoding) {
    static const size_t sizes[] = {1, 2, 3, 4, 16};
    int type = 0;
    if (!field_type(accessor, WORDS("SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"), &type) ||
        !read_component_type(accessor, encoding))
        return false;
    encoding->size = sizes[type];
    encoding->is_normalized = json_is_true(json_object_get(accessor->value, "normalized"));
    return (encoding->size >= least && encoding->size <= most) ||
           FAIL_AT(accessor, "its elements have %zu numbers, where %zu are needed", encoding->size,
                   least);
}

static inline uint32_t integer_at(const uint8_t *bytes, size_t size) {
    if (size == 4)
        return little_word(bytes);
    return size == 1 ? bytes[0] : (uint32_t)(bytes[0] | bytes[1] << 8);
}

static inline float real_at(const uint8_t *bytes, const Encoding *encoding) {
    const uint32_t bits = integer_at(bytes, encoding->type_size);
    float value = 0;
    if (encoding->type == FLOAT) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const bool is_signed = encoding->type == BYTE || encoding->type == SHORT;
    const float largest = (float)((UINT64_C(1) << (8 * encoding->type_size - is_signed)) - 1);
    value = (float)bits - ((float)bits > largest ? 2 * (largest + 1) : 0);
    return encoding->is_normalized ? fmaxf(value / largest, -1) : value;
}

static void decode_element(const uint8_t *bytes, const Encoding *encoding, const GltfArray *array,
                           size_t index) {
    if (encoding->wants_integers) {
        ((uint32_t *)array->values)[index] = integer_at(bytes, encoding->type_size);
        return;
    }
    for (size_t i = 0; i < encoding->size; i++)
        ((float *)array->values)[index * array->size + i] =
            real_at(bytes + i * encoding->type_size, encoding);
}

// Finds `count` elements at `place`'s view and offset.
static bool find_elements(Gltf *gltf, const JsonPlace *place, size_t count, size_t element_size,
                          const uint8_t **first, size_t *stride) {
    Bytes view;
    size_t offset = 0;
    if (!gltf_view(gltf, place, "bufferView", &view, stride) ||
        !field_size(place, "byteOffset", &offset))
        return false;
    *stride = *stride ? *stride : element_size;
    if (count > 0 && (offset + element_size > view.size ||
                      count - 1 > (view.size - offset - element_size) / *stride))
        return FAIL_AT(place, "its %zu elements do not fit in the %zu bytes of its buffer view",
                       count, view.size);
    *first = view.data + (count ? offset : 0);
    return true;
}

static bool apply_sparse(Gltf *gltf, const JsonPlace *sparse, const Encoding *encoding,
                         const GltfArray *array) {
    const JsonPlace indices = place_member(sparse, "indices");
    const JsonPlace values = place_member(sparse, "values");
    Encoding index_encoding = {.wants_integers = true};
    const uint8_t *starts[2];
    size_t strides[2];
    size_t count = 0;
    if (!field_size(sparse, "count", &count) || !read_component_type(&indices, &index_encoding) ||
        !find_elements(gltf, &indices, count, index_encoding.type_size, &starts[0], &strides[0]) ||
        !find_elements(gltf, &values, count, encoding->size * encoding->type_size, &starts[1],
                       &strides[1]))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = integer_at(starts[0] + i * strides[0], index_encoding.type_size);
        if (index >= array->count)
            return FAIL_AT(&indices, "it names element %u of %zu", index, array->count);
        decode_element(starts[1] + i * strides[1], encoding, array, index);
    }
    return true;
}

static bool read_accessor(Gltf *gltf, const JsonPlace *reference, Encoding encoding, size_t least,
                          GltfArray *array) {
    size_t index = NO_ITEM;
    if (!gltf_index(gltf, reference, "accessors", &index) || index == NO_ITEM)
        return !reference->value;
    GltfItem item;
    gltf_item(gltf, "accessors", index, &item);
    const JsonPlace *accessor = &item.place;
    const bool has_view = json_object_get(accessor->value, "bufferView") != NULL;
    const uint8_t *first = NULL;
    size_t stride = 0;
    if (!read_encoding(accessor, least, array->size, &encoding) ||
        !field_size(accessor, "count", &array->count) ||
        (has_view && !find_elements(gltf, accessor, array->count,
                                    encoding.size * encoding.type_size, &first, &stride)))
        return false;
    // One with no view takes no room, but goes with others that do, if only when compressed.
    if (array->count >
        count_min(INT32_MAX, has_view ? INT32_MAX : (1 << 16) + 4 * gltf->input_bytes))
        return FAIL_AT(accessor,
                       "its count of %zu is past the limit, or more than the file could hold",
                       array->count);
    array->given = encoding.size;
    array->values = calloc(array->count + 1, array->size * sizeof(float));
    if (!array->values)
        return FAIL_NO_MEMORY(accessor->error);
    for (size_t i = 0; i < array->count; i++) {
        if (first)
            decode_element(first + i * stride, &encoding, array, i);
        for (size_t spare = encoding.size; spare < array->size; spare++)
            ((float *)array->values)[i * array->size + spare] = 1;
    }
    const JsonPlace sparse = place_member(accessor, "sparse");
    return !sparse.value || apply_sparse(gltf, &sparse, &encoding, array);
}

bool gltf_floats(Gltf *gltf, const JsonPlace *reference, size_t least, size_t most,
                 GltfArray *array) {
    *array = (GltfArray){.size = most};
    return read_accessor(gltf, reference, (Encoding){0}, least, array);
}

bool gltf_indices(Gltf *gltf, const JsonPlace *reference, GltfArray *array) {
    *array = (GltfArray){.size = 1};
    return read_accessor(gltf, reference, (Encoding){.wants_integers = true}, 1, array);
}
