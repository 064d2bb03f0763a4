// Renders a shot on an OpenCL device.
#pragma once

#include "render/device_scene.h"

// Free the rendering even if these fail.
bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Progress progress,
            Rendering *rendering, Error *error);
// For a scene that was packed for this shot already.
bool render_packed(const DeviceScene *scene, const Shot *shot, Progress progress,
                   Rendering *rendering, Error *error);
