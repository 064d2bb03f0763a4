// A stand-in for the OpenCL library and a fast GPU, to be preloaded. It computes nothing, and only
// keeps the timeline of each queue, so what it gives is a model of how well the host feeds a
// device.
//
// STAND_IN_DEVICES is the number of devices (1), and STAND_IN_RATE the samples that each makes in a
// second (1.5e9). At exit it prints the bytes that were read back.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdbool.h>
#include <stdint.h>

// Kernels and each direction of copying have an engine of their own.
typedef enum { ENGINE_KERNELS, ENGINE_WRITES, ENGINE_READS, ENGINE_COUNT } Engine;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)
struct _cl_device_id {
    double free_at[ENGINE_COUNT];
};

struct _cl_command_queue {
    cl_device_id device;
    double free_at;
};

struct _cl_kernel {
    bool traces;
    uint64_t jobs;
};

struct _cl_mem {
    size_t size;
    char *memory; // once it is mapped
    bool is_pinned;
    cl_mem next_pinned;
};

struct _cl_event {
    double start, end;
};
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

double setting(const char *name, double otherwise);
bool is_pinned(const void *memory);
cl_int answer(const void *value, size_t size, void *room, size_t *needed);
