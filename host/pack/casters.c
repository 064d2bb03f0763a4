// Decides whether a scene needs photons, and lists the patches of glass and mirror that they start
// on, each with a chance that follows the light it may send into the view.
#include "pack/packing.h"

#include <stdlib.h>

// A light is found well enough by chance up to this many times the radiance of a white surface.
#define BRIGHT_LIGHT 12
// With more patches than this, no photons are sent.
enum { MOST_CASTERS = 1 << 21 };
// Patches that stay too large only add noise.
enum { MOST_SPLITS = 1 << 16, MOST_SPLITS_OF_SHAPE = 1 << 11 };
#define LEAST_SIDE 0x1p-20F
// In heights of the view.
#define PLANE_REACH 256
#define LEAST_LIGHT_DISTANCE 0.02

typedef struct {
    const Packing *job;
    ARRAY(PackedCaster) patches;
    ARRAY(double) weights;
    uint32_t splits, splits_allowed;
    Error *error;
} Casters;

// As if nothing cast a shadow.
static double irradiance_at(const LightSurvey *lights, Vec3 point, double least_distance) {
    double irradiance = lights->far_irradiance;
    for (const LightGroup *group = lights->groups; group < lights->groups + lights->group_count;
         group++)
        irradiance += group->intensity / pow(larger(vec3_distance(point, group->center),
                                                    larger(group->radius, least_distance)),
                                             2);
    return irradiance;
}

// Of light that lands this far from the middle of the view.
static double importance(double height, double distance) {
    const double share = height / (height + distance / 2);
    return share * share * sqrt(share);
}

typedef struct {
    double light; // the irradiance, as far as it may end in the view
    double reach; // over which that stays much the same
} Promise;

// A shade sends a lamp's light along the line between them, both ways, and so perhaps into a view
// that is far from it.
static Promise promise_at(const DeviceScene *packed, Vec3 point) {
    const LightSurvey *lights = &packed->lights;
    const double height = packed->constants.view.w;
    const double distance = vec3_distance(point, view_center(packed));
    Promise promise = {irradiance_at(lights, point, LEAST_LIGHT_DISTANCE * height) *
                           importance(height, distance),
                       height + distance / 2};
    for (const LightGroup *group = lights->groups; group < lights->groups + lights->group_count;
         group++) {
        const Vec3 offset = vec3_sub(point, group->center);
        const Vec3 to_view = vec3_sub(view_center(packed), group->center);
        const double near =
            larger(vec3_length(offset), larger(group->radius, LEAST_LIGHT_DISTANCE * height));
        const double far = larger(vec3_length(to_view), near);
        const double miss =
            (vec3_length(vec3_cross(offset, to_view)) + group->radius * (far - near)) / near;
        promise.light +=
            group->intensity / (near * near) * importance(height, miss) * (1 - near / far);
        promise.reach =
            smaller(promise.reach, near * smaller(1, (height + miss / 2) / vec3_length(to_view)));
    }
    return promise;
}

// As caster_sample has it, but a cylinder counts as its axis.
static Vec3 patch_point(const PackedCaster *patch, double across, double up) {
    const double x = patch->corner[0] + across * patch->side;
    const double y = patch->corner[1] + up * patch->side;
    const Vec3 start = widen(patch->position);
    if (patch->kind == LIGHT_SPHERE) {
        const double ring = -2 * sqrt(x * (1 - x));
        return vec3_step(start, vec3(ring * cos(2 * M_PI * y), ring * sin(2 * M_PI * y), 1 - 2 * x),
                         patch->position.w);
    }
    if (patch->kind == LIGHT_TRIANGLE)
        return vec3_step(vec3_step(start, widen(patch->u), sqrt(x) * (1 - y)), widen(patch->v),
                         sqrt(x) * y);
    return vec3_step(vec3_step(start, widen(patch->u), x), widen(patch->v), y);
}

// A patch is quartered until the light and the view are much the same all over it.
static bool add_patch(Casters *casters, PackedCaster patch, double area, double strength) {
    if (patch.side == 1)
        casters->splits_allowed =
            (uint32_t)count_min(casters->splits + MOST_SPLITS_OF_SHAPE, MOST_SPLITS);
    const Promise promise = promise_at(casters->job->packed, patch_point(&patch, 0.5, 0.5));
    const double span = larger(vec3_distance(patch_point(&patch, 0, 0), patch_point(&patch, 1, 1)),
                               vec3_distance(patch_point(&patch, 1, 0), patch_point(&patch, 0, 1)));
    if (span > promise.reach && area > 1e-3 * span * span && patch.side > LEAST_SIDE &&
        casters->splits < casters->splits_allowed) {
        casters->splits++;
        bool ok = true;
        patch.side /= 2;
        for (int i = 0; ok && i < 4; i++) {
            PackedCaster quarter = patch;
            quarter.corner[0] += i & 1 ? patch.side : 0;
            quarter.corner[1] += i & 2 ? patch.side : 0;
            ok = add_patch(casters, quarter, area / 4, strength);
        }
        return ok;
    }
    const double weight = area * strength * promise.light;
    return !(weight > 0) || casters->patches.count > MOST_CASTERS ||
           (ARRAY_PUSH(&casters->patches, patch, casters->error) &&
            ARRAY_PUSH(&casters->weights, weight, casters->error));
}

// About the share of light that it passes on; 0 if photons do not start on it.
static double strength_of(const Scene *scene, uint32_t index) {
    const Material *material =
        index & MATERIAL_IS_COLOR ? NULL : &scene->materials.items[index & MATERIAL_MASK];
    if (!material || !material_casts_caustics(material))
        return 0;
    const bool bends = material->thickness > 0 || material->roughness >= SMOOTH_BELOW;
    return larger(0.1, larger(material->metallic, bends ? material->transmission : 0));
}

static bool add_flat(Casters *casters, uint32_t kind, Quad flat) {
    const double strength = strength_of(casters->job->scene, flat.material);
    const double area = vec3_length(vec3_cross(flat.u, flat.v)) / (kind == LIGHT_QUAD ? 1 : 2);
    return strength == 0 ||
           add_patch(
               casters,
               (PackedCaster){
                   narrow(flat.corner, 0), narrow(flat.u, 0), narrow(flat.v, 0), {0, 0}, 1, kind},
               area, strength);
}

// `axis` is a sphere's motion.
static bool add_round(Casters *casters, uint32_t kind, Cylinder round) {
    const double strength = strength_of(casters->job->scene, round.material);
    const double radius = fabs(round.radius);
    const double area =
        2 * M_PI * radius * (kind == LIGHT_SPHERE ? 2 * radius : vec3_length(round.axis));
    return strength == 0 ||
           add_patch(casters,
                     (PackedCaster){
                         narrow(round.start, radius), narrow(round.axis, 0), {0}, {0, 0}, 1, kind},
                     area, strength);
}

static bool add_plane(Casters *casters, const Plane *plane) {
    const DeviceScene *packed = casters->job->packed;
    const Vec3 center = view_center(packed);
    const double height =
        vec3_dot(vec3_sub(center, place_point(&packed->placement, plane->point)), plane->normal);
    const double side = 2 * PLANE_REACH * (packed->constants.view.w + fabs(height));
    const Vec3 u = vec3_scale(
        vec3_unit(vec3_cross(plane->normal, axis_vector(fabs(plane->normal.x) > 0.5))), side);
    const Vec3 v = vec3_cross(plane->normal, u);
    return add_flat(
        casters, LIGHT_QUAD,
        (Quad){vec3_step(vec3_step(center, plane->normal, -height), vec3_add(u, v), -0.5), u, v,
               plane->material});
}

static bool add_instance(Casters *casters, const Instance *instance) {
    const Packing *job = casters->job;
    if (strength_of(job->scene, instance->material) == 0)
        return true;
    const MeshRun run = placed_copy(job, instance);
    bool ok = true;
    for (size_t i = 0; ok && casters->patches.count <= MOST_CASTERS &&
                       i < job->scene->meshes.items[instance->mesh].triangle_count;
         i++) {
        const PlacedTriangle t = run_triangle(job, &run, i);
        ok = add_flat(casters, LIGHT_TRIANGLE,
                      (Quad){t.corners[0], vec3_sub(t.corners[1], t.corners[0]),
                             vec3_sub(t.corners[2], t.corners[0]), instance->material});
    }
    return ok;
}

static bool list_casters(Casters *casters) {
    const Packing *job = casters->job;
    const Scene *scene = job->scene;
    bool ok = true;
    for (size_t i = 0; ok && i < scene_sphere_count(scene); i++) {
        const Sphere s = placed_sphere(job, i);
        ok = add_round(casters, LIGHT_SPHERE,
                       (Cylinder){s.center, s.velocity, s.radius, s.material});
    }
    for (size_t i = 0; ok && i < scene_cylinder_count(scene); i++)
        ok = add_round(casters, LIGHT_CYLINDER, placed_cylinder(job, i));
    for (size_t i = 0; ok && i < scene->quads.count; i++)
        ok = add_flat(casters, LIGHT_QUAD, placed_quad(job, i));
    for (size_t i = 0; ok && i < scene->planes.count; i++)
        ok = add_plane(casters, &scene->planes.items[i]);
    for (size_t i = 0; ok && i < scene->instances.count; i++)
        ok = add_instance(casters, &scene->instances.items[i]);
    return ok;
}

static bool pack_cdf(const Packing *job, const double *weights, size_t count, Error *error) {
    float *cdf =
        pack_mapped(job, SCENE_CASTER_CDF, (count + 1) * sizeof *cdf, "the casters", error);
    if (!cdf)
        return false;
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        cdf[i] = (float)(sum / total);
        sum += weights[i];
    }
    cdf[count] = 1;
    job->packed->caster_flux = total;
    return pack_unmap(job, SCENE_CASTER_CDF, cdf, error);
}

bool pack_casters(const Packing *job, Error *error) {
    DeviceScene *packed = job->packed;
    const double height = packed->constants.view.w;
    const double irradiance = irradiance_at(&packed->lights, view_center(packed), height / 2);
    const double least_radiance = BRIGHT_LIGHT * irradiance / M_PI;
    const cltrace_settings *settings = &job->shot->settings;
    bool may_cast = false;
    for (uint32_t i = 0; i < job->scene->materials.count; i++)
        may_cast |= strength_of(job->scene, i) > 0;
    Casters casters = {job, .error = error};
    bool ok = !may_cast || settings->unbiased || settings->max_depth < 3 ||
              larger(packed->lights.near_peak, packed->lights.far_peak) <= 2 * least_radiance ||
              list_casters(&casters);
    const size_t count = casters.patches.count <= MOST_CASTERS ? casters.patches.count : 0;
    ok = ok && (count == 0 || (pack_buffer(job, SCENE_CASTERS, casters.patches.items,
                                           count * sizeof(PackedCaster), "the casters", error) &&
                               pack_cdf(job, casters.weights.items, count, error)));
    packed->features.caustics = count > 0;
    packed->constants.caustics =
        (PackedCaustics){.least_radiance = (float)least_radiance, .caster_count = (uint32_t)count};
    packed->caster_share = count ? packed->caster_flux / (irradiance * height * height) : 0;
    free(casters.patches.items);
    free(casters.weights.items);
    return ok;
}
