#include "film/image.h"

#include "film/part.h"
#include "image/image_write.h"
#include "shot/camera_file.h"

Image image_pass(const cltrace_image *image, cltrace_pass pass) {
    if (!image || (unsigned)pass >= PASS_COUNT || !(image->passes >> pass & 1))
        return (Image){0};
    return image_rendering(image)->layers[(Layer)pass];
}

bool image_write_pass(const cltrace_image *image, cltrace_pass pass, Output output, Error *error) {
    const Image pixels = image_pass(image, pass);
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

bool image_write_camera(const cltrace_image *image, const cltrace_scene *scene, Output output,
                        Error *error) {
    return image->has_shot ? camera_file_write(&image->shot, scene, output, error)
                           : FAIL(error, ERROR_ARGUMENT, "an image that was read has no camera");
}
