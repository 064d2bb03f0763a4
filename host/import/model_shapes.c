#include "import/model_shapes.h"

#include "base/path.h"
#include "import/common/rigging.h"
#include "import/formats.h"

#include <stdlib.h>

// Readers whose format has no animations, or no variants, never look at those options.
static bool check_choices(const char *path, const cltrace_load_options *options, Scene *scene,
                          Error *error) {
    Format format;
    return find_format(path, options->format, &format, error) &&
           (!span_is_among(format_name(path, options->format), "obj ply stl 3mf") ||
            note_no_animation(path, options, scene, error)) &&
           (format.read_model == read_gltf || !options->variant ||
            choose_by_name(path, "variant", options->variant, NULL, 0, 0, &(size_t){0}, error));
}

#define TAKE_ADDED(list)                                                                           \
    for (size_t i = before.list.count; ok && i < scene->list.count; i++)                           \
        ok = ARRAY_PUSH(&shapes->list, scene->list.items[i], error);                               \
    scene->list.count = before.list.count

bool model_shapes_import(const char *path, const cltrace_load_options *options, Scene *scene,
                         ModelShapes *shapes, Error *error) {
    const Scene before = *scene;
    *shapes = (ModelShapes){0};
    bool ok =
        import_model(path, options, scene, error) && check_choices(path, options, scene, error);
    TAKE_ADDED(instances);
    TAKE_ADDED(spheres);
    TAKE_ADDED(cylinders);
    scene->cameras.count = before.cameras.count;
    scene->lamps.count = before.lamps.count;
    scene->up_axis = before.up_axis;
    scene->unit = before.unit;
    scene_forget_names(scene, before.names.count);
    return ok;
}

void model_shapes_free(ModelShapes *shapes) {
    free(shapes->instances.items);
    free(shapes->spheres.items);
    free(shapes->cylinders.items);
}

static uint32_t placed_material(const ModelPlace *place, uint32_t own) {
    return place->replaces_material ? place->material : own;
}

// By the middle one of the three scales, so that stretching or flattening one axis leaves it alone.
static double placed_radius(const Transform *transform, double radius) {
    const double x = vec3_length(transform->x);
    const double y = vec3_length(transform->y);
    return radius * larger(smaller(x, y), smaller(larger(x, y), vec3_length(transform->z)));
}

// Those that are scaled to nothing are left out, as instances are.
static bool place_strokes(const ModelShapes *shapes, const ModelPlace *place, const char *name,
                          Scene *scene, Error *error) {
    const Transform *transform = &place->transform;
    for (size_t i = 0; i < shapes->spheres.count; i++) {
        const Sphere *own = &shapes->spheres.items[i];
        const Sphere ball = {transform_point(transform, own->center), vec3_all(0),
                             placed_radius(transform, own->radius),
                             placed_material(place, own->material), place->id};
        if (!(vec3_length(ball.center) + ball.radius <= MAX_COORDINATE))
            return FAIL(error, ERROR_INPUT,
                        "%s: its transform is not a number, or puts a point or line beyond %g",
                        name, MAX_COORDINATE);
        if (ball.radius >= MIN_RADIUS && !ARRAY_PUSH(&scene->spheres, ball, error))
            return false;
    }
    for (size_t i = 0; i < shapes->cylinders.count; i++) {
        const Cylinder *own = &shapes->cylinders.items[i];
        const Cylinder tube = {transform_point(transform, own->start),
                               transform_vector(transform, own->axis),
                               placed_radius(transform, own->radius),
                               placed_material(place, own->material), place->id};
        if (smaller(tube.radius, vec3_length(tube.axis)) >= MIN_RADIUS &&
            !ARRAY_PUSH(&scene->cylinders, tube, error))
            return false;
    }
    return true;
}

bool model_shapes_place(const ModelShapes *shapes, const ModelPlace *place, const char *name,
                        Scene *scene, Error *error) {
    for (size_t i = 0; i < shapes->instances.count; i++) {
        Instance instance = shapes->instances.items[i];
        instance.transform = transform_compose(place->transform, instance.transform);
        instance.material = placed_material(place, instance.material);
        instance.id = place->id;
        if (!scene_add_instance(scene, instance, name, error))
            return false;
    }
    return place_strokes(shapes, place, name, scene, error);
}
