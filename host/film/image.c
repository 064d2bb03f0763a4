#include "film/image.h"

#include "film/part.h"
#include "image/image_write.h"
#include "scene/studio.h"
#include "shot/camera_file.h"

Image image_pass(const cltrace_image *image, cltrace_pass pass) {
    if (!image || (unsigned)pass >= PASS_COUNT || !(image->passes >> pass & 1))
        return (Image){0};
    const Image *layer = &image_rendering(image)->layers[(Layer)pass];
    if (shown_channels(image->look, layer) == layer->channels)
        return *layer;
    Image *flat = (Image *)&image->flat;
    if (!flat->values && !image_create(flat, layer->width, layer->height, 3, &(Error){0}))
        return (Image){0};
    put_background(image->look, layer, flat->values);
    return *flat;
}

static bool is_backdrop(const float *pixel) {
    const Vec3 tint = studio_backdrop().top;
    const Vec3 own = vec3_widen(pixel);
    return vec3_distance(vec3_unit(own), vec3_unit(tint)) < 1e-4;
}

bool image_is_blank(const cltrace_image *image) {
    const Image *color = &image_rendering(image)->color;
    const size_t count = (size_t)color->width * color->height;
    const float dark = 0.002F / image->look.gain;
    // A stray firefly shows nothing either.
    size_t left = 1 + count / 20000;
    for (size_t i = 0; left > 0 && i < count; i++) {
        const float *pixel = color->values + i * color->channels;
        left -= vec3_magnitude(vec3_widen(pixel)) > dark ? !is_backdrop(pixel)
                                                         : color->channels == 4 && pixel[3] > 0.5F;
    }
    return left > 0;
}

static bool write_png_pass(const cltrace_image *image, cltrace_pass pass, Output output,
                           Error *error) {
    if (!(image->shot.settings.passes >> pass & 1))
        return FAIL(error, ERROR_ARGUMENT, "that pass was not rendered");
    const Rendering *film = image_rendering(image);
    return pass == CLTRACE_PASS_MASK
               ? image_write_mask(&film->id, output, error)
               : image_write_steps(&film->depth, image->shot.depth_scale, output, error);
}

bool image_write_pass(const cltrace_image *image, cltrace_pass pass, Output output, Error *error) {
    if (pass == CLTRACE_PASS_MASK || pass == CLTRACE_PASS_DEPTH16)
        return write_png_pass(image, pass, output, error);
    if (pass == CLTRACE_PASS_COLOR && is_8_bit_format(output.path))
        return image_write(&image_rendering(image)->color, image->look, &image->annotation, output,
                           error);
    const Image pixels = image_pass(image, pass);
    if (!pixels.values)
        return pass == CLTRACE_PASS_COLOR
                   ? FAIL_NO_MEMORY(error)
                   : FAIL(error, ERROR_ARGUMENT, "that pass was not rendered");
    if (pass != CLTRACE_PASS_COLOR || !is_layered_format(output.path))
        return image_write(&pixels, (Look){TONEMAP_NONE, 1}, NULL, output, error);
    if (image->is_partial)
        return part_write(&image->rendering,
                          (PartNote){image->shot.settings.samples, image->passes, image->look},
                          output, error);
    Layered layered = {0};
    Rendering shown = image->rendering;
    shown.color = pixels;
    rendering_channels(&shown, image->passes, &layered);
    return layered_write(&layered, output, error);
}

bool image_write_camera(const cltrace_image *image, const cltrace_scene *scene, Output output,
                        Error *error) {
    return image->has_shot ? camera_file_write(&image->shot, scene, output, error)
                           : FAIL(error, ERROR_ARGUMENT, "an image that was read has no camera");
}
