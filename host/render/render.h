// Renders a shot on OpenCL devices.
#pragma once

#include "render/device_scene.h"
#include "scene/rendering.h"

// Adds to `film` the samples that it lacks, on as many as MAX_DEVICES devices that were packed for
// this shot. It fails only if all of them do, and the film then keeps what was done.
bool render_film(const DeviceScene *scenes, size_t count, const Shot *shot, Progress progress,
                 Rendering *film, Error *error);

// A whole render on one device. Free the rendering even if these fail.
bool render_packed(const DeviceScene *scene, const Shot *shot, Progress progress,
                   Rendering *rendering, Error *error);
bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Progress progress,
            Rendering *rendering, Error *error);
