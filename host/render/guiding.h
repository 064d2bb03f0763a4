// Trains the guide of a room, before its first sample. The training paths cover the whole image and
// go into no pixel, so every crop, range and device gets the same guide.
#pragma once

#include "render/heartbeat.h"
#include "render/wavefront.h"

typedef struct {
    bool is_trained;
    PackedGuide constants; // zeroed if the room gains nothing from one
    Buffer cells, tables;
} Guiding;

// As caustics_warm_up.
bool guiding_warm_up(const Tracer *tracer, Chain *chain, Buffer spare, Error *error);

// Gives the tracer's scene, which is `scene`, its guide.
bool guiding_prepare(Guiding *guiding, const Wavefront *wavefront, const Tracer *tracer,
                     DeviceScene *scene, const Shot *shot, Heartbeat heartbeat, Error *error);
void guiding_free(Guiding *guiding, Device *device);
