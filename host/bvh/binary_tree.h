// What the steps of a build share: the binary tree, and runs of boxes to split.
#pragma once

#include "bvh/bvh.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    float low[3], high[3];
    uint32_t first; // the left child, with the right one after it; in a leaf, the first box
    uint32_t count; // of boxes in a leaf, and 0 in other nodes
} BinaryNode;

typedef struct {
    BvhBox *boxes;
    uint32_t count;
    uint32_t spare; // free places after the boxes, for spatial splits
    float largest;  // side of any box
    BvhBox bounds;
    BvhBox centers; // the bounds of low + high
} Run;

typedef struct {
    BvhOptions options;
    const BvhBox *boxes;
    BinaryNode *nodes;
    atomic_uint *node_count;
    float root_area;
    uint32_t first_place; // of these boxes, in the order of all
} Build;

BinaryNode *binary_nodes_allocate(size_t places);
// It may leave OpenMP tasks running.
void build_node(const Build *build, uint32_t index, const Run *run, int depth);

// Each reorders a run of two or more boxes and divides it in two, neither of them empty.
void split_at_median(const Run *run, int axis, Run halves[2]);
typedef struct {
    float cost; // infinite if the centres coincide
    int axis, first_right_bin;
    float overlap; // of the two sides along the axis, as a share of the run
} ObjectCut;
ObjectCut cheapest_object_cut(const Run *run, uint32_t leaf_width);
void split_objects(const Run *run, ObjectCut cut, Run halves[2]);

typedef struct {
    float cost;
    int axis;
    float position;
} SpaceCut;
SpaceCut cheapest_space_cut(const Run *run, uint32_t leaf_width);
// Returns false, with nothing moved, if there is no room or no gain.
bool split_space(const Run *run, SpaceCut cut, Clipper clipper, Run halves[2]);
// Keeps a clipped part within the whole, with its index. Returns whether anything is left.
bool box_narrow(BvhBox *part, const BvhBox *whole);

// Fills costs[n] with the cost of the first n + 1 bins, which lie `step` apart. It is NaN while
// they are empty.
void sweep_costs(const BvhBox *bounds, const uint32_t *counts, int step, int length,
                 uint32_t leaf_width, float *costs);

// The root is the first node. An empty tree is one leaf of no boxes, with `node_count` 0.
bool flatten(const BinaryNode *tree, size_t node_count, const uint32_t *order, BvhOptions options,
             Bvh *bvh, Error *error);

// Returns the number of a node's children. Unless it is compressed, `planes` gets its six rows.
size_t bvh_node_planes(const uint32_t *node, size_t width, bool is_compressed, float *planes);
// Writes all of a compressed node but its references.
void bvh_compress_planes(const float *planes, size_t width, size_t count, void *node);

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

static inline int longest_axis(const BvhBox *box) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box->high[axis] - box->low[axis] > box->high[longest] - box->low[longest])
            longest = axis;
    }
    return longest;
}

static inline float half_area(const float *low, const float *high) {
    const float x = high[0] - low[0];
    const float y = high[1] - low[1];
    const float z = high[2] - low[2];
    return x * y + y * z + z * x;
}

// Scaled down, since a huge box times a large count would overflow.
static inline float leaves_cost(const BvhBox *bounds, uint32_t leaves) {
    return half_area(bounds->low, bounds->high) * ((float)leaves * 0x1p-10F);
}

static inline Run run_of(BvhBox *boxes, uint32_t count) {
    BvhBox bounds = box_empty();
    BvhBox centers = box_empty();
    float sides[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        float center[4];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++) {
            const float side = boxes[i].high[axis] - boxes[i].low[axis];
            sides[axis] = sides[axis] > side ? sides[axis] : side;
            center[axis] = boxes[i].low[axis] + boxes[i].high[axis];
        }
        box_include(&bounds, boxes[i].low, boxes[i].high);
        box_include(&centers, center, center);
    }
    const float largest = sides[0] > sides[1] ? sides[0] : sides[1];
    return (Run){boxes, count, 0, largest > sides[2] ? largest : sides[2], bounds, centers};
}

// Each half gets its share of the spare places.
static inline void run_divide(const Run *run, uint32_t left_count, Run halves[2]) {
    const uint32_t right_count = run->count - left_count;
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a run that is split has two boxes or more.
    const uint32_t gap = (uint32_t)((uint64_t)run->spare * left_count / run->count);
    BvhBox *right = run->boxes + left_count;
    const uint32_t moved = gap < right_count ? gap : right_count;
    memcpy(right + gap + right_count - moved, right, moved * sizeof *right);
    halves[0] = run_of(run->boxes, left_count);
    halves[1] = run_of(right + gap, right_count);
    halves[0].spare = gap;
    halves[1].spare = run->spare - gap;
}

static inline void box_swap(BvhBox *a, BvhBox *b) {
    const BvhBox held = *a;
    *a = *b;
    *b = held;
}
