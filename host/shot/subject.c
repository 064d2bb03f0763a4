#include "shot/subject.h"

#include "scene/outline.h"
#include "shot/probe.h"

#include <stdlib.h>

enum { SAMPLE_COUNT = 512, MOST_TRIANGLES = 50000000 };
// Distances are counted in half octaves, and a speck lies past so many empty ones.
enum { SHELL_COUNT = 128, GAP = 4 };
// Its size over its distance.
#define LARGEST_SPECK 0.01

typedef struct {
    const Scene *scene;
    bool *is_invisible; // for each material
    Ball core;          // about most of the area
    double limit;       // from the core's centre, beyond which there are only specks
    double areas[SHELL_COUNT], farthest;
    bool is_crossed[SHELL_COUNT];
    Bounds bounds;
    Outline *outline;
} Subject;

static bool is_invisible(const Scene *scene, const Material *material) {
    if (!material->has_alpha_test)
        return false;
    const double least = larger(material->alpha_cutoff, 0.5 / 255);
    const Texture *texture = material_texture(scene, material, ROLE_OPACITY);
    const Bitmap *bitmap = texture ? &scene->bitmaps.items[texture->bitmap] : NULL;
    bool is = bitmap || material->opacity < least;
    for (size_t i = 0; is && bitmap && i < (size_t)bitmap->width * bitmap->height; i++)
        is = bitmap->rgba[4 * i + 3] * material->opacity < 255 * least;
    return is && material->alpha_cutoff != 0;
}

static bool shows(const Subject *subject, const Instance *instance) {
    return !subject->is_invisible[instance->material] && !instance_is_collapsed(instance);
}

// 0 for one that is a line, as far as floats can tell.
static double area_of(const Vec3 corners[3]) {
    const Vec3 u = vec3_sub(corners[1], corners[0]);
    const Vec3 v = vec3_sub(corners[2], corners[0]);
    const double area = vec3_length(vec3_cross(u, v)) / 2;
    return area > 1e-7 * (vec3_dot(u, u) + vec3_dot(v, v)) ? area : 0;
}

typedef struct {
    double value, weight;
} Weighed;

static int compare_values(const void *a, const void *b) {
    const double difference = ((const Weighed *)a)->value - ((const Weighed *)b)->value;
    return (difference > 0) - (difference < 0);
}

// Of the samples' coordinates along an axis, or with 3 of their distances from `center`.
static double quantile(const SurfaceSample *samples, int axis, Vec3 center, double share) {
    Weighed items[SAMPLE_COUNT];
    double left = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const Vec3 point = samples[i].point;
        items[i] = (Weighed){axis < 3 ? vec3_axis(point, axis) : vec3_distance(point, center),
                             samples[i].area};
        left += share * samples[i].area;
    }
    qsort(items, SAMPLE_COUNT, sizeof *items, compare_values);
    size_t i = 0;
    for (; i + 1 < SAMPLE_COUNT && left > items[i].weight; i++)
        left -= items[i].weight;
    return items[i].value;
}

// Returns bounds of some triangles that are sure to count.
static Bounds find_core(Subject *subject) {
    SurfaceSample samples[SAMPLE_COUNT];
    Random random = {1};
    for (SurfaceSample *sample = samples; sample < samples + SAMPLE_COUNT; sample++) {
        *sample = sample_surface(subject->scene, &random);
        sample->area *= shows(subject, sample->instance) && area_of(sample->corners) > 0;
    }
    const Vec3 none = {0};
    const Vec3 center = {quantile(samples, 0, none, 0.5), quantile(samples, 1, none, 0.5),
                         quantile(samples, 2, none, 0.5)};
    subject->core = (Ball){center, quantile(samples, 3, center, 0.95)};
    Bounds bounds = bounds_empty();
    for (const SurfaceSample *sample = samples; sample < samples + SAMPLE_COUNT; sample++) {
        for (int i = 0; i < 3 && sample->area > 0; i++) {
            if (vec3_distance(sample->point, center) <= GAP * subject->core.radius)
                bounds = bounds_union(bounds, bounds_around(sample->corners[i], 0));
        }
    }
    return bounds;
}

typedef void TriangleVisitor(Subject *subject, const Vec3 corners[3]);

static void visit_triangles(Subject *subject, TriangleVisitor *visit) {
    const Scene *scene = subject->scene;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const size_t count =
            shows(subject, instance) ? scene->meshes.items[instance->mesh].triangle_count : 0;
        for (size_t triangle = 0; triangle < count; triangle++) {
            Vec3 corners[3];
            instance_triangle(scene, instance, triangle, corners);
            if (area_of(corners) > 0 &&
                vec3_distance(corners[0], subject->core.center) <= subject->limit)
                visit(subject, corners);
        }
    }
}

static int shell_at(const Subject *subject, double distance) {
    const double ratio = distance / subject->core.radius;
    return ratio > 1 ? (int)smaller(ceil(2 * log2(ratio)), SHELL_COUNT - 1) : 0;
}

static void note_distance(Subject *subject, const Vec3 corners[3]) {
    double far = 0;
    double length = 0;
    for (int i = 0; i < 3; i++) {
        far = larger(far, vec3_distance(corners[i], subject->core.center));
        length = larger(length, vec3_distance(corners[i], corners[(i + 1) % 3]));
    }
    const int last = shell_at(subject, far);
    for (int shell = shell_at(subject, far - length); shell <= last; shell++)
        subject->is_crossed[shell] = true;
    subject->areas[last] += area_of(corners);
    subject->farthest = larger(subject->farthest, far);
}

static void find_specks(Subject *subject) {
    visit_triangles(subject, note_distance);
    double beyond = 0;
    for (int shell = SHELL_COUNT - 1, empty = 0; shell > 0; shell--) {
        beyond += subject->areas[shell];
        empty = subject->is_crossed[shell] ? 0 : empty + 1;
        if (empty >= GAP && beyond > 0 && sqrt(beyond) < LARGEST_SPECK * subject->farthest)
            subject->limit = subject->core.radius * exp2(shell / 2.0);
    }
}

static void add_to_bounds(Subject *subject, const Vec3 corners[3]) {
    for (int i = 0; i < 3; i++)
        subject->bounds = bounds_union(subject->bounds, bounds_around(corners[i], 0));
}

static void add_to_outline(Subject *subject, const Vec3 corners[3]) {
    for (int i = 0; i < 3; i++)
        outline_add(subject->outline, (Ball){corners[i]});
}

// Returns false, and adds nothing, if all the triangles count. A sample mostly shows that.
static bool outline_part(Subject *subject) {
    const Scene *scene = subject->scene;
    if (scene->instances.count == 0 || scene_triangle_count(scene) > MOST_TRIANGLES)
        return false;
    Scene meshes = {0};
    memcpy(&meshes.meshes, &scene->meshes, sizeof meshes.meshes);
    memcpy(&meshes.instances, &scene->instances, sizeof meshes.instances);
    const Bounds all = scene_bounds(&meshes, (const double[]){0, 0});
    bool has_invisible = false;
    for (size_t i = 0; i < scene->materials.count; i++)
        has_invisible |= subject->is_invisible[i];
    subject->limit = INFINITY;
    if (bounds_diagonal(find_core(subject)) > 0.7 * bounds_diagonal(all) && !has_invisible)
        return false;
    if (subject->core.radius > 0)
        find_specks(subject);
    subject->bounds = bounds_empty();
    visit_triangles(subject, add_to_bounds);
    const double lost =
        vec3_distance(all.min, subject->bounds.min) + vec3_distance(all.max, subject->bounds.max);
    if (bounds_is_empty(subject->bounds) || lost < 0.001 * bounds_diagonal(all))
        return false;
    visit_triangles(subject, add_to_outline);
    return true;
}

static bool *list_invisible(const Scene *scene) {
    bool *list = calloc(scene->materials.count + 1, sizeof *list);
    for (size_t i = 0; list && i < scene->materials.count; i++)
        list[i] = is_invisible(scene, &scene->materials.items[i]);
    return list;
}

bool frame_on_subject(Scene *scene, const char *path, Error *error) {
    Outline outline;
    outline_start(&outline);
    Subject subject = {scene, list_invisible(scene), .outline = &outline};
    if (!subject.is_invisible)
        return FAIL_NO_MEMORY(error);
    const bool is_part = outline_part(&subject);
    free(subject.is_invisible);
    if (!is_part)
        return true;
    outline_add_shapes(&outline, scene);
    return scene_frame_on(scene, &outline, error) &&
           (subject.limit == INFINITY ||
            scene_warn_of(scene, path, "a speck far from the rest is left out of the framing",
                          error));
}

static bool frame_on_animation(Scene *scene, Error *error) {
    enum { TRIANGLE_BUDGET = 1 << 21, LEAST_POSES = 8, MOST_POSES = 128 };
    const uint64_t triangles = scene_triangle_count(scene);
    const uint64_t poses =
        count_min(count_max(TRIANGLE_BUDGET / (triangles + 1), LEAST_POSES), MOST_POSES);
    const double seconds = scene->animations.items[scene->animation].seconds;
    Outline outline;
    outline_start(&outline);
    outline_add_shapes(&outline, scene);
    bool *is_invisible = list_invisible(scene);
    bool ok = is_invisible || FAIL_NO_MEMORY(error);
    for (uint64_t pose = 0; ok && pose <= poses; pose++) {
        ok = scene_set_time(scene, seconds * (double)pose / (double)poses, error);
        Subject subject = {scene, is_invisible, .outline = &outline};
        const bool is_part = outline_part(&subject);
        for (size_t i = 0; !is_part && i < scene->instances.count; i++) {
            if (!instance_is_collapsed(&scene->instances.items[i]))
                instance_visit(scene, &scene->instances.items[i], triangles / 4 > TRIANGLE_BUDGET,
                               outline_add, &outline);
        }
    }
    free(is_invisible);
    return scene->frames_animation = ok && scene_frame_on(scene, &outline, error);
}

bool subject_set_time(Scene *scene, double seconds, Error *error) {
    if (!scene->rig)
        return true;
    const bool is_framed =
        scene->frames_animation && scene->framed_version == scene_geometry_version(scene);
    const bool ok =
        (is_framed || frame_on_animation(scene, error)) && scene_set_time(scene, seconds, error);
    scene->framed_version = scene_geometry_version(scene);
    return ok;
}
