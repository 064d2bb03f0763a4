// Questions that readers ask of the load options.
#pragma once

#include "base/text.h"
#include "options/settings.h"

#include <math.h>

// The axis that a column's name means, or -1.
static inline int color_by_axis(const char *name) {
    return span_is_among(span_of(name), "x y z") ? lower_case(name[0]) - 'x' : -1;
}

static inline bool import_replicates(const cltrace_load_options *options) {
    return options->replicate[0] > 1 || options->replicate[1] > 1 || options->replicate[2] > 1;
}

static inline bool import_needs_cell(const cltrace_load_options *options) {
    return options->wrap || options->cell || import_replicates(options);
}

static inline bool import_slices(const cltrace_load_options *options) {
    bool slices = false;
    for (int i = 0; i < 6; i++)
        slices |= !isnan(options->slice[i / 2][i % 2]);
    return slices;
}
