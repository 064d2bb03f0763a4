#include "scene/framing.h"

typedef struct {
    Vec3 origin;
    const Vec3 *directions;
    int count;
    double *reach;
} Reach;

static inline void reach_include(const Reach *job, Vec3 point, double radius) {
    const Vec3 offset = vec3_sub(point, job->origin);
    for (int side = 0; side < job->count; side++)
        job->reach[side] =
            larger(job->reach[side], vec3_dot(offset, job->directions[side]) + radius);
}

void scene_reach(const Scene *scene, const double shutter[2], Vec3 origin, const Vec3 *directions,
                 int count, double *reach) {
    const Reach job = {origin, directions, count, reach};
    for (int side = 0; side < count; side++)
        reach[side] = -INFINITY;
    for (size_t i = 0; i < scene_sphere_count(scene); i++) {
        const Sphere sphere = scene_sphere(scene, i);
        const int ends = vec3_magnitude(sphere.velocity) > 0 ? 2 : 1;
        for (int end = 0; end < ends; end++)
            reach_include(&job, sphere_center_at(&sphere, shutter[end]), fabs(sphere.radius));
    }
    for (size_t i = 0; i < 4 * scene->quads.count; i++)
        reach_include(&job, quad_corner(&scene->quads.items[i / 4], i % 4), 0);
}

// The four sides of the view are pushed inward until each touches the geometry. Two opposite sides
// then meet in a line, and the eye goes on whichever line lies further back.
FramedView frame_scene(const Scene *scene, const Framing *framing) {
    const Bounds bounds = scene_bounds(scene, framing->shutter);
    if (bounds_is_empty(bounds))
        return (FramedView){.at = vec3_all(0), .distance = 10, .height = 10};

    const double fill = 1 - 2 * framing->margin;
    const double rise = fill * tan(radians(framing->fov) / 2);
    const double slopes[2] = {rise * framing->aspect, rise};
    const Vec3 across[2] = {framing->axes.right, framing->axes.up};
    const Vec3 forward = framing->axes.forward;
    Vec3 outward[4];
    for (int side = 0; side < 4; side++) {
        const Vec3 edge = vec3_scale(across[side / 2], side % 2 ? -1 : 1);
        outward[side] = vec3_unit(vec3_step(edge, forward, -slopes[side / 2]));
    }
    FramedView view = {.at = bounds_center(bounds)};
    double reach[4];
    scene_reach(scene, framing->shutter, view.at, outward, 4, reach);

    double half_size[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const double stretch = hypot(1, slopes[axis]) / 2;
        half_size[axis] = (reach[2 * axis] + reach[2 * axis + 1]) * stretch;
        const double shift = (reach[2 * axis] - reach[2 * axis + 1]) * stretch;
        view.at = vec3_step(view.at, across[axis], shift);
    }
    view.height = 2 * larger(half_size[0] / framing->aspect, half_size[1]) / fill;
    view.distance = rise > 0 ? larger(half_size[0] / slopes[0], half_size[1] / slopes[1])
                             : vec3_distance(bounds.min, bounds.max);
    // Something flat and seen edge-on has no size in the picture.
    const double least = vec3_distance(bounds.min, bounds.max) / 1000;
    view.height = larger(view.height, least);
    view.distance = larger(view.distance, least);
    return view;
}
