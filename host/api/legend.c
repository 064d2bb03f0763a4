#include "scene/scene.h"

#include "base/text.h"

#include <cltrace/legend.h>

static void store_srgb(uint8_t bytes[3], uint32_t srgb) {
    for (int i = 0; i < 3; i++)
        bytes[i] = (uint8_t)(srgb >> 8 * i);
}

cltrace_legend cltrace_scene_legend(const cltrace_scene *scene) {
    cltrace_legend result = {0};
    if (!scene)
        return result;
    const Legend *legend = &scene->legend;
    result = (cltrace_legend){
        .has_ramp = legend->is_ramp,
        .is_logarithmic = legend->is_logarithmic,
        .has_more = legend->has_more || legend->count > COUNT_OF(result.labels),
        .has_missing = legend->has_missing,
        .category_count = (uint32_t)count_min(legend->count, COUNT_OF(result.labels)),
        .range = {legend->range[0], legend->range[1]}};
    text_append(result.title, sizeof result.title, "%s", legend->title);
    for (size_t i = 0; legend->is_ramp && i < COUNT_OF(result.ramp); i++)
        store_srgb(result.ramp[i], colormap_srgb(legend->colormap, (double)i / 255));
    for (size_t i = 0; i < result.category_count; i++) {
        text_append(result.labels[i], sizeof result.labels[i], "%s", legend->entries[i].label);
        store_srgb(result.colors[i], color_to_srgb(legend->entries[i].color));
    }
    store_srgb(result.missing_color, color_to_srgb(missing_color()));
    return result;
}
