#include "image/image_write.h"

#include "base/array.h"
#include "base/destination.h"
#include "base/path.h"
#include "image/codecs.h"

#include <stdlib.h>
#include <string.h>
#ifdef HAVE_JPEG
#include <turbojpeg.h>
#endif
#ifdef HAVE_WEBP
#include <webp/encode.h>
#endif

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
    return png_write(stream, picture->image, 1, picture->bytes, NULL);
}

#ifdef HAVE_JPEG
static bool write_jpeg(FILE *stream, const void *content) {
    enum { QUALITY = 95 };
    const Picture *picture = content;
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    const bool ok = encoder &&
                    tjCompress2(encoder, picture->bytes, (int)picture->image->width, 0,
                                (int)picture->image->height, TJPF_RGB, &jpeg, &size, TJSAMP_444,
                                QUALITY, TJFLAG_ACCURATEDCT) == 0 &&
                    fwrite(jpeg, 1, size, stream) == size;
    tjFree(jpeg);
    tjDestroy(encoder);
    return ok;
}
#else
#define write_jpeg NULL
#endif

#ifdef HAVE_WEBP
static bool write_webp(FILE *stream, const void *content) {
    enum { QUALITY = 92 };
    const Picture *picture = content;
    const Image *shape = picture->image;
    uint8_t *webp = NULL;
    const size_t size = (shape->channels == 4 ? WebPEncodeRGBA : WebPEncodeRGB)(
        picture->bytes, (int)shape->width, (int)shape->height,
        (int)(shape->width * shape->channels), QUALITY, &webp);
    const bool ok = size > 0 && fwrite(webp, 1, size, stream) == size;
    WebPFree(webp);
    return ok;
}
#else
#define write_webp NULL
#endif

#ifdef HAVE_EXR
static bool write_exr(FILE *stream, const void *content) {
    static const char *const names[] = {"R", "G", "B", "A"};
    const Image *image = ((const Picture *)content)->image;
    Layered layered = {image->width, image->height, .count = image->channels};
    for (uint32_t i = 0; i < image->channels; i++)
        layered.channels[i] =
            (Channel){image->channels == 1 ? "Y" : names[i], image->values + i, image->channels};
    return exr_write(stream, &layered);
}
#else
#define write_exr NULL
#endif

static bool write_pfm(FILE *stream, const void *content) {
    return pfm_write(stream, ((const Picture *)content)->image);
}

typedef struct {
    const char *extension;
    bool is_8_bit, has_alpha;
    OutputWriter write; // NULL if it was left out of the build
    const char *package;
} Format;

static const Format formats[] = {
    {".ppm", true, false, write_ppm},
    {".png", true, true, write_png},
    {".jpg", true, false, write_jpeg, "libturbojpeg0-dev"},
    {".jpeg", true, false, write_jpeg, "libturbojpeg0-dev"},
    {".webp", true, true, write_webp, "libwebp-dev"},
    {".pfm", false, false, write_pfm},
    {".exr", false, true, write_exr, "libopenexr-dev"},
};

static const Format *find_format(const char *path, Error *error) {
    if (path_extension(path).length == 0 && destination_kind(path) != DESTINATION_FILE)
        return &formats[0];
    char known[100] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_ends_with(span_of(path), formats[i].extension))
            return formats[i].write || FAIL_LEFT_OUT(error, path, formats[i].package) ? &formats[i]
                                                                                      : NULL;
        text_append(known, sizeof known, " %s", formats[i].extension);
    }
    error_set(error, ERROR_ARGUMENT, "%s: unknown image format; end the name in one of%s", path,
              known);
    return NULL;
}

static const Format *usable_format(const char *path, bool needs_alpha, Error *error) {
    const Format *format = find_format(path, error);
    if (format && needs_alpha && !format->has_alpha) {
        error_set(error, ERROR_ARGUMENT,
                  "%s: this format has no transparency; use .png, .webp or .exr", path);
        return NULL;
    }
    return format;
}

bool is_8_bit_format(const char *path) {
    const Format *format = find_format(path, &(Error){0});
    return format && format->is_8_bit;
}

bool image_check_format(const char *path, bool needs_alpha, Error *error) {
    return usable_format(path, needs_alpha, error) != NULL;
}

bool image_to_bytes(const Image *image, Look look, Annotation *annotation, uint8_t *bytes,
                    Error *error) {
    tonemap_image(look, image, bytes);
    return !annotation ||
           annotation_draw(annotation,
                           (Canvas){bytes, image->width, image->height, shown_channels(look, image),
                                    annotation->left, annotation->top},
                           error);
}

bool image_write(const Image *image, Look look, const Annotation *annotation, Output output,
                 Error *error) {
    const char *path = output.path;
    Image shown = *image;
    shown.channels = shown_channels(look, image);
    const Format *format = usable_format(path, shown.channels == 4, error);
    if (!format)
        return false;
    if (strcmp(format->extension, ".webp") == 0 && count_max(shown.width, shown.height) > 16383)
        return FAIL(error, ERROR_ARGUMENT, "%s: WebP holds at most 16,383 pixels a side", path);
    Picture picture = {&shown, NULL};
    if (format->is_8_bit) {
        if (image->channels < 3)
            return FAIL(error, ERROR_ARGUMENT, "%s: a pass needs a float format; use .pfm", path);
        const size_t size = image_value_count(&shown);
        picture.bytes = malloc(size);
        if (!picture.bytes)
            return FAIL_NO_MEMORY(error);
        prefer_huge_pages(picture.bytes, size);
    }
    Annotation own = annotation ? *annotation : (Annotation){0};
    const bool ok =
        (!format->is_8_bit || image_to_bytes(image, look, &own, picture.bytes, error)) &&
        output_write(output, format->write, &picture, error);
    free(picture.bytes);
    return ok;
}
