// The usual kinds of PNG, several times as fast as libpng reads them with zlib. libdeflate takes
// and gives the rows all at once, so they are unpacked into the end of the bitmap's own memory, and
// spread from there to its start.
#include "image/codecs.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, DEPTH_AT = 24, COLOR_AT = 25, INTERLACE_AT = 28 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
enum { MOST_PIXEL_BYTES = 8 };

static uint32_t big_word(const uint8_t *bytes) {
    return __builtin_bswap32(little_word(bytes));
}

static bool is_chunk(Bytes file, size_t at, const char *type) {
    return file.size - at >= CHUNK_FRAME &&
           big_word(file.data + at) <= file.size - at - CHUNK_FRAME &&
           (!type || memcmp(file.data + at + 4, type, 4) == 0);
}

static size_t next_chunk(Bytes file, size_t at) {
    return at + CHUNK_FRAME + big_word(file.data + at);
}

static uint32_t chunk_checksum(const uint8_t *chunk) {
    return libdeflate_crc32(0, chunk + 4, 4 + (size_t)big_word(chunk));
}

// Makes one chunk of all that hold rows, so that libpng can still read the file. The result is
// empty if one is damaged, or if a colour stands for transparency.
static Bytes join_rows(Bytes file) {
    size_t first = SIGNATURE_SIZE;
    while (is_chunk(file, first, NULL) && !is_chunk(file, first, "IDAT") &&
           !is_chunk(file, first, "tRNS"))
        first = next_chunk(file, first);
    size_t end = first;
    for (; is_chunk(file, end, "IDAT"); end = next_chunk(file, end)) {
        if (chunk_checksum(file.data + end) != big_word(file.data + next_chunk(file, end) - 4))
            return (Bytes){0};
    }
    if (end == first || end - first > INT32_MAX)
        return (Bytes){0};
    Bytes rows = {file.data + first + 8};
    for (size_t at = first; at < end;) {
        const size_t size = big_word(file.data + at);
        memmove(rows.data + rows.size, file.data + at + 8, size);
        rows.size += size;
        at += CHUNK_FRAME + size;
    }
    memcpy(file.data + first, &(uint32_t){htonl((uint32_t)rows.size)}, 4);
    memcpy(rows.data + rows.size, &(uint32_t){htonl(chunk_checksum(file.data + first))}, 4);
    return rows;
}

// The bytes of one pixel, and then whatever follows it.
typedef uint8_t PixelBytes __attribute__((vector_size(MOST_PIXEL_BYTES)));
typedef int16_t Pixel __attribute__((vector_size(2 * MOST_PIXEL_BYTES)));

static inline Pixel load_pixel(const uint8_t *bytes) {
    PixelBytes narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, Pixel);
}

static inline Pixel choose(Pixel mask, Pixel chosen, Pixel otherwise) {
    return (mask & chosen) | (~mask & otherwise);
}

// The neighbour that is nearest to left + above - corner. That is the corner if it lies in the
// middle third between the other two, and else the one that is farther from it.
static inline Pixel paeth(Pixel left, Pixel above, Pixel corner) {
    Pixel low;
    Pixel high;
    for (int i = 0; i < MOST_PIXEL_BYTES; i++) {
        low[i] = (int16_t)(left[i] < above[i] ? left[i] : above[i]);
        high[i] = (int16_t)(left[i] < above[i] ? above[i] : left[i]);
    }
    const Pixel stretched = 3 * corner - above - left;
    return choose(stretched > low, choose(high > stretched, corner, low), high);
}

// `step` is the size of a pixel. Each array has MOST_PIXEL_BYTES to spare.
static void unfilter_row(int filter, const uint8_t *restrict stored,
                         const uint8_t *restrict earlier, size_t size, size_t step,
                         uint8_t *restrict row) {
    for (size_t i = 0; (filter == FILTER_NONE || filter == FILTER_UP) && i < size; i++)
        row[i] = (uint8_t)(stored[i] + (filter == FILTER_UP ? earlier[i] : 0));
    Pixel left = {0};
    Pixel corner = {0};
    for (size_t i = 0; filter != FILTER_NONE && filter != FILTER_UP && i < size; i += step) {
        const Pixel above = load_pixel(earlier + i);
        const Pixel prediction = filter == FILTER_PAETH ? paeth(left, above, corner)
                                 : filter == FILTER_SUB ? left
                                                        : (left + above) >> 1;
        left = (load_pixel(stored + i) + prediction) & UINT8_MAX;
        corner = above;
        const PixelBytes narrow = __builtin_convertvector(left, PixelBytes);
        memcpy(row + i, &narrow, sizeof narrow);
    }
}

static void narrow_samples(const uint8_t *restrict wide, size_t count, uint8_t *restrict narrow) {
    for (size_t i = 0; i < count; i++)
        narrow[i] = (uint8_t)(((wide[2 * i] << 8 | wide[2 * i + 1]) + 128) / 257);
}

static void spread_row(const uint8_t *restrict row, size_t channels, size_t width,
                       uint8_t *restrict rgba) {
    for (size_t x = 0; channels < 3 && x < width; x++, row += channels, rgba += 4) {
        memset(rgba, row[0], 3);
        rgba[3] = channels == 2 ? row[1] : UINT8_MAX;
    }
    for (size_t x = 0; channels == 3 && x < width; x++, row += 3, rgba += 4) {
        memcpy(rgba, row, 4);
        rgba[3] = UINT8_MAX;
    }
    if (channels == 4)
        memcpy(rgba, row, 4 * width);
}

// `depth` is in bytes.
static bool spread_rows(const uint8_t *stored, size_t channels, size_t depth,
                        const Bitmap *bitmap) {
    const size_t width = bitmap->width;
    const size_t size = channels * depth * width;
    const size_t pitch = size + MOST_PIXEL_BYTES;
    // The even row, the odd one, and one of 8 bits.
    uint8_t *lines = calloc(3, pitch);
    size_t y = 0;
    for (; lines && y < bitmap->height && stored[0] <= FILTER_PAETH; y++, stored += size + 1) {
        uint8_t *row = lines + y % 2 * pitch;
        unfilter_row(stored[0], stored + 1, lines + (y + 1) % 2 * pitch, size, channels * depth,
                     row);
        if (depth == 2)
            narrow_samples(row, channels * width, lines + 2 * pitch);
        spread_row(depth == 2 ? lines + 2 * pitch : row, channels, width,
                   bitmap->rgba + 4 * y * width);
    }
    free(lines);
    return y == bitmap->height;
}

bool png_decode_usual(Bytes file, const Bitmap *bitmap) {
    static const size_t channels_by_color[] = {[0] = 1, [2] = 3, [4] = 2, [6] = 4};
    if (!is_chunk(file, SIGNATURE_SIZE, "IHDR") || file.data[INTERLACE_AT])
        return false;
    const size_t channels = channels_by_color[file.data[COLOR_AT]];
    const size_t depth = file.data[DEPTH_AT] / 8;
    const Bytes rows = channels * depth > 0 ? join_rows(file) : (Bytes){0};
    if (rows.size == 0)
        return false;
    const size_t size = (channels * depth * bitmap->width + 1) * bitmap->height;
    const size_t room = bitmap_room(bitmap) - MOST_PIXEL_BYTES;
    uint8_t *spare = size > room ? calloc(size + MOST_PIXEL_BYTES, 1) : NULL;
    uint8_t *stored = size > room ? spare : bitmap->rgba + room - size;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    const bool ok = stored && inflater &&
                    libdeflate_zlib_decompress(inflater, rows.data, rows.size, stored, size,
                                               NULL) == LIBDEFLATE_SUCCESS &&
                    spread_rows(stored, channels, depth, bitmap);
    libdeflate_free_decompressor(inflater);
    free(spare);
    return ok;
}
