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

static Bounds sphere_bounds(const Packing *job, size_t index) {
    const Sphere sphere = placed_sphere(job, index);
    return bounds_union(bounds_around(sphere.center, sphere.radius),
                        bounds_around(sphere_center_at(&sphere, 1), sphere.radius));
}

static void fill_sphere(const Packing *job, size_t index, LeafEntry *entry) {
    const Sphere sphere = placed_sphere(job, index);
    vec3_store(entry->rows, sphere.center);
    entry->rows[3] = (float)sphere.radius;
    vec3_store(entry->rows + SPHERE_MOTION_ROW, sphere.velocity);
    entry->slot = (Slot){sphere.id, sphere.material};
}

// Inlined, it skips what its caller does not read.
__attribute__((always_inline)) static inline PlacedTriangle place_triangle(const Packing *job,
                                                                           size_t index) {
    PlacedTriangle triangle;
    if (index < 2 * job->scene->quads.count) {
        triangle.part = NULL;
        for (int i = 0; i < 3; i++) {
            const Vec3 corner =
                quad_corner(&job->scene->quads.items[index / 2], i ? i + (int)(index % 2) : 0);
            triangle.corners[i] = place_point(&job->packed->placement, corner);
            triangle.vertices[i] = 0;
        }
        return triangle;
    }
    const Part *part = triangle.part = part_of_triangle(job, index);
    const Mesh *mesh = &job->scene->meshes.items[part->mesh];
    for (size_t i = 0; i < 3; i++) {
        triangle.vertices[i] =
            mesh->indices[3 * (index - part->first_triangle) + (part->is_mirrored ? 2 - i : i)];
        triangle.corners[i] = transform_point(
            &part->transform, mesh_vector(mesh, VERTEX_POSITION, triangle.vertices[i]));
    }
    return triangle;
}

PlacedTriangle placed_triangle(const Packing *job, size_t index) {
    return place_triangle(job, index);
}

static Bounds triangle_bounds(const Packing *job, size_t index) {
    const PlacedTriangle triangle = place_triangle(job, index);
    const Vec3 *c = triangle.corners;
    return (Bounds){vec3_min(c[0], vec3_min(c[1], c[2])), vec3_max(c[0], vec3_max(c[1], c[2]))};
}

static void fill_triangle(const Packing *job, size_t index, LeafEntry *entry) {
    const PlacedTriangle triangle = place_triangle(job, index);
    for (size_t i = 0; i < 3; i++)
        vec3_store(entry->rows + i * CORNER_ROWS(job->packed->layout.leaf_width),
                   triangle.corners[i]);
    const Part *part = triangle.part;
    if (!part) {
        const Quad *quad = &job->scene->quads.items[index / 2];
        entry->slot = (Slot){quad->id, quad->material};
        return;
    }
    for (size_t i = 0; i < 3 && mesh_flags(&job->scene->meshes.items[part->mesh]); i++)
        entry->record.vertices[i] = job->mesh_plans[part->mesh].first_vertex + triangle.vertices[i];
    if (part->instance) {
        entry->slot = (Slot){part->instance->id, part->instance->material};
        entry->record.instance = (uint32_t)(job->sharers.count + (size_t)(part - job->parts.items));
    }
}

static Cylinder placed_cylinder(const Packing *job, size_t index) {
    const Placement *placement = &job->packed->placement;
    const Cylinder *own = &job->scene->cylinders.items[index];
    return (Cylinder){place_point(placement, own->start), vec3_scale(own->axis, placement->scale),
                      own->radius * placement->scale, own->material, own->id};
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
}

static Bounds instance_bounds(const Packing *job, size_t index) {
    const Instance *instance = &job->scene->instances.items[job->sharers.items[index]];
    const Mesh *mesh = &job->scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const Bounds bounds = bounds_transformed(mesh->bounds, &transform);
    return (Bounds){place_point(&job->packed->placement, bounds.min),
                    place_point(&job->packed->placement, bounds.max)};
}

ShapeKind shape_kind(const Packing *job, int shape) {
    const ShapeKind kinds[SHAPE_COUNT] = {
        {"spheres", ARRAY_SPHERES, scene_sphere_count(job->scene),
         SPHERE_ROWS(job->packed->features.motion), sphere_bounds, fill_sphere},
        {"triangles", ARRAY_TRIANGLES, job->triangle_count,
         (size_t)TRIANGLE_ROWS(job->packed->layout.leaf_width), triangle_bounds, fill_triangle},
        {"cylinders", ARRAY_CYLINDERS, job->scene->cylinders.count, CYLINDER_ROWS, cylinder_bounds,
         fill_cylinder},
        {"instances", 0, job->sharers.count, 0, instance_bounds, NULL},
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
    const PlacedTriangle triangle = placed_triangle(triangles->job, triangles->first + index);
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
    // Rounding moves a part as far as it does the whole triangle.
    for (int side = 0; side < 2; side++)
        parts[side] = widened_box(sides[side], SLAB_PADDING * size);
}
