// Changes what is being shown.
#pragma once

#include "serve/state.h"

// Start with only `exchange` set. The options must outlive it.
cltrace_status viewer_open(Viewer *viewer, const Options *start, cltrace_device *device,
                           cltrace_error *error);
// After a failure all is as it was.
cltrace_status viewer_change(Viewer *viewer, json_t *request, cltrace_error *error);
// For files that have changed. It keeps the camera, and after a failure the scene.
void viewer_reload(Viewer *viewer);
// Makes the scene the one that the command would load.
void viewer_settle(Viewer *viewer);
