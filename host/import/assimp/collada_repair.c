#include "import/assimp/collada_repair.h"

#include <stdlib.h>

// The skin's own, if it has one, comes later and overrides it.
static const char identity[] =
    "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";

static bool opens(Span tag, const char *start) {
    return span_starts_with(tag, start) && tag.length > strlen(start) &&
           is_space(tag.start[strlen(start)]);
}

// The morph whose id follows `lead` and a quote or "#" in the tag; or NULL. `id` gets its place.
static const ColladaMorph *find_morph(const ColladaExtras *extras, Span tag, const char *lead,
                                      Span *id) {
    const Span after = span_after(tag, lead);
    if (!after.start)
        return NULL;
    const size_t skipped = 1 + span_starts_with(span_slice(after, 1, 1), "#");
    Span rest = span_slice(after, skipped, SIZE_MAX);
    const Span value = span_next_field(&rest, *after.start);
    for (size_t i = 0; i < extras->morphs.count; i++) {
        if (span_is(value, extras->morphs.items[i].controller.text)) {
            *id = value;
            return &extras->morphs.items[i];
        }
    }
    return NULL;
}

// Returns the size of the result, and writes it unless `out` is NULL.
static size_t reword(Span rest, const ColladaExtras *extras, char *out) {
    size_t size = 0;
    bool is_in_morph = false;
    bool is_in_color = false;
    while (rest.length > 0) {
        rest = is_in_color ? span_trim_start(rest) : rest;
        const char *end = memchr(rest.start, '>', rest.length);
        const Span piece = span_slice(rest, 0, end ? (size_t)(end - rest.start) + 1 : SIZE_MAX);
        const Span tag = span_trim_start(piece);
        rest = span_slice(rest, piece.length, SIZE_MAX);
        is_in_color = span_starts_with(tag, "<color");
        Span id = span_slice(piece, piece.length, 0);
        if (is_in_morph || (opens(tag, "<controller") && find_morph(extras, tag, "id=", &id))) {
            is_in_morph = !span_starts_with(tag, "</controller");
            continue;
        }
        const ColladaMorph *morph = opens(tag, "<skin") ? find_morph(extras, tag, "source=", &id)
                                    : opens(tag, "<instance_controller")
                                        ? find_morph(extras, tag, "url=", &id)
                                        : NULL;
        const size_t before = (size_t)(id.start - piece.start);
        const Span parts[] = {span_slice(piece, 0, before),
                              span_of(morph ? morph->geometry.text : ""),
                              span_slice(piece, before + id.length, SIZE_MAX),
                              span_of(opens(tag, "<skin") ? identity : "")};
        for (size_t i = 0; i < COUNT_OF(parts); size += parts[i++].length) {
            if (out)
                memcpy(out + size, parts[i].start, parts[i].length);
        }
    }
    return size;
}

bool collada_repair(Bytes file, const ColladaExtras *extras, Bytes *repaired, Error *error) {
    const Span text = {(const char *)file.data, file.size};
    *repaired = file;
    // It is zipped.
    if (span_starts_with(text, "PK"))
        return true;
    repaired->size = reword(text, extras, NULL);
    repaired->data = malloc(repaired->size + 1);
    if (!repaired->data)
        return FAIL_NO_MEMORY(error);
    reword(text, extras, (char *)repaired->data);
    return true;
}
