// Renders pictures on a set of devices, one after another. Its threads, buffers and kernels last
// until it is freed.
#pragma once

#include "film/rendering.h"
#include "pack/device_scene.h"

typedef struct Engine Engine;

// The devices must outlive it.
bool engine_create(Device *const *devices, size_t count, Engine **engine, Error *error);
void engine_free(Engine *engine);
// Between pictures, frees what it keeps on that device. Returns false if that is too
// little to matter.
bool engine_make_room(Engine *engine, const Device *device);

// Adds to `film` the samples that it lacks. The scenes were packed for this shot, each on another
// of the engine's devices. It fails only if all of those do, and the film then keeps the samples
// that had reached it.
bool engine_render(Engine *engine, const DeviceScene *scenes, size_t count, const Shot *shot,
                   Progress progress, Rendering *film, Error *error);
