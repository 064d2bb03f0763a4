#include "shot/sight.h"

#include <stdlib.h>

static CameraAxes axes_of(const CameraSpec *camera) {
    return camera_axes(vec3_sub(camera->at, camera->from), camera->up);
}

// At that depth.
static double height_at(const CameraSpec *camera, double depth) {
    return value_or(camera->height, 2 * depth * tan(radians(camera->fov) / 2));
}

static double aspect_of(const Shot *shot) {
    return (double)shot->settings.width / shot->settings.height;
}

ProbeRay sight_ray(const Shot *shot, size_t index) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = axes_of(camera);
    double place[2];
    roberts_point(index, place);
    const Vec3 offset = vec3_scale(vec3_step(vec3_scale(axes.up, place[1] - 0.5), axes.right,
                                             (place[0] - 0.5) * aspect_of(shot)),
                                   height_at(camera, 1));
    const bool is_parallel = is_set(camera->height);
    return (ProbeRay){vec3_step(camera->from, offset, is_parallel),
                      vec3_step(axes.forward, offset, !is_parallel), value_or(camera->clip[0], 0),
                      camera->clip[1] > 0 ? camera->clip[1] : INFINITY};
}

static Vec3 random_point(const Scene *scene, Random *random) {
    if (scene->instances.count > 0)
        return sample_surface(scene, random).point;
    return scene_sphere(scene, random_bits(random) % scene_sphere_count(scene)).center;
}

// The share of the model that is in the picture. `span` gets that part's size there, in heights.
static double share_in_view(const Scene *scene, const Shot *shot, double *span) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = axes_of(camera);
    const ProbeRay depths = sight_ray(shot, 0);
    Random random = {1};
    Bounds seen = bounds_empty();
    double share = 0;
    for (int i = 0; i < SIGHT_RAYS; i++) {
        const Vec3 offset = vec3_sub(random_point(scene, &random), camera->from);
        const double depth = vec3_dot(offset, axes.forward);
        const Vec3 place =
            vec3_scale(vec3(vec3_dot(offset, axes.right), vec3_dot(offset, axes.up), 0),
                       1 / height_at(camera, depth));
        if (depth > depths.start && depth < depths.end && fabs(place.y) < 0.5 &&
            fabs(place.x) < 0.5 * aspect_of(shot)) {
            seen = bounds_union(seen, bounds_around(place, 0));
            share += 1.0 / SIGHT_RAYS;
        }
    }
    *span = bounds_diagonal(seen);
    return share;
}

// Above 0 if the ray leaves more closed surfaces than it enters.
static int exits_less_entries(Probe *probe, ProbeRay ray) {
    int sum = 0;
    ProbeHit hit;
    while (probe_cast(probe, ray, PROBE_ANY_FACE, &hit)) {
        sum += hit.is_front ? -1 : 1;
        ray.start = hit.distance;
    }
    return sum;
}

// An editor's start-up camera, which looks at the origin, is often exported by accident.
static bool is_buried(Probe *probe, const CameraSpec *camera) {
    bool is_inside = vec3_dot(axes_of(camera).forward, vec3_unit(camera->from)) < -0.99;
    for (int i = 0; is_inside && i < 4; i++) {
        const Vec3 direction = {i & 1 ? 0.7 : -0.6, i & 2 ? 0.5 : -0.55, i % 3 ? 0.45 : -0.65};
        is_inside = exits_less_entries(probe, (ProbeRay){camera->from, direction, 0, INFINITY}) > 0;
    }
    return is_inside;
}

// By its direction, in any order of the axes. Versions differ a little.
static bool is_blenders_own(const CameraSpec *camera) {
    const Vec3 forward = axes_of(camera).forward;
    return fabs(vec3_magnitude(forward) - 0.653) < 0.003 &&
           fabs(fabs(forward.x * forward.y * forward.z) - 0.6516 * 0.6142 * 0.4453) < 0.001;
}

const char *camera_fault(Probe *probe, const Shot *shot) {
    if (probe->scene->instances.count + scene_sphere_count(probe->scene) == 0)
        return NULL;
    probe_refill(probe);
    if (is_buried(probe, &shot->camera))
        return "is inside the model";
    double span = 0;
    if (share_in_view(probe->scene, shot, &span) < 0.9 && is_blenders_own(&shot->camera))
        return "is Blender's start-up one, and cuts the model off";
    int hits = 0;
    for (size_t i = 0; i < SIGHT_RAYS && span < 0.1; i++)
        hits += probe_cast(probe, sight_ray(shot, i), PROBE_SEEN_FACE, &(ProbeHit){0});
    return span < 0.1 && hits <= 2 && probe->work_left > 0 ? "misses the model" : NULL;
}

bool find_shells(Probe *probe, Scene *scene, Error *error) {
    bool has_hidden_backs = false;
    for (size_t i = 0; i < scene->materials.count; i++)
        has_hidden_backs |= scene->materials.items[i].hides_back;
    if (!has_hidden_backs || scene->instances.count == 0)
        return true;
    // By how many the rays that see something through a material outnumber twice those that it
    // stops.
    int *leads = calloc(scene->materials.count, sizeof *leads);
    if (!leads)
        return FAIL_NO_MEMORY(error);
    Random random = {1};
    probe_refill(probe);
    for (int i = 0; i < SIGHT_RAYS && probe->work_left > 0; i++) {
        const Vec3 point = sample_surface(scene, &random).point;
        const ProbeRay ray = {point, random_direction(&random), -INFINITY, INFINITY};
        ProbeHit first;
        if (!probe_cast(probe, ray, PROBE_ANY_FACE, &first))
            continue;
        if (first.is_front || !scene->materials.items[first.material].hides_back)
            leads[first.material] -= 2;
        else
            leads[first.material] += probe_cast(probe, ray, PROBE_SEEN_FACE, &(ProbeHit){0});
    }
    for (size_t i = 0; i < scene->materials.count; i++)
        scene->materials.items[i].is_shell = leads[i] > 2;
    free(leads);
    return true;
}
