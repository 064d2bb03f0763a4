// Every OpenCL function that cltrace calls. Each passes the call on, unless it is to fail.
#include "faults/faults.h"
#include "support/interposing.h"

#include <stdatomic.h>

static atomic_long alive;

long opencl_objects_alive(void) {
    return alive;
}

// `made` is how many objects a call that succeeds has created.
#define STATUS_CALL(kind, name, parameters, arguments, made)                                       \
    cl_int name parameters {                                                                       \
        FIND_REAL(name);                                                                           \
        const cl_int status = fault_is_due(kind, #name) ? CL_OUT_OF_RESOURCES : real arguments;    \
        alive += status == CL_SUCCESS ? (made) : 0;                                                \
        return status;                                                                             \
    }

#define CREATING_CALL(kind, Result, name, parameters, arguments)                                   \
    Result name parameters {                                                                       \
        FIND_REAL(name);                                                                           \
        if (status)                                                                                \
            *status = CL_OUT_OF_HOST_MEMORY;                                                       \
        Result result = fault_is_due(kind, #name) ? NULL : real arguments;                         \
        alive += result != NULL;                                                                   \
        return result;                                                                             \
    }

// These do their work in any case, since nothing could make up for it.
#define ENDING_CALL(kind, name, parameters, arguments, ended)                                      \
    cl_int name parameters {                                                                       \
        FIND_REAL(name);                                                                           \
        const cl_int status = real arguments;                                                      \
        alive -= (ended);                                                                          \
        return fault_is_due(kind, #name) ? CL_OUT_OF_RESOURCES : status;                           \
    }

#define ANSWER size_t size, void *value, size_t *needed
#define EVENTS cl_uint count, const cl_event *waits, cl_event *event
#define SETUP FAULT_OPENCL_SETUP
#define WORK FAULT_OPENCL_WORK

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
// clang-format off
STATUS_CALL(SETUP, clGetPlatformIDs, (cl_uint most, cl_platform_id *ids, cl_uint *count),
            (most, ids, count), 0)
STATUS_CALL(SETUP, clGetPlatformInfo, (cl_platform_id id, cl_platform_info what, ANSWER),
            (id, what, size, value, needed), 0)
STATUS_CALL(SETUP, clGetDeviceIDs,
            (cl_platform_id id, cl_device_type type, cl_uint most, cl_device_id *ids, cl_uint *count),
            (id, type, most, ids, count), 0)
STATUS_CALL(SETUP, clGetDeviceInfo, (cl_device_id id, cl_device_info what, ANSWER),
            (id, what, size, value, needed), 0)
CREATING_CALL(SETUP, cl_context, clCreateContext,
              (const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
               void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status),
              (properties, count, ids, notify, data, status))
CREATING_CALL(SETUP, cl_command_queue, clCreateCommandQueue,
              (cl_context context, cl_device_id id, cl_command_queue_properties flags, cl_int *status),
              (context, id, flags, status))
CREATING_CALL(SETUP, cl_program, clCreateProgramWithSource,
              (cl_context context, cl_uint count, const char **texts, const size_t *sizes, cl_int *status),
              (context, count, texts, sizes, status))
CREATING_CALL(SETUP, cl_program, clCreateProgramWithBinary,
              (cl_context context, cl_uint count, const cl_device_id *ids, const size_t *sizes,
               const unsigned char **binaries, cl_int *each, cl_int *status),
              (context, count, ids, sizes, binaries, each, status))
STATUS_CALL(SETUP, clBuildProgram,
            (cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
             void (*notify)(cl_program, void *), void *data),
            (program, count, ids, options, notify, data), 0)
STATUS_CALL(SETUP, clGetProgramInfo, (cl_program program, cl_program_info what, ANSWER),
            (program, what, size, value, needed), 0)
STATUS_CALL(SETUP, clGetProgramBuildInfo,
            (cl_program program, cl_device_id id, cl_program_build_info what, ANSWER),
            (program, id, what, size, value, needed), 0)
CREATING_CALL(SETUP, cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status),
              (program, name, status))
STATUS_CALL(SETUP, clGetKernelWorkGroupInfo,
            (cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what, ANSWER),
            (kernel, id, what, size, value, needed), 0)
ENDING_CALL(SETUP, clReleaseKernel, (cl_kernel kernel), (kernel), 1)
ENDING_CALL(SETUP, clReleaseProgram, (cl_program program), (program), 1)
ENDING_CALL(SETUP, clReleaseCommandQueue, (cl_command_queue queue), (queue), 1)
ENDING_CALL(SETUP, clReleaseContext, (cl_context context), (context), 1)

CREATING_CALL(WORK, cl_mem, clCreateBuffer,
              (cl_context context, cl_mem_flags flags, size_t size, void *bytes, cl_int *status),
              (context, flags, size, bytes, status))
CREATING_CALL(WORK, void *, clEnqueueMapBuffer,
              (cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
               size_t size, EVENTS, cl_int *status),
              (queue, buffer, blocks, flags, offset, size, count, waits, event, status))
ENDING_CALL(WORK, clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *bytes, EVENTS),
            (queue, buffer, bytes, count, waits, event), 1)
STATUS_CALL(WORK, clEnqueueWriteBuffer,
            (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
             const void *bytes, EVENTS),
            (queue, buffer, blocks, offset, size, bytes, count, waits, event), event != NULL)
STATUS_CALL(WORK, clEnqueueReadBuffer,
            (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
             void *bytes, EVENTS),
            (queue, buffer, blocks, offset, size, bytes, count, waits, event), event != NULL)
STATUS_CALL(WORK, clEnqueueCopyBuffer,
            (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
             size_t size, EVENTS),
            (queue, from, to, from_offset, to_offset, size, count, waits, event), event != NULL)
STATUS_CALL(WORK, clEnqueueFillBuffer,
            (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t length, size_t offset,
             size_t size, EVENTS),
            (queue, buffer, pattern, length, offset, size, count, waits, event), event != NULL)
STATUS_CALL(WORK, clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
            (kernel, index, size, value), 0)
STATUS_CALL(WORK, clEnqueueNDRangeKernel,
            (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
             const size_t *items, const size_t *group, EVENTS),
            (queue, kernel, dimensions, offset, items, group, count, waits, event), event != NULL)
ENDING_CALL(WORK, clEnqueueBarrierWithWaitList, (cl_command_queue queue, EVENTS),
            (queue, count, waits, event), 0)
STATUS_CALL(WORK, clFlush, (cl_command_queue queue), (queue), 0)
STATUS_CALL(WORK, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events), 0)
STATUS_CALL(WORK, clGetEventInfo, (cl_event event, cl_event_info what, ANSWER),
            (event, what, size, value, needed), 0)
STATUS_CALL(WORK, clGetEventProfilingInfo, (cl_event event, cl_profiling_info what, ANSWER),
            (event, what, size, value, needed), 0)
ENDING_CALL(WORK, clFinish, (cl_command_queue queue), (queue), 0)
ENDING_CALL(WORK, clReleaseEvent, (cl_event event), (event), 1)
ENDING_CALL(WORK, clReleaseMemObject, (cl_mem buffer), (buffer), 1)
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
