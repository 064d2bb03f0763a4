// Drives the staged form of the kernels: see kernels/entry_staged.cl.
#pragma once

#include "render/tracer.h"

enum { WAVE_KERNELS = 3 };

// Zeroed, it is ready to be prepared, or freed.
typedef struct {
    Kernel *kernels[WAVE_KERNELS];
    uint32_t capacity; // paths in a wave
    Buffer paths[2], hits, shadows;
    Pinned waves; // two that were read back
} Wavefront;

extern const EntryPoint staged_entry;

// For a tracer of staged_entry, and launches of up to `max_jobs`.
bool wavefront_prepare(Wavefront *wavefront, const Tracer *tracer, uint64_t max_jobs, Error *error);
void wavefront_free(Wavefront *wavefront, Device *device);

// As tracer_launch, but it returns only when the last path has ended.
bool trace_paths(const Wavefront *wavefront, const Tracer *tracer, Chain *chain, Batch batch,
                 Buffer pixels, Buffer samples, Error *error);
