// What every tree must hold, whatever the boxes.
#include "bvh/bvh.h"
#include "shared.h"
#include "support/files.h"
#include "support/scenes.h"
#include "support/test.h"

#include <omp.h>

typedef enum { UNIFORM, COINCIDENT, CHAIN, FLAT, SPREAD_COUNT } Spread;

static BvhBox *make_boxes(Spread spread, uint32_t count) {
    BvhBox *boxes = calloc(count + 1, sizeof *boxes);
    Random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 center = random_point(&random, spread == COINCIDENT ? 0 : 100);
        double reach = spread == FLAT ? 0 : 1;
        if (spread == FLAT)
            center.z = 0;
        if (spread == CHAIN) {
            center = vec3(ldexp(1, (int)(i % 96) - 48), 0, 0);
            reach = center.x / 4;
        }
        for (int axis = 0; axis < 3; axis++) {
            boxes[i].low[axis] = (float)(vec3_axis(center, axis) - reach);
            boxes[i].high[axis] = (float)(vec3_axis(center, axis) + reach);
        }
        bvh_box_set_index(&boxes[i], i);
    }
    return boxes;
}

static Bvh build(Spread spread, uint32_t count, BvhOptions options) {
    BvhBox *boxes = make_boxes(spread, count);
    Bvh bvh;
    assert_ok(bvh_build(boxes, count, options, &bvh, &test_error));
    return bvh;
}

typedef struct {
    const Bvh *bvh;
    BvhOptions options;
    const BvhBox *boxes;
    uint8_t *seen;
    uint32_t seen_count;
} Walk;

static void assert_within(const BvhBox *inner, const BvhBox *outer) {
    for (int axis = 0; axis < 3; axis++)
        assert_true(outer->low[axis] <= inner->low[axis] && inner->high[axis] <= outer->high[axis]);
}

static void check_leaf(Walk *walk, size_t leaf, const BvhBox *bounds) {
    for (size_t lane = 0; lane < walk->options.leaf_width; lane++) {
        const uint32_t item = walk->bvh->items[leaf * walk->options.leaf_width + lane];
        if (item != BVH_NO_ITEM) {
            assert_int_equal(walk->seen[item]++, 0);
            assert_within(&walk->boxes[item], bounds);
            walk->seen_count++;
        }
    }
}

static void check_node(Walk *walk, size_t node, const BvhBox *bounds, int depth) {
    assert_in_range(depth, 1, TREE_MAX_DEPTH);
    const size_t width = walk->options.node_width;
    const uint32_t *rows = walk->bvh->nodes + node * NODE_ROWS(width, false) * width;
    for (size_t lane = 0; lane < width; lane++) {
        BvhBox box;
        for (size_t axis = 0; axis < 3; axis++) {
            memcpy(&box.low[axis], &rows[2 * axis * width + lane], sizeof(float));
            memcpy(&box.high[axis], &rows[(2 * axis + 1) * width + lane], sizeof(float));
        }
        const uint32_t child = rows[NODE_CHILD_ROW(width, false) * width + lane];
        if (box.low[0] > box.high[0])
            continue;
        if (bounds)
            assert_within(&box, bounds);
        if (child & LEAF_BIT)
            check_leaf(walk, child & ~LEAF_BIT, &box);
        else
            check_node(walk, child, &box, depth + 1);
    }
}

TEST(each_box_is_in_one_leaf_within_its_ancestors) {
    const uint32_t counts[] = {0, 1, 2, 16, 17, 96, 1000, 70000};
    for (size_t i = 0; i < COUNT_OF(counts) * SPREAD_COUNT; i++) {
        const uint32_t count = counts[i / SPREAD_COUNT];
        BvhBox *boxes = make_boxes((Spread)(i % SPREAD_COUNT), count);
        for (uint32_t variant = 0; variant < 8; variant++) {
            const uint32_t width = 2U << variant / 2;
            const BvhOptions options = {(Builder)(variant % 2), width, width > 4 ? width : 1, i};
            Bvh bvh = build((Spread)(i % SPREAD_COUNT), count, options);
            Walk walk = {&bvh, options, boxes, calloc(count + 1, 1), 0};
            check_node(&walk, 0, NULL, 1);
            assert_int_equal(walk.seen_count, count);
            free(walk.seen);
            bvh_free(&bvh);
        }
        free(boxes);
    }
}

TEST(threads_do_not_change_the_tree) {
    for (Builder builder = BUILDER_SAH; builder <= BUILDER_MEDIAN; builder++) {
        const BvhOptions options = {builder, 8, 4, 1};
        omp_set_num_threads(1);
        Bvh alone = build(UNIFORM, 100000, options);
        omp_set_num_threads(5);
        Bvh together = build(UNIFORM, 100000, options);
        assert_int_equal(alone.node_count, together.node_count);
        assert_memory_equal(alone.nodes, together.nodes,
                            alone.node_count * NODE_ROWS(8, false) * 8 * 4);
        assert_memory_equal(alone.items, together.items, alone.leaf_count * 4 * 4);
        bvh_free(&alone);
        bvh_free(&together);
    }
}

TEST_MAIN(RUN(each_box_is_in_one_leaf_within_its_ancestors), RUN(threads_do_not_change_the_tree))
