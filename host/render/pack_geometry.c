// Builds the tree over the spheres, and writes nodes, leaves, planes and slots.
#include "render/device_scene.h"

#include <stdlib.h>

enum { PARALLEL_COUNT = 1 << 16 };

// A sphere in device space, where time runs from 0 to 1 while the shutter is open.
static Sphere placed_sphere(const DeviceScene *packed, const Scene *scene, size_t index) {
    Sphere sphere = scene_sphere(scene, index);
    const double scale = packed->placement.scale;
    sphere.center = place_point(&packed->placement, sphere_center_at(&sphere, packed->shutter[0]));
    sphere.velocity =
        vec3_scale(sphere.velocity, scale * (packed->shutter[1] - packed->shutter[0]));
    sphere.radius *= scale;
    return sphere;
}

static BvhBox padded_box(Bounds bounds, uint32_t index) {
    const double padding =
        SLAB_PADDING * larger(vec3_magnitude(bounds.min), vec3_magnitude(bounds.max));
    const Float4 low = narrow(vec3_sub(bounds.min, vec3_all(padding)), 0);
    const Float4 high = narrow(vec3_add(bounds.max, vec3_all(padding)), 0);
    BvhBox box = {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    bvh_box_set_index(&box, index);
    return box;
}

static bool build_tree(const DeviceScene *packed, const Scene *scene, uint64_t seed, Bvh *bvh,
                       Error *error) {
    const size_t count = scene_sphere_count(scene);
    if (count > BVH_MAX_ITEMS) {
        return FAIL(error, ERROR_INPUT, "the scene has %zu spheres, and the limit is %u", count,
                    BVH_MAX_ITEMS);
    }
    BvhBox *boxes = malloc((count + 1) * sizeof *boxes);
    if (!boxes)
        return FAIL_NO_MEMORY(error);
#pragma omp parallel for if (count > PARALLEL_COUNT)
    for (size_t i = 0; i < count; i++) {
        const Sphere sphere = placed_sphere(packed, scene, i);
        const Bounds swept =
            bounds_union(bounds_around(sphere.center, sphere.radius),
                         bounds_around(sphere_center_at(&sphere, 1), sphere.radius));
        boxes[i] = padded_box(swept, (uint32_t)i);
    }
    const Layout *layout = &packed->layout;
    const BvhOptions options = {layout->builder, layout->node_width, layout->leaf_width, seed};
    const bool ok = bvh_build(boxes, (uint32_t)count, options, bvh, error);
    free(boxes);
    return ok;
}

static bool pack_leaves(DeviceScene *packed, const Scene *scene, const Bvh *bvh, Slot *slots,
                        Error *error) {
    const size_t width = packed->layout.leaf_width;
    const size_t row_count = LEAF_ROWS(packed->has_motion);
    Buffer *buffer = &packed->buffers[SCENE_LEAVES];
    float *leaves =
        buffer_create_mapped(packed->device, bvh->leaf_count * row_count * width * sizeof(float),
                             "the spheres", buffer, error);
    if (!leaves)
        return false;
#pragma omp parallel for if (bvh->leaf_count * width > PARALLEL_COUNT)
    for (size_t leaf = 0; leaf < bvh->leaf_count; leaf++) {
        for (size_t lane = 0; lane < width; lane++) {
            const uint32_t item = bvh->items[leaf * width + lane];
            const Sphere s = item == BVH_NO_ITEM ? (Sphere){0} : placed_sphere(packed, scene, item);
            const double rows[LEAF_ROWS(true)] = {s.center.x,   s.center.y,   s.center.z,  s.radius,
                                                  s.velocity.x, s.velocity.y, s.velocity.z};
            for (size_t row = 0; row < row_count; row++)
                leaves[(leaf * row_count + row) * width + lane] = (float)rows[row];
            slots[leaf * width + lane] = (Slot){s.id, s.material};
        }
    }
    return buffer_unmap(packed->device, *buffer, leaves, error);
}

static bool pack_planes(DeviceScene *packed, const Scene *scene, Slot *slots, Error *error) {
    Buffer *buffer = &packed->buffers[SCENE_PLANES];
    Float4 *planes = buffer_create_mapped(packed->device, scene->planes.count * sizeof *planes,
                                          "the planes", buffer, error);
    if (!planes)
        return false;
    for (size_t i = 0; i < scene->planes.count; i++) {
        const Plane *plane = &scene->planes.items[i];
        const Vec3 point = place_point(&packed->placement, plane->point);
        planes[i] = narrow(plane->normal, vec3_dot(plane->normal, point));
        slots[i] = (Slot){plane->id, plane->material};
    }
    return buffer_unmap(packed->device, *buffer, planes, error);
}

static bool pack_primitives(DeviceScene *packed, const Scene *scene, const Bvh *bvh, Error *error) {
    const size_t sphere_slots = bvh->leaf_count * packed->layout.leaf_width;
    if (sphere_slots + scene->planes.count >= NO_SLOT)
        return FAIL(error, ERROR_INPUT, "the scene has too many objects for one tree");
    packed->constants.first_plane_slot = (uint32_t)sphere_slots;
    packed->constants.plane_count = (uint32_t)scene->planes.count;
    Buffer *buffer = &packed->buffers[SCENE_SLOTS];
    Slot *slots =
        buffer_create_mapped(packed->device, (sphere_slots + scene->planes.count) * sizeof *slots,
                             "the objects' ids", buffer, error);
    if (!slots)
        return false;
    Error unmap_error;
    const bool ok = pack_leaves(packed, scene, bvh, slots, error) &&
                    pack_planes(packed, scene, slots + sphere_slots, error);
    return buffer_unmap(packed->device, *buffer, slots, ok ? error : &unmap_error) && ok;
}

bool pack_geometry(DeviceScene *packed, const Scene *scene, uint64_t seed, Error *error) {
    for (size_t i = 0; i < scene->spheres.count; i++)
        packed->has_motion |= vec3_magnitude(placed_sphere(packed, scene, i).velocity) > 0;
    Bvh bvh = {0};
    if (!build_tree(packed, scene, seed, &bvh, error))
        return false;
    packed->tree_depth = bvh.depth;
    const size_t width = packed->layout.node_width;
    const size_t bytes = bvh.node_count * NODE_ROWS(width) * width * sizeof(float);
    const bool ok = buffer_create_from(packed->device, bvh.nodes, bytes, "the tree",
                                       &packed->buffers[SCENE_NODES], error) &&
                    pack_primitives(packed, scene, &bvh, error);
    bvh_free(&bvh);
    return ok;
}
