// Lists the lights that have a place. Other things that glow are left for BSDF samples to find:
// planes, inward spheres, particles, shared meshes, and materials that are unlit or have holes.
#include "pack/packing.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(PackedLight) Lights;

static PackedLight lamp_light(const Lamp *lamp, const Placement *placement) {
    PackedLight light = {
        .position =
            narrow(place_point(placement, lamp->position),
                   lamp->range > 0 ? smaller(1 / (lamp->range * placement->scale), FAR_AWAY) : 0),
        .v = {.w = 1},
        .color = narrow(vec3_scale(lamp->color, placement->scale * placement->scale), 0),
        .kind = LIGHT_POINT,
        .texture = NO_TEXTURE};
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

// The colour's w is the share of it that a texture lets out.
static PackedLight triangle_light(const Packing *job, size_t index, const Material *material) {
    const PlacedTriangle triangle = placed_triangle(job, index);
    const Vec3 *corners = triangle.corners;
    PackedLight light = {narrow(corners[0], 0),
                         narrow(vec3_sub(corners[1], corners[0]), 0),
                         narrow(vec3_sub(corners[2], corners[0]), 0),
                         narrow(material->emission, 1),
                         material->emits_both_ways ? LIGHT_TWO_SIDED_TRIANGLE : LIGHT_TRIANGLE,
                         .texture = NO_TEXTURE};
    const Mesh *mesh = &job->scene->meshes.items[triangle.part->mesh];
    const Texture *texture = material_texture(job->scene, material, ROLE_EMISSION);
    if (!texture || !mesh_flags(mesh))
        return light;
    float uv[3][2];
    for (size_t i = 0; i < 6; i++)
        uv[i / 2][i % 2] = mesh_uv(mesh, texture->uv_set, triangle.vertices[i / 2], i % 2);
    memcpy(light.uv, uv[0], sizeof light.uv);
    light.uv_edges = (Float4){uv[1][0] - uv[0][0], uv[1][1] - uv[0][1], uv[2][0] - uv[0][0],
                              uv[2][1] - uv[0][1]};
    light.texture = (uint32_t)(texture - job->scene->textures.items);
    light.color.w = (float)texture_brightness(job->scene, texture, &light);
    return light;
}

static bool list_triangle_lights(Packing *job, Lights *lights, Error *error) {
    for (size_t p = 0; p < job->copied_parts; p++) {
        const Part *part = &job->parts.items[p];
        const Material *material = &job->scene->materials.items[part->instance->material];
        const bool is_sampled =
            material_emits(material) && !material->has_alpha_test && !material->is_unlit;
        for (size_t i = 0; is_sampled && i < job->scene->meshes.items[part->mesh].triangle_count;
             i++) {
            const PackedLight light = triangle_light(job, part->first_triangle + i, material);
            if (light.color.w > 0 && !add_shape_light(job, lights, light, SHAPE_TRIANGLE,
                                                      part->first_triangle + i, 1, error))
                return false;
        }
    }
    return true;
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
                                   .color = narrow(material->emission, 0), .kind = LIGHT_SPHERE,
                                   .texture = NO_TEXTURE};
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
                                   narrow(material->emission, 0),
                                   LIGHT_QUAD,
                                   .texture = NO_TEXTURE};
        if (material_emits(material))
            ok = add_shape_light(job, lights, light, SHAPE_TRIANGLE, 2 * i, 2, error);
    }
    return ok && list_triangle_lights(job, lights, error);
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
