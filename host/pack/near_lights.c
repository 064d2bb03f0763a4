// Lists the lights that have a place. Other things that glow are left for BSDF samples to find:
// planes and inward spheres, which fill the view of what they light, and unlit materials.
#include "pack/packing.h"

#include <stdlib.h>
#include <string.h>

// Emitters past this many are not sampled.
enum { MOST_LIGHTS = 1 << 22 };

typedef struct {
    ARRAY(PackedLight) all;
    ARRAY(EmitterRun) runs;
} Lights;

static PackedLight plain_light(uint32_t kind, Vec3 color, double opacity) {
    return (PackedLight){.color = narrow(color, opacity),
                         .kind = kind,
                         .opacities = narrow(vec3_all(opacity), -1),
                         .texture = NO_TEXTURE,
                         .opacity_texture = NO_TEXTURE,
                         .coat_texture = NO_TEXTURE};
}

static PackedLight shape_light(uint32_t kind, const Material *material, double opacity) {
    PackedLight light = plain_light(kind, material->emission, opacity);
    light.coat = (float)material->clearcoat;
    return light;
}

static PackedLight lamp_light(const Packing *job, const Lamp *lamp) {
    const Placement *placement = &job->packed->placement;
    PackedLight light =
        plain_light(LIGHT_POINT, vec3_scale(lamp->color, placement->scale * placement->scale), 1);
    light.position =
        narrow(place_point(placement, lamp->position),
               lamp->range > 0 ? smaller(1 / (lamp->range * placement->scale), FAR_AWAY) : 0);
    light.v = narrow(
        vec3(scene_bulb_radius(job->scene, lamp, job->packed->survey.bounds) * placement->scale, 0,
             0),
        1);
    if (lamp->kind == LAMP_SPOT) {
        const double edge = cos(radians(lamp->outer));
        const double slope = 1 / larger(cos(radians(lamp->inner)) - edge, 1e-3 * (1 - edge));
        light.u = narrow(lamp->direction, slope);
        light.v.w = (float)(-edge * slope);
    }
    return light;
}

// In the order of their lists and their places there.
static bool add_emitter(Lights *lights, PackedLight light, size_t list, size_t index,
                        Error *error) {
    if (!(light.color.w > 0) || lights->all.count == MOST_LIGHTS)
        return true;
    EmitterRun *last = &lights->runs.items[lights->runs.count - 1];
    const EmitterRun run = {(uint32_t)list, (uint32_t)index, 1, (uint32_t)lights->all.count};
    const bool goes_on =
        last->count > 0 && last->list == list && last->first + last->count == index;
    last->count += goes_on;
    return (goes_on || ARRAY_PUSH(&lights->runs, run, error)) &&
           ARRAY_PUSH(&lights->all, light, error);
}

// NULL unless shapes with that material are sampled.
static const Material *emitting(const Scene *scene, uint32_t index) {
    const Material *material =
        index & MATERIAL_IS_COLOR ? NULL : &scene->materials.items[index & MATERIAL_MASK];
    return material && material_emits(material) && !material->is_unlit ? material : NULL;
}

// Of a shape that has no textures.
static double plain_opacity(const Material *material) {
    return !material->has_alpha_test    ? 1
           : material->alpha_cutoff < 0 ? material->opacity
                                        : material->opacity >= material->alpha_cutoff;
}

// A rough mean of the texture over the triangle, from the nearest texels of a few points.
static double texture_brightness(const Scene *scene, const Texture *texture,
                                 const PackedLight *light) {
    enum { POINTS = 16 };
    const Bitmap *bitmap = &scene->bitmaps.items[texture->bitmap];
    const double sizes[2] = {bitmap->width, bitmap->height};
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        const double root = sqrt((i + 0.5) / POINTS);
        const double third = root * fmod(i * 0.618034, 1);
        const Vec3 uv =
            vec3(light->uv[0] + (root - third) * light->uv_edges.x + third * light->uv_edges.z,
                 light->uv[1] + (root - third) * light->uv_edges.y + third * light->uv_edges.w, 1);
        size_t texel[2];
        for (int axis = 0; axis < 2; axis++) {
            const double *row = texture->transform[axis];
            double place = vec3_dot(vec3(row[0], row[1], row[2]), uv);
            if (texture->wrap[axis] != TEXTURE_CLAMPS)
                place = texture->wrap[axis] == TEXTURE_REPEATS ? place - floor(place)
                                                               : fabs(remainder(place, 2));
            texel[axis] = (size_t)smaller(larger(place * sizes[axis], 0), sizes[axis] - 1);
        }
        const uint8_t *rgb = bitmap->rgba + 4 * (texel[1] * bitmap->width + texel[0]);
        sum += (rgb[0] * rgb[0] + rgb[1] * rgb[1] + rgb[2] * rgb[2]) / (3 * 255.0 * 255 * POINTS);
    }
    return sum;
}

// The texture that gives the material's opacity, as in pack_material.
static const Texture *opacity_texture(const Scene *scene, const Material *material) {
    const Texture *own = material_texture(scene, material, ROLE_OPACITY);
    return !material->has_alpha_test ? NULL
           : own                     ? own
                                     : material_texture(scene, material, ROLE_COLOR);
}

static void add_opacities(const Mesh *mesh, const PlacedTriangle *triangle,
                          const Material *material, PackedLight *light) {
    double opacities[3];
    for (size_t i = 0; i < 3; i++)
        opacities[i] =
            material->opacity *
            (mesh->attributes[VERTEX_COLOR]
                 ? smaller(
                       larger(mesh->attributes[VERTEX_COLOR][4 * (size_t)triangle->vertices[i] + 3],
                              0),
                       1)
                 : 1);
    light->opacities = narrow(vec3_load(opacities), material->alpha_cutoff);
    const double most = vec3_magnitude(vec3_load(opacities));
    light->color.w = (float)(material->alpha_cutoff < 0 ? most : most >= material->alpha_cutoff);
}

static PackedLight triangle_light(const Packing *job, const MeshRun *run, size_t index,
                                  const Material *material) {
    const PlacedTriangle triangle = run_triangle(job, run, index);
    const Vec3 *corners = triangle.corners;
    PackedLight light = shape_light(
        material->emits_both_ways ? LIGHT_TWO_SIDED_TRIANGLE : LIGHT_TRIANGLE, material, 1);
    light.position = narrow(corners[0], 0);
    light.u = narrow(vec3_sub(corners[1], corners[0]), 0);
    light.v = narrow(vec3_sub(corners[2], corners[0]), 0);
    const Mesh *mesh = &job->scene->meshes.items[run->mesh];
    if (material->has_alpha_test)
        add_opacities(mesh, &triangle, material, &light);
    const Texture *glow =
        mesh_flags(mesh) ? material_texture(job->scene, material, ROLE_EMISSION) : NULL;
    const Texture *mask = opacity_texture(job->scene, material);
    const Texture *coat = mesh_flags(mesh) && material->clearcoat > 0
                              ? material_texture(job->scene, material, ROLE_CLEARCOAT)
                              : NULL;
    const Texture *first = glow ? glow : mask ? mask : coat;
    if (!first)
        return light;
    // A light has one set of coordinates.
    if ((mask && mask->uv_set != first->uv_set) || (coat && coat->uv_set != first->uv_set))
        light.color.w = 0;
    float uv[3][2];
    for (size_t i = 0; i < 6; i++)
        uv[i / 2][i % 2] = mesh_uv(mesh, first->uv_set, triangle.vertices[i / 2], i % 2);
    memcpy(light.uv, uv[0], sizeof light.uv);
    light.uv_edges = (Float4){uv[1][0] - uv[0][0], uv[1][1] - uv[0][1], uv[2][0] - uv[0][0],
                              uv[2][1] - uv[0][1]};
    light.texture = glow ? (uint32_t)(glow - job->scene->textures.items) : NO_TEXTURE;
    light.opacity_texture = mask ? (uint32_t)(mask - job->scene->textures.items) : NO_TEXTURE;
    light.coat_texture = coat ? (uint32_t)(coat - job->scene->textures.items) : NO_TEXTURE;
    light.color.w *= glow ? (float)texture_brightness(job->scene, glow, &light) : 1;
    return light;
}

static bool list_spheres(const Packing *job, size_t first, size_t count, Lights *lights,
                         Error *error) {
    bool ok = true;
    for (size_t i = first; ok && i < first + count && lights->all.count < MOST_LIGHTS; i++) {
        const Sphere sphere = placed_sphere(job, i);
        const Material *material = emitting(job->scene, sphere.material);
        if (!material || sphere.radius < 0)
            continue;
        const double clearness = (double)(sphere.material >> CLEARNESS_SHIFT) / MOST_CLEARNESS;
        PackedLight light =
            shape_light(LIGHT_SPHERE, material, plain_opacity(material) * (1 - clearness));
        light.position = narrow(sphere.center, sphere.radius);
        light.u = narrow(sphere.velocity, 0);
        ok = add_emitter(lights, light, SHAPE_SPHERE, i, error);
    }
    return ok;
}

static bool may_emit(const Scene *scene, const Particles *set) {
    bool may = false;
    for (size_t i = 0; set->materials && !may && i < set->count; i++)
        may = emitting(scene, set->materials[i]);
    for (size_t i = 0; !set->materials && !set->colors && i < set->kinds.count; i++)
        may |= emitting(scene, set->kinds.items[i].material) != NULL;
    return may;
}

static bool list_quads(const Packing *job, Lights *lights, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < job->scene->quads.count; i++) {
        const Quad quad = placed_quad(job, i);
        const Material *material = emitting(job->scene, quad.material);
        if (!material)
            continue;
        PackedLight light =
            shape_light(material->emits_both_ways ? LIGHT_TWO_SIDED_QUAD : LIGHT_QUAD, material,
                        plain_opacity(material));
        light.position = narrow(quad.corner, 0);
        light.u = narrow(quad.u, 0);
        light.v = narrow(quad.v, 0);
        ok = add_emitter(lights, light, SHAPE_TRIANGLE, i, error);
    }
    return ok;
}

// One that glows on its inside too is left out, since only its outside would be sampled.
static bool list_cylinders(const Packing *job, Lights *lights, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < scene_cylinder_count(job->scene); i++) {
        const Cylinder cylinder = placed_cylinder(job, i);
        const Material *material = emitting(job->scene, cylinder.material);
        if (!material || material->emits_both_ways)
            continue;
        PackedLight light = shape_light(LIGHT_CYLINDER, material, plain_opacity(material));
        light.position = narrow(cylinder.start, cylinder.radius);
        light.u = narrow(cylinder.axis, 0);
        ok = add_emitter(lights, light, SHAPE_CYLINDER, i, error);
    }
    return ok;
}

static bool list_triangles(const Packing *job, size_t number, Lights *lights, Error *error) {
    const Instance *instance = &job->scene->instances.items[number];
    const Material *material = emitting(job->scene, instance->material);
    const size_t count = job->scene->meshes.items[instance->mesh].triangle_count;
    if (!material || lights->all.count + count > MOST_LIGHTS)
        return true;
    const MeshRun run = placed_copy(job, instance);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_emitter(lights, triangle_light(job, &run, i, material),
                         FIRST_INSTANCE_GROUP + number, i, error);
    return ok;
}

static bool list_emitters(const Packing *job, Lights *lights, Error *error) {
    const Scene *scene = job->scene;
    bool ok = list_spheres(job, 0, scene->spheres.count, lights, error);
    for (size_t i = 0; ok && i < scene->particle_sets.count; i++) {
        const Particles *set = &scene->particle_sets.items[i];
        ok = !may_emit(scene, set) ||
             list_spheres(job, scene->spheres.count + set->first, set->count, lights, error);
    }
    ok = ok && list_quads(job, lights, error) && list_cylinders(job, lights, error);
    for (size_t i = 0; ok && i < scene->instances.count; i++)
        ok = list_triangles(job, i, lights, error);
    return ok;
}

bool pack_near_lights(const Packing *job, Error *error) {
    const Scene *scene = job->scene;
    Lights lights = {0};
    // The kernel's search needs a run to start from.
    bool ok = ARRAY_PUSH(&lights.runs, (EmitterRun){0}, error);
    for (size_t i = 0; ok && i < scene->lamps.count; i++) {
        const Lamp *lamp = &scene->lamps.items[i];
        if (lamp->kind != LAMP_SUN && vec3_magnitude(lamp->color) > 0)
            ok = ARRAY_PUSH(&lights.all, lamp_light(job, lamp), error);
    }
    bool glows = false;
    for (uint32_t i = 0; i < scene->materials.count; i++)
        glows |= emitting(scene, i) != NULL;
    ok = ok && (!glows || list_emitters(job, &lights, error)) &&
         pack_light_tree(job, lights.all.items, (uint32_t)lights.all.count, error) &&
         pack_buffer(job, SCENE_LIGHTS, lights.all.items, lights.all.count * sizeof(PackedLight),
                     "the lights", error) &&
         pack_buffer(job, SCENE_EMITTER_RUNS, lights.runs.items,
                     lights.runs.count * sizeof(EmitterRun), "the lights", error);
    job->packed->constants.light_count = (uint32_t)lights.all.count;
    job->packed->constants.emitter_run_count = (uint32_t)lights.runs.count;
    job->packed->features.near_lights = lights.all.count > 0;
    free(lights.all.items);
    free(lights.runs.items);
    return ok;
}
