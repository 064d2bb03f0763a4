// Spatial splits: Stich, Friedrich and Dietrich, "Spatial Splits in Bounding Volume Hierarchies"
// (2009). A plane divides the run, and an item that lies across it goes to both sides, clipped.
#include "bvh/binary_tree.h"

#include "base/array.h"

enum { SLABS = 16 };

typedef struct {
    BvhBox bounds[SLABS];
    uint32_t entries[SLABS], exits[SLABS];
} Slabs;

static float plane_position(const Run *run, int axis, int plane) {
    const float low = run->bounds.low[axis];
    return low + (run->bounds.high[axis] - low) * ((float)plane / SLABS);
}

// Boxes stand in for the items here, which is far quicker than clipping them to each slab.
static void slabs_fill(Slabs *slabs, const Run *run, int axis) {
    for (int i = 0; i < SLABS; i++) {
        slabs->bounds[i] = box_empty();
        slabs->entries[i] = slabs->exits[i] = 0;
    }
    const float start = run->bounds.low[axis];
    const float scale = 0.99999F * SLABS / (run->bounds.high[axis] - start);
    for (const BvhBox *box = run->boxes; box < run->boxes + run->count; box++) {
        const int first = (int)((box->low[axis] - start) * scale);
        const int last = (int)((box->high[axis] - start) * scale);
        slabs->entries[first]++;
        slabs->exits[last]++;
        for (int i = first; i <= last; i++)
            box_include(&slabs->bounds[i], box->low, box->high);
    }
    for (int i = 0; i < SLABS; i++) {
        BvhBox *bounds = &slabs->bounds[i];
        bounds->low[axis] = fmaxf(bounds->low[axis], plane_position(run, axis, i));
        bounds->high[axis] = fminf(bounds->high[axis], plane_position(run, axis, i + 1));
    }
}

SpaceCut cheapest_space_cut(const Run *run, uint32_t leaf_width) {
    SpaceCut best = {INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        if (!(run->bounds.high[axis] - run->bounds.low[axis] > 1e-30F))
            continue;
        Slabs slabs;
        slabs_fill(&slabs, run, axis);
        float left[SLABS];
        float right[SLABS];
        sweep_costs(slabs.bounds, slabs.entries, 1, SLABS - 1, leaf_width, left);
        sweep_costs(slabs.bounds + SLABS - 1, slabs.exits + SLABS - 1, -1, SLABS - 1, leaf_width,
                    right);
        for (int plane = 1; plane < SLABS; plane++) {
            const float cost = left[plane - 1] + right[SLABS - 1 - plane];
            if (cost < best.cost)
                best = (SpaceCut){cost, axis, plane_position(run, axis, plane)};
        }
    }
    return best;
}

bool box_narrow(BvhBox *part, const BvhBox *whole) {
    bool is_solid = true;
    for (int axis = 0; axis < 3; axis++) {
        part->low[axis] = fmaxf(part->low[axis], whole->low[axis]);
        part->high[axis] = fminf(part->high[axis], whole->high[axis]);
        is_solid &= part->low[axis] <= part->high[axis];
    }
    bvh_box_set_index(part, bvh_box_index(whole));
    return is_solid;
}

static bool lies_across(const BvhBox *box, SpaceCut cut) {
    return box->low[cut.axis] < cut.position && box->high[cut.axis] > cut.position;
}

bool split_space(const Run *run, SpaceCut cut, Clipper clipper, Run halves[2]) {
    uint32_t across = 0;
    uint32_t below = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        across += lies_across(&run->boxes[i], cut);
        below += run->boxes[i].high[cut.axis] <= cut.position;
    }
    if (across > run->spare || below == 0 || below + across == run->count)
        return false;

    uint32_t count = run->count;
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        BvhBox *box = &run->boxes[i];
        bool is_left = box->high[cut.axis] <= cut.position;
        if (lies_across(box, cut)) {
            BvhBox parts[2];
            clipper.clip(clipper.context, bvh_box_index(box), cut.axis, cut.position, parts);
            is_left = box_narrow(&parts[0], box);
            const bool is_right = box_narrow(&parts[1], box);
            if (is_left && is_right)
                run->boxes[count++] = parts[1];
            if (is_left || is_right)
                *box = parts[!is_left];
        }
        if (is_left)
            box_swap(box, &run->boxes[left_count++]);
    }
    const Run grown = {run->boxes, count, run->spare - (count - run->count)};
    run_divide(&grown, left_count, halves);
    return true;
}
