// The PLY container, text or binary: a header of elements and their properties, then the values.
#pragma once

#include "base/array.h"
#include "base/file_bytes.h"
#include "base/text.h"

typedef struct {
    uint8_t size; // in bytes; 0 for none
    bool is_signed, is_real;
} PlyType;

typedef struct {
    Span name;
    PlyType type;
    PlyType count_type; // of a list
} PlyProperty;

enum { PLY_MAX_PROPERTIES = 256 };

typedef struct {
    Span name;
    uint64_t count;
    ARRAY(PlyProperty) properties;
} PlyElement;

typedef struct {
    const char *path;
    Error *error;
    Bytes bytes;
    ARRAY(PlyElement) elements;
    uint64_t item_count;  // of them all
    ARRAY(Span) textures; // from TextureFile comments
    bool is_text, is_big_endian;
    Span rest, line; // what is still to be read, and of the current line
    size_t line_number;
} PlyFile;

// Reads the header. Close the file even if this fails.
bool ply_open(PlyFile *ply, const char *path, Error *error);
void ply_close(PlyFile *ply);

// One item of an element. A list's value is its length, and its entries follow each other in
// `lists`.
typedef struct {
    double values[PLY_MAX_PROPERTIES];
    size_t list_starts[PLY_MAX_PROPERTIES];
    ARRAY(double) lists;
} PlyItem;

bool ply_read_item(PlyFile *ply, const PlyElement *element, PlyItem *item);

// The index of the first property with one of the names, which are separated by spaces; or -1.
int ply_find(const PlyElement *element, const char *names);

// Sets an error that names the line or the byte.
void ply_error(const PlyFile *ply, const char *format, ...) PRINTF_LIKE(2);
#define FAIL_IN_PLY(...) (ply_error(__VA_ARGS__), false)
