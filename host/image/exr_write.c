// The pixels of an OpenEXR file, in its ZIP compression. OpenEXR 3.1 packs them with zlib on one
// thread, or on a pool that the whole process shares. This takes libdeflate, on all cores.
#include "base/array.h"
#include "image/codecs.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 16, BLOCK_HEADER = 8 };

static void store_little(uint8_t *bytes, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Channel *)a)->name, ((const Channel *)b)->name);
}

// Each row has all of one channel, and then the next.
static void gather_rows(const Layered *layered, size_t first, size_t end, uint8_t *restrict bytes) {
    const size_t width = layered->width;
    for (size_t y = first; y < end; y++) {
        for (const Channel *own = layered->channels; own < layered->channels + layered->count;
             own++) {
            const size_t stride = sizeof(uint32_t) * own->stride;
            const char *row = (const char *)own->values + y * width * stride;
            for (size_t x = 0; x < width; x++, bytes += sizeof(uint32_t)) {
                uint32_t bits = 0;
                memcpy(&bits, row + x * stride, sizeof bits);
                store_little(bytes, bits, sizeof bits);
            }
        }
    }
}

// The even bytes go before the odd ones, and each is taken less the one before it.
static void predict(const uint8_t *restrict plain, size_t size, uint8_t *restrict predicted) {
    const size_t half = size / 2;
    predicted[0] = plain[0];
    predicted[half] = (uint8_t)(plain[1] - plain[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        predicted[i] = (uint8_t)(plain[2 * i] - plain[2 * i - 2] + 128);
        predicted[half + i] = (uint8_t)(plain[2 * i + 1] - plain[2 * i - 1] + 128);
    }
}

// `scratch` has room for two blocks. The result is empty if memory runs out.
static Bytes pack_block(const Layered *layered, size_t first_row,
                        struct libdeflate_compressor *compressor, uint8_t *scratch) {
    const size_t end = count_min(first_row + BLOCK_ROWS, layered->height);
    const size_t size = (end - first_row) * layered->width * layered->count * sizeof(uint32_t);
    gather_rows(layered, first_row, end, scratch);
    predict(scratch, size, scratch + size);
    uint8_t *block = malloc(BLOCK_HEADER + size);
    if (!block)
        return (Bytes){0};
    size_t packed =
        libdeflate_zlib_compress(compressor, scratch + size, size, block + BLOCK_HEADER, size - 1);
    // One that does not shrink is stored as it is.
    if (packed == 0)
        memcpy(block + BLOCK_HEADER, scratch, packed = size);
    store_little(block, first_row | (uint64_t)packed << 32, BLOCK_HEADER);
    uint8_t *trimmed = realloc(block, BLOCK_HEADER + packed);
    return (Bytes){trimmed ? trimmed : block, BLOCK_HEADER + packed};
}

static bool pack_blocks(const Layered *layered, Bytes *blocks, size_t count) {
    bool ok = true;
#pragma omp parallel reduction(&& : ok) if (count > 8)
    {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
        uint8_t *scratch =
            malloc(sizeof(uint32_t[2][BLOCK_ROWS]) * layered->width * layered->count);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < count; i++) {
            if (compressor && scratch)
                blocks[i] = pack_block(layered, i * BLOCK_ROWS, compressor, scratch);
            ok = ok && blocks[i].data;
        }
        free(scratch);
        libdeflate_free_compressor(compressor);
    }
    return ok;
}

bool exr_write(FILE *stream, const void *layered) {
    Layered sorted = *(const Layered *)layered;
    qsort(sorted.channels, sorted.count, sizeof(Channel), compare_names);
    const size_t count = divide_up(sorted.height, BLOCK_ROWS);
    Bytes *blocks = calloc(count, sizeof *blocks);
    bool ok = blocks && pack_blocks(&sorted, blocks, count);
    errno = ok ? 0 : ENOMEM;
    uint64_t offset = ok ? exr_write_header(stream, &sorted) : 0;
    ok = offset > 0;
    offset += count * sizeof offset;
    for (size_t i = 0; ok && i < count; offset += blocks[i++].size) {
        uint8_t entry[sizeof offset];
        store_little(entry, offset, sizeof entry);
        ok = fwrite(entry, sizeof entry, 1, stream) == 1;
    }
    for (size_t i = 0; blocks && i < count; i++) {
        ok = ok && fwrite(blocks[i].data, blocks[i].size, 1, stream) == 1;
        free(blocks[i].data);
    }
    free(blocks);
    return ok;
}
