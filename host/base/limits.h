// Stated limits, which keep every product of the renderer finite.
#pragma once

#include "base/error.h"

#define MAX_COORDINATE 1e30
#define MIN_RADIUS 1e-30
#define MAX_RADIANCE 1e15
#define MIN_FOV 1e-9
#define MAX_FOV 179.0
#define MAX_TIME 1e6
enum { MAX_IMAGE_SIDE = 65535, MAX_SAMPLES = 1000000000, MAX_PATH_DEPTH = 10000 };
enum { MAX_INSTANCES = 20000000, MAX_WARNINGS = 100 };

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
