#include "options/passes.h"

const LayerKind layer_kinds[LAYER_COUNT] = {
    [CLTRACE_PASS_COLOR] = {"color", 0, 3, {"R", "G", "B", "A"}},
    [CLTRACE_PASS_DEPTH] = {"depth", HAS_CENTER_AOVS, 1, {"Z"}},
    [CLTRACE_PASS_ID] = {"id", HAS_CENTER_AOVS, 1, {"id"}},
    [CLTRACE_PASS_NORMAL] = {"normal", HAS_SAMPLED_AOVS, 3, {"normal.X", "normal.Y", "normal.Z"}},
    [CLTRACE_PASS_ALBEDO] = {"albedo", HAS_SAMPLED_AOVS, 3, {"albedo.R", "albedo.G", "albedo.B"}},
    [LAYER_SPREAD] = {"spread", HAS_SPREAD, 2},
};

uint32_t layer_channels(Layer layer, uint32_t contents) {
    const LayerKind *kind = &layer_kinds[layer];
    if (kind->contents & ~contents)
        return 0;
    return kind->channels + (layer == CLTRACE_PASS_COLOR && contents & HAS_ALPHA);
}

uint32_t contents_for_passes(uint32_t passes) {
    uint32_t contents = passes & PNG_PASSES ? HAS_CENTER_AOVS : 0;
    for (Layer pass = 0; pass < PASS_COUNT; pass++)
        contents |= passes >> pass & 1 ? layer_kinds[pass].contents : 0;
    return contents;
}

uint32_t sampled_aov_count(uint32_t contents) {
    uint32_t count = 0;
    for (Layer pass = CLTRACE_PASS_COLOR + 1; pass < PASS_COUNT; pass++)
        count += layer_is_sampled(pass) && layer_channels(pass, contents) > 0;
    return count;
}
