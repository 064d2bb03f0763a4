// glTF's buffers and buffer views, each loaded or unpacked when it is first needed.
#include "import/gltf/reader.h"

#include <stdlib.h>
#include <string.h>
#ifdef HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

static bool decode_base64(const JsonPlace *place, Span text, Bytes *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0};
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i + 1;
    *bytes = (Bytes){malloc(text.length / 4 * 3 + 3), 0};
    if (!bytes->data)
        return FAIL_NO_MEMORY(place->error);
    uint32_t bits = 0;
    for (size_t i = 0; i < text.length && text.start[i] != '='; i++) {
        const uint8_t value = values[(uint8_t)text.start[i]];
        if (!value)
            return FAIL_AT(place, "character %zu of the data is not base64", i);
        bits = bits << 6 | (value - 1U);
        if (i % 4)
            bytes->data[bytes->size++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
    }
    return true;
}

void gltf_unescape(const char *text, char name[PATH_MAX]) {
    size_t length = 0;
    for (; *text && length + 1 < PATH_MAX; text++) {
        const bool is_escape = text[0] == '%' && strspn(text + 1, "0123456789abcdefABCDEF") >= 2;
        name[length++] =
            (char)(is_escape ? strtol((const char[]){text[1], text[2], '\0'}, NULL, 16) : *text);
        text += is_escape ? 2 : 0;
    }
    name[length] = '\0';
}

bool gltf_uri(const JsonPlace *uri, Bytes *bytes, char name[PATH_MAX]) {
    *bytes = (Bytes){0};
    const char *text = json_string_value(uri->value);
    if (!text)
        return FAIL_AT(uri, "expected a URI in quotes");
    if (span_starts_with(span_of(text), "data:")) {
        const Span data = span_after(span_of(text), ";base64,");
        return data.start ? decode_base64(uri, data, bytes)
                          : FAIL_AT(uri, "the data must be base64");
    }
    gltf_unescape(text, name);
    return true;
}

// Buffers that name one file share its bytes.
static bool load_file(Gltf *gltf, const JsonPlace *uri, const char *name, size_t index) {
    GltfBlock *block = &gltf->buffers[index];
    char path[PATH_MAX];
    Error cause;
    uint32_t earlier = 0;
    if (!asset_find(&gltf->model->assets, gltf->model->path, span_of(name), path, &cause))
        return fail_because(uri, &cause);
    if (name_table_find(&gltf->buffer_by_path, span_of(path), &earlier)) {
        *block = (GltfBlock){gltf->buffers[earlier].bytes};
        return true;
    }
    if (!file_bytes(path, &block->bytes, &cause))
        return fail_because(uri, &cause);
    gltf->input_bytes += block->bytes.size;
    return name_table_set(&gltf->buffer_by_path, span_of(path), index, uri->error);
}

static bool load_buffer(Gltf *gltf, const JsonPlace *buffer) {
    GltfBlock *block = &gltf->buffers[buffer->index];
    const JsonPlace uri = place_member(buffer, "uri");
    if (block->bytes.data)
        return true;
    if (!uri.value) {
        block->bytes = gltf->binary_chunk;
        return (buffer->index == 0 && block->bytes.data) ||
               FAIL_AT(buffer, "it has no uri, and is not the binary chunk of a GLB file");
    }
    block->is_owned = true;
    char name[PATH_MAX];
    if (gltf_uri(&uri, &block->bytes, name) &&
        (block->bytes.data || load_file(gltf, &uri, name, buffer->index)))
        return true;
    free(block->bytes.data);
    *block = (GltfBlock){0};
    return false;
}

// The stretch of a buffer that `range` gives.
static bool find_range(Gltf *gltf, const JsonPlace *range, Bytes *bytes) {
    GltfItem buffer;
    size_t offset = 0;
    if (!fields_require(range, WORDS("buffer", "byteLength")) ||
        !field_size(range, "byteOffset", &offset) ||
        !field_size(range, "byteLength", &bytes->size) ||
        !gltf_follow(gltf, range, "buffer", "buffers", &buffer) ||
        !load_buffer(gltf, &buffer.place))
        return false;
    const Bytes whole = gltf->buffers[buffer.place.index].bytes;
    if (offset + bytes->size > whole.size)
        return FAIL_AT(range, "it ends at byte %zu of a buffer that has %zu; is a file cut off?",
                       offset + bytes->size, whole.size);
    bytes->data = whole.data + offset;
    return true;
}

#ifdef HAVE_MESHOPT
static bool text_is(const JsonPlace *object, const char *key, const char *text) {
    const char *value = json_string_value(json_object_get(object->value, key));
    return value && strcmp(value, text) == 0;
}

// The decoders assert on sizes that the extension forbids, so those are checked here.
static bool decode_meshopt(const JsonPlace *place, Bytes packed, size_t count, size_t stride,
                           void *target) {
    const bool holds_indices = stride == 2 || stride == 4;
    if (text_is(place, "mode", "TRIANGLES"))
        return holds_indices && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(target, count, stride, packed.data, packed.size) == 0;
    if (text_is(place, "mode", "INDICES"))
        return holds_indices &&
               meshopt_decodeIndexSequence(target, count, stride, packed.data, packed.size) == 0;
    if (stride % 4 != 0 ||
        meshopt_decodeVertexBuffer(target, count, stride, packed.data, packed.size) != 0)
        return false;
    if (text_is(place, "filter", "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(target, count, stride);
    else if (text_is(place, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(target, count, stride);
    else if (text_is(place, "filter", "EXPONENTIAL"))
        meshopt_decodeFilterExp(target, count, stride);
    else
        return !json_object_get(place->value, "filter") || text_is(place, "filter", "NONE");
    return true;
}

// The second version of the vertex codec came with meshoptimizer 0.23.
static bool is_too_new(const JsonPlace *place, Bytes packed) {
    return text_is(place, "filter", "COLOR") ||
           (MESHOPTIMIZER_VERSION < 230 &&
            span_starts_with((Span){(const char *)packed.data, packed.size}, "\xA1"));
}

static bool unpack_view(Gltf *gltf, const JsonPlace *place, GltfBlock *block) {
    // No stream packs tighter than this.
    enum { MOST_GAIN = MESHOPTIMIZER_VERSION < 230 ? 128 : 1024, MOST_STRIDE = 256 };
    Bytes packed;
    size_t count = 0;
    size_t stride = 0;
    if (!find_range(gltf, place, &packed) || !field_size(place, "count", &count) ||
        !field_size(place, "byteStride", &stride))
        return false;
    if (is_too_new(place, packed))
        return FAIL_AT(&gltf->root,
                       "it uses a part of KHR_meshopt_compression that this cltrace "
                       "cannot read; unpack it with: gltfpack -noq -i IN.glb -o OUT.glb");
    if (stride == 0 || stride > MOST_STRIDE || count > packed.size * MOST_GAIN / stride)
        return FAIL_AT(place, "its count and byteStride do not fit its data");
    const Bytes bytes = {malloc(count * stride + 1), count * stride};
    if (!bytes.data)
        return FAIL_NO_MEMORY(place->error);
    if (!decode_meshopt(place, packed, count, stride, bytes.data)) {
        free(bytes.data);
        return FAIL_AT(place, "the compressed data is damaged");
    }
    *block = (GltfBlock){bytes, true};
    return true;
}
#else
static bool unpack_view(Gltf *gltf, const JsonPlace *place, GltfBlock *block) {
    (void)block;
    return FAIL_LEFT_OUT(place->error, gltf->model->path, "libmeshoptimizer-dev");
}
#endif

bool gltf_view(Gltf *gltf, const JsonPlace *object, const char *key, Bytes *bytes, size_t *stride) {
    GltfItem view;
    GltfItem packed;
    *stride = 0;
    if (!fields_require(object, WORDS(key)) ||
        !gltf_follow(gltf, object, key, "bufferViews", &view) ||
        !field_size(&view.place, "byteStride", stride))
        return false;
    GltfBlock *block = &gltf->views[view.place.index];
    // Where it is not required, the view has plain data too.
    gltf_extension(&view.place,
                   gltf->requires_khr_meshopt ? "KHR_meshopt_compression"
                                              : "EXT_meshopt_compression",
                   &packed);
    const bool ok =
        block->bytes.data || (packed.place.value ? unpack_view(gltf, &packed.place, block)
                                                 : find_range(gltf, &view.place, &block->bytes));
    *bytes = block->bytes;
    return ok;
}
