// Cuts long, slanted items into pieces before a build: Ernst and Greiner, "Early Split Clipping for
// Bounding Volume Hierarchies" (2007). Their boxes are nearly empty, so where there are many, a ray
// meets thousands. The builder's own spatial splits have too few places to spare for that.
#include "bvh/binary_tree.h"

#include "base/array.h"

#include <stdlib.h>

enum { SAMPLE_SIZE = 1024, MOST_PIECES_EACH = 32, MOST_NEW_PIECES = 1 << 21 };
// Nothing is cut unless a ray through the items meets this many boxes of slivers.
#define CROWDED_FROM 128
// A piece with this share of the area around the items is small enough.
#define SMALL_SHARE 1e-3F
// A cut must leave less than this share of a box's area. A thin diagonal's leaves a half.
#define WORTHWHILE_SHARE 0.7F

typedef struct {
    Clipper clipper;
    float small_area;
    BvhBox *pieces;
    size_t count, room; // for pieces beyond each item's first
} Cutting;

static float box_area(const BvhBox *box) {
    return half_area(box->low, box->high);
}

// The roundest number in the middle part of the stretch. Neighbours are then cut by the same
// planes, so that their pieces fill common cells.
static float round_position(float low, float high) {
    const float middle = 0.5F * (low + high);
    for (int exponent = ilogbf(high - low) + 1;; exponent--) {
        const float grid = ldexpf(1, exponent);
        const float position = grid * rintf(middle / grid);
        if (fabsf(position - middle) <= 0.25F * (high - low))
            return position;
    }
}

static bool cut_in_two(Clipper clipper, const BvhBox *box, BvhBox parts[2]) {
    const int axis = longest_axis(box);
    clipper.clip(clipper.context, bvh_box_index(box), axis,
                 round_position(box->low[axis], box->high[axis]), parts);
    return box_narrow(&parts[0], box) && box_narrow(&parts[1], box) &&
           box_area(&parts[0]) + box_area(&parts[1]) < WORTHWHILE_SHARE * box_area(box);
}

static void add_pieces(Cutting *cutting, const BvhBox *box) {
    BvhBox parts[2];
    if (box_area(box) <= cutting->small_area || cutting->room == 0 ||
        !cut_in_two(cutting->clipper, box, parts)) {
        cutting->pieces[cutting->count++] = *box;
        return;
    }
    cutting->room--;
    add_pieces(cutting, &parts[0]);
    add_pieces(cutting, &parts[1]);
}

// By a sample. Returns false if cutting is not worth while.
static bool plan_cuts(const BvhBox *boxes, uint32_t count, Cutting *cutting) {
    const uint32_t stride = count / SAMPLE_SIZE | 1;
    BvhBox centers = box_empty();
    float area = 0;
    for (uint32_t i = 0; i < count; i += stride) {
        float center[4];
        for (int axis = 0; axis < 4; axis++)
            center[axis] = 0.5F * (boxes[i].low[axis] + boxes[i].high[axis]);
        box_include(&centers, center, center);
        area += box_area(&boxes[i]) * ((float)stride / (float)count);
    }
    // Unlike the bounds of the boxes, it is not inflated by a ground.
    const float around = fmaxf(box_area(&centers), area);
    if (!(area * (float)count > CROWDED_FROM * around))
        return false;
    float met = 0;
    float lengths = 0;
    for (uint32_t i = 0; i < count; i += stride) {
        BvhBox parts[2];
        const float share = box_area(&boxes[i]) / around;
        if (share > SMALL_SHARE && cut_in_two(cutting->clipper, &boxes[i], parts)) {
            met += share * (float)stride;
            lengths += sqrtf(share) * (float)stride;
        }
    }
    cutting->room = count_min((size_t)MOST_PIECES_EACH * count, MOST_NEW_PIECES);
    // A sliver's n pieces have 1 / n^2 of its area each, and end up smaller than they must.
    const float affordable = 2 * lengths / (float)cutting->room;
    cutting->small_area = around * fmaxf(SMALL_SHARE, affordable * affordable);
    return met > CROWDED_FROM;
}

bool bvh_cut_slivers(BvhBox **boxes, uint32_t *count, BvhOptions *options, Error *error) {
    Cutting cutting = {options->clipper};
    if (*count < CROWDED_FROM || !plan_cuts(*boxes, *count, &cutting))
        return true;
    cutting.pieces = calloc(*count + cutting.room + 1, sizeof *cutting.pieces);
    if (!cutting.pieces)
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < *count; i++)
        add_pieces(&cutting, &(*boxes)[i]);
    options->spare = 0;
    free(*boxes);
    *boxes = cutting.pieces;
    *count = (uint32_t)cutting.count;
    return true;
}
