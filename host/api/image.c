#include "api/handles.h"

#include "image/image_write.h"

#include <stdlib.h>

void cltrace_image_free(cltrace_image *image) {
    if (image) {
        rendering_free(&image->rendering);
        image_free(&image->flat);
    }
    free(image);
}

cltrace_status cltrace_image_copy(const cltrace_image *image, const cltrace_settings *settings,
                                  cltrace_image **copy, cltrace_error *error) {
    if (!image || !copy)
        return api_null_argument(__func__, error);
    Rendering *whole = image_rendering(image);
    cltrace_image own = *image;
    own.rendering = (Rendering){0};
    own.flat = (Image){0};
    if (settings) {
        const Look wish = look_of_settings(settings, own.look);
        own.look.tonemap = wish.tonemap;
        own.look.gain = wish.gain;
    }
    *copy = NULL;
    Error cause;
    const bool ok = (!settings || settings_check(settings, &cause)) &&
                    rendering_cut(whole, whole->window, &own.rendering, &cause) &&
                    ((*copy = malloc(sizeof own)) || FAIL_NO_MEMORY(&cause));
    if (ok)
        **copy = own;
    else
        rendering_free(&own.rendering);
    return api_result(ok, &cause, error);
}

void cltrace_image_drop_pass(cltrace_image *image, cltrace_pass pass) {
    if (image && pass != CLTRACE_PASS_COLOR && (unsigned)pass < PASS_COUNT)
        image->passes &= ~(1U << pass);
}

const char *cltrace_image_warning(const cltrace_image *image) {
    return image && image->rendering.trouble.kind ? image->rendering.trouble.message : NULL;
}

cltrace_pixels cltrace_image_pixels(const cltrace_image *image, cltrace_pass pass) {
    const Image pixels = image_pass(image, pass);
    return (cltrace_pixels){pixels.values, pixels.width, pixels.height, pixels.channels};
}

cltrace_status cltrace_image_bytes(const cltrace_image *image, uint8_t *bytes, size_t size,
                                   cltrace_error *error) {
    if (!image || !bytes)
        return api_null_argument(__func__, error);
    const Image color = image_rendering(image)->color;
    const size_t needed = (size_t)color.width * color.height * shown_channels(image->look, &color);
    Annotation annotation = image->annotation;
    Error cause;
    return api_result(
        (size >= needed ||
         FAIL(&cause, ERROR_ARGUMENT, "the image needs %zu bytes, and there is room for %zu",
              needed, size)) &&
            image_to_bytes(&color, image->look, &annotation, bytes, &cause),
        &cause, error);
}

cltrace_status cltrace_image_write(const cltrace_image *image, cltrace_pass pass, const char *path,
                                   cltrace_error *error) {
    if (!image || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(image_write_pass(image, pass, (Output){path}, &cause), &cause, error);
}

cltrace_status cltrace_image_print(const cltrace_image *image, const char *format, FILE *stream,
                                   cltrace_error *error) {
    if (!image || !format || !stream)
        return api_null_argument(__func__, error);
    char name[32];
    snprintf(name, sizeof name, "picture.%s", format);
    Error cause;
    return api_result(
        image_write_pass(image, CLTRACE_PASS_COLOR, (Output){name, .stream = stream}, &cause),
        &cause, error);
}

bool cltrace_image_is_whole(const cltrace_image *image) {
    return image && rendering_is_whole(image_rendering(image));
}

bool cltrace_image_is_blank(const cltrace_image *image) {
    return image && image_is_blank(image);
}

bool cltrace_image_lost_checkpoint(const cltrace_image *image) {
    return image && image->lost_checkpoint;
}

cltrace_stats cltrace_image_stats(const cltrace_image *image) {
    return image ? image->stats : (cltrace_stats){0};
}
