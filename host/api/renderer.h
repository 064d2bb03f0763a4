#pragma once

#include "api/handles.h"
#include "pack/device_scene.h"

struct cltrace_renderer {
    cltrace_device *device;
    const cltrace_scene *scene;
    // The devices that took the scene, and what it was packed for.
    DeviceScene packed[MAX_DEVICES];
    size_t count;
    uint64_t revision;
    Shot shot;
    Layout wish;
    double load_seconds, build_seconds; // not yet counted in an image
    Error trouble;                      // with a device that was left out
};

// Whether its devices hold the scene as it is now.
bool renderer_is_packed(const cltrace_renderer *renderer);

// Resolves the settings, and packs the scene again unless only the camera and the image differ.
bool renderer_prepare(cltrace_renderer *renderer, const cltrace_settings *settings, Shot *shot,
                      Error *error);
