// Partial images: storing them, reading them and adding them up. docs/checkpoints.md defines both
// forms.
#include "api/handles.h"

#include "scene/checkpoint.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

enum { PART_VERSION = 1, ALL_PASSES = (2 << CLTRACE_PASS_ALBEDO) - 1 };

static void add_counts(const cltrace_image *image, Layered *layered) {
    layered->channels[layered->count++] = (Channel){"samples", image->rendering.counts, 1, true};
}

bool describe_part(const cltrace_image *image, Layered *layered, Error *error) {
    const Rendering *film = &image->rendering;
    char scene[20];
    char settings[20];
    snprintf(scene, sizeof scene, "%016" PRIx64, film->fingerprint.scene);
    snprintf(settings, sizeof settings, "%016" PRIx64, film->fingerprint.settings);
    json_t *note =
        json_pack("{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:i, s:f}", "version", PART_VERSION,
                  "scene", scene, "settings", settings, "first", (int)film->first_sample, "end",
                  (int)film->end_sample, "of", (int)image->shot.image.samples, "passes",
                  (int)image->passes, "alpha", film->contents & HAS_ALPHA, "tonemap",
                  (int)image->look.tonemap, "gain", (double)image->look.gain);
    const size_t length = note ? json_dumpb(note, layered->note, sizeof layered->note - 1, 0) : 0;
    json_decref(note);
    add_counts(image, layered);
    return length > 0 || FAIL_NO_MEMORY(error);
}

static bool read_note(const Layered *layered, const char *path, cltrace_image *image,
                      Error *error) {
    json_t *note = json_loads(layered->note, 0, NULL);
    const char *scene = NULL;
    const char *settings = NULL;
    int first = 0;
    int end = 0;
    int total = 0;
    int passes = 0;
    int alpha = 0;
    int tonemap = 0;
    double gain = 0;
    const json_int_t version = json_integer_value(json_object_get(note, "version"));
    bool ok =
        version <= PART_VERSION ||
        FAIL(error, ERROR_INPUT, "%s: a later cltrace wrote this part; upgrade this one", path);
    ok = ok &&
         ((json_unpack(note, "{s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:i, s:F}", "scene", &scene,
                       "settings", &settings, "first", &first, "end", &end, "of", &total, "passes",
                       &passes, "alpha", &alpha, "tonemap", &tonemap, "gain", &gain) == 0 &&
           first >= 0 && first <= end && end <= total && (unsigned)passes <= ALL_PASSES &&
           (unsigned)tonemap <= TONEMAP_AGX && gain > 0 && gain < 1e30) ||
          FAIL(error, ERROR_INPUT, "%s: it is not a part; render those with --sample-range", path));
    const uint32_t contents = (alpha ? HAS_ALPHA : 0U) | contents_for_passes((uint32_t)passes);
    ok = ok && rendering_allocate(&image->rendering,
                                  (Window){0, 0, layered->width, layered->height}, contents, error);
    if (ok) {
        image->rendering.fingerprint =
            (Fingerprint){strtoull(scene, NULL, 16), strtoull(settings, NULL, 16)};
        image->rendering.first_sample = (uint32_t)first;
        image->rendering.end_sample = (uint32_t)end;
        image->shot.image.samples = (uint32_t)total;
        image->passes = (uint32_t)passes | 1U << CLTRACE_PASS_COLOR;
        image->look = (Look){(Tonemap)tonemap, (float)gain};
    }
    json_decref(note);
    return ok;
}

static bool read_part(const char *path, cltrace_image *image, Error *error) {
    Bytes bytes;
    Layered layered = {0};
    bool ok = file_bytes(path, &bytes, error) && layered_decode(bytes, path, &layered, error) &&
              read_note(&layered, path, image, error);
    if (ok) {
        image_channels(image, &layered);
        add_counts(image, &layered);
    }
    ok = ok && layered_decode(bytes, path, &layered, error);
    free(bytes.data);
    const Rendering *film = &image->rendering;
    for (size_t i = 0; ok && i < rendering_size(film); i++)
        ok = film->counts[i] <= film->end_sample - film->first_sample ||
             FAIL(error, ERROR_INPUT, "%s: the part is damaged", path);
    return ok;
}

static bool check_alike(const Rendering *sum, const Rendering *part, const char *first_name,
                        const char *name, Error *error) {
    const char *other = NULL;
    if (part->fingerprint.scene != sum->fingerprint.scene)
        other = "another scene";
    else if (part->fingerprint.settings != sum->fingerprint.settings ||
             part->contents != sum->contents || part->window.width != sum->window.width ||
             part->window.height != sum->window.height)
        other = "other settings";
    return !other || FAIL(error, ERROR_INPUT, "%s is of %s than %s", name, other, first_name);
}

static void add_part(Rendering *sum, Rendering *part) {
    rendering_add(sum, part);
    sum->first_sample = (uint32_t)count_min(sum->first_sample, part->first_sample);
    sum->end_sample = (uint32_t)count_max(sum->end_sample, part->end_sample);
}

// `ranges` has room for two numbers a part.
static bool merge(const char *const *paths, size_t count, uint32_t *ranges, cltrace_image *sum,
                  Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        cltrace_image other = {0};
        cltrace_image *part = i ? &other : sum;
        ok = read_part(paths[i], part, error) &&
             check_alike(&sum->rendering, &part->rendering, paths[0], paths[i], error) &&
             (part->passes == sum->passes ||
              FAIL(error, ERROR_INPUT, "%s has other passes than %s", paths[i], paths[0]));
        const uint32_t first = ranges[2 * i] = part->rendering.first_sample;
        const uint32_t end = ranges[2 * i + 1] = part->rendering.end_sample;
        for (size_t j = 0; ok && j < i; j++) {
            ok = count_max(first, ranges[2 * j]) >= count_min(end, ranges[2 * j + 1]) ||
                 FAIL(error, ERROR_INPUT, "%s (samples %u:%u) overlaps %s (%u:%u); leave one out",
                      paths[i], first, end, paths[j], ranges[2 * j], ranges[2 * j + 1]);
        }
        if (ok && i)
            add_part(&sum->rendering, &part->rendering);
        sum->shot.image.samples =
            (uint32_t)count_max(sum->shot.image.samples, part->shot.image.samples);
        rendering_free(&other.rendering);
    }
    const double mean = ok ? rendering_mean_count(&sum->rendering) : 0;
    sum->stats.samples = (uint32_t)lrint(mean);
    if (ok && mean < sum->shot.image.samples)
        error_set(&sum->rendering.trouble, ERROR_INPUT,
                  "the parts hold %u of the %u samples; one is missing or was stopped",
                  (uint32_t)mean, sum->shot.image.samples);
    return ok;
}

cltrace_status cltrace_image_merge(const char *const *paths, size_t count,
                                   const cltrace_settings *settings, cltrace_image **image,
                                   cltrace_error *error) {
    bool has_all = paths && image && count > 0;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = paths[i] != NULL;
    if (!has_all)
        return api_null_argument(__func__, error);
    *image = calloc(1, sizeof **image);
    uint32_t *ranges = calloc(count, 2 * sizeof *ranges);
    Error cause;
    Request request;
    const bool ok = ((*image && ranges) || FAIL_NO_MEMORY(&cause)) &&
                    (!settings || request_from_settings(settings, &request, &cause)) &&
                    merge(paths, count, ranges, *image, &cause);
    if (ok && settings)
        (*image)->look = look_from_settings(settings, (*image)->look);
    free(ranges);
    if (!ok) {
        cltrace_image_free(*image);
        *image = NULL;
    }
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_image_pack(const cltrace_image *image, void **bytes, size_t *size,
                                  cltrace_error *error) {
    if (!image || !bytes || !size)
        return api_null_argument(__func__, error);
    char *memory = NULL;
    FILE *stream = open_memstream(&memory, size);
    bool ok = stream && checkpoint_write(stream, &image->rendering);
    ok = stream && fclose(stream) == 0 && ok && memory;
    if (!ok)
        free(memory);
    *bytes = ok ? memory : NULL;
    Error cause;
    return api_result(ok || FAIL_NO_MEMORY(&cause), &cause, error);
}

cltrace_status cltrace_image_add_packed(cltrace_image *image, const void *bytes, size_t size,
                                        cltrace_error *error) {
    if (!image || !bytes)
        return api_null_argument(__func__, error);
    Error cause;
    Rendering *sum = &image->rendering;
    Rendering part = {0};
    FILE *stream = fmemopen((void *)bytes, size, "rb");
    const bool ok =
        (stream || FAIL_NO_MEMORY(&cause)) &&
        checkpoint_read(stream, size, "the part", &part, &cause) &&
        check_alike(sum, &part, "the image", "the part", &cause) &&
        ((image->is_partial && part.first_sample == sum->end_sample) ||
         FAIL(&cause, ERROR_ARGUMENT, "the part's samples do not start where the image's end"));
    if (ok) {
        add_part(sum, &part);
        image->stats.samples = (uint32_t)lrint(rendering_mean_count(sum));
        image->is_partial = sum->end_sample - sum->first_sample < image->shot.image.samples;
    }
    if (stream)
        fclose(stream);
    rendering_free(&part);
    return api_result(ok, &cause, error);
}
