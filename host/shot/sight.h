// What a camera shows of a model, by a probe.
#pragma once

#include "shot/probe.h"
#include "shot/shot.h"

enum { SIGHT_RAYS = 400 };

// They cover the picture evenly, and so does any run of them.
ProbeRay sight_ray(const Shot *shot, size_t index);

// Completes "the file's camera ...", or is NULL if it shows the model.
const char *camera_fault(Probe *probe, const Shot *shot);

// Marks the materials through whose hidden backs the model is seen: outlines, and the walls of
// rooms. Left as they are, they would shut out the light.
bool find_shells(Probe *probe, Scene *scene, Error *error);
