#include "film/part.h"

#include "base/json_output.h"
#include "film/checkpoint.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

enum { PART_VERSION = 1 };

void rendering_channels(const Rendering *rendering, uint32_t layers, Layered *layered) {
    layered->width = rendering->window.width;
    layered->height = rendering->window.height;
    for (Layer layer = 0; layer < PASS_COUNT; layer++) {
        const Image *pixels = &rendering->layers[layer];
        for (uint32_t i = 0; layers >> layer & 1 && i < pixels->channels; i++)
            layered->channels[layered->count++] = (Channel){layer_kinds[layer].channel_names[i],
                                                            pixels->values + i, pixels->channels};
    }
}

static void part_channels(const Rendering *rendering, uint32_t layers, Layered *layered) {
    rendering_channels(rendering, layers, layered);
    layered->channels[layered->count++] = (Channel){"samples", rendering->counts, 1, true};
}

bool part_write(const Rendering *rendering, PartNote note, Output output, Error *error) {
    char scene[20];
    char settings[20];
    snprintf(scene, sizeof scene, "%016" PRIx64, rendering->fingerprint.scene);
    snprintf(settings, sizeof settings, "%016" PRIx64, rendering->fingerprint.settings);
    json_t *text = json_pack(
        "{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:i, s:f, s:i}", "version", PART_VERSION, "scene",
        scene, "settings", settings, "first", (int)rendering->first_sample, "end",
        (int)rendering->end_sample, "of", (int)note.samples, "passes", (int)note.layers, "alpha",
        rendering->contents & HAS_ALPHA, "tonemap", (int)note.look.tonemap, "gain",
        (double)note.look.gain, "fading", (int)rendering->fingerprint.fading);
    const float *page = note.look.background;
    if (note.look.has_background)
        json_add_member(&text, "background", json_pack("[fff]", page[0], page[1], page[2]));
    Layered layered = {0};
    const size_t length = json_dumpb(text, layered.note, sizeof layered.note - 1, 0);
    json_decref(text);
    part_channels(rendering, note.layers, &layered);
    return length > 0 ? layered_write(&layered, output, error) : FAIL_NO_MEMORY(error);
}

static bool read_note(const Layered *layered, const char *path, Rendering *part, PartNote *note,
                      Error *error) {
    errno = 0;
    json_t *text = json_loads(layered->note, 0, NULL);
    const char *scene = NULL;
    const char *settings = NULL;
    int first = 0;
    int end = 0;
    int total = 0;
    int layers = 0;
    int alpha = 0;
    int tonemap = 0;
    double gain = 0;
    bool ok =
        json_integer_value(json_object_get(text, "version")) <= PART_VERSION ||
        FAIL(error, ERROR_INPUT, "%s: a later cltrace wrote this part; upgrade this one", path);
    ok = ok &&
         ((json_unpack(text, "{s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:i, s:F}", "scene", &scene,
                       "settings", &settings, "first", &first, "end", &end, "of", &total, "passes",
                       &layers, "alpha", &alpha, "tonemap", &tonemap, "gain", &gain) == 0 &&
           first >= 0 && first <= end && end <= total && (unsigned)layers <= ALL_PASSES &&
           (unsigned)tonemap <= TONEMAP_AGX && gain > 0 && gain < 1e30) ||
          FAIL(error, ERROR_INPUT, "%s: it is not a part; render those with --sample-range", path));
    if (!ok)
        error_blame_memory(error);
    const uint32_t contents = (alpha ? HAS_ALPHA : 0U) | contents_for_passes((uint32_t)layers);
    ok = ok &&
         rendering_allocate(part, (Window){0, 0, layered->width, layered->height}, contents, error);
    if (ok) {
        part->fingerprint =
            (Fingerprint){strtoull(scene, NULL, 16), strtoull(settings, NULL, 16),
                          (Fading)json_integer_value(json_object_get(text, "fading"))};
        part->first_sample = (uint32_t)first;
        part->end_sample = (uint32_t)end;
        *note = (PartNote){(uint32_t)total,
                           (uint32_t)layers | 1U << CLTRACE_PASS_COLOR,
                           {(Tonemap)tonemap, (float)gain}};
        Vec3 page = {0};
        note->look.has_background =
            json_unpack(text, "{s:[FFF]}", "background", &page.x, &page.y, &page.z) == 0;
        vec3_store(note->look.background, vec3_min(vec3_max(page, vec3_all(0)), vec3_all(1)));
    }
    json_decref(text);
    return ok;
}

// It does not tell how many samples the whole render has.
static bool read_checkpoint(const char *path, Rendering *part, PartNote *note, Error *error) {
    if (!checkpoint_load(path, part, error))
        return false;
    *note = (PartNote){.look = part->look};
    for (Layer layer = 0; layer < PASS_COUNT; layer++)
        note->layers |= (uint32_t)(layer_channels(layer, part->contents) > 0) << layer;
    for (size_t i = 0; i < rendering_size(part); i++)
        part->counts[i] &= ~PIXEL_IS_DONE;
    return true;
}

bool holds_samples(const char *path) {
    Bytes bytes = {0};
    Layered layered = {0};
    Error ignored;
    const bool holds =
        is_checkpoint(path) || (is_layered_format(path) && file_bytes(path, &bytes, &ignored) &&
                                layered_decode(bytes, path, &layered, &ignored) && layered.note[0]);
    free(bytes.data);
    return holds;
}

static bool part_read(const char *path, Rendering *part, PartNote *note, Error *error) {
    if (is_checkpoint(path))
        return read_checkpoint(path, part, note, error);
    Bytes bytes;
    Layered layered = {0};
    bool ok = file_bytes(path, &bytes, error) && layered_decode(bytes, path, &layered, error) &&
              read_note(&layered, path, part, note, error);
    if (ok)
        part_channels(part, note->layers, &layered);
    ok = ok && layered_decode(bytes, path, &layered, error);
    free(bytes.data);
    for (size_t i = 0; ok && i < rendering_size(part); i++)
        ok = part->counts[i] <= part->end_sample - part->first_sample ||
             FAIL(error, ERROR_INPUT, "%s: the part is damaged", path);
    return ok;
}

bool part_check_alike(const Rendering *sum, const Rendering *part, const char *sum_name,
                      const char *name, Error *error) {
    const char *other = rendering_difference(sum, part, HAS_EVERYTHING);
    return !other ||
           FAIL(error, ERROR_INPUT, "%s does not go with %s: it is of %s", name, sum_name, other);
}

typedef struct {
    uint32_t first, end;
} SampleRange;

static bool check_no_overlap(const char *const *paths, const SampleRange *ranges, size_t last,
                             Error *error) {
    const SampleRange own = ranges[last];
    for (size_t i = 0; i < last; i++) {
        if (count_max(own.first, ranges[i].first) < count_min(own.end, ranges[i].end))
            return FAIL(error, ERROR_INPUT, "%s (samples %u:%u) overlaps %s (%u:%u); leave one out",
                        paths[last], own.first, own.end, paths[i], ranges[i].first, ranges[i].end);
    }
    return true;
}

bool parts_merge(const char *const *paths, size_t count, Rendering *sum, PartNote *note,
                 Error *error) {
    *sum = (Rendering){0};
    SampleRange *ranges = calloc(count, sizeof *ranges);
    bool ok = ranges ? part_read(paths[0], sum, note, error) : FAIL_NO_MEMORY(error);
    if (ok)
        ranges[0] = (SampleRange){sum->first_sample, sum->end_sample};
    for (size_t i = 1; ok && i < count; i++) {
        Rendering part = {0};
        PartNote own;
        ok = part_read(paths[i], &part, &own, error) &&
             part_check_alike(sum, &part, paths[0], paths[i], error) &&
             (own.layers == note->layers ||
              FAIL(error, ERROR_INPUT, "%s has other passes than %s", paths[i], paths[0]));
        ranges[i] = (SampleRange){part.first_sample, part.end_sample};
        ok = ok && check_no_overlap(paths, ranges, i, error);
        if (ok) {
            rendering_add(sum, &part);
            note->samples = (uint32_t)count_max(note->samples, own.samples);
        }
        rendering_free(&part);
    }
    free(ranges);
    if (ok && rendering_mean_count(sum) < note->samples)
        error_set(&sum->trouble, ERROR_INPUT,
                  "the parts hold %u of the %u samples; one is missing or was stopped",
                  (uint32_t)rendering_mean_count(sum), note->samples);
    else if (ok && !rendering_is_whole(sum))
        error_set(&sum->trouble, ERROR_INPUT, "some pixels have no sample yet, and are black");
    return ok;
}
