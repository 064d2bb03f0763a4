// Boxes in, flat nodes out. A binary tree is built recursively, then collapsed to the node width.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { BUILDER_SAH, BUILDER_MEDIAN } Builder;

// The fourth components carry the item's index, so that a box is two SIMD registers.
typedef struct {
    _Alignas(16) float low[4];
    float high[4];
} BvhBox;

// The index is kept as two small whole floats: its raw bits would be slow denormal numbers.
static inline void bvh_box_set_index(BvhBox *box, uint32_t index) {
    box->low[3] = (float)(index >> 16);
    box->high[3] = (float)(index & 0xFFFF);
}

static inline uint32_t bvh_box_index(const BvhBox *box) {
    return (uint32_t)box->low[3] << 16 | (uint32_t)box->high[3];
}

// Gives the boxes of an item's parts below and above a plane. Either may be inside out.
typedef struct {
    void (*clip)(const void *context, uint32_t index, int axis, float position, BvhBox parts[2]);
    const void *context;
} Clipper;

typedef struct {
    Builder builder;
    uint32_t node_width; // 2, 4, 8 or 16
    uint32_t leaf_width; // 1, 2, 4, 8 or 16
    uint64_t seed;       // of the median builder's axes
    // Added to the references, so that several trees can share one array.
    uint32_t first_node, first_leaf;
    // With zeroed places to spare after the boxes, the SAH may put an item in several leaves.
    uint32_t spare;
    Clipper clipper;
} BvhOptions;

#define BVH_NO_ITEM UINT32_MAX
#define BVH_MAX_ITEMS 500000000U

typedef struct {
    uint32_t *nodes; // laid out as shared.h says; the root is the first
    size_t node_count;
    uint32_t *items; // leaf_width indices for each leaf, padded with BVH_NO_ITEM
    size_t leaf_count;
    uint32_t depth; // levels of nodes, at most TREE_MAX_DEPTH
} Bvh;

// Where slivers crowd the boxes, replaces these by more and smaller ones, with no spare places.
bool bvh_cut_slivers(BvhBox **boxes, uint32_t *count, BvhOptions *options, Error *error);

// Takes over the boxes, which come from malloc. The result does not depend on the number of
// threads.
bool bvh_build(BvhBox *boxes, uint32_t count, BvhOptions options, Bvh *bvh, Error *error);

// Gives the boxes of the items with these indices. It is called on several threads.
typedef struct {
    void (*fill)(const void *context, const uint32_t *indices, size_t count, BvhBox *boxes);
    const void *context;
} BoxSource;

// The same, in a fraction of the memory. It leaves the tree without nodes unless the items are very
// many and all small.
bool bvh_build_in_clusters(BoxSource source, uint32_t count, BvhOptions options, Bvh *bvh,
                           Error *error);
void bvh_free(Bvh *bvh);
// Writes the nodes in their compressed form. `width` is at least 4.
void bvh_compress(const Bvh *bvh, uint32_t width, void *nodes);

// A leaf in the root with more area than all its other lanes, or BVH_NO_ITEM.
uint32_t bvh_dominant_leaf(const Bvh *bvh, uint32_t width, uint32_t *lane);
void bvh_drop_root_lane(Bvh *bvh, uint32_t width, uint32_t lane);

// The areas of a tree's boxes, with which the work of a ray grows.
typedef struct {
    double area, root_area;
} BvhCost;

BvhCost bvh_cost(const Bvh *bvh, uint32_t width);

// A tree within an array of nodes.
typedef struct {
    void *nodes;
    uint32_t width;
    bool is_compressed;
    uint32_t root, count;
} FlatTree;

// For a leaf whose box stays, in a tree that is not compressed.
#define BVH_SAME_BOX ((BvhBox){{NAN}})
// Gives each node the boxes of what is now under it. `node_boxes` has room for one each.
BvhCost bvh_refit(FlatTree tree, const BvhBox *leaf_boxes, BvhBox *node_boxes);
// Copies its nodes from another place in another array.
void bvh_move(FlatTree tree, const void *old_nodes, uint32_t old_root);
