// How the reference's materials scatter light.
#pragma once

#include "base/random.h"
#include "reference/reference.h"

enum { ALBEDO_ANGLES = 48 };

// What a white metal of one roughness reflects in one bounce, from grazing to head-on.
typedef struct {
    double at[ALBEDO_ANGLES + 1];
} MetalAlbedo;

MetalAlbedo reference_metal_albedo(double roughness);

Vec3 random_in_disc(Random *random);

// `out` has unit length and points away from the surface. Returns the weight of the direction `in`.
Vec3 reference_scatter(const Material *material, const MetalAlbedo *albedo, const ReferenceHit *hit,
                       Vec3 out, Random *random, Vec3 *in);
