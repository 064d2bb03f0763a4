// Sorts a frame's particles by element and category, before any is left out: so a selection changes
// no colour.
#include "import/particles/frame_edit.h"

#include <stdio.h>
#include <stdlib.h>

// A few words among measurements are gaps in them.
static bool holds_categories(const ParticleFile *file) {
    const Frame *frame = &file->frame;
    if (frame->values.count == 0 || file->roles.holds_words[file->roles.value[0]])
        return frame->values.count > 0;
    size_t words = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < frame->values.count; i++) {
        const uint32_t word = datum_word(frame->values.items[i]);
        words += word && !file->catalog.words.list.items[word - 1].is_missing;
        numbers += isnan(frame->values.items[i]) ? 0 : 1;
    }
    return words > 0 && words >= numbers;
}

static bool add_look(ParticleFile *file, Datum category, int element, uint16_t *index) {
    Catalog *catalog = &file->catalog;
    if (!isnan(category)) {
        char text[32];
        snprintf(text, sizeof text, "%.15g", category);
        if (!words_add(&catalog->words, span_of(text), &category, file->error))
            return false;
    }
    const ParticleLook look = {datum_word(category), element};
    Word *word = look.word ? &catalog->words.list.items[look.word - 1] : NULL;
    if (word && !word->rank) {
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
        Datum label = NAN;
        if (type->element != VIRTUAL_SITE &&
            (!words_add(&catalog->words,
                        span_of(type->element == NO_ELEMENT ? type_label(type) : ""), &label,
                        file->error) ||
             !add_look(file, label, type->element, &looks[i])))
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
    if (!holds_categories(file))
        return classify_by_type(file);
    for (size_t i = 0; i < frame->looks.count; i++) {
        if (!add_look(file, frame->values.items[i],
                      file->catalog.types.items[frame->types.items[i]].element,
                      &frame->looks.items[i]))
            return false;
    }
    frame->values.count = 0;
    return true;
}
