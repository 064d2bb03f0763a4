#include "import/particles/frame_edit.h"

#include "import/common/spacing.h"
#include "import/particles/query/judge.h"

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

static bool is_there(const ParticleFile *file, size_t index) {
    const Vec3 p = file->frame.positions.items[index];
    return isfinite(p.x + p.y + p.z) &&
           file->catalog.types.items[file->frame.types.items[index]].element != VIRTUAL_SITE;
}

// Leaves out virtual sites, and points that are not finite.
static bool drop_absent(ParticleFile *file) {
    Frame *frame = &file->frame;
    size_t first = 0;
    while (first < frame->positions.count && is_there(file, first))
        first++;
    if (first == frame->positions.count)
        return true;
    bool *is_kept = malloc(frame->positions.count);
    if (!is_kept)
        return FAIL_NO_MEMORY(file->error);
    for (size_t i = 0; i < frame->positions.count; i++) {
        const Vec3 p = frame->positions.items[i];
        is_kept[i] = is_there(file, i);
        frame->lost_count += isfinite(p.x + p.y + p.z) ? 0 : 1;
    }
    const bool ok = frame_keep(frame, is_kept, file->error);
    free(is_kept);
    // The frames before a simulation blew up are still worth seeing.
    return ok && (frame->positions.count > 0 || file->catalog.looks.count > 0 ||
                  FAIL(file->error, ERROR_INPUT, "%s: it has only %s", file->path,
                       frame->lost_count ? "points that are not finite" : "virtual sites"));
}

// A bond that leaves the cell goes on in the next copy, and from the last one in the first.
static bool replicate_bonds(const Frame *frame, const uint32_t copies[3], const uint32_t place[3],
                            Frame *result, Error *error) {
    const Transform to_fractions = transform_inverse(&frame->cell.axes);
    for (size_t i = 0; i < frame->bonds.count; i++) {
        const uint32_t *ends = frame->bonds.items[i].ends;
        const Vec3 cells =
            cells_apart(&frame->cell, &to_fractions,
                        vec3_sub(frame->positions.items[ends[1]], frame->positions.items[ends[0]]));
        uint32_t own = 0;
        uint32_t other = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const double next = fmod(place[axis] - vec3_axis(cells, axis), copies[axis]);
            own = own * copies[axis] + place[axis];
            other =
                other * copies[axis] + (uint32_t)(next < 0 ? next + copies[axis] : larger(next, 0));
        }
        const uint32_t count = (uint32_t)frame->positions.count;
        if (!ARRAY_PUSH(&result->bonds, bond_of(own * count + ends[0], other * count + ends[1]),
                        error))
            return false;
    }
    return true;
}

static bool replicate(ParticleFile *file, const uint32_t copies[3]) {
    const Frame *frame = &file->frame;
    const size_t count = frame->positions.count;
    if ((double)copies[0] * copies[1] * copies[2] *
            (double)count_max(count_max(count, frame->bonds.count), 1) >
        MAX_PARTICLES)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: replicated, it has more than the limit of %d particles", file->path,
                    MAX_PARTICLES);
    Frame result = {.cell = frame->cell,
                    .lists_all_bonds = frame->lists_all_bonds,
                    .lost_count = frame->lost_count};
    bool ok = true;
    for (uint32_t copy = 0; ok && count > 0 && copy < copies[0] * copies[1] * copies[2]; copy++) {
        const uint32_t place[3] = {copy % copies[0], copy / copies[0] % copies[1],
                                   copy / copies[0] / copies[1]};
        const Vec3 shift = transform_vector(&frame->cell.axes, vec3(place[0], place[1], place[2]));
        ok = frame_append(&result, frame, file->error) &&
             (frame->bonds.count == 0 ||
              replicate_bonds(frame, copies, place, &result, file->error));
        for (size_t i = 0; ok && i < count; i++)
            result.positions.items[copy * count + i] = vec3_add(frame->positions.items[i], shift);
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
    if (import_needs_cell(options) && !frame->cell.is_known)
        return FAIL(file->error, ERROR_INPUT, "%s: it gives no cell to wrap, replicate or draw",
                    file->path);
    catalog_decide_elements(&file->catalog);
    if (!frame_settle_bonds(file) || !drop_absent(file) || !query_bind_words(file) ||
        !frame_classify(file))
        return false;
    if (options->wrap)
        wrap(frame);
    if ((import_replicates(options) && !replicate(file, options->replicate)) || !frame_select(file))
        return false;
    const int axis = options->color_by ? color_by_axis(options->color_by) : -1;
    for (size_t i = 0; axis >= 0 && i < frame->positions.count; i++) {
        if (!ARRAY_PUSH(&frame->values, vec3_axis(frame->positions.items[i], axis), file->error))
            return false;
    }
    for (size_t i = 0; options->color_scale == CLTRACE_SCALE_LOG && i < frame->values.count; i++)
        frame->values.items[i] = frame->values.items[i] > 0 ? frame->values.items[i] : NAN;
    return true;
}

double frame_spacing(const Frame *frame) {
    const double spacing = typical_spacing(frame->positions.items, frame->positions.count);
    return isfinite(spacing) ? spacing : 1;
}

void frame_range(const Frame *frame, double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < frame->values.count; i++) {
        if (isnan(frame->values.items[i]))
            continue;
        range[0] = smaller(range[0], frame->values.items[i]);
        range[1] = larger(range[1], frame->values.items[i]);
    }
}
