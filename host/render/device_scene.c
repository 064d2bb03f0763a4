#include "render/device_scene.h"

#include "base/random.h"

static PackedSky pack_sky(const Environment *environment) {
    const double angle = radians(fmod(environment->rotate, 360));
    return (PackedSky){.bottom = narrow(environment->bottom, 0),
                       .top = narrow(environment->top, 0),
                       .kind = environment->kind == ENVIRONMENT_STUDIO ? SKY_STUDIO : SKY_GRADIENT,
                       .strength = (float)environment->strength,
                       .rotate_cos = (float)cos(angle),
                       .rotate_sin = (float)sin(angle)};
}

void device_scene_aim(DeviceScene *packed, const Scene *scene, const Shot *shot) {
    Constants *constants = &packed->constants;
    constants->camera = pack_camera(scene, shot, &packed->placement);
    constants->sky = pack_sky(&shot->environment);
    constants->max_depth = shot->image.max_depth;
    constants->seed = (uint32_t)scramble(shot->seed + 1);
}

bool device_scene_create(Device *device, const Scene *scene, const Shot *shot, Layout wish,
                         DeviceScene *packed, Error *error) {
    *packed = (DeviceScene){
        .device = device,
        .layout = layout_for_device(device_info(device), wish),
        .placement = placement_choose(scene, &shot->camera),
        .shutter = {shot->camera.shutter[0], shot->camera.shutter[1]},
    };
    device_scene_aim(packed, scene, shot);
    return pack_geometry(packed, scene, shot->seed, error) && pack_materials(packed, scene, error);
}

void device_scene_free(DeviceScene *packed) {
    for (int i = 0; i < SCENE_BUFFER_COUNT; i++)
        buffer_free(packed->device, &packed->buffers[i]);
}
