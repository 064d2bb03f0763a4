#include "device/chain.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/vec3.h"
#include "device/opencl.h"

Chain chain_start(Device *device, int transfer_queue) {
    return (Chain){
        device,
        device->queues[transfer_queue < 0 ? QUEUE_KERNELS : QUEUE_TRANSFERS + transfer_queue]};
}

// What a new command must wait for, and where its event goes.
typedef struct {
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
} Link;

static bool link_open(Chain *chain, void *queue, Link *link, Error *error) {
    if (chain->count == CHAIN_LENGTH && !chain_wait(chain, true, error))
        return false;
    cl_event *event = (cl_event *)&chain->events[chain->count];
    const bool changes_queue = chain->count > 0 && queue != chain->last_queue;
    *link = (Link){changes_queue, changes_queue ? event - 1 : NULL, event};
    if (changes_queue && !chain_flush(chain, error))
        return false;
    chain->last_queue = queue;
    return true;
}

static bool link_close(Chain *chain, cl_int status, const char *action, Error *error) {
    chain->count += status == CL_SUCCESS;
    return opencl_ok(chain->device, status, action, error);
}

bool chain_write(Chain *chain, Buffer buffer, const void *content, size_t bytes, Error *error) {
    Link link;
    return link_open(chain, chain->transfer_queue, &link, error) &&
           link_close(chain,
                      clEnqueueWriteBuffer(chain->last_queue, buffer.handle, CL_FALSE, 0, bytes,
                                           content, link.wait_count, link.waits, link.event),
                      "take in data", error);
}

bool chain_read(Chain *chain, Buffer buffer, size_t offset, void *content, size_t bytes,
                Error *error) {
    Link link;
    return link_open(chain, chain->transfer_queue, &link, error) &&
           link_close(chain,
                      clEnqueueReadBuffer(chain->last_queue, buffer.handle, CL_FALSE, offset, bytes,
                                          content, link.wait_count, link.waits, link.event),
                      "hand over results", error);
}

bool chain_copy(Chain *chain, Buffer from, size_t from_offset, Buffer to, size_t to_offset,
                size_t bytes, Error *error) {
    Link link;
    return link_open(chain, chain->device->queues[QUEUE_KERNELS], &link, error) &&
           link_close(chain,
                      clEnqueueCopyBuffer(chain->last_queue, from.handle, to.handle, from_offset,
                                          to_offset, bytes, link.wait_count, link.waits,
                                          link.event),
                      "copy data", error);
}

bool chain_clear(Chain *chain, Buffer buffer, size_t bytes, Error *error) {
    const cl_uint zero = 0;
    Link link;
    return link_open(chain, chain->device->queues[QUEUE_KERNELS], &link, error) &&
           link_close(chain,
                      clEnqueueFillBuffer(chain->last_queue, buffer.handle, &zero, sizeof zero, 0,
                                          bytes, link.wait_count, link.waits, link.event),
                      "clear a buffer", error);
}

bool chain_launch(Chain *chain, Kernel *kernel, size_t items, size_t group_size, Error *error) {
    const size_t group = count_min(group_size, kernel->max_group_size);
    const size_t total = divide_up(count_max(items, 1), group) * group;
    Link link;
    if (!link_open(chain, chain->device->queues[QUEUE_KERNELS], &link, error) ||
        !link_close(chain,
                    clEnqueueNDRangeKernel(chain->last_queue, kernel->handle, 1, NULL, &total,
                                           &group, link.wait_count, link.waits, link.event),
                    "launch a kernel", error))
        return false;
    chain->kernels |= 1U << (chain->count - 1);
    kernel->has_run = true;
    return true;
}

bool chain_flush(const Chain *chain, Error *error) {
    return chain->count == 0 ||
           opencl_ok(chain->device, clFlush(chain->last_queue), "start its work", error);
}

// NVIDIA's driver spins a core while it waits, so a GPU is polled, ever less often.
static void sleep_until_done(cl_event event) {
    const double start = clock_seconds();
    cl_int state = CL_QUEUED;
    while (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) ==
               CL_SUCCESS &&
           state > CL_COMPLETE) {
        const double pause = smaller(0.001, 20e-6 + (clock_seconds() - start) / 64);
        nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
    }
}

static cl_int add_kernel_time(Chain *chain, cl_event event) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_int status =
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    if (status == CL_SUCCESS)
        status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    chain->kernel_seconds += end > start ? 1e-9 * (double)(end - start) : 0;
    return status;
}

bool chain_wait(Chain *chain, bool ok, Error *error) {
    if (chain->count == 0)
        return ok;
    const cl_event *events = (const cl_event *)chain->events;
    cl_int status = clFlush(chain->last_queue);
    if (status == CL_SUCCESS && chain->device->info.kind != DEVICE_CPU)
        sleep_until_done(events[chain->count - 1]);
    if (status == CL_SUCCESS)
        status = clWaitForEvents(chain->count, events);
    // The host's memory must not be given up while a command may still use it.
    if (status != CL_SUCCESS)
        device_finish(chain->device);
    for (uint32_t i = 0; i < chain->count; i++) {
        if (status == CL_SUCCESS && chain->kernels >> i & 1)
            status = add_kernel_time(chain, events[i]);
        clReleaseEvent(events[i]);
    }
    chain->count = chain->kernels = 0;
    return ok && opencl_ok(chain->device, status, "run a kernel", error);
}

bool buffer_read(Device *device, Buffer buffer, size_t offset, void *content, size_t bytes,
                 Error *error) {
    Chain chain = chain_start(device, NO_TRANSFER_QUEUE);
    return chain_wait(&chain, chain_read(&chain, buffer, offset, content, bytes, error), error);
}
