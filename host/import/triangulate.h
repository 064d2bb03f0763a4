#pragma once

#include "base/error.h"
#include "base/vec3.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_POLYGON_CORNERS = 65535 };

// Cuts a polygon, which may be concave, into count - 2 triangles of its own winding, and writes the
// numbers of their corners. `scratch` has room for `count` numbers. A concave one takes about count
// squared of the `steps`, and a tangled one more. Returns false if they run out.
bool triangulate(const Vec3 *corners, size_t count, uint32_t *triangles, uint32_t *scratch,
                 int64_t *steps);
