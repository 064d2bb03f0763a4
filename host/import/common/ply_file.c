#include "import/common/ply_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOO_SHORT "the file is cut off: it is too short for %" PRIu64 " items"

void ply_error(const PlyFile *ply, const char *format, ...) {
    char problem[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    if (ply->line_number)
        error_set(ply->error, ERROR_INPUT, "%s:%zu: %s", ply->path, ply->line_number, problem);
    else
        error_set(ply->error, ERROR_INPUT, "%s: at byte %zu: %s", ply->path,
                  ply->bytes.size - ply->rest.length, problem);
}

// Takes one line ending and no more, since binary data may start with a byte that looks like one.
static bool next_line(PlyFile *ply, bool takes_crlf) {
    size_t length = 0;
    while (length < ply->rest.length && ply->rest.start[length] != '\n' &&
           ply->rest.start[length] != '\r')
        length++;
    ply->line = span_slice(ply->rest, 0, length);
    const Span end = span_slice(ply->rest, length, SIZE_MAX);
    ply->rest = span_slice(end, takes_crlf && span_starts_with(end, "\r\n") ? 2 : 1, SIZE_MAX);
    ply->line_number += length + end.length > 0;
    return length + end.length > 0;
}

static bool read_type(PlyFile *ply, Span word, PlyType *type) {
    static const struct {
        const char *names;
        PlyType type;
    } types[] = {{"char int8", {1, true}},
                 {"uchar uint8", {1}},
                 {"short int16", {2, true}},
                 {"ushort uint16", {2}},
                 {"int int32", {4, true}},
                 {"uint uint32", {4}},
                 {"int64", {8, true}},
                 {"uint64", {8}},
                 {"float float32", {4, true, true}},
                 {"double float64", {8, true, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        *type = types[i].type;
        if (span_is_among(word, types[i].names))
            return true;
    }
    return FAIL_IN_PLY(ply, "\"%.*s\" is no PLY type", SPAN_ARGS(word));
}

static bool read_property(PlyFile *ply) {
    PlyElement *element =
        ply->elements.count ? &ply->elements.items[ply->elements.count - 1] : NULL;
    if (!element || element->properties.count == PLY_MAX_PROPERTIES)
        return FAIL_IN_PLY(ply, "a property needs an element, which may have %d",
                           PLY_MAX_PROPERTIES);
    PlyProperty property = {0};
    Span word = span_next_word(&ply->line);
    if (span_is(word, "list")) {
        if (!read_type(ply, span_next_word(&ply->line), &property.count_type))
            return false;
        word = span_next_word(&ply->line);
    }
    property.name = span_next_word(&ply->line);
    return read_type(ply, word, &property.type) &&
           ARRAY_PUSH(&element->properties, property, ply->error);
}

// Lines with other keywords are taken for comments, as some exporters forget the word.
static bool read_header_line(PlyFile *ply, Span keyword) {
    if (span_is(keyword, "format")) {
        const Span format = span_next_word(&ply->line);
        ply->is_text = span_is(format, "ascii");
        ply->is_big_endian = span_is(format, "binary_big_endian");
        return ply->is_text || ply->is_big_endian || span_is(format, "binary_little_endian") ||
               FAIL_IN_PLY(ply, "\"%.*s\" is no PLY format", SPAN_ARGS(format));
    }
    if (span_is(keyword, "element")) {
        PlyElement element = {span_next_word(&ply->line)};
        if (!span_to_count(span_next_word(&ply->line), &element.count))
            return FAIL_IN_PLY(ply, "an element needs a name and a count");
        // With no properties it takes no room, but its items are still gone through.
        ply->item_count += count_min(element.count, ply->bytes.size + 1);
        if (ply->item_count > ply->bytes.size)
            return FAIL_IN_PLY(ply, TOO_SHORT, element.count);
        return ARRAY_PUSH(&ply->elements, element, ply->error);
    }
    if (span_is(keyword, "comment") && span_is(span_next_word(&ply->line), "TextureFile"))
        return ARRAY_PUSH(&ply->textures, span_trim(ply->line), ply->error);
    return !span_is(keyword, "property") || read_property(ply);
}

// A list takes its length at the least, and a word of text two bytes.
static bool check_room(const PlyFile *ply) {
    uint64_t bytes = 0;
    for (size_t e = 0; e < ply->elements.count; e++) {
        const PlyElement *element = &ply->elements.items[e];
        for (size_t p = 0; p < element->properties.count; p++) {
            const PlyProperty *property = &element->properties.items[p];
            const PlyType first = property->count_type.size ? property->count_type : property->type;
            bytes += element->count * (ply->is_text ? 2 : first.size);
        }
        if (bytes > ply->rest.length + ply->is_text)
            return FAIL_IN_PLY(ply, TOO_SHORT, element->count);
    }
    return true;
}

bool ply_open(PlyFile *ply, const char *path, Error *error) {
    *ply = (PlyFile){path, error};
    if (!file_bytes(path, &ply->bytes, error))
        return false;
    ply->rest =
        span_trim_start(span_without_bom((Span){(const char *)ply->bytes.data, ply->bytes.size}));
    const bool has_crlf = span_starts_with(span_slice(ply->rest, 3, 2), "\r\n");
    if (!next_line(ply, true) || !span_is(span_trim(ply->line), "ply"))
        return FAIL(error, ERROR_INPUT, "%s:1: a PLY file starts with the line \"ply\", in ASCII",
                    path);
    while (
        next_line(ply, has_crlf || !span_starts_with(ply->rest, "end_header\r") || ply->is_text)) {
        const Span keyword = span_next_word(&ply->line);
        if (span_is(keyword, "end_header")) {
            ply->line_number *= ply->is_text;
            return check_room(ply);
        }
        if (!read_header_line(ply, keyword))
            return false;
    }
    return FAIL_IN_PLY(ply, "the file is cut off: it ends before \"end_header\"");
}

void ply_close(PlyFile *ply) {
    for (size_t i = 0; i < ply->elements.count; i++)
        free(ply->elements.items[i].properties.items);
    free(ply->elements.items);
    free(ply->textures.items);
    free(ply->bytes.data);
}

static bool read_text_value(PlyFile *ply, double *value) {
    Span word = span_next_word(&ply->line);
    while (word.length == 0 && next_line(ply, true))
        word = span_next_word(&ply->line);
    if (word.length == 0)
        return FAIL_IN_PLY(ply, "the file is cut off: it has fewer items than its header says");
    *value = NAN;
    return span_is_among(word, "nan -nan") || span_to_double(word, value) ||
           FAIL_IN_PLY(ply, NOT_A_NUMBER(word));
}

static bool read_value(PlyFile *ply, PlyType type, double *value) {
    if (ply->is_text)
        return read_text_value(ply, value);
    if (ply->rest.length < type.size)
        return FAIL_IN_PLY(ply, "the file is cut off: it has fewer items than its header says");
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++)
        bits = bits << 8 | (uint8_t)ply->rest.start[ply->is_big_endian ? i : type.size - 1 - i];
    ply->rest = (Span){ply->rest.start + type.size, ply->rest.length - type.size};
    if (type.is_real && type.size == sizeof(float)) {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        *value = single;
    } else if (type.is_real) {
        memcpy(value, &bits, sizeof bits);
    } else {
        const double range = ldexp(1, 8 * type.size);
        *value = (double)bits - (type.is_signed && (double)bits >= range / 2 ? range : 0);
    }
    return true;
}

bool ply_read_item(PlyFile *ply, const PlyElement *element, PlyItem *item) {
    item->lists.count = 0;
    for (size_t p = 0; p < element->properties.count; p++) {
        const PlyProperty *property = &element->properties.items[p];
        const bool is_list = property->count_type.size > 0;
        if (!read_value(ply, is_list ? property->count_type : property->type, &item->values[p]))
            return false;
        item->list_starts[p] = item->lists.count;
        if (is_list && !(item->values[p] >= 0 && item->values[p] <= UINT32_MAX &&
                         item->values[p] == floor(item->values[p])))
            return FAIL_IN_PLY(ply, "a list cannot have the length %g", item->values[p]);
        for (size_t i = 0; is_list && i < (size_t)item->values[p]; i++) {
            double entry = 0;
            if (!read_value(ply, property->type, &entry) ||
                !ARRAY_PUSH(&item->lists, entry, ply->error))
                return false;
        }
    }
    return true;
}

int ply_find(const PlyElement *element, const char *names) {
    for (size_t p = 0; p < element->properties.count; p++) {
        if (span_is_among(element->properties.items[p].name, names))
            return (int)p;
    }
    return -1;
}
