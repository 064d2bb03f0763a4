// Changes to a tree that is flat already.
#include "bvh/binary_tree.h"

#include "shared.h"

enum { MAX_WIDTH = 16 };

static uint32_t *node_at(FlatTree tree, size_t index) {
    return (uint32_t *)tree.nodes + index * NODE_ROWS(tree.width, tree.is_compressed) * tree.width;
}

static uint32_t *children_of(FlatTree tree, uint32_t *node) {
    return node + (size_t)NODE_CHILD_ROW(tree.width, tree.is_compressed) * tree.width;
}

static BvhBox lane_box(const float *planes, size_t width, size_t lane) {
    BvhBox box = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        box.low[axis] = planes[2 * axis * width + lane];
        box.high[axis] = planes[(2 * axis + 1) * width + lane];
    }
    return box;
}

// A leaf in the root is left out, since a ground would outweigh all the rest.
static void add_cost(BvhCost *cost, BvhBox *root, const BvhBox *box, bool is_in_root,
                     uint32_t child) {
    if (is_in_root && child & LEAF_BIT)
        return;
    cost->area += half_area(box->low, box->high);
    if (is_in_root) {
        box_include(root, box->low, box->high);
        cost->root_area = half_area(root->low, root->high);
    }
}

BvhCost bvh_cost(const Bvh *bvh, uint32_t width) {
    const FlatTree tree = {bvh->nodes, width};
    BvhCost cost = {0};
    BvhBox root = box_empty();
    for (size_t index = 0; index < bvh->node_count; index++) {
        uint32_t *node = node_at(tree, index);
        float planes[6 * MAX_WIDTH];
        for (size_t lane = 0, count = bvh_node_planes(node, width, false, planes); lane < count;
             lane++) {
            const BvhBox box = lane_box(planes, width, lane);
            add_cost(&cost, &root, &box, index == 0, children_of(tree, node)[lane]);
        }
    }
    return cost;
}

// A node comes before its children, so going backward finds their boxes ready.
BvhCost bvh_refit(FlatTree tree, const BvhBox *leaf_boxes, BvhBox *node_boxes) {
    const size_t width = tree.width;
    BvhCost cost = {0};
    BvhBox root = box_empty();
    for (size_t index = tree.count; index-- > 0;) {
        uint32_t *node = node_at(tree, tree.root + index);
        const uint32_t *children = children_of(tree, node);
        float planes[6 * MAX_WIDTH];
        const size_t count = bvh_node_planes(node, width, tree.is_compressed, planes);
        node_boxes[index] = box_empty();
        for (size_t lane = 0; lane < count; lane++) {
            BvhBox box = children[lane] & LEAF_BIT ? leaf_boxes[children[lane] & LEAF_INDEX_MASK]
                                                   : node_boxes[children[lane] - tree.root];
            if (isnan(box.low[0]))
                box = lane_box(planes, width, lane);
            for (size_t axis = 0; axis < 3; axis++) {
                planes[2 * axis * width + lane] = box.low[axis];
                planes[(2 * axis + 1) * width + lane] = box.high[axis];
            }
            box_include(&node_boxes[index], box.low, box.high);
            add_cost(&cost, &root, &box, index == 0, children[lane]);
        }
        if (tree.is_compressed)
            bvh_compress_planes(planes, width, count, node);
        else
            memcpy(node, planes, 6 * sizeof *planes * width);
    }
    return cost;
}

void bvh_move(FlatTree tree, const void *old_nodes, uint32_t old_root) {
    FlatTree old = tree;
    old.nodes = (void *)old_nodes;
    memcpy(node_at(tree, tree.root), node_at(old, old_root),
           (size_t)(node_at(tree, tree.count) - node_at(tree, 0)) * sizeof(uint32_t));
    for (size_t index = tree.root; index < tree.root + tree.count; index++) {
        uint32_t *children = children_of(tree, node_at(tree, index));
        // A spare lane has 0, which is no node's child.
        for (size_t lane = 0; lane < tree.width; lane++)
            children[lane] +=
                children[lane] == 0 || children[lane] & LEAF_BIT ? 0 : tree.root - old_root;
    }
}
