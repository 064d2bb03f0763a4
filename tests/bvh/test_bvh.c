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

static void copy_boxes(const void *all, const uint32_t *indices, size_t count, BvhBox *boxes) {
    for (size_t i = 0; i < count; i++)
        boxes[i] = ((const BvhBox *)all)[indices[i]];
}

TEST(a_tree_that_is_built_in_clusters_is_whole_and_as_good) {
    enum { COUNT = 1100000 };
    const BvhOptions options = {BUILDER_SAH, 16, 16};
    BvhBox *boxes = make_boxes(UNIFORM, COUNT);
    Bvh bvh;
    assert_ok(
        bvh_build_in_clusters((BoxSource){copy_boxes, boxes}, COUNT, options, &bvh, &test_error));
    Walk walk = {&bvh, options, boxes, calloc(COUNT, 1), 0};
    check_node(&walk, 0, NULL, 1);
    assert_int_equal(walk.seen_count, COUNT);
    Bvh whole = build(UNIFORM, COUNT, options);
    assert_near(bvh_cost(&bvh, 16).area / bvh_cost(&whole, 16).area, 1, 0.02);
    bvh_free(&whole);
    bvh_free(&bvh);

    // A large box needs a place near the root, which a sample could not give it.
    boxes[12345].high[0] = 1000;
    assert_ok(
        bvh_build_in_clusters((BoxSource){copy_boxes, boxes}, COUNT, options, &bvh, &test_error));
    assert_int_equal(bvh.node_count, 0);
    free(walk.seen);
    free(boxes);
}

// Clusters, repeats, flat boxes and points, at sizes from tiny to huge.
static BvhBox *random_boxes(Random *random, uint32_t count, uint32_t spare) {
    BvhBox *boxes = calloc(count + spare + 1, sizeof *boxes);
    const double scale = ldexp(1, (int)(random_bits(random) % 140) - 100);
    const double repeats = random_unit(random);
    Vec3 center = vec3_all(0);
    for (uint32_t i = 0; i < count; i++) {
        const double reach = ldexp(scale, -(int)(random_bits(random) % 12));
        if (random_unit(random) > repeats)
            center = vec3_step(random_point(random, reach), center, 0.5);
        for (int axis = 0; axis < 3; axis++) {
            const double side = random_bits(random) % 4 ? reach * random_unit(random) : 0;
            boxes[i].low[axis] = (float)(vec3_axis(center, axis) - side);
            boxes[i].high[axis] = (float)(vec3_axis(center, axis) + side);
        }
        bvh_box_set_index(&boxes[i], i);
    }
    return boxes;
}

static void clip_box(const void *boxes, uint32_t index, int axis, float position, BvhBox parts[2]) {
    parts[0] = parts[1] = ((const BvhBox *)boxes)[index];
    parts[0].high[axis] = parts[1].low[axis] = position;
}

// The box of a compressed node's child, as the kernel finds it.
static bool compressed_box_holds(const uint8_t *node, size_t width, size_t lane,
                                 const float point[3]) {
    NodeGrid grid;
    memcpy(&grid, node, sizeof grid);
    bool holds = lane < grid.exponents >> 24;
    for (size_t axis = 0; axis < 3; axis++) {
        const double step = ldexp(1, (int)(grid.exponents >> 8 * axis & 0xFF) - 127);
        const uint8_t *steps = node + sizeof grid + 2 * axis * width + lane;
        holds &= grid.origin[axis] + steps[0] * step <= point[axis] &&
                 point[axis] <= grid.origin[axis] + steps[width] * step;
    }
    return holds;
}

static bool leads_to(const Walk *walk, const uint8_t *compressed, uint32_t child,
                     const float point[3], uint32_t item) {
    const size_t width = walk->options.node_width;
    bool is_found = false;
    for (size_t lane = 0; child & LEAF_BIT && lane < walk->options.leaf_width; lane++)
        is_found |=
            walk->bvh->items[(size_t)(child & ~LEAF_BIT) * walk->options.leaf_width + lane] == item;
    for (size_t lane = 0; !(child & LEAF_BIT) && lane < width && !is_found; lane++) {
        const uint32_t *rows =
            walk->bvh->nodes + (size_t)child * NODE_ROWS(width, false) * width + lane;
        bool holds =
            !compressed ||
            compressed_box_holds(compressed + (size_t)child * NODE_ROWS(width, true) * width * 4,
                                 width, lane, point);
        for (size_t plane = 0; plane < 6; plane++) {
            float place = 0;
            memcpy(&place, &rows[plane * width], sizeof place);
            holds &= plane % 2 ? point[plane / 2] <= place : point[plane / 2] >= place;
        }
        is_found = holds && leads_to(walk, compressed, rows[NODE_CHILD_ROW(width, false) * width],
                                     point, item);
    }
    return is_found;
}

TEST(every_point_of_a_box_leads_to_it_in_any_tree) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        const uint32_t count = (uint32_t)(random_bits(&random) % (2U << seed % 9));
        const uint32_t spare = seed % 3 ? count / 2 : 0;
        BvhBox *boxes = random_boxes(&random, count, spare);
        const size_t bytes = (count + spare + 1) * sizeof *boxes;
        BvhOptions options = {(Builder)(seed % 5 == 0),
                              2U << random_bits(&random) % 4,
                              .seed = seed,
                              .spare = spare,
                              {clip_box, boxes}};
        options.leaf_width = 1U << random_bits(&random) % 5;
        Bvh bvh;
        assert_ok(
            bvh_build(memcpy(malloc(bytes), boxes, bytes), count, options, &bvh, &test_error));
        assert_in_range(bvh.depth, 1, TREE_MAX_DEPTH);
        uint8_t *compressed =
            options.node_width > 2 ? malloc(bvh.node_count * 4 * options.node_width * 4) : NULL;
        if (compressed)
            bvh_compress(&bvh, options.node_width, compressed);
        for (uint32_t i = 0; i < 4 * count; i++) {
            const BvhBox *box = &boxes[i / 4];
            float point[3];
            // Corners and faces too.
            for (int axis = 0; axis < 3; axis++)
                point[axis] =
                    fminf(fmaxf((float)(box->low[axis] + random_between(&random, -0.5, 1.5) *
                                                             (box->high[axis] - box->low[axis])),
                                box->low[axis]),
                          box->high[axis]);
            assert_that(leads_to(&(Walk){&bvh, options}, compressed, 0, point, i / 4),
                        "seed %d loses box %u", (int)seed, i / 4);
        }
        free(compressed);
        bvh_free(&bvh);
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

TEST_MAIN(RUN(a_tree_that_is_built_in_clusters_is_whole_and_as_good),
          RUN(each_box_is_in_one_leaf_within_its_ancestors),
          RUN(every_point_of_a_box_leads_to_it_in_any_tree), RUN(threads_do_not_change_the_tree))
