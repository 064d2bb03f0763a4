// What taking a shot gives. Each pixel holds the mean of its samples so far, so this is the film
// too: it can be shown, stored or added to at any moment.
#pragma once

#include "shot/shot.h"

// In a pixel's count: it is smooth enough, and takes no more samples.
#define PIXEL_IS_DONE 0x80000000U

// Of the floor's shadow. Files of 0.2.1 do not tell, and go with either.
typedef enum { FADING_UNKNOWN, FADING_NONE, FADING_AT_EDGES } Fading;

// Tells the renders of one picture from all others.
typedef struct {
    uint64_t scene, settings;
    Fading fading;
} Fingerprint;

// During a render the latest samples are on the devices. This brings them into the film, and holds
// it still until the report of progress in which it is called has returned.
typedef struct {
    void (*call)(void *context);
    void *context;
} Gather;

static inline void gather_now(Gather gather) {
    if (gather.call)
        gather.call(gather.context);
}

typedef struct {
    Window window;
    uint32_t contents;
    union {
        Image layers[LAYER_COUNT]; // with NULL values where the contents lack one
        struct {
            Image color, depth, id, normal, albedo;
        };
    };
    uint32_t *counts;
    uint32_t first_sample, end_sample;
    bool has_checkpoint, is_resumed;
    Fingerprint fingerprint; // only where the rendering is to be stored
    Look look;               // likewise; a gain of 0 where it is not known
    bool lacks_center_aovs;  // it was stopped before all its depths and ids were traced

    Gather gather;
    bool was_stopped; // by the caller
    bool is_finished;
    Error trouble; // the last thing that went wrong without ending the render
    uint64_t rays;
    uint64_t dropped_samples; // those that were not finite
    uint64_t device_bytes;
    uint32_t node_width, leaf_width, group_size;
    double build_seconds, compile_seconds, render_seconds;
} Rendering;

// It starts black, with no samples. Free it even if these fail.
bool rendering_allocate(Rendering *rendering, Window window, uint32_t contents, Error *error);
bool rendering_create(Rendering *rendering, const Shot *shot, Error *error);
void rendering_free(Rendering *rendering);
// Frees all the rest.
Image rendering_keep_color(Rendering rendering);

static inline size_t rendering_size(const Rendering *rendering) {
    return (size_t)rendering->window.width * rendering->window.height;
}

double rendering_mean_count(const Rendering *rendering);
// Whether every pixel has something to show, in every layer.
bool rendering_is_whole(const Rendering *rendering);

// Copies a window that lies within the whole's.
bool rendering_cut(Rendering *whole, Window window, Rendering *part, Error *error);

// In words, what keeps the samples of two renderings apart, or NULL. Of their contents, only those
// in `compared` count.
const char *rendering_difference(const Rendering *a, const Rendering *b, uint32_t compared);
// Adds the samples of another rendering of the same window and contents.
void rendering_add(Rendering *sum, Rendering *part);

// The mean after `added` samples with the mean `other` have joined `count`.
static inline float joined_mean(float mean, uint32_t count, float other, uint32_t added) {
    return count ? (float)(mean + ((double)other - mean) * added / ((double)count + added)) : other;
}

typedef struct {
    // May be NULL. It returns false to stop the render, and reads pixels only after gather_now.
    bool (*report)(double share_done, Rendering *so_far, void *context);
    void *context;
    double step_seconds; // after which it pauses, once each pixel has samples; 0 for never
} Progress;

static inline void progress_report(Progress progress, double share_done, Rendering *so_far) {
    if (progress.report && !progress.report(share_done, so_far, progress.context))
        so_far->was_stopped = true;
}
