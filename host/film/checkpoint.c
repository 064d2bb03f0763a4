#include "film/checkpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHECKPOINT_VERSION = 1, FIRST_TONEMAP = 2 };
static const char magic[8] = {'c', 'l', 't', 'r', 'a', 'c', 'e', '\n'};

typedef struct {
    char magic[8];
    uint32_t version, contents;
    uint64_t scene, settings;
    Window window;
    uint32_t first_sample, end_sample;
    float gain;
    uint16_t tonemap; // from FIRST_TONEMAP on; below that, neither it nor the gain is known
    uint16_t fading;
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
        const Image *image = &rendering->layers[layer];
        ok = pass(passage, image->values, image_value_count(image) * sizeof(float));
    }
    const uint32_t expected = (uint32_t)passage->checksum;
    uint32_t stored = expected;
    return ok && pass(passage, &stored, sizeof stored) && stored == expected;
}

bool checkpoint_write(FILE *stream, const void *rendering) {
    Rendering view = *(const Rendering *)rendering;
    Header header = {"",
                     CHECKPOINT_VERSION,
                     view.contents,
                     view.fingerprint.scene,
                     view.fingerprint.settings,
                     view.window,
                     view.first_sample,
                     view.end_sample,
                     view.look.gain,
                     (uint16_t)(FIRST_TONEMAP + view.look.tonemap),
                     (uint16_t)view.fingerprint.fading};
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
    rendering->fingerprint = (Fingerprint){header.scene, header.settings, (Fading)header.fading};
    rendering->first_sample = header.first_sample;
    rendering->end_sample = header.end_sample;
    if (header.tonemap >= FIRST_TONEMAP && header.tonemap <= FIRST_TONEMAP + TONEMAP_AGX &&
        header.gain > 0 && header.gain < 1e30F)
        rendering->look = (Look){(Tonemap)(header.tonemap - FIRST_TONEMAP), header.gain};
    return (is_whole && pass_pixels(&passage, rendering)) ||
           FAIL(error, ERROR_INPUT, "%s: the checkpoint is damaged; remove it to start again",
                name);
}

#define SALVAGE ", or write out its picture with cltrace merge %s -o IMAGE"

static bool check_fit(const char *path, const Rendering *stored, const Rendering *wanted,
                      Error *error) {
    const char *other = rendering_difference(stored, wanted, HAS_EVERYTHING & ~HAS_CENTER_AOVS);
    if (!other && stored->first_sample != wanted->first_sample)
        other = "another range of samples";
    if (other)
        return FAIL(error, ERROR_INPUT, "%s: the checkpoint is of %s. Name another file" SALVAGE,
                    path, other, path);
    uint32_t most = 0;
    for (size_t i = 0; i < rendering_size(stored); i++)
        most = (uint32_t)count_max(most, stored->counts[i] & ~PIXEL_IS_DONE);
    return most <= wanted->end_sample - wanted->first_sample ||
           FAIL(error, ERROR_INPUT,
                "%s: the checkpoint has %u samples. Ask for that many or more" SALVAGE, path, most,
                path);
}

// Depth and ids are not taken over, since a render always traces them anew.
static void take_samples(Rendering *stored, Rendering *rendering) {
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        if (!layer_is_sampled(layer))
            continue;
        const Image blank = rendering->layers[layer];
        rendering->layers[layer] = stored->layers[layer];
        stored->layers[layer] = blank;
    }
    uint32_t *zeros = rendering->counts;
    rendering->counts = stored->counts;
    stored->counts = zeros;
    rendering->is_resumed = true;
    rendering->lacks_center_aovs = rendering->contents & HAS_CENTER_AOVS;
}

bool is_checkpoint(const char *path) {
    struct stat status;
    char start[sizeof magic] = "";
    const int file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    const bool has_start = read(file, start, sizeof start) == sizeof start;
    close(file);
    return has_start && memcmp(start, magic, sizeof magic) == 0;
}

bool checkpoint_load(const char *path, Rendering *rendering, Error *error) {
    *rendering = (Rendering){0};
    struct stat status;
    FILE *stream = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!stream)
        return FAIL(error, ERROR_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    const bool ok = checkpoint_read(stream, (uint64_t)status.st_size, path, rendering, error);
    fclose(stream);
    return ok;
}

bool checkpoint_resume(const char *path, Rendering *rendering, Error *error) {
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    Rendering stored;
    const bool ok =
        checkpoint_load(path, &stored, error) && check_fit(path, &stored, rendering, error);
    if (ok)
        take_samples(&stored, rendering);
    rendering_free(&stored);
    return ok;
}
