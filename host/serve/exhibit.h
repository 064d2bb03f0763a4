// The input as it is loaded: its scene on the device, and the files to watch.
#pragma once

#include "serve/invocation.h"

typedef struct {
    cltrace_scene *scene;
    cltrace_renderer *renderer;
    cltrace_scene_info info;
    json_t *description; // as --info gives it
    uint64_t frame;
} Exhibit;

// The first scene that the command would render. Counting frames may read a whole trajectory.
cltrace_status exhibit_load(Exhibit *exhibit, const Options *options, cltrace_device *device,
                            bool counts_frames, cltrace_error *error);
void exhibit_free(Exhibit *exhibit);

// Those of the command's first picture.
cltrace_settings exhibit_settings(const Exhibit *exhibit, const Options *options);
bool exhibit_has_cameras(const Exhibit *exhibit);
// It changes whenever one of the files does.
uint64_t exhibit_file_stamp(const Exhibit *exhibit, const Options *options);
