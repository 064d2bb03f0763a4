// Collapses the binary tree into wide nodes, in one array with child indices.
#include "bvh/binary_tree.h"

#include "base/array.h"
#include "shared.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WIDTH = 16 };

typedef struct {
    const BinaryNode *tree;
    const BvhBox *boxes;
    BvhOptions options;
    Bvh *bvh;
} Flattening;

// Opens the largest inner child until the node is full. Returns the number of children.
static uint32_t gather_children(const Flattening *job, const BinaryNode *root,
                                const BinaryNode **children) {
    children[0] = root;
    uint32_t count = 1;
    while (count < job->options.node_width) {
        uint32_t largest = count;
        float largest_area = -1;
        for (uint32_t i = 0; i < count; i++) {
            const float area = half_area(children[i]->low, children[i]->high);
            if (children[i]->count == 0 && area > largest_area) {
                largest = i;
                largest_area = area;
            }
        }
        if (largest == count)
            break;
        children[largest] = &job->tree[children[largest]->first];
        children[count++] = children[largest] + 1;
    }
    return count;
}

static uint32_t add_leaf(const Flattening *job, const BinaryNode *leaf) {
    const uint32_t width = job->options.leaf_width;
    uint32_t *items = job->bvh->items + job->bvh->leaf_count * width;
    for (uint32_t i = 0; i < width; i++)
        items[i] = i < leaf->count ? bvh_box_index(&job->boxes[leaf->first + i]) : BVH_NO_ITEM;
    return (job->options.first_leaf + (uint32_t)job->bvh->leaf_count++) | LEAF_BIT;
}

// A NULL root gives a node with no children.
static uint32_t add_node(const Flattening *job, const BinaryNode *root, uint32_t depth) {
    // No ray meets a box that is inside out.
    static const BinaryNode absent = {
        {FAR_AWAY, FAR_AWAY, FAR_AWAY}, {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}, 0, 0};
    const size_t width = job->options.node_width;
    const size_t index = job->bvh->node_count++;
    uint32_t *rows = job->bvh->nodes + index * NODE_ROWS(width) * width;
    memset(rows, 0, NODE_ROWS(width) * width * sizeof *rows);
    job->bvh->depth = (uint32_t)count_max(job->bvh->depth, depth);

    const BinaryNode *children[MAX_WIDTH];
    const uint32_t count = root ? gather_children(job, root, children) : 0;
    for (size_t lane = 0; lane < width; lane++) {
        const BinaryNode *child = lane < count ? children[lane] : &absent;
        for (size_t axis = 0; axis < 3; axis++) {
            memcpy(&rows[2 * axis * width + lane], &child->low[axis], sizeof *rows);
            memcpy(&rows[(2 * axis + 1) * width + lane], &child->high[axis], sizeof *rows);
        }
        if (lane < count) {
            rows[NODE_CHILD_ROW * width + lane] =
                child->count ? add_leaf(job, child) : add_node(job, child, depth + 1);
        }
    }
    return job->options.first_node + (uint32_t)index;
}

bool flatten(const BinaryNode *tree, size_t node_count, const BvhBox *boxes, BvhOptions options,
             Bvh *bvh, Error *error) {
    // The number of leaves, which also bounds the number of wide nodes.
    const size_t most = node_count / 2 + 1;
    *bvh = (Bvh){
        .nodes =
            malloc(most * NODE_ROWS(options.node_width) * options.node_width * sizeof(uint32_t)),
        .items = malloc(most * options.leaf_width * sizeof(uint32_t)),
    };
    if (!bvh->nodes || !bvh->items) {
        bvh_free(bvh);
        return FAIL_NO_MEMORY(error);
    }
    const Flattening job = {tree, boxes, options, bvh};
    add_node(&job, node_count ? tree : NULL, 1);
    return true;
}
