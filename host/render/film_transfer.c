#include "render/film_transfer.h"

#include "render/tiles.h"

#include <string.h>

uint32_t film_pixel_words(const Rendering *film) {
    uint32_t words = 0;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        words += layer_is_sampled(layer) ? layer_channels(layer, film->contents) : 0;
    return words;
}

// Each case has a constant size, which spares a call for each pixel.
static inline void copy_channels(float *to, const float *from, size_t channels) {
    if (channels == 3)
        memcpy(to, from, 3 * sizeof *to);
    else if (channels == 4)
        memcpy(to, from, 4 * sizeof *to);
    else
        memcpy(to, from, 2 * sizeof *to);
}

void film_pack(Rendering *film, PixelList list, float *words) {
    const size_t stride = film_pixel_words(film);
    const Window window = film->window;
    for (Layer n = 0; n < LAYER_COUNT; n++) {
        const Image layer = layer_is_sampled(n) ? film->layers[n] : (Image){0};
        for (size_t i = 0; layer.values && i < list.count; i++)
            copy_channels(words + i * stride,
                          layer.values + film_index(window, list.pixels[i]) * layer.channels,
                          layer.channels);
        words += layer.channels;
    }
}

void film_unpack(Rendering *film, PixelList list, const float *words, uint32_t count) {
    const size_t stride = film_pixel_words(film);
    const Window window = film->window;
    for (Layer n = 0; n < LAYER_COUNT; n++) {
        const Image layer = layer_is_sampled(n) ? film->layers[n] : (Image){0};
        for (size_t i = 0; layer.values && i < list.count; i++)
            copy_channels(layer.values + film_index(window, list.pixels[i]) * layer.channels,
                          words + i * stride, layer.channels);
        words += layer.channels;
    }
    uint32_t *counts = film->counts;
    for (size_t i = 0; i < list.count; i++)
        counts[film_index(window, list.pixels[i])] = count;
}

void film_unpack_center_aovs(Rendering *film, PixelList list, const PackedHit *hits, double scale) {
    for (size_t i = 0; i < list.count; i++) {
        const size_t index = film_index(film->window, list.pixels[i]);
        film->depth.values[index] = (float)(hits[i].distance / scale);
        film->id.values[index] = (float)hits[i].id;
    }
}
