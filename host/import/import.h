// Fills a scene from a file, with the reader that the file's extension names.
#pragma once

#include "base/text.h"
#include "scene/scene.h"

typedef struct {
    uint64_t frame;
    double radius;     // of every particle; NaN goes by element
    bool count_frames; // and find the ranges of the columns
    Vec3 color;        // where the file gives none; NaN is the default
    bool ignore_file_lights;
    const char *asset_root; // may be NULL

    // For particles.
    const char *color_by, *select; // may be NULL
    double color_range[2];         // NaN goes by the values
    Colormap colormap;
    Bounds slice;
    uint32_t replicate[3];
    bool wrap, shows_cell, shows_bonds;

    bool only_names; // readers stop once they have noted the files that are referred to
} ImportOptions;

// The axis that a column's name means, or -1.
static inline int color_by_axis(const char *name) {
    return span_is_among(span_of(name), "x y z") ? lower_case(name[0]) - 'x' : -1;
}

static inline bool import_replicates(const ImportOptions *options) {
    return options->replicate[0] > 1 || options->replicate[1] > 1 || options->replicate[2] > 1;
}

static inline bool import_needs_cell(const ImportOptions *options) {
    return options->wrap || options->shows_cell || import_replicates(options);
}

static inline bool import_slices(const ImportOptions *options) {
    const Bounds slab = options->slice;
    return slab.min.x > -INFINITY || slab.min.y > -INFINITY || slab.min.z > -INFINITY ||
           slab.max.x < INFINITY || slab.max.y < INFINITY || slab.max.z < INFINITY;
}

ImportOptions import_defaults(void);

// The scene starts as scene_empty(), and must be freed even if these fail.
bool import_file(const char *path, const ImportOptions *options, Scene *scene, Error *error);
bool import_demo(Scene *scene, Error *error);

typedef enum { INPUT_UNKNOWN, INPUT_SCENE, INPUT_MODEL, INPUT_PARTICLES } InputKind;
InputKind import_kind(const char *path);
// The paths that the file refers to, as far as it can be read. It fails only for lack of memory.
bool import_names(const char *path, const ImportOptions *options, NameTable *named, Error *error);

// The frames of a particle file from options->frame up to `end`, or to the file's own end. They
// share one framing, one radius and one colour range. Close it even if opening fails.
typedef struct Sequence Sequence;
bool sequence_open(const char *path, const ImportOptions *options, uint64_t end, Sequence **result,
                   Error *error);
void sequence_close(Sequence *sequence);
uint64_t sequence_end(const Sequence *sequence);
bool sequence_next(Sequence *sequence, Scene *scene, Error *error);
