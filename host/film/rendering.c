#include "film/rendering.h"

#include <stdlib.h>
#include <string.h>

bool rendering_allocate(Rendering *rendering, Window window, uint32_t contents, Error *error) {
    *rendering = (Rendering){window, contents};
    rendering->counts = calloc(rendering_size(rendering), sizeof *rendering->counts);
    bool ok = rendering->counts || FAIL_NO_MEMORY(error);
    for (Layer layer = 0; ok && layer < LAYER_COUNT; layer++) {
        const uint32_t channels = layer_channels(layer, contents);
        ok = !channels ||
             image_create(&rendering->layers[layer], window.width, window.height, channels, error);
    }
    return ok;
}

bool rendering_create(Rendering *rendering, const Shot *shot, Error *error) {
    const bool ok =
        rendering_allocate(rendering, shot_film_window(shot), shot_contents(shot), error);
    rendering->first_sample = shot->is_partial ? shot->first_sample : 0;
    rendering->end_sample = shot->is_partial ? shot->end_sample : shot->settings.samples;
    return ok;
}

void rendering_free(Rendering *rendering) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        image_free(&rendering->layers[layer]);
    free(rendering->counts);
    rendering->counts = NULL;
}

Image rendering_keep_color(Rendering rendering) {
    const Image color = rendering.color;
    rendering.color = (Image){0};
    rendering_free(&rendering);
    return color;
}

double rendering_mean_count(const Rendering *rendering) {
    uint64_t sum = 0;
    for (size_t i = 0; i < rendering_size(rendering); i++)
        sum += rendering->counts[i] & ~PIXEL_IS_DONE;
    return (double)sum / (double)rendering_size(rendering);
}

bool rendering_is_whole(const Rendering *rendering) {
    bool is_whole = rendering->counts && !rendering->lacks_center_aovs;
    for (size_t i = 0; is_whole && i < rendering_size(rendering); i++)
        is_whole = rendering->counts[i] > 0;
    return is_whole;
}

bool rendering_cut(Rendering *whole, Window window, Rendering *part, Error *error) {
    Rendering fresh;
    const bool ok = rendering_allocate(&fresh, window, whole->contents, error);
    *part = *whole;
    part->window = window;
    part->counts = fresh.counts;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        part->layers[layer] = fresh.layers[layer];
    const uint32_t left = window.x - whole->window.x;
    for (uint32_t y = 0; ok && y < window.height; y++) {
        const uint32_t row = y + window.y - whole->window.y;
        memcpy(part->counts + (size_t)y * window.width,
               whole->counts + (size_t)row * whole->window.width + left,
               window.width * sizeof *part->counts);
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            const Image *image = &part->layers[layer];
            if (image->values)
                memcpy(image_pixel(image, 0, y), image_pixel(&whole->layers[layer], left, row),
                       sizeof(float) * window.width * image->channels);
        }
    }
    return ok;
}

const char *rendering_difference(const Rendering *a, const Rendering *b, uint32_t compared) {
    if (a->fingerprint.scene != b->fingerprint.scene)
        return "another scene";
    const Fading fading = a->fingerprint.fading;
    const bool is_same =
        (!fading || !b->fingerprint.fading || fading == b->fingerprint.fading) &&
        a->fingerprint.settings == b->fingerprint.settings && a->window.width == b->window.width &&
        a->window.height == b->window.height && !((a->contents ^ b->contents) & compared);
    return is_same ? NULL
                   : "other settings: the camera, light, size, seed, depth, noise or passes "
                     "differ, or an earlier version lit it otherwise";
}

void rendering_add(Rendering *sum, Rendering *part) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Image *into = &sum->layers[layer];
        const float *other = part->layers[layer].values;
        for (size_t i = 0; i < image_value_count(into); i++) {
            const uint32_t count = sum->counts[i / into->channels];
            const bool is_blended = layer_is_sampled(layer);
            if (is_blended || count == 0)
                into->values[i] =
                    joined_mean(into->values[i], count, other[i], part->counts[i / into->channels]);
        }
    }
    for (size_t i = 0; i < rendering_size(sum); i++)
        sum->counts[i] += part->counts[i];
    sum->fingerprint.fading = (Fading)count_max(sum->fingerprint.fading, part->fingerprint.fading);
    sum->first_sample = (uint32_t)count_min(sum->first_sample, part->first_sample);
    sum->end_sample = (uint32_t)count_max(sum->end_sample, part->end_sample);
}
