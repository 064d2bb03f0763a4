#include "image/image_read.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/text.h"
#include "image/codecs.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#ifndef HAVE_STB
#define radiance_decode NULL
#endif
#ifndef HAVE_EXR
#define exr_decode NULL
#endif

bool image_check_size(int64_t width, int64_t height, const char *name, Error *error) {
    enum { MAX_SIDE = 32768 };
    return (width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE &&
            width * height <= MAX_INPUT_PIXELS) ||
           FAIL(error, ERROR_INPUT,
                "%s: it is %" PRId64 "x%" PRId64
                "; an image may have 1 to %d pixels a side, and %d in all",
                name, width, height, MAX_SIDE, MAX_INPUT_PIXELS);
}

bool image_check_bytes(int64_t pixels, Bytes bytes, uint32_t pixels_per_byte, const char *name,
                       Error *error) {
    return (uint64_t)pixels / pixels_per_byte <= bytes.size ||
           FAIL(error, ERROR_INPUT,
                "%s: the file is cut off: it is too short for %" PRId64 " pixels", name, pixels);
}

bool image_read_float(const char *path, Image *image, Error *error) {
    // By content, since maps from the web are often misnamed.
    static const struct {
        const char *magic;
        FloatDecoder *decode;
        const char *package;
    } formats[] = {
        {"PF", pfm_decode},
        {"#?", radiance_decode, "libstb-dev"},
        {"\x76\x2F\x31\x01", exr_decode, "libopenexr-dev"},
    };
    *image = (Image){0};
    Bytes bytes;
    if (!file_bytes(path, &bytes, error))
        return false;
    size_t i = 0;
    while (i < COUNT_OF(formats) &&
           !span_starts_with((Span){(const char *)bytes.data, bytes.size}, formats[i].magic))
        i++;
    bool ok =
        i < COUNT_OF(formats) ||
        FAIL(error, ERROR_INPUT, "%s: it is not a Radiance (.hdr), OpenEXR or PFM image", path);
    errno = 0;
    ok = ok && (formats[i].decode || FAIL_LEFT_OUT(error, path, formats[i].package)) &&
         formats[i].decode(bytes, path, image, error);
    if (!ok) {
        error_blame_memory(error);
        image_free(image);
    }
    free(bytes.data);
    return ok;
}
