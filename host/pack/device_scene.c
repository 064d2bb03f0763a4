#include "pack/device_scene.h"

#include "base/random.h"
#include "pack/packing.h"

#include <stdlib.h>

void device_scene_aim(DeviceScene *packed, const Scene *scene, const Shot *shot) {
    Constants *constants = &packed->constants;
    constants->camera = pack_camera(scene, shot, &packed->placement);
    constants->clamp = (float)value_or(shot->settings.clamp, INFINITY);
    constants->max_depth = shot->settings.max_depth;
    constants->seed = (uint32_t)scramble(shot->settings.seed + 1);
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
    Packing job = {packed, scene, shot};
    const bool ok = plan_meshes(&job, error) && check_scene_size(&job, error) &&
                    pack_materials(&job, error) && pack_textures(&job, error) &&
                    pack_near_lights(&job, error) && pack_far_lights(&job, error) &&
                    pack_geometry(&job, error) && pack_vertices(&job, error);
    free(job.parts.items);
    free(job.sharers.items);
    free(job.mesh_plans);
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        free(job.light_of[shape]);
    return ok;
}

void device_scene_free(DeviceScene *packed) {
    for (int i = 0; i < SCENE_BUFFER_COUNT; i++)
        buffer_free(packed->device, &packed->buffers[i]);
}
