#include "options/settings.h"

#include "base/limits.h"
#include "base/random.h"
#include "base/text.h"
#include "base/vec3.h"
#include "options/values.h"

#include <float.h>

#define FOR_EACH_ROW(own)                                                                          \
    for (const OptionRow *row = option_rows; row->option.name; (row)++)                            \
        if (row->option.owner == (own))

static void unset_reals(cltrace_option_owner kind, void *owner) {
    FOR_EACH_ROW (kind) {
        const ValueShape shape = value_shape(&row->option);
        for (size_t i = 0; shape.type == VALUE_REAL && i < shape.count; i++)
            value_set(&row->option, owner, i, NAN);
    }
}

cltrace_settings settings_unset(void) {
    cltrace_settings settings = {0};
    unset_reals(CLTRACE_IN_SETTINGS, &settings);
    return settings;
}

cltrace_load_options load_options_unset(void) {
    cltrace_load_options options = {.replicate = {1, 1, 1}};
    unset_reals(CLTRACE_IN_LOAD_OPTIONS, &options);
    return options;
}

static bool check_row(const OptionRow *row, const void *owner, Error *error) {
    const cltrace_option *option = &row->option;
    const cltrace_option_kind kind = option->kind;
    double most = row->most;
    if (kind == CLTRACE_OPTION_CHOICE || kind == CLTRACE_OPTION_CHOICE_OR_AUTO) {
        most = kind == CLTRACE_OPTION_CHOICE_OR_AUTO;
        for (const char *c = option->form; *c; c++)
            most += *c == '|';
    }
    const size_t count = value_shape(option).count;
    for (size_t i = 0; i < count; i++) {
        const bool is_set = value_is_set(option, owner, i);
        if ((kind == CLTRACE_OPTION_VECTOR || kind == CLTRACE_OPTION_COLOR ||
             kind == CLTRACE_OPTION_SPAN) &&
            is_set != value_is_set(option, owner, 0))
            return FAIL(error, ERROR_ARGUMENT, "%s needs %s numbers", option->name,
                        count == 2 ? "two" : "three");
        const double value = value_get(option, owner, i);
        if (is_set && most != 0 &&
            !check_range(option->name, value, (Range){row->least, most}, error))
            return false;
    }
    return true;
}

static bool check_rows(cltrace_option_owner kind, const void *owner, Error *error) {
    bool ok = true;
    FOR_EACH_ROW (kind)
        ok = ok && check_row(row, owner, error);
    return ok;
}

static bool is_width(uint32_t width) {
    return width <= 16 && (width & (width - 1)) == 0;
}

static const char *tuning_clash(const cltrace_settings *s) {
    if (!is_width(s->node_width) || s->node_width == 1)
        return "the node width must be 2, 4, 8 or 16";
    if (!is_width(s->leaf_width))
        return "the leaf width must be 1, 2, 4, 8 or 16";
    return s->compressed_nodes && s->node_width == 2 ? "compressed nodes need a width of 4, 8 or 16"
                                                     : NULL;
}

static const char *settings_clash(const cltrace_settings *s) {
    if (!s->crop[2] != !s->crop[3] || (!s->crop[2] && (s->crop[0] || s->crop[1])))
        return "the crop needs a width and a height above 0";
    if (s->sample_range[0] >= s->sample_range[1] && s->sample_range[0] > 0)
        return "the range of samples is empty; in A:B, B is left out";
    if (s->part >= s->parts && s->part > 0)
        return "the part must be below the number of parts";
    if (!isnan(s->noise) && (s->sample_range[1] || s->parts))
        return "a limit on noise needs all of a pixel's samples in one process; leave it out";
    if (s->shutter[0] > s->shutter[1])
        return "the shutter closes before it opens; swap its two times";
    if (vec3_magnitude(vec3_load(s->up)) < FLT_MIN)
        return "the camera's \"up\" is zero; give it a direction";
    if (!isnan(s->from[0]) && s->view != CLTRACE_VIEW_DEFAULT)
        return "a view places the camera, as \"from\" or a camera file does; give only one";
    if (!isnan(s->from[0]) && !isnan(s->elevation))
        return "views from all sides are framed; leave out \"from\" and the camera file";
    if (s->transparent && !isnan(s->background[0]))
        return "a transparent picture has no background; give one or the other";
    if (s->clip[1] > 0 && s->clip[0] >= s->clip[1])
        return "the far plane must lie beyond the near one";
    return tuning_clash(s);
}

bool settings_check(const cltrace_settings *settings, Error *error) {
    const char *clash = settings_clash(settings);
    return check_rows(CLTRACE_IN_SETTINGS, settings, error) &&
           (!clash || FAIL(error, ERROR_ARGUMENT, "%s", clash));
}

bool load_options_check(const cltrace_load_options *options, Error *error) {
    for (int axis = 0; axis < 3; axis++) {
        if (options->slice[axis][0] > options->slice[axis][1])
            return FAIL(error, ERROR_ARGUMENT,
                        "the slice ends before it starts; swap its two numbers");
        if (options->replicate[axis] == 0)
            return FAIL(error, ERROR_ARGUMENT, "the cell needs at least one copy along each axis");
    }
    if (options->color_scale == CLTRACE_SCALE_LOG &&
        (options->color_range[0] <= 0 || options->color_range[1] <= 0))
        return FAIL(error, ERROR_ARGUMENT, "a logarithmic scale needs a colour range above 0");
    if (options->color_scale == CLTRACE_SCALE_CATEGORIES && options->color_by &&
        span_is_among(span_of(options->color_by), "x y z"))
        return FAIL(error, ERROR_ARGUMENT,
                    "positions are no categories; use a style for each slab");
    if (options->ignore_file_lights && options->only_file_lights)
        return FAIL(error, ERROR_ARGUMENT, "the file's lights are both asked for and left out");
    return check_rows(CLTRACE_IN_LOAD_OPTIONS, options, error);
}

void settings_fill(cltrace_settings *settings, const cltrace_settings *from) {
    FOR_EACH_ROW (CLTRACE_IN_SETTINGS) {
        const size_t count = value_shape(&row->option).count;
        const size_t size = value_size(&row->option) / count;
        for (size_t i = 0, at = row->option.offset; i < count; i++, at += size) {
            if (!value_is_set(&row->option, settings, i))
                memcpy((char *)settings + at, (const char *)from + at, size);
        }
    }
}

void settings_fill_usual(cltrace_settings *settings) {
    FOR_EACH_ROW (CLTRACE_IN_SETTINGS) {
        for (size_t i = 0; row->usual && i < value_shape(&row->option).count; i++) {
            if (!value_is_set(&row->option, settings, i))
                value_set(&row->option, settings, i, row->usual[i]);
        }
    }
}

uint64_t settings_hash(uint64_t hash, const cltrace_settings *settings, size_t first_offset) {
    FOR_EACH_ROW (CLTRACE_IN_SETTINGS) {
        const cltrace_option *option = &row->option;
        const void *member = (const char *)settings + option->offset;
        bool is_set = false;
        for (size_t i = 0; i < value_shape(option).count; i++)
            is_set |= value_is_set(option, settings, i);
        if (!is_set || row->effect != CHANGES_SAMPLES || option->offset < first_offset)
            continue;
        const char *text =
            value_shape(option).type == VALUE_TEXT ? *(const char *const *)member : NULL;
        hash = hash_bytes(hash_bytes(hash, option->name, strlen(option->name)),
                          text ? text : member, text ? strlen(text) : value_size(option));
    }
    return hash;
}
