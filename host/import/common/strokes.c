#include "import/common/strokes.h"

#include "image/colormap.h"
#include "import/common/spacing.h"

#include <stdlib.h>

uint32_t stroke_tint(const Scene *scene, uint32_t material, Vec3 color) {
    const Vec3 tinted = vec3_mul(scene->materials.items[material].color, color);
    return MATERIAL_IS_COLOR | color_to_srgb(vec3_min(vec3_max(tinted, vec3_all(0)), vec3_all(1)));
}

static double stroke_length(const Stroke *stroke) {
    const double length = vec3_distance(stroke->ends[0], stroke->ends[1]);
    return length < MIN_RADIUS ? 0 : length;
}

// A line that repeats a vertex would get a dot there.
static bool repeats_last_end(const Strokes *strokes, const Stroke *stroke) {
    const Stroke *last = strokes->count ? &strokes->items[strokes->count - 1] : NULL;
    return last && last->id == stroke->id && stroke_length(stroke) == 0 &&
           stroke_length(last) > 0 && vec3_distance(last->ends[1], stroke->ends[0]) == 0;
}

bool strokes_add(Strokes *strokes, Stroke stroke, const char *path, Error *error) {
    const double reach = vec3_length(stroke.ends[0]) + vec3_length(stroke.ends[1]);
    if (isnan(reach) || repeats_last_end(strokes, &stroke))
        return true;
    if (reach > MAX_COORDINATE)
        return FAIL(error, ERROR_INPUT, "%s: a point or line lies beyond %g", path, MAX_COORDINATE);
    return strokes->count < MAX_STROKES
               ? ARRAY_PUSH(strokes, stroke, error)
               : FAIL(error, ERROR_INPUT, "%s: it has more than the limit of %d points and lines",
                      path, MAX_STROKES);
}

static double model_size(const Strokes *strokes, size_t first_instance, const Scene *scene) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < 2 * strokes->count; i++)
        bounds = bounds_union(bounds, bounds_around(strokes->items[i / 2].ends[i % 2], 0));
    for (size_t i = first_instance; i < scene->instances.count; i++) {
        const Mesh *mesh = &scene->meshes.items[scene->instances.items[i].mesh];
        const Transform transform = instance_transform(&scene->instances.items[i], mesh);
        bounds = bounds_union(bounds, bounds_transformed(mesh->bounds, &transform));
    }
    const double diagonal = vec3_distance(bounds.min, bounds.max);
    return diagonal > 0 ? diagonal : 1;
}

// Neighbours on a grid just close its holes. A few points stay dots.
static bool find_point_radius(const Strokes *strokes, double largest, double *radius,
                              Error *error) {
    Vec3 *points = malloc(strokes->count * sizeof *points);
    if (!points)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        if (stroke_length(&strokes->items[i]) == 0)
            points[count++] = strokes->items[i].ends[0];
    }
    *radius = larger(smaller(M_SQRT1_2 * typical_spacing(points, count), largest), MIN_RADIUS);
    free(points);
    return true;
}

// Many lines are thinner, so that they do not merge into one blot.
static double line_radius(const Strokes *strokes, double size, double largest) {
    double length = 0;
    for (size_t i = 0; i < strokes->count; i++)
        length += stroke_length(&strokes->items[i]);
    return larger(smaller(0.1 * size * size / larger(length, size), largest), MIN_RADIUS);
}

static bool add_ball(const Stroke *stroke, int end, double radius, Scene *scene, Error *error) {
    const Sphere ball = {stroke->ends[end], vec3_all(0), radius, stroke->material, stroke->id};
    return ARRAY_PUSH(&scene->spheres, ball, error);
}

static bool add_line(const Stroke *line, const Stroke *previous, double radius, Scene *scene,
                     Error *error) {
    const bool is_joined = previous && previous->id == line->id &&
                           vec3_distance(previous->ends[1], line->ends[0]) == 0;
    const Cylinder tube = {line->ends[0], vec3_sub(line->ends[1], line->ends[0]), radius,
                           line->material, line->id};
    return (is_joined || add_ball(line, 0, radius, scene, error)) &&
           add_ball(line, 1, radius, scene, error) && ARRAY_PUSH(&scene->cylinders, tube, error);
}

static int compare_strokes(const void *a, const void *b) {
    return compare_ids(((const Stroke *)a)->id, ((const Stroke *)b)->id);
}

bool strokes_add_to_scene(const Strokes *strokes, size_t first_instance, Scene *scene,
                          Error *error) {
    if (strokes->count == 0)
        return true;
    // The scene keeps its shapes in the order of their ids.
    qsort(strokes->items, strokes->count, sizeof *strokes->items, compare_strokes);
    const double size = model_size(strokes, first_instance, scene);
    // Beside surfaces they are annotations, and must not hide them.
    const double boldness = scene->instances.count > first_instance ? 0.4 : 1;
    const double tube_radius = line_radius(strokes, size, 0.003 * boldness * size);
    double dot_radius = 0;
    bool ok = find_point_radius(strokes, 0.01 * boldness * size, &dot_radius, error);
    for (size_t i = 0; ok && i < strokes->count; i++) {
        const Stroke *stroke = &strokes->items[i];
        ok = stroke_length(stroke) == 0
                 ? add_ball(stroke, 0, dot_radius, scene, error)
                 : add_line(stroke, i > 0 ? stroke - 1 : NULL, tube_radius, scene, error);
    }
    return ok;
}
