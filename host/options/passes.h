// The layers of a film: the passes, and after them what only the renderer uses.
#pragma once

#include <cltrace/cltrace.h>

typedef uint32_t Layer; // a cltrace_pass, or LAYER_SPREAD
enum { PASS_COUNT = CLTRACE_PASS_ALBEDO + 1, LAYER_SPREAD = PASS_COUNT, LAYER_COUNT };
#define ALL_PASSES ((1U << PASS_COUNT) - 1)
// Those that are made of the depth and the id, as they are written.
#define PNG_PASSES (1U << CLTRACE_PASS_MASK | 1U << CLTRACE_PASS_DEPTH16)
#define PASS_NAMES "depth|id|normal|albedo|mask|depth16"

// What a film has besides its colour. Checkpoints hold these numbers.
enum {
    HAS_ALPHA = 1,
    HAS_CENTER_AOVS = 2,  // from one ray through the middle of the pixel
    HAS_SAMPLED_AOVS = 4, // means over the samples
    HAS_SPREAD = 8,
    HAS_EVERYTHING = 15
};

typedef struct {
    const char *name;
    uint32_t contents; // that it needs
    uint32_t channels;
    const char *channel_names[4]; // in an EXR
} LayerKind;

// In the order of a checkpoint, and of a pixel on a device.
extern const LayerKind layer_kinds[LAYER_COUNT];

// 0 if a film of these contents lacks the layer.
uint32_t layer_channels(Layer layer, uint32_t contents);
// Whether it is a mean over the samples.
static inline bool layer_is_sampled(Layer layer) {
    return layer_kinds[layer].contents != HAS_CENTER_AOVS;
}
// `passes` has a bit for each.
uint32_t contents_for_passes(uint32_t passes);
// The passes after the colour that a sample carries.
uint32_t sampled_aov_count(uint32_t contents);
