// From settings and a scene to a shot: its camera, its sky and its share of the work.
#include "base/text.h"
#include "shot/annotating.h"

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

static Vec3 toward_viewer(const cltrace_settings *settings) {
    if (is_set(settings->elevation))
        return vec3(0, sin(radians(settings->elevation)), cos(radians(settings->elevation)));
    static const Vec3 directions[] = {
        [CLTRACE_VIEW_DEFAULT] = {0.52, 0.42, 0.74}, // three-quarter: 35 degrees round and 25 up
        [CLTRACE_VIEW_FRONT] = {0, 0, 1},
        [CLTRACE_VIEW_BACK] = {0, 0, -1},
        [CLTRACE_VIEW_LEFT] = {-1, 0, 0},
        [CLTRACE_VIEW_RIGHT] = {1, 0, 0},
        [CLTRACE_VIEW_TOP] = {0, 1, 0},
        [CLTRACE_VIEW_BOTTOM] = {0, -1, 0},
        [CLTRACE_VIEW_ISO] = {1, 1, 1},
    };
    return vec3_unit(directions[settings->view % CLTRACE_VIEW_AUTO]);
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
    for (size_t i = 0; i < scene->cameras.count; i++) {
        *camera = scene->cameras.items[i].spec;
        if (span_is(span_of(name), scene->cameras.items[i].alias))
            return true;
    }
    return FAIL(error, ERROR_ARGUMENT, "there is no camera \"%.60s\"; %s", name,
                known[0] ? known : "the input names none");
}

static bool asks_for_framing(const cltrace_settings *given) {
    return given->view || is_set(given->elevation);
}

static CameraSpec merge_cameras(const Scene *scene, const cltrace_settings *given,
                                CameraSpec camera, int up_axis) {
    const CameraSpec wish = camera_of_settings(given);
    // A model's camera may be tilted, which says nothing about a view from elsewhere.
    const bool is_moved = asks_for_framing(given) || is_set(wish.from.x) || is_set(wish.at.x);
    if ((is_moved && scene->cameras.count > 0) || given->up_axis)
        camera.up = vec3_all(NAN);
    const Vec3 up = point_or(wish.up, point_or(camera.up, axis_vector(up_axis)));
    if (is_moved || is_set(given->turn))
        camera.clip[0] = camera.clip[1] = NAN;
    if (asks_for_framing(given))
        camera = camera_spec_unset();
    if (is_set(wish.fov))
        camera.height = NAN;
    scene_shutter(scene, camera.shutter);
    cltrace_settings merged = *given;
    cltrace_settings own = settings_unset();
    camera_to_settings(&camera, &own);
    settings_fill(&merged, &own);
    settings_fill_usual(&merged);
    camera = camera_of_settings(&merged);
    camera.up = vec3_unit(vec3_scale(up, 1 / vec3_magnitude(up)));
    return camera;
}

// Frames a part of the picture as if it were the whole, and shifts the camera's axis to its middle.
// Unlike a camera that is moved aside, that keeps the subject in place however it is turned.
static FramedView frame_in_room(const Scene *scene, Shot *shot, Framing framing, Rect room) {
    shot->settings.shift[0] += (room.x + room.width / 2 - 0.5) * framing.aspect;
    shot->settings.shift[1] += room.y + room.height / 2 - 0.5;
    framing.fov = 2 * atan(room.height * tan(radians(framing.fov) / 2)) / radians(1);
    framing.aspect *= room.width / room.height;
    framing.margin = 0;
    FramedView view = frame_scene(scene, &framing, &shot->memo);
    view.height /= room.height;
    return view;
}

static bool frame_camera(const Scene *scene, Shot *shot, bool is_orthographic, CameraSpec *camera,
                         Error *error) {
    Rect room;
    if (!make_room_for_annotation(scene, shot, &room, error))
        return false;
    const cltrace_settings *settings = &shot->settings;
    const Vec3 forward = vec3_scale(tilt(toward_viewer(settings), camera->up), -1);
    const CameraAxes none = {0};
    const Framing framing = {.axes = is_set(settings->elevation)
                                         ? none
                                         : camera_axes(forward, usable_up(forward, camera->up)),
                             .fov = is_orthographic ? 0 : camera->fov,
                             .aspect = (double)settings->width / settings->height,
                             .margin = settings->margin,
                             .shutter = {camera->shutter[0], camera->shutter[1]},
                             .axle = is_set(settings->turn) ? camera->up : vec3_all(0)};
    const FramedView view = room.width > 0 ? frame_in_room(scene, shot, framing, room)
                                           : frame_scene(scene, &framing, &shot->memo);
    camera->at = point_or(camera->at, view.at);
    camera->from = vec3_step(camera->at, forward, -view.distance);
    if (is_orthographic)
        camera->height = value_or(camera->height, view.height);
    return true;
}

static bool resolve_camera(const Scene *scene, const cltrace_settings *given, Shot *shot,
                           Error *error) {
    CameraSpec camera = scene->camera;
    if (given->camera && !find_camera(scene, given->camera, &camera, error))
        return false;
    // A file with a camera of its own has set its own stage.
    shot->has_floor =
        scene->has_floor && !given->no_floor && (asks_for_framing(given) || !is_set(camera.from.x));
    camera = merge_cameras(scene, given, camera, shot->up_axis);
    if (shot->has_floor)
        shot->floored = framed_bounds(scene, camera.shutter, &shot->memo);
    const bool is_orthographic = given->orthographic || is_set(camera.height);
    const bool has_own_up = !is_set(camera.from.x) || is_set(given->up[0]);
    const Vec3 axle = has_own_up ? camera.up : axis_vector(shot->up_axis);
    const bool is_framed = !is_set(camera.from.x);
    if (is_framed) {
        shot->fades_shadow = shot->has_floor && shot_is_cut_out(shot);
        if (!frame_camera(scene, shot, is_orthographic, &camera, error))
            return false;
    } else if (!is_set(camera.at.x)) {
        const Bounds bounds = framed_bounds(scene, camera.shutter, &shot->memo);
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
    // Before the turn, so that a turntable keeps one side.
    if (!is_framed && !find_side_for_legend(scene, shot, &camera, error))
        return false;
    if (is_set(given->turn)) {
        camera.from = vec3_sub(camera.at, turned_about(forward, axle, given->turn));
        camera.up = turned_about(camera.up, axle, given->turn);
    }
    shot->camera = camera;
    return true;
}

static uint32_t count_or(uint32_t count, uint32_t otherwise) {
    return count ? count : otherwise;
}

// A render that stops by itself should not be cut short by the usual few samples.
static uint32_t default_samples(const cltrace_settings *settings) {
    if (settings->time_limit > 0 && settings->sample_range[1] == 0)
        return MAX_SAMPLES;
    return (uint32_t)count_max(settings->samples, settings->noise > 0 ? 1024 : 1);
}

static bool resolve_work(Shot *shot, Error *error) {
    const cltrace_settings *settings = &shot->settings;
    const Window crop = shot_window(shot);
    if ((uint64_t)crop.x + crop.width > settings->width ||
        (uint64_t)crop.y + crop.height > settings->height) {
        return FAIL(error, ERROR_ARGUMENT,
                    "the crop %u,%u,%u,%u reaches outside the image of %ux%u", crop.x, crop.y,
                    crop.width, crop.height, settings->width, settings->height);
    }
    const uint64_t first = settings->sample_range[0];
    const uint64_t end = count_or(settings->sample_range[1], settings->samples);
    if (end > settings->samples) {
        return FAIL(error, ERROR_ARGUMENT,
                    "the range of samples ends past the %u that the image has", settings->samples);
    }
    const uint32_t parts = count_or(settings->parts, 1);
    shot->is_partial = settings->sample_range[1] || settings->parts;
    shot->first_sample = (uint32_t)(first + (end - first) * settings->part / parts);
    shot->end_sample = (uint32_t)(first + (end - first) * (settings->part + 1) / parts);
    return true;
}

// Data sets count in thousandths, so that is kept while it fits and is fine enough.
static double choose_depth_scale(const Scene *scene, Shot *shot) {
    const Bounds bounds = framed_bounds(scene, shot->camera.shutter, &shot->memo);
    const double farthest =
        bounds_is_empty(bounds)
            ? 1
            : vec3_distance(shot->camera.from, bounds_center(bounds)) + bounds_diagonal(bounds) / 2;
    const double most = pow(10, floor(log10(UINT16_MAX / farthest)));
    return most == 1e4 ? 1e3 : most;
}

bool shot_update(const Scene *scene, const cltrace_settings *settings, Shot *shot, Error *error) {
    const cltrace_settings given = settings ? *settings : settings_unset();
    *shot = (Shot){given, .environment = scene->environment,
                   .up_axis = given.up_axis ? (int)given.up_axis - CLTRACE_AXIS_X : scene->up_axis,
                   .memo = shot->memo};
    settings_fill(&shot->settings, &scene->settings);
    settings_fill_usual(&shot->settings);
    shot->settings.samples = count_or(given.samples, default_samples(&shot->settings));
    Environment *sky = &shot->environment;
    if (scene->studio_yields && scene_has_light(scene))
        *sky = environment_constant(vec3_all(0));
    if (given.env)
        *sky = given.env == CLTRACE_ENV_STUDIO ? environment_studio()
                                               : environment_constant(vec3_all(0));
    sky->strength = value_or(given.env_strength, sky->strength);
    sky->rotate = value_or(given.env_rotate, sky->rotate) + value_or(given.light_turn, 0);
    const bool ok = settings_check(&given, error) && resolve_work(shot, error) &&
                    resolve_camera(scene, &given, shot, error);
    if (ok && given.passes >> CLTRACE_PASS_DEPTH16 & 1)
        shot->depth_scale = choose_depth_scale(scene, shot);
    return ok;
}

bool shot_resolve(const Scene *scene, const cltrace_settings *settings, Shot *shot, Error *error) {
    shot->memo = (FramingMemo){0};
    return shot_update(scene, settings, shot, error);
}
