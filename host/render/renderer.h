// A scene on its devices, and the picture that is being made of it.
#pragma once

#include "base/temporary.h"
#include "film/image.h"
#include "render/device_set.h"
#include "render/ray_queue.h"

struct cltrace_renderer {
    cltrace_device *device;
    const Scene *scene;
    Shot shot; // the last
    bool has_shot;
    // The devices that took the scene come first.
    size_t count;
    DeviceScene packed[MAX_DEVICES];
    double load_seconds, build_seconds; // not yet counted in an image
    Error trouble;                      // with a device that was left out
    RayQueue ray_queue;                 // for the caller's rays
    // Of the steps so far.
    Rendering film;
    cltrace_image shown; // it may share the film's pixels
    uint64_t film_key;
};

void renderer_init(cltrace_renderer *renderer, cltrace_device *device, const Scene *scene);
void renderer_release(cltrace_renderer *renderer);

// Resolves the settings, and brings the devices up to date. It is enough that one takes the scene.
// But ahead of its turn, a device may lack only the room that another render holds, so then all
// must take it.
bool renderer_prepare(cltrace_renderer *renderer, const cltrace_settings *settings, bool is_ahead,
                      Error *error);

// `temporaries` may be NULL. Free the image's rendering even if this fails.
bool renderer_render(cltrace_renderer *renderer, const cltrace_settings *settings,
                     Temporaries *temporaries, cltrace_image *image, Error *error);
// Its image is `shown`.
bool renderer_step(cltrace_renderer *renderer, const cltrace_settings *settings, double seconds,
                   Error *error);
void renderer_forget_steps(cltrace_renderer *renderer);

bool renderer_trace(cltrace_renderer *renderer, const cltrace_rays *rays, bool stops_at_any,
                    const cltrace_hits *hits, Error *error);
