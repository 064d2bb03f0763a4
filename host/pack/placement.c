#include "pack/placement.h"

#include "scene/shapes.h"

enum { SAMPLE_SIZE = 512, CANDIDATE_COUNT = 32 };

// Keeps the areas of boxes finite, and everything well short of FAR_AWAY.
#define MAX_EXTENT 0x1p48
// Floats serve well within this many radii of a shape, or heights of a view, from the origin.
#define SHAPE_REACH 0x1p13
#define VIEW_REACH 0x1p10

typedef struct {
    Vec3 center;
    double radius;
    double weight; // about the angle that it covers from the camera
} Detail;

static size_t shape_count(const Scene *scene) {
    size_t count = scene->particle_count + scene->instances.count;
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++)
        count += list->hull ? shapes_get(scene, list).count : 0;
    return count;
}

static Detail detail_within(Bounds bounds) {
    return (Detail){bounds_center(bounds),
                    larger(vec3_magnitude(vec3_sub(bounds.max, bounds.min)) / 2, MIN_RADIUS), 1};
}

// The shapes are counted through the spheres, the other lists and the instances.
static Detail shape_detail(const Scene *scene, size_t index, double time) {
    if (index < scene_sphere_count(scene)) {
        const Sphere sphere = scene_sphere(scene, index);
        return (Detail){sphere_center_at(&sphere, time), larger(fabs(sphere.radius), MIN_RADIUS),
                        1};
    }
    index -= scene_sphere_count(scene);
    for (const ShapeList *list = &shape_lists[LIST_SPHERES + 1];
         list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = list->hull ? shapes_get(scene, list) : (Shapes){0};
        if (index < shapes.count) {
            Ball balls[MOST_HULL_BALLS];
            Bounds bounds = bounds_empty();
            for (size_t n =
                     list->hull(shapes.items + index * list->size, (double[]){time, time}, balls);
                 n-- > 0;)
                bounds = bounds_union(bounds, bounds_around(balls[n].center, 0));
            Detail detail = detail_within(bounds);
            detail.radius = list->is_round ? larger(balls[0].radius, MIN_RADIUS) : detail.radius;
            return detail;
        }
        index -= shapes.count;
    }
    // One that an animation hides has no size, so a neighbour stands in for it.
    const Instance *instance = &scene->instances.items[index];
    for (size_t i = 1; i < scene->instances.count && instance_is_collapsed(instance); i++)
        instance = &scene->instances.items[(index + i) % scene->instances.count];
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    return detail_within(bounds_transformed(mesh->bounds, &transform));
}

static double radii_from(const Detail *detail, Vec3 origin) {
    return vec3_magnitude(vec3_sub(detail->center, origin)) / detail->radius;
}

// Far from the origin, floats are too coarse for a small sphere. This counts the bits lost.
static double precision_lost(const Detail *details, size_t count, Vec3 origin) {
    double lost = 0;
    for (size_t i = 0; i < count; i++)
        lost += details[i].weight * log1p(radii_from(&details[i], origin));
    return lost;
}

// `origin` stays unless one of the details is better. Returns the least radius among those tried.
static double improve_origin(const Detail *details, size_t count, Vec3 *origin) {
    double least = precision_lost(details, count, *origin);
    double size = INFINITY;
    const size_t candidates = count_min(count, CANDIDATE_COUNT);
    for (size_t i = 0; i < candidates; i++) {
        const Detail *candidate = &details[i * count / candidates];
        const double lost = precision_lost(details, count, candidate->center);
        if (lost < least) {
            least = lost;
            *origin = candidate->center;
        }
        size = smaller(size, candidate->radius);
    }
    return size;
}

static size_t sample_evenly(const Scene *scene, double time, Detail *details) {
    const size_t total = shape_count(scene);
    const size_t count = count_min(total, SAMPLE_SIZE);
    for (size_t i = 0; i < count; i++)
        details[i] = shape_detail(scene, i * total / count, time);
    return count;
}

static void find_home(Survey *survey, const Scene *scene) {
    Detail details[SAMPLE_SIZE];
    const size_t count = sample_evenly(scene, survey->shutter[0], details);
    if (count == 0)
        return;
    survey->size = ldexp(1, ilogb(improve_origin(details, count, &survey->home)));
    // On a grid, so that it seldom moves when the shapes do.
    const double step = 4 * survey->size;
    survey->home = vec3_scale(
        vec3(rint(survey->home.x / step), rint(survey->home.y / step), rint(survey->home.z / step)),
        step);
    survey->is_compact = true;
    for (size_t i = 0, listed = shape_count(scene) - scene->particle_count;
         survey->is_compact && i < listed; i++) {
        const Detail detail = shape_detail(
            scene, i < scene->spheres.count ? i : i + scene->particle_count, survey->shutter[0]);
        survey->is_compact = radii_from(&detail, survey->home) <= SHAPE_REACH;
    }
}

void survey_update(Survey *survey, const Scene *scene, const double shutter[2]) {
    const uint64_t version = scene_geometry_version(scene) + 1;
    if (survey->version == version && survey->shutter[0] == shutter[0] &&
        survey->shutter[1] == shutter[1])
        return;
    *survey = (Survey){version, {shutter[0], shutter[1]}, scene_bounds(scene, shutter)};
    find_home(survey, scene);
    for (size_t i = 0; i < scene->spheres.count; i++) {
        survey->has_motion |= vec3_magnitude(scene->spheres.items[i].velocity) > 0;
        survey->has_clear_spheres |=
            (scene->spheres.items[i].material >> CLEARNESS_SHIFT & MOST_CLEARNESS) > 0;
    }
    for (size_t n = 0; n < scene->particle_sets.count; n++) {
        const Particles *set = &scene->particle_sets.items[n];
        for (size_t i = 0; set->velocities && !survey->has_motion && i < 3 * set->count; i++)
            survey->has_motion = set->velocities[i] != 0;
        survey->has_clear_spheres |= set->clearness != NULL;
        survey->has_particle_file |= set->is_from_file;
        const Vec3 reach = vec3_max(vec3_sub(set->bounds.max, survey->home),
                                    vec3_sub(survey->home, set->bounds.min));
        survey->is_compact &=
            set->count == 0 || vec3_magnitude(reach) <= SHAPE_REACH * set->least_radius;
    }
    survey->has_motion &= shutter[1] > shutter[0];
}

// Takes every shape of a small scene. In a large one, each stretch of the list sends its most
// prominent shape, so that a lone one near the camera is not overlooked.
static size_t sample_in_view(const Scene *scene, const CameraSpec *camera, Detail *details) {
    const size_t total = shape_count(scene);
    const size_t count = count_min(total, SAMPLE_SIZE);
#pragma omp parallel for if (total > 1 << 16)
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

// For a scene that no one origin suits. Returns the size of the detail in view.
static double find_origin_in_view(const Survey *survey, const Scene *scene,
                                  const CameraSpec *camera, bool sees_home, Vec3 *origin) {
    Detail details[SAMPLE_SIZE];
    const size_t count = sample_in_view(scene, camera, details);
    *origin = camera->at;
    const double size = improve_origin(details, count, origin);
    bool home_serves = sees_home;
    for (size_t i = 0; i < count; i++)
        home_serves &= radii_from(&details[i], survey->home) <=
                       larger(SHAPE_REACH, 4 * radii_from(&details[i], *origin));
    *origin = home_serves ? survey->home : *origin;
    return home_serves ? survey->size : size;
}

Placement placement_choose(const Survey *survey, const Scene *scene, const CameraSpec *camera) {
    const double distance = vec3_distance(camera->from, camera->at);
    const double height = view_height(camera);
    const bool sees_home = survey->size > 0 && vec3_magnitude(vec3_sub(camera->at, survey->home)) <=
                                                   VIEW_REACH * height;
    Vec3 origin = survey->home;
    double size = sees_home && survey->is_compact
                      ? survey->size
                      : find_origin_in_view(survey, scene, camera, sees_home, &origin);
    if (!(distance > 0x1p-10 * size && distance < 0x1p20 * size))
        size = smaller(distance, larger(size, 1e-6 * distance));

    Bounds all = bounds_union(survey->bounds, bounds_around(camera->from, 0));
    for (size_t i = 0; i < scene->planes.count; i++)
        all = bounds_union(all, bounds_around(scene->planes.items[i].point, 0));
    for (size_t i = 0; i < scene->lamps.count; i++) {
        if (scene->lamps.items[i].kind != LAMP_SUN)
            all = bounds_union(all, bounds_around(scene->lamps.items[i].position, 0));
    }
    const double extent = larger(vec3_distance(all.min, all.max), value_or(camera->height, 0));
    return (Placement){origin, ldexp(1, -ilogb(larger(size, extent / MAX_EXTENT)))};
}
