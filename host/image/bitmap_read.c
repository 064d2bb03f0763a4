// Decodes textures. The values are taken as they are stored: a texture's role says whether they are
// sRGB, whatever gamma or profile the file claims.
#include "image/image_read.h"

#include "base/array.h"
#include "base/text.h"
#include "image/codecs.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#ifdef HAVE_JPEG
#include <turbojpeg.h>
#endif
#ifdef HAVE_WEBP
#include <webp/decode.h>
#endif

typedef struct {
    Bytes bytes;
    const char *name;
    Bitmap *bitmap; // with no memory, it gets only the size
    Error *error;
} Decoding;

static bool start_bitmap(const Decoding *job, int64_t width, int64_t height) {
    *job->bitmap = (Bitmap){(uint32_t)width, (uint32_t)height, job->bitmap->rgba};
    return image_check_size(width, height, job->name, job->error);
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

static bool read_png_rows(png_structp png, png_infop info, const Decoding *job) {
    if (setjmp(png_jmpbuf(png)))
        return FAIL(job->error, ERROR_INPUT, "%s: the PNG is damaged or cut off", job->name);
    // Text and profiles are of no use here, and may unpack to far more than the picture.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    const Bitmap *bitmap = job->bitmap;
    // Deflate packs at most 1,032 bytes into one.
    const uint32_t pixels_per_byte = 8U * 1032 / png_get_bit_depth(png, info);
    if (!start_bitmap(job, png_get_image_width(png, info), png_get_image_height(png, info)) ||
        !image_check_bytes((int64_t)bitmap->width * bitmap->height, job->bytes, pixels_per_byte,
                           job->name, job->error))
        return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    for (int passes = png_set_interlace_handling(png); passes > 0 && bitmap->rgba; passes--) {
        for (size_t y = 0; y < bitmap->height; y++)
            png_read_row(png, bitmap->rgba + 4 * y * bitmap->width, NULL);
    }
    return true;
}

static bool png_decode(const Decoding *job) {
    if (job->bitmap->rgba && png_decode_usual(job->bytes, job->bitmap))
        return true;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, leave_png, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    Bytes rest = job->bytes;
    png_set_read_fn(png, &rest, feed_png);
    const bool ok = info ? read_png_rows(png, info, job) : FAIL_NO_MEMORY(job->error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static bool jpeg_decode(const Decoding *job) {
#ifdef HAVE_JPEG
    // A block of 64 pixels takes a bit at the least. The decoder would fill in all that is missing.
    enum { PIXELS_PER_BYTE = 512 };
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return FAIL_NO_MEMORY(job->error);
    const Bytes bytes = job->bytes;
    int header[4] = {0};
    error_set(job->error, ERROR_INPUT, "%s: the JPEG is damaged, cut off, or has more than 8 bits",
              job->name);
    const bool ok = tjDecompressHeader3(decoder, bytes.data, bytes.size, &header[0], &header[1],
                                        &header[2], &header[3]) == 0 &&
                    ((header[3] != TJCS_CMYK && header[3] != TJCS_YCCK) ||
                     FAIL(job->error, ERROR_INPUT,
                          "%s: cltrace does not read JPEG in CMYK; convert it with: convert IN "
                          "-colorspace sRGB OUT.png (of ImageMagick)",
                          job->name)) &&
                    image_check_bytes((int64_t)header[0] * header[1], bytes, PIXELS_PER_BYTE,
                                      job->name, job->error) &&
                    start_bitmap(job, header[0], header[1]) &&
                    (!job->bitmap->rgba ||
                     tjDecompress2(decoder, bytes.data, bytes.size, job->bitmap->rgba, 0, 0, 0,
                                   TJPF_RGBA, TJFLAG_LIMITSCANS) == 0 ||
                     (tjGetErrorCode(decoder) == TJERR_WARNING &&
                      !strstr(tjGetErrorStr2(decoder), "Premature")));
    tjDestroy(decoder);
    return ok;
#else
    return FAIL_LEFT_OUT(job->error, job->name, "libturbojpeg0-dev");
#endif
}

static bool webp_decode(const Decoding *job) {
#ifdef HAVE_WEBP
    const Bytes bytes = job->bytes;
    int width = 0;
    int height = 0;
    error_set(job->error, ERROR_INPUT, "%s: the WebP is damaged or cut off", job->name);
    return WebPGetInfo(bytes.data, bytes.size, &width, &height) &&
           start_bitmap(job, width, height) &&
           (!job->bitmap->rgba ||
            WebPDecodeRGBAInto(bytes.data, bytes.size, job->bitmap->rgba,
                               4 * (size_t)width * (size_t)height, 4 * width));
#else
    return FAIL_LEFT_OUT(job->error, job->name, "libwebp-dev");
#endif
}

#define THROUGH_MAGICK "convert IN OUT.png (of ImageMagick)"

// Fails for a format that is known, but not read.
static bool refuse_foreign_image(const Decoding *job) {
    static const struct {
        size_t offset;
        const char *magic, *name, *command;
    } formats[] = {
        {0, "\xABKTX 20", "KTX2 (Basis Universal)",
         "ktx extract --transcode rgba8 IN OUT.png, or for a whole glTF model: gltf-transform "
         "ktxdecompress IN.glb OUT.glb"},
        {0, "sB\x13", "Basis Universal", "basisu -unpack IN"},
        {0, "DDS ", "DDS", THROUGH_MAGICK},
        {0, "II*", "TIFF", THROUGH_MAGICK},
        {0, "MM", "TIFF", THROUGH_MAGICK},
        {0, "GIF8", "GIF", THROUGH_MAGICK},
        {0, "8BPS", "Photoshop", THROUGH_MAGICK},
        {0, "\x76\x2F\x31\x01", "OpenEXR", THROUGH_MAGICK},
        {4, "ftypavif", "AVIF", "avifdec IN OUT.png"},
    };
    const Span start = {(const char *)job->bytes.data, job->bytes.size};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_starts_with(span_slice(start, formats[i].offset, SIZE_MAX), formats[i].magic))
            return FAIL(job->error, ERROR_INPUT,
                        "%s: cltrace does not read %s textures; convert it with: %s", job->name,
                        formats[i].name, formats[i].command);
    }
    return true;
}

static bool decode_by_content(const Decoding *job) {
    const Span start = {(const char *)job->bytes.data, job->bytes.size};
    if (span_starts_with(start, "\x89PNG"))
        return png_decode(job);
    if (span_starts_with(start, "\xFF\xD8"))
        return jpeg_decode(job);
    if (span_starts_with(start, "RIFF"))
        return webp_decode(job);
    if (!refuse_foreign_image(job))
        return false;
#ifdef HAVE_STB
    return stb_decode(job->bytes, job->name, job->bitmap, job->error);
#else
    return FAIL_LEFT_OUT(job->error, job->name, "libstb-dev");
#endif
}

static bool decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    errno = 0;
    if (decode_by_content(&(Decoding){bytes, name, bitmap, error}))
        return true;
    error_blame_memory(error);
    *bitmap = (Bitmap){0};
    return false;
}

bool bitmap_measure(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    *bitmap = (Bitmap){0};
    return decode(bytes, name, bitmap, error);
}

bool bitmap_decode_into(Bytes bytes, const char *name, const Bitmap *bitmap, Error *error) {
    Bitmap own = *bitmap;
    return decode(bytes, name, &own, error);
}

bool bitmap_decode(Bytes bytes, const char *name, Bitmap *bitmap, Error *error) {
    if (!bitmap_measure(bytes, name, bitmap, error))
        return false;
    bitmap->rgba = malloc(bitmap_room(bitmap));
    prefer_huge_pages(bitmap->rgba, bitmap_room(bitmap));
    if (bitmap->rgba ? bitmap_decode_into(bytes, name, bitmap, error) : FAIL_NO_MEMORY(error))
        return true;
    free(bitmap->rgba);
    *bitmap = (Bitmap){0};
    return false;
}

uint64_t bitmap_pixel_count(Bytes bytes) {
    Bitmap bitmap;
    bitmap_measure(bytes, "", &bitmap, &(Error){0});
    return (uint64_t)bitmap.width * bitmap.height;
}
