#include "api/handles.h"

#include "film/part.h"
#include "image/image_write.h"

#include <stdlib.h>

void cltrace_image_free(cltrace_image *image) {
    if (image)
        rendering_free(&image->rendering);
    free(image);
}

static Image pass_image(const cltrace_image *image, cltrace_pass pass) {
    if (!image || (unsigned)pass >= PASS_COUNT || !(image->passes >> pass & 1))
        return (Image){0};
    return image_rendering(image)->layers[(Layer)pass];
}

bool api_write_pass(const cltrace_image *image, cltrace_pass pass, Output output, Error *error) {
    const Image pixels = pass_image(image, pass);
    if (!pixels.values)
        return FAIL(error, ERROR_ARGUMENT, "that pass was not rendered");
    if (pass != CLTRACE_PASS_COLOR)
        return image_write(&pixels, (Look){TONEMAP_NONE, 1}, NULL, output, error);
    if (!is_layered_format(output.path))
        return image_write(&pixels, image->look, image->has_legend ? &image->legend : NULL, output,
                           error);
    if (image->is_partial)
        return part_write(&image->rendering,
                          (PartNote){image->shot.settings.samples, image->passes, image->look},
                          output, error);
    Layered layered = {0};
    rendering_channels(&image->rendering, image->passes, &layered);
    return layered_write(&layered, output, error);
}

void cltrace_image_drop_pass(cltrace_image *image, cltrace_pass pass) {
    if (image && pass != CLTRACE_PASS_COLOR && (unsigned)pass < PASS_COUNT)
        image->passes &= ~(1U << pass);
}

const char *cltrace_image_warning(const cltrace_image *image) {
    return image && image->rendering.trouble.kind ? image->rendering.trouble.message : NULL;
}

cltrace_pixels cltrace_image_pixels(const cltrace_image *image, cltrace_pass pass) {
    const Image pixels = pass_image(image, pass);
    return (cltrace_pixels){pixels.values, pixels.width, pixels.height, pixels.channels};
}

cltrace_status cltrace_image_write(const cltrace_image *image, cltrace_pass pass, const char *path,
                                   cltrace_error *error) {
    if (!image || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(api_write_pass(image, pass, (Output){path}, &cause), &cause, error);
}

bool cltrace_image_is_whole(const cltrace_image *image) {
    return image && rendering_is_whole(image_rendering(image));
}

bool cltrace_image_lost_checkpoint(const cltrace_image *image) {
    return image && image->lost_checkpoint;
}

cltrace_stats cltrace_image_stats(const cltrace_image *image) {
    return image ? image->stats : (cltrace_stats){0};
}
