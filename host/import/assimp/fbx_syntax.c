#include "import/assimp/fbx_syntax.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

enum { BINARY_HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500, MOST_DEFLATE_RATIO = 1032 };

static bool fail_at(FbxFile *file, const char *place, const char *problem) {
    size_t line = 1;
    for (const char *c = file->content.start; file->is_text && c < place; c++)
        line += *c == '\n';
    if (!file->has_failed)
        error_set(file->error, ERROR_INPUT, file->is_text ? "%s:%zu: %s" : "%s: at byte %zu: %s",
                  file->path, file->is_text ? line : (size_t)(place - file->content.start),
                  problem);
    file->has_failed = true;
    return false;
}

static Span take(FbxFile *file, Span *rest, uint64_t size) {
    if (size > rest->length)
        fail_at(file, rest->start, "a record is cut off");
    const Span taken = span_slice(*rest, 0, size);
    *rest = span_slice(*rest, size, SIZE_MAX);
    return taken;
}

static uint64_t little_endian(Span bytes) {
    uint64_t value = 0;
    for (size_t i = bytes.length; i-- > 0;)
        value = value << 8 | (uint8_t)bytes.start[i];
    return value;
}

static bool next_binary_record(FbxFile *file, Span *rest, FbxRecord *record) {
    const size_t width = file->version >= FIRST_WIDE_VERSION ? 8 : 4;
    const uint64_t end = rest->length > 0 ? little_endian(take(file, rest, width)) : 0;
    if (end == 0)
        return false;
    take(file, rest, width); // the number of values
    const uint64_t values_size = little_endian(take(file, rest, width));
    record->name = take(file, rest, little_endian(take(file, rest, 1)));
    record->values = take(file, rest, values_size);
    record->children = take(file, rest, end - (uint64_t)(rest->start - file->content.start));
    return !file->has_failed;
}

// The length of the text's first character and those after it, through one of the two.
static size_t length_through(Span text, char one, char other) {
    size_t length = 1;
    while (length < text.length && text.start[length] != one && text.start[length] != other)
        length++;
    return length + 1;
}

static bool ends_word(char c) {
    return is_space(c) || c == ',' || c == '{' || c == '}' || c == ';' || c == ':' || c == '"';
}

// A brace, a string with its quotes, a name with its colon, or a word. It is empty at the end.
static Span next_token(Span *rest) {
    while (rest->length > 0 &&
           (is_space(*rest->start) || *rest->start == ',' || *rest->start == ';'))
        *rest = span_slice(*rest, *rest->start == ';' ? length_through(*rest, '\n', '\r') : 1,
                           SIZE_MAX);
    size_t length = 0;
    while (length < rest->length && !ends_word(rest->start[length]))
        length++;
    if (length < rest->length && length == 0 && *rest->start == '"')
        length = length_through(*rest, '"', '"');
    else if (length < rest->length && (length == 0 || rest->start[length] == ':'))
        length++;
    const Span token = span_slice(*rest, 0, length);
    *rest = span_slice(*rest, length, SIZE_MAX);
    return token;
}

static bool is_name(Span token) {
    return token.length > 0 && token.start[token.length - 1] == ':';
}

static bool next_text_record(FbxFile *file, Span *rest, FbxRecord *record) {
    Span token = next_token(rest);
    if (!is_name(token))
        return token.length > 0 && fail_at(file, token.start, "expected a name and a colon");
    record->name = span_slice(token, 0, token.length - 1);
    Span ahead = *rest;
    do
        token = next_token(&ahead);
    while (token.length > 0 && !is_name(token) && *token.start != '{');
    record->values = take(file, rest, (size_t)(token.start - rest->start));
    record->children = span_slice(ahead, 0, 0);
    if (!span_is(token, "{"))
        return true;
    for (size_t depth = 1; depth > 0;) {
        token = next_token(&ahead);
        if (token.length == 0)
            return fail_at(file, record->name.start, "a record is cut off");
        depth = depth + (*token.start == '{') - (*token.start == '}');
    }
    record->children.length = (size_t)(token.start - record->children.start);
    *rest = ahead;
    return true;
}

FbxRecord fbx_open(FbxFile *file, Bytes bytes, const char *path, Error *error) {
    Span rest = {bytes.size ? (const char *)bytes.data : "", bytes.size};
    *file = (FbxFile){path, error, rest, !span_starts_with(rest, "Kaydara FBX Binary")};
    if (!file->is_text) {
        take(file, &rest, BINARY_HEADER_SIZE - 4);
        file->version = (uint32_t)little_endian(take(file, &rest, 4));
    }
    return (FbxRecord){span_of(""), span_of(""), file->is_text ? span_without_bom(rest) : rest};
}

bool fbx_next(FbxFile *file, FbxRecord *parent, FbxRecord *child) {
    return !file->has_failed &&
           (file->is_text ? next_text_record(file, &parent->children, child)
                          : next_binary_record(file, &parent->children, child));
}

FbxRecord fbx_child(FbxFile *file, FbxRecord parent, const char *name) {
    for (FbxRecord child; fbx_next(file, &parent, &child);) {
        if (span_is(child.name, name))
            return child;
    }
    return (FbxRecord){span_of(""), span_of(""), span_of("")};
}

// Capitals are single numbers, and small letters arrays of them.
static size_t size_of_type(char type) {
    static const uint8_t sizes[128] = {
        ['b'] = 1, ['c'] = 1, ['y'] = 2, ['i'] = 4, ['f'] = 4, ['l'] = 8, ['d'] = 8};
    return type > 0 ? sizes[lower_case(type)] : 0;
}

static double binary_number(char type, Span bytes) {
    const union {
        uint64_t bits;
        double real;
    } wide = {little_endian(bytes)};
    const union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    switch (lower_case(type)) {
    case 'd':
        return wide.real;
    case 'f':
        return narrow.real;
    case 'i':
        return (int32_t)narrow.bits;
    case 'y':
        return (int16_t)narrow.bits;
    default:
        return (double)(int64_t)wide.bits;
    }
}

typedef struct {
    char type; // 'S' for text, or 0 for a word of a text file
    Span bytes;
} Value;

static Value next_value(FbxFile *file, FbxRecord *record) {
    Span *rest = &record->values;
    if (file->is_text || rest->length == 0) {
        const Span token = next_token(rest);
        return span_starts_with(token, "\"") ? (Value){'S', span_unquote(token)}
                                             : (Value){0, token};
    }
    const char type = *take(file, rest, 1).start;
    if (type == 'S' || type == 'R')
        return (Value){'S', take(file, rest, little_endian(take(file, rest, 4)))};
    return type < 'a' && size_of_type(type) ? (Value){type, take(file, rest, size_of_type(type))}
                                            : (Value){0, span_of("")};
}

Span fbx_text(FbxFile *file, FbxRecord *record) {
    const Value value = next_value(file, record);
    return value.type == 'S' ? value.bytes : span_of("");
}

int64_t fbx_id(FbxFile *file, FbxRecord *record) {
    const Value value = next_value(file, record);
    if (value.type)
        return value.type == 'S' ? 0 : (int64_t)little_endian(value.bytes);
    const bool is_negative = span_starts_with(value.bytes, "-");
    uint64_t id = 0;
    for (size_t i = is_negative; i < value.bytes.length; i++)
        id = 10 * id + (uint8_t)(value.bytes.start[i] - '0');
    return (int64_t)(is_negative ? 0 - id : id);
}

double fbx_number(FbxFile *file, FbxRecord *record) {
    const Value value = next_value(file, record);
    double number = NAN;
    if (value.type)
        return value.type == 'S' ? NAN : binary_number(value.type, value.bytes);
    return span_to_double(value.bytes, &number) ? number : NAN;
}

Span fbx_text_of(FbxFile *file, FbxRecord parent, const char *name) {
    FbxRecord child = fbx_child(file, parent, name);
    return fbx_text(file, &child);
}

double fbx_number_of(FbxFile *file, FbxRecord parent, const char *name) {
    FbxRecord child = fbx_child(file, parent, name);
    return fbx_number(file, &child);
}

static FbxNumbers binary_numbers(FbxFile *file, Span rest) {
    const char type = *take(file, &rest, 1).start;
    const size_t count = little_endian(take(file, &rest, 4));
    const bool is_packed = little_endian(take(file, &rest, 4)) != 0;
    Span stored = take(file, &rest, little_endian(take(file, &rest, 4)));
    const size_t each = type >= 'a' ? size_of_type(type) : 0;
    if (each == 0 || count * each > stored.length * (is_packed ? MOST_DEFLATE_RATIO : 1))
        fail_at(file, stored.start, "an array is damaged");
    if (file->has_failed || count == 0)
        return (FbxNumbers){0};
    double *items = malloc(count * sizeof *items);
    uLongf size = count * each;
    const int status =
        !items      ? Z_MEM_ERROR
        : is_packed ? uncompress((Bytef *)items, &size, (const Bytef *)stored.start, stored.length)
                    : Z_OK;
    if (status != Z_OK || size != count * each) {
        fail_at(file, stored.start, "an array is damaged");
        if (status == Z_MEM_ERROR)
            error_set(file->error, ERROR_MEMORY, OUT_OF_MEMORY);
        free(items);
        return (FbxNumbers){0};
    }
    // From the end, since they may be widened in place.
    const char *source = is_packed ? (const char *)items : stored.start;
    for (size_t i = count; i-- > 0;)
        items[i] = binary_number(type, (Span){source + i * each, each});
    return (FbxNumbers){items, count, count};
}

FbxNumbers fbx_numbers_of(FbxFile *file, FbxRecord parent, const char *name) {
    const FbxRecord array = fbx_child(file, parent, name);
    FbxNumbers numbers = {0};
    if (!file->is_text)
        return array.values.length > 0 ? binary_numbers(file, array.values) : numbers;
    Span rest = fbx_child(file, array, "a").values;
    for (Span word = next_token(&rest); word.length > 0; word = next_token(&rest)) {
        double number = 0;
        if (!FBX_PUSH(file, &numbers, span_to_double(word, &number) ? number : NAN))
            break;
    }
    return numbers;
}
