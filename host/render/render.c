#include "render/render.h"

#include "base/clock.h"
#include "render/worker.h"

bool render_film(const DeviceScene *scenes, size_t count, const Shot *shot, Progress progress,
                 Rendering *film, Error *error) {
    const double start = clock_seconds();
    Dispatcher dispatcher;
    dispatcher_start(&dispatcher, shot, film, (uint32_t)count);
    Worker workers[MAX_DEVICES];
    for (size_t i = 0; i < count; i++) {
        workers[i] = (Worker){&scenes[i], &dispatcher};
        workers[i].has_thread =
            pthread_create(&workers[i].thread, NULL, worker_run, &workers[i]) == 0;
        if (!workers[i].has_thread)
            dispatcher_leave(&dispatcher, &(Error){ERROR_MEMORY, "cannot start a thread"});
    }
    dispatcher_watch(&dispatcher, progress);
    for (size_t i = 0; i < count; i++) {
        if (workers[i].has_thread)
            pthread_join(workers[i].thread, NULL);
        film->rays += workers[i].rays;
        film->device_bytes += workers[i].device_bytes;
    }
    film->node_width = scenes->layout.node_width;
    film->leaf_width = scenes->layout.leaf_width;
    film->group_size = scenes->layout.group_size;
    film->compile_seconds = dispatcher.start - start;
    film->render_seconds = clock_seconds() - dispatcher.start;
    if (!dispatcher.is_over && !film->was_stopped) {
        *error = dispatcher.failure;
        return false;
    }
    film->was_stopped &= dispatcher.samples_left > 0;
    if (!film->was_stopped && progress.report)
        progress.report(1, film, progress.context);
    return true;
}

bool render_packed(const DeviceScene *scene, const Shot *shot, Progress progress,
                   Rendering *rendering, Error *error) {
    return rendering_create(rendering, shot, error) &&
           render_film(scene, 1, shot, progress, rendering, error);
}

bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Progress progress,
            Rendering *rendering, Error *error) {
    *rendering = (Rendering){0};
    DeviceScene packed;
    const bool ok = device_scene_create(device, scene, shot, wish, &packed, error) &&
                    render_packed(&packed, shot, progress, rendering, error);
    device_scene_free(&packed);
    return ok;
}
