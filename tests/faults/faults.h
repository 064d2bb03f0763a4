// Stands in for the allocator and for OpenCL, so that a test can make any one call fail.
#pragma once

#include <stdbool.h>

typedef enum {
    FAULT_NONE,
    FAULT_ALLOCATION,   // by cltrace, or by a C library that it calls; not by a driver
    FAULT_OPENCL_SETUP, // finding a device, and building its kernels
    FAULT_OPENCL_WORK,  // buffers, launches and events
} FaultKind;

// Call `number` of that kind, counted from 1 and from now, will fail.
void fault_arm(FaultKind kind, long number);
// Returns the name of the call that was made to fail, or NULL if it never came.
const char *fault_disarm(void);
// Created and not released.
long opencl_objects_alive(void);

// For the stand-ins.
bool fault_is_due(FaultKind kind, const char *call);
void fault_find_allocators(void);
