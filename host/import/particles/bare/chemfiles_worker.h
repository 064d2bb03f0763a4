// Reads a trajectory with chemfiles, in a child process. The library trusts the counts in a file,
// so a damaged one may crash it, hang it or take all memory, and that must not be the caller's end.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t process;
    int socket;
} Worker;

// The worker sends one when it starts, and one for each frame's index that it is sent. After that
// of a frame come the positions and then any velocities, as three doubles each, in angstroms.
typedef struct {
    char problem[200]; // empty after a success
    uint64_t frame_count;
    uint64_t is_cut_off; // a broken frame follows those
    uint64_t position_count, velocity_count;
    double cell[3][3]; // its axes are the columns
} Reply;

// `format` is chemfiles' name for it.
bool worker_start(Worker *worker, const char *path, const char *format, Error *error);
void worker_stop(Worker worker);
