// FBX's container, binary or text: records that have a name, values and further records. They are
// read in place.
#pragma once

#include "base/file_bytes.h"
#include "base/text.h"

typedef struct {
    const char *path;
    Error *error;
    Span content;
    bool is_text;
    uint32_t version; // of a binary file
    bool has_failed;  // the error is then set, and every list ends
} FbxFile;

typedef struct {
    Span name;
    Span values, children; // what is still to be taken of each
} FbxRecord;

typedef ARRAY(double) FbxNumbers;

// Returns the record that holds all others.
FbxRecord fbx_open(FbxFile *file, Bytes bytes, const char *path, Error *error);
// Takes the next child from `parent`.
bool fbx_next(FbxFile *file, FbxRecord *parent, FbxRecord *child);
// The first child of that name. It is empty if there is none.
FbxRecord fbx_child(FbxFile *file, FbxRecord parent, const char *name);

// Each takes the next value. One that is missing or of another type gives nothing, 0 or NaN.
Span fbx_text(FbxFile *file, FbxRecord *record);
int64_t fbx_id(FbxFile *file, FbxRecord *record);
double fbx_number(FbxFile *file, FbxRecord *record);

// The value of the child of that name.
Span fbx_text_of(FbxFile *file, FbxRecord parent, const char *name);
double fbx_number_of(FbxFile *file, FbxRecord parent, const char *name);
// The caller frees the items.
FbxNumbers fbx_numbers_of(FbxFile *file, FbxRecord parent, const char *name);

// Adds to an array, or marks the file as failed.
#define FBX_PUSH(file, array, item)                                                                \
    (ARRAY_PUSH(array, item, (file)->error) || ((file)->has_failed = true, false))
