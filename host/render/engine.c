#include "render/engine.h"

#include "base/clock.h"
#include "render/worker.h"

#include <stdlib.h>

typedef struct {
    Engine *engine;
    pthread_t thread;
    Dispatcher *assignment; // until the thread takes it
    Worker worker;
} Thread;

struct Engine {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_closing;
    Integrator *integrators;
    Thread *threads;
    size_t device_count, thread_count;
};

static void *serve(void *context) {
    Thread *thread = context;
    Engine *engine = thread->engine;
    for (;;) {
        pthread_mutex_lock(&engine->lock);
        while (!thread->assignment && !engine->is_closing)
            pthread_cond_wait(&engine->changed, &engine->lock);
        Dispatcher *dispatcher = thread->assignment;
        thread->assignment = NULL;
        pthread_mutex_unlock(&engine->lock);
        if (!dispatcher)
            return NULL;
        worker_render(&thread->worker, dispatcher);
    }
}

static bool add_device(Engine *engine, Device *device, Error *error) {
    const uint8_t index = (uint8_t)engine->device_count++;
    integrator_create(&engine->integrators[index], device);
    for (uint32_t tray = 0; tray < engine->integrators[index].worker_count; tray++) {
        Thread *thread = &engine->threads[engine->thread_count];
        thread->engine = engine;
        thread->worker.integrators = engine->integrators;
        thread->worker.device = index;
        thread->worker.tray = tray;
        if (pthread_create(&thread->thread, NULL, serve, thread) != 0)
            return FAIL(error, ERROR_MEMORY, "cannot start a thread; the memory may be full");
        engine->thread_count++;
    }
    return true;
}

bool engine_create(Device *const *devices, size_t count, Engine **engine, Error *error) {
    *engine = malloc(sizeof **engine);
    if (!*engine)
        return FAIL_NO_MEMORY(error);
    **engine = (Engine){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                        .integrators = calloc(count, sizeof(Integrator)),
                        .threads = calloc(count * TRANSFER_QUEUES, sizeof(Thread))};
    bool ok = ((*engine)->integrators && (*engine)->threads) || FAIL_NO_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_device(*engine, devices[i], error);
    if (!ok) {
        engine_free(*engine);
        *engine = NULL;
    }
    return ok;
}

void engine_free(Engine *engine) {
    if (!engine)
        return;
    pthread_mutex_lock(&engine->lock);
    engine->is_closing = true;
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
    for (size_t i = 0; i < engine->thread_count; i++)
        pthread_join(engine->threads[i].thread, NULL);
    for (size_t i = 0; i < engine->device_count; i++)
        integrator_free(&engine->integrators[i]);
    free(engine->threads);
    free(engine->integrators);
    free(engine);
}

bool engine_make_room(Engine *engine, const Device *device) {
    Integrator *integrator = engine->integrators;
    while (integrator->device != device)
        integrator++;
    return integrator_make_room(integrator);
}

// A second worker keeps a launch queued, which a stop must wait for. A CPU gains little from it.
static uint32_t workers_in_use(const Integrator *integrator, const Shot *shot) {
    if (!integrator->scene)
        return 0;
    return shot->settings.responsive && integrator->scene->layout.profile == PROFILE_CPU
               ? 1
               : integrator->worker_count;
}

// Returns the number of workers that have a scene.
static uint32_t assign_scenes(Engine *engine, const DeviceScene *scenes, size_t count,
                              const Shot *shot, const TileBoard *board) {
    uint32_t workers = 0;
    for (size_t i = 0; i < engine->device_count; i++) {
        Integrator *integrator = &engine->integrators[i];
        const DeviceScene *own = NULL;
        for (const DeviceScene *scene = scenes; scene < scenes + count; scene++)
            own = scene->device == integrator->device ? scene : own;
        integrator_assign(integrator, own, board);
        workers += workers_in_use(integrator, shot);
    }
    return workers;
}

static void start_workers(Engine *engine, Dispatcher *dispatcher) {
    pthread_mutex_lock(&engine->lock);
    for (Thread *thread = engine->threads; thread < engine->threads + engine->thread_count;
         thread++) {
        const Integrator *integrator = &engine->integrators[thread->worker.device];
        const bool works = thread->worker.tray < workers_in_use(integrator, dispatcher->board.shot);
        thread->assignment = works ? dispatcher : NULL;
    }
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

// Tiles lie all over the film, so the first to come home would meet every page fault, while its
// device ran dry. A huge film is left, as it would keep the caller from hearing of progress.
static void provide_film(Rendering *film) {
    if (rendering_size(film) > 1 << 24)
        return;
    provide_pages(film->counts, rendering_size(film) * sizeof *film->counts);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        const Image *image = &film->layers[layer];
        provide_pages(image->values, image_value_count(image) * sizeof *image->values);
    }
}

bool engine_render(Engine *engine, const DeviceScene *scenes, size_t count, const Shot *shot,
                   Progress progress, Rendering *film, Error *error) {
    const double start = clock_seconds();
    Dispatcher dispatcher;
    const uint32_t workers = assign_scenes(engine, scenes, count, shot, &dispatcher.board);
    bool ok = dispatcher_create(&dispatcher, shot, film, (uint32_t)count, workers, error);
    dispatcher.board.photon_run = longest_photon_run(scenes, shot);
    dispatcher.step_seconds = progress.step_seconds;
    film->device_bytes = 0;
    if (ok) {
        start_workers(engine, &dispatcher);
        provide_film(film);
        ok = dispatcher_watch(&dispatcher, progress, error);
    }
    double training = 0;
    for (size_t i = 0; ok && i < engine->device_count; i++) {
        const Integrator *integrator = &engine->integrators[i];
        if (integrator->scene && !dispatcher.is_broken[i]) {
            training =
                larger(training, smaller(integrator->training_seconds, dispatcher.start - start));
            integrator_count(integrator, film, &film->trouble);
            film->device_bytes += device_bytes_in_use(integrator->device);
        }
    }
    dispatcher_free(&dispatcher);
    film->node_width = scenes->layout.node_width;
    film->leaf_width = scenes->layout.leaf_width;
    film->group_size = scenes->layout.group_size;
    film->compile_seconds = dispatcher.start - start - training;
    film->render_seconds = clock_seconds() - dispatcher.start + training;
    if (ok && film->is_finished && progress.report)
        progress.report(1, film, progress.context);
    return ok;
}
