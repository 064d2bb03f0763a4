// Ear clipping. A convex polygon comes out as a fan from its first corner.
#include "import/common/triangulate.h"

#include "base/array.h"

typedef struct {
    const Vec3 *corners;
    Vec3 normal;
    uint32_t *next; // links the corners that are left
    int64_t steps;  // that it may still take
} Polygon;

// Positive for a left turn.
static double turn(const Polygon *polygon, uint32_t a, uint32_t b, uint32_t c) {
    const Vec3 *p = polygon->corners;
    return vec3_dot(vec3_cross(vec3_sub(p[b], p[a]), vec3_sub(p[c], p[b])), polygon->normal);
}

static bool is_ear(Polygon *polygon, uint32_t a, uint32_t b, uint32_t c) {
    if (turn(polygon, a, b, c) < 0)
        return false;
    const Vec3 *p = polygon->corners;
    for (uint32_t other = polygon->next[c]; other != a; other = polygon->next[other]) {
        polygon->steps--;
        // A bridge to a hole visits its ends twice.
        if (turn(polygon, c, a, other) >= 0 && turn(polygon, a, b, other) >= 0 &&
            turn(polygon, b, c, other) >= 0 && vec3_distance(p[other], p[a]) != 0 &&
            vec3_distance(p[other], p[b]) != 0 && vec3_distance(p[other], p[c]) != 0)
            return false;
    }
    return true;
}

bool triangulate(const Vec3 *corners, size_t count, uint32_t *triangles, uint32_t *scratch) {
    enum { MOST_STEPS = 60000000, STEPS_FOR_CORNER = 20000 };
    Polygon polygon = {corners, .next = scratch,
                       (int64_t)count_min(STEPS_FOR_CORNER * count, MOST_STEPS)};
    for (size_t i = 0; i < count; i++) {
        scratch[i] = (uint32_t)((i + 1) % count);
        polygon.normal =
            vec3_add(polygon.normal, vec3_cross(vec3_sub(corners[i], corners[0]),
                                                vec3_sub(corners[scratch[i]], corners[0])));
    }
    bool is_convex = true;
    for (uint32_t i = 0; is_convex && i < count; i++)
        is_convex = turn(&polygon, i, scratch[i], scratch[scratch[i]]) >= 0;

    uint32_t a = 0;
    for (size_t left = count, tries = 0; left > 2 && polygon.steps >= 0; polygon.steps--) {
        const uint32_t b = scratch[a];
        const uint32_t c = scratch[b];
        // A polygon that crosses itself may have no ear. What is left of it becomes a fan.
        is_convex |= tries > left;
        if (is_convex || is_ear(&polygon, a, b, c)) {
            *triangles++ = a;
            *triangles++ = b;
            *triangles++ = c;
            scratch[a] = c;
            left--;
            tries = 0;
        } else {
            a = b;
            tries++;
        }
    }
    return polygon.steps >= 0;
}
