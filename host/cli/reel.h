// The movie of the input in hand. Its pictures arrive in order, on one thread at a time.
#pragma once

#include <cltrace/command.h>

#include <limits.h>

// Zeroed, there is none.
typedef struct {
    cltrace_movie *movie;
    char path[PATH_MAX];
    size_t input_index;
    uint64_t count;
} Reel;

// Writes the movie if it `is_sound`. One that was cut short replaces no file.
cltrace_status reel_end(Reel *reel, bool is_sound, bool is_quiet, cltrace_error *error);
