// The order of the steps of packing, and what each depends on.
#include "pack/packing.h"

#include <stdlib.h>

// What of the materials the lights depend on, or else the trees.
static uint64_t materials_key(const Scene *scene, bool of_lights) {
    uint64_t key = 0;
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *m = &scene->materials.items[i];
        if (of_lights && material_emits(m))
            key = KEY(key, (double)i, m->emission.x, m->emission.y, m->emission.z,
                      m->emits_both_ways, m->has_alpha_test, m->is_unlit, m->first_texture,
                      m->opacity, m->alpha_cutoff, m->transmission, m->clearcoat);
        if (!of_lights && material_dims_shadows(m))
            key = KEY(key, (double)i);
    }
    return key;
}

static uint64_t plan_key(const Packing *job) {
    return KEY(placement_key(job->packed) ^ materials_key(job->scene, false), VERSION(job, QUADS),
               VERSION(job, MESHES), VERSION(job, INSTANCES), job->packed->layout.shares_meshes);
}

static uint64_t surfaces_key(const Packing *job) {
    return KEY(0, VERSION(job, MATERIALS), VERSION(job, TEXTURES), job->packed->placement.scale,
               job->packed->survey.has_clear_spheres, job->packed->features.meshes);
}

static uint64_t textures_key(const Packing *job) {
    return KEY((uintptr_t)job->scene->texels.items, VERSION(job, TEXTURES));
}

static uint64_t near_lights_key(const Packing *job) {
    const uint64_t glow = materials_key(job->scene, true);
    return KEY(placement_key(job->packed) ^ glow, VERSION(job, LAMPS),
               glow ? VERSION(job, TEXTURES) + (double)scene_geometry_version(job->scene) : 0);
}

static uint64_t sky_map_key(const Packing *job) {
    const EnvironmentKind kind = job->shot->environment.kind;
    return KEY(0, kind, kind == ENVIRONMENT_MAP ? VERSION(job, SKY) : 0);
}

static uint64_t suns_key(const Packing *job) {
    return KEY(sky_map_key(job), VERSION(job, LAMPS), job->packed->constants.light_count > 0,
               job->shot->environment.strength, sky_brightness(job->shot),
               value_or(job->shot->settings.light_turn, 0), job->shot->up_axis);
}

static uint64_t floor_key(const Packing *job) {
    return job->shot->has_floor ? KEY(sky_map_key(job) ^ placement_key(job->packed),
                                      vec3_axis(job->shot->floored.min, job->shot->up_axis),
                                      vec3_distance(job->shot->floored.min, job->shot->floored.max),
                                      job->shot->environment.rotate, job->shot->up_axis)
                                : 0;
}

static uint64_t view_key(const Packing *job) {
    const Float4 view = job->packed->constants.view;
    return KEY(plan_key(job), view.x, view.y, view.z, view.w,
               (double)scene_geometry_version(job->scene));
}

static uint64_t planes_key(const Packing *job) {
    const Giants *giants = &job->packed->giants;
    return KEY(hash_bytes(placement_key(job->packed), giants->items, giants->count * sizeof(Giant)),
               VERSION(job, PLANES), giants->count ? (double)job->packed->version : 0,
               job->packed->features.few_shapes ? VERSION(job, QUADS) + 1 : 0);
}

static uint64_t casters_key(const Packing *job) {
    return KEY(view_key(job) ^ suns_key(job), (double)job->packed->version,
               job->shot->settings.unbiased, job->shot->settings.max_depth);
}

static uint64_t vertices_key(const Packing *job) {
    return KEY(0, VERSION(job, MESHES));
}

static uint64_t slices_key(const Packing *job) {
    return KEY(0, (double)job->packed->forests[SHAPE_SPHERE].generation);
}

// The roots of the meshes and the order of the instances change with a build.
static uint64_t instances_key(const Packing *job) {
    const Forest *forests = job->packed->forests;
    return KEY(plan_key(job), forests[SHAPE_TRIANGLE].first_node,
               (double)forests[SHAPE_TRIANGLE].generation,
               (double)forests[SHAPE_INSTANCE].generation);
}

static const struct {
    uint64_t (*key)(const Packing *job); // NULL if it knows itself what to do
    PackingStep *run;
} steps[] = {
    {plan_key, plan_meshes},
    {NULL, choose_features},
    {surfaces_key, pack_materials},
    {textures_key, pack_textures},
    {near_lights_key, pack_near_lights},
    {sky_map_key, pack_sky_map},
    {suns_key, pack_suns},
    {floor_key, pack_floor},
    {casters_key, pack_casters},
    {NULL, choose_light_features},
    {view_key, find_giants},
    {planes_key, pack_planes},
    {NULL, pack_trees},
    {slices_key, pack_slice_roots},
    {vertices_key, pack_vertices},
    {instances_key, pack_instances},
};
_Static_assert(COUNT_OF(steps) <= MOST_STEPS, "each has a key");

void device_scene_aim(DeviceScene *packed, const Shot *shot) {
    Constants *constants = &packed->constants;
    constants->camera = pack_camera(packed, shot);
    const Placement *placement = &packed->placement;
    constants->view = narrow(place_point(placement, shot->camera.at),
                             larger(view_height(&shot->camera) * placement->scale, 1e-18));
    constants->eye = is_set(shot->camera.height)
                         ? narrow(vec3_unit(vec3_sub(shot->camera.from, shot->camera.at)), 0)
                         : narrow(place_point(placement, shot->camera.from), 1);
    constants->seed = (uint32_t)scramble(shot->settings.seed + 1);
#define PASS_ON(type, name, otherwise)                                                             \
    constants->name = (type)value_or(shot->settings.name, otherwise);
    KERNEL_SETTINGS(PASS_ON)
}

bool device_scene_update(DeviceScene *packed, const Scene *scene, const Shot *shot, Layout wish,
                         const DeviceScene *twin, Error *error) {
    packed->layout = layout_for_device(device_info(packed->device), wish);
    memcpy(packed->shutter, shot->camera.shutter, sizeof packed->shutter);
    packed->identity = packed->identity ? packed->identity : device_new_number(packed->device);
    packed->version = scene_version(scene, 0, SECTION_COUNT - 1);
    survey_update(&packed->survey, scene, packed->shutter);
    packed->placement = placement_choose(&packed->survey, scene, &shot->camera);
    device_scene_aim(packed, shot);
    const Packing job = {packed, scene, shot, twin};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        // A step that has never run has 0.
        const uint64_t key = steps[i].key ? steps[i].key(&job) | 1 : 0;
        if ((key == 0 || key != packed->keys[i]) && !steps[i].run(&job, error))
            return false;
        packed->keys[i] = key;
    }
    aim_sky(&job);
    return true;
}

bool device_scene_create(Device *device, const Scene *scene, const Shot *shot, Layout wish,
                         DeviceScene *packed, Error *error) {
    *packed = (DeviceScene){device};
    return device_scene_update(packed, scene, shot, wish, NULL, error);
}

void device_scene_free(DeviceScene *packed) {
    for (int i = 0; i < SCENE_BUFFER_COUNT; i++)
        buffer_free(packed->device, &packed->buffers[i]);
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        free(packed->forests[shape].trees.items);
    free(packed->plan.runs.items);
    free(packed->plan.sharers.items);
    free(packed->plan.places);
    free(packed->instance_order);
    *packed = (DeviceScene){packed->device};
}
