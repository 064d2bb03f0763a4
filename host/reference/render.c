// The reference's camera and path tracer.
#include "reference/reference.h"

#include "base/clock.h"
#include "film/relit.h"
#include "reference/scatter.h"
#include "reference/sky.h"
#include "scene/shapes.h"

#include <stdlib.h>

Ray reference_camera_ray(const Shot *shot, double x, double y, double u, double v, double time) {
    const CameraSpec *camera = &shot->camera;
    const Vec3 back = vec3_unit(vec3_sub(camera->from, camera->at));
    const Vec3 right = vec3_unit(vec3_cross(camera->up, back));
    const Vec3 up = vec3_cross(back, right);

    const bool is_orthographic = is_set(camera->height);
    const double view_height =
        is_orthographic ? camera->height : 2 * camera->focus * tan(radians(camera->fov) / 2);
    const double pixel = view_height / shot->settings.height;
    const Vec3 across = vec3_step(
        vec3_scale(right, (x - shot_middle(shot, 0)) * pixel * shot->settings.pixel_aspect), up,
        (shot_middle(shot, 1) - y) * pixel);
    const Vec3 target = vec3_step(across, back, -camera->focus);
    Vec3 start = vec3_scale(vec3_step(vec3_scale(right, u), up, v), camera->aperture / 2);
    if (is_orthographic)
        start = vec3_add(start, across);
    return (Ray){vec3_add(camera->from, start),
                 vec3_scale(vec3_sub(target, start), 1 / camera->focus), time};
}

typedef struct {
    const Reference *reference;
    const Shot *shot;
    MetalAlbedo *albedos; // by material
} Job;

typedef struct {
    Vec3 radiance, normal, albedo;
} Sample;

static Sample trace_path(const Job *job, Ray ray, Random *random, uint64_t *rays) {
    const Scene *scene = job->reference->scene;
    Sample sample = {0};
    Vec3 throughput = vec3_all(1);
    Vec3 tint = vec3_all(1);
    // The backdrop shows through glass, and the passes show what is seen in glass and mirrors.
    bool sees_backdrop = true;
    bool wants_aovs = true;
    for (uint32_t depth = 0;
         depth < job->shot->settings.max_depth && vec3_magnitude(throughput) > 0; depth++) {
        ray.direction = vec3_unit(ray.direction);
        const ReferenceHit hit = reference_trace(job->reference, &ray);
        ++*rays;
        if (hit.hit.id == 0) {
            const Vec3 sky = reference_sky(job->shot, ray.direction, sees_backdrop);
            sample.radiance =
                vec3_mul(throughput, vec3_add(sky, reference_suns(scene, ray.direction)));
            break;
        }
        const Material material = scene_material(scene, hit.material);
        if (wants_aovs) {
            sample.normal = hit.normal;
            sample.albedo = vec3_mul(tint, material.color);
        }
        if (material.kind == MATERIAL_LIGHT) {
            sample.radiance = hit.is_front ? vec3_mul(throughput, material.emission) : vec3_all(0);
            break;
        }
        const Vec3 out = vec3_scale(ray.direction, -1);
        const Vec3 weight = reference_scatter(
            &material, &job->albedos[material.kind == MATERIAL_METAL ? hit.material : 0], &hit, out,
            random, &ray.direction);
        const bool crosses = vec3_dot(ray.direction, hit.normal) < 0;
        throughput = vec3_mul(throughput, weight);
        tint = vec3_mul(tint, crosses ? material.color : weight);
        sees_backdrop &= crosses;
        wants_aovs &= material.kind != MATERIAL_DIFFUSE && material.roughness < SMOOTH_BELOW;
        ray.origin = hit.point;
    }
    return sample;
}

static void add_aovs(const Job *job, const Sample *sample, uint32_t column, uint32_t row,
                     Rendering *rendering) {
    const double share = 1.0 / job->shot->settings.samples;
    for (int axis = 0; axis < 3; axis++) {
        image_pixel(&rendering->normal, column, row)[axis] +=
            (float)(vec3_axis(sample->normal, axis) * share);
        image_pixel(&rendering->albedo, column, row)[axis] +=
            (float)(vec3_axis(sample->albedo, axis) * share);
    }
}

static void render_pixel(const Job *job, uint32_t column, uint32_t row, Rendering *rendering) {
    const Shot *shot = job->shot;
    const uint32_t x = rendering->window.x + column;
    const uint32_t y = rendering->window.y + row;
    rendering->counts[(size_t)row * rendering->window.width + column] = shot->settings.samples;
    const double *shutter = shot->camera.shutter;
    Random random = {scramble(scramble(shot->settings.seed) + ((uint64_t)y << 32 | x))};
    Vec3 sum = vec3_all(0);
    uint64_t rays = 0;
    uint32_t kept = 0;
    for (uint32_t sample = 0; sample < shot->settings.samples; sample++) {
        const Vec3 lens = random_in_disc(&random);
        const double across = x + random_unit(&random);
        const double down = y + random_unit(&random);
        const double time = random_between(&random, shutter[0], shutter[1]);
        const Ray ray = reference_camera_ray(shot, across, down, lens.x, lens.y, time);
        const Sample found = trace_path(job, ray, &random, &rays);
        const Vec3 radiance = found.radiance;
        if (shot_contents(shot) & HAS_SAMPLED_AOVS)
            add_aovs(job, &found, column, row, rendering);
        if (isfinite(radiance.x + radiance.y + radiance.z)) {
            sum = vec3_add(sum, radiance);
            kept++;
        }
    }
    for (int channel = 0; channel < 3 && kept > 0; channel++)
        image_pixel(&rendering->color, column, row)[channel] =
            (float)(vec3_axis(sum, channel) / kept);
#pragma omp atomic
    rendering->rays += rays;
#pragma omp atomic
    rendering->dropped_samples += shot->settings.samples - kept;

    if (shot_contents(shot) & HAS_CENTER_AOVS) {
        const Ray center = reference_camera_ray(shot, x + 0.5, y + 0.5, 0, 0, shutter[0]);
        const RayHit hit = reference_trace(job->reference, &center).hit;
        *image_pixel(&rendering->depth, column, row) = (float)hit.distance;
        *image_pixel(&rendering->id, column, row) = (float)hit.id;
    }
}

static const char *uncovered_material(const Scene *scene, uint32_t index, const char *otherwise) {
    const Material own = scene_material(scene, index);
    const Material *material = &own;
    if (material->has_alpha_test || material->is_unlit || material->emits_both_ways ||
        material->texture_count > 0)
        return material->kind == MATERIAL_PBR
                   ? "the pbr material"
                   : "opacity, textures and unlit or two-sided materials";
    if (!material_is_layered(material))
        return otherwise;
    return material->kind == MATERIAL_PBR ? "the pbr material"
           : material->dispersion > 0     ? "dispersion"
                                          : "rough glass";
}

// Something in the shot that the reference does not cover, or NULL.
static const char *uncovered_feature(const Scene *scene, const Shot *shot) {
    const char *found = NULL;
    for (size_t i = 0; i < scene_sphere_count(scene); i++)
        found = uncovered_material(scene, scene_sphere(scene, i).material, found);
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; i < shapes.count; i++)
            found = uncovered_material(scene, shape_tail(list, shapes, i)->material, found);
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        float *const *has = scene->meshes.items[scene->instances.items[i].mesh].attributes;
        found =
            has[VERTEX_NORMAL] || has[VERTEX_COLOR] ? "smooth normals and vertex colours" : found;
        found = uncovered_material(scene, scene->instances.items[i].material, found);
    }
    if (found)
        return found;
    if (shot->has_floor || shot_is_cut_out(shot))
        return "the floor and transparency";
    if (is_set(shot->settings.light_turn) || may_be_clipped(scene, shot))
        return "turned light and clipping planes";
    for (size_t i = 0; i < scene->lamps.count; i++) {
        if (scene->lamps.items[i].kind != LAMP_SUN)
            return "point and spot lights";
        if (scene->lamps.items[i].outer == 0)
            return "a sun with the angle 0";
    }
    if (shot->settings.noise > 0 || shot->settings.time_limit > 0 || shot->is_partial)
        return "limits on noise or time, and ranges of samples";
    return isfinite(shot->settings.clamp) ? "clamping" : NULL;
}

static bool check_covered(const Scene *scene, const Shot *shot, Error *error) {
    const char *uncovered = uncovered_feature(scene, shot);
    return !uncovered || FAIL(error, ERROR_DEVICE,
                              "the reference does not cover %s; use an OpenCL device", uncovered);
}

static bool prepare(const Scene *scene, Job *job, Error *error) {
    job->albedos = malloc((scene->materials.count + 1) * sizeof *job->albedos);
    if (!job->albedos)
        return FAIL_NO_MEMORY(error);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < scene->materials.count; i++) {
        if (scene->materials.items[i].kind == MATERIAL_METAL)
            job->albedos[i] = reference_metal_albedo(scene->materials.items[i].roughness);
    }
    return true;
}

bool reference_render_built(const Reference *reference, const Shot *shot, Progress progress,
                            Rendering *rendering, Error *error) {
    Job job = {reference, shot};
    const bool ok = rendering_create(rendering, shot, error) &&
                    check_covered(reference->scene, shot, error) &&
                    prepare(reference->scene, &job, error);
    const double start = clock_seconds();
    const uint64_t width = rendering->window.width;
    const uint64_t pixels = rendering_size(rendering);
    // In stretches, so that progress is reported from the caller's thread.
    const uint64_t stretch =
        count_max(16, count_min(pixels / 200, (1 << 20) / shot->settings.samples));
    for (uint64_t first = 0; ok && !rendering->was_stopped && first < pixels; first += stretch) {
        const uint64_t end = count_min(first + stretch, pixels);
#pragma omp parallel for schedule(dynamic)
        for (uint64_t i = first; i < end; i++)
            render_pixel(&job, (uint32_t)(i % width), (uint32_t)(i / width), rendering);
        progress_report(progress, (double)end / (double)pixels, rendering);
    }
    rendering->render_seconds = clock_seconds() - start;
    free(job.albedos);
    return ok;
}

bool reference_render(const Scene *scene, const Shot *shot, Progress progress, Rendering *rendering,
                      Error *error) {
    const double start = clock_seconds();
    *rendering = (Rendering){0};
    Reference reference = {0};
    const bool ok =
        check_covered(scene, shot, error) &&
        reference_create(scene, shot->camera.shutter, REFERENCE_TREE, &reference, error) &&
        reference_render_built(&reference, shot, progress, rendering, error);
    rendering->build_seconds = clock_seconds() - start - rendering->render_seconds;
    reference_free(&reference);
    return ok;
}
