// The scenes and rays that the benchmarks share. Everything in them is held still.
#pragma once

#include "scene/ray.h"
#include "shot/shot.h"

typedef struct {
    char name[40];
    Scene scene;
    Shot shot;
    double lift;       // how far above a surface a stored bounce ray starts
    bool is_instanced; // too large to copy, with one mesh
} Workload;

// See trial/scenes.h.
Workload cube_workload(size_t sphere_count);
Workload rock_workload(size_t triangle_count, size_t copies);
// By its name in docs/performance.md. Files are read from the folder.
Workload workload_named(const char *name, const char *data_folder);

typedef ARRAY(Ray) Rays;

// For each pixel of an image of this size, a camera ray and up to three diffuse bounces.
Rays workload_rays(const Workload *workload, uint32_t width, uint32_t height);
