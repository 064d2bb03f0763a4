// Judges a device's results by the reference's.
#pragma once

#include "reference/reference.h"

typedef struct {
    size_t hits;    // that agree
    size_t grazing; // differ, but a hair's shift of the ray changes the reference's answer too
    size_t wrong;
    size_t first_wrong;
} HitAgreement;

// A hit agrees if it names the same object at the same distance, to 1e-4 of the numbers involved.
// Those are measured from `origin`, on which the device recentred the scene.
HitAgreement compare_hits(const Reference *reference, Vec3 origin, const Ray *rays,
                          const RayHit *hits, size_t count);

// Images are compared through this many renders with different seeds, which give their noise.
enum { COMPARED_RENDERS = 16 };

typedef struct {
    double worst_block; // the largest difference of a block of pixels, in standard errors
    double worst_mean;  // the same for the whole image's mean, by channel
    double mean_ratio;  // tested over expected
    bool agrees;
} ImageAgreement;

// The tested images are first multiplied by `gain`, with which a test plants an error.
ImageAgreement compare_images(const Image tested[COMPARED_RENDERS],
                              const Image expected[COMPARED_RENDERS], double gain);
