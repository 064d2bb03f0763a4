// Times the forms of the kernels on a device, and finds the fastest that is right.
#pragma once

#include "render/engine.h"
#include "trial/report.h"

typedef struct {
    void (*call)(double share_done, void *context); // may be NULL
    void *context;
} TuneProgress;

// What `wish` sets is kept in every form that is tried. A form that fails or disagrees is no error:
// the report tells of it. `has_best` is false if none was right.
bool tune_device(Engine *engine, Device *device, Layout wish, TuneProgress progress,
                 Layout best[SCENE_KIND_COUNT], bool *has_best, Report *report, Error *error);
