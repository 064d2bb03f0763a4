// Stated limits, which keep every product of the renderer finite and every count in range.
#pragma once

#include "base/error.h"

#define MAX_COORDINATE 1e30
#define MIN_RADIUS 1e-30
#define MAX_RADIANCE 1e15
#define MIN_FOV 1e-9
#define MAX_FOV 179.0
#define MAX_TIME 1e6
enum { MAX_IMAGE_SIDE = 65535, MAX_SAMPLES = 1000000000, MAX_PATH_DEPTH = 10000 };
enum { MAX_WARNINGS = 100 };

// A few bytes can rightly ask for gigabytes within these counts. The fuzzer's are a thousandth, so
// that memory beyond its allowance means a count that nothing checks.
#ifdef CLTRACE_FUZZ
#define COUNT_LIMIT(count) ((count) / 1000)
#else
#define COUNT_LIMIT(count) (count)
#endif
enum {
    MAX_PARTICLES = COUNT_LIMIT(500000000),
    MAX_TRIANGLES = COUNT_LIMIT(500000000),
    MAX_INSTANCES = COUNT_LIMIT(20000000),
    MAX_STROKES = COUNT_LIMIT(20000000),
    MAX_RIG_NUMBERS = COUNT_LIMIT(1000000000),
    MAX_INPUT_PIXELS = COUNT_LIMIT(1 << 28)
};

typedef struct {
    double least, most;
} Range;

#define COORDINATES ((Range){-MAX_COORDINATE, MAX_COORDINATE})
#define LENGTHS ((Range){MIN_RADIUS, MAX_COORDINATE})
#define SHARES ((Range){0, 1})
#define RADIANCES ((Range){0, MAX_RADIANCE})

// For the caller's own numbers. NaN fails.
bool check_range(const char *name, double value, Range range, Error *error);
bool check_ranges(const char *name, const double *values, int count, Range range, Error *error);
