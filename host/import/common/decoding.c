#include "import/common/decoding.h"

#include "image/shrink.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Bitmap stored; // its size in the file; 0 if it is not to be decoded
    bool is_color, is_srgb, is_opacity;
    Error problem;
} Decoding;

bool check_texel_count(const Model *model) {
    uint64_t count = 0;
    for (size_t i = 0; i < model->scene->bitmaps.count; i++)
        count +=
            (uint64_t)model->scene->bitmaps.items[i].width * model->scene->bitmaps.items[i].height;
    return count <= MAX_TEXELS ||
           FAIL(model->error, ERROR_INPUT,
                "%s: the textures have more than the limit of %u pixels in all", model->path,
                MAX_TEXELS);
}

static Bitmap *bitmap_of(const Model *model, size_t image) {
    return &model->scene->bitmaps.items[model->first_bitmap + image];
}

// The limit is on what must be decoded, however small it is then made.
static bool measure_images(const Model *model, Decoding *jobs) {
    for (size_t i = 0; i < model->images.count; i++) {
        const EncodedImage *image = &model->images.items[i];
        if (image->bytes.data &&
            bitmap_measure(image->bytes, image->name, &jobs[i].stored, &jobs[i].problem)) {
            jobs[i].problem.kind = ERROR_NONE;
            *bitmap_of(model, i) = jobs[i].stored;
        }
    }
    return check_texel_count(model);
}

static bool make_room(const Model *model, const Decoding *jobs) {
    const cltrace_load_options *options = model->options;
    size_t bytes = 0;
    for (size_t i = 0; i < model->images.count; i++) {
        if (jobs[i].stored.width == 0)
            continue;
        *bitmap_of(model, i) =
            bitmap_fitted(jobs[i].stored, options->blank_textures ? 1 : options->max_texture_size);
        bytes += bitmap_room(bitmap_of(model, i));
    }
    uint8_t *next = bytes ? scene_add_texels(model->scene, bytes / 4, model->error) : NULL;
    for (size_t i = 0; next && i < model->images.count; i++) {
        if (jobs[i].stored.width == 0)
            continue;
        bitmap_of(model, i)->rgba = next;
        next += bitmap_room(bitmap_of(model, i));
    }
    return next || bytes == 0;
}

static bool decode_image(const EncodedImage *image, Decoding *job, const Bitmap *bitmap) {
    if (bitmap->width == job->stored.width && bitmap->height == job->stored.height)
        return bitmap_decode_into(image->bytes, image->name, bitmap, &job->problem);
    Bitmap large;
    const bool ok =
        bitmap_decode(image->bytes, image->name, &large, &job->problem) &&
        bitmap_shrink(&large, (TexelMeaning){job->is_srgb, job->is_color && job->is_opacity},
                      bitmap, &job->problem);
    free(large.rgba);
    return ok;
}

bool decode_images(Model *model, size_t first_texture) {
    const size_t count = model->images.count;
    Decoding *jobs = calloc(count + 1, sizeof *jobs);
    if (!jobs)
        return FAIL_NO_MEMORY(model->error);
    for (size_t i = first_texture; i < model->scene->textures.count; i++) {
        const Texture *texture = &model->scene->textures.items[i];
        Decoding *job = &jobs[texture->bitmap - model->first_bitmap];
        job->is_color |= texture->role == ROLE_COLOR;
        job->is_srgb |= texture_is_srgb(texture);
        job->is_opacity |= texture->role == ROLE_OPACITY;
    }
    bool ok = measure_images(model, jobs) && make_room(model, jobs);
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        EncodedImage *image = &model->images.items[i];
        if (!ok || jobs[i].stored.width == 0)
            continue;
        if (model->options->blank_textures)
            memset(bitmap_of(model, i)->rgba, UINT8_MAX, 4);
        else if (decode_image(image, &jobs[i], bitmap_of(model, i)))
            jobs[i].problem.kind = ERROR_NONE;
        else
            *bitmap_of(model, i) = (Bitmap){0};
        free(image->bytes.data);
        image->bytes = (Bytes){0};
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = !jobs[i].problem.kind || model_leave_texture_out(model, &jobs[i].problem);
    free(jobs);
    return ok;
}
