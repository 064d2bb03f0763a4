// Devices, programs and buffers.
#include "shared.h"
#include "stand_in.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)

enum { MAX_DEVICES = 16 };
static struct _cl_device_id devices[MAX_DEVICES];
static char token; // stands for the platform, and for each context and program
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cl_mem pinned;

double setting(const char *name, double otherwise) {
    const char *text = getenv(name);
    return text ? strtod(text, NULL) : otherwise;
}

cl_int answer(const void *value, size_t size, void *room, size_t *needed) {
    if (room)
        memcpy(room, value, size);
    if (needed)
        *needed = size;
    return CL_SUCCESS;
}

#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, needed)
#define ANSWER_TEXT(text) answer(text, sizeof(text), room, needed)

static void *created(void *object, cl_int *status) {
    if (status)
        *status = object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return object;
}

cl_int clGetPlatformIDs(cl_uint most, cl_platform_id *ids, cl_uint *count) {
    *ids = (cl_platform_id)&token;
    *count = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info what, size_t size, void *room,
                         size_t *needed) {
    return ANSWER_TEXT("Stand-in");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint most, cl_device_id *ids,
                      cl_uint *count) {
    const double wanted = setting("STAND_IN_DEVICES", 1);
    for (*count = 0; *count < wanted && *count < most && *count < MAX_DEVICES; ++*count)
        ids[*count] = &devices[*count];
    return CL_SUCCESS;
}

// The sizes are an H100's.
cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t size, void *room,
                       size_t *needed) {
    switch (what) {
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT("Stand-in");
    case CL_DEVICE_OPENCL_C_VERSION:
        return ANSWER_TEXT("OpenCL C 1.2");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
        return ANSWER(void *, &token);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, 132);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(size_t, 1024);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, 80ULL << 30);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, 20ULL << 30);
    default:
        return ANSWER(cl_uint, what != CL_DEVICE_HOST_UNIFIED_MEMORY);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
    return created(&token, status);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties flags, cl_int *status) {
    cl_command_queue queue = calloc(1, sizeof *queue);
    if (queue)
        queue->device = id;
    return created(queue, status);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *sizes, cl_int *status) {
    return created(&token, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    return CL_SUCCESS;
}

// It has no binary, so none is cached.
cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t size, void *room,
                        size_t *needed) {
    return ANSWER(size_t, 0);
}

// The staged form would wait for ever for its paths to end.
cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    cl_kernel kernel = strcmp(name, "walk_paths") != 0 ? calloc(1, sizeof *kernel) : NULL;
    if (kernel)
        kernel->traces = strcmp(name, "trace_paths") == 0;
    return created(kernel, status);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what,
                                size_t size, void *room, size_t *needed) {
    return ANSWER(size_t, 256);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    const Batch *batch = value;
    if (index == 0 && kernel->traces)
        kernel->jobs = (uint64_t)batch->count * batch->sample_count;
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *bytes,
                      cl_int *status) {
    cl_mem buffer = malloc(sizeof *buffer);
    if (!buffer)
        return created(NULL, status);
    *buffer = (struct _cl_mem){size, .is_pinned = flags & CL_MEM_ALLOC_HOST_PTR};
    if (buffer->is_pinned) {
        // Pinning brings in every page.
        buffer->memory = calloc(size, 1);
        if (buffer->memory)
            explicit_bzero(buffer->memory, size);
        pthread_mutex_lock(&lock);
        buffer->next_pinned = pinned;
        pinned = buffer;
        pthread_mutex_unlock(&lock);
    }
    return created(buffer, status);
}

bool is_pinned(const void *memory) {
    bool is_found = false;
    pthread_mutex_lock(&lock);
    for (cl_mem buffer = pinned; buffer; buffer = buffer->next_pinned)
        is_found |= (uintptr_t)memory - (uintptr_t)buffer->memory < buffer->size;
    pthread_mutex_unlock(&lock);
    return is_found;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint count, const cl_event *waits,
                         cl_event *event, cl_int *status) {
    if (!buffer->memory)
        buffer->memory = calloc(buffer->size, 1);
    return created(buffer->memory, status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *bytes, cl_uint count,
                               const cl_event *waits, cl_event *event) {
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem buffer) {
    pthread_mutex_lock(&lock);
    for (cl_mem *link = &pinned; *link; link = &(*link)->next_pinned) {
        if (*link == buffer) {
            *link = buffer->next_pinned;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    free(buffer->memory);
    free(buffer);
    return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel) {
    free(kernel);
    return CL_SUCCESS;
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    free(queue);
    return CL_SUCCESS;
}

cl_int clReleaseProgram(cl_program program) {
    return CL_SUCCESS;
}

cl_int clReleaseContext(cl_context context) {
    return CL_SUCCESS;
}
// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name,
// readability-non-const-parameter)
