#include "device/opencl.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/vec3.h"

bool kernel_set_arguments(Kernel *kernel, uint32_t first, const KernelArgument *arguments,
                          size_t count, Error *error) {
    cl_int status = CL_SUCCESS;
    for (uint32_t i = 0; i < count && status == CL_SUCCESS; i++)
        status = clSetKernelArg(kernel->handle, first + i, arguments[i].size, arguments[i].value);
    return opencl_ok(kernel->device, status, "take a kernel's arguments", error);
}

bool kernel_launch(Device *device, Kernel *kernel, size_t items, size_t group_size, Launch **launch,
                   Error *error) {
    const size_t total = divide_up(count_max(items, 1), group_size) * group_size;
    cl_event event = NULL;
    cl_int status = clEnqueueNDRangeKernel(device->queue, kernel->handle, 1, NULL, &total,
                                           &group_size, 0, NULL, launch ? &event : NULL);
    if (status == CL_SUCCESS)
        status = clFlush(device->queue);
    if (launch && status == CL_SUCCESS)
        *launch = (Launch *)event;
    else if (event)
        clReleaseEvent(event);
    return opencl_ok(device, status, "launch a kernel", error);
}

// NVIDIA's driver spins a core while it waits, so a GPU is polled, ever less often.
static void sleep_until_done(cl_event event) {
    const double start = clock_seconds();
    cl_int state = CL_QUEUED;
    while (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) ==
               CL_SUCCESS &&
           state > CL_COMPLETE) {
        const double pause = smaller(0.01, 20e-6 + (clock_seconds() - start) / 32);
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
    }
}

bool launch_wait(Device *device, Launch *launch, double *seconds, Error *error) {
    cl_event event = (cl_event)launch;
    if (device->info.kind != DEVICE_CPU)
        sleep_until_done(event);
    cl_int status = clWaitForEvents(1, &event);
    cl_ulong start = 0;
    cl_ulong end = 0;
    // Without its times, launches would grow until a watchdog ended one.
    if (status == CL_SUCCESS)
        status =
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (status == CL_SUCCESS)
        status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    *seconds = end > start ? 1e-9 * (double)(end - start) : 0;
    clReleaseEvent(event);
    return opencl_ok(device, status, "run a kernel", error);
}
