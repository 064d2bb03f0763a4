// A scene on its devices.
#include "api/renderer.h"

#include "base/clock.h"
#include "render/tuning.h"

#include <stdlib.h>

static void unpack(cltrace_renderer *renderer) {
    while (renderer->count > 0)
        device_scene_free(&renderer->packed[--renderer->count]);
}

static bool is_same_sky(const Environment *a, const Environment *b) {
    return a->kind == b->kind && vec3_distance(a->bottom, b->bottom) == 0 &&
           vec3_distance(a->top, b->top) == 0 && a->strength == b->strength &&
           a->rotate == b->rotate;
}

bool renderer_is_packed(const cltrace_renderer *renderer) {
    return renderer->count > 0 && renderer->revision == renderer->scene->revision;
}

static bool is_packed_for(const cltrace_renderer *renderer, const Shot *shot, const Layout *wish) {
    const Shot *last = &renderer->shot;
    return renderer_is_packed(renderer) && layout_is_same_form(&renderer->wish, wish) &&
           is_same_sky(&last->environment, &shot->environment) &&
           last->camera.shutter[0] == shot->camera.shutter[0] &&
           last->camera.shutter[1] == shot->camera.shutter[1] && last->up_axis == shot->up_axis &&
           last->settings.transparent == shot->settings.transparent &&
           last->has_floor == shot->has_floor;
}

static bool pack_on_device(cltrace_renderer *renderer, size_t index, Error *error) {
    const Scene *scene = &renderer->scene->scene;
    Device *device = renderer->device->opencl[index];
    DeviceScene *packed = &renderer->packed[renderer->count];
    const bool ok =
        device_scene_create(device, scene, &renderer->shot,
                            tuned_form(device, scene_kind(scene), renderer->wish), packed, error);
    if (ok)
        renderer->count++;
    else
        device_scene_free(packed);
    return ok;
}

// It is enough that one device takes the scene. But ahead of its turn, a device may lack only the
// room that another render holds, so then all must take it.
static bool pack(cltrace_renderer *renderer, const Shot *shot, Layout wish, bool is_ahead,
                 Error *error) {
    unpack(renderer);
    renderer->revision = renderer->scene->revision;
    renderer->shot = *shot;
    renderer->wish = wish;
    renderer->trouble = (Error){0};
    for (size_t i = 0; i < renderer->device->count; i++) {
        if (pack_on_device(renderer, i, error))
            continue;
        if (is_ahead) {
            unpack(renderer);
            return false;
        }
        if (error->kind != ERROR_DEVICE || !engine_make_room(renderer->device->engine, i) ||
            !pack_on_device(renderer, i, error))
            error_set(&renderer->trouble, error->kind, "%.900s. The other devices go on",
                      error->message);
    }
    return renderer->count > 0 || renderer->device->count == 0;
}

static bool prepare(cltrace_renderer *renderer, const cltrace_settings *settings, bool is_ahead,
                    Shot *shot, Error *error) {
    const double start = clock_seconds();
    const Layout wish = layout_of_settings(settings);
    const Scene *scene = &renderer->scene->scene;
    if ((renderer->device->count > 0 && !drivers_check_process(error)) ||

        !shot_resolve(scene, settings, shot, error))
        return false;
    bool ok = true;
    if (is_packed_for(renderer, shot, &wish)) {
        for (size_t i = 0; i < renderer->count; i++)
            device_scene_aim(&renderer->packed[i], scene, shot);
    } else {
        ok = pack(renderer, shot, wish, is_ahead, error);
    }
    renderer->build_seconds += clock_seconds() - start;
    return ok;
}

bool renderer_prepare(cltrace_renderer *renderer, const cltrace_settings *settings, Shot *shot,
                      Error *error) {
    return prepare(renderer, settings, false, shot, error);
}

cltrace_status cltrace_renderer_create(cltrace_device *device, const cltrace_scene *scene,
                                       cltrace_renderer **renderer, cltrace_error *error) {
    if (!device || !scene || !renderer)
        return api_null_argument(__func__, error);
    Error cause;
    *renderer = malloc(sizeof **renderer);
    if (*renderer)
        **renderer = (cltrace_renderer){device, scene, .load_seconds = scene->load_seconds};
    return api_result(*renderer || FAIL_NO_MEMORY(&cause), &cause, error);
}

void cltrace_renderer_free(cltrace_renderer *renderer) {
    if (renderer && !drivers_are_inherited())
        unpack(renderer);
    free(renderer);
}

cltrace_status cltrace_renderer_prepare(cltrace_renderer *renderer,
                                        const cltrace_settings *settings, cltrace_error *error) {
    if (!renderer)
        return api_null_argument(__func__, error);
    const cltrace_settings defaults = cltrace_default_settings();
    Shot shot;
    Error cause;
    return api_result(prepare(renderer, settings ? settings : &defaults, true, &shot, &cause),
                      &cause, error);
}

uint64_t cltrace_renderer_bytes(const cltrace_renderer *renderer) {
    uint64_t bytes = 0;
    for (size_t i = 0; renderer && renderer->count > 0 && i < SCENE_BUFFER_COUNT; i++)
        bytes += renderer->packed->buffers[i].bytes;
    return bytes;
}
