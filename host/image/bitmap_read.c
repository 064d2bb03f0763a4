// Decodes textures. The values are taken as they are stored: a texture's role says whether they are
// sRGB, whatever gamma or profile the file claims.
#include "image/image_read.h"

#include "base/text.h"
#include "image/codecs.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_JPEG
#include <turbojpeg.h>
#endif
#ifdef HAVE_WEBP
#include <webp/decode.h>
#endif

bool bitmap_create(Bitmap *bitmap, int64_t width, int64_t height, const char *name, Error *error) {
    if (!image_check_size(width, height, name, error))
        return false;
    *bitmap = (Bitmap){(uint32_t)width, (uint32_t)height, malloc(4 * (size_t)(width * height))};
    return bitmap->rgba || FAIL_NO_MEMORY(error);
}

static void feed_png(png_structp png, png_bytep buffer, size_t size) {
    Bytes *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, "cut off");
    memcpy(buffer, rest->data, size);
    *rest = (Bytes){rest->data + size, rest->size - size};
}

static void leave_png(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void ignore_png_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static bool read_png_rows(png_structp png, png_infop info, const char *name, Bitmap *bitmap,
                          Error *error) {
    if (setjmp(png_jmpbuf(png)))
        return FAIL(error, ERROR_INPUT, "%s: the PNG is damaged or cut off", name);
    png_read_info(png, info);
    if (!bitmap_create(bitmap, png_get_image_width(png, info), png_get_image_height(png, info),
                       name, error))
        return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (size_t y = 0; y < bitmap->height; y++)
            png_read_row(png, bitmap->rgba + 4 * y * bitmap->width, NULL);
    }
    return true;
}

static bool png_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, leave_png, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &bytes, feed_png);
    const bool ok = info ? read_png_rows(png, info, name, bitmap, error) : FAIL_NO_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static bool jpeg_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
#ifdef HAVE_JPEG
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return FAIL_NO_MEMORY(error);
    int header[4] = {0};
    error_set(error, ERROR_INPUT, "%s: the JPEG is damaged, cut off or not RGB", name);
    const bool ok = tjDecompressHeader3(decoder, bytes.data, bytes.size, &header[0], &header[1],
                                        &header[2], &header[3]) == 0 &&
                    bitmap_create(bitmap, header[0], header[1], name, error) &&
                    (tjDecompress2(decoder, bytes.data, bytes.size, bitmap->rgba, 0, 0, 0,
                                   TJPF_RGBA, TJFLAG_LIMITSCANS) == 0 ||
                     (tjGetErrorCode(decoder) == TJERR_WARNING &&
                      !strstr(tjGetErrorStr2(decoder), "Premature")));
    tjDestroy(decoder);
    return ok;
#else
    (void)bytes, (void)bitmap;
    return FAIL_LEFT_OUT(error, name, "libturbojpeg0-dev");
#endif
}

static bool webp_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
#ifdef HAVE_WEBP
    int width = 0;
    int height = 0;
    error_set(error, ERROR_INPUT, "%s: the WebP is damaged or cut off", name);
    return WebPGetInfo(bytes.data, bytes.size, &width, &height) &&
           bitmap_create(bitmap, width, height, name, error) &&
           WebPDecodeRGBAInto(bytes.data, bytes.size, bitmap->rgba,
                              4 * (size_t)width * (size_t)height, 4 * width);
#else
    (void)bytes, (void)bitmap;
    return FAIL_LEFT_OUT(error, name, "libwebp-dev");
#endif
}

static bool decode_by_content(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    const Span start = {(const char *)bytes.data, bytes.size};
    if (span_starts_with(start, "\x89PNG"))
        return png_decode(bytes, name, bitmap, error);
    if (span_starts_with(start, "\xFF\xD8"))
        return jpeg_decode(bytes, name, bitmap, error);
    if (span_starts_with(start, "RIFF"))
        return webp_decode(bytes, name, bitmap, error);
#ifdef HAVE_STB
    return stb_decode(bytes, name, bitmap, error);
#else
    return FAIL_LEFT_OUT(error, name, "libstb-dev");
#endif
}

bool bitmap_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    *bitmap = (Bitmap){0};
    if (decode_by_content(bytes, name, bitmap, error))
        return true;
    free(bitmap->rgba);
    *bitmap = (Bitmap){0};
    return false;
}
