// Rounds the children's boxes outward onto a grid of 255 steps over their node.
#include "bvh/binary_tree.h"

#include "base/vec3.h"
#include "shared.h"

#include <string.h>

enum { LAST_STEP = 255, FLOAT_BIAS = 127, MAX_WIDTH = 16 };

// `planes` holds the low ones, then the high ones. Returns the step's exponent.
static int compress_axis(const float *planes, size_t width, size_t count, float *origin,
                         uint8_t *steps) {
    double low = FAR_AWAY;
    double high = -FAR_AWAY;
    for (size_t lane = 0; lane < count; lane++) {
        low = smaller(low, planes[lane]);
        high = larger(high, planes[width + lane]);
    }
    // The kernel's rounding now follows the node's coordinates, not the child's.
    const double padding = SLAB_PADDING * larger(fabs(low), fabs(high)) + 1e-30;
    *origin = (float)(low - 2 * padding);
    const int exponent = count ? ilogb((high + padding - *origin) / LAST_STEP) + 1 : 0;
    for (size_t lane = 0; lane < count; lane++) {
        steps[lane] = (uint8_t)floor(ldexp(planes[lane] - padding - *origin, -exponent));
        steps[width + lane] =
            (uint8_t)ceil(ldexp(planes[width + lane] + padding - *origin, -exponent));
    }
    return exponent;
}

size_t bvh_node_planes(const uint32_t *node, size_t width, bool is_compressed, float *planes) {
    if (is_compressed)
        return node[offsetof(NodeGrid, exponents) / sizeof *node] >> 24;
    memcpy(planes, node, 6 * width * sizeof *planes);
    size_t count = 0;
    while (count < width && planes[count] <= planes[width + count])
        count++;
    return count;
}

void bvh_compress_planes(const float *planes, size_t width, size_t count, void *node) {
    NodeGrid grid = {.exponents = (uint32_t)count << 24};
    for (size_t axis = 0; axis < 3; axis++) {
        const int exponent =
            compress_axis(planes + 2 * axis * width, width, count, &grid.origin[axis],
                          (uint8_t *)node + sizeof grid + 2 * axis * width);
        grid.exponents |= (uint32_t)(exponent + FLOAT_BIAS) << 8 * axis;
    }
    memcpy(node, &grid, sizeof grid);
}

static void compress_node(const uint32_t *node, size_t width, uint8_t *compressed) {
    float planes[6 * MAX_WIDTH];
    memset(compressed, 0, NODE_ROWS(width, true) * width * sizeof *node);
    bvh_compress_planes(planes, width, bvh_node_planes(node, width, false, planes), compressed);
    memcpy(compressed + NODE_CHILD_ROW(width, true) * width * sizeof *node,
           node + NODE_CHILD_ROW(width, false) * width, width * sizeof *node);
}

void bvh_compress(const Bvh *bvh, uint32_t width, void *nodes) {
#pragma omp parallel for if (bvh->node_count > 4096)
    for (size_t i = 0; i < bvh->node_count; i++)
        compress_node(bvh->nodes + i * NODE_ROWS(width, false) * width, width,
                      (uint8_t *)nodes + i * NODE_ROWS(width, true) * width * sizeof(uint32_t));
}
