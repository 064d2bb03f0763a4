// Collapses the binary tree into wide nodes, in one array with child indices.
#include "bvh/binary_tree.h"

#include "base/array.h"
#include "shared.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 16 };
_Static_assert(BVH_MAX_ITEMS < LEAF_INDEX_MASK, "a reference can name any leaf");

typedef struct {
    const BinaryNode *tree;
    const uint32_t *order;
    BvhOptions options;
    Bvh *bvh;
    float *costs; // node_width for each inner node
} Flattening;

// A subtree's costs, one for each number of lanes that it may take in its parent. With one lane it
// is a wide node of its own, which a ray visits in proportion to its area.
// Leaves cost the same however they are gathered, so they share the first row, of zeros.
static float *costs_of(const Flattening *job, const BinaryNode *node) {
    return job->costs + (size_t)(node->count ? 0 : node->first / 2 + 1) * job->options.node_width;
}

// The cheapest share of `lanes` for the left child.
static uint32_t best_share(const float *left, const float *right, uint32_t lanes) {
    uint32_t best = 1;
    for (uint32_t share = 2; share < lanes; share++) {
        if (left[share - 1] + right[lanes - share - 1] < left[best - 1] + right[lanes - best - 1])
            best = share;
    }
    return best;
}

// The dynamic programme of Ylitie, Karras and Laine (2017).
static void find_costs(const Flattening *job, const BinaryNode *node, int forks) {
    if (node->count)
        return;
    const BinaryNode *children = &job->tree[node->first];
    if (forks > 0) {
#pragma omp task
        find_costs(job, &children[0], forks - 1);
        find_costs(job, &children[1], forks - 1);
#pragma omp taskwait
    } else {
        find_costs(job, &children[0], 0);
        find_costs(job, &children[1], 0);
    }
    const uint32_t width = job->options.node_width;
    const float *left = costs_of(job, &children[0]);
    const float *right = costs_of(job, &children[1]);
    float opened[MAX_WIDTH];
    for (uint32_t i = 1; i < width; i++)
        opened[i] = INFINITY;
    for (uint32_t i = 0; i + 1 < width; i++) {
        for (uint32_t j = i + 1; j < width; j++)
            opened[j] =
                left[i] + right[j - i - 1] < opened[j] ? left[i] + right[j - i - 1] : opened[j];
    }
    float *costs = costs_of(job, node);
    costs[0] = half_area(node->low, node->high) + opened[width - 1];
    for (uint32_t i = 1; i < width; i++)
        costs[i] = opened[i] < costs[0] ? opened[i] : costs[0];
}

// Opens the node, and spreads what is under it over at most `lanes`. Returns how many it took.
static uint32_t gather_children(const Flattening *job, const BinaryNode *node, uint32_t lanes,
                                const BinaryNode **children) {
    if (node->count || lanes == 1) {
        children[0] = node;
        return 1;
    }
    const BinaryNode *pair = &job->tree[node->first];
    const uint32_t share = best_share(costs_of(job, &pair[0]), costs_of(job, &pair[1]), lanes);
    const uint32_t taken = gather_children(job, &pair[0], share, children);
    return taken + gather_children(job, &pair[1], lanes - taken, children + taken);
}

static uint32_t add_leaf(const Flattening *job, const BinaryNode *leaf) {
    const uint32_t width = job->options.leaf_width;
    uint32_t *items = job->bvh->items + job->bvh->leaf_count * width;
    for (uint32_t i = 0; i < width; i++)
        items[i] = i < leaf->count ? job->order[leaf->first + i] : BVH_NO_ITEM;
    return (job->options.first_leaf + (uint32_t)job->bvh->leaf_count++) | LEAF_BIT;
}

// A NULL root gives a node with no children.
static uint32_t add_node(const Flattening *job, const BinaryNode *root, uint32_t depth) {
    // No ray meets a box that is inside out.
    static const BinaryNode absent = {
        {FAR_AWAY, FAR_AWAY, FAR_AWAY}, {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}, 0, 0};
    const size_t width = job->options.node_width;
    const size_t index = job->bvh->node_count++;
    uint32_t *rows = job->bvh->nodes + index * NODE_ROWS(width, false) * width;
    memset(rows, 0, NODE_ROWS(width, false) * width * sizeof *rows);
    job->bvh->depth = (uint32_t)count_max(job->bvh->depth, depth);

    const BinaryNode *children[MAX_WIDTH];
    const uint32_t count = root ? gather_children(job, root, job->options.node_width, children) : 0;
    for (size_t lane = 0; lane < width; lane++) {
        const BinaryNode *child = lane < count ? children[lane] : &absent;
        for (size_t axis = 0; axis < 3; axis++) {
            memcpy(&rows[2 * axis * width + lane], &child->low[axis], sizeof *rows);
            memcpy(&rows[(2 * axis + 1) * width + lane], &child->high[axis], sizeof *rows);
        }
        if (lane < count) {
            rows[NODE_CHILD_ROW(width, false) * width + lane] =
                child->count ? add_leaf(job, child) : add_node(job, child, depth + 1);
        }
    }
    return job->options.first_node + (uint32_t)index;
}

bool flatten(const BinaryNode *tree, size_t node_count, const uint32_t *order, BvhOptions options,
             Bvh *bvh, Error *error) {
    // The number of leaves, which also bounds the number of wide nodes.
    const size_t most = node_count / 2 + 1;
    *bvh = (Bvh){
        .nodes = malloc(most * NODE_ROWS(options.node_width, false) * options.node_width *
                        sizeof(uint32_t)),
        .items = malloc(most * options.leaf_width * sizeof(uint32_t)),
    };
    // A binary tree has nothing to choose, and its costs stay untouched.
    const Flattening job = {tree, order, options, bvh,
                            calloc(most * options.node_width, sizeof(float))};
    const bool ok = (bvh->nodes && bvh->items && job.costs) || FAIL_NO_MEMORY(error);
    prefer_huge_pages(bvh->items, most * options.leaf_width * sizeof(uint32_t));
    if (ok && node_count && options.node_width > 2) {
        prefer_huge_pages(job.costs, most * options.node_width * sizeof(float));
#pragma omp parallel if (node_count > PARALLEL_RUN)
#pragma omp single
        find_costs(&job, tree, node_count > PARALLEL_RUN ? 8 : 0);
    }
    if (ok)
        add_node(&job, node_count ? tree : NULL, 1);
    else
        bvh_free(bvh);
    free(job.costs);
    return ok;
}

uint32_t bvh_dominant_leaf(const Bvh *bvh, uint32_t width, uint32_t *lane) {
    float planes[6 * MAX_WIDTH];
    memcpy(planes, bvh->nodes, 6 * sizeof *planes * width);
    float largest = 0;
    float total = 0;
    for (uint32_t i = 0; i < width && planes[i] <= planes[width + i]; i++) {
        const float *p = planes + i;
        const size_t w = width;
        const float area =
            half_area((float[]){p[0], p[2 * w], p[4 * w]}, (float[]){p[w], p[3 * w], p[5 * w]});
        total += area;
        *lane = area > largest ? i : *lane;
        largest = fmaxf(largest, area);
    }
    const uint32_t child = bvh->nodes[NODE_CHILD_ROW(width, false) * width + *lane];
    return 2 * largest > total && child & LEAF_BIT ? child & LEAF_INDEX_MASK : BVH_NO_ITEM;
}

void bvh_drop_root_lane(Bvh *bvh, uint32_t width, uint32_t lane) {
    for (size_t row = 0; row <= NODE_CHILD_ROW(width, false); row++) {
        uint32_t *lanes = bvh->nodes + row * width;
        const float absent = row % 2 ? -FAR_AWAY : FAR_AWAY;
        memmove(lanes + lane, lanes + lane + 1, (width - lane - 1) * sizeof *lanes);
        memcpy(lanes + width - 1, &absent, sizeof absent);
    }
}
