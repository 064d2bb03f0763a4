// Checks the caller's settings and translates them.
#include "api/handles.h"

#include <float.h>

cltrace_settings cltrace_default_settings(void) {
    return (cltrace_settings){.from = {NAN, NAN, NAN},
                              .at = {NAN, NAN, NAN},
                              .up = {NAN, NAN, NAN},
                              .fov = NAN,
                              .aperture = NAN,
                              .focus = NAN,
                              .shutter = {NAN, NAN},
                              .margin = NAN,
                              .env_strength = NAN,
                              .env_rotate = NAN,
                              .clamp = NAN,
                              .exposure = NAN,
                              .view_height = NAN,
                              .shift = {NAN, NAN},
                              .pixel_aspect = NAN,
                              .turn = NAN,
                              .noise = NAN,
                              .time_limit = NAN,
                              .checkpoint_seconds = NAN};
}

bool check_limits(const Limits *limits, size_t count, Error *error) {
    for (const Limits *own = limits; own < limits + count; own++) {
        const bool is_low = own->value < own->least;
        if (is_low || own->value > own->most) {
            return FAIL(error, ERROR_ARGUMENT, "the %s is %.10g; it must be at %s %.10g", own->name,
                        own->value, is_low ? "least" : "most", is_low ? own->least : own->most);
        }
    }
    return true;
}

static bool check_ranges(const cltrace_settings *s, Error *error) {
    const Limits limits[] = {
        {"width", s->width, 0, MAX_IMAGE_SIDE},
        {"height", s->height, 0, MAX_IMAGE_SIDE},
        {"number of samples", s->samples, 0, MAX_SAMPLES},
        {"maximum depth", s->max_depth, 0, MAX_PATH_DEPTH},
        {"set of passes", s->passes, 0, (2 << CLTRACE_PASS_ALBEDO) - 1},
        {"fov", s->fov, MIN_FOV, MAX_FOV},
        {"aperture", s->aperture, 0, MAX_COORDINATE},
        {"focus", s->focus, MIN_RADIUS, MAX_COORDINATE},
        {"shutter's opening time", s->shutter[0], -MAX_TIME, MAX_TIME},
        {"shutter's closing time", s->shutter[1], s->shutter[0], MAX_TIME},
        {"view", s->view, 0, CLTRACE_VIEW_ISO},
        {"up axis", s->up_axis, 0, CLTRACE_AXIS_Z},
        {"margin", s->margin, 0, 0.45},
        {"environment", s->env, 0, CLTRACE_ENV_NONE},
        {"environment's strength", s->env_strength, 0, MAX_RADIANCE},
        {"environment's rotation", s->env_rotate, -MAX_COORDINATE, MAX_COORDINATE},
        {"tone map", s->tonemap, 0, CLTRACE_TONEMAP_AGX},
        {"exposure", s->exposure, -64, 64},
        {"clamp", s->clamp, 1e-6, MAX_RADIANCE},
        {"tree builder", s->bvh, 0, CLTRACE_BVH_MEDIAN},
        {"profile", s->profile, 0, CLTRACE_PROFILE_GPU},
        {"schedule", s->schedule, 0, CLTRACE_SCHEDULE_STAGED},
        {"group size", s->group_size, 0, 1024},
        {"view's height", s->view_height, MIN_RADIUS, MAX_COORDINATE},
        {"shift", s->shift[0], -MAX_IMAGE_SIDE, MAX_IMAGE_SIDE},
        {"shift", s->shift[1], -MAX_IMAGE_SIDE, MAX_IMAGE_SIDE},
        {"pixels' aspect", s->pixel_aspect, 1e-3, 1e3},
        {"turn", s->turn, -1e9, 1e9},
        {"noise", s->noise, 1e-4, 1},
        {"time limit", s->time_limit, 1e-3, 1e9},
        {"time between checkpoints", s->checkpoint_seconds, 0, 1e9},
        {"part", s->part, 0, s->parts ? s->parts - 1 : 0},
    };
    if (!check_limits(limits, COUNT_OF(limits), error))
        return false;
    if (!s->crop[2] != !s->crop[3] || (!s->crop[2] && (s->crop[0] || s->crop[1])))
        return FAIL(error, ERROR_ARGUMENT, "the crop needs a width and a height above 0");
    if (s->sample_range[0] >= s->sample_range[1] && s->sample_range[0] > 0)
        return FAIL(error, ERROR_ARGUMENT, "the range of samples is empty; in A:B, B is left out");
    if (is_set(s->noise) && (s->sample_range[1] || s->parts))
        return FAIL(error, ERROR_ARGUMENT,
                    "a limit on noise needs all of a pixel's samples in one process; leave it out");
    return is_set(s->shutter[0]) == is_set(s->shutter[1]) ||
           FAIL(error, ERROR_ARGUMENT, "the shutter needs both of its times");
}

static bool check_width(const char *name, uint32_t width, uint32_t least, Error *error) {
    if (width == 0 || (width >= least && width <= 16 && (width & (width - 1)) == 0))
        return true;
    return FAIL(error, ERROR_ARGUMENT, "the %s width is %u; it must be %s2, 4, 8 or 16", name,
                width, least == 1 ? "1, " : "");
}

static bool read_point(const char *name, const double values[3], Vec3 *point, Error *error) {
    *point = vec3(values[0], values[1], values[2]);
    for (int axis = 0; axis < 3; axis++) {
        if (is_set(values[axis]) != is_set(values[0]) || fabs(values[axis]) > MAX_COORDINATE) {
            return FAIL(error, ERROR_ARGUMENT, "the camera's \"%s\" needs three numbers within %g",
                        name, MAX_COORDINATE);
        }
    }
    return true;
}

static bool read_camera(const cltrace_settings *settings, CameraSpec *camera, Error *error) {
    camera->fov = settings->fov;
    camera->height = settings->view_height;
    camera->aperture = settings->aperture;
    camera->focus = settings->focus;
    camera->shutter[0] = settings->shutter[0];
    camera->shutter[1] = settings->shutter[1];
    if (!read_point("from", settings->from, &camera->from, error) ||
        !read_point("at", settings->at, &camera->at, error) ||
        !read_point("up", settings->up, &camera->up, error))
        return false;
    if (vec3_magnitude(camera->up) < FLT_MIN)
        return FAIL(error, ERROR_ARGUMENT, "the camera's \"up\" is zero; give it a direction");
    if (is_set(camera->from.x) && settings->view != CLTRACE_VIEW_DEFAULT)
        return FAIL(error, ERROR_ARGUMENT, "a view and \"from\" both place the camera; give one");
    return true;
}

Look look_from_settings(const cltrace_settings *settings, Look otherwise) {
    return (Look){settings->tonemap == CLTRACE_TONEMAP_DEFAULT
                      ? otherwise.tonemap
                      : (Tonemap)(settings->tonemap - CLTRACE_TONEMAP_NONE),
                  is_set(settings->exposure) ? (float)exp2(settings->exposure) : otherwise.gain};
}

bool request_from_settings(const cltrace_settings *settings, Request *request, Error *error) {
    _Static_assert((int)VIEW_ISO == (int)CLTRACE_VIEW_ISO, "the views are in the same order");
    ShotRequest *shot = &request->shot;
    *shot = shot_request_empty();
    if (!check_ranges(settings, error) || !read_camera(settings, &shot->camera, error) ||
        !check_width("node", settings->node_width, 2, error) ||
        !check_width("leaf", settings->leaf_width, 1, error))
        return false;
    if (settings->compressed_nodes && settings->node_width == 2)
        return FAIL(error, ERROR_ARGUMENT, "compressed nodes need a width of 4, 8 or 16");
    shot->view = (View)settings->view;
    shot->orthographic = settings->orthographic;
    shot->margin = settings->margin;
    shot->image =
        (ImageSettings){settings->width, settings->height, settings->samples, settings->max_depth};
    shot->camera_name = settings->camera;
    shot->up_axis = (int)settings->up_axis - CLTRACE_AXIS_X;
    shot->is_transparent = settings->transparent;
    shot->omits_floor = settings->no_floor;
    shot->clamp = settings->clamp;
    shot->seed = settings->seed;
    shot->wants_passes = contents_for_layers(settings->passes) & HAS_CENTERS;
    shot->wants_guides = contents_for_layers(settings->passes) & HAS_GUIDES;
    shot->turn = settings->turn;
    shot->shift[0] = value_or(settings->shift[0], 0);
    shot->shift[1] = value_or(settings->shift[1], 0);
    shot->pixel_aspect = value_or(settings->pixel_aspect, 1);
    shot->crop =
        (Window){settings->crop[0], settings->crop[1], settings->crop[2], settings->crop[3]};
    shot->noise = value_or(settings->noise, 0);
    shot->time_limit = value_or(settings->time_limit, 0);
    shot->sample_range[0] = settings->sample_range[0];
    shot->sample_range[1] = settings->sample_range[1];
    shot->part = settings->part;
    shot->parts = settings->parts;
    shot->environment_strength = settings->env_strength;
    shot->environment_rotate = settings->env_rotate;
    request->environment = settings->env == CLTRACE_ENV_STUDIO ? environment_studio()
                                                               : environment_constant(vec3_all(0));
    shot->environment = settings->env == CLTRACE_ENV_DEFAULT ? NULL : &request->environment;
    request->layout = (Layout){.builder = (Builder)settings->bvh,
                               .profile = (Profile)settings->profile,
                               .schedule = (Schedule)settings->schedule,
                               .node_width = settings->node_width,
                               .leaf_width = settings->leaf_width,
                               .compresses_nodes = settings->compressed_nodes,
                               .group_size = settings->group_size};
    return true;
}

cltrace_status cltrace_check_settings(const cltrace_settings *settings, cltrace_error *error) {
    if (!settings)
        return api_null_argument(__func__, error);
    Request request;
    Error cause;
    return api_result(request_from_settings(settings, &request, &cause), &cause, error);
}
