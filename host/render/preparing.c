// Keeps a renderer's devices up to date with its scene.
#include "render/renderer.h"

#include "base/clock.h"
#include "render/tuning.h"

void renderer_init(cltrace_renderer *renderer, cltrace_device *device, const Scene *scene) {
    renderer->device = device;
    renderer->scene = scene;
    renderer->load_seconds = scene->load_seconds;
    for (size_t i = 0; i < device->count; i++)
        renderer->packed[i].device = device->opencl[i];
}

static void unpack(cltrace_renderer *renderer) {
    while (renderer->count > 0)
        device_scene_free(&renderer->packed[--renderer->count]);
}

void renderer_release(cltrace_renderer *renderer) {
    renderer_forget_steps(renderer);
    if (drivers_are_inherited())
        return;
    ray_queue_free(&renderer->ray_queue);
    unpack(renderer);
}

static bool update_device(cltrace_renderer *renderer, DeviceScene *packed, Error *error) {
    const Layout wish = layout_of_settings(&renderer->shot.settings);
    const SceneKind kind = scene_kind(renderer->scene);
    // The nearest one before it is the likeliest to be of its make.
    const DeviceScene *twin = renderer->count > 0 ? &renderer->packed[renderer->count - 1] : NULL;
    const bool ok = device_scene_update(packed, renderer->scene, &renderer->shot,
                                        tuned_form(packed->device, kind, wish), twin, error);
    if (!ok)
        device_scene_free(packed);
    return ok;
}

static bool update_devices(cltrace_renderer *renderer, bool is_ahead, Error *error) {
    const cltrace_device *devices = renderer->device;
    renderer->trouble = (Error){0};
    renderer->count = 0;
    for (size_t i = 0; i < devices->count; i++) {
        DeviceScene *packed = &renderer->packed[i];
        if (update_device(renderer, packed, error) ||
            (!is_ahead && error->kind == ERROR_DEVICE &&
             engine_make_room(devices->engine, packed->device) &&
             update_device(renderer, packed, error))) {
            const DeviceScene sound = *packed;
            *packed = renderer->packed[renderer->count];
            renderer->packed[renderer->count++] = sound;
        } else {
            error_set(&renderer->trouble, error->kind, "%.900s. The other devices go on",
                      error->message);
        }
    }
    if (is_ahead && renderer->count < devices->count)
        unpack(renderer);
    return renderer->count > 0 || devices->count == 0;
}

bool renderer_prepare(cltrace_renderer *renderer, const cltrace_settings *settings, bool is_ahead,
                      Error *error) {
    const double start = clock_seconds();
    renderer->has_shot = (renderer->device->count == 0 || drivers_check_process(error)) &&
                         shot_update(renderer->scene, settings, &renderer->shot, error);
    const bool ok = renderer->has_shot && update_devices(renderer, is_ahead, error);
    renderer->build_seconds += clock_seconds() - start;
    return ok;
}
