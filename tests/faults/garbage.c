// Every new buffer starts full of garbage, as on a GPU, where a CPU's driver gives zeros. Link this
// file in, or preload it.
#include "support/interposing.h"

#include <stdlib.h>

__attribute__((visibility("default"))) cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags,
                                                             size_t size, void *host_ptr,
                                                             cl_int *errcode_ret) {
    FIND_REAL(clCreateBuffer);
    void *garbage = malloc(size);
    if (!garbage || host_ptr)
        abort();
    // As a float this is a NaN, and as an index it is far out of range.
    memset(garbage, 0xFF, size);
    cl_mem buffer = real(context, flags | CL_MEM_COPY_HOST_PTR, size, garbage, errcode_ret);
    free(garbage);
    return buffer;
}
