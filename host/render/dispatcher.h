// Hands out the work of a render to any number of devices, and adds their results to the film.
//
// The image is gone over in rounds, each of which gives every pixel its next block of samples. The
// blocks are fixed, and a pixel's are added in order, so timing and devices change no sum. Work
// that a device loses stays undone in the film, and a later round finds it there.
#pragma once

#include "render/pixel_order.h"
#include "scene/rendering.h"

#include <pthread.h>

typedef struct {
    uint32_t *pixels; // each as x | y << 16 in the whole image
    uint32_t count;
    uint32_t first_sample, sample_count; // with no samples, it is for depth and ids
} Task;

// A ray for depth is far quicker than a path, so this many count as one job.
enum { CENTERS_PER_JOB = 8 };

typedef struct {
    const Shot *shot;
    Rendering *film;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    PixelOrder order;
    uint64_t unseen;            // pixels that the round has not looked at
    uint32_t count, next_count; // of the pixels that it takes, before and after
    uint64_t centers_left;
    bool is_for_centers;
    uint32_t tasks_out, workers;
    uint64_t samples_left, samples_in_all;
    double start; // of the first task
    bool has_news, is_over;
    Error failure; // of the last device to fail
} Dispatcher;

void dispatcher_start(Dispatcher *dispatcher, const Shot *shot, Rendering *film, uint32_t workers);
// Reports progress, with the film at rest, until every worker has left.
void dispatcher_watch(Dispatcher *dispatcher, Progress progress);

// The most samples that a task gives one pixel.
uint32_t largest_block(const Shot *shot);

// Fills a task of about `jobs` samples and at most `capacity` pixels. Returns false when the render
// is over or, unless it `waits`, when there is no work just now.
bool dispatcher_take(Dispatcher *dispatcher, uint64_t jobs, uint32_t capacity, bool waits,
                     Task *task);

// `results` are PackedHits or rows of means, or NULL for a task that failed. Distances are divided
// by `scale`.
void dispatcher_return(Dispatcher *dispatcher, const Task *task, void *results, double scale);

// `failure` may be NULL.
void dispatcher_leave(Dispatcher *dispatcher, const Error *failure);
