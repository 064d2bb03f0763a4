// Loads a file, and renders four views of it from one tree. It stops each render halfway, as a
// viewer would when its camera moves, and reads the depth pass.
//   orbit [FILE]
#include <cltrace/cltrace.h>

#include <stdio.h>

static void note_progress(double share_done, void *share) {
    *(double *)share = share_done;
}

// A viewer would show cltrace_image_pixels(so_far, CLTRACE_PASS_COLOR) here.
static bool keep_going(const cltrace_image *so_far, void *share) {
    (void)so_far;
    return *(double *)share < 0.5;
}

static cltrace_status render_view(cltrace_renderer *renderer, int view, cltrace_error *error) {
    double share = 0;
    cltrace_settings settings = cltrace_default_settings();
    settings.width = 320;
    settings.height = 240;
    settings.turn = 90 * view;
    settings.passes = 1 << CLTRACE_PASS_DEPTH;
    settings.progress = note_progress;
    settings.keep_going = keep_going;
    settings.progress_context = &share;
    cltrace_image *image = NULL;
    if (cltrace_renderer_render(renderer, &settings, &image, error))
        return error->status;

    char path[32];
    snprintf(path, sizeof path, "view%d.png", view);
    const cltrace_pixels depth = cltrace_image_pixels(image, CLTRACE_PASS_DEPTH);
    printf("%s: %u samples, and a depth of %g in the middle\n", path,
           cltrace_image_stats(image).samples,
           depth.values[depth.height / 2 * depth.width + depth.width / 2]);
    cltrace_image_write(image, CLTRACE_PASS_COLOR, path, error);
    cltrace_image_free(image);
    return error->status;
}

int main(int argument_count, char **arguments) {
    cltrace_error error;
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_renderer *renderer = NULL;
    bool failed = (argument_count > 1 ? cltrace_scene_load(arguments[1], NULL, &scene, &error)
                                      : cltrace_scene_demo(&scene, &error)) ||
                  cltrace_device_open(NULL, &device, &error) ||
                  cltrace_renderer_create(device, scene, &renderer, &error);
    for (int view = 0; view < 4 && !failed; view++)
        failed = render_view(renderer, view, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    cltrace_renderer_free(renderer);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
    return failed;
}
