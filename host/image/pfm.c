// Portable float maps. Rows go from the bottom, and the sign of the scale gives the byte order.
#include "image/codecs.h"

#include "base/text.h"

#include <string.h>

#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

bool pfm_write(FILE *stream, const Image *image) {
    bool ok = fprintf(stream, "P%c\n%u %u\n%s\n", image->channels == 3 ? 'F' : 'f', image->width,
                      image->height, IS_BIG_ENDIAN ? "1.0" : "-1.0") > 0;
    for (uint32_t y = image->height; ok && y-- > 0;) {
        ok = fwrite(image_pixel(image, 0, y), sizeof(float) * image->channels, image->width,
                    stream) == image->width;
    }
    return ok;
}

bool pfm_decode(Bytes bytes, const char *name, Image *image, Error *error) {
    Span rest = {(const char *)bytes.data, bytes.size};
    const size_t channels = span_next_word(&rest).start[1] == 'F' ? 3 : 1;
    uint64_t width = 0;
    uint64_t height = 0;
    double scale = 0;
    if (!span_to_count(span_next_word(&rest), &width) ||
        !span_to_count(span_next_word(&rest), &height) ||
        !span_to_double(span_next_word(&rest), &scale))
        return FAIL(error, ERROR_INPUT, "%s: the PFM header is damaged", name);
    if (!image_check_size((int64_t)width, (int64_t)height, name, error))
        return false;
    const size_t size = width * height * channels * sizeof(float);
    const bool ends_in_crlf = span_starts_with(rest, "\r\n") && rest.length >= size + 2;
    rest = span_slice(rest, ends_in_crlf ? 2 : 1, SIZE_MAX);
    if (rest.length < size)
        return FAIL(error, ERROR_INPUT,
                    "%s: the file is cut off: %zu of %zu bytes of pixels are there", name,
                    rest.length, size);
    if (!image_create(image, (uint32_t)width, (uint32_t)height, 3, error))
        return false;
    for (uint32_t y = 0; y < height; y++) {
        float *row = image_pixel(image, 0, image->height - 1 - y);
        for (size_t i = 0; i < 3 * width; i++) {
            uint32_t bits = 0;
            memcpy(&bits, rest.start + sizeof bits * (y * width * channels + i * channels / 3),
                   sizeof bits);
            if ((scale > 0) != IS_BIG_ENDIAN)
                bits = __builtin_bswap32(bits);
            memcpy(&row[i], &bits, sizeof bits);
        }
    }
    return true;
}
