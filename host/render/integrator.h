// One device's kernels and buffers for rendering, which last from picture to picture. Two workers
// feed it, so that the launches of one run while the other is busy on the host.
#pragma once

#include "render/caustics.h"
#include "render/film_transfer.h"
#include "render/floor_shadow.h"
#include "render/guiding.h"
#include "render/tile_board.h"

#include <pthread.h>

// A worker's means of moving a task to the device and back.
typedef struct {
    Pinned host_pixels, host_values;
    Buffer pixels, values;
} Tray;

typedef struct {
    Device *device;
    uint32_t worker_count;
    pthread_mutex_t launching; // for the kernels, and the buffers that they share
    pthread_mutex_t pacing;
    Tracer paths, center_rays;
    Wavefront wavefront;
    Kernel *add_samples;
    Buffer samples, film;
    Tray trays[TRANSFER_QUEUES];
    // These last while the scene and the shot do, as through the steps of one picture.
    Caustics caustics;
    Guiding guiding;
    FloorShadow floor_shadow;
    uint64_t lighting_key;

    // Of the picture in hand.
    const DeviceScene *scene;
    DeviceScene lit;        // a copy that owns nothing, with the photons and the guide
    const TileBoard *board; // only what does not change is read
    bool is_prepared, has_failed, has_film;
    Error failure;
    Pacer pacer;
    double training_seconds;
    uint32_t task_pixels, launch_jobs; // the most that the buffers hold
} Integrator;

void integrator_create(Integrator *integrator, Device *device);
void integrator_free(Integrator *integrator);
// Between pictures, frees the buffers, unless they are too small to matter. Returns whether it did.
bool integrator_make_room(Integrator *integrator);

// For each picture, this comes first, and then integrator_prepare from each worker. The first of
// them compiles and allocates what is missing.
void integrator_assign(Integrator *integrator, const DeviceScene *scene, const TileBoard *board);
bool integrator_prepare(Integrator *integrator, Heartbeat heartbeat, Error *error);

Appetite integrator_appetite(Integrator *integrator, uint8_t device);

// Does a task of centres or samples on the `count` pixels in the tray, and waits for it. Values
// that the host holds must be in the tray, and those that return to the host arrive there.
bool integrator_run(Integrator *integrator, uint32_t tray, const Task *task, uint32_t count,
                    Error *error);
// Reads the tiles of a fetch. Any thread may call it.
bool integrator_fetch(const Integrator *integrator, const Task *task, uint32_t count, float *values,
                      Error *error);

// Adds the picture's counts to the film's.
bool integrator_count(const Integrator *integrator, Rendering *film, Error *error);
