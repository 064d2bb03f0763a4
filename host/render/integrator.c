#include "render/integrator.h"

#include "base/clock.h"
#include "base/random.h"

void integrator_create(Integrator *integrator, Device *device) {
    // A simulator runs the kernels on the thread that waits for them, and bears only one.
    const DeviceInfo *info = device_info(device);
    const bool is_simulator = info->is_processor && info->kind != DEVICE_CPU;
    *integrator = (Integrator){device, is_simulator ? 1 : TRANSFER_QUEUES,
                               PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
}

static void free_buffers(Integrator *integrator) {
    Device *device = integrator->device;
    wavefront_free(&integrator->wavefront, device);
    caustics_free(&integrator->caustics, device);
    guiding_free(&integrator->guiding, device);
    buffer_free(device, &integrator->floor_shadow.values);
    integrator->floor_shadow.layers = 0;
    buffer_free(device, &integrator->samples);
    buffer_free(device, &integrator->film);
    for (Tray *tray = integrator->trays; tray < integrator->trays + TRANSFER_QUEUES; tray++) {
        pinned_free(device, &tray->host_pixels);
        pinned_free(device, &tray->host_values);
        buffer_free(device, &tray->pixels);
        buffer_free(device, &tray->values);
    }
}

void integrator_free(Integrator *integrator) {
    tracer_free(&integrator->paths);
    tracer_free(&integrator->center_rays);
    free_buffers(integrator);
}

bool integrator_make_room(Integrator *integrator) {
    const size_t held = integrator->samples.bytes + integrator->film.bytes;
    const bool may_help = held > device_info(integrator->device)->memory_bytes / 256;
    if (may_help)
        free_buffers(integrator);
    return may_help;
}

void integrator_assign(Integrator *integrator, const DeviceScene *scene, const TileBoard *board) {
    integrator->scene = scene;
    integrator->board = board;
    integrator->is_prepared = integrator->has_failed = false;
}

static bool is_staged(const Integrator *integrator) {
    return integrator->scene->layout.schedule == SCHEDULE_STAGED;
}

static size_t pixel_bytes(const Integrator *integrator) {
    return film_pixel_words(integrator->board->film) * sizeof(float);
}

// Where the film would leave too little for the scene, tiles only pass through the device.
static bool reserve_film(Integrator *integrator, Error *error) {
    const Layout *layout = &integrator->scene->layout;
    const size_t bytes = rendering_size(integrator->board->film) * pixel_bytes(integrator);
    const uint64_t others = device_bytes_in_use(integrator->device) - integrator->film.bytes;
    integrator->has_film = integrator->board->is_even && bytes <= layout->max_film_bytes &&
                           others + bytes <= device_info(integrator->device)->memory_bytes / 4 * 3;
    if (!integrator->has_film)
        buffer_free(integrator->device, &integrator->film);
    return !integrator->has_film ||
           buffer_reserve(integrator->device, bytes, "the film", &integrator->film, error);
}

static bool reserve_buffers(Integrator *integrator, Error *error) {
    Device *device = integrator->device;
    const Layout *layout = &integrator->scene->layout;
    const Shot *shot = integrator->board->shot;
    const uint64_t pixels = count_max(
        count_min(rendering_size(integrator->board->film), layout->max_task_pixels), TILE_PIXELS);
    const uint64_t block = count_min(largest_block(shot), integrator->board->goal);
    const size_t rows = 1 + sampled_aov_count(shot_contents(shot));
    integrator->task_pixels = (uint32_t)pixels;
    integrator->launch_jobs =
        (uint32_t)count_max(count_min(pixels * block, layout->max_launch_jobs / rows), block);
    bool ok = buffer_reserve(device, integrator->launch_jobs * rows * sizeof(Float4), "the samples",
                             &integrator->samples, error) &&
              (!is_staged(integrator) ||
               wavefront_prepare(&integrator->wavefront, &integrator->paths,
                                 count_max(integrator->launch_jobs,
                                           integrator->scene->features.guiding ? GUIDE_LAUNCH : 0),
                                 error)) &&
              reserve_film(integrator, error);
    const size_t values =
        pixels * count_max(pixel_bytes(integrator),
                           (shot_contents(shot) & HAS_CENTER_AOVS) ? sizeof(PackedHit) : 0);
    for (Tray *tray = integrator->trays; ok && tray < integrator->trays + integrator->worker_count;
         tray++)
        ok =
            pinned_reserve(device, pixels * sizeof(uint32_t), &tray->host_pixels, error) &&
            pinned_reserve(device, values, &tray->host_values, error) &&
            buffer_reserve(device, pixels * sizeof(uint32_t), "the pixels", &tray->pixels, error) &&
            buffer_reserve(device, values, "the pixels", &tray->values, error);
    return ok;
}

static bool queue_samples(const Integrator *integrator, Chain *chain, const Tray *tray, Batch batch,
                          SampleBlock block, Buffer film, Error *error) {
    const Tracer *tracer = &integrator->paths;
    const KernelArgument arguments[] = {VALUE_ARGUMENT(block), BUFFER_ARGUMENT(film)};
    const Batch pixels = {batch.first, batch.count, .sample_count = 1};
    return trace_paths(&integrator->wavefront, tracer, chain, batch, tray->pixels,
                       integrator->samples, error) &&
           kernel_set_arguments(integrator->add_samples, BATCH_PARAMETERS, arguments,
                                COUNT_OF(arguments), error) &&
           tracer_launch_plain(tracer, integrator->add_samples, chain, pixels, tray->pixels,
                               integrator->samples, error);
}

// Some drivers finish compiling at a kernel's first launch, so that is made with no work.
static bool warm_up(const Integrator *integrator, Chain *chain, Error *error) {
    const Tray *tray = integrator->trays;
    const Batch none = {.sample_count = 1};
    return (kernel_has_run(integrator->add_samples) ||
            queue_samples(integrator, chain, tray, none, (SampleBlock){0}, tray->values, error)) &&
           (!(integrator->board->film->contents & HAS_CENTER_AOVS) ||
            kernel_has_run(integrator->center_rays.kernel) ||
            tracer_launch(&integrator->center_rays, chain, none, tray->pixels, tray->values,
                          error)) &&
           caustics_warm_up(&integrator->paths, integrator->board->shot, chain, tray->values,
                            error) &&
           floor_shadow_warm_up(&integrator->paths, integrator->board->shot, chain, tray->values,
                                error) &&
           guiding_warm_up(&integrator->paths, chain, tray->values, error);
}

static void renew_lighting(Integrator *integrator) {
    const DeviceScene *scene = integrator->scene;
    const cltrace_settings *settings = &integrator->board->shot->settings;
    const uint64_t numbers[] = {scene->identity, scene->version, settings->width, settings->height};
    const uint64_t key = hash_bytes(
        hash_bytes(hash_bytes(0, numbers, sizeof numbers), scene->keys, sizeof scene->keys),
        &scene->constants, sizeof scene->constants);
    if (key != integrator->lighting_key) {
        caustics_forget(&integrator->caustics);
        integrator->guiding.is_trained = false;
        integrator->floor_shadow.layers = 0;
    }
    integrator->lighting_key = key;
    integrator->lit = *scene;
}

// The guide learns under the first photons.
static bool prepare_lighting(Integrator *integrator, Heartbeat heartbeat, Error *error) {
    const Shot *shot = integrator->board->shot;
    return (!integrator->lit.features.guiding || integrator->guiding.is_trained ||
            caustics_select(&integrator->caustics, &integrator->paths, &integrator->lit, shot, 0, 0,
                            error)) &&
           guiding_prepare(&integrator->guiding, &integrator->wavefront, &integrator->paths,
                           &integrator->lit, shot, heartbeat, error) &&
           floor_shadow_prepare(&integrator->floor_shadow, &integrator->paths, &integrator->lit,
                                shot, heartbeat, error);
}

static bool prepare(Integrator *integrator, Heartbeat heartbeat, Error *error) {
    const Shot *shot = integrator->board->shot;
    EntryPoint paths =
        is_staged(integrator) ? staged_entry : (EntryPoint){"trace_paths", "ENTRY_RENDER"};
    paths.aov_count = sampled_aov_count(shot_contents(shot));
    paths.shades = true;
    renew_lighting(integrator);
    const EntryPoint center_rays = {"trace_rays", "ENTRY_PIXEL_HITS"};
    Chain chain = chain_start(integrator->device, NO_TRANSFER_QUEUE);
    const bool ok =
        tracer_prepare(&integrator->paths, &integrator->lit, paths, error) &&
        kernel_get(integrator->paths.program, "add_samples", &integrator->add_samples, error) &&
        (!(shot_contents(shot) & HAS_CENTER_AOVS) ||
         tracer_prepare(&integrator->center_rays, integrator->scene, center_rays, error)) &&
        (reserve_buffers(integrator, error) ||
         (integrator_make_room(integrator) && reserve_buffers(integrator, error))) &&
        warm_up(integrator, &chain, error) &&
        chain_clear(&chain, integrator->paths.counters, sizeof(Counters), error);
    if (!chain_wait(&chain, ok, error))
        return false;
    program_store(integrator->paths.program);
    if (shot_contents(shot) & HAS_CENTER_AOVS)
        program_store(integrator->center_rays.program);
    integrator->pacer = tracer_pacer(&integrator->paths, integrator->launch_jobs);
    integrator->pacer.is_brisk = shot->settings.responsive;
    const double start = clock_seconds();
    const bool is_lit = prepare_lighting(integrator, heartbeat, error);
    integrator->training_seconds = clock_seconds() - start;
    return is_lit;
}

bool integrator_prepare(Integrator *integrator, Heartbeat heartbeat, Error *error) {
    pthread_mutex_lock(&integrator->launching);
    if (!integrator->is_prepared)
        integrator->has_failed = !prepare(integrator, heartbeat, &integrator->failure);
    integrator->is_prepared = true;
    pthread_mutex_unlock(&integrator->launching);
    if (integrator->has_failed)
        *error = integrator->failure;
    return !integrator->has_failed;
}

Appetite integrator_appetite(Integrator *integrator, uint8_t device) {
    pthread_mutex_lock(&integrator->pacing);
    const uint64_t jobs = integrator->pacer.size;
    pthread_mutex_unlock(&integrator->pacing);
    return (Appetite){device, integrator->has_film, jobs,
                      integrator->scene->layout.max_launch_jobs / 16, integrator->task_pixels};
}

// A task has at least one tile, which on a slow device may take several launches of `jobs`.
static bool queue_block(const Integrator *integrator, Chain *chain, const Tray *tray,
                        const Task *task, uint32_t count, uint64_t jobs, Error *error) {
    const Shot *shot = integrator->board->shot;
    const Rendering *film = integrator->board->film;
    const uint32_t added = task->next_count - task->count;
    const uint32_t step = (uint32_t)count_max(jobs / added, 1);
    bool ok = true;
    for (uint32_t first = 0; ok && first < count; first += step) {
        const Batch batch = {first, (uint32_t)count_min(step, count - first),
                             film->first_sample + task->count, added};
        const SampleBlock block = {first + (task->is_in_film ? task->place : 0),
                                   task->count,
                                   added,
                                   film_pixel_words(film),
                                   film->contents & HAS_ALPHA,
                                   film->contents & HAS_SPREAD,
                                   shot->fades_shadow ? (float)shot->settings.width : 0,
                                   (float)shot->settings.height};
        ok = queue_samples(integrator, chain, tray, batch, block,
                           task->is_in_film ? integrator->film : tray->values, error);
    }
    return ok;
}

static bool queue_task(const Integrator *integrator, Chain *chain, const Tray *tray,
                       const Task *task, uint32_t count, uint64_t jobs, Error *error) {
    void *values = tray->host_values.memory;
    if (!chain_write(chain, tray->pixels, tray->host_pixels.memory, count * sizeof(uint32_t),
                     error))
        return false;
    if (task->kind == TASK_CENTER_AOVS)
        return tracer_launch(&integrator->center_rays, chain, (Batch){0, count, .sample_count = 1},
                             tray->pixels, tray->values, error) &&
               chain_read(chain, tray->values, 0, values, count * sizeof(PackedHit), error);
    const size_t offset = task->place * pixel_bytes(integrator);
    const size_t bytes = count * pixel_bytes(integrator);
    const bool has_values =
        !task_uploads(task) ||
        (chain_write(chain, tray->values, values, bytes, error) &&
         (!task->is_in_film ||
          chain_copy(chain, tray->values, 0, integrator->film, offset, bytes, error)));
    return has_values && queue_block(integrator, chain, tray, task, count, jobs, error) &&
           (!task->returns_to_host ||
            ((!task->is_in_film ||
              chain_copy(chain, integrator->film, offset, tray->values, 0, bytes, error)) &&
             chain_read(chain, tray->values, 0, values, bytes, error)));
}

bool integrator_run(Integrator *integrator, uint32_t tray, const Task *task, uint32_t count,
                    Error *error) {
    // The pace may have dropped a little since the task was taken, which is no reason to split it.
    const uint64_t jobs =
        count_min(2 * integrator_appetite(integrator, 0).jobs, integrator->launch_jobs);
    // On a CPU a transfer needs a core, and would wait for the next kernel to end.
    const bool overlaps = integrator->scene->layout.profile == PROFILE_GPU;
    Chain chain = chain_start(integrator->device, overlaps ? (int)tray : NO_TRANSFER_QUEUE);

    pthread_mutex_lock(&integrator->launching);
    bool ok = task->kind != TASK_SAMPLES ||
              caustics_select(&integrator->caustics, &integrator->paths, &integrator->lit,
                              integrator->board->shot,
                              integrator->board->film->first_sample + task->count, jobs, error);
    const double queued = clock_seconds();
    ok = ok && queue_task(integrator, &chain, &integrator->trays[tray], task, count, jobs, error);
    pthread_mutex_unlock(&integrator->launching);
    if (!chain_wait(&chain, ok, error))
        return false;

    pthread_mutex_lock(&integrator->pacing);
    pacer_note(&integrator->pacer,
               (LaunchTimes){task->kind == TASK_CENTER_AOVS
                                 ? divide_up(count, CENTER_RAYS_PER_JOB)
                                 : (uint64_t)count * (task->next_count - task->count),
                             queued, clock_seconds(), chain.kernel_seconds});
    pthread_mutex_unlock(&integrator->pacing);
    return true;
}

bool integrator_fetch(const Integrator *integrator, const Task *task, uint32_t count, float *values,
                      Error *error) {
    return buffer_read(integrator->device, integrator->film, task->place * pixel_bytes(integrator),
                       values, count * pixel_bytes(integrator), error);
}

bool integrator_count(const Integrator *integrator, Rendering *film, Error *error) {
    Counters counters;
    if (!buffer_read(integrator->device, integrator->paths.counters, 0, &counters, sizeof counters,
                     error))
        return false;
    film->rays += (uint64_t)counters.rays.high << 32 | counters.rays.low;
    film->dropped_samples +=
        (uint64_t)counters.dropped_samples.high << 32 | counters.dropped_samples.low;
    return true;
}
