// What the steps of a build share: the binary tree, and runs of boxes to split.
#pragma once

#include "bvh/bvh.h"

#include <math.h>

typedef struct {
    float low[3], high[3];
    uint32_t first; // the left child, with the right one after it; in a leaf, the first box
    uint32_t count; // of boxes in a leaf, and 0 in other nodes
} BinaryNode;

typedef struct {
    BvhBox *boxes;
    uint32_t count;
    BvhBox bounds;
    BvhBox centers; // the bounds of low + high
} Run;

// Each reorders a run of two or more boxes and divides it in two, neither of them empty.
void split_at_median(const Run *run, int axis, Run halves[2]);
// Returns false, with nothing moved, if the centres coincide.
bool split_by_sah(const Run *run, uint32_t leaf_width, Run halves[2]);

// The root is the first node. An empty tree is one leaf of no boxes, with `node_count` 0.
bool flatten(const BinaryNode *tree, size_t node_count, const uint32_t *order, BvhOptions options,
             Bvh *bvh, Error *error);

// Runs at least this long are worth sharing between threads.
enum { PARALLEL_RUN = 4096 };

static inline BvhBox box_empty(void) {
    return (BvhBox){{INFINITY, INFINITY, INFINITY, INFINITY},
                    {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
}

static inline void box_include(BvhBox *restrict box, const float *restrict low,
                               const float *restrict high) {
#pragma omp simd
    for (int axis = 0; axis < 4; axis++) {
        box->low[axis] = box->low[axis] < low[axis] ? box->low[axis] : low[axis];
        box->high[axis] = box->high[axis] > high[axis] ? box->high[axis] : high[axis];
    }
}

static inline float half_area(const float *low, const float *high) {
    const float x = high[0] - low[0];
    const float y = high[1] - low[1];
    const float z = high[2] - low[2];
    return x * y + y * z + z * x;
}

static inline Run run_of(BvhBox *boxes, uint32_t count) {
    BvhBox bounds = box_empty();
    BvhBox centers = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        float center[4];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++)
            center[axis] = boxes[i].low[axis] + boxes[i].high[axis];
        box_include(&bounds, boxes[i].low, boxes[i].high);
        box_include(&centers, center, center);
    }
    return (Run){boxes, count, bounds, centers};
}

static inline void run_divide(const Run *run, uint32_t left_count, Run halves[2]) {
    halves[0] = run_of(run->boxes, left_count);
    halves[1] = run_of(run->boxes + left_count, run->count - left_count);
}

static inline void box_swap(BvhBox *a, BvhBox *b) {
    const BvhBox held = *a;
    *a = *b;
    *b = held;
}
