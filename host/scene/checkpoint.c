#include "scene/checkpoint.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// The reading goes up with a release that makes other scenes of some files.
enum { CHECKPOINT_VERSION = 1, READING = 1 };
static const char magic[8] = {'c', 'l', 't', 'r', 'a', 'c', 'e', '\n'};

typedef struct {
    char magic[8];
    uint32_t version, contents;
    Fingerprint fingerprint;
    Window window;
    uint32_t first_sample, end_sample, unused, reading;
} Header;
_Static_assert(sizeof(Header) == 64, "the header has no padding");

typedef struct {
    FILE *stream;
    bool reads;
    uLong checksum;
} Passage;

static bool pass(Passage *passage, void *bytes, size_t size) {
    if (size == 0)
        return true;
    const size_t moved = passage->reads ? fread(bytes, 1, size, passage->stream)
                                        : fwrite(bytes, 1, size, passage->stream);
    passage->checksum = crc32_z(passage->checksum, bytes, moved);
    return moved == size;
}

// Reads or writes all that follows the header.
static bool pass_pixels(Passage *passage, Rendering *rendering) {
    bool ok = pass(passage, rendering->counts, rendering_size(rendering) * sizeof(uint32_t));
    for (Layer layer = 0; ok && layer < LAYER_COUNT; layer++) {
        const Image *image = rendering_layer(rendering, layer);
        ok = pass(passage, image->values, image_value_count(image) * sizeof(float));
    }
    const uint32_t expected = (uint32_t)passage->checksum;
    uint32_t stored = expected;
    return ok && pass(passage, &stored, sizeof stored) && stored == expected;
}

bool checkpoint_write(FILE *stream, const void *rendering) {
    Rendering view = *(const Rendering *)rendering;
    Header header = {"",          CHECKPOINT_VERSION, view.contents,   view.fingerprint,
                     view.window, view.first_sample,  view.end_sample, 0,
                     READING};
    memcpy(header.magic, magic, sizeof magic);
    Passage passage = {stream, false, 0};
    return pass(&passage, &header, sizeof header) && pass_pixels(&passage, &view);
}

static bool is_sound(const Header *header, uint64_t size) {
    const Window window = header->window;
    uint64_t words = 1;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        words += layer_channels(layer, header->contents);
    return header->contents <= HAS_EVERYTHING && window.width - 1 < MAX_IMAGE_SIDE &&
           window.height - 1 < MAX_IMAGE_SIDE && header->first_sample <= header->end_sample &&
           size == sizeof *header + 4 * (words * window.width * window.height + 1);
}

bool checkpoint_read(FILE *stream, uint64_t size, const char *name, Rendering *rendering,
                     Error *error) {
    *rendering = (Rendering){0};
    Header header = {0};
    Passage passage = {stream, true, 0};
    const bool has_header = pass(&passage, &header, sizeof header);
    if (memcmp(header.magic, magic, sizeof magic) != 0)
        return FAIL(error, ERROR_INPUT, "%s: it is not a checkpoint; name another file", name);
    if (has_header && header.version > CHECKPOINT_VERSION) {
        return FAIL(
            error, ERROR_INPUT,
            "%s: it is a version %u checkpoint, and this cltrace reads up to %d; upgrade it", name,
            header.version, CHECKPOINT_VERSION);
    }
    const bool is_whole = has_header && is_sound(&header, size);
    if (is_whole && !rendering_allocate(rendering, header.window, header.contents, error))
        return false;
    rendering->fingerprint = header.fingerprint;
    rendering->first_sample = header.first_sample;
    rendering->end_sample = header.end_sample;
    rendering->is_of_old_reading = header.reading < READING;
    return (is_whole && pass_pixels(&passage, rendering)) ||
           FAIL(error, ERROR_INPUT, "%s: the checkpoint is damaged; remove it to start again",
                name);
}

static bool check_fit(const char *path, const Rendering *stored, const Rendering *wanted,
                      Error *error) {
    const char *other = rendering_difference(stored, wanted, HAS_EVERYTHING & ~HAS_CENTERS);
    if (!other && stored->first_sample != wanted->first_sample)
        other = "another range of samples";
    if (other)
        return FAIL(error, ERROR_INPUT, "%s: the checkpoint is of %s; name another file", path,
                    other);
    uint32_t most = 0;
    for (size_t i = 0; i < rendering_size(stored); i++)
        most = (uint32_t)count_max(most, stored->counts[i] & ~PIXEL_IS_DONE);
    return most <= wanted->end_sample - wanted->first_sample ||
           FAIL(error, ERROR_INPUT, "%s: the checkpoint has %u samples; ask for that many or more",
                path, most);
}

// Depth and ids are not taken over, since a render always traces them anew.
static void take_samples(Rendering *stored, Rendering *rendering) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (layer == LAYER_DEPTH || layer == LAYER_ID)
            continue;
        const Image blank = *rendering_layer(rendering, layer);
        *rendering_layer(rendering, layer) = *rendering_layer(stored, layer);
        *rendering_layer(stored, layer) = blank;
    }
    uint32_t *zeros = rendering->counts;
    rendering->counts = stored->counts;
    stored->counts = zeros;
    rendering->is_resumed = true;
}

bool checkpoint_resume(const char *path, bool has_new_reading, Rendering *rendering, Error *error) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && errno == ENOENT)
        return true;
    if (exists && !S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "%s: a checkpoint must be a plain file", path);
    FILE *stream = exists ? fopen(path, "rb") : NULL;
    if (!stream)
        return FAIL(error, ERROR_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    Rendering stored;
    bool ok = checkpoint_read(stream, (uint64_t)status.st_size, path, &stored, error);
    // The scene that 0.2.0 made of such a file is not at hand, so only the settings can be
    // compared.
    if (ok && has_new_reading && stored.is_of_old_reading) {
        stored.fingerprint.scene = rendering->fingerprint.scene;
        error_set(&rendering->trouble, ERROR_INPUT,
                  "%s: cltrace 0.2.0 read this model's lights or materials differently, and its "
                  "samples are kept; remove the file to start afresh",
                  path);
    }
    ok = ok && check_fit(path, &stored, rendering, error);
    fclose(stream);
    if (ok)
        take_samples(&stored, rendering);
    rendering_free(&stored);
    return ok;
}
