// The recursion that both builders share.
#include "bvh/binary_tree.h"

#include "base/array.h"
#include "base/random.h"
#include "shared.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    BvhOptions options;
    const BvhBox *boxes;
    BinaryNode *nodes;
    atomic_uint node_count;
} Build;

static int longest_axis(const BvhBox *box) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box->high[axis] - box->low[axis] > box->high[longest] - box->low[longest])
            longest = axis;
    }
    return longest;
}

static void split(const Build *build, const Run *run, int depth, Run halves[2]) {
    if (build->options.builder == BUILDER_MEDIAN) {
        // The axis comes from the run's place, not from a generator, so threads cannot change it.
        const uint64_t place = (uint64_t)(run->boxes - build->boxes) << 32 | run->count;
        split_at_median(run, (int)(scramble(place + scramble(build->options.seed)) % 3), halves);
        return;
    }
    // An uneven split is allowed only while halving could still finish within the depth limit.
    const uint64_t room = (uint64_t)build->options.leaf_width << (TREE_MAX_DEPTH - depth - 1);
    if (run->count > room || !split_by_sah(run, build->options.leaf_width, halves))
        split_at_median(run, longest_axis(&run->centers), halves);
}

static void build_node(Build *build, uint32_t index, const Run *run, int depth) {
    BinaryNode *node = &build->nodes[index];
    memcpy(node->low, run->bounds.low, sizeof node->low);
    memcpy(node->high, run->bounds.high, sizeof node->high);
    if (run->count <= build->options.leaf_width) {
        node->first = (uint32_t)(run->boxes - build->boxes);
        node->count = run->count;
        return;
    }
    Run halves[2];
    split(build, run, depth, halves);
    const uint32_t left = atomic_fetch_add(&build->node_count, 2);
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

bool bvh_build(BvhBox *boxes, uint32_t count, BvhOptions options, Bvh *bvh, Error *error) {
    // Wide leaves use few of these nodes, and pages that are never touched cost nothing.
    Build build = {options, boxes, malloc((2 * (size_t)count + 1) * sizeof(BinaryNode)), 0};
    if (!build.nodes) {
        free(boxes);
        return FAIL_NO_MEMORY(error);
    }
    if (count > 0) {
        const Run all = run_of(boxes, count);
        build.node_count = 1;
#pragma omp parallel if (count >= 2 * PARALLEL_RUN)
#pragma omp single
        build_node(&build, 0, &all, 0);
    }
    // Only their order is still needed, and the boxes are the largest array of all.
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = bvh_box_index(&boxes[i]);
        memcpy((char *)boxes + i * sizeof index, &index, sizeof index);
    }
    void *shrunk = realloc(boxes, (count + 1) * sizeof(uint32_t));
    uint32_t *order = shrunk ? shrunk : (void *)boxes;
    const bool ok = flatten(build.nodes, build.node_count, order, options, bvh, error);
    free(order);
    free(build.nodes);
    return ok;
}

void bvh_free(Bvh *bvh) {
    free(bvh->nodes);
    free(bvh->items);
    *bvh = (Bvh){0};
}
