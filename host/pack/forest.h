// Building and refitting the trees of one shape.
#pragma once

#include "pack/packing.h"

// Changes whenever the trees could not be refitted.
uint64_t forest_structure(const Packing *job, int shape);

// Leaves in `bvhs` a tree for each of the forest's, with nodes that start at its `first_node`. Free
// them with forest_free_bvhs, even if this fails.
bool forest_build(const Packing *job, int shape, Bvh **bvhs, Error *error);
void forest_free_bvhs(const Forest *forest, Bvh *bvhs);

// `is_good` tells whether it is still nearly as fast as new trees would be.
bool forest_refit(const Packing *job, int shape, bool *is_good, Error *error);

static inline size_t node_bytes(const Layout *layout) {
    return (size_t)NODE_ROWS(layout->node_width, layout->compresses_nodes) * layout->node_width *
           sizeof(float);
}
