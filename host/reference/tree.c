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

// Shapes are numbered through the spheres, then the quads.
static size_t shape_count(const Scene *scene) {
    return scene_sphere_count(scene) + scene->quads.count;
}

static Bounds shape_box(const Scene *scene, size_t shape, const double shutter[2]) {
    if (shape < scene_sphere_count(scene)) {
        const Sphere sphere = scene_sphere(scene, shape);
        return bounds_union(bounds_around(sphere_center_at(&sphere, shutter[0]), sphere.radius),
                            bounds_around(sphere_center_at(&sphere, shutter[1]), sphere.radius));
    }
    const Quad *quad = &scene->quads.items[shape - scene_sphere_count(scene)];
    Bounds box = bounds_empty();
    for (int corner = 0; corner < 4; corner++)
        box = bounds_union(box, bounds_around(quad_corner(quad, corner), 0));
    return box;
}

static void hit_shape(const Scene *scene, size_t shape, const Ray *ray, ReferenceHit *closest) {
    if (shape < scene_sphere_count(scene)) {
        const Sphere sphere = scene_sphere(scene, shape);
        reference_hit_sphere(&sphere, ray, closest);
    } else {
        reference_hit_quad(&scene->quads.items[shape - scene_sphere_count(scene)], ray, closest);
    }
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
    *reference = (Reference){scene, {shutter[0], shutter[1]}, NULL};
    const size_t count = shape_count(scene);
    if (search == REFERENCE_LIST || count == 0)
        return true;
    Item *items = malloc(count * sizeof *items);
    ReferenceNode *spare = items ? malloc(2 * count * sizeof *spare) : NULL;
    if (!spare) {
        free(items);
        return FAIL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++)
        items[i] = (Item){.box = shape_box(scene, i, shutter), .shape = i};
    reference->root = spare;
    build(items, count, &spare);
    free(items);
    return true;
}

void reference_free(Reference *reference) {
    free(reference->root);
    reference->root = NULL;
}

static void hit_node(const Scene *scene, const ReferenceNode *node, const Ray *ray,
                     ReferenceHit *closest) {
    closest->hit.box_tests++;
    if (!reference_hit_box(node->box, ray, closest->hit.distance))
        return;
    if (node->left) {
        hit_node(scene, node->left, ray, closest);
        hit_node(scene, node->right, ray, closest);
    } else {
        hit_shape(scene, node->shape, ray, closest);
    }
}

ReferenceHit reference_trace(const Reference *reference, const Ray *ray) {
    const Scene *scene = reference->scene;
    ReferenceHit closest = {.hit.distance = INFINITY};
    for (size_t i = 0; i < scene->planes.count; i++)
        reference_hit_plane(&scene->planes.items[i], ray, &closest);
    if (reference->root) {
        hit_node(scene, reference->root, ray, &closest);
    } else {
        for (size_t i = 0; i < shape_count(scene); i++)
            hit_shape(scene, i, ray, &closest);
    }
    if (closest.hit.id == 0)
        closest.hit.distance = 0;
    return closest;
}
