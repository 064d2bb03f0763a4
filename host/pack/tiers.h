// A compile takes seconds, so scenes share kernels. Each is given those of a tier, which has all of
// its features and perhaps more. The kernels step over what a scene lacks, so that costs a few
// percent, and changes the picture no more than rounding does.
#pragma once

#include "pack/device_scene.h"

// What the kernels that shade the scene are compiled with.
Features shading_tier(const DeviceScene *scene);
// And those that only find hits.
Features hit_tier(const DeviceScene *scene);

// Completes "kernels for ...".
void describe_tier(const Features *tier, char *text, size_t size);
