// Each kind of shape in device space: its box, and its rows in a leaf.
#include "pack/packing.h"

Sphere placed_sphere(const Packing *job, size_t index) {
    const DeviceScene *packed = job->packed;
    Sphere sphere = scene_sphere(job->scene, index);
    const double scale = packed->placement.scale;
    sphere.center = place_point(&packed->placement, sphere_center_at(&sphere, packed->shutter[0]));
    sphere.velocity =
        vec3_scale(sphere.velocity, scale * (packed->shutter[1] - packed->shutter[0]));
    sphere.radius *= scale;
    return sphere;
}

bool is_giant(const Packing *job, uint32_t shape, size_t index) {
    const Giants *giants = &job->packed->giants;
    bool is = false;
    for (size_t i = 0; i < giants->count; i++)
        is |= giants->items[i].shape == shape && giants->items[i].index == index;
    return is;
}

Sphere sphere_in_tree(const Packing *job, size_t index) {
    return is_giant(job, SHAPE_SPHERE, index) ? (Sphere){0} : placed_sphere(job, index);
}

Quad placed_quad(const Packing *job, size_t index) {
    const Placement *placement = &job->packed->placement;
    const Quad *own = &job->scene->quads.items[index];
    return (Quad){place_point(placement, own->corner), vec3_scale(own->u, placement->scale),
                  vec3_scale(own->v, placement->scale), own->material, own->id};
}

static Bounds bounds_of_sphere(const Sphere *sphere) {
    return bounds_union(bounds_around(sphere->center, sphere->radius),
                        bounds_around(sphere_center_at(sphere, 1), sphere->radius));
}

static Bounds sphere_bounds(const Packing *job, size_t index) {
    const Sphere sphere = sphere_in_tree(job, index);
    return bounds_of_sphere(&sphere);
}

static void fill_sphere(const Packing *job, size_t index, LeafEntry *entry) {
    const Sphere sphere = sphere_in_tree(job, index);
    vec3_store(entry->rows, sphere.center);
    entry->rows[3] = (float)sphere.radius;
    vec3_store(entry->rows + SPHERE_MOTION_ROW, sphere.velocity);
    entry->slot = (Slot){sphere.id, sphere.material};
    entry->bounds = bounds_of_sphere(&sphere);
}

// Inlined, these skip what their caller does not read.
__attribute__((always_inline)) static inline PlacedTriangle
place_in_run(const Packing *job, const MeshRun *run, size_t index) {
    PlacedTriangle triangle;
    triangle.run = run;
    const Mesh *mesh = &job->scene->meshes.items[run->mesh];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        triangle.vertices[i] = mesh->indices[3 * index + (run->is_mirrored ? 2 - i : i)];
        triangle.corners[i] = transform_point(
            &run->transform, mesh_vector(mesh, VERTEX_POSITION, triangle.vertices[i]));
    }
    return triangle;
}

__attribute__((always_inline)) static inline PlacedTriangle place_triangle(const Packing *job,
                                                                           size_t index) {
    if (index >= 2 * job->scene->quads.count) {
        const MeshRun *run = run_of_triangle(job, index);
        return place_in_run(job, run, index - run->first_triangle);
    }
    const Placement *placement = &job->packed->placement;
    const Quad *quad = &job->scene->quads.items[index / 2];
    const int second = 1 + (int)(index % 2);
    return (PlacedTriangle){{place_point(placement, quad->corner),
                             place_point(placement, quad_corner(quad, second)),
                             place_point(placement, quad_corner(quad, second + 1))}};
}

PlacedTriangle run_triangle(const Packing *job, const MeshRun *run, size_t index) {
    return place_in_run(job, run, index);
}

static Bounds bounds_of_corners(const Vec3 c[3]) {
    return (Bounds){vec3_min(c[0], vec3_min(c[1], c[2])), vec3_max(c[0], vec3_max(c[1], c[2]))};
}

static Bounds triangle_bounds(const Packing *job, size_t index) {
    const PlacedTriangle triangle = place_triangle(job, index);
    return is_giant(job, SHAPE_TRIANGLE, index) ? (Bounds){0} : bounds_of_corners(triangle.corners);
}

__attribute__((always_inline)) static inline PlacedTriangle
place_and_describe(const Packing *job, size_t index, LeafEntry *entry) {
    const MeshPlan *plan = &job->packed->plan;
    const PlacedTriangle triangle = place_triangle(job, index);
    const MeshRun *run = triangle.run;
    if (!run) {
        const Quad *quad = &job->scene->quads.items[index / 2];
        entry->slot = (Slot){quad->id, quad->material};
        return triangle;
    }
    for (size_t i = 0; i < 3 && mesh_flags(&job->scene->meshes.items[run->mesh]); i++)
        entry->record.vertices[i] = plan->places[run->mesh].first_vertex + triangle.vertices[i];
    if (run->instance) {
        entry->slot = (Slot){run->instance->id, run->instance->material};
        entry->record.instance = (uint32_t)(plan->sharers.count + (size_t)(run - plan->runs.items));
    }
    return triangle;
}

PlacedTriangle describe_triangle(const Packing *job, size_t index, LeafEntry *entry) {
    return place_and_describe(job, index, entry);
}

static void fill_triangle(const Packing *job, size_t index, LeafEntry *entry) {
    const PlacedTriangle triangle = place_and_describe(job, index, entry);
    if (is_giant(job, SHAPE_TRIANGLE, index))
        return;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        vec3_store(entry->rows + i * CORNER_ROWS(job->packed->layout.leaf_width),
                   triangle.corners[i]);
    entry->bounds = bounds_of_corners(triangle.corners);
}

Cylinder placed_cylinder(const Packing *job, size_t index) {
    const Placement *placement = &job->packed->placement;
    const Cylinder own = scene_cylinder(job->scene, index);
    return (Cylinder){place_point(placement, own.start), vec3_scale(own.axis, placement->scale),
                      own.radius * placement->scale, own.material, own.id};
}

static Bounds cylinder_bounds(const Packing *job, size_t index) {
    const Cylinder cylinder = placed_cylinder(job, index);
    return bounds_union(bounds_around(cylinder.start, cylinder.radius),
                        bounds_around(cylinder_end(&cylinder, 1), cylinder.radius));
}

static void fill_cylinder(const Packing *job, size_t index, LeafEntry *entry) {
    const Cylinder cylinder = placed_cylinder(job, index);
    vec3_store(entry->rows, cylinder.start);
    entry->rows[3] = (float)cylinder.radius;
    vec3_store(entry->rows + 4, vec3_unit(cylinder.axis));
    entry->rows[7] = (float)vec3_length(cylinder.axis);
    entry->slot = (Slot){cylinder.id, cylinder.material};
    entry->bounds = cylinder_bounds(job, index);
}

static Bounds instance_bounds(const Packing *job, size_t index) {
    const Instance *instance = &job->scene->instances.items[job->packed->plan.sharers.items[index]];
    const Mesh *mesh = &job->scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const Bounds bounds = bounds_transformed(mesh->bounds, &transform);
    return (Bounds){place_point(&job->packed->placement, bounds.min),
                    place_point(&job->packed->placement, bounds.max)};
}

ShapeKind shape_kind(const Packing *job, int shape) {
    const MeshPlan *plan = &job->packed->plan;
    const uint64_t place = placement_key(job->packed);
    const Giants *giants = &job->packed->giants;
    const uint64_t left_out = hash_bytes(0, giants->items, giants->count * sizeof(Giant));
    const ShapeKind kinds[SHAPE_COUNT] = {
        {"spheres", scene_sphere_count(job->scene), SPHERE_ROWS(job->packed->features.motion),
         sphere_bounds, fill_sphere, KEY(place ^ left_out, VERSION(job, SPHERES))},
        {"triangles", plan->triangle_count, (size_t)TRIANGLE_ROWS(job->packed->layout.leaf_width),
         triangle_bounds, fill_triangle,
         plan->content ^ left_out ^ (job->scene->quads.count ? place : 0)},
        {"cylinders", scene_cylinder_count(job->scene), CYLINDER_ROWS, cylinder_bounds,
         fill_cylinder,
         KEY(place, VERSION(job, CYLINDERS), job->scene->stick_count ? VERSION(job, SPHERES) : -1)},
        {"instances", plan->sharers.count, 0, instance_bounds, NULL,
         KEY(place, VERSION(job, INSTANCES))},
    };
    return kinds[shape];
}

static BvhBox widened_box(Bounds bounds, double padding) {
    BvhBox box = {0};
    vec3_store(box.low, vec3_sub(bounds.min, vec3_all(padding)));
    vec3_store(box.high, vec3_add(bounds.max, vec3_all(padding)));
    return box;
}

BvhBox padded_box(Bounds bounds, uint32_t index) {
    BvhBox box = widened_box(
        bounds, SLAB_PADDING * larger(vec3_magnitude(bounds.min), vec3_magnitude(bounds.max)));
    bvh_box_set_index(&box, index);
    return box;
}

void clip_triangle(const void *list, uint32_t index, int axis, float position, BvhBox parts[2]) {
    const TriangleList *triangles = list;
    PlacedTriangle triangle = place_triangle(triangles->job, triangles->first + index);
    if (is_giant(triangles->job, SHAPE_TRIANGLE, triangles->first + index))
        memset(triangle.corners, 0, sizeof triangle.corners);
    Bounds sides[2] = {bounds_empty(), bounds_empty()};
    double size = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 from = triangle.corners[i];
        const Vec3 to = triangle.corners[(i + 1) % 3];
        const double start = vec3_axis(from, axis) - position;
        const double end = vec3_axis(to, axis) - position;
        size = larger(size, vec3_magnitude(from));
        sides[start > 0] = bounds_union(sides[start > 0], bounds_around(from, 0));
        for (int side = 0; side < 2 && (start > 0) != (end > 0); side++) {
            const Vec3 crossing = vec3_step(from, vec3_sub(to, from), start / (start - end));
            sides[side] = bounds_union(sides[side], bounds_around(crossing, 0));
        }
    }
    const Scene *scene = triangles->job->scene;
    if (triangle.run
            ? triangle.run->stays_whole
            : material_dims_shadows(
                  &scene->materials
                       .items[scene->quads.items[(triangles->first + index) / 2].material])) {
        const Bounds whole = bounds_of_corners(triangle.corners);
        const bool is_above = vec3_axis(bounds_center(whole), axis) > position;
        sides[is_above] = whole;
        sides[!is_above] = bounds_empty();
    }
    // Rounding moves a part as far as it does the whole triangle.
    for (int side = 0; side < 2; side++)
        parts[side] = widened_box(sides[side], SLAB_PADDING * size);
}
