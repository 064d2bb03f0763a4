#include "render/wavefront.h"

#include <stddef.h>

// The host looks at the number of paths left after so many waves, while as many more are queued.
enum { WAVES_IN_SERIES = 4 };
_Static_assert(WAVES_IN_SERIES % 2 == 0, "a series ends on the turn that it began with");

const EntryPoint staged_entry = {"walk_paths", "ENTRY_STAGED"};

bool wavefront_prepare(Wavefront *wavefront, const Tracer *tracer, uint64_t max_jobs,
                       Error *error) {
    Device *device = tracer->device;
    // Columns are an odd number of cache lines long, or they would all fall in one set of a cache.
    const uint64_t paths = count_min(tracer->scene->layout.max_wave_paths, max_jobs);
    wavefront->capacity = (uint32_t)(divide_up(paths, 32) | 1) * 32;
    const size_t column = wavefront->capacity * sizeof(uint32_t);
    const bool has_lights =
        tracer->scene->features.near_lights || tracer->scene->features.far_lights;
    wavefront->kernels[0] = tracer->kernel;
    wavefront->kernels[2] = NULL;
    const Features *has = &tracer->tier;
    const size_t path_bytes = column * PATH_WORDS(has->glass, has->nesting, has->guiding);
    const char *purpose = "the queues of paths";
    return kernel_get(tracer->program, "shade_paths", &wavefront->kernels[1], error) &&
           (!has_lights ||
            kernel_get(tracer->program, "walk_shadows", &wavefront->kernels[2], error)) &&
           buffer_reserve(device, path_bytes, purpose, &wavefront->paths[0], error) &&
           buffer_reserve(device, path_bytes, purpose, &wavefront->paths[1], error) &&
           buffer_reserve(device, column * HIT_WORDS, purpose, &wavefront->hits, error) &&
           buffer_reserve(device, has_lights ? column * SHADOW_WORDS : 0, purpose,
                          &wavefront->shadows, error) &&
           pinned_reserve(device, 2 * sizeof(Wave), &wavefront->waves, error);
}

void wavefront_free(Wavefront *wavefront, Device *device) {
    buffer_free(device, &wavefront->paths[0]);
    buffer_free(device, &wavefront->paths[1]);
    buffer_free(device, &wavefront->hits);
    buffer_free(device, &wavefront->shadows);
    pinned_free(device, &wavefront->waves);
}

// Each wave has at most `paths`. What the last one leaves arrives in `left`.
static bool queue_series(const Wavefront *wavefront, const Tracer *tracer, Chain *chain,
                         uint64_t paths, Wave *left, Error *error) {
    bool ok = true;
    for (uint32_t wave = 0; ok && wave < WAVES_IN_SERIES; wave++) {
        const uint32_t turn = wave % 2;
        const KernelArgument arguments[] = {VALUE_ARGUMENT(turn),
                                            VALUE_ARGUMENT(wavefront->capacity),
                                            BUFFER_ARGUMENT(wavefront->paths[turn]),
                                            BUFFER_ARGUMENT(wavefront->paths[1 - turn]),
                                            BUFFER_ARGUMENT(wavefront->hits),
                                            BUFFER_ARGUMENT(wavefront->shadows)};
        for (int i = 0; ok && i < WAVE_KERNELS && wavefront->kernels[i]; i++)
            ok = kernel_set_arguments(wavefront->kernels[i], TRACER_PARAMETERS, arguments,
                                      COUNT_OF(arguments), error) &&
                 chain_launch(chain, wavefront->kernels[i], count_min(paths, wavefront->capacity),
                              tracer->scene->layout.group_size, error);
    }
    return ok &&
           chain_read(chain, tracer->counters, offsetof(Counters, waves), left, sizeof *left,
                      error) &&
           chain_flush(chain, error);
}

static bool trace_waves(const Wavefront *wavefront, const Tracer *tracer, Chain *chain, Batch batch,
                        Buffer pixels, Buffer samples, Error *error) {
    bool ok = chain_clear(chain, tracer->counters, sizeof(Wave), error);
    for (int i = 0; ok && i < WAVE_KERNELS && wavefront->kernels[i]; i++)
        ok = tracer_bind(tracer, wavefront->kernels[i], batch, pixels, samples, error);
    const uint64_t jobs = (uint64_t)batch.count * batch.sample_count;
    Wave *left = wavefront->waves.memory;
    Chain series[2] = {chain_start(tracer->device, NO_TRANSFER_QUEUE),
                       chain_start(tracer->device, NO_TRANSFER_QUEUE)};
    ok = ok && queue_series(wavefront, tracer, &series[0], jobs, &left[0], error);
    // Wrong kernels must not hang. No path outlives max_depth waves, but it may split at each.
    const uint64_t depth = tracer->scene->constants.max_depth + 1;
    const uint64_t most_waves = (jobs / wavefront->capacity + 1) * depth *
                                (tracer->scene->features.guiding ? MOST_COPIES * depth : 1);
    for (uint64_t paths = jobs, waves = 0, seen = 0; ok && paths > 0; seen = 1 - seen) {
        ok = queue_series(wavefront, tracer, &series[1 - seen], paths, &left[1 - seen], error) &&
             chain_wait(&series[seen], true, error);
        paths = ok ? left[seen].survivors + jobs - left[seen].next_job : 0;
        waves += WAVES_IN_SERIES;
        if (paths > 0 && waves > most_waves)
            ok = FAIL(error, ERROR_DEVICE,
                      "%s does not finish its paths; try --schedule queue or a newer driver",
                      device_info(tracer->device)->name);
    }
    for (int i = 0; i < 2; i++) {
        ok = chain_wait(&series[i], ok, error);
        chain->kernel_seconds += series[i].kernel_seconds;
    }
    return ok;
}

bool trace_paths(const Wavefront *wavefront, const Tracer *tracer, Chain *chain, Batch batch,
                 Buffer pixels, Buffer samples, Error *error) {
    return tracer->scene->layout.schedule == SCHEDULE_STAGED
               ? trace_waves(wavefront, tracer, chain, batch, pixels, samples, error)
               : tracer_launch(tracer, chain, batch, pixels, samples, error);
}
