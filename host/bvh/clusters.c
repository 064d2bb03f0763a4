// Builds a tree of millions of small items without holding all their boxes, which would be the
// largest array of a render. The top of the tree is chosen by a sample. Each item goes to one of
// its ends, and each such cluster is built alone, from boxes that fit in the cache.
#include "bvh/binary_tree.h"

#include "base/array.h"
#include "base/random.h"

#include <stdlib.h>

enum { CLUSTER_SIZE = 1 << 18, ITEMS_PER_SAMPLE = 1 << 8, MOST_DEPTH = 14, BLOCK = 256 };

typedef struct {
    int axis;
    float position; // of low + high
    uint32_t left;  // the right child follows it; an end has itself, and an infinite position
    uint32_t first, count;
    int depth;
} TopNode;

typedef struct {
    BoxSource source;
    uint32_t count;
    TopNode *top; // these are the tree's first nodes, in the same places
    uint32_t top_count;
    int depth;
    float most_side; // a sample could overlook a larger box, which needs a place near the root
    uint32_t *order;
} Clusters;

static void divide_top(Clusters *clusters, uint32_t index, const Run *run, int depth) {
    TopNode *node = &clusters->top[index];
    *node = (TopNode){0, INFINITY, index, .depth = depth};
    clusters->depth = depth > clusters->depth ? depth : clusters->depth;
    if (run->count <= CLUSTER_SIZE / ITEMS_PER_SAMPLE || depth == MOST_DEPTH)
        return;
    const ObjectCut cut = cheapest_object_cut(run, 1);
    if (!(cut.cost < INFINITY))
        return;
    Run halves[2];
    split_objects(run, cut, halves);
    *node = (TopNode){cut.axis, halves[1].centers.low[cut.axis], clusters->top_count};
    clusters->top_count += 2;
    divide_top(clusters, node->left, &halves[0], depth + 1);
    divide_top(clusters, node->left + 1, &halves[1], depth + 1);
}

// False for a box that is not finite, too.
static bool is_small(const BvhBox *box, float most_side) {
    return box->high[0] - box->low[0] < most_side && box->high[1] - box->low[1] < most_side &&
           box->high[2] - box->low[2] < most_side;
}

// Leaves the top empty if the items do not suit.
static bool plan_top(Clusters *clusters, float *area, Error *error) {
    const uint32_t count = clusters->count / ITEMS_PER_SAMPLE;
    BvhBox *sample = malloc(count * sizeof *sample);
    if (!sample)
        return FAIL_NO_MEMORY(error);
    // Not at even steps, which could keep to one plane of a crystal.
    for (uint32_t i = 0; i < count; i++)
        clusters->order[i] = i * ITEMS_PER_SAMPLE + (uint32_t)(scramble(i) % ITEMS_PER_SAMPLE);
    clusters->source.fill(clusters->source.context, clusters->order, count, sample);
    const Run run = run_of(sample, count);
    const int axis = longest_axis(&run.bounds);
    clusters->most_side = 0.1F * (run.bounds.high[axis] - run.bounds.low[axis]);
    *area = half_area(run.bounds.low, run.bounds.high);
    bool suits = true;
    for (uint32_t i = 0; i < count; i++)
        suits &= is_small(&sample[i], clusters->most_side);
    clusters->top_count = suits;
    if (suits)
        divide_top(clusters, 0, &run, 0);
    free(sample);
    return true;
}

// Returns whether all the boxes are small.
static bool find_ends(const Clusters *clusters, uint32_t first, uint16_t *ends) {
    const uint32_t count = (uint32_t)count_min(BLOCK, clusters->count - first);
    uint32_t indices[BLOCK];
    BvhBox boxes[BLOCK];
    for (uint32_t i = 0; i < BLOCK; i++)
        indices[i] = first + i;
    clusters->source.fill(clusters->source.context, indices, count, boxes);
    bool are_small = true;
    for (uint32_t i = 0; i < count; i++) {
        are_small &= is_small(&boxes[i], clusters->most_side);
        ends[i] = 0;
    }
    for (int depth = 0; depth < clusters->depth; depth++) {
        for (uint32_t i = 0; i < count; i++) {
            const TopNode *node = &clusters->top[ends[i]];
            const float center = boxes[i].low[node->axis] + boxes[i].high[node->axis];
            ends[i] = (uint16_t)(node->left + (center >= node->position));
        }
    }
    return are_small;
}

// Orders the items by cluster, or else empties the top. `ends` has room for one each.
static void sort_items(Clusters *clusters, uint16_t *ends) {
    bool suits = true;
#pragma omp parallel for reduction(&& : suits)
    for (uint32_t first = 0; first < clusters->count; first += BLOCK)
        suits = suits && find_ends(clusters, first, ends + first);
    TopNode *top = clusters->top;
    for (uint32_t i = 0; suits && i < clusters->count; i++)
        top[ends[i]].count++;
    for (uint32_t n = 0, end = 0; n < clusters->top_count; n++)
        top[n].first = end += top[n].count;
    for (uint32_t i = suits ? clusters->count : 0; i-- > 0;)
        clusters->order[--top[ends[i]].first] = i;
    clusters->top_count *= suits;
}

static bool build_cluster(const Clusters *clusters, Build build, uint32_t index) {
    const TopNode *end = &clusters->top[index];
    uint32_t *order = clusters->order + end->first;
    BvhBox *boxes = malloc(end->count * sizeof *boxes);
    if (!boxes)
        return false;
    prefer_huge_pages(boxes, end->count * sizeof *boxes);
    clusters->source.fill(clusters->source.context, order, end->count, boxes);
    const Run run = run_of(boxes, end->count);
    build.boxes = boxes;
    build.first_place = end->first;
#pragma omp taskgroup
    build_node(&build, index, &run, end->depth);
    for (uint32_t i = 0; i < end->count; i++)
        order[i] = bvh_box_index(&boxes[i]);
    free(boxes);
    return true;
}

static bool build_clusters(const Clusters *clusters, const Build *build, Error *error) {
    bool ok = true;
    *build->node_count = clusters->top_count;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (uint32_t n = 0; n < clusters->top_count; n++)
        ok = ok && (clusters->top[n].left != n || build_cluster(clusters, *build, n));
    for (uint32_t n = clusters->top_count; ok && n-- > 0;) {
        const uint32_t left = clusters->top[n].left;
        if (left == n)
            continue;
        const BinaryNode *pair = &build->nodes[left];
        build->nodes[n] = (BinaryNode){.first = left};
        for (int axis = 0; axis < 3; axis++) {
            build->nodes[n].low[axis] = fminf(pair[0].low[axis], pair[1].low[axis]);
            build->nodes[n].high[axis] = fmaxf(pair[0].high[axis], pair[1].high[axis]);
        }
    }
    return ok || FAIL_NO_MEMORY(error);
}

bool bvh_build_in_clusters(BoxSource source, uint32_t count, BvhOptions options, Bvh *bvh,
                           Error *error) {
    *bvh = (Bvh){0};
    if (count < 4 * CLUSTER_SIZE || options.builder != BUILDER_SAH || options.spare > 0)
        return true;
    Clusters clusters = {source, count, malloc(sizeof(TopNode) << (MOST_DEPTH + 1)),
                         .order = malloc(count * sizeof(uint32_t))};
    prefer_huge_pages(clusters.order, count * sizeof(uint32_t));
    atomic_uint node_count = 0;
    Build build = {options, .nodes = binary_nodes_allocate(count), &node_count};
    bool ok = ((clusters.top && clusters.order && build.nodes) || FAIL_NO_MEMORY(error)) &&
              plan_top(&clusters, &build.root_area, error);
    if (ok && clusters.top_count > 0)
        sort_items(&clusters, (uint16_t *)build.nodes);
    if (ok && clusters.top_count > 0)
        ok = build_clusters(&clusters, &build, error) &&
             flatten(build.nodes, node_count, clusters.order, options, bvh, error);
    free(clusters.top);
    free(clusters.order);
    free(build.nodes);
    return ok;
}
