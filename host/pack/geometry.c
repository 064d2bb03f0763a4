// Builds the trees, and writes nodes, leaves, planes and slots.
#include "pack/packing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int shape;
    size_t first_item; // in its shape's list
    uint32_t root;
    size_t first_leaf; // among its shape's leaves
    Bvh bvh;
} Tree;

typedef struct {
    Packing *job;
    ARRAY(Tree) trees;
    size_t node_count;
    size_t leaf_counts[SHAPE_COUNT];
    size_t first_slots[SHAPE_COUNT]; // instances have none, so theirs is that of the planes
    // Mapped while they are written.
    Slot *slots;
    TriangleRecord *records;
    uint32_t *slot_lights;
} Geometry;

// False if one is not finite, which would lead the builder out of its bins.
static bool fill_boxes(const Packing *job, const ShapeKind *kind, size_t first_item, size_t count,
                       BvhBox *boxes) {
    bool are_finite = true;
#pragma omp parallel for if (count > PARALLEL_COUNT) reduction(&& : are_finite)
    for (size_t i = 0; i < count; i++) {
        const BvhBox box = padded_box(kind->bounds(job, first_item + i), (uint32_t)i);
        boxes[i] = box;
        are_finite = are_finite && isfinite(box.low[0] + box.low[1] + box.low[2] + box.high[0] +
                                            box.high[1] + box.high[2]);
    }
    return are_finite;
}

static bool add_tree(Geometry *geometry, int shape, size_t first_item, size_t count, uint32_t *root,
                     Error *error) {
    const Packing *job = geometry->job;
    const ShapeKind kind = shape_kind(job, shape);
    if (count + geometry->leaf_counts[shape] > BVH_MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "the scene has %zu %s, and the limit is %u", count,
                    kind.name, BVH_MAX_ITEMS);
    *root = (uint32_t)geometry->node_count;
    const Tree planned = {shape, first_item, *root, geometry->leaf_counts[shape]};
    const Layout *layout = &job->packed->layout;
    const bool may_clip = shape == SHAPE_TRIANGLE && layout->builder == BUILDER_SAH &&
                          !job->packed->features.few_shapes;
    const size_t spare = may_clip ? count_min(count / 2 + 16, 1 << 17) : 0;
    BvhBox *boxes = calloc(count + spare + 1, sizeof *boxes);
    if (!boxes || !ARRAY_PUSH(&geometry->trees, planned, error)) {
        free(boxes);
        return FAIL_NO_MEMORY(error);
    }
    prefer_huge_pages(boxes, count * sizeof *boxes);
    if (!fill_boxes(job, &kind, first_item, count, boxes)) {
        free(boxes);
        return FAIL(error, ERROR_INPUT, "one of the %s has no finite size", kind.name);
    }
    const TriangleList triangles = {job, first_item};
    const BvhOptions options = {layout->builder,
                                layout->node_width,
                                shape == SHAPE_INSTANCE ? 1 : layout->leaf_width,
                                job->shot->settings.seed,
                                *root,
                                LEAF_TAG(shape) + (uint32_t)planned.first_leaf,
                                (uint32_t)spare,
                                {clip_triangle, &triangles}};
    Bvh *bvh = &geometry->trees.items[geometry->trees.count - 1].bvh;
    const bool ok = bvh_build(boxes, (uint32_t)count, options, bvh, error);
    // Such a scene is traced with no tree.
    for (size_t i = 0; job->packed->features.few_shapes && i < bvh->leaf_count * layout->leaf_width;
         i++)
        bvh->items[i] = i < count ? (uint32_t)i : BVH_NO_ITEM;
    geometry->node_count += bvh->node_count;
    geometry->leaf_counts[shape] += bvh->leaf_count;
    job->packed->tree_depth = (uint32_t)count_max(job->packed->tree_depth, bvh->depth);
    return ok;
}

// A ground sphere, say: its box is most of the tree's, so it gains nothing from it.
static void loosen_spheres(const Packing *job, Bvh *bvh) {
    DeviceScene *packed = job->packed;
    const Layout *layout = &packed->layout;
    if (packed->features.few_shapes) {
        packed->constants.loose_sphere_count = (uint32_t)scene_sphere_count(job->scene);
        return;
    }
    if (layout->path_width == 1 || layout->path_width != layout->leaf_width)
        return;
    uint32_t lane = 0;
    const size_t leaf = bvh_dominant_leaf(bvh, layout->node_width, &lane);
    if (leaf == BVH_NO_ITEM)
        return;
    const uint32_t *items = bvh->items + leaf * layout->leaf_width;
    if (items[1] == BVH_NO_ITEM && vec3_magnitude(placed_sphere(job, items[0]).velocity) == 0) {
        bvh_drop_root_lane(bvh, layout->node_width, lane);
        packed->constants.first_loose_sphere = (uint32_t)leaf * layout->leaf_width;
        packed->constants.loose_sphere_count = 1;
    }
}

// The instances' tree comes last.
static bool build_trees(Geometry *geometry, Error *error) {
    const Packing *job = geometry->job;
    const Features *has = &job->packed->features;
    Constants *constants = &job->packed->constants;
    bool ok = (!has->spheres || add_tree(geometry, SHAPE_SPHERE, 0, scene_sphere_count(job->scene),
                                         &constants->roots[SHAPE_SPHERE], error)) &&
              (!has->triangles || add_tree(geometry, SHAPE_TRIANGLE, 0, job->copied_triangles,
                                           &constants->roots[SHAPE_TRIANGLE], error));
    if (ok && has->spheres)
        loosen_spheres(job, &geometry->trees.items[0].bvh);
    for (size_t i = job->copied_parts; ok && i < job->parts.count; i++) {
        const Part *part = &job->parts.items[i];
        ok = add_tree(geometry, SHAPE_TRIANGLE, part->first_triangle,
                      job->scene->meshes.items[part->mesh].triangle_count,
                      &job->mesh_plans[part->mesh].root, error);
    }
    ok =
        ok && (!has->cylinders || add_tree(geometry, SHAPE_CYLINDER, 0, job->scene->cylinders.count,
                                           &constants->roots[SHAPE_CYLINDER], error));
    for (int shape = 1; shape < SHAPE_COUNT; shape++)
        geometry->first_slots[shape] =
            geometry->first_slots[shape - 1] +
            geometry->leaf_counts[shape - 1] * job->packed->layout.leaf_width;
    return ok && (!has->instances || add_tree(geometry, SHAPE_INSTANCE, 0, job->sharers.count,
                                              &constants->roots[SHAPE_INSTANCE], error));
}

static bool pack_nodes(const Geometry *geometry, Error *error) {
    DeviceScene *packed = geometry->job->packed;
    const size_t width = packed->layout.node_width;
    const bool compresses = packed->layout.compresses_nodes;
    const size_t node_bytes = NODE_ROWS(width, compresses) * width * sizeof(float);
    LargeArray array = {ARRAY_NODES, geometry->node_count, node_bytes};
    if (!large_array_open(geometry->job, &array, "nodes", error))
        return false;
    char *nodes = array.memory;
    for (size_t i = 0; i < geometry->trees.count; i++) {
        Tree *tree = &geometry->trees.items[i];
        if (compresses)
            bvh_compress(&tree->bvh, (uint32_t)width, nodes + tree->root * node_bytes);
        else
            memcpy(nodes + tree->root * node_bytes, tree->bvh.nodes,
                   tree->bvh.node_count * node_bytes);
        free(tree->bvh.nodes);
        tree->bvh.nodes = NULL;
    }
    return large_array_close(geometry->job, &array, true, error);
}

// In the tree's order the particles lie all over their arrays, so each read would miss the cache.
__attribute__((always_inline)) static inline void
prefetch_particles(const Scene *scene, const Tree *tree, size_t leaf, size_t width) {
    if (tree->shape != SHAPE_SPHERE || scene->particle_sets.count == 0 ||
        leaf >= tree->bvh.leaf_count)
        return;
    const Particles *set = scene->particle_sets.items;
    for (size_t lane = 0; lane < width; lane++) {
        const size_t index = tree->bvh.items[leaf * width + lane] - scene->spheres.count;
        if (index < set->count) {
            __builtin_prefetch(set->offsets + 3 * index);
            __builtin_prefetch(set->kind_of + index);
        }
    }
}

static void fill_leaves(const Geometry *geometry, const Tree *tree, float *leaves) {
    const Packing *job = geometry->job;
    const ShapeKind kind = shape_kind(job, tree->shape);
    const size_t width = job->packed->layout.leaf_width;
    const uint32_t *lights = job->light_of[tree->shape];
#pragma omp parallel for if (tree->bvh.leaf_count * width > PARALLEL_COUNT)
    for (size_t leaf = 0; leaf < tree->bvh.leaf_count; leaf++) {
        prefetch_particles(job->scene, tree, leaf + 16 / width, width);
        float *rows = leaves + (tree->first_leaf + leaf) * kind.row_count * width;
        for (size_t lane = 0; lane < width; lane++) {
            const uint32_t item = tree->bvh.items[leaf * width + lane];
            LeafEntry entry = {.record.instance = NO_INSTANCE};
            if (item != BVH_NO_ITEM)
                kind.fill(job, tree->first_item + item, &entry);
            for (size_t row = 0; row < kind.row_count; row++)
                rows[row * width + lane] = entry.rows[row];
            const size_t place = (tree->first_leaf + leaf) * width + lane;
            const size_t slot = geometry->first_slots[tree->shape] + place;
            geometry->slots[slot] = entry.slot;
            if (tree->shape == SHAPE_TRIANGLE && job->packed->features.meshes)
                geometry->records[place] = entry.record;
            if (lights && item != BVH_NO_ITEM)
                geometry->slot_lights[slot] = lights[tree->first_item + item];
        }
    }
}

static bool pack_leaves(const Geometry *geometry, int shape, Error *error) {
    const ShapeKind kind = shape_kind(geometry->job, shape);
    LargeArray array = {kind.array, geometry->leaf_counts[shape],
                        geometry->job->packed->layout.leaf_width * kind.row_count * sizeof(float)};
    if (!large_array_open(geometry->job, &array, kind.name, error))
        return false;
    for (size_t i = 0; i < geometry->trees.count; i++) {
        if (geometry->trees.items[i].shape == shape)
            fill_leaves(geometry, &geometry->trees.items[i], array.memory);
    }
    return large_array_close(geometry->job, &array, true, error);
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
        geometry->slots[packed->constants.first_plane_slot + i] =
            (Slot){plane->id, plane->material};
    }
    return buffer_unmap(packed->device, *buffer, planes, error);
}

static bool has_glowing_material(const Scene *scene) {
    for (size_t i = 0; i < scene->materials.count; i++) {
        if (material_emits(&scene->materials.items[i]) || scene->materials.items[i].is_unlit)
            return true;
    }
    return false;
}

static bool pack_shapes(Geometry *geometry, Error *error) {
    DeviceScene *packed = geometry->job->packed;
    const Scene *scene = geometry->job->scene;
    const size_t slot_count = geometry->first_slots[SHAPE_INSTANCE] + scene->planes.count;
    if (slot_count >= NO_SLOT)
        return FAIL(error, ERROR_INPUT, "the scene has too many objects for one tree");
    packed->constants.first_triangle_slot = (uint32_t)geometry->first_slots[SHAPE_TRIANGLE];
    packed->constants.first_cylinder_slot = (uint32_t)geometry->first_slots[SHAPE_CYLINDER];
    packed->constants.first_plane_slot = (uint32_t)geometry->first_slots[SHAPE_INSTANCE];
    packed->constants.plane_count = (uint32_t)scene->planes.count;
    const size_t record_count = geometry->leaf_counts[SHAPE_TRIANGLE] * packed->layout.leaf_width;
    const SceneBuffer buffers[] = {SCENE_RECORDS, SCENE_SLOT_LIGHTS};
    const size_t sizes[] = {packed->features.meshes ? record_count * sizeof(TriangleRecord) : 0,
                            packed->features.near_lights && has_glowing_material(scene)
                                ? slot_count * sizeof(uint32_t)
                                : 0};
    void *mapped[COUNT_OF(buffers)] = {0};
    LargeArray slots = {ARRAY_SLOTS, slot_count, sizeof(Slot)};
    bool ok = large_array_open(geometry->job, &slots, "ids", error);
    for (size_t i = 0; ok && i < COUNT_OF(buffers); i++) {
        mapped[i] = buffer_create_mapped(packed->device, sizes[i], "the objects' records",
                                         &packed->buffers[buffers[i]], error);
        ok = mapped[i] != NULL;
    }
    if (ok) {
        geometry->slots = slots.memory;
        geometry->records = mapped[0];
        geometry->slot_lights = memset(mapped[1], NO_LIGHT & 0xFF, sizes[1]);
    }
    ok = ok && pack_planes(geometry, error);
    for (int shape = 0; ok && shape < SHAPE_INSTANCE; shape++)
        ok = pack_leaves(geometry, shape, error);
    Error later_error;
    for (size_t i = 0; i < COUNT_OF(buffers) && mapped[i]; i++)
        ok = buffer_unmap(packed->device, packed->buffers[buffers[i]], mapped[i],
                          ok ? error : &later_error) &&
             ok;
    return large_array_close(geometry->job, &slots, ok, error);
}

static void find_features(const Packing *job) {
    Features *features = &job->packed->features;
    for (size_t i = 0; i < job->scene->spheres.count; i++)
        features->motion |= vec3_magnitude(placed_sphere(job, i).velocity) > 0;
    features->cylinders = job->scene->cylinders.count > 0;
    features->triangles = job->triangle_count > 0;
    // A scene with no shapes gets an empty tree of spheres.
    features->spheres = scene_sphere_count(job->scene) > 0 || !features->triangles;
    Layout *layout = &job->packed->layout;
    const size_t cost = scene_sphere_count(job->scene) + job->triangle_count;
    features->few_shapes = layout->path_width > 1 && layout->path_width == layout->leaf_width &&
                           !features->motion && !features->meshes &&
                           job->scene->particle_sets.count == 0 && !features->cylinders &&
                           cost <= 4 * (size_t)layout->path_width;
    if (!features->few_shapes && job->triangle_count > scene_sphere_count(job->scene))
        layout_suit_triangles(layout, job->triangle_count);
}

bool pack_geometry(Packing *job, Error *error) {
    find_features(job);
    Geometry geometry = {job};
    const bool ok =
        build_trees(&geometry, error) && pack_nodes(&geometry, error) &&
        pack_shapes(&geometry, error) &&
        pack_instances(job, geometry.trees.items[geometry.trees.count - 1].bvh.items, error);
    for (size_t i = 0; i < geometry.trees.count; i++)
        bvh_free(&geometry.trees.items[i].bvh);
    free(geometry.trees.items);
    return ok;
}
