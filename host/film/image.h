// A rendering with what it takes to show it.
#pragma once

#include "base/output_file.h"
#include "film/rendering.h"

struct cltrace_image {
    Rendering rendering;
    uint32_t passes; // that it shows
    Look look;
    Annotation annotation;
    bool is_partial, lost_checkpoint;
    bool has_shot;
    Shot shot; // its environment and its settings' strings may be gone
    cltrace_stats stats;
    Image flat; // room for the colour with its background
};

// Its pixels are up to date, also for the image so far.
static inline Rendering *image_rendering(const cltrace_image *image) {
    gather_now(image->rendering.gather);
    return (Rendering *)&image->rendering;
}

bool image_is_blank(const cltrace_image *image);
// Empty if it does not show that pass. The colour has its background.
Image image_pass(const cltrace_image *image, cltrace_pass pass);
bool image_write_pass(const cltrace_image *image, cltrace_pass pass, Output output, Error *error);
bool image_write_camera(const cltrace_image *image, const Scene *scene, Output output,
                        Error *error);
