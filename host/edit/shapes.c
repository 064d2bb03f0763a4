// Cylinders, quads and planes from the caller's arrays.
#include "edit/edit.h"
#include "edit/ids.h"
#include "scene/caller_array.h"

typedef union {
    Cylinder cylinder;
    Quad quad;
    Plane plane;
} AnyShape;

typedef struct {
    const ShapeList *list;
    const char *name, *need;
    size_t count;
    uint32_t material;
    const uint32_t *materials;
    // Fills in all but the tail. Returns false if the shape has no size.
    bool (*read)(const void *given, size_t index, AnyShape *shape);
    const void *given;
} Batched;

static bool check_shapes(const Scene *scene, const Batched *batch, Error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        AnyShape shape = {0};
        bool is_sound = batch->read(batch->given, i, &shape);
        double numbers[sizeof shape / sizeof(double)];
        memcpy(numbers, &shape, sizeof numbers);
        for (size_t n = 0; n < (batch->list->size - sizeof(ShapeTail)) / sizeof(double); n++)
            is_sound &= fabs(numbers[n]) <= MAX_COORDINATE;
        if (!is_sound)
            return FAIL(error, ERROR_ARGUMENT, "%s %zu needs finite numbers and %s", batch->name, i,
                        batch->need);
        if (!edit_check_material(scene, batch->materials ? batch->materials[i] : batch->material,
                                 error))
            return false;
    }
    return true;
}

static bool make_room(Scene *scene, const Batched *batch, Error *error) {
    Shapes shapes = shapes_get(scene, batch->list);
    bool ok = ids_reserve(scene, batch->count, error);
    while (ok && shapes.capacity < shapes.count + batch->count)
        ok = array_make_room(&shapes.items, shapes.capacity, &shapes.capacity, batch->list->size,
                             error);
    shapes.count += ok ? batch->count : 0;
    shapes_put(scene, batch->list, shapes);
    return ok;
}

static bool write_shapes(Scene *scene, uint32_t object, const Batched *batch, Error *error) {
    const ShapeList *list = batch->list;
    Found found = {0};
    Stretch *place = &found.shapes[list - shape_lists];
    place->first = shapes_get(scene, list).count;
    if (!check_shapes(scene, batch, error) ||
        !(object ? find_object(scene, object, &found, error) : make_room(scene, batch, error)))
        return false;
    if (object && place->end - place->first != batch->count)
        return FAIL(error, ERROR_ARGUMENT, "object %u has %zu %ss, not %zu", object,
                    place->end - place->first, batch->name, batch->count);
    const Shapes shapes = shapes_get(scene, list);
    for (size_t i = 0; i < batch->count; i++) {
        AnyShape shape;
        batch->read(batch->given, i, &shape);
        memcpy(shapes.items + (place->first + i) * list->size, &shape,
               list->size - sizeof(ShapeTail));
        ShapeTail *tail = shape_tail(list, shapes, place->first + i);
        *tail = (ShapeTail){batch->materials ? batch->materials[i] : batch->material,
                            object ? tail->id : scene->last_id + 1 + (uint32_t)i};
    }
    if (object == NEW_OBJECT && batch->count > 0)
        ids_give(scene, batch->count, true);
    scene->versions[list->section]++;
    return true;
}

static bool read_cylinder(const void *source, size_t index, AnyShape *shape) {
    const cltrace_cylinders *given = source;
    const Vec3 start = array_item(given->from, index, 3);
    shape->cylinder = (Cylinder){start, vec3_sub(array_item(given->to, index, 3), start),
                                 array_number(given->radii, index, given->radius)};
    return vec3_length(shape->cylinder.axis) >= MIN_RADIUS && shape->cylinder.radius >= MIN_RADIUS;
}

bool edit_cylinders(Scene *scene, uint32_t object, const cltrace_cylinders *given, Error *error) {
    const Batched batch = {&shape_lists[LIST_CYLINDERS],
                           "cylinder",
                           "a length and a radius above 0",
                           given->count,
                           given->material,
                           given->materials,
                           read_cylinder,
                           given};
    return array_check(given->from, "ends", 3, error) && array_check(given->to, "ends", 3, error) &&
           array_check(given->radii, "radii", 1, error) &&
           write_shapes(scene, object, &batch, error);
}

static bool read_quad(const void *source, size_t index, AnyShape *shape) {
    const cltrace_quads *given = source;
    shape->quad = (Quad){array_item(given->corners, index, 3), array_item(given->u, index, 3),
                         array_item(given->v, index, 3)};
    return vec3_length(vec3_cross(shape->quad.u, shape->quad.v)) > 0;
}

bool edit_quads(Scene *scene, uint32_t object, const cltrace_quads *given, Error *error) {
    const Batched batch = {&shape_lists[LIST_QUADS], "quad",           "an area", given->count,
                           given->material,          given->materials, read_quad, given};
    return array_check(given->corners, "corners", 3, error) &&
           array_check(given->u, "edges", 3, error) && array_check(given->v, "edges", 3, error) &&
           write_shapes(scene, object, &batch, error);
}

static bool read_plane(const void *source, size_t index, AnyShape *shape) {
    shape->plane = ((const Plane *)source)[index];
    return true;
}

bool edit_add_plane(Scene *scene, Vec3 point, Vec3 normal, uint32_t material, Error *error) {
    const Plane plane = {point, vec3_unit(normal)};
    const Batched batch = {&shape_lists[LIST_PLANES],
                           "plane",
                           "a direction that is not zero",
                           1,
                           material,
                           NULL,
                           read_plane,
                           &plane};
    return isnormal(vec3_length(normal))
               ? write_shapes(scene, NEW_OBJECT, &batch, error)
               : FAIL(error, ERROR_ARGUMENT, "a direction is zero or not finite");
}
