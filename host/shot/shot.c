#include "shot/shot.h"

#include "base/text.h"
#include "shot/framing.h"

#define DEFAULT_FOV 35.0
#define DEFAULT_MARGIN 0.05

ShotRequest shot_request_empty(void) {
    return (ShotRequest){.camera = camera_spec_unset(),
                         .up_axis = -1,
                         .margin = NAN,
                         .turn = NAN,
                         .pixel_aspect = 1,
                         .clamp = NAN,
                         .environment_strength = NAN,
                         .environment_rotate = NAN};
}

void shot_shutter(const Scene *scene, const double requested[2], double shutter[2]) {
    shutter[0] = value_or(requested[0], value_or(scene->camera.shutter[0], 0));
    shutter[1] = value_or(requested[1], value_or(scene->camera.shutter[1], 1));
}

static Vec3 point_or(Vec3 point, Vec3 otherwise) {
    return is_set(point.x) ? point : otherwise;
}

// Turns a direction of a Y-up world by the shortest rotation that takes +Y to `up`.
static Vec3 tilt(Vec3 direction, Vec3 up) {
    if (up.y < 1e-9 - 1)
        return vec3(-direction.x, -direction.y, direction.z);
    const Vec3 axis = vec3_cross(vec3(0, 1, 0), up);
    const Vec3 swing = vec3_cross(axis, direction);
    return vec3_step(vec3_add(direction, swing), vec3_cross(axis, swing), 1 / (1 + up.y));
}

static Vec3 toward_viewer(View view) {
    static const Vec3 directions[] = {
        [VIEW_UNSET] = {0.52, 0.42, 0.74}, // three-quarter: 35 degrees round and 25 up
        [VIEW_FRONT] = {0, 0, 1},
        [VIEW_BACK] = {0, 0, -1},
        [VIEW_LEFT] = {-1, 0, 0},
        [VIEW_RIGHT] = {1, 0, 0},
        [VIEW_TOP] = {0, 1, 0},
        [VIEW_BOTTOM] = {0, -1, 0},
        [VIEW_ISO] = {1, 1, 1},
    };
    return vec3_unit(directions[view]);
}

// A view straight down has the back of the scene at the top, and one straight up has the front.
static Vec3 usable_up(Vec3 forward, Vec3 up) {
    if (vec3_length(vec3_cross(vec3_unit(forward), up)) > 1e-9)
        return up;
    return tilt(vec3(0, 0, vec3_dot(forward, up) < 0 ? -1 : 1), up);
}

static bool find_camera(const Scene *scene, const char *name, CameraSpec *camera, Error *error) {
    char known[MESSAGE_SIZE] = "";
    for (size_t i = 0; i < scene->cameras.count; i++) {
        *camera = scene->cameras.items[i].spec;
        if (span_is(span_of(name), scene->cameras.items[i].name))
            return true;
        text_append(known, sizeof known, "%s\"%s\"", i ? ", " : "choose from ",
                    scene->cameras.items[i].name);
    }
    return FAIL(error, ERROR_ARGUMENT, "there is no camera \"%.60s\"; %s", name,
                known[0] ? known : "the input names none");
}

static CameraSpec merge_cameras(const Scene *scene, const ShotRequest *request, CameraSpec camera,
                                int up_axis) {
    // A model's camera may be tilted, which says nothing about a view from elsewhere.
    const bool is_moved = request->view != VIEW_UNSET || is_set(request->camera.from.x) ||
                          is_set(request->camera.at.x);
    if ((is_moved && scene->cameras.count > 0) || request->up_axis >= 0)
        camera.up = vec3_all(NAN);
    const Vec3 own_up = point_or(camera.up, axis_vector(up_axis));
    if (request->view != VIEW_UNSET)
        camera = camera_spec_unset();
    const CameraSpec *wish = &request->camera;
    camera.from = point_or(wish->from, camera.from);
    camera.at = point_or(wish->at, camera.at);
    const Vec3 up = point_or(wish->up, own_up);
    camera.up = vec3_unit(vec3_scale(up, 1 / vec3_magnitude(up)));
    if (is_set(wish->fov))
        camera.height = NAN;
    camera.height = value_or(wish->height, camera.height);
    camera.fov = value_or(wish->fov, value_or(camera.fov, DEFAULT_FOV));
    camera.aperture = value_or(wish->aperture, value_or(camera.aperture, 0));
    camera.focus = value_or(wish->focus, camera.focus);
    shot_shutter(scene, wish->shutter, camera.shutter);
    return camera;
}

static void frame_camera(const Scene *scene, const ShotRequest *request, double aspect,
                         bool is_orthographic, CameraSpec *camera) {
    const Vec3 forward = vec3_scale(tilt(toward_viewer(request->view), camera->up), -1);
    const Framing framing = {.axes = camera_axes(forward, usable_up(forward, camera->up)),
                             .fov = is_orthographic ? 0 : camera->fov,
                             .aspect = aspect,
                             .margin = value_or(request->margin, DEFAULT_MARGIN),
                             .shutter = camera->shutter};
    const FramedView view = is_set(request->turn) ? frame_all_round(scene, &framing, camera->up)
                                                  : frame_scene(scene, &framing);
    camera->at = point_or(camera->at, view.at);
    camera->from = vec3_step(camera->at, forward, -view.distance);
    if (is_orthographic)
        camera->height = value_or(camera->height, view.height);
}

static bool resolve_camera(const Scene *scene, const ShotRequest *request, Shot *shot,
                           Error *error) {
    CameraSpec camera = scene->camera;
    if (request->camera_name && !find_camera(scene, request->camera_name, &camera, error))
        return false;
    // A file with a camera of its own has set its own stage.
    shot->has_floor = scene->has_floor && !request->omits_floor &&
                      (request->view != VIEW_UNSET || !is_set(camera.from.x));
    camera = merge_cameras(scene, request, camera, shot->up_axis);
    const bool is_orthographic = request->orthographic || is_set(camera.height);
    const bool has_own_up = !is_set(camera.from.x) || is_set(request->camera.up.x);
    const Vec3 axle = has_own_up ? camera.up : axis_vector(shot->up_axis);
    if (!is_set(camera.from.x)) {
        shot->fades_shadow = shot->has_floor && shot->is_transparent;
        const double aspect = (double)shot->image.width / shot->image.height;
        frame_camera(scene, request, aspect, is_orthographic, &camera);
    } else if (!is_set(camera.at.x)) {
        const Bounds bounds = scene_bounds(scene, camera.shutter);
        camera.at = bounds_is_empty(bounds) ? vec3_all(0) : bounds_center(bounds);
    }
    const Vec3 forward = vec3_sub(camera.at, camera.from);
    const double distance = vec3_length(forward);
    if (!(distance > 0)) {
        return FAIL(error, ERROR_ARGUMENT,
                    "the camera is at the point that it looks at (%g, %g, %g); "
                    "move \"from\" or \"at\"",
                    camera.at.x, camera.at.y, camera.at.z);
    }
    camera.up = usable_up(forward, camera.up);
    camera.focus = value_or(camera.focus, distance);
    if (is_orthographic) {
        camera.height = value_or(camera.height, 2 * distance * tan(radians(camera.fov) / 2));
        camera.fov = NAN;
    }
    if (is_set(request->turn)) {
        camera.from = vec3_sub(camera.at, turned_about(forward, axle, request->turn));
        camera.up = turned_about(camera.up, axle, request->turn);
    }
    shot->camera = camera;
    return true;
}

static uint32_t count_or(uint32_t count, uint32_t otherwise) {
    return count ? count : otherwise;
}

// A render that stops by itself should not be cut short by the usual few samples.
static uint32_t default_samples(const Scene *scene, const ShotRequest *request) {
    if (request->time_limit > 0 && request->sample_range[1] == 0)
        return MAX_SAMPLES;
    return (uint32_t)count_max(scene->image.samples, request->noise > 0 ? 1024 : 1);
}

static bool resolve_work(const ShotRequest *request, Shot *shot, Error *error) {
    const Window crop = request->crop;
    if ((uint64_t)crop.x + crop.width > shot->image.width ||
        (uint64_t)crop.y + crop.height > shot->image.height) {
        return FAIL(error, ERROR_ARGUMENT,
                    "the crop %u,%u,%u,%u reaches outside the image of %ux%u", crop.x, crop.y,
                    crop.width, crop.height, shot->image.width, shot->image.height);
    }
    const uint64_t first = request->sample_range[0];
    const uint64_t end = count_or(request->sample_range[1], shot->image.samples);
    if (end > shot->image.samples) {
        return FAIL(error, ERROR_ARGUMENT,
                    "the range of samples ends past the %u that the image has",
                    shot->image.samples);
    }
    const uint32_t parts = count_or(request->parts, 1);
    shot->is_partial = request->sample_range[1] || request->parts;
    shot->first_sample = (uint32_t)(first + (end - first) * request->part / parts);
    shot->end_sample = (uint32_t)(first + (end - first) * (request->part + 1) / parts);
    return true;
}

bool shot_resolve(const Scene *scene, const ShotRequest *request, Shot *shot, Error *error) {
    *shot = (Shot){
        .image = {count_or(request->image.width, scene->image.width),
                  count_or(request->image.height, scene->image.height),
                  count_or(request->image.samples, default_samples(scene, request)),
                  count_or(request->image.max_depth, scene->image.max_depth)},
        .environment = request->environment ? *request->environment : scene->environment,
        .clamp = value_or(request->clamp, INFINITY),
        .seed = request->seed,
        .up_axis = request->up_axis >= 0 ? request->up_axis : scene->up_axis,
        .shift = {request->shift[0], request->shift[1]},
        .pixel_aspect = request->pixel_aspect,
        .crop = request->crop,
        .noise = request->noise,
        .time_limit = request->time_limit,
        .wants_passes = request->wants_passes,
        .wants_guides = request->wants_guides,
        .is_transparent = request->is_transparent,
    };
    Environment *environment = &shot->environment;
    environment->strength = value_or(request->environment_strength, environment->strength);
    environment->rotate = value_or(request->environment_rotate, environment->rotate);
    if (!resolve_work(request, shot, error))
        return false;
    if (scene->stand_ins.count == 0)
        return resolve_camera(scene, request, shot, error);
    Scene framed = scene_empty();
    framed.spheres.items = scene->stand_ins.items;
    framed.spheres.count = scene->stand_ins.count;
    return resolve_camera(&framed, request, shot, error);
}

Window shot_window(const Shot *shot) {
    return shot->crop.width ? shot->crop : (Window){0, 0, shot->image.width, shot->image.height};
}

static void widen_to_blocks(uint32_t *start, uint32_t *length, uint32_t limit) {
    const uint64_t end = count_min(divide_up(*start + *length, NOISE_BLOCK) * NOISE_BLOCK, limit);
    *start -= *start % NOISE_BLOCK;
    *length = (uint32_t)end - *start;
}

Window shot_film_window(const Shot *shot) {
    Window window = shot_window(shot);
    if (shot->noise > 0) {
        widen_to_blocks(&window.x, &window.width, shot->image.width);
        widen_to_blocks(&window.y, &window.height, shot->image.height);
    }
    return window;
}
