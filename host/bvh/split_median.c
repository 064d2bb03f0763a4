// The median split. Only the middle of the order matters, so Hoare's selection replaces a sort.
#include "bvh/binary_tree.h"

#include "base/random.h"

void split_at_median(const Run *run, int axis, Run halves[2]) {
    BvhBox *boxes = run->boxes;
    const int64_t middle = run->count / 2;
    Random random = {run->count};
    int64_t first = 0;
    int64_t last = (int64_t)run->count - 1;
    while (first < last) {
        const uint64_t pick = random_bits(&random) % (uint64_t)(last - first + 1);
        const float pivot = boxes[first + (int64_t)pick].low[axis];
        int64_t up = first;
        int64_t down = last;
        while (up <= down) {
            while (boxes[up].low[axis] < pivot)
                up++;
            while (boxes[down].low[axis] > pivot)
                down--;
            if (up <= down)
                box_swap(&boxes[up++], &boxes[down--]);
        }
        if (down < middle)
            first = up;
        if (middle < up)
            last = down;
    }
    run_divide(run, (uint32_t)middle, halves);
}
