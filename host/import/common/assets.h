// Finds the files that a file refers to, and keeps it to those under one folder.
#pragma once

#include "import/common/spelling.h"

#include <limits.h>

typedef struct {
    char root[PATH_MAX]; // with links resolved
    bool is_default;     // folders of textures beside the root then count too
    NameTable *named;    // gets each path that is looked for, whether or not it may be read
    Spellings spellings;
} Assets;

// `given` is the user's root. With NULL it is the model's folder.
bool assets_for(const char *model_path, const char *given, NameTable *named, Assets *assets,
                Error *error);
// Only asset_find and asset_note leave anything to free.
void assets_free(Assets *assets);

// Finds the regular file that `name` means from the folder of `referrer`. Files travel between
// systems, so backslashes count as slashes, letter case is ignored if need be, and a file that is
// not where it was is looked for beside the referrer, and in a folder of textures there or beside
// that.
bool asset_find(Assets *assets, const char *referrer, Span name, char path[PATH_MAX], Error *error);
// For a file that is not needed. It fails only for lack of memory.
bool asset_note(Assets *assets, const char *referrer, Span name, Error *error);

// The same checks, for a path that is taken as it is.
bool asset_check(const Assets *assets, const char *path, char resolved[PATH_MAX], Error *error);
