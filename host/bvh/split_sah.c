// The binned surface area heuristic: Wald, "On fast Construction of SAH-based Bounding Volume
// Hierarchies" (2007). A leaf is tested whole, so cost is counted in leaves, not in boxes.
#include "bvh/binary_tree.h"

#include "base/array.h"

#include <float.h>

enum { MAX_BINS = 32, BOXES_PER_TASK = 8 * PARALLEL_RUN };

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

typedef struct {
    float cost;
    int axis;
    int first_right_bin;
} Cut;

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

static void bins_fill(Bins *bins, const Grid *grid, const BvhBox *boxes, uint32_t count) {
    if (count > BOXES_PER_TASK) {
        Bins other;
#pragma omp task shared(other)
        bins_fill(&other, grid, boxes, count / 2);
        bins_fill(bins, grid, boxes + count / 2, count - count / 2);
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
    for (uint32_t i = 0; i < count; i++) {
        const BvhBox box = boxes[i];
        int bin[4];
#pragma omp simd
        for (int axis = 0; axis < 4; axis++)
            bin[axis] = grid_bin(grid, &box, axis);
        for (int axis = 0; axis < 3; axis++) {
            box_include(&bins->bounds[axis][bin[axis]], box.low, box.high);
            bins->counts[axis][bin[axis]]++;
        }
    }
}

// Fills costs[n] with the cost of the first n + 1 bins, counted from `first` in steps of `step`.
static void sweep(const Bins *bins, int axis, int first, int step, int length, int leaf_shift,
                  float *costs) {
    BvhBox bounds = box_empty();
    uint32_t count = 0;
    for (int n = 0, bin = first; n < length; n++, bin += step) {
        box_include(&bounds, bins->bounds[axis][bin].low, bins->bounds[axis][bin].high);
        count += bins->counts[axis][bin];
        const uint32_t leaves = (count + (1U << leaf_shift) - 1) >> leaf_shift;
        // Scaled down, since a huge box times a large count would overflow.
        costs[n] = count ? half_area(bounds.low, bounds.high) * ((float)leaves * 0x1p-10F) : NAN;
    }
}

static Cut cheapest_cut(const Bins *bins, int count, uint32_t leaf_width) {
    const int leaf_shift = __builtin_ctz(leaf_width);
    Cut best = {INFINITY, -1, 0};
    for (int axis = 0; axis < 3; axis++) {
        float left[MAX_BINS];
        float right[MAX_BINS];
        sweep(bins, axis, 0, 1, count - 1, leaf_shift, left);
        sweep(bins, axis, count - 1, -1, count - 1, leaf_shift, right);
        for (int bin = 1; bin < count; bin++) {
            const float cost = left[bin - 1] + right[count - 1 - bin];
            if (cost < best.cost)
                best = (Cut){cost, axis, bin};
        }
    }
    return best;
}

bool split_by_sah(const Run *run, uint32_t leaf_width, Run halves[2]) {
    const Grid grid = grid_over(run);
    Bins bins;
    bins_fill(&bins, &grid, run->boxes, run->count);
    const Cut cut = cheapest_cut(&bins, grid.count, leaf_width);
    if (cut.axis < 0)
        return false;

    // Swapping every box is quicker than a branch that goes either way at random.
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        const bool is_left = grid_bin(&grid, &run->boxes[i], cut.axis) < cut.first_right_bin;
        box_swap(&run->boxes[i], &run->boxes[left_count]);
        left_count += is_left;
    }
    run_divide(run, left_count, halves);
    return true;
}
