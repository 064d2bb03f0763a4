// Rays through Embree's public calls, one at a time or in packets, on all cores.
#pragma once

#include <embree4/rtcore.h>

#include <stdbool.h>
#include <stdint.h>

// Both sides read and write these arrays. The count is a multiple of 16.
typedef struct {
    size_t count;
    float (*origins)[3], (*directions)[3];
} RayArrays;

typedef struct {
    float *distances;
    uint32_t *ids; // 0 for a miss
} HitArrays;

typedef struct {
    int width; // 1, 8 or 16
    bool is_coherent;
} EmbreeCall;

void embree_trace(RTCScene scene, EmbreeCall call, bool stops_at_any, RayArrays rays,
                  HitArrays hits);
