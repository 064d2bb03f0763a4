// libdeflate packs a render four times as fast as libpng does with zlib, and no larger, but it
// takes the rows all at once. So the few chunks are put together here.
#include "base/array.h"
#include "image/codecs.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { FILTER_SUB = 1, COLOR_GREY = 0, COLOR_RGB = 2, COLOR_RGBA = 6, MAX_CHUNK_BYTES = 1 << 20 };

static bool write_chunk(FILE *stream, const char type[4], const void *data, size_t size) {
    const uint32_t length = htonl((uint32_t)size);
    const uint32_t checksum = htonl(libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    return fwrite(&length, 4, 1, stream) == 1 && fwrite(type, 4, 1, stream) == 1 &&
           fwrite(data, 1, size, stream) == size && fwrite(&checksum, 4, 1, stream) == 1;
}

static bool write_header(FILE *stream, const Image *shape, size_t value_bytes,
                         const char *comment) {
    const uint8_t colors[] = {[1] = COLOR_GREY, [3] = COLOR_RGB, COLOR_RGBA};
    uint8_t header[13] = {[8] = (uint8_t)(8 * value_bytes), colors[shape->channels]};
    char text[256];
    const int length = snprintf(text, sizeof text, "Comment%c%.200s", 0, comment ? comment : "");
    memcpy(header, (uint32_t[]){htonl(shape->width), htonl(shape->height)}, 8);
    const uint8_t perceptual_intent = 0;
    return fwrite("\x89PNG\r\n\x1A\n", 8, 1, stream) == 1 &&
           write_chunk(stream, "IHDR", header, sizeof header) &&
           (shape->channels == 1 || write_chunk(stream, "sRGB", &perceptual_intent, 1)) &&
           (!comment || write_chunk(stream, "tEXt", text, (size_t)length));
}

// The difference from the pixel to the left packs renders as well as any choice of filters.
static void filter_row(const uint8_t *restrict row, size_t size, size_t channels,
                       uint8_t *restrict filtered) {
    *filtered++ = FILTER_SUB;
    memcpy(filtered, row, channels);
    for (size_t i = channels; i < size; i++)
        filtered[i] = (uint8_t)(row[i] - row[i - channels]);
}

bool png_write(FILE *stream, const Image *shape, size_t value_bytes, const uint8_t *bytes,
               const char *comment) {
    const size_t row = value_bytes * shape->width * shape->channels;
    const size_t size = (row + 1) * shape->height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    const size_t room = compressor ? libdeflate_zlib_compress_bound(compressor, size) : 0;
    uint8_t *filtered = compressor ? malloc(size + room) : NULL;
    prefer_huge_pages(filtered, size + room);
    bool ok = filtered && write_header(stream, shape, value_bytes, comment);
    for (size_t y = 0; ok && y < shape->height; y++)
        filter_row(bytes + y * row, row, value_bytes * shape->channels, filtered + y * (row + 1));
    const size_t packed =
        ok ? libdeflate_zlib_compress(compressor, filtered, size, filtered + size, room) : 0;
    for (size_t done = 0; ok && done < packed; done += MAX_CHUNK_BYTES)
        ok = write_chunk(stream, "IDAT", filtered + size + done,
                         count_min(MAX_CHUNK_BYTES, packed - done));
    free(filtered);
    libdeflate_free_compressor(compressor);
    return ok && write_chunk(stream, "IEND", "", 0);
}
