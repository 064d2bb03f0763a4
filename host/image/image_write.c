#include "image/image_write.h"

#include "base/array.h"
#include "base/output_file.h"
#include "base/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Image *image;
    uint8_t *bytes; // for an 8-bit format
} Picture;

static bool write_ppm(FILE *stream, const void *content) {
    const Picture *picture = content;
    const size_t size = image_value_count(picture->image);
    return fprintf(stream, "P6\n%u %u\n255\n", picture->image->width, picture->image->height) > 0 &&
           fwrite(picture->bytes, 1, size, stream) == size;
}

static bool write_png(FILE *stream, const void *content) {
    const Picture *picture = content;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = picture->image->width,
                     .height = picture->image->height,
                     .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&png, stream, 0, picture->bytes, 0, NULL);
}

// Rows go from the bottom, and the sign of the scale gives the byte order.
static bool write_pfm(FILE *stream, const void *content) {
    const Image *image = ((const Picture *)content)->image;
    bool ok = fprintf(stream, "P%c\n%u %u\n%s\n", image->channels == 3 ? 'F' : 'f', image->width,
                      image->height, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "1.0" : "-1.0") > 0;
    for (uint32_t y = image->height; ok && y-- > 0;) {
        ok = fwrite(image_pixel(image, 0, y), sizeof(float) * image->channels, image->width,
                    stream) == image->width;
    }
    return ok;
}

typedef struct {
    const char *extension;
    bool is_8_bit;
    OutputWriter write;
} Format;

static const Format formats[] = {
    {".ppm", true, write_ppm},
    {".png", true, write_png},
    {".pfm", false, write_pfm},
};

static const Format *find_format(const char *path, Error *error) {
    if (strcmp(path, "-") == 0)
        return &formats[0];
    char known[100] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_ends_with(span_of(path), formats[i].extension))
            return &formats[i];
        text_append(known, sizeof known, " %s", formats[i].extension);
    }
    error_set(error, ERROR_ARGUMENT, "%s: unknown image format; end the name in one of%s", path,
              known);
    return NULL;
}

bool image_check_format(const char *path, Error *error) {
    return find_format(path, error) != NULL;
}

bool image_write(const Image *image, Tonemap tonemap, const char *path, Error *error) {
    const Format *format = find_format(path, error);
    if (!format)
        return false;
    Picture picture = {image, NULL};
    if (format->is_8_bit) {
        if (image->channels != 3)
            return FAIL(error, ERROR_ARGUMENT, "%s: a pass needs a float format; use .pfm", path);
        const size_t size = image_value_count(image);
        picture.bytes = malloc(size);
        if (!picture.bytes)
            return FAIL_NO_MEMORY(error);
#pragma omp parallel for if (size > 1000000)
        for (size_t i = 0; i < size; i += 3)
            tonemap_pixel(tonemap, &image->values[i], &picture.bytes[i]);
    }
    const bool ok = output_write(path, format->write, &picture, error);
    free(picture.bytes);
    return ok;
}
