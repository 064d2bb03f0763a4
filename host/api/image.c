#include "api/handles.h"

#include "base/output_file.h"
#include "image/image_write.h"

#include <stdlib.h>

void cltrace_image_free(cltrace_image *image) {
    if (image)
        rendering_free(&image->rendering);
    free(image);
}

static Image pass_image(const cltrace_image *image, cltrace_pass pass) {
    if (!image || (unsigned)pass > CLTRACE_PASS_ID)
        return (Image){0};
    const Image passes[] = {image->rendering.color, image->rendering.depth, image->rendering.id};
    return passes[pass];
}

cltrace_pixels cltrace_image_pixels(const cltrace_image *image, cltrace_pass pass) {
    const Image pixels = pass_image(image, pass);
    return (cltrace_pixels){pixels.values, pixels.width, pixels.height, pixels.channels};
}

cltrace_status cltrace_image_write(const cltrace_image *image, cltrace_pass pass, const char *path,
                                   cltrace_error *error) {
    if (!image || !path)
        return api_null_argument(__func__, error);
    const Image pixels = pass_image(image, pass);
    Error cause;
    const bool ok = pixels.values
                        ? image_write(&pixels, image->look,
                                      image->has_legend ? &image->legend : NULL, path, &cause)
                        : FAIL(&cause, ERROR_ARGUMENT, "that pass was not rendered");
    return api_result(ok, &cause, error);
}

static cltrace_status check_image_path(const char *path, bool needs_alpha, cltrace_error *error) {
    Error cause;
    return api_result(image_check_format(path, needs_alpha, &cause) && output_check(path, &cause),
                      &cause, error);
}

cltrace_status cltrace_check_image_path(const char *path, cltrace_error *error) {
    return path ? check_image_path(path, false, error) : api_null_argument(__func__, error);
}

cltrace_status cltrace_check_transparent_image_path(const char *path, cltrace_error *error) {
    return path ? check_image_path(path, true, error) : api_null_argument(__func__, error);
}

cltrace_status cltrace_check_path(const char *path, cltrace_error *error) {
    if (!path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(output_check(path, &cause), &cause, error);
}

cltrace_stats cltrace_image_stats(const cltrace_image *image) {
    return image ? image->stats : (cltrace_stats){0};
}
