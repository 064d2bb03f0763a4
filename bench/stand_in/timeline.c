// Commands. Each starts once its queue, its engine and the events that it waits for are free.
#include "base/clock.h"
#include "stand_in.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

// About those of a card on PCIe 3.
#define COMMAND_SECONDS 10e-6
#define BYTES_A_SECOND 12e9
#define COPIED_BYTES_A_SECOND 200e9

#define EVENTS cl_uint count, const cl_event *waits, cl_event *event

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t bytes_read;

__attribute__((destructor)) static void print_totals(void) {
    fprintf(stderr, "Bytes read back: %llu\n", (unsigned long long)bytes_read);
}

static double later(double a, double b) {
    return a > b ? a : b;
}

static void sleep_until(double moment) {
    const time_t seconds = (time_t)moment;
    const struct timespec end = {seconds, (long)(1e9 * (moment - (double)seconds))};
    if (clock_seconds() < moment)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

static cl_int enqueue(cl_command_queue queue, Engine engine, double seconds, bool blocks, EVENTS) {
    pthread_mutex_lock(&lock);
    double start = later(clock_seconds(), later(queue->free_at, queue->device->free_at[engine]));
    for (cl_uint i = 0; i < count; i++)
        start = later(start, waits[i]->end);
    const struct _cl_event times = {start, start + COMMAND_SECONDS + seconds};
    queue->free_at = queue->device->free_at[engine] = times.end;
    pthread_mutex_unlock(&lock);
    if (event) {
        *event = malloc(sizeof times);
        if (!*event)
            return CL_OUT_OF_HOST_MEMORY;
        **event = times;
    }
    if (blocks)
        sleep_until(times.end);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              EVENTS) {
    const double seconds = (double)kernel->jobs / setting("STAND_IN_RATE", 1.5e9);
    return enqueue(queue, ENGINE_KERNELS, seconds, false, count, waits, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t length, size_t offset, size_t size, EVENTS) {
    return enqueue(queue, ENGINE_KERNELS, 0, false, count, waits, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, EVENTS) {
    return enqueue(queue, ENGINE_KERNELS, (double)size / COPIED_BYTES_A_SECOND, false, count, waits,
                   event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *bytes, EVENTS) {
    return enqueue(queue, ENGINE_WRITES, (double)size / BYTES_A_SECOND, blocks, count, waits,
                   event);
}

// Into plain memory a read blocks, as on NVIDIA, and the host does a copy.
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *bytes, EVENTS) {
    const bool is_direct = is_pinned(bytes);
    bytes_read += size;
    const cl_int status = enqueue(queue, ENGINE_READS, (double)size / BYTES_A_SECOND,
                                  blocks || !is_direct, count, waits, event);
    if (!is_direct)
        memset(bytes, 0, size);
    return status;
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS) {
    return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue) {
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
    pthread_mutex_lock(&lock);
    const double end = queue->free_at;
    pthread_mutex_unlock(&lock);
    sleep_until(end);
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; i < count; i++)
        sleep_until(events[i]->end);
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t size, void *room, size_t *needed) {
    const cl_int state = clock_seconds() < event->end ? CL_RUNNING : CL_COMPLETE;
    return answer(&state, sizeof state, room, needed);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t size, void *room,
                               size_t *needed) {
    const cl_ulong time =
        (cl_ulong)(1e9 * (what == CL_PROFILING_COMMAND_START ? event->start : event->end));
    return answer(&time, sizeof time, room, needed);
}

cl_int clReleaseEvent(cl_event event) {
    free(event);
    return CL_SUCCESS;
}
// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
