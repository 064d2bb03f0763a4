// The colours of a frame's particles, and the legend that tells them.
#include "import/particles/draw/styling.h"

#include "import/particles/elements.h"

#include <stdio.h>
#include <stdlib.h>

// Numbered types keep their colours from file to file.
static Vec3 numbered_color(double number) {
    return category_color((uint64_t)fmod(number, CATEGORY_COUNT) + CATEGORY_COUNT - 1);
}

static bool has_own_color(const Styling *job, size_t look) {
    return is_set(job->styles[look].color.x) ||
           (job->styles[look].has_element_color &&
            job->file->catalog.looks.items[look].element != NO_ELEMENT);
}

Vec3 look_color(const Styling *job, size_t look) {
    const Catalog *catalog = &job->file->catalog;
    const ParticleLook *own = &catalog->looks.items[look];
    if (has_own_color(job, look))
        return is_set(job->styles[look].color.x) ? job->styles[look].color
                                                 : element_color(own->element);
    if (own->word) {
        const Word *word = &catalog->words.list.items[own->word - 1];
        return catalog->has_named_category ? category_color(word->rank - 1)
                                           : numbered_color(word->number);
    }
    if (catalog->colors_by_category)
        return missing_color();
    if (own->element != NO_ELEMENT)
        return element_color(own->element);
    return is_set(job->file->options->color[0]) ? vec3_load(job->file->options->color)
                                                : category_color(0);
}

static void add_to_legend(Legend *legend, Span label, Vec3 color) {
    char text[LEGEND_LABEL_SIZE];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(label));
    for (size_t i = 0; i < legend->count; i++) {
        if (strcmp(legend->entries[i].label, text) == 0)
            return;
    }
    legend->has_more |= legend->count == LEGEND_CAPACITY;
    if (legend->count < LEGEND_CAPACITY && text[0]) {
        memcpy(legend->entries[legend->count].label, text, sizeof text);
        legend->entries[legend->count++].color = color;
    }
}

static void sort_numbered_entries(Legend *legend) {
    for (size_t end = 1; end < legend->count; end++) {
        for (size_t i = end; i > 0; i--) {
            double numbers[2];
            if (!span_to_double(span_of(legend->entries[i].label), &numbers[0]) ||
                !span_to_double(span_of(legend->entries[i - 1].label), &numbers[1]) ||
                numbers[0] >= numbers[1])
                break;
            char spare[sizeof legend->entries[0]];
            memcpy(spare, &legend->entries[i], sizeof spare);
            legend->entries[i] = legend->entries[i - 1];
            memcpy(&legend->entries[i - 1], spare, sizeof spare);
        }
    }
}

static Span look_label(const Styling *job, size_t look) {
    const Catalog *catalog = &job->file->catalog;
    const ParticleLook *own = &catalog->looks.items[look];
    const bool is_atom =
        own->element > 0 && (job->styles[look].has_element_color || !catalog->colors_by_category);
    return span_of(is_atom ? element_symbol(own->element) : word_text(&catalog->words, own->word));
}

// Whether the look's colour goes to all particles of its label, and to no others.
static bool recolors_label(const Styling *job, size_t look) {
    const Catalog *catalog = &job->file->catalog;
    const Span label = look_label(job, look);
    bool does = label.length > 0;
    for (size_t i = 0; does && i < catalog->looks.count; i++)
        does = !catalog->is_drawn[i] ||
               (strcmp(look_label(job, i).start, label.start) == 0) ==
                   (job->styles[i].condition.text.start == job->styles[look].condition.text.start);
    return does;
}

static void list_looks(Styling *job) {
    const Catalog *catalog = &job->file->catalog;
    Legend *legend = &job->scene->legend;
    const bool shows_looks = !job->scale->colors_each;
    for (size_t i = 0; i < catalog->looks.count && !legend->has_more; i++) {
        if (!catalog->is_drawn[i] || !(shows_looks || has_own_color(job, i)))
            continue;
        const bool goes_by_style =
            is_set(job->styles[i].color.x) && !(shows_looks && recolors_label(job, i));
        add_to_legend(legend, goes_by_style ? job->styles[i].condition.text : look_label(job, i),
                      look_color(job, i));
    }
    for (size_t i = 0; catalog->colors_by_category && i < catalog->looks.count; i++)
        job->has_gaps |=
            catalog->is_drawn[i] && !catalog->looks.items[i].word && !has_own_color(job, i);
}

typedef struct {
    bool is_logarithmic;
    double low, span;
    uint32_t palette[256];
} Ramp;

static void start_ramp(Styling *job, Ramp *ramp) {
    const cltrace_load_options *options = job->file->options;
    double own[2];
    frame_range(&job->file->frame, own);
    double range[2];
    for (int i = 0; i < 2; i++) {
        // A frame with no values says nothing of those to come.
        if (isfinite(own[i]) && !isfinite(job->scale->range[i]))
            job->scale->range[i] = own[i];
        range[i] = isfinite(job->scale->range[i]) ? job->scale->range[i] : 1;
    }
    const bool is_logarithmic = options->color_scale == CLTRACE_SCALE_LOG;
    *ramp = is_logarithmic ? (Ramp){true, log(range[0]), log(range[1]) - log(range[0])}
                           : (Ramp){false, range[0], range[1] - range[0]};
    for (size_t i = 0; i < COUNT_OF(ramp->palette); i++)
        ramp->palette[i] = colormap_srgb((Colormap)options->colormap, (double)i / 255);
    job->scale->key = (Legend){.is_ramp = true,
                               .is_logarithmic = is_logarithmic,
                               .colormap = (Colormap)options->colormap,
                               .range = {range[0], range[1]},
                               .has_missing = job->scale->key.has_missing};
}

static uint32_t ramp_color(const Ramp *ramp, double value) {
    const double share =
        ramp->span == 0 ? 0.5
                        : ((ramp->is_logarithmic ? log(value) : value) - ramp->low) / ramp->span;
    return ramp->palette[share > 0 ? lrint(255 * smaller(share, 1)) : 0];
}

static uint32_t whole_number_color(Legend *legend, double number) {
    char text[32];
    if (!legend->has_more)
        add_to_legend(legend, (Span){text, (size_t)snprintf(text, sizeof text, "%.15g", number)},
                      numbered_color(number));
    return color_to_srgb(numbered_color(number));
}

static bool map_values(Styling *job) {
    Frame *frame = &job->file->frame;
    const bool are_categories = job->file->options->color_scale == CLTRACE_SCALE_CATEGORIES;
    Ramp ramp = {0};
    if (!are_categories)
        start_ramp(job, &ramp);
    if (frame->values.count == 0)
        return true;
    uint32_t *colors = frame->colors.items = malloc(frame->values.count * sizeof *colors);
    if (!colors)
        return FAIL_NO_MEMORY(job->file->error);
    frame->colors.count = frame->values.count;
    for (size_t i = 0; i < frame->values.count; i++) {
        const double value = frame->values.items[i];
        colors[i] = isnan(value)                                   ? NO_COLOR
                    : i > 0 && value == frame->values.items[i - 1] ? colors[i - 1]
                    : are_categories ? whole_number_color(&job->scale->key, value)
                                     : ramp_color(&ramp, value);
    }
    free(frame->values.items);
    memset(&frame->values, 0, sizeof frame->values);
    return true;
}

static void make_legend(Styling *job) {
    Legend *key = &job->scale->key;
    Legend *legend = &job->scene->legend;
    if (key->is_ramp)
        *legend = *key;
    for (size_t i = 0; i < key->count; i++)
        add_to_legend(legend, span_of(key->entries[i].label), key->entries[i].color);
    legend->has_more |= key->has_more;
    list_looks(job);
    sort_numbered_entries(legend);
    key->has_missing |= job->has_gaps;
    legend->has_missing |= key->has_missing;
    if (job->file->options->color_by)
        snprintf(legend->title, sizeof legend->title, "%s", job->file->options->color_by);
    job->set.is_in_legend = true;
}

bool color_particles(Styling *job) {
    Frame *frame = &job->file->frame;
    if (job->place->material)
        return true;
    if ((frame->values.count > 0 || job->scale->key.is_ramp) && !map_values(job))
        return false;
    uint32_t own[MAX_PARTICLE_TYPES];
    for (size_t i = 0; i < job->file->catalog.looks.count; i++)
        own[i] = has_own_color(job, i) ? color_to_srgb(look_color(job, i)) : NO_COLOR;
    const uint32_t grey = color_to_srgb(missing_color());
    for (size_t i = 0; i < frame->colors.count; i++) {
        uint32_t *color = &frame->colors.items[i];
        *color = own[frame->looks.items[i]] == NO_COLOR ? *color : own[frame->looks.items[i]];
        job->has_gaps |= *color == NO_COLOR;
        *color = *color == NO_COLOR ? grey : *color;
    }
    if (frame->colors.count > 0) {
        job->set.colors = frame->colors.items;
        frame->colors.items = NULL;
        job->scale->colors_each = true;
    }
    make_legend(job);
    return true;
}
