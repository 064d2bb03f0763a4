#include "scene/shapes.h"

#include <string.h>

static size_t sphere_hull(const void *shape, const double shutter[2], Ball *balls) {
    const Sphere *sphere = shape;
    for (int end = 0; end < 2; end++)
        balls[end] = (Ball){sphere_center_at(sphere, shutter[end]), fabs(sphere->radius)};
    return vec3_magnitude(sphere->velocity) > 0 ? 2 : 1;
}

static void transform_sphere(void *shape, const Transform *t) {
    Sphere *sphere = shape;
    sphere->center = transform_point(t, sphere->center);
    sphere->velocity = transform_vector(t, sphere->velocity);
    sphere->radius *= vec3_length(t->x);
}

static void transform_plane(void *shape, const Transform *t) {
    Plane *plane = shape;
    const Transform inverse = transform_inverse(t);
    plane->point = transform_point(t, plane->point);
    plane->normal = vec3_unit(transform_back(&inverse, plane->normal));
}

static size_t quad_hull(const void *shape, const double shutter[2], Ball *balls) {
    (void)shutter;
    for (int corner = 0; corner < 4; corner++)
        balls[corner] = (Ball){quad_corner(shape, corner)};
    return 4;
}

// In a mirror it keeps its front, as a mesh does.
static void transform_quad(void *shape, const Transform *t) {
    Quad *quad = shape;
    const Vec3 edges[2] = {transform_vector(t, quad->u), transform_vector(t, quad->v)};
    const bool is_mirrored = transform_determinant(t) < 0;
    quad->corner = transform_point(t, quad->corner);
    quad->u = edges[is_mirrored];
    quad->v = edges[!is_mirrored];
}

static size_t cylinder_hull(const void *shape, const double shutter[2], Ball *balls) {
    (void)shutter;
    for (size_t end = 0; end < 2; end++)
        balls[end] = (Ball){cylinder_end(shape, end), ((const Cylinder *)shape)->radius};
    return 2;
}

static void transform_cylinder(void *shape, const Transform *t) {
    Cylinder *cylinder = shape;
    cylinder->start = transform_point(t, cylinder->start);
    cylinder->axis = transform_vector(t, cylinder->axis);
    cylinder->radius *= vec3_length(t->x);
}

#define LIST(section, member, Shape) SECTION_##section, offsetof(Scene, member), sizeof(Shape)

const ShapeList shape_lists[SHAPE_LIST_COUNT] = {
    {LIST(SPHERES, spheres, Sphere), true, sphere_hull, transform_sphere},
    {LIST(PLANES, planes, Plane), false, NULL, transform_plane},
    {LIST(QUADS, quads, Quad), false, quad_hull, transform_quad},
    {LIST(CYLINDERS, cylinders, Cylinder), true, cylinder_hull, transform_cylinder},
};

Shapes shapes_get(const Scene *scene, const ShapeList *list) {
    Shapes shapes;
    memcpy(&shapes, (const char *)scene + list->list_offset, sizeof shapes);
    return shapes;
}

void shapes_put(Scene *scene, const ShapeList *list, Shapes shapes) {
    memcpy((char *)scene + list->list_offset, &shapes, sizeof shapes);
}
