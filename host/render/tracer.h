// A compiled entry point that traces rays through a packed scene. Its parameters are a Batch, the
// counters, an input, an output, and the scene.
#pragma once

#include "device/pacer.h"
#include "render/device_scene.h"

typedef struct {
    const char *name;
    const char *macro;  // switches it on in the source, so that the others are not compiled
    const char *source; // NULL for the library's own
    bool writes_guides;
} EntryPoint;

// All of kernels/, embedded by the build.
extern const char cltrace_kernel_source[];

typedef struct {
    const DeviceScene *scene;
    Program *program;
    Kernel *kernel;
    Buffer counters;
} Tracer;

// Free the tracer even if this fails.
bool tracer_create(const DeviceScene *scene, EntryPoint entry, Tracer *tracer, Error *error);
void tracer_free(Tracer *tracer);

// Queues `kernel`, which is the tracer's or another of its program with the same first four
// parameters. Fills in the batch's claim. `launch` may be NULL.
bool tracer_launch(const Tracer *tracer, Kernel *kernel, Batch batch, Buffer input, Buffer output,
                   Launch **launch, Error *error);

// Some drivers finish compiling at a kernel's first launch, so this makes one with no work.
bool tracer_warm_up(const Tracer *tracer, Kernel *kernel, Error *error);

Pacer tracer_pacer(const Tracer *tracer, uint64_t max_jobs);

// Runs one job for each of the batch's inputs, in paced launches, and waits for them.
bool tracer_run(const Tracer *tracer, Batch whole, Buffer input, Buffer output, Error *error);
