// A compiled entry point that traces rays through a packed scene. Its parameters are a Batch, the
// counters, an input, an output, and the scene.
#pragma once

#include "device/chain.h"
#include "device/pacer.h"
#include "pack/device_scene.h"

typedef struct {
    const char *name;
    const char *macro;  // switches it on in the source, so that the others are not compiled
    const char *source; // NULL for the library's own
    uint32_t aov_count;
    bool shades; // or else it only finds hits
} EntryPoint;

// All of kernels/, embedded by the build.
extern const char cltrace_kernel_source[];

// The first parameters of every kernel; and those with the scene's.
enum { BATCH_PARAMETERS = 4, TRACER_PARAMETERS = BATCH_PARAMETERS + 1 + SCENE_BUFFER_COUNT };

typedef struct {
    Device *device;
    const DeviceScene *scene;
    Features tier; // that it was compiled with
    Program *program;
    Kernel *kernel;
    Buffer counters;
} Tracer;

// The tracer is zeroed, or was prepared for the same device. Free it even if this fails.
bool tracer_prepare(Tracer *tracer, const DeviceScene *scene, EntryPoint entry, Error *error);
void tracer_free(Tracer *tracer);

// Sets the parameters of a kernel of the tracer's program.
bool tracer_bind(const Tracer *tracer, Kernel *kernel, Batch batch, Buffer input, Buffer output,
                 Error *error);

// These fill in the batch's claim. The second is for a kernel of the tracer's program that takes no
// scene, and whose jobs all cost the same.
bool tracer_launch(const Tracer *tracer, Chain *chain, Batch batch, Buffer input, Buffer output,
                   Error *error);
bool tracer_launch_plain(const Tracer *tracer, Kernel *kernel, Chain *chain, Batch batch,
                         Buffer input, Buffer output, Error *error);

Pacer tracer_pacer(const Tracer *tracer, uint64_t max_jobs);

// Runs one job for each of the batch's inputs, in paced launches, and waits for them.
bool tracer_run(const Tracer *tracer, Batch whole, Buffer input, Buffer output, Error *error);
