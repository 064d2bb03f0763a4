// What the files of this folder share.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#include "device/device.h"

// A scene is uploaded through a queue of its own, so that it need not wait for a render.
enum {
    QUEUE_KERNELS,
    QUEUE_SCENES,
    QUEUE_TRANSFERS,
    QUEUE_COUNT = QUEUE_TRANSFERS + TRANSFER_QUEUES
};

struct Device {
    DeviceInfo info;
    const char *advice;
    cl_context context;
    cl_command_queue queues[QUEUE_COUNT];
    _Atomic uint64_t bytes_in_use, last_number;
    Program *programs; // a linked list
    CompileListener listener;
};

struct Kernel {
    cl_kernel handle;
    char name[64];
    uint32_t max_group_size;
    bool has_run;
    const Device *device;
    Kernel *next;
};

void opencl_error(const Device *device, cl_int status, const char *action, Error *error);

// `action` completes "failed to ...".
static inline bool opencl_ok(const Device *device, cl_int status, const char *action,
                             Error *error) {
    if (status != CL_SUCCESS)
        opencl_error(device, status, action, error);
    return status == CL_SUCCESS;
}

// Waits for all that is queued, whatever becomes of it.
void device_finish(Device *device);

void programs_free(Device *device);

// Compiled programs on disk. The cache is only a short cut, so its failures are not errors.
uint64_t binary_cache_key(const Device *device, const char *source, const char *options);
// Returns NULL if there is no sound entry.
cl_program binary_cache_load(const Device *device, uint64_t key);
void binary_cache_store(cl_program program, uint64_t key);
// PoCL has a quick cache of its own, and would compile everything again to hand over a binary. It
// does not say what that cache holds, so an empty file there marks each program.
bool pocl_cache_has(uint64_t key);
void pocl_cache_mark(uint64_t key);
