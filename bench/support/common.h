// What every benchmark needs: errors that end the program, a device, and medians.
#pragma once

#include "base/clock.h"
#include "device/device.h"

#include <cltrace/cltrace.h>

#include <stdio.h>
#include <stdlib.h>

extern Error bench_error;

// For a call that was passed &bench_error.
static inline void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", bench_error.message);
        exit(1);
    }
}

static inline void require_status(cltrace_status status, const cltrace_error *error) {
    require(status == CLTRACE_OK || FAIL(&bench_error, ERROR_DEVICE, "%s", error->message));
}

void *allocate(size_t count, size_t size);

// Opens the device that the program's only argument names, or the first, and prints its name.
Device *bench_device(int argument_count, char **arguments);

// Each figure is the median of this many runs, which take turns with the peer's.
enum { RUNS = 9 };

// Sorts the values.
double median(double *values, size_t count);
