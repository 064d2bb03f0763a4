#include "shot/probe.h"

#include <stdlib.h>

enum { RUN_LENGTH = 16, WORK_BUDGET = 1 << 21 };

typedef struct Cast Cast;
typedef struct {
    size_t count;
    Bounds (*bounds)(const Cast *cast, size_t index);
    void (*test)(Cast *cast, size_t index);
} Items;

struct Cast {
    Probe *probe;
    ProbeRay ray; // in the space of the items
    ProbeFilter filter;
    const Instance *instance, *hit_instance;
    size_t hit_triangle;
};

static bool box_items(const Cast *cast, const Items *items, BoxHeap *heap) {
    for (heap->run_count = 1; heap->run_count * RUN_LENGTH < items->count;)
        heap->run_count *= 2;
    heap->boxes = calloc(2 * heap->run_count, sizeof *heap->boxes);
    if (!heap->boxes)
        return false;
#pragma omp parallel for if (items->count > 100000)
    for (size_t run = 0; run < heap->run_count; run++) {
        Bounds box = bounds_empty();
        for (size_t i = run * RUN_LENGTH; i < count_min((run + 1) * RUN_LENGTH, items->count); i++)
            box = bounds_union(box, items->bounds(cast, i));
        heap->boxes[heap->run_count + run] = box;
    }
    for (size_t i = heap->run_count - 1; i > 0; i--)
        heap->boxes[i] = bounds_union(heap->boxes[2 * i], heap->boxes[2 * i + 1]);
    return true;
}

static bool meets_box(const ProbeRay *ray, Bounds box) {
    double near = ray->start;
    double far = ray->end;
    for (int axis = 0; axis < 3; axis++) {
        const double reciprocal = 1 / vec3_axis(ray->direction, axis);
        const double low = (vec3_axis(box.min, axis) - vec3_axis(ray->origin, axis)) * reciprocal;
        const double high = (vec3_axis(box.max, axis) - vec3_axis(ray->origin, axis)) * reciprocal;
        near = larger(reciprocal < 0 ? high : low, near);
        far = smaller(reciprocal < 0 ? low : high, far);
    }
    return near <= far;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the heap.
static void walk(Cast *cast, const Items *items, BoxHeap *heap, size_t node) {
    Probe *probe = cast->probe;
    probe->lacks_memory |= !heap->boxes && !box_items(cast, items, heap);
    if (probe->lacks_memory || probe->work_left-- <= 0 || !meets_box(&cast->ray, heap->boxes[node]))
        return;
    if (node < heap->run_count) {
        walk(cast, items, heap, 2 * node);
        walk(cast, items, heap, 2 * node + 1);
        return;
    }
    const size_t first = (node - heap->run_count) * RUN_LENGTH;
    probe->work_left -= RUN_LENGTH;
    for (size_t i = first; i < count_min(first + RUN_LENGTH, items->count); i++)
        items->test(cast, i);
}

static Vec3 corner_of(const Cast *cast, size_t triangle, size_t corner) {
    const Mesh *mesh = &cast->probe->scene->meshes.items[cast->instance->mesh];
    return mesh_vector(mesh, VERTEX_POSITION, mesh->indices[3 * triangle + corner]);
}

static Bounds triangle_bounds(const Cast *cast, size_t index) {
    const Vec3 a = corner_of(cast, index, 0);
    const Vec3 b = corner_of(cast, index, 1);
    const Vec3 c = corner_of(cast, index, 2);
    return (Bounds){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
}

// Moller and Trumbore's test.
static void test_triangle(Cast *cast, size_t index) {
    const Vec3 corner = corner_of(cast, index, 0);
    const Vec3 u = vec3_sub(corner_of(cast, index, 1), corner);
    const Vec3 v = vec3_sub(corner_of(cast, index, 2), corner);
    const Vec3 offset = vec3_sub(cast->ray.origin, corner);
    const Vec3 across = vec3_cross(cast->ray.direction, v);
    const Vec3 up = vec3_cross(offset, u);
    const double facing = vec3_dot(u, across);
    const double second = vec3_dot(offset, across) / facing;
    const double third = vec3_dot(cast->ray.direction, up) / facing;
    const double distance = vec3_dot(v, up) / facing;
    const bool is_hidden = cast->filter == PROBE_SEEN_FACE && facing < 0 &&
                           cast->probe->scene->materials.items[cast->instance->material].hides_back;
    if (second >= 0 && third >= 0 && second + third <= 1 && distance > cast->ray.start &&
        distance < cast->ray.end && !is_hidden) {
        cast->ray.end = distance;
        cast->hit_instance = cast->instance;
        cast->hit_triangle = index;
    }
}

static Bounds instance_bounds(const Cast *cast, size_t index) {
    const Instance *instance = &cast->probe->scene->instances.items[index];
    const Mesh *mesh = &cast->probe->scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    return bounds_transformed(mesh->bounds, &transform);
}

// A lamp in a bulb shines out.
static bool lets_light_by(const Material *material) {
    return material->has_alpha_test || material_transmits(material) || material_emits(material);
}

static void test_instance(Cast *cast, size_t index) {
    const Scene *scene = cast->probe->scene;
    cast->instance = &scene->instances.items[index];
    const Material *material = &scene->materials.items[cast->instance->material];
    if (!meets_box(&cast->ray, instance_bounds(cast, index)) ||
        (cast->filter == PROBE_SHADING_FACE ? lets_light_by(material)
                                            : material->has_alpha_test && material->opacity == 0))
        return;
    const Mesh *mesh = &scene->meshes.items[cast->instance->mesh];
    const Transform transform = instance_transform(cast->instance, mesh);
    const Transform inverse = transform_inverse(&transform);
    const ProbeRay outer = cast->ray;
    cast->ray.origin = transform_point(&inverse, outer.origin);
    cast->ray.direction = transform_vector(&inverse, outer.direction);
    if (isfinite(vec3_length(cast->ray.direction)))
        walk(cast, &(Items){mesh->triangle_count, triangle_bounds, test_triangle},
             &cast->probe->meshes[cast->instance->mesh], 1);
    cast->ray.origin = outer.origin;
    cast->ray.direction = outer.direction;
}

void probe_refill(Probe *probe) {
    probe->work_left = WORK_BUDGET;
}

bool probe_cast(Probe *probe, ProbeRay ray, ProbeFilter filter, ProbeHit *hit) {
    const Scene *scene = probe->scene;
    if (!probe->meshes)
        probe->meshes = calloc(scene->meshes.count + 1, sizeof *probe->meshes);
    probe->lacks_memory |= !probe->meshes;
    Cast cast = {probe, ray, filter};
    walk(&cast, &(Items){scene->instances.count, instance_bounds, test_instance}, &probe->instances,
         1);
    if (!cast.hit_instance)
        return false;
    Vec3 c[3];
    instance_triangle(scene, cast.hit_instance, cast.hit_triangle, c);
    const Vec3 normal = vec3_unit(vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0])));
    const bool is_front = vec3_dot(normal, ray.direction) < 0;
    *hit = (ProbeHit){cast.ray.end, vec3_scale(normal, is_front ? 1 : -1),
                      cast.hit_instance->material, is_front};
    return true;
}

bool probe_finish(Probe *probe, Error *error) {
    for (size_t i = 0; probe->meshes && i < probe->scene->meshes.count; i++)
        free(probe->meshes[i].boxes);
    free(probe->meshes);
    free(probe->instances.boxes);
    return !probe->lacks_memory || FAIL_NO_MEMORY(error);
}

SurfaceSample sample_surface(const Scene *scene, Random *random) {
    SurfaceSample sample = {&scene->instances.items[random_bits(random) % scene->instances.count]};
    const uint32_t count = scene->meshes.items[sample.instance->mesh].triangle_count;
    instance_triangle(scene, sample.instance, random_bits(random) % count, sample.corners);
    const Vec3 u = vec3_sub(sample.corners[1], sample.corners[0]);
    const Vec3 v = vec3_sub(sample.corners[2], sample.corners[0]);
    const double root = sqrt(random_unit(random));
    const double share = random_unit(random);
    sample.point = vec3_step(vec3_step(sample.corners[0], u, root * share), v, root * (1 - share));
    sample.area = count * vec3_length(vec3_cross(u, v));
    return sample;
}

Vec3 random_direction(Random *random) {
    const double height = 2 * random_unit(random) - 1;
    const double angle = 2 * M_PI * random_unit(random);
    const double ring = sqrt(1 - height * height);
    return vec3(ring * cos(angle), height, ring * sin(angle));
}
