// The photons of a scene with caustics. A fixed run of samples shares one set of them, whatever the
// pixel, the crop or the device.
#pragma once

#include "render/tracer.h"

typedef struct {
    Buffer cells;
    PackedCaustics constants;
    uint32_t end; // of its samples; 0 if it holds none
} PhotonGrid;

// One device's. It keeps two grids, since the tasks of two runs may overlap.
typedef struct {
    PhotonGrid grids[2];
    uint32_t last; // that was used
    Buffer photons;
} Caustics;

// The most samples that share a set; 0 for a scene that has no photons.
uint32_t longest_photon_run(const DeviceScene *scene, const Shot *shot);
// Of the run that has this sample.
uint32_t photon_run_end(uint32_t longest, uint32_t sample);

// Launches its kernels with no work, unless they have run. `spare` is any buffer.
bool caustics_warm_up(const Tracer *tracer, const Shot *shot, Chain *chain, Buffer spare,
                      Error *error);

// Gives the tracer's scene, which is `scene`, the grid for this sample. It makes that if need be,
// in launches of about `jobs` photons, and waits for them.
bool caustics_select(Caustics *caustics, const Tracer *tracer, DeviceScene *scene, const Shot *shot,
                     uint32_t sample, uint64_t jobs, Error *error);
void caustics_forget(Caustics *caustics);
void caustics_free(Caustics *caustics, Device *device);
