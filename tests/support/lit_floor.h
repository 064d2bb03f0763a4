// A floor so dark that it lights nothing, seen from just above, in a view one unit tall.
#pragma once

#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define FLOOR_ALBEDO 0.01

// A speck of each kind of shape and light lies out of sight, so that all scenes share their
// kernels.
#define SPECK(keys) ", {" keys ", 'material': {'type': 'glass'}}"
#define SPECKS                                                                                     \
    SPECK("'type': 'sphere', 'center': [0, -1, 0], 'radius': 1e-3")                                \
    SPECK("'type': 'cylinder', 'from': [1, -1, 0], 'to': [1, -1, 1e-3], 'radius': 1e-3")           \
    SPECK("'type': 'model', 'file': 'speck.obj'")
#define DIM_LIGHTS                                                                                 \
    "{'type': 'point', 'position': [0, -2, 0], 'intensity': [1e-9, 1e-9, 1e-9]}, "                 \
    "{'type': 'sun', 'direction': [0, -1, 0], 'irradiance': [1e-9, 1e-9, 1e-9]}"

// Each of `objects` starts with a comma. Returns the irradiance at each pixel.
static inline Image irradiance_under(const char *objects, const char *lights, uint32_t samples,
                                     Layout layout) {
    write_text("speck.obj", "v -1 -1 0\nv -1 -1 0.001\nv -1.001 -1 0\nf 1 2 3\n");
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 0.01, 0], 'at': [0, 0, 0], 'up': [0, 0, 1], 'height': 1}, "
        "'lights': [" DIM_LIGHTS "%s%s], 'objects': [{'type': 'quad', "
        "'corner': [-2, 0, 2], 'u': [4, 0, 0], 'v': [0, 0, -4], 'material': {'type': 'diffuse', "
        "'color': [0.01, 0.01, 0.01]}}" SPECKS "%s]}",
        lights[0] ? ", " : "", lights, objects);
    const Shot shot = shot_of(&scene, 63, 63, samples);
    Rendering film = render_with(&scene, &shot, layout);
    Image image = film.color;
    film.color = (Image){0};
    rendering_free(&film);
    scene_free(&scene);
    for (size_t i = 0; i < image_value_count(&image); i++)
        image.values[i] *= (float)(M_PI / FLOOR_ALBEDO);
    return image;
}

// The root of the mean square of the green channel's error, as a share.
static inline double green_error(const Image *image, double expected) {
    double sum = 0;
    for (size_t i = 1; i < image_value_count(image); i += 3)
        sum += pow(image->values[i] / expected - 1, 2);
    return sqrt(3 * sum / (double)image_value_count(image));
}

static inline double green_mean(const Image *image) {
    double sum = 0;
    for (size_t i = 1; i < image_value_count(image); i += 3)
        sum += image->values[i];
    return 3 * sum / (double)image_value_count(image);
}

// At the usual 64 samples: the mean within one share, and a pixel within another.
static inline void assert_floor_gets(const char *objects, const char *lights, double expected,
                                     double tolerance, double grain) {
    Image image = irradiance_under(objects, lights, 64, (Layout){0});
    assert_that(fabs(green_mean(&image) / expected - 1) <= tolerance &&
                    green_error(&image, expected) <= grain,
                "the floor gets %g, not %g, with a grain of %g, under%s and %s", green_mean(&image),
                expected, green_error(&image, expected), objects, lights);
    image_free(&image);
}
