// Partial images: merging their files, and sending them between processes.
#include "api/handles.h"
#include "film/checkpoint.h"
#include "film/part.h"

#include <stdlib.h>

cltrace_status cltrace_image_merge(const char *const *paths, size_t count,
                                   const cltrace_settings *settings, cltrace_image **image,
                                   cltrace_error *error) {
    if (!image || count == 0 || !api_has_paths(paths, count))
        return api_null_argument(__func__, error);
    *image = calloc(1, sizeof **image);
    Error cause;
    PartNote note;
    const bool ok = (*image || FAIL_NO_MEMORY(&cause)) &&
                    (!settings || settings_check(settings, &cause)) &&
                    parts_merge(paths, count, &(*image)->rendering, &note, &cause);
    if (ok) {
        (*image)->passes = note.layers;
        // Most renders are of models.
        const Look look = note.look.gain > 0 ? note.look : (Look){TONEMAP_NEUTRAL, 1};
        (*image)->look = settings ? look_of_settings(settings, look) : look;
        (*image)->stats.samples = (uint32_t)lrint(rendering_mean_count(&(*image)->rendering));
    } else {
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
    bool ok = stream && checkpoint_write(stream, image_rendering(image));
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
        part_check_alike(sum, &part, "the image", "the part", &cause) &&
        ((image->is_partial && part.first_sample == sum->end_sample) ||
         FAIL(&cause, ERROR_ARGUMENT, "the part's samples do not start where the image's end"));
    if (ok) {
        rendering_add(sum, &part);
        image->stats.samples = (uint32_t)lrint(rendering_mean_count(sum));
        image->is_partial = sum->end_sample - sum->first_sample < image->shot.settings.samples;
    }
    if (stream)
        fclose(stream);
    rendering_free(&part);
    return api_result(ok, &cause, error);
}
