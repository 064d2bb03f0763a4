// The binned surface area heuristic: Wald, "On fast Construction of SAH-based Bounding Volume
// Hierarchies" (2007). A leaf is tested whole, so cost is counted in leaves, not in boxes.
#include "bvh/binary_tree.h"

#include "base/array.h"

#include <float.h>

enum { MAX_BINS = 32, SAMPLE_SIZE = 512, BOXES_PER_TASK = 8 * PARALLEL_RUN };

// Maps a box's centre to a bin on each axis.
typedef struct {
    _Alignas(16) float start[4];
    float scale[4];
    int count;
} Grid;

typedef struct {
    BvhBox bounds[3][MAX_BINS];
    uint32_t counts[3][MAX_BINS];
} Bins;

static Grid grid_over(const Run *run) {
    Grid grid = {.count = (int)count_min(MAX_BINS, 4 + run->count / 4)};
    for (int axis = 0; axis < 3; axis++) {
        const float extent = run->centers.high[axis] - run->centers.low[axis];
        grid.start[axis] = run->centers.low[axis];
        // Just under the count, so that the last centre falls in the last bin.
        grid.scale[axis] = extent > FLT_MIN * MAX_BINS ? 0.999F * (float)grid.count / extent : 0;
    }
    return grid;
}

static inline int grid_bin(const Grid *grid, const BvhBox *box, int axis) {
    return (int)((box->low[axis] + box->high[axis] - grid->start[axis]) * grid->scale[axis]);
}

static void bins_merge(Bins *bins, const Bins *other, int count) {
    for (int axis = 0; axis < 3; axis++) {
        for (int bin = 0; bin < count; bin++) {
            const BvhBox *bounds = &other->bounds[axis][bin];
            box_include(&bins->bounds[axis][bin], bounds->low, bounds->high);
            bins->counts[axis][bin] += other->counts[axis][bin];
        }
    }
}

static void bins_fill(Bins *bins, const Grid *grid, const BvhBox *boxes, uint32_t count,
                      uint32_t stride) {
    if (count / stride > BOXES_PER_TASK) {
        Bins other;
#pragma omp task shared(other)
        bins_fill(&other, grid, boxes, count / 2, stride);
        bins_fill(bins, grid, boxes + count / 2, count - count / 2, stride);
#pragma omp taskwait
        bins_merge(bins, &other, grid->count);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int bin = 0; bin < grid->count; bin++) {
            bins->bounds[axis][bin] = box_empty();
            bins->counts[axis][bin] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i += stride) {
        const BvhBox box = boxes[i];
        int bin[4];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++)
            bin[axis] = grid_bin(grid, &box, axis);
        for (int axis = 0; axis < 3; axis++) {
            box_include(&bins->bounds[axis][bin[axis]], box.low, box.high);
            bins->counts[axis][bin[axis]] += stride;
        }
    }
}

void sweep_costs(const BvhBox *bounds, const uint32_t *counts, int step, int length,
                 uint32_t leaf_width, float *costs) {
    const int leaf_shift = __builtin_ctz(leaf_width);
    BvhBox all = box_empty();
    uint32_t count = 0;
    for (int n = 0, bin = 0; n < length; n++, bin += step) {
        box_include(&all, bounds[bin].low, bounds[bin].high);
        count += counts[bin];
        costs[n] = count ? leaves_cost(&all, (count + leaf_width - 1) >> leaf_shift) : NAN;
    }
}

static float overlap_share(const Run *run, const Bins *bins, int count, ObjectCut cut) {
    float left_end = -INFINITY;
    float right_start = INFINITY;
    for (int bin = 0; bin < count; bin++) {
        const BvhBox *bounds = &bins->bounds[cut.axis][bin];
        if (bin < cut.first_right_bin)
            left_end = bounds->high[cut.axis] > left_end ? bounds->high[cut.axis] : left_end;
        else
            right_start = bounds->low[cut.axis] < right_start ? bounds->low[cut.axis] : right_start;
    }
    return (left_end - right_start) / (run->bounds.high[cut.axis] - run->bounds.low[cut.axis]);
}

static ObjectCut cut_by_sample(const Run *run, uint32_t leaf_width, uint32_t stride) {
    const Grid grid = grid_over(run);
    Bins bins;
    bins_fill(&bins, &grid, run->boxes, run->count, stride);
    const int last = grid.count - 1;
    ObjectCut best = {INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float left[MAX_BINS];
        float right[MAX_BINS];
        sweep_costs(bins.bounds[axis], bins.counts[axis], 1, last, leaf_width, left);
        sweep_costs(bins.bounds[axis] + last, bins.counts[axis] + last, -1, last, leaf_width,
                    right);
        for (int bin = 1; bin <= last; bin++) {
            const float cost = left[bin - 1] + right[last - bin];
            if (cost < best.cost)
                best = (ObjectCut){cost, axis, bin};
        }
    }
    if (run->spare)
        best.overlap = overlap_share(run, &bins, grid.count, best);
    return best;
}

ObjectCut cheapest_object_cut(const Run *run, uint32_t leaf_width) {
    // Among many small boxes, a sample finds as good a cut. It could overlook a large one.
    const bool are_small = run->largest < 0.1F * (run->bounds.high[longest_axis(&run->bounds)] -
                                                  run->bounds.low[longest_axis(&run->bounds)]);
    const uint32_t stride = are_small ? run->count / SAMPLE_SIZE | 1 : 1;
    const ObjectCut cut = cut_by_sample(run, leaf_width, stride);
    return cut.cost < INFINITY || stride == 1 ? cut : cut_by_sample(run, leaf_width, 1);
}

void split_objects(const Run *run, ObjectCut cut, Run halves[2]) {
    const Grid grid = grid_over(run);
    // Swapping every box is quicker than a branch that goes either way at random.
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const bool is_left = grid_bin(&grid, &run->boxes[i], cut.axis) < cut.first_right_bin;
        box_swap(&run->boxes[i], &run->boxes[left_count]);
        left_count += is_left;
    }
    run_divide(run, left_count, halves);
}
