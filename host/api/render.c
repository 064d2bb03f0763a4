#include "api/handles.h"

#include "base/text.h"
#include "reference/reference.h"
#include "render/render.h"

#include <stdlib.h>

static cltrace_stats gather_stats(const cltrace_device *device, const Shot *shot,
                                  const Rendering *rendering) {
    cltrace_stats stats = {.rays = rendering->rays,
                           .samples = shot->image.samples,
                           .dropped_samples = rendering->dropped_samples,
                           .device_bytes = rendering->device_bytes,
                           .node_width = rendering->node_width,
                           .leaf_width = rendering->leaf_width,
                           .group_size = rendering->group_size,
                           .seconds = {.build = rendering->build_seconds,
                                       .compile = rendering->compile_seconds,
                                       .render = rendering->render_seconds}};
    text_append(stats.device, sizeof stats.device, "%s", cltrace_device_name(device));
    return stats;
}

static bool render_image(cltrace_device *device, const cltrace_scene *scene,
                         const cltrace_settings *settings, cltrace_image *image, Error *error) {
    Request request;
    Shot shot;
    if (!request_from_settings(settings, &request, error) ||
        !shot_resolve(&scene->scene, &request.shot, &shot, error))
        return false;
    const Progress progress = {settings->progress, settings->progress_context};
    if (device->opencl
            ? !render(device->opencl, &scene->scene, &shot, request.layout, progress,
                      &image->rendering, error)
            : !reference_render(&scene->scene, &shot, progress, &image->rendering, error))
        return false;
    image->look.gain = (float)exp2(value_or(settings->exposure, 0));
    image->look.tonemap = settings->tonemap == CLTRACE_TONEMAP_DEFAULT
                              ? scene->scene.tonemap
                              : (Tonemap)(settings->tonemap - CLTRACE_TONEMAP_NONE);
    image->legend = scene->scene.legend;
    image->has_legend = settings->legend;
    image->stats = gather_stats(device, &shot, &image->rendering);
    image->stats.seconds.load = scene->load_seconds;
    return true;
}

cltrace_status cltrace_render(cltrace_device *device, const cltrace_scene *scene,
                              const cltrace_settings *settings, cltrace_image **image,
                              cltrace_error *error) {
    if (!device || !scene || !image)
        return api_null_argument(__func__, error);
    const cltrace_settings defaults = cltrace_default_settings();
    Error cause;
    *image = calloc(1, sizeof **image);
    const bool ok =
        *image ? render_image(device, scene, settings ? settings : &defaults, *image, &cause)
               : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_image_free(*image);
        *image = NULL;
    }
    return api_result(ok, &cause, error);
}
