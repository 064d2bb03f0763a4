// Builds a tree for each kind of shape, and writes nodes, leaves, planes and slots.
#include "render/pack.h"

#include <stdlib.h>
#include <string.h>

enum { PARALLEL_COUNT = 1 << 16 };

typedef struct {
    Packing *job;
    Bvh trees[SHAPE_COUNT];
    uint32_t roots[SHAPE_COUNT + 1];     // the last is the number of nodes
    size_t first_slots[SHAPE_COUNT + 1]; // the last is that of the planes
    Slot *slots;
    uint32_t *slot_lights; // NULL if no kernel reads them
} Geometry;

static bool build_tree(Geometry *geometry, int shape, Error *error) {
    const Packing *job = geometry->job;
    const ShapeKind kind = shape_kind(job, shape);
    if (kind.count > BVH_MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "the scene has %zu %s, and the limit is %u", kind.count,
                    kind.name, BVH_MAX_ITEMS);
    BvhBox *boxes = malloc((kind.count + 1) * sizeof *boxes);
    if (!boxes)
        return FAIL_NO_MEMORY(error);
#pragma omp parallel for if (kind.count > PARALLEL_COUNT)
    for (size_t i = 0; i < kind.count; i++)
        boxes[i] = padded_box(kind.bounds(job, i), (uint32_t)i);
    const Layout *layout = &job->packed->layout;
    const BvhOptions options = {layout->builder, layout->node_width,     layout->leaf_width,
                                job->shot->seed, geometry->roots[shape], LEAF_TAG(shape)};
    const bool ok = bvh_build(boxes, (uint32_t)kind.count, options, &geometry->trees[shape], error);
    free(boxes);
    return ok;
}

static bool build_trees(Geometry *geometry, Error *error) {
    DeviceScene *packed = geometry->job->packed;
    const bool is_present[SHAPE_COUNT] = {packed->features.spheres, packed->features.triangles};
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        if (is_present[shape] && !build_tree(geometry, shape, error))
            return false;
        const Bvh *tree = &geometry->trees[shape];
        geometry->roots[shape + 1] = geometry->roots[shape] + (uint32_t)tree->node_count;
        geometry->first_slots[shape + 1] =
            geometry->first_slots[shape] + tree->leaf_count * packed->layout.leaf_width;
        packed->tree_depth = (uint32_t)count_max(packed->tree_depth, tree->depth);
    }
    return true;
}

static bool pack_nodes(const Geometry *geometry, Error *error) {
    DeviceScene *packed = geometry->job->packed;
    const size_t width = packed->layout.node_width;
    const size_t node_bytes = NODE_ROWS(width) * width * sizeof(float);
    Buffer *buffer = &packed->buffers[SCENE_NODES];
    char *nodes = buffer_create_mapped(packed->device, geometry->roots[SHAPE_COUNT] * node_bytes,
                                       "the tree", buffer, error);
    if (!nodes)
        return false;
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        const Bvh *tree = &geometry->trees[shape];
        if (tree->nodes)
            memcpy(nodes + geometry->roots[shape] * node_bytes, tree->nodes,
                   tree->node_count * node_bytes);
    }
    return buffer_unmap(packed->device, *buffer, nodes, error);
}

static bool pack_leaves(const Geometry *geometry, int shape, Error *error) {
    const Packing *job = geometry->job;
    const ShapeKind kind = shape_kind(job, shape);
    const Bvh *tree = &geometry->trees[shape];
    const size_t width = job->packed->layout.leaf_width;
    const size_t lane_count = tree->leaf_count * width;
    Buffer *buffer = &job->packed->buffers[kind.buffer];
    float *leaves = buffer_create_mapped(
        job->packed->device, lane_count * kind.row_count * sizeof(float), kind.name, buffer, error);
    if (!leaves)
        return false;
#pragma omp parallel for if (lane_count > PARALLEL_COUNT)
    for (size_t leaf = 0; leaf < tree->leaf_count; leaf++) {
        for (size_t lane = 0; lane < width; lane++) {
            const uint32_t item = tree->items[leaf * width + lane];
            const size_t slot = geometry->first_slots[shape] + leaf * width + lane;
            float rows[MAX_LEAF_ROWS] = {0};
            geometry->slots[slot] =
                item == BVH_NO_ITEM ? (Slot){0} : kind.fill_rows(job, item, rows);
            for (size_t row = 0; row < kind.row_count; row++)
                leaves[(leaf * kind.row_count + row) * width + lane] = rows[row];
            if (geometry->slot_lights && job->light_of[shape] && item != BVH_NO_ITEM)
                geometry->slot_lights[slot] = job->light_of[shape][item];
        }
    }
    return buffer_unmap(job->packed->device, *buffer, leaves, error);
}

static bool pack_planes(const Geometry *geometry, Error *error) {
    DeviceScene *packed = geometry->job->packed;
    const Scene *scene = geometry->job->scene;
    Buffer *buffer = &packed->buffers[SCENE_PLANES];
    Float4 *planes = buffer_create_mapped(packed->device, scene->planes.count * sizeof *planes,
                                          "the planes", buffer, error);
    if (!planes)
        return false;
    for (size_t i = 0; i < scene->planes.count; i++) {
        const Plane *plane = &scene->planes.items[i];
        const Vec3 point = place_point(&packed->placement, plane->point);
        planes[i] = narrow(plane->normal, vec3_dot(plane->normal, point));
        geometry->slots[geometry->first_slots[SHAPE_COUNT] + i] =
            (Slot){plane->id, plane->material};
    }
    return buffer_unmap(packed->device, *buffer, planes, error);
}

static bool has_emitting_material(const Scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++) {
        if (material_emits(&scene->materials.items[i]))
            return true;
    }
    return false;
}

static bool pack_shapes(Geometry *geometry, Error *error) {
    const Packing *job = geometry->job;
    DeviceScene *packed = job->packed;
    const size_t slot_count = geometry->first_slots[SHAPE_COUNT] + job->scene->planes.count;
    if (slot_count >= NO_SLOT)
        return FAIL(error, ERROR_INPUT, "the scene has too many objects for one tree");
    const size_t light_bytes = packed->features.near_lights && has_emitting_material(job->scene)
                                   ? slot_count * sizeof(uint32_t)
                                   : 0;
    if (light_bytes) {
        geometry->slot_lights = malloc(light_bytes);
        if (!geometry->slot_lights)
            return FAIL_NO_MEMORY(error);
        memset(geometry->slot_lights, NO_LIGHT & 0xFF, light_bytes);
    }
    Buffer *buffer = &packed->buffers[SCENE_SLOTS];
    geometry->slots = buffer_create_mapped(packed->device, slot_count * sizeof(Slot),
                                           "the objects' ids", buffer, error);
    if (!geometry->slots)
        return false;
    bool ok = pack_planes(geometry, error);
    for (int shape = 0; ok && shape < SHAPE_COUNT; shape++)
        ok = pack_leaves(geometry, shape, error);
    Error later_error;
    return buffer_unmap(packed->device, *buffer, geometry->slots, ok ? error : &later_error) &&
           ok &&
           pack_buffer(job, SCENE_SLOT_LIGHTS, geometry->slot_lights, light_bytes, "the lights",
                       error);
}

bool pack_geometry(Packing *job, Error *error) {
    Features *features = &job->packed->features;
    for (size_t i = 0; i < job->scene->spheres.count; i++)
        features->motion |= vec3_magnitude(placed_sphere(job, i).velocity) > 0;
    features->triangles = shape_kind(job, SHAPE_TRIANGLE).count > 0;
    // A scene with no shapes gets an empty tree of spheres.
    features->spheres = scene_sphere_count(job->scene) > 0 || !features->triangles;
    const Layout *layout = &job->packed->layout;
    features->few_shapes =
        layout->path_width > 1 && layout->path_width == layout->leaf_width && !features->motion &&
        scene_sphere_count(job->scene) + 2 * shape_kind(job, SHAPE_TRIANGLE).count <=
            5 * (size_t)layout->path_width;

    Geometry geometry = {job};
    const bool ok = build_trees(&geometry, error) && pack_nodes(&geometry, error) &&
                    pack_shapes(&geometry, error);
    Constants *constants = &job->packed->constants;
    constants->triangle_root = geometry.roots[SHAPE_TRIANGLE];
    constants->first_triangle_slot = (uint32_t)geometry.first_slots[SHAPE_TRIANGLE];
    constants->first_plane_slot = (uint32_t)geometry.first_slots[SHAPE_COUNT];
    constants->plane_count = (uint32_t)job->scene->planes.count;
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        bvh_free(&geometry.trees[shape]);
    free(geometry.slot_lights);
    return ok;
}
