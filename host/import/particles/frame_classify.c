// Sorts a frame's particles by element and category, before any is left out: so a selection changes
// no colour.
#include "import/particles/frame_edit.h"

#include <stdio.h>
#include <stdlib.h>

// A few words among measurements are gaps in them. Whole numbers need no looks to be categories.
static bool holds_categories(const ParticleFile *file) {
    const Frame *frame = &file->frame;
    const cltrace_color_scale scale = file->options->color_scale;
    if (frame->values.count == 0 || scale == CLTRACE_SCALE_LINEAR || scale == CLTRACE_SCALE_LOG)
        return false;
    if (file->roles.holds_words[file->roles.value[0]] || file->catalog.colors_by_category)
        return true;
    size_t words = 0;
    size_t numbers = 0;
    bool are_whole = true;
    for (size_t i = 0; i < frame->values.count; i++) {
        const Datum value = frame->values.items[i];
        words +=
            datum_word(value) && !file->catalog.words.list.items[datum_word(value) - 1].is_missing;
        numbers += isnan(value) ? 0 : 1;
        are_whole &= isnan(value) || (value >= 0 && value == floor(value));
    }
    return scale == CLTRACE_SCALE_CATEGORIES ? words > 0 || !are_whole
                                             : words > 0 && words >= numbers;
}

static bool add_look(ParticleFile *file, Datum category, const ParticleType *type,
                     uint16_t *index) {
    Catalog *catalog = &file->catalog;
    if (!isnan(category)) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", category);
        if (!words_add(&catalog->words, span_of(text), &category, file->error))
            return false;
    }
    ParticleLook look = {datum_word(category), type->element,
                         type->element == NO_ELEMENT ? datum_word(type->label) : 0};
    Word *word = look.word ? &catalog->words.list.items[look.word - 1] : NULL;
    // NA may well be a name.
    if (word && word->is_missing && catalog->colors_by_category &&
        !span_is(span_of(word->text), "NA")) {
        look.word = 0;
    } else if (word && !word->rank) {
        word->rank = ++catalog->category_count;
        catalog->has_named_category |= !span_to_count(span_of(word->text), &(uint64_t){0});
    }
    return catalog_add_look(catalog, look, file->path, index, file->error);
}

static bool classify_by_type(ParticleFile *file) {
    Catalog *catalog = &file->catalog;
    Frame *frame = &file->frame;
    uint16_t looks[MAX_PARTICLE_TYPES];
    for (size_t i = 0; i < catalog->types.count; i++) {
        const ParticleType *type = &catalog->types.items[i];
        if (type->element != VIRTUAL_SITE &&
            !add_look(file, type->element == NO_ELEMENT ? type->label : NAN, type, &looks[i]))
            return false;
    }
    for (size_t i = 0; i < frame->looks.count; i++)
        frame->looks.items[i] = looks[frame->types.items[i]];
    return true;
}

bool frame_classify(ParticleFile *file) {
    Frame *frame = &file->frame;
    frame->looks.items = malloc((frame->types.count + 1) * sizeof *frame->looks.items);
    if (!frame->looks.items)
        return FAIL_NO_MEMORY(file->error);
    frame->looks.count = frame->looks.capacity = frame->types.count;
    Catalog *catalog = &file->catalog;
    if (!holds_categories(file)) {
        for (size_t i = 0; i < frame->values.count; i++)
            frame->values.items[i] = datum_number(&catalog->words, frame->values.items[i]);
        return classify_by_type(file);
    }
    catalog->colors_by_category = true;
    for (size_t i = 0; i < frame->looks.count; i++) {
        if (!add_look(file, frame->values.items[i], &catalog->types.items[frame->types.items[i]],
                      &frame->looks.items[i]))
            return false;
    }
    frame->values.count = 0;
    return true;
}
