// Denoising takes seconds on a CPU and cannot be stopped, so it runs beside the viewer.
#pragma once

#include "cli/helper.h"
#include "serve/exchange.h"

#include <stdatomic.h>

// Zeroed, it is ready to be opened.
typedef struct {
    cltrace_denoiser *denoiser;
    Helper helper;
    Exchange *exchange;
    cltrace_image *image; // the helper's, while it is busy
    cltrace_error error;
    atomic_bool is_busy;
    bool is_wanted; // the image is of the current view
} Denoising;

// It may be called again.
cltrace_status denoising_open(Denoising *denoising, cltrace_error *error);
// Works on a copy, and wakes the exchange at the end. It must not be busy.
void denoising_start(Denoising *denoising, const cltrace_image *image, Exchange *exchange);
void denoising_forget(Denoising *denoising);

// It then has the image, or else the error.
static inline bool denoising_is_done(const Denoising *denoising) {
    return denoising->is_wanted && !denoising->is_busy;
}
