// The zip file around a 3MF model, unpacked in memory.
#pragma once

#include "base/file_bytes.h"
#include "base/name_table.h"

typedef struct {
    Bytes bytes;
    char *name; // with the package's path, for messages
} PackagePart;

typedef struct {
    ARRAY(PackagePart) parts;
    NameTable part_by_name;
} Package;

// Close it even if this fails.
bool package_open(Package *package, const char *path, Error *error);
void package_close(Package *package);

// NULL if there is none. Letter case, a leading slash and percent escapes make no difference.
const PackagePart *package_find(const Package *package, const char *name);
