// Renders pictures on a set of devices, one after another. Its threads, buffers and kernels last
// until it is freed.
#pragma once

#include "render/device_scene.h"
#include "scene/rendering.h"

typedef struct Engine Engine;

// The devices must outlive it.
bool engine_create(Device *const *devices, size_t count, Engine **engine, Error *error);
void engine_free(Engine *engine);

// Adds to `film` the samples that it lacks. The scenes were packed for this shot, each on another
// of the engine's devices. It fails only if all of those do, and the film then keeps what they had
// done, as far as that could still be read.
bool engine_render(Engine *engine, const DeviceScene *scenes, size_t count, const Shot *shot,
                   Progress progress, Rendering *film, Error *error);
