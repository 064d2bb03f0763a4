// Finds the files that a file refers to, and keeps it to those under one folder.
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <limits.h>

typedef struct {
    char folder[PATH_MAX]; // with links resolved
} AssetRoot;

// `given` is the user's folder. With NULL it is the parent of the model's folder.
bool asset_root_for(const char *model_path, const char *given, AssetRoot *root, Error *error);

// Finds the regular file that `name` means from the folder of `referrer`. Files travel between
// systems, so backslashes count as slashes, letter case is ignored if need be, and a file that is
// not where it was is looked for beside the referrer.
bool asset_find(const AssetRoot *root, const char *referrer, Span name, char path[PATH_MAX],
                Error *error);

// The same checks, for a path that is taken as it is.
bool asset_check(const AssetRoot *root, const char *path, char resolved[PATH_MAX], Error *error);
