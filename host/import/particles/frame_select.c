// Leaves out the particles that the options do not ask for.
#include "import/particles/frame_edit.h"

#include "import/particles/elements.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_in_slab(const cltrace_load_options *options, Vec3 p) {
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++)
        is_inside &= !(vec3_axis(p, axis) < options->slice[axis][0] ||
                       vec3_axis(p, axis) > options->slice[axis][1]);
    return is_inside;
}

// Ca is calcium, and no atom that is named CA.
static bool is_selected(const char *selection, const ParticleType *type, int element) {
    const Labels *labels = &type->labels;
    const char *label = labels->type[0] || !labels->name[0] ? type_label(type) : labels->name;
    for (Span rest = span_of(selection); rest.length > 0;) {
        const Span name = span_trim(span_next_field(&rest, ','));
        const int named = element_from_symbol(name);
        const bool needs_case = named && element > 0 && !labels->type[0];
        if ((named && named == element) ||
            (span_is(name, label) && (!needs_case || memcmp(name.start, label, name.length) == 0)))
            return true;
    }
    return false;
}

bool frame_select(ParticleFile *file) {
    const cltrace_load_options *options = file->options;
    const Catalog *catalog = &file->catalog;
    Frame *frame = &file->frame;
    if (!options->select && !import_slices(options))
        return true;
    frame->spacing = frame_spacing(frame);
    bool is_wanted[MAX_PARTICLE_TYPES];
    for (size_t i = 0; i < catalog->types.count; i++)
        is_wanted[i] = !options->select || is_selected(options->select, &catalog->types.items[i],
                                                       catalog->types.items[i].element);
    bool *is_kept = malloc(frame->positions.count + 1);
    if (!is_kept)
        return FAIL_NO_MEMORY(file->error);
    for (size_t i = 0; i < frame->positions.count; i++)
        is_kept[i] =
            is_wanted[frame->types.items[i]] && is_in_slab(options, frame->positions.items[i]);
    const bool ok = frame_keep(frame, is_kept, file->error);
    free(is_kept);
    return ok;
}
