#pragma once

#include "film/rendering.h"

// Of everything that decides a sample's value. The number of samples, the device and its tuning do
// not. Stored renders hold it, so what goes into it must never change for an existing scene.
Fingerprint shot_fingerprint(const Scene *scene, const Shot *shot);
