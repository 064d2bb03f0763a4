// The recursion that both builders share.
#include "bvh/binary_tree.h"

#include "base/array.h"
#include "base/random.h"
#include "shared.h"

#include <stdlib.h>
#include <string.h>

// Boxes with less than this share of the root's area meet too few rays to be worth more care.
#define LARGE_SHARE 1e-3F
// A run that fits a leaf is still split if that leaves this share of its cost.
#define SPLIT_LEAF_BELOW 0.7F
#define TRY_SPACE_FROM_OVERLAP 0.1F

static bool is_large(const Build *build, const Run *run) {
    return half_area(run->bounds.low, run->bounds.high) > LARGE_SHARE * build->root_area;
}

static bool split_by_sah(const Build *build, Run run, Run halves[2]) {
    const uint32_t leaf_width = build->options.leaf_width;
    run.spare = is_large(build, &run) ? run.spare : 0;
    const ObjectCut objects = cheapest_object_cut(&run, leaf_width);
    if (run.count <= leaf_width && !(objects.cost < SPLIT_LEAF_BELOW * leaves_cost(&run.bounds, 1)))
        return false;
    if (objects.overlap > TRY_SPACE_FROM_OVERLAP) {
        const SpaceCut space = cheapest_space_cut(&run, leaf_width);
        if (space.cost < objects.cost && split_space(&run, space, build->options.clipper, halves))
            return true;
    }
    const bool is_found = objects.cost < INFINITY;
    if (is_found)
        split_objects(&run, objects, halves);
    return is_found;
}

// Returns false if the run is to be a leaf.
static bool split(const Build *build, const Run *run, int depth, Run halves[2]) {
    const bool fits_leaf = run->count <= build->options.leaf_width;
    if (fits_leaf && (build->options.builder == BUILDER_MEDIAN || run->count == 1 ||
                      depth == TREE_MAX_DEPTH || !is_large(build, run)))
        return false;
    if (build->options.builder == BUILDER_MEDIAN) {
        // The axis comes from the run's place, not from a generator, so threads cannot change it.
        const uint64_t place = (uint64_t)(run->boxes - build->boxes) << 32 | run->count;
        split_at_median(run, (int)(scramble(place + scramble(build->options.seed)) % 3), halves);
        return true;
    }
    // An uneven split is allowed only while halving could still finish within the depth limit.
    const uint64_t room = (uint64_t)build->options.leaf_width << (TREE_MAX_DEPTH - depth - 1);
    if (run->count <= room && split_by_sah(build, *run, halves))
        return true;
    if (!fits_leaf)
        split_at_median(run, longest_axis(&run->centers), halves);
    return !fits_leaf;
}

void build_node(const Build *build, uint32_t index, const Run *run, int depth) {
    BinaryNode *node = &build->nodes[index];
    memcpy(node->low, run->bounds.low, sizeof node->low);
    memcpy(node->high, run->bounds.high, sizeof node->high);
    Run halves[2];
    if (!split(build, run, depth, halves)) {
        node->first = build->first_place + (uint32_t)(run->boxes - build->boxes);
        node->count = run->count;
        return;
    }

    const uint32_t left = atomic_fetch_add(build->node_count, 2);
    node->first = left;
    node->count = 0;
    if (halves[0].count >= PARALLEL_RUN) {
        const Run half = halves[0];
#pragma omp task firstprivate(half)
        build_node(build, left, &half, depth + 1);
    } else {
        build_node(build, left, &halves[0], depth + 1);
    }
    build_node(build, left + 1, &halves[1], depth + 1);
}

BinaryNode *binary_nodes_allocate(size_t places) {
    // Wide leaves use few of these nodes, and pages that are never touched cost nothing.
    const size_t bytes = (2 * places + 1) * sizeof(BinaryNode);
    BinaryNode *nodes = malloc(bytes);
    prefer_huge_pages(nodes, bytes / 16);
    return nodes;
}

bool bvh_build(BvhBox *boxes, uint32_t count, BvhOptions options, Bvh *bvh, Error *error) {
    const size_t places = (size_t)count + options.spare;
    atomic_uint node_count = count > 0;
    Build build = {options, boxes, binary_nodes_allocate(places), &node_count};
    if (!build.nodes) {
        free(boxes);
        return FAIL_NO_MEMORY(error);
    }
    if (count > 0) {
        Run all = run_of(boxes, count);
        all.spare = options.spare;
        build.root_area = half_area(all.bounds.low, all.bounds.high);
#pragma omp parallel if (count >= 2 * PARALLEL_RUN)
#pragma omp single
        build_node(&build, 0, &all, 0);
    }
    // Only their order is still needed, and the boxes are the largest array of all.
    for (size_t i = 0; i < places; i++) {
        const uint32_t index = bvh_box_index(&boxes[i]);
        memcpy((char *)boxes + i * sizeof index, &index, sizeof index);
    }
    void *shrunk = realloc(boxes, (places + 1) * sizeof(uint32_t));
    uint32_t *order = shrunk ? shrunk : (void *)boxes;
    const bool ok = flatten(build.nodes, node_count, order, options, bvh, error);
    free(order);
    free(build.nodes);
    return ok;
}

void bvh_free(Bvh *bvh) {
    free(bvh->nodes);
    free(bvh->items);
    *bvh = (Bvh){0};
}
