#include "import/particles/frame_edit.h"

#include <stdlib.h>

static void wrap(Frame *frame) {
    const Transform to_fractions = transform_inverse(&frame->cell.axes);
    const bool *is_open = frame->cell.is_open;
    for (size_t i = 0; i < frame->positions.count; i++) {
        const Vec3 f = transform_point(&to_fractions, frame->positions.items[i]);
        // The slack keeps an atom on a face of the cell where it is.
        const Vec3 cells =
            vec3(is_open[0] ? 0 : floor(f.x + 1e-9), is_open[1] ? 0 : floor(f.y + 1e-9),
                 is_open[2] ? 0 : floor(f.z + 1e-9));
        frame->positions.items[i] =
            vec3_sub(frame->positions.items[i], transform_vector(&frame->cell.axes, cells));
    }
}

static bool is_in_slab(const cltrace_load_options *options, Vec3 p) {
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++)
        is_inside &= !(vec3_axis(p, axis) < options->slice[axis][0] ||
                       vec3_axis(p, axis) > options->slice[axis][1]);
    return is_inside;
}

static bool copy_particle(const Frame *from, size_t i, Vec3 position, Frame *to, Error *error) {
    return ARRAY_PUSH(&to->positions, position, error) &&
           ARRAY_PUSH(&to->types, from->types.items[i], error) &&
           (!from->radii.count || ARRAY_PUSH(&to->radii, from->radii.items[i], error)) &&
           (!from->values.count || ARRAY_PUSH(&to->values, from->values.items[i], error)) &&
           (!from->colors.count || ARRAY_PUSH(&to->colors, from->colors.items[i], error));
}

static bool replicate_and_slice(ParticleFile *file, const uint32_t copies[3]) {
    const Frame *frame = &file->frame;
    if ((double)copies[0] * copies[1] * copies[2] * (double)count_max(frame->positions.count, 1) >
        MAX_PARTICLES)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: replicated, it has more than the limit of %d particles", file->path,
                    MAX_PARTICLES);
    Frame result = {.cell = frame->cell};
    bool ok = true;
    for (uint32_t copy = 0; ok && copy < copies[0] * copies[1] * copies[2]; copy++) {
        const uint32_t row = copy / copies[0];
        const uint32_t layer = row / copies[1];
        const Vec3 shift =
            transform_vector(&frame->cell.axes, vec3(copy % copies[0], row % copies[1], layer));
        for (size_t i = 0; ok && i < frame->positions.count; i++) {
            const Vec3 position = vec3_add(frame->positions.items[i], shift);
            ok = !is_in_slab(file->options, position) ||
                 copy_particle(frame, i, position, &result, file->error);
        }
    }
    result.cell.axes = transform_compose(
        result.cell.axes, transform_of(vec3(copies[0], copies[1], copies[2]), vec3_all(0)));
    frame_free(&file->frame);
    file->frame = result;
    return ok;
}

bool frame_arrange(ParticleFile *file) {
    const cltrace_load_options *options = file->options;
    Frame *frame = &file->frame;
    const bool replicates = import_replicates(options);
    if (import_needs_cell(options) && !frame->cell.is_known)
        return FAIL(file->error, ERROR_INPUT, "%s: it gives no cell to wrap, replicate or draw",
                    file->path);
    if (options->wrap)
        wrap(frame);
    if ((replicates || import_slices(options)) && !replicate_and_slice(file, options->replicate))
        return false;
    const int axis = options->color_by ? color_by_axis(options->color_by) : -1;
    for (size_t i = 0; axis >= 0 && i < frame->positions.count; i++) {
        if (!ARRAY_PUSH(&frame->values, (float)vec3_axis(frame->positions.items[i], axis),
                        file->error))
            return false;
    }
    return true;
}

double frame_spacing(const Frame *frame) {
    enum { PROBES = 32 };
    const size_t count = frame->positions.count;
    if (count < 2)
        return 1;
    double probes[3][PROBES];
    double nearest[PROBES];
    for (size_t p = 0; p < PROBES; p++) {
        for (int axis = 0; axis < 3; axis++)
            probes[axis][p] =
                vec3_axis(frame->positions.items[(2 * p + 1) * count / PROBES / 2], axis);
        nearest[p] = INFINITY;
    }
#pragma omp parallel for reduction(min : nearest[:PROBES]) if (count > 100000)
    for (size_t i = 0; i < count; i++) {
        const Vec3 q = frame->positions.items[i];
#pragma omp simd
        for (size_t p = 0; p < PROBES; p++) {
            const Vec3 offset = vec3(q.x - probes[0][p], q.y - probes[1][p], q.z - probes[2][p]);
            const double squared = vec3_dot(offset, offset);
            nearest[p] = smaller(squared > 0 ? squared : INFINITY, nearest[p]);
        }
    }
    qsort(nearest, PROBES, sizeof *nearest, compare_doubles);
    return isfinite(nearest[PROBES / 2]) ? sqrt(nearest[PROBES / 2]) : 1;
}

void frame_range(const Frame *frame, double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < frame->values.count; i++) {
        range[0] = smaller(range[0], frame->values.items[i]);
        range[1] = larger(range[1], frame->values.items[i]);
    }
}
