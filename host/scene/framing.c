#include "scene/framing.h"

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
