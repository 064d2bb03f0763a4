#pragma once

#include "film/rendering.h"

// Noise cannot be told from fewer samples. The lower the limit, the rarer the paths that matter.
static inline bool can_judge_noise(uint32_t count, double limit) {
    return count >= 16 && count * limit >= 1;
}

// Marks as done the block's pixels whose relative standard error is within `limit`, unless the
// pixels around them suggest that they have only been lucky.
void retire_smooth_pixels(Rendering *film, Window block, double limit);
