#include "import/common/spacing.h"

#include "base/array.h"

#include <stdlib.h>

double typical_spacing(const Vec3 *points, size_t count) {
    enum { PROBES = 32 };
    if (count < 2)
        return INFINITY;
    double probes[3][PROBES];
    double nearest[PROBES];
    for (size_t p = 0; p < PROBES; p++) {
        for (int axis = 0; axis < 3; axis++)
            probes[axis][p] = vec3_axis(points[(2 * p + 1) * count / PROBES / 2], axis);
        nearest[p] = INFINITY;
    }
#pragma omp parallel for reduction(min : nearest[:PROBES]) if (count > 100000)
    for (size_t i = 0; i < count; i++) {
        const Vec3 q = points[i];
#pragma omp simd
        for (size_t p = 0; p < PROBES; p++) {
            const Vec3 offset = vec3(q.x - probes[0][p], q.y - probes[1][p], q.z - probes[2][p]);
            const double squared = vec3_dot(offset, offset);
            nearest[p] = smaller(squared > 0 ? squared : INFINITY, nearest[p]);
        }
    }
    qsort(nearest, PROBES, sizeof *nearest, compare_doubles);
    return sqrt(nearest[PROBES / 2]);
}
