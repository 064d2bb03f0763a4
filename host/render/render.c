#include "render/render.h"

bool render_packed(Engine *engine, const DeviceScene *scene, const Shot *shot, Rendering *rendering,
                   Error *error) {
    return rendering_create(rendering, shot, error) &&
           engine_render(engine, scene, 1, shot, (Progress){0}, rendering, error);
}

bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Rendering *rendering,
            Error *error) {
    *rendering = (Rendering){0};
    DeviceScene packed;
    Engine *engine = NULL;
    const bool ok = device_scene_create(device, scene, shot, wish, &packed, error) &&
                    engine_create(&device, 1, &engine, error) &&
                    render_packed(engine, &packed, shot, rendering, error);
    engine_free(engine);
    device_scene_free(&packed);
    return ok;
}
