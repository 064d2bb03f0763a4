// ASPRS LAS 1.0 to 1.4, the point clouds of laser scanners, in the point formats 0 to 10.
#include "import/particles/readers.h"

#include "base/file_bytes.h"

#include <inttypes.h>
#include <stdlib.h>

// Places in the header.
enum { MINOR_VERSION = 25, DATA_OFFSET = 96, FORMAT = 104, RECORD_SIZE = 105, OLD_COUNT = 107 };
enum { SCALES = 131, OFFSETS = 155, LEAST_HEADER = 227, COUNT = 247 };

static const struct {
    uint8_t size, color; // where in a record its colour is, or 0
} formats[] = {{20}, {28},     {26, 20}, {34, 28}, {57},    {63, 28},
               {30}, {36, 30}, {38, 30}, {59},     {67, 30}};

typedef struct {
    const uint8_t *records;
    uint64_t count;
    size_t record_size, format;
    double scales[3], offsets[3];
} Cloud;

static uint32_t little_half(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static uint64_t little_long(const uint8_t *bytes) {
    return little_word(bytes) | (uint64_t)little_word(bytes + 4) << 32;
}

static bool read_header(const ParticleFile *file, Bytes bytes, Cloud *cloud) {
    const uint8_t *header = bytes.data;
    if (bytes.size < LEAST_HEADER || memcmp(header, "LASF", 4) != 0)
        return FAIL(file->error, ERROR_INPUT, "%s: it does not start as a LAS file", file->path);
    if (header[FORMAT] & 0x80)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: cltrace does not read LAZ; convert it with: laszip -i IN -o OUT.las",
                    file->path);
    const size_t start = little_word(header + DATA_OFFSET);
    cloud->format = header[FORMAT];
    cloud->record_size = little_half(header + RECORD_SIZE);
    if (cloud->format >= COUNT_OF(formats) || cloud->record_size < formats[cloud->format].size ||
        start < LEAST_HEADER || start > bytes.size)
        return FAIL(file->error, ERROR_INPUT, "%s: its LAS header is damaged", file->path);
    cloud->records = header + start;
    cloud->count = little_word(header + OLD_COUNT);
    if (cloud->count == 0 && header[MINOR_VERSION] >= 4 && start >= COUNT + 8)
        cloud->count = little_long(header + COUNT);
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(&cloud->scales[axis], &(uint64_t){little_long(header + SCALES + 8 * axis)}, 8);
        memcpy(&cloud->offsets[axis], &(uint64_t){little_long(header + OFFSETS + 8 * axis)}, 8);
    }
    return cloud->count <= (bytes.size - start) / cloud->record_size ||
           FAIL(file->error, ERROR_INPUT, "%s: it ends before the last of its %" PRIu64 " points",
                file->path, cloud->count);
}

// Colours should have 16 bits, but many files have 8, and many others only zeros.
static uint32_t brightest_channel(const Cloud *cloud) {
    const size_t color = formats[cloud->format].color;
    uint32_t most = 0;
    for (uint64_t i = 0; color && most <= 255 && i < 3 * cloud->count; i++)
        most = (uint32_t)count_max(
            most, little_half(cloud->records + i / 3 * cloud->record_size + color + i % 3 * 2));
    return most;
}

static bool add_points(ParticleFile *file, const Cloud *cloud) {
    const uint32_t brightest = brightest_channel(cloud);
    const bool is_extended = cloud->format >= 6;
    bool ok = table_add_columns(
        file, span_of("x y z intensity return_number classification red green blue"));
    file->column_count -= ok && brightest == 0 ? 3 : 0;
    ok = ok && table_settle(file);
    file->roles.color_limit = brightest > 255 ? 65535 : 255;
    for (uint64_t i = 0; ok && i < cloud->count; i++) {
        const uint8_t *record = cloud->records + i * cloud->record_size;
        double numbers[9] = {[3] = little_half(record + 12),
                             record[14] & (is_extended ? 15 : 7),
                             is_extended ? record[16] : record[15] & 31};
        for (size_t axis = 0; axis < 3; axis++) {
            numbers[axis] = (int32_t)little_word(record + 4 * axis) * cloud->scales[axis] +
                            cloud->offsets[axis];
            numbers[6 + axis] = little_half(record + formats[cloud->format].color + 2 * axis);
        }
        ok = table_add_row(file, (Row){.numbers = numbers});
    }
    return ok;
}

bool read_las_frame(ParticleFile *file, bool *found) {
    if (file->frame_index > 0)
        return true;
    Bytes bytes;
    Cloud cloud = {0};
    const bool ok = file_bytes(file->path, &bytes, file->error) &&
                    read_header(file, bytes, &cloud) && (file->skips || add_points(file, &cloud));
    *found = cloud.count > 0;
    free(bytes.data);
    return ok;
}
