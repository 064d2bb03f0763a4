#include "pack/forest.h"

#include <stdlib.h>

// A tree whose cost has grown by this factor is built anew.
#define MOST_COST_GROWTH 1.12

uint64_t forest_structure(const Packing *job, int shape) {
    const Layout *layout = &job->packed->layout;
    const Features *has = &job->packed->features;
    const ShapeKind kind = shape_kind(job, shape);
    return KEY(shape == SHAPE_TRIANGLE ? job->packed->plan.structure : 0, has->shapes[shape],
               (double)kind.count, (double)kind.row_count, layout->builder, layout->node_width,
               layout->leaf_width, layout->path_width, layout->compresses_nodes, has->few_shapes,
               shape == SHAPE_SPHERE ? job->packed->constants.slice_count : 0,
               (double)slot_words(job, shape));
}

typedef struct {
    const Packing *job;
    int shape;
    ShapeKind kind;
    const Tree *tree;
} TreeItems;

static BvhBox item_box(const TreeItems *items, size_t i) {
    const Tree *tree = items->tree;
    return padded_box(tree->is_slice ? sphere_bounds_in_slice(items->job, i, tree->slice)
                                     : items->kind.bounds(items->job, tree->first_primitive + i),
                      (uint32_t)i);
}

static void fill_listed_boxes(const void *context, const uint32_t *indices, size_t count,
                              BvhBox *boxes) {
    const TreeItems *items = context;
    for (size_t i = 0; i < count; i++) {
        if (items->shape == SHAPE_SPHERE && i + PREFETCH_AHEAD < count)
            prefetch_sphere(items->job->scene, indices[i + PREFETCH_AHEAD]);
        boxes[i] = item_box(items, indices[i]);
    }
}

// False if one is not finite, which would lead the builder out of its bins.
static bool fill_all_boxes(const TreeItems *items, BvhBox *boxes) {
    bool are_finite = true;
#pragma omp parallel for if (items->tree->count > PARALLEL_COUNT) reduction(&& : are_finite)
    for (size_t i = 0; i < items->tree->count; i++) {
        const BvhBox box = item_box(items, i);
        boxes[i] = box;
        are_finite = are_finite && isfinite(box.low[0] + box.low[1] + box.low[2] + box.high[0] +
                                            box.high[1] + box.high[2]);
    }
    return are_finite;
}

static bool build_from_all_boxes(const TreeItems *items, BvhOptions options, Bvh *bvh,
                                 Error *error) {
    uint32_t count = (uint32_t)items->tree->count;
    BvhBox *boxes = calloc((size_t)count + options.spare + 1, sizeof *boxes);
    if (!boxes)
        return FAIL_NO_MEMORY(error);
    prefer_huge_pages(boxes, count * sizeof *boxes);
    if ((fill_all_boxes(items, boxes) ||
         FAIL(error, ERROR_INPUT, "one of the %s has no finite size", items->kind.name)) &&
        (options.spare == 0 || bvh_cut_slivers(&boxes, &count, &options, error)))
        return bvh_build(boxes, count, options, bvh, error);
    free(boxes);
    return false;
}

static bool build_tree(const Packing *job, int shape, Tree *tree, Bvh *bvh, Error *error) {
    Forest *forest = &job->packed->forests[shape];
    const ShapeKind kind = shape_kind(job, shape);
    if (tree->count + forest->leaf_count > BVH_MAX_ITEMS)
        return FAIL(error, ERROR_INPUT, "the scene has %zu %s, and the limit is %u", tree->count,
                    kind.name, BVH_MAX_ITEMS);
    const Layout *layout = &job->packed->layout;
    const bool has_no_tree = job->packed->features.few_shapes;
    const bool may_clip = shape == SHAPE_TRIANGLE && layout->builder == BUILDER_SAH && !has_no_tree;
    const size_t spare = may_clip ? count_min(tree->count / 2 + 16, 1 << 17) : 0;
    tree->first_node = forest->node_count;
    tree->first_leaf = forest->leaf_count;
    const TriangleList triangles = {job, tree->first_primitive};
    const BvhOptions options = {layout->builder,
                                layout->node_width,
                                shape == SHAPE_INSTANCE ? 1 : layout->leaf_width,
                                job->shot->settings.seed,
                                forest->first_node + tree->first_node,
                                LEAF_TAG(shape) + (uint32_t)tree->first_leaf,
                                (uint32_t)spare,
                                {clip_triangle, &triangles}};
    const TreeItems items = {job, shape, kind, tree};
    if (!bvh_build_in_clusters((BoxSource){fill_listed_boxes, &items}, (uint32_t)tree->count,
                               options, bvh, error) ||
        (bvh->node_count == 0 && !build_from_all_boxes(&items, options, bvh, error)))
        return false;
    for (size_t i = 0; has_no_tree && i < bvh->leaf_count * layout->leaf_width; i++)
        bvh->items[i] = i < tree->count ? (uint32_t)i : BVH_NO_ITEM;
    tree->node_count = (uint32_t)bvh->node_count;
    tree->leaf_count = bvh->leaf_count;
    forest->node_count += tree->node_count;
    forest->leaf_count += tree->leaf_count;
    forest->depth = (uint32_t)count_max(forest->depth, bvh->depth);
    return true;
}

// A ground sphere, say: its box is most of the tree's, so it gains nothing from it.
static void loosen_spheres(const Packing *job, Forest *forest, Bvh *bvh) {
    const Layout *layout = &job->packed->layout;
    if (job->packed->features.few_shapes) {
        forest->loose_count = (uint32_t)scene_sphere_count(job->scene);
        return;
    }
    if (layout->path_width == 1 || layout->path_width != layout->leaf_width ||
        layout->left_out & SHORT_CUT_LOOSE_SPHERE)
        return;
    uint32_t lane = 0;
    const size_t leaf = bvh_dominant_leaf(bvh, layout->node_width, &lane);
    if (leaf == BVH_NO_ITEM)
        return;
    const uint32_t *items = bvh->items + leaf * layout->leaf_width;
    if (items[1] == BVH_NO_ITEM && vec3_magnitude(placed_sphere(job, items[0]).velocity) == 0) {
        bvh_drop_root_lane(bvh, layout->node_width, lane);
        forest->loose_slot = (uint32_t)leaf * layout->leaf_width;
        forest->loose_primitive = items[0];
        forest->loose_count = 1;
    }
}

static bool list_trees(const Packing *job, int shape, Forest *forest, Error *error) {
    const MeshPlan *plan = &job->packed->plan;
    const bool has_meshes = shape == SHAPE_TRIANGLE;
    const uint32_t slices = shape == SHAPE_SPHERE ? job->packed->constants.slice_count : 1;
    Tree own = {0, has_meshes ? plan->copied_triangles : shape_kind(job, shape).count,
                .is_slice = slices > 1};
    bool ok = true;
    for (; ok && job->packed->features.shapes[shape] && own.slice < slices; own.slice++)
        ok = ARRAY_PUSH(&forest->trees, own, error);
    for (size_t i = plan->copied_runs; ok && has_meshes && i < plan->runs.count; i++) {
        const MeshRun *run = &plan->runs.items[i];
        ok = ARRAY_PUSH(
            &forest->trees,
            ((Tree){run->first_triangle, job->scene->meshes.items[run->mesh].triangle_count}),
            error);
    }
    return ok;
}

// In the scene's units. The trees of shared meshes have their own.
static BvhCost scaled_cost(const Packing *job, BvhCost cost, size_t tree) {
    const double scale = tree == 0 ? job->packed->placement.scale : 1;
    return (BvhCost){cost.area / (scale * scale), cost.root_area / (scale * scale)};
}

bool forest_build(const Packing *job, int shape, Bvh **bvhs, Error *error) {
    DeviceScene *packed = job->packed;
    Forest *forest = &packed->forests[shape];
    *forest = (Forest){{forest->trees.items, 0, forest->trees.capacity},
                       forest->first_node,
                       .placement = packed->placement,
                       .generation = forest->generation + 1};
    bool ok = list_trees(job, shape, forest, error);
    *bvhs = calloc(forest->trees.count + 1, sizeof **bvhs);
    ok = ok && (*bvhs || FAIL_NO_MEMORY(error));
    for (size_t t = 0; ok && t < forest->trees.count; t++) {
        ok = build_tree(job, shape, &forest->trees.items[t], *bvhs + t, error);
        if (ok && shape == SHAPE_SPHERE && forest->trees.count == 1)
            loosen_spheres(job, forest, *bvhs);
        if (ok)
            forest->trees.items[t].cost =
                scaled_cost(job, bvh_cost(*bvhs + t, packed->layout.node_width), t);
    }
    packed->builds += forest->trees.count > 0;
    return ok;
}

void forest_free_bvhs(const Forest *forest, Bvh *bvhs) {
    for (size_t t = 0; bvhs && t < forest->trees.count; t++)
        bvh_free(&bvhs[t]);
    free(bvhs);
}

// The second test notices decay while all shrinks.
static bool is_still_good(BvhCost now, BvhCost built) {
    return now.area <= MOST_COST_GROWTH * built.area &&
           now.area * built.root_area <= MOST_COST_GROWTH * built.area * now.root_area;
}

bool forest_refit(const Packing *job, int shape, bool *is_good, Error *error) {
    DeviceScene *packed = job->packed;
    const Forest *forest = &packed->forests[shape];
    BvhBox *leaf_boxes = malloc((forest->leaf_count + forest->node_count + 1) * sizeof *leaf_boxes);
    if (!leaf_boxes)
        return FAIL_NO_MEMORY(error);
    const ShapeKind kind = shape_kind(job, shape);
    for (size_t i = 0; shape == SHAPE_INSTANCE && i < forest->leaf_count; i++)
        leaf_boxes[i] = padded_box(kind.bounds(job, packed->instance_order[i]), 0);
    LargeArray nodes = {0};
    const bool ok = (shape == SHAPE_INSTANCE || leaves_refill(job, shape, leaf_boxes, error)) &&
                    large_array_reopen(job, large_array_buffers(job, ARRAY_NODES), MAP_TO_CHANGE,
                                       &nodes, error);
    *is_good = forest->loose_count == 0 ||
               vec3_magnitude(placed_sphere(job, forest->loose_primitive).velocity) == 0;
    for (size_t t = 0; ok && *is_good && t < forest->trees.count; t++) {
        const Tree *tree = &forest->trees.items[t];
        const FlatTree flat = {nodes.memory, packed->layout.node_width,
                               packed->layout.compresses_nodes,
                               forest->first_node + tree->first_node, tree->node_count};
        *is_good = is_still_good(
            scaled_cost(job, bvh_refit(flat, leaf_boxes, leaf_boxes + forest->leaf_count), t),
            tree->cost);
    }
    free(leaf_boxes);
    packed->refits++;
    return large_array_close(job, &nodes, ok, error);
}
