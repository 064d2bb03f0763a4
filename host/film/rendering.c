#include "film/rendering.h"

#include <stdlib.h>
#include <string.h>

Image *rendering_layer(Rendering *rendering, Layer layer) {
    Image *const layers[LAYER_COUNT] = {&rendering->color,  &rendering->depth,  &rendering->id,
                                        &rendering->normal, &rendering->albedo, &rendering->spread};
    return layers[layer];
}

uint32_t layer_channels(Layer layer, uint32_t contents) {
    if (layer == LAYER_COLOR)
        return contents & HAS_ALPHA ? 4 : 3;
    if (layer <= LAYER_ID)
        return contents & HAS_CENTERS ? 1 : 0;
    if (layer <= LAYER_ALBEDO)
        return contents & HAS_GUIDES ? 3 : 0;
    return contents & HAS_SPREAD ? 2 : 0;
}

uint32_t contents_for_layers(uint32_t layers) {
    return (layers & (1U << LAYER_DEPTH | 1U << LAYER_ID) ? HAS_CENTERS : 0U) |
           (layers & (1U << LAYER_NORMAL | 1U << LAYER_ALBEDO) ? HAS_GUIDES : 0U);
}

bool rendering_allocate(Rendering *rendering, Window window, uint32_t contents, Error *error) {
    *rendering = (Rendering){window, contents};
    rendering->counts = calloc(rendering_size(rendering), sizeof *rendering->counts);
    bool ok = rendering->counts || FAIL_NO_MEMORY(error);
    for (Layer layer = 0; ok && layer < LAYER_COUNT; layer++) {
        const uint32_t channels = layer_channels(layer, contents);
        ok = !channels || image_create(rendering_layer(rendering, layer), window.width,
                                       window.height, channels, error);
    }
    return ok;
}

bool rendering_create(Rendering *rendering, const Shot *shot, Error *error) {
    const uint32_t contents =
        (shot->is_transparent ? HAS_ALPHA : 0U) | (shot->wants_passes ? HAS_CENTERS : 0U) |
        (shot->wants_guides ? HAS_GUIDES : 0U) | (shot->noise > 0 ? HAS_SPREAD : 0U);
    const bool ok = rendering_allocate(rendering, shot_film_window(shot), contents, error);
    rendering->first_sample = shot->is_partial ? shot->first_sample : 0;
    rendering->end_sample = shot->is_partial ? shot->end_sample : shot->image.samples;
    return ok;
}

void rendering_free(Rendering *rendering) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        image_free(rendering_layer(rendering, layer));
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
    bool is_whole = rendering->counts && !rendering->lacks_centers;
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
        *rendering_layer(part, layer) = *rendering_layer(&fresh, layer);
    const uint32_t left = window.x - whole->window.x;
    for (uint32_t y = 0; ok && y < window.height; y++) {
        const uint32_t row = y + window.y - whole->window.y;
        memcpy(part->counts + (size_t)y * window.width,
               whole->counts + (size_t)row * whole->window.width + left,
               window.width * sizeof *part->counts);
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            const Image *image = rendering_layer(part, layer);
            if (image->values)
                memcpy(image_pixel(image, 0, y),
                       image_pixel(rendering_layer(whole, layer), left, row),
                       sizeof(float) * window.width * image->channels);
        }
    }
    return ok;
}

const char *rendering_difference(const Rendering *a, const Rendering *b, uint32_t compared) {
    if (a->fingerprint.scene != b->fingerprint.scene)
        return "another scene";
    const bool is_same =
        a->fingerprint.settings == b->fingerprint.settings && a->window.width == b->window.width &&
        a->window.height == b->window.height && !((a->contents ^ b->contents) & compared);
    return is_same ? NULL
                   : "other settings: the camera, light, size, seed, depth, noise or passes differ";
}

void rendering_add(Rendering *sum, Rendering *part) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Image *into = rendering_layer(sum, layer);
        const float *other = rendering_layer(part, layer)->values;
        for (size_t i = 0; i < image_value_count(into); i++) {
            const uint32_t count = sum->counts[i / into->channels];
            const bool is_blended = layer != LAYER_DEPTH && layer != LAYER_ID;
            if (is_blended || count == 0)
                into->values[i] =
                    joined_mean(into->values[i], count, other[i], part->counts[i / into->channels]);
        }
    }
    for (size_t i = 0; i < rendering_size(sum); i++)
        sum->counts[i] += part->counts[i];
    sum->first_sample = (uint32_t)count_min(sum->first_sample, part->first_sample);
    sum->end_sample = (uint32_t)count_max(sum->end_sample, part->end_sample);
}
