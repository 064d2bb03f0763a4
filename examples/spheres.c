// Builds a helix of spheres from arrays, renders it to spheres.png, and traces a ray of its own.
//   cc spheres.c $(pkg-config --cflags --libs cltrace) -lm
#include <cltrace/cltrace.h>

#include <math.h>
#include <stdio.h>

enum { COUNT = 60 };

static cltrace_status build(cltrace_scene *scene, cltrace_error *error) {
    double centers[COUNT][3];
    double colors[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        const double share = (double)i / COUNT;
        centers[i][0] = 8 * share;
        centers[i][1] = 1.3 + sin(20 * share);
        centers[i][2] = cos(20 * share);
        colors[i][0] = 0.8 * share;
        colors[i][1] = 0.2;
        colors[i][2] = 0.8 * (1 - share);
    }
    const cltrace_spheres helix = {.count = COUNT,
                                   .centers = {centers, CLTRACE_DOUBLE, 0},
                                   .radius = 0.3,
                                   .colors = {colors, CLTRACE_DOUBLE, 0}};
    if (cltrace_scene_add_spheres(scene, &helix, error))
        return error->status;
    return cltrace_scene_add_plane(scene, (double[]){0, 0, 0}, (double[]){0, 1, 0}, 0, error);
}

int main(void) {
    cltrace_error error;
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_renderer *renderer = NULL;
    cltrace_image *image = NULL;
    cltrace_settings settings = cltrace_default_settings();
    settings.width = 480;
    settings.height = 270;
    const cltrace_ray ray = {.origin = {0, 1.3, 5}, .direction = {0, 0, -1}};
    cltrace_hit hit;

    const bool failed =
        cltrace_scene_create(&scene, &error) || build(scene, &error) ||
        cltrace_device_open(NULL, &device, &error) ||
        cltrace_renderer_create(device, scene, &renderer, &error) ||
        cltrace_renderer_render(renderer, &settings, &image, &error) ||
        cltrace_image_write(image, CLTRACE_PASS_COLOR, "spheres.png", &error) ||
        cltrace_renderer_trace(renderer, &ray, 1, CLTRACE_CLOSEST_HIT, &hit, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("The ray hits sphere %u at a distance of %.2f\n", hit.id, hit.distance);

    cltrace_image_free(image);
    cltrace_renderer_free(renderer);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
    return failed;
}
