// Keeps other runs away from a file that is replaced again and again, through a second file beside
// it. One that a killed process leaves behind locks nothing.
#pragma once

#include "base/error.h"
#include "base/temporary.h"

typedef struct {
    Temporaries *temporaries;
    Temporary file;
    int descriptor;
} FileLock;

// It does not wait. Release it even if this fails.
bool file_lock_take(FileLock *lock, const char *path, Temporaries *temporaries, Error *error);
void file_lock_release(FileLock *lock);
