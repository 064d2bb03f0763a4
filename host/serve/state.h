// What is being shown, and how far its picture has come. Only the thread that renders uses it.
#pragma once

#include "serve/change.h"
#include "serve/denoising.h"
#include "serve/draft.h"
#include "serve/exhibit.h"

typedef enum {
    PHASE_DRAFT,
    PHASE_PAUSE, // in case another change follows
    PHASE_REFINE,
    PHASE_DENOISE,
    PHASE_DONE
} Phase;

typedef struct {
    Exchange *exchange;
    const Options *start;
    json_t *first_arguments;
    cltrace_device *device;

    Invocation invocation;
    Exhibit exhibit;
    bool is_stale;        // the command would load it otherwise, so it is loaded again at rest
    uint64_t file_stamp;  // at the last try to load it
    uint64_t frame_count; // as last counted
    cltrace_settings settings, resolved;
    double pole[3]; // the direction that stays up as the camera orbits
    uint64_t change_count;
    cltrace_error file_error, render_error;

    Phase phase;
    bool is_loading;
    bool owes_picture;    // even if an errand cuts the next step short
    double pause_end;     // until the first samples of the full picture are in
    double start_seconds; // from then to those samples, last time
    double seconds;       // of refining this view,
    uint64_t rays;        // and the rays in its film
    Drafter drafter;
    Denoising denoising;

    struct {
        uint64_t change;
        uint32_t samples;
        double rays_a_second;
        bool is_draft;
    } shown;
} Viewer;
