// Commands for a device, each of which starts when the one before it has ended. The kernels of all
// chains take turns in one queue. A chain's transfers may have another, and then overlap the
// kernels of other chains.
#pragma once

#include "device/device.h"

enum { CHAIN_LENGTH = 32, NO_TRANSFER_QUEUE = -1 };

typedef struct {
    Device *device;
    void *transfer_queue, *last_queue;
    void *events[CHAIN_LENGTH]; // of the commands that have not been waited for
    uint32_t count;
    uint32_t kernels;      // a bit for each event that is a kernel's
    double kernel_seconds; // by the device's own clock, of those waited for
} Chain;

// `transfer_queue` is below TRANSFER_QUEUES, or NO_TRANSFER_QUEUE.
Chain chain_start(Device *device, int transfer_queue);

// These return at once, unless the chain is full. The host's memory must stay until chain_wait.
bool chain_write(Chain *chain, Buffer buffer, const void *content, size_t bytes, Error *error);
bool chain_read(Chain *chain, Buffer buffer, size_t offset, void *content, size_t bytes,
                Error *error);
// These go in the kernels' queue. A buffer must not be used in two queues at once, even in
// different places, so what kernels keep working on is copied before it is transferred.
bool chain_copy(Chain *chain, Buffer from, size_t from_offset, Buffer to, size_t to_offset,
                size_t bytes, Error *error);
// `bytes` is a multiple of 4.
bool chain_clear(Chain *chain, Buffer buffer, size_t bytes, Error *error);
// `items` are rounded up to whole groups, and the groups are no larger than the kernel allows.
bool chain_launch(Chain *chain, Kernel *kernel, size_t items, size_t group_size, Error *error);

// Has the device start on what is queued.
bool chain_flush(const Chain *chain, Error *error);
// Call it after a failure too. It returns false if `ok` is, and then leaves the error alone.
bool chain_wait(Chain *chain, bool ok, Error *error);

// Waits for the kernels that are queued, and then reads. Any thread may call it.
bool buffer_read(Device *device, Buffer buffer, size_t offset, void *content, size_t bytes,
                 Error *error);
