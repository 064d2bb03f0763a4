// Latitude-longitude maps: the top row is +Y, the middle column -Z, and +X lies at three quarters.
#pragma once

#include "scene/scene.h"

#include <stdatomic.h>

// A map with the tables by which the kernels sample it. It never changes, so scenes may share it.
struct EnvironmentMap {
    atomic_size_t users;
    Image image;    // finite and not negative; it may be empty
    Float4 *texels; // each with its chance
    CdfEntry *cdf;  // of the rows, and then of each row's texels
    size_t cdf_count;
    double mean, peak, irradiance; // the last two of what is sampled
};

// Takes over the image. Returns NULL on failure.
EnvironmentMap *environment_map_create(Image image, Error *error);
// Frees it after its last user. It may be NULL.
void environment_map_release(EnvironmentMap *map);

// These replace the environment, or leave it as it was. The first takes over the image.
bool environment_adopt(Environment *environment, Image image, Error *error);
bool environment_load(const char *path, Environment *environment, Error *error);
void environment_share(Environment *environment, const Environment *other);
