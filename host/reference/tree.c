// Finds the closest hit, through a median-split pointer tree or a plain list.
#include "reference/shapes.h"

#include <stdlib.h>

struct ReferenceNode {
    Bounds box;
    ReferenceNode *left, *right; // NULL in a leaf
    size_t shape;
};

typedef struct {
    Bounds box;
    double key;
    size_t shape;
} Item;

// Shapes are numbered through the spheres, the quads, the triangles and the cylinders.
static size_t first_cylinder(const Reference *reference) {
    return scene_sphere_count(reference->scene) + reference->scene->quads.count +
           reference->triangle_count;
}

static size_t shape_count(const Reference *reference) {
    return first_cylinder(reference) + scene_cylinder_count(reference->scene);
}

static const Quad *flat_shape(const Reference *reference, size_t shape, bool *is_triangle) {
    const size_t index = shape - scene_sphere_count(reference->scene);
    const size_t quads = reference->scene->quads.count;
    *is_triangle = index >= quads;
    return *is_triangle ? &reference->triangles[index - quads]
                        : &reference->scene->quads.items[index];
}

static Bounds shape_box(const Reference *reference, size_t shape) {
    if (shape < scene_sphere_count(reference->scene)) {
        const Sphere sphere = scene_sphere(reference->scene, shape);
        return bounds_union(
            bounds_around(sphere_center_at(&sphere, reference->shutter[0]), sphere.radius),
            bounds_around(sphere_center_at(&sphere, reference->shutter[1]), sphere.radius));
    }
    if (shape >= first_cylinder(reference)) {
        const Cylinder cylinder =
            scene_cylinder(reference->scene, shape - first_cylinder(reference));
        return bounds_union(bounds_around(cylinder.start, cylinder.radius),
                            bounds_around(cylinder_end(&cylinder, 1), cylinder.radius));
    }
    bool is_triangle = false;
    const Quad *flat = flat_shape(reference, shape, &is_triangle);
    Bounds box = bounds_empty();
    for (int corner = 0; corner < 4; corner++)
        box = bounds_union(
            box, bounds_around(quad_corner(flat, is_triangle && corner == 2 ? 0 : corner), 0));
    return box;
}

static void hit_shape(const Reference *reference, size_t shape, const Ray *ray,
                      ReferenceHit *closest) {
    if (shape < scene_sphere_count(reference->scene)) {
        const Sphere sphere = scene_sphere(reference->scene, shape);
        reference_hit_sphere(&sphere, ray, closest);
    } else if (shape >= first_cylinder(reference)) {
        const Cylinder cylinder =
            scene_cylinder(reference->scene, shape - first_cylinder(reference));
        reference_hit_cylinder(&cylinder, ray, closest);
    } else {
        bool is_triangle = false;
        const Quad *flat = flat_shape(reference, shape, &is_triangle);
        reference_hit_flat(flat, is_triangle, ray, closest);
    }
}

static bool place_triangles(Reference *reference, Error *error) {
    const Scene *scene = reference->scene;
    reference->triangles = malloc((scene_triangle_count(scene) + 1) * sizeof(Quad));
    if (!reference->triangles)
        return FAIL_NO_MEMORY(error);
    for (size_t n = 0; n < scene->instances.count; n++) {
        const Instance *instance = &scene->instances.items[n];
        for (size_t i = 0; i < scene->meshes.items[instance->mesh].triangle_count; i++) {
            Vec3 c[3];
            instance_triangle(scene, instance, i, c);
            reference->triangles[reference->triangle_count++] = (Quad){
                c[0], vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]), instance->material, instance->id};
        }
    }
    return true;
}

static int compare_items(const void *a, const void *b) {
    const double left = ((const Item *)a)->key;
    const double right = ((const Item *)b)->key;
    return (left > right) - (left < right);
}

// Takes its nodes from `spare`, its own first.
static ReferenceNode *build(Item *items, size_t count, ReferenceNode **spare) {
    ReferenceNode *node = (*spare)++;
    *node = (ReferenceNode){.box = items[0].box, .shape = items[0].shape};
    if (count == 1)
        return node;
    for (size_t i = 1; i < count; i++)
        node->box = bounds_union(node->box, items[i].box);
    const Vec3 size = vec3_sub(node->box.max, node->box.min);
    int axis = 0;
    while (axis < 2 && vec3_axis(size, axis) < vec3_magnitude(size))
        axis++;
    for (size_t i = 0; i < count; i++)
        items[i].key = vec3_axis(items[i].box.min, axis);
    qsort(items, count, sizeof *items, compare_items);
    node->left = build(items, count / 2, spare);
    node->right = build(items + count / 2, count - count / 2, spare);
    return node;
}

bool reference_create(const Scene *scene, const double shutter[2], ReferenceSearch search,
                      Reference *reference, Error *error) {
    *reference = (Reference){scene, {shutter[0], shutter[1]}};
    if (!place_triangles(reference, error))
        return false;
    const size_t count = shape_count(reference);
    if (search == REFERENCE_LIST || count == 0)
        return true;
    Item *items = malloc(count * sizeof *items);
    ReferenceNode *spare = items ? malloc(2 * count * sizeof *spare) : NULL;
    if (!spare) {
        free(items);
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++)
        items[i] = (Item){.box = shape_box(reference, i), .shape = i};
    reference->root = spare;
    build(items, count, &spare);
    free(items);
    return true;
}

void reference_free(Reference *reference) {
    free(reference->root);
    free(reference->triangles);
    *reference = (Reference){0};
}

static void hit_node(const Reference *reference, const ReferenceNode *node, const Ray *ray,
                     ReferenceHit *closest) {
    closest->hit.box_tests++;
    if (!reference_hit_box(node->box, ray, closest->hit.distance))
        return;
    if (node->left) {
        hit_node(reference, node->left, ray, closest);
        hit_node(reference, node->right, ray, closest);
    } else {
        hit_shape(reference, node->shape, ray, closest);
    }
}

ReferenceHit reference_trace(const Reference *reference, const Ray *ray) {
    const Scene *scene = reference->scene;
    ReferenceHit closest = {.hit.distance = INFINITY};
    for (size_t i = 0; i < scene->planes.count; i++)
        reference_hit_plane(&scene->planes.items[i], ray, &closest);
    if (reference->root) {
        hit_node(reference, reference->root, ray, &closest);
    } else {
        for (size_t i = 0; i < shape_count(reference); i++)
            hit_shape(reference, i, ray, &closest);
    }
    if (closest.hit.id == 0)
        closest.hit.distance = 0;
    return closest;
}
