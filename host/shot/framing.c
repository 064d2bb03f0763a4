#include "shot/framing.h"

#include "scene/shapes.h"

#include <string.h>

// Of the right, left, top and bottom of the view. `slopes` gets their tangents, across and up.
static void outward_normals(const Framing *framing, double slopes[2], Vec3 outward[4]) {
    slopes[1] = (1 - 2 * framing->margin) * tan(radians(framing->fov) / 2);
    slopes[0] = slopes[1] * framing->aspect;
    for (int side = 0; side < 4; side++) {
        const Vec3 edge =
            vec3_scale(side < 2 ? framing->axes.right : framing->axes.up, side % 2 ? -1 : 1);
        outward[side] = vec3_unit(vec3_step(edge, framing->axes.forward, -slopes[side / 2]));
    }
}

// `half_size` is what the view must hold, across and up, in the plane of `at`.
static FramedView view_that_holds(const Framing *framing, Bounds bounds, Vec3 at,
                                  const double slopes[2], const double half_size[2]) {
    const double height =
        2 * larger(half_size[0] / framing->aspect, half_size[1]) / (1 - 2 * framing->margin);
    const double diagonal = vec3_distance(bounds.min, bounds.max);
    const double distance =
        slopes[1] > 0 ? larger(half_size[0] / slopes[0], half_size[1] / slopes[1]) : diagonal;
    // Something flat and seen edge-on has no size in the picture.
    return (FramedView){at, larger(distance, diagonal / 1000), larger(height, diagonal / 1000)};
}

// The four sides of the view are pushed inward until each touches the geometry. Two opposite sides
// then meet in a line, and the eye goes on whichever line lies further back.
static FramedView frame_once(const Scene *scene, const Framing *framing, Bounds bounds) {
    double slopes[2];
    Vec3 outward[4];
    outward_normals(framing, slopes, outward);
    Vec3 at = bounds_center(bounds);
    double reach[4];
    scene_reach(scene, framing->shutter, at, outward, 4, reach);
    double half_size[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const double stretch = hypot(1, slopes[axis]) / 2;
        half_size[axis] = (reach[2 * axis] + reach[2 * axis + 1]) * stretch;
        at = vec3_step(at, axis ? framing->axes.up : framing->axes.right,
                       (reach[2 * axis] - reach[2 * axis + 1]) * stretch);
    }
    return view_that_holds(framing, bounds, at, slopes, half_size);
}

Vec3 turned_about(Vec3 v, Vec3 axle, double degrees) {
    const Vec3 across = vec3_cross(axle, v);
    return vec3_step(vec3_step(v, across, sin(radians(degrees))), vec3_cross(axle, across),
                     1 - cos(radians(degrees)));
}

static FramedView frame_all_round(const Scene *scene, const Framing *framing, Bounds bounds) {
    enum { TURNS = 16 };
    double slopes[2];
    Vec3 outward[4];
    outward_normals(framing, slopes, outward);
    // Over a whole turn, the left side passes through the same places as the right.
    Vec3 directions[3 * TURNS];
    for (int i = 0; i < 3 * TURNS; i++)
        directions[i] =
            turned_about(outward[1 + i / TURNS], framing->axle, 360.0 * (i % TURNS) / TURNS);
    double reach[3 * TURNS];
    scene_reach(scene, framing->shutter, bounds_center(bounds), directions, 3 * TURNS, reach);
    double half_size[2] = {0, 0};
    for (int i = 0; i < 3 * TURNS; i++) {
        const int axis = i >= TURNS;
        // The cosine allows for the turns in between.
        half_size[axis] =
            larger(half_size[axis], reach[i] * hypot(1, slopes[axis]) / cos(M_PI / TURNS));
    }
    return view_that_holds(framing, bounds, bounds_center(bounds), slopes, half_size);
}

static FramedView frame_all_sides(const Scene *scene, const Framing *framing, Bounds bounds) {
    double slopes[2];
    Vec3 outward[4];
    outward_normals(framing, slopes, outward);
    const double radius = scene_radius(scene, framing->shutter, bounds_center(bounds));
    const double half_size[2] = {radius * hypot(1, slopes[0]), radius * hypot(1, slopes[1])};
    return view_that_holds(framing, bounds, bounds_center(bounds), slopes, half_size);
}

static Scene framed_part(const Scene *scene) {
    Scene stand_ins = {.spheres = {scene->stand_ins.items, scene->stand_ins.count}};
    return scene->stand_ins.count > 0 && scene_geometry_version(scene) == scene->framed_version
               ? stand_ins
               : *scene;
}

Bounds framed_bounds(const Scene *scene, const double shutter[2], FramingMemo *memo) {
    const uint64_t version = scene_geometry_version(scene) + 1;
    if (memo->version != version || memo->shutter[0] != shutter[0] ||
        memo->shutter[1] != shutter[1]) {
        const Scene framed = framed_part(scene);
        *memo = (FramingMemo){version, {shutter[0], shutter[1]}, scene_bounds(&framed, shutter)};
    }
    return memo->bounds;
}

FramedView frame_scene(const Scene *scene, const Framing *framing, FramingMemo *memo) {
    const Bounds bounds = framed_bounds(scene, framing->shutter, memo);
    if (bounds_is_empty(bounds))
        return (FramedView){.at = vec3_all(0), .distance = 10, .height = 10};
    // A false difference only costs time.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (memcmp(&memo->framing, framing, sizeof *framing) != 0) {
        const Scene framed = framed_part(scene);
        memo->framing = *framing;
        memo->view = (vec3_magnitude(framing->axes.forward) == 0 ? frame_all_sides
                      : vec3_magnitude(framing->axle) > 0        ? frame_all_round
                                                          : frame_once)(&framed, framing, bounds);
    }
    return memo->view;
}

double framed_reach(const Scene *scene, const double shutter[2], Vec3 origin, Vec3 direction) {
    const Scene framed = framed_part(scene);
    double reach = 0;
    scene_reach(&framed, shutter, origin, &direction, 1, &reach);
    return reach;
}
