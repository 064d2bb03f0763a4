// Hands out the tasks of a render to the workers of any number of devices, and tells the caller how
// it goes. Its lock covers only the board: workers fill the film, and callbacks run, without it.
#pragma once

#include "device/device.h"
#include "render/tile_board.h"

#include <pthread.h>

typedef struct {
    Rendering *film;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    TileBoard board;
    uint32_t tasks_out, workers;
    uint32_t sound_devices;
    bool is_broken[MAX_DEVICES];
    double start; // of the first task
    double gathered, step_seconds;
    bool has_worked;
    bool has_news, is_reporting, is_stopped;
    bool is_gathering; // all samples are wanted on the host
    bool is_viewed;    // the caller is reading the film
    Error failure;     // of the last device to fail
    Error trouble;     // not yet passed on to the film
} Dispatcher;

// Free it even if this fails.
bool dispatcher_create(Dispatcher *dispatcher, const Shot *shot, Rendering *film, uint32_t devices,
                       uint32_t workers, Error *error);
void dispatcher_free(Dispatcher *dispatcher);

// Reports progress until every worker has left. Fails if no device got to the end.
bool dispatcher_watch(Dispatcher *dispatcher, Progress progress, Error *error);

// For a Heartbeat. It has progress reported, and tells whether the caller lets the render go on.
bool dispatcher_goes_on(void *context);
// Waits for a task. Returns false when the device has no more to do.
bool dispatcher_take(Dispatcher *dispatcher, Appetite appetite, Task *task);
// Waits until the task's tiles may be written in the film.
void dispatcher_await_film(Dispatcher *dispatcher);
// A task that is not done loses what its tiles had on a device.
void dispatcher_return(Dispatcher *dispatcher, const Task *task, uint8_t device, bool is_done);

// From then on, the device's workers only give up what it holds.
void dispatcher_fail(Dispatcher *dispatcher, uint8_t device, const Error *failure);
void dispatcher_leave(Dispatcher *dispatcher);
