#include "pack/placement.h"

enum { SAMPLE_SIZE = 512, CANDIDATE_COUNT = 32 };

// Keeps the areas of boxes finite, and everything well short of FAR_AWAY.
#define MAX_EXTENT 0x1p48

typedef struct {
    Vec3 center;
    double radius;
    double weight; // about the angle that it covers from the camera
} Detail;

// Far from the origin, floats are too coarse for a small sphere. This counts the bits lost.
static double precision_lost(const Detail *details, size_t count, Vec3 origin) {
    double lost = 0;
    for (size_t i = 0; i < count; i++) {
        const double distance = vec3_magnitude(vec3_sub(details[i].center, origin));
        lost += details[i].weight * log1p(distance / details[i].radius);
    }
    return lost;
}

static Detail shape_detail(const Scene *scene, size_t index, double time) {
    if (index < scene_sphere_count(scene)) {
        const Sphere sphere = scene_sphere(scene, index);
        return (Detail){sphere_center_at(&sphere, time), larger(fabs(sphere.radius), MIN_RADIUS)};
    }
    index -= scene_sphere_count(scene);
    if (index >= scene->quads.count) {
        const Instance *instance = &scene->instances.items[index - scene->quads.count];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Transform transform = instance_transform(instance, mesh);
        const Bounds bounds = bounds_transformed(mesh->bounds, &transform);
        return (Detail){bounds_center(bounds),
                        larger(vec3_distance(bounds.min, bounds.max) / 2, MIN_RADIUS)};
    }
    const Quad *quad = &scene->quads.items[index];
    return (Detail){vec3_step(quad->corner, vec3_add(quad->u, quad->v), 0.5),
                    (vec3_length(quad->u) + vec3_length(quad->v)) / 2};
}

// Takes every shape of a small scene. In a large one, each stretch of the list sends its most
// prominent shape, so that a lone one near the camera is not overlooked.
static size_t sample_details(const Scene *scene, const CameraSpec *camera, Detail *details) {
    const size_t total = scene_sphere_count(scene) + scene->quads.count + scene->instances.count;
    const size_t count = count_min(total, SAMPLE_SIZE);
    for (size_t i = 0; i < count; i++) {
        details[i] = (Detail){.weight = -1};
        for (size_t index = i * total / count; index < (i + 1) * total / count; index++) {
            Detail detail = shape_detail(scene, index, camera->shutter[0]);
            detail.weight = detail.radius /
                            (detail.radius + vec3_magnitude(vec3_sub(detail.center, camera->at)) +
                             vec3_magnitude(vec3_sub(detail.center, camera->from)));
            if (detail.weight > details[i].weight)
                details[i] = detail;
        }
    }
    return count;
}

Placement placement_choose(const Scene *scene, const CameraSpec *camera) {
    Detail details[SAMPLE_SIZE];
    const size_t count = sample_details(scene, camera, details);
    Vec3 origin = camera->at;
    double size = vec3_distance(camera->from, camera->at);
    double least = precision_lost(details, count, origin);
    const size_t candidates = count_min(count, CANDIDATE_COUNT);
    for (size_t i = 0; i < candidates; i++) {
        const Detail *candidate = &details[i * count / candidates];
        const double lost = precision_lost(details, count, candidate->center);
        if (lost < least) {
            least = lost;
            origin = candidate->center;
        }
        size = smaller(size,
                       larger(candidate->radius, 1e-6 * vec3_distance(camera->from, camera->at)));
    }

    Bounds all = bounds_union(scene_bounds(scene, camera->shutter), bounds_around(camera->from, 0));
    for (size_t i = 0; i < scene->planes.count; i++)
        all = bounds_union(all, bounds_around(scene->planes.items[i].point, 0));
    for (size_t i = 0; i < scene->lamps.count; i++) {
        if (scene->lamps.items[i].kind != LAMP_SUN)
            all = bounds_union(all, bounds_around(scene->lamps.items[i].position, 0));
    }
    const double extent = larger(vec3_distance(all.min, all.max), value_or(camera->height, 0));
    return (Placement){origin, ldexp(1, -ilogb(larger(size, extent / MAX_EXTENT)))};
}
