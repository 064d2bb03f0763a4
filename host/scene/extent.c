// How far the bounded objects reach.
#include "scene/shapes.h"

// Instances in a row would each reach further than the last.
#define SHUFFLING_PRIME 2654435761U

// Most instances are settled by their boxes, so a mesh is seldom gone through twice.
static double instances_reach(const Scene *scene, Vec3 origin, Vec3 direction) {
    double reach = -INFINITY;
    const size_t count = scene->instances.count;
    for (size_t n = 0; n < count; n++) {
        const Instance *instance = &scene->instances.items[n * SHUFFLING_PRIME % count];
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

static inline void reach_include(const Reach *job, Ball ball) {
    const Vec3 offset = vec3_sub(ball.center, job->origin);
    for (int side = 0; side < job->count; side++)
        job->reach[side] =
            larger(job->reach[side], vec3_dot(offset, job->directions[side]) + ball.radius);
}

// Without its remainder, so that a stored render finds the same camera.
static Sphere rough_sphere(const Particles *set, size_t index) {
    Sphere sphere = particle_sphere(set, index);
    sphere.center = vec3_add(set->origin, vec3_widen(set->offsets + 3 * index));
    return sphere;
}

static void reach_particle(const Reach *job, const Particles *set, size_t index,
                           const double shutter[2]) {
    const Sphere sphere = rough_sphere(set, index);
    Ball balls[MOST_HULL_BALLS];
    for (size_t n = shape_lists[LIST_SPHERES].hull(&sphere, shutter, balls); n > 0; n--)
        reach_include(job, balls[n - 1]);
}

// Floats find the few particles that might reach furthest along one of four directions.
static void reach_many(const Reach *job, const Particles *set, const double shutter[2]) {
    enum { LANES = 4, BLOCK = 64 };
    float axes[3][LANES] = {0};
    for (int i = 0; i < 3 * job->count; i++)
        axes[i % 3][i / 3] = (float)vec3_axis(job->directions[i / 3], i % 3);
    const double slack = 1e-6 * vec3_distance(set->bounds.min, set->bounds.max);
    const Vec3 start = vec3_sub(set->origin, job->origin);
    double largest = 0;
    for (size_t kind = 0; kind < set->kinds.count; kind++)
        largest = larger(largest, fabs(set->kinds.items[kind].radius));
    double *all = job->reach;
#pragma omp parallel for reduction(max : all[:job->count]) schedule(static)
    for (size_t first = 0; first < set->count; first += BLOCK) {
        const size_t end = count_min(first + BLOCK, set->count);
        float best[LANES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        for (size_t i = first; i < end; i++) {
            const float *p = set->offsets + 3 * i;
            const float radius = set->radii ? fabsf(set->radii[i]) : (float)largest;
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++) {
                const float own =
                    p[0] * axes[0][lane] + p[1] * axes[1][lane] + p[2] * axes[2][lane] + radius;
                best[lane] = best[lane] > own ? best[lane] : own;
            }
        }
        bool may_lead = false;
        for (int side = 0; side < job->count; side++)
            may_lead |= best[side] + slack + vec3_dot(start, job->directions[side]) > all[side];
        const Reach own = {job->origin, job->directions, job->count, all};
        for (size_t i = first; may_lead && i < end; i++)
            reach_particle(&own, set, i, shutter);
    }
}

void scene_reach(const Scene *scene, const double shutter[2], Vec3 origin, const Vec3 *directions,
                 int count, double *reach) {
    const Reach job = {origin, directions, count, reach};
    for (int side = 0; side < count; side++)
        reach[side] = instances_reach(scene, origin, directions[side]);
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        Ball balls[MOST_HULL_BALLS];
        for (size_t i = 0; list->hull && i < shapes.count; i++) {
            for (size_t n = list->hull(shapes.items + i * list->size, shutter, balls); n > 0; n--)
                reach_include(&job, balls[n - 1]);
        }
    }
    for (size_t n = 0; n < scene->particle_sets.count; n++) {
        const Particles *set = &scene->particle_sets.items[n];
        const bool are_many = set->count > 10000 && !set->velocities;
        for (int side = 0; are_many && side < count; side += 4)
            reach_many(&(Reach){origin, directions + side, count - side < 4 ? count - side : 4,
                                reach + side},
                       set, shutter);
        for (size_t i = 0; !are_many && i < set->count; i++)
            reach_particle(&job, set, i, shutter);
    }
}

static Bounds with_hull(Bounds bounds, const ShapeList *list, const void *shape,
                        const double shutter[2]) {
    Ball balls[MOST_HULL_BALLS];
    for (size_t n = list->hull(shape, shutter, balls); n > 0; n--)
        bounds = bounds_union(bounds, bounds_around(balls[n - 1].center, balls[n - 1].radius));
    return bounds;
}

Bounds scene_bounds(const Scene *scene, const double shutter[2]) {
    Bounds bounds = bounds_empty();
    for (size_t n = 0; n < scene->particle_sets.count; n++) {
        const Particles *set = &scene->particle_sets.items[n];
        bounds = set->velocities ? bounds : bounds_union(bounds, set->bounds);
        // A stick lies within the bounds of its particles, unless it is thicker, or they move.
        const bool may_jut = set->velocities || set->stick_radius > set->least_radius;
        for (size_t i = 0; may_jut && i < set->stick_count; i++) {
            const Cylinder stick = particle_stick(set, i);
            bounds = with_hull(bounds, &shape_lists[LIST_CYLINDERS], &stick, shutter);
        }
        for (size_t i = 0; set->velocities && i < set->count; i++) {
            const Sphere sphere = particle_sphere(set, i);
            bounds = with_hull(bounds, &shape_lists[LIST_SPHERES], &sphere, shutter);
        }
    }
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; list->hull && i < shapes.count; i++)
            bounds = with_hull(bounds, list, shapes.items + i * list->size, shutter);
    }
    double reach[6];
    for (int side = 0; side < 6; side++)
        reach[side] = instances_reach(scene, vec3_all(0),
                                      vec3_scale(axis_vector(side % 3), side < 3 ? -1 : 1));
    return bounds_union(
        bounds, (Bounds){{-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}});
}

void scene_visit_shapes(const Scene *scene, const double shutter[2], BallVisitor *visit,
                        void *context) {
    Ball balls[MOST_HULL_BALLS];
    for (size_t i = scene->spheres.count; i < scene_sphere_count(scene); i++) {
        const Sphere sphere = scene_sphere(scene, i);
        for (size_t n = shape_lists[LIST_SPHERES].hull(&sphere, shutter, balls); n > 0; n--)
            visit(context, balls[n - 1]);
    }
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; list->hull && i < shapes.count; i++) {
            for (size_t n = list->hull(shapes.items + i * list->size, shutter, balls); n > 0; n--)
                visit(context, balls[n - 1]);
        }
    }
}

void instance_visit(const Scene *scene, const Instance *instance, bool may_be_rough,
                    BallVisitor *visit, void *context) {
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const Vec3 ends[2] = {mesh->bounds.min, mesh->bounds.max};
    for (size_t i = 0; i < (may_be_rough ? 8 : mesh->vertex_count); i++) {
        const Vec3 point = may_be_rough ? vec3(ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2].z)
                                        : mesh_vector(mesh, VERTEX_POSITION, i);
        visit(context, (Ball){transform_point(&transform, point)});
    }
}

static void widen_ball(void *context, Ball other) {
    Ball *ball = context;
    ball->radius = larger(ball->radius, vec3_distance(ball->center, other.center) + other.radius);
}

double scene_radius(const Scene *scene, const double shutter[2], Vec3 center) {
    Ball ball = {center};
    scene_visit_shapes(scene, shutter, widen_ball, &ball);
    const size_t count = scene->instances.count;
    for (size_t n = 0; n < count; n++) {
        const Instance *instance = &scene->instances.items[n * SHUFFLING_PRIME % count];
        Ball boxed = ball;
        instance_visit(scene, instance, true, widen_ball, &boxed);
        if (boxed.radius > ball.radius)
            instance_visit(scene, instance, false, widen_ball, &ball);
    }
    return ball.radius;
}
