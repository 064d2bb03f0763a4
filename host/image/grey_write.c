#include "base/text.h"
#include "image/codecs.h"
#include "image/image_write.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Image *image;
    double scale; // 0 for a mask
} Grey;

static bool write_grey(FILE *stream, const void *content) {
    const Grey *grey = content;
    const size_t count = image_value_count(grey->image);
    uint8_t *bytes = malloc(2 * count);
    for (size_t i = 0; bytes && i < count; i++) {
        const float value = grey->image->values[i];
        const double steps = ceil(value * grey->scale - 0.5);
        const uint16_t word = steps > 0 && steps <= UINT16_MAX ? (uint16_t)steps : 0;
        if (grey->scale > 0)
            memcpy(bytes + 2 * i, (uint8_t[]){(uint8_t)(word >> 8), (uint8_t)word}, 2);
        else
            bytes[i] = value != 0 ? UINT8_MAX : 0;
    }
    char note[64] = "";
    text_append(note, sizeof note, "depth_scale=%g", grey->scale);
    const bool ok = bytes && png_write(stream, grey->image, grey->scale > 0 ? 2 : 1, bytes,
                                       grey->scale > 0 ? note : NULL);
    free(bytes);
    return ok;
}

bool image_write_steps(const Image *image, double scale, Output output, Error *error) {
    return (span_ends_with(span_of(output.path), ".png") ||
            FAIL(error, ERROR_ARGUMENT, "%s: that pass is written as .png", output.path)) &&
           output_write(output, write_grey, &(Grey){image, scale}, error);
}

bool image_write_mask(const Image *image, Output output, Error *error) {
    return image_write_steps(image, 0, output, error);
}
