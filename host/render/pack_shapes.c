// Each kind of shape in device space: its box, and its rows in a leaf.
#include "render/pack.h"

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

static void put_vector(float *rows, Vec3 v) {
    rows[0] = (float)v.x;
    rows[1] = (float)v.y;
    rows[2] = (float)v.z;
}

static Slot sphere_rows(const Packing *job, size_t index, float *rows) {
    const Sphere sphere = placed_sphere(job, index);
    put_vector(rows, sphere.center);
    rows[3] = (float)sphere.radius;
    put_vector(rows + SPHERE_MOTION_ROW, sphere.velocity);
    return (Slot){sphere.id, sphere.material};
}

PlacedTriangle placed_triangle(const Packing *job, size_t index) {
    const Quad *quad = &job->scene->quads.items[index / 2];
    const int second = 1 + (int)(index % 2);
    const Placement *placement = &job->packed->placement;
    return (PlacedTriangle){{place_point(placement, quad->corner),
                             place_point(placement, quad_corner(quad, second)),
                             place_point(placement, quad_corner(quad, second + 1))},
                            {quad->id, quad->material}};
}

static Bounds triangle_bounds(const Packing *job, size_t index) {
    const PlacedTriangle triangle = placed_triangle(job, index);
    const Vec3 *c = triangle.corners;
    return (Bounds){vec3_min(c[0], vec3_min(c[1], c[2])), vec3_max(c[0], vec3_max(c[1], c[2]))};
}

static Slot triangle_rows(const Packing *job, size_t index, float *rows) {
    const PlacedTriangle triangle = placed_triangle(job, index);
    for (size_t corner = 0; corner < 3; corner++)
        put_vector(rows + corner * CORNER_ROWS(job->packed->layout.leaf_width),
                   triangle.corners[corner]);
    return triangle.slot;
}

ShapeKind shape_kind(const Packing *job, int shape) {
    if (shape == SHAPE_SPHERE) {
        return (ShapeKind){"spheres",
                           SCENE_SPHERES,
                           scene_sphere_count(job->scene),
                           SPHERE_ROWS(job->packed->features.motion),
                           sphere_bounds,
                           sphere_rows};
    }
    return (ShapeKind){"triangles",
                       SCENE_TRIANGLES,
                       2 * job->scene->quads.count,
                       (size_t)TRIANGLE_ROWS(job->packed->layout.leaf_width),
                       triangle_bounds,
                       triangle_rows};
}

BvhBox padded_box(Bounds bounds, uint32_t index) {
    const double padding =
        SLAB_PADDING * larger(vec3_magnitude(bounds.min), vec3_magnitude(bounds.max));
    BvhBox box;
    put_vector(box.low, vec3_sub(bounds.min, vec3_all(padding)));
    put_vector(box.high, vec3_add(bounds.max, vec3_all(padding)));
    bvh_box_set_index(&box, index);
    return box;
}
