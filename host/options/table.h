// A row for each setting and each load option. Their defaults, checks, overlays, keys in a scene
// file and options of the command all come from it.
#pragma once

#include <cltrace/options.h>

// What a setting changes.
typedef enum {
    CHANGES_SAMPLES, // their values, or which of them a pixel gets
    CHANGES_END,     // when the render stops, and what is kept meanwhile
    CHANGES_LOOK,    // of 8-bit files
    CHANGES_SPEED,
} Effect;

typedef struct {
    cltrace_option option;
    double least, most;    // of each number that is set; none if both are 0
    const double *usual;   // where neither the caller nor the scene sets it; may be NULL
    const char *scene_key; // as "camera.from", or as "image.width image.height"; may be NULL
    Effect effect;
} OptionRow;

// It ends with a row that has no name.
extern const OptionRow option_rows[];
