// Leaves out the particles that the options do not ask for, and finds the styles of the rest.
#include "import/particles/frame_edit.h"

#include "import/particles/elements.h"
#include "import/particles/query/judge.h"

#include <stdlib.h>

static bool is_in_slab(const cltrace_load_options *options, Vec3 p) {
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++)
        is_inside &= !(vec3_axis(p, axis) < options->slice[axis][0] ||
                       vec3_axis(p, axis) > options->slice[axis][1]);
    return is_inside;
}

// By its element or its type. Ca is calcium, and no atom that is named CA.
static bool goes_by(Span name, const ParticleType *type, int element) {
    const Labels *labels = &type->labels;
    const char *label = labels->type[0] || !labels->name[0] ? type_label(type) : labels->name;
    const int named = element_from_symbol(name);
    const bool needs_case = named && element > 0 && !labels->type[0];
    return (named && named == element) ||
           (span_is(name, label) && (!needs_case || memcmp(name.start, label, name.length) == 0));
}

// What follows from a type and an element alone.
typedef struct {
    bool is_known, is_selected;
    int element;
    uint64_t sides;
} Verdict;

static Verdict judge_type(const ParticleFile *file, const ParticleType *type, int element) {
    const char *selection = file->options->select;
    Verdict verdict = {true, !selection, element};
    for (Span rest = span_of(selection ? selection : ""); rest.length > 0;)
        verdict.is_selected |= goes_by(span_trim(span_next_field(&rest, ',')), type, element);
    for (size_t side = 0; side < 2 * file->query.cutoffs.count; side++) {
        const Span name = file->query.cutoffs.items[side / 2].names[side % 2];
        verdict.sides |= (uint64_t)(name.length == 0 || goes_by(name, type, element)) << side;
    }
    return verdict;
}

// Styles that set an element come first, so that all else may ask for that element.
static ParticleLook styled_look(const ParticleFile *file, size_t particle) {
    const Query *query = &file->query;
    ParticleLook look = file->catalog.looks.items[file->frame.looks.items[particle]];
    for (int sets_element = 1; sets_element >= 0; sets_element--) {
        for (size_t i = 0; i < query->styles.count; i++) {
            const Style *style = &query->styles.items[i];
            if ((style->element > 0) != sets_element ||
                !expression_holds(file, &style->condition, particle, look.element))
                continue;
            look.styles |= UINT64_C(1) << i;
            look.element = sets_element ? style->element : look.element;
        }
    }
    if (look.element != NO_ELEMENT && !file->catalog.colors_by_category)
        look.word = 0;
    return look;
}

static bool judge_all(ParticleFile *file, Verdict *verdicts, bool *is_kept) {
    Frame *frame = &file->frame;
    const bool restyles = file->query.styles.count + file->query.cutoffs.count > 0;
    uint64_t coloring = 0;
    for (size_t i = 0; i < file->query.styles.count; i++) {
        const Style *style = &file->query.styles.items[i];
        coloring |= (uint64_t)(style->has_element_color || is_set(style->color.x)) << i;
    }
    for (size_t i = 0; i < frame->positions.count; i++) {
        ParticleLook look = styled_look(file, i);
        // The colour map need not span what it does not colour.
        if (look.styles & coloring && frame->values.count > 0)
            frame->values.items[i] = NAN;
        Verdict *verdict = &verdicts[frame->types.items[i]];
        if (!verdict->is_known || verdict->element != look.element)
            *verdict =
                judge_type(file, &file->catalog.types.items[frame->types.items[i]], look.element);
        look.sides = verdict->sides;
        is_kept[i] = verdict->is_selected && is_in_slab(file->options, frame->positions.items[i]) &&
                     expression_holds(file, &file->query.where, i, look.element);
        if (is_kept[i] && restyles &&
            !catalog_add_look(&file->catalog, look, file->path, &frame->looks.items[i],
                              file->error))
            return false;
    }
    return true;
}

bool frame_select(ParticleFile *file) {
    const cltrace_load_options *options = file->options;
    Frame *frame = &file->frame;
    const bool may_drop = options->select || options->where || import_slices(options);
    if (!may_drop && !options->style && !options->bond_cutoff)
        return true;
    if (may_drop)
        frame->spacing = frame_spacing(frame);
    Verdict *verdicts = calloc(file->catalog.types.count + 1, sizeof *verdicts);
    bool *is_kept = malloc(frame->positions.count + 1);
    const bool ok = ((verdicts && is_kept) || FAIL_NO_MEMORY(file->error)) &&
                    judge_all(file, verdicts, is_kept) && frame_keep(frame, is_kept, file->error);
    free(verdicts);
    free(is_kept);
    return ok;
}
