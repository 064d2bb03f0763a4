#include "serve/draft.h"

#include <math.h>

#define TARGET_SECONDS 0.02
// Below this a picture shows too little, and fixed costs take most of its time.
#define LEAST_BUDGET 8000
#define FIRST_BUDGET 30000
// More go to each pixel only once the picture has its full size.
#define LEAST_SAMPLES 2
#define MOST_SAMPLES 4

static uint32_t scaled(uint32_t length, double scale) {
    return (uint32_t)fmax(rint(length * scale), 1);
}

cltrace_settings draft_settings(const Drafter *drafter, const cltrace_settings *resolved) {
    const double budget = drafter->budget > 0 ? drafter->budget : FIRST_BUDGET;
    const uint32_t *crop = resolved->crop;
    const double pixels =
        crop[2] ? (double)crop[2] * crop[3] : (double)resolved->width * resolved->height;
    cltrace_settings draft = *resolved;
    draft.samples = (uint32_t)fmin(fmax(budget / pixels, LEAST_SAMPLES), MOST_SAMPLES);
    const double scale = fmin(sqrt(budget / (pixels * draft.samples)), 1);
    draft.width = scaled(resolved->width, scale);
    draft.height = scaled(resolved->height, scale);
    for (int axis = 0; crop[2] && axis < 2; axis++) {
        const uint32_t side = axis ? draft.height : draft.width;
        draft.crop[axis + 2] = scaled(crop[axis + 2], scale);
        draft.crop[axis] = (uint32_t)fmin(rint(crop[axis] * scale), side - draft.crop[axis + 2]);
    }
    // The finished picture must not go on from it, or its sums would round unlike the command's.
    draft.seed = ~resolved->seed;
    draft.noise = draft.time_limit = NAN;
    draft.sample_range[0] = draft.sample_range[1] = 0;
    // Their letters would not shrink with the picture.
    draft.legend = draft.axes = draft.scale_bar = false;
    draft.legend_title = NULL;
    return draft;
}

// One slow draft, as for a kernel that had to be compiled, lowers the budget by a half at most.
void draft_note(Drafter *drafter, const cltrace_image *draft, double seconds) {
    const cltrace_pixels pixels = cltrace_image_pixels(draft, CLTRACE_PASS_COLOR);
    const double samples =
        (double)pixels.width * pixels.height * cltrace_image_stats(draft).samples;
    const double factor = fmin(fmax(TARGET_SECONDS / seconds, 0.25), 4);
    drafter->budget = fmax(samples * sqrt(factor), LEAST_BUDGET);
}
