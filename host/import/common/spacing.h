#pragma once

#include "base/vec3.h"

#include <stddef.h>

// The median distance from a point to its nearest neighbour; infinite if all are in one place.
double typical_spacing(const Vec3 *points, size_t count);
