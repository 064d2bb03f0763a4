// Casts a few rays at a model's triangles, to judge its camera and lights before any tree is built.
// It only boxes runs of triangles in the file's order, so it has a budget of work.
#pragma once

#include "base/random.h"
#include "scene/scene.h"

// A heap: the children of box i are 2i and 2i + 1, and the last half are the runs.
typedef struct {
    Bounds *boxes;
    size_t run_count;
} BoxHeap;

// Start with only the scene set.
typedef struct {
    const Scene *scene;
    BoxHeap instances, *meshes;
    int64_t work_left; // at 0, rays hit nothing
    bool lacks_memory;
} Probe;

typedef struct {
    Vec3 origin, direction;
    double start, end; // in multiples of the direction
} ProbeRay;

typedef struct {
    double distance;
    Vec3 normal; // of unit length, toward the ray's origin
    uint32_t material;
    bool is_front;
} ProbeHit;

// What a ray is stopped by.
typedef enum { PROBE_ANY_FACE, PROBE_SEEN_FACE, PROBE_SHADING_FACE } ProbeFilter;

void probe_refill(Probe *probe);
bool probe_cast(Probe *probe, ProbeRay ray, ProbeFilter filter, ProbeHit *hit);
// Fails if the probe lacked memory.
bool probe_finish(Probe *probe, Error *error);

// A triangle of an instance, both at random, and the area that it stands for.
typedef struct {
    const Instance *instance;
    Vec3 corners[3], point;
    double area;
} SurfaceSample;

SurfaceSample sample_surface(const Scene *scene, Random *random);
Vec3 random_direction(Random *random);
