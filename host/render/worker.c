#include "render/worker.h"

#include "render/tracer.h"

#include <stdlib.h>

// One task runs while the other is added to the film and filled again.
typedef struct {
    Task task;
    Float4 *results;
    Launch *arrival; // of the results, while the task is out
    bool is_out;
} Tray;

typedef struct {
    const DeviceScene *scene;
    Dispatcher *dispatcher;
    Tracer paths, centers;
    Kernel *average;
    Pacer pacer;
    Buffer pixels, samples, results;
    uint32_t capacity; // pixels in a task
    size_t result_bytes;
    Tray trays[2];
} Work;

static bool compile(Work *work, const Shot *shot, Error *error) {
    const EntryPoint paths = {"trace_paths", "ENTRY_RENDER", .writes_guides = shot->wants_guides};
    const EntryPoint centers = {"trace_rays", "ENTRY_PIXEL_HITS"};
    if (!tracer_create(work->scene, paths, &work->paths, error) ||
        !kernel_get(work->paths.program, "average_samples", &work->average, error) ||
        !tracer_warm_up(&work->paths, work->average, error))
        return false;
    program_store(work->paths.program);
    if (!shot->wants_passes)
        return true;
    if (!tracer_create(work->scene, centers, &work->centers, error))
        return false;
    program_store(work->centers.program);
    return true;
}

static bool allocate(Work *work, const Shot *shot, Error *error) {
    Device *device = work->scene->device;
    const Layout *layout = &work->scene->layout;
    const Window window = shot_film_window(shot);
    const uint64_t pixels = (uint64_t)window.width * window.height;
    const uint64_t block = count_min(largest_block(shot), shot->image.samples);
    const size_t sample_rows = SAMPLE_ROWS(shot->wants_guides);
    work->pacer = tracer_pacer(
        &work->paths, count_min(pixels * block, layout->max_launch_jobs / sample_rows + 1));
    work->capacity = (uint32_t)count_min(pixels, layout->max_tile_pixels);
    work->result_bytes = MEANS_ROWS(shot->wants_guides) * sizeof(Float4);
    for (size_t i = 0; i < COUNT_OF(work->trays); i++) {
        Tray *tray = &work->trays[i];
        tray->task.pixels = malloc(work->capacity * sizeof *tray->task.pixels);
        tray->results = malloc(work->capacity * work->result_bytes);
        if (!tray->task.pixels || !tray->results)
            return FAIL_NO_MEMORY(error);
    }
    const size_t sample_bytes =
        count_max(work->pacer.max_size, block) * sample_rows * sizeof(Float4);
    return buffer_create(device, work->capacity * sizeof(uint32_t), "the pixels", &work->pixels,
                         error) &&
           buffer_create(device, work->capacity * work->result_bytes, "the film", &work->results,
                         error) &&
           buffer_create(device, sample_bytes, "the samples", &work->samples, error);
}

// Queues the tray's task, and waits for the launch before it.
static bool send(Work *work, Tray *tray, Error *error) {
    Device *device = work->scene->device;
    const Task *task = &tray->task;
    const bool is_for_centers = task->sample_count == 0;
    const Tracer *tracer = is_for_centers ? &work->centers : &work->paths;
    const Batch batch = {0, task->count, task->first_sample,
                         (uint32_t)count_max(task->sample_count, 1)};
    const Batch sums = {0, task->count, .sample_count = 1, .run = task->sample_count};
    Launch *launch = NULL;
    if (!buffer_queue_write(device, work->pixels, task->pixels, task->count * sizeof(uint32_t),
                            error) ||
        !tracer_launch(tracer, tracer->kernel, batch, work->pixels,
                       is_for_centers ? work->results : work->samples, &launch, error))
        return false;
    const size_t bytes = task->count * (is_for_centers ? sizeof(PackedHit) : work->result_bytes);
    const bool ok =
        (is_for_centers ||
         tracer_launch(tracer, work->average, sums, work->samples, work->results, NULL, error)) &&
        buffer_queue_read(device, work->results, tray->results, bytes, &tray->arrival, error);
    const uint64_t jobs = is_for_centers ? divide_up(task->count, CENTERS_PER_JOB)
                                         : (uint64_t)task->count * task->sample_count;
    Error later_error;
    return pacer_submit(&work->pacer, launch, jobs, ok ? error : &later_error) && ok;
}

// Hands back the tray's task, if it is out: done if `ok` and its results arrive, and else lost.
static bool receive(Work *work, Tray *tray, bool ok, Error *error) {
    Error later_error;
    double seconds = 0;
    if (tray->arrival)
        ok = launch_wait(work->scene->device, tray->arrival, &seconds, ok ? error : &later_error) &&
             ok;
    if (tray->is_out)
        dispatcher_return(work->dispatcher, &tray->task, ok ? tray->results : NULL,
                          work->scene->placement.scale);
    tray->arrival = NULL;
    tray->is_out = false;
    return ok;
}

static bool do_tasks(Work *work, Error *error) {
    bool ok = true;
    for (size_t turn = 0; ok; turn++) {
        Tray *tray = &work->trays[turn % 2];
        Tray *previous = &work->trays[1 - turn % 2];
        tray->is_out = dispatcher_take(work->dispatcher, work->pacer.size, work->capacity,
                                       !previous->is_out, &tray->task);
        if (!tray->is_out && !previous->is_out)
            break;
        ok = tray->is_out ? send(work, tray, error) : pacer_finish(&work->pacer, error);
        ok = receive(work, previous, ok, error);
    }
    Error later_error;
    pacer_finish(&work->pacer, &later_error);
    device_finish(work->scene->device);
    for (size_t i = 0; i < COUNT_OF(work->trays); i++)
        receive(work, &work->trays[i], false, error);
    return ok;
}

static bool read_counters(const Work *work, Worker *worker, Error *error) {
    Device *device = work->scene->device;
    Counters *counters = buffer_map(device, work->paths.counters, MAP_TO_READ, error);
    if (!counters)
        return false;
    worker->rays = (uint64_t)counters->rays_high << 32 | counters->rays_low;
    worker->device_bytes = device_bytes_in_use(device);
    return buffer_unmap(device, work->paths.counters, counters, error);
}

void *worker_run(void *worker) {
    Worker *self = worker;
    const Shot *shot = self->dispatcher->shot;
    Device *device = self->scene->device;
    Work work = {self->scene, self->dispatcher};
    Error error;
    const bool ok = compile(&work, shot, &error) && allocate(&work, shot, &error) &&
                    do_tasks(&work, &error) && read_counters(&work, self, &error);
    tracer_free(&work.paths);
    tracer_free(&work.centers);
    buffer_free(device, &work.pixels);
    buffer_free(device, &work.samples);
    buffer_free(device, &work.results);
    for (size_t i = 0; i < COUNT_OF(work.trays); i++) {
        free(work.trays[i].task.pixels);
        free(work.trays[i].results);
    }
    dispatcher_leave(self->dispatcher, ok ? NULL : &error);
    return NULL;
}
