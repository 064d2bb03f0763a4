// How far the bounded objects reach.
#include "scene/scene.h"

// Most instances are settled by their boxes, so a mesh is seldom gone through twice.
static double instances_reach(const Scene *scene, Vec3 origin, Vec3 direction) {
    double reach = -INFINITY;
    const size_t count = scene->instances.count;
    for (size_t n = 0; n < count; n++) {
        // In steps of a prime, since instances in a row would each reach further than the last.
        const Instance *instance = &scene->instances.items[n * 2654435761U % count];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Transform transform = instance_transform(instance, mesh);
        const Vec3 local = transform_back(&transform, direction);
        const double start = vec3_dot(vec3_sub(transform.shift, origin), direction);
        const Vec3 best =
            vec3_max(vec3_mul(local, mesh->bounds.min), vec3_mul(local, mesh->bounds.max));
        const double bound = start + best.x + best.y + best.z;
        // Along one of the mesh's own axes, the box is exact.
        if ((local.x != 0) + (local.y != 0) + (local.z != 0) <= 1)
            reach = larger(reach, bound);
        for (size_t vertex = 0; bound > reach && vertex < mesh->vertex_count; vertex++)
            reach =
                larger(reach, start + vec3_dot(mesh_vector(mesh, VERTEX_POSITION, vertex), local));
    }
    return reach;
}

typedef struct {
    Vec3 origin;
    const Vec3 *directions;
    int count;
    double *reach;
} Reach;

static inline void reach_include(const Reach *job, Vec3 point, double radius) {
    const Vec3 offset = vec3_sub(point, job->origin);
    for (int side = 0; side < job->count; side++)
        job->reach[side] =
            larger(job->reach[side], vec3_dot(offset, job->directions[side]) + radius);
}

void scene_reach(const Scene *scene, const double shutter[2], Vec3 origin, const Vec3 *directions,
                 int count, double *reach) {
    const Reach job = {origin, directions, count, reach};
    for (int side = 0; side < count; side++)
        reach[side] = instances_reach(scene, origin, directions[side]);
    for (size_t i = 0; i < scene_sphere_count(scene); i++) {
        const Sphere sphere = scene_sphere(scene, i);
        const int ends = vec3_magnitude(sphere.velocity) > 0 ? 2 : 1;
        for (int end = 0; end < ends; end++)
            reach_include(&job, sphere_center_at(&sphere, shutter[end]), fabs(sphere.radius));
    }
    for (size_t i = 0; i < 2 * scene->cylinders.count; i++)
        reach_include(&job, cylinder_end(&scene->cylinders.items[i / 2], i % 2),
                      scene->cylinders.items[i / 2].radius);
    for (size_t i = 0; i < 4 * scene->quads.count; i++)
        reach_include(&job, quad_corner(&scene->quads.items[i / 4], (int)(i % 4)), 0);
}

Bounds scene_bounds(const Scene *scene, const double shutter[2]) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->particle_sets.count; i++)
        bounds = bounds_union(bounds, scene->particle_sets.items[i].bounds);
    for (size_t i = 0; i < 2 * scene->cylinders.count; i++) {
        const Cylinder *cylinder = &scene->cylinders.items[i / 2];
        bounds =
            bounds_union(bounds, bounds_around(cylinder_end(cylinder, i % 2), cylinder->radius));
    }
    for (size_t i = 0; i < scene->spheres.count; i++) {
        const Sphere *sphere = &scene->spheres.items[i];
        for (int end = 0; end < 2; end++) {
            const Vec3 center = sphere_center_at(sphere, shutter[end]);
            bounds = bounds_union(bounds, bounds_around(center, sphere->radius));
        }
    }
    for (size_t i = 0; i < 4 * scene->quads.count; i++)
        bounds = bounds_union(
            bounds, bounds_around(quad_corner(&scene->quads.items[i / 4], (int)(i % 4)), 0));
    double reach[6];
    for (int side = 0; side < 6; side++)
        reach[side] = instances_reach(scene, vec3_all(0),
                                      vec3_scale(axis_vector(side % 3), side < 3 ? -1 : 1));
    return bounds_union(
        bounds, (Bounds){{-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}});
}
