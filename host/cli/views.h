// The settings of each picture of a series: a turntable, views from all sides, or a list of
// cameras.
#pragma once

#include "cli/run.h"

// All but the callbacks and the checkpoint. `number` is of the frame or view.
cltrace_settings view_settings(const Run *run, uint64_t number);

// Under --dataset, writes the cameras of all the scene's views. `input` is NULL for the demo.
cltrace_status views_write_dataset(const Run *run, const char *input, const cltrace_scene *scene,
                                   cltrace_error *error);
