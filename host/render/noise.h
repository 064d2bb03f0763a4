#pragma once

#include "scene/rendering.h"
#include "shared.h"

// Noise cannot be told from fewer samples. The lower the limit, the rarer the paths that matter.
static inline bool can_judge_noise(uint32_t count, double limit) {
    return count >= 16 && count * limit >= 1;
}

// Call it before a block of samples, with these means, is added to the pixel.
void note_noise(Rendering *film, size_t index, const Float4 *means, uint32_t added);

// Marks as done the pixels whose relative standard error is within `limit`, unless the pixels
// around them suggest that they have only been lucky.
void retire_smooth_pixels(Rendering *film, double limit);
