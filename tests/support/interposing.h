// For a test that defines an OpenCL function itself, and passes the call on.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

// Declares `real`.
#define FIND_REAL(name)                                                                            \
    __typeof__(&(name)) real = NULL;                                                               \
    memcpy(&real, &(void *){dlsym(RTLD_NEXT, #name)}, sizeof real)
