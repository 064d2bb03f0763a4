#pragma once

#include "base/error.h"
#include "base/vec3.h"

#include <stddef.h>
#include <stdint.h>

enum { MAX_POLYGON_CORNERS = 65535 };

// Cuts a polygon, which may be concave, into count - 2 triangles of its own winding, and writes the
// numbers of their corners. `scratch` has room for `count` numbers. It gives up, and returns false,
// on a concave one of more than about 10,000 corners, or a smaller one that is as much work.
bool triangulate(const Vec3 *corners, size_t count, uint32_t *triangles, uint32_t *scratch);
