#include "pack/packing.h"

// How far ahead of the lens the rays can start without passing anything bounded.
static double safe_advance(Bounds bounds, Vec3 from, Vec3 forward) {
    if (bounds_is_empty(bounds))
        return 0;
    const Vec3 nearest = vec3_min(vec3_mul(vec3_sub(bounds.min, from), forward),
                                  vec3_mul(vec3_sub(bounds.max, from), forward));
    // Stop short, so that no ray starts on a surface.
    return larger(0,
                  nearest.x + nearest.y + nearest.z - vec3_distance(bounds.min, bounds.max) / 256);
}

PackedCamera pack_camera(const DeviceScene *packed, const Shot *shot) {
    const Placement *placement = &packed->placement;
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    const Vec3 down = vec3_scale(axes.up, -1);
    const double advance = larger(value_or(camera->clip[0], 0),
                                  safe_advance(packed->survey.bounds, camera->from, axes.forward));

    // For each pixel and each lens radius: how much a ray tilts, and how far its origin moves.
    const bool is_orthographic = is_set(camera->height);
    const double pixel_tilt =
        is_orthographic ? 0 : 2 * tan(radians(camera->fov) / 2) / shot->settings.height;
    const double pixel_shift =
        is_orthographic ? camera->height / shot->settings.height : advance * pixel_tilt;
    const double lens_tilt = -camera->aperture / 2 / camera->focus;
    const double lens_shift = camera->aperture / 2 + advance * lens_tilt;

    const double scale = placement->scale;
    const Vec3 origin =
        vec3_step(place_point(placement, camera->from), axes.forward, advance * scale);
    return (PackedCamera){
        .origin = narrow(origin, 0),
        .origin_x =
            narrow(vec3_scale(axes.right, pixel_shift * scale * shot->settings.pixel_aspect), 0),
        .origin_y = narrow(vec3_scale(down, pixel_shift * scale), 0),
        .origin_u = narrow(vec3_scale(axes.right, lens_shift * scale), 0),
        .origin_v = narrow(vec3_scale(down, lens_shift * scale), 0),
        .direction = narrow(axes.forward, 0),
        .direction_x = narrow(vec3_scale(axes.right, pixel_tilt * shot->settings.pixel_aspect), 0),
        .direction_y = narrow(vec3_scale(down, pixel_tilt), 0),
        .direction_u = narrow(vec3_scale(axes.right, lens_tilt), 0),
        .direction_v = narrow(vec3_scale(down, lens_tilt), 0),
        .middle_x = (float)shot_middle(shot, 0),
        .middle_y = (float)shot_middle(shot, 1),
        .advance = (float)(advance * scale),
        .has_lens = camera->aperture > 0,
        .far = camera->clip[1] > 0 ? (float)smaller((camera->clip[1] - advance) * scale, FAR_AWAY)
                                   : FAR_AWAY,
    };
}
