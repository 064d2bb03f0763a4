// Lists the lights that have a place. Emitting planes and inward spheres surround the scene, so
// they are left for BSDF samples to find.
#include "render/pack.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(PackedLight) Lights;

static PackedLight lamp_light(const Lamp *lamp, const Placement *placement) {
    PackedLight light = {
        .position = narrow(place_point(placement, lamp->position), 0),
        .v = {.w = 1},
        .color = narrow(vec3_scale(lamp->color, placement->scale * placement->scale), 0),
        .kind = LIGHT_POINT};
    if (lamp->kind == LAMP_SPOT) {
        const double edge = cos(radians(lamp->outer));
        const double slope = 1 / larger(cos(radians(lamp->inner)) - edge, 1e-3 * (1 - edge));
        light.u = narrow(lamp->direction, slope);
        light.v.w = (float)(-edge * slope);
    }
    return light;
}

// Records that `span` shapes from `index` on make up the light.
static bool add_shape_light(Packing *job, Lights *lights, PackedLight light, int shape,
                            size_t index, size_t span, Error *error) {
    if (!job->light_of[shape]) {
        const size_t bytes = shape_kind(job, shape).count * sizeof(uint32_t);
        job->light_of[shape] = malloc(bytes);
        if (!job->light_of[shape])
            return FAIL_NO_MEMORY(error);
        memset(job->light_of[shape], NO_LIGHT & 0xFF, bytes);
    }
    for (size_t i = index; i < index + span; i++)
        job->light_of[shape][i] = (uint32_t)lights->count;
    return ARRAY_PUSH(lights, light, error);
}

static bool list_lights(Packing *job, Lights *lights, Error *error) {
    const Scene *scene = job->scene;
    bool ok = true;
    for (size_t i = 0; ok && i < scene->lamps.count; i++) {
        const Lamp *lamp = &scene->lamps.items[i];
        if (lamp->kind != LAMP_SUN && vec3_magnitude(lamp->color) > 0)
            ok = ARRAY_PUSH(lights, lamp_light(lamp, &job->packed->placement), error);
    }
    for (size_t i = 0; ok && i < scene->spheres.count; i++) {
        const Sphere sphere = placed_sphere(job, i);
        const Material *material = &scene->materials.items[sphere.material];
        const PackedLight light = {narrow(sphere.center, sphere.radius), narrow(sphere.velocity, 0),
                                   .color = narrow(material->emission, 0), .kind = LIGHT_SPHERE};
        if (material_emits(material) && sphere.radius > 0)
            ok = add_shape_light(job, lights, light, SHAPE_SPHERE, i, 1, error);
    }
    for (size_t i = 0; ok && i < scene->quads.count; i++) {
        const Quad *quad = &scene->quads.items[i];
        const Material *material = &scene->materials.items[quad->material];
        const Placement *placement = &job->packed->placement;
        const PackedLight light = {narrow(place_point(placement, quad->corner), 0),
                                   narrow(vec3_scale(quad->u, placement->scale), 0),
                                   narrow(vec3_scale(quad->v, placement->scale), 0),
                                   narrow(material->emission, 0), LIGHT_QUAD};
        if (material_emits(material))
            ok = add_shape_light(job, lights, light, SHAPE_TRIANGLE, 2 * i, 2, error);
    }
    return ok;
}

bool pack_near_lights(Packing *job, Error *error) {
    Lights lights = {0};
    const bool ok = list_lights(job, &lights, error) &&
                    pack_light_tree(job, lights.items, (uint32_t)lights.count, error) &&
                    pack_buffer(job, SCENE_LIGHTS, lights.items,
                                lights.count * sizeof *lights.items, "the lights", error);
    job->packed->constants.light_count = (uint32_t)lights.count;
    job->packed->features.near_lights = lights.count > 0;
    free(lights.items);
    return ok;
}
