#include "render/caustics.h"

#include "base/random.h"

enum { MOST_PHOTONS = 1 << 20, LEAST_PIXELS = 1 << 14, SHORTEST_RUN = 16, LEAST_SPLIT_COUNT = 16 };
// The angle by which glass may bend a shadow ray, up to the usual number of samples.
#define TOLERANCE 0.04
#define USUAL_SAMPLES 64.0

// For one sample of the whole image. They follow the share of the light that the casters catch.
static double photons_a_sample(const DeviceScene *scene, const Shot *shot) {
    return larger(1.0 / 64, smaller(0.25 * scene->caster_share, 0.5)) *
           larger((double)shot->settings.width * shot->settings.height, LEAST_PIXELS);
}

uint32_t longest_photon_run(const DeviceScene *scene, const Shot *shot) {
    uint32_t longest = SHORTEST_RUN;
    while (2 * longest * photons_a_sample(scene, shot) <= MOST_PHOTONS)
        longest *= 2;
    return scene->features.caustics ? longest : 0;
}

static uint32_t run_length(uint32_t longest, uint32_t sample) {
    return sample < 4 ? 4
           : sample < SHORTEST_RUN
               ? SHORTEST_RUN - 4
               : (uint32_t)count_min(1U << (31 - __builtin_clz(sample)), longest);
}

uint32_t photon_run_end(uint32_t longest, uint32_t sample) {
    const uint32_t length = run_length(longest, sample);
    return sample >= 4 && sample < SHORTEST_RUN ? SHORTEST_RUN : (sample / length + 1) * length;
}

// No wall or floor along the scene's axes lies flat in the grid.
static void turn_grid(Random *random, Float4 axes[3]) {
    for (double least = 0; least < 0.1;) {
        Vec3 turned[3];
        double numbers[6];
        for (int i = 0; i < 6; i++)
            numbers[i] = random_between(random, -1, 1);
        turned[0] = vec3_unit(vec3_load(numbers));
        turned[1] = vec3_load(numbers + 3);
        turned[2] = vec3_unit(vec3_cross(turned[0], turned[1]));
        turned[1] = vec3_cross(turned[2], turned[0]);
        least = 1;
        for (int i = 0; i < 9; i++) {
            least = smaller(least, fabs(vec3_axis(turned[i / 3], i % 3)));
            axes[i / 3] = narrow(turned[i / 3], 0);
        }
    }
}

// Cubes shrink with the sixth root of the photons so far, as in progressive photon mapping. So both
// their blur and their noise vanish.
static PackedCaustics plan_run(const DeviceScene *scene, const Shot *shot, uint32_t end,
                               uint32_t length) {
    PackedCaustics run = scene->constants.caustics;
    const double count = smaller(photons_a_sample(scene, shot) * length, MOST_PHOTONS);
    const double progress = larger(end / USUAL_SAMPLES, 1);
    run.photon_count = (uint32_t)count;
    run.split_count =
        (uint32_t)larger(0.006 * count / cbrt(count * end / length), LEAST_SPLIT_COUNT);
    run.indirect_levels = (uint32_t)smaller(2 + log2(progress) / 4, PHOTON_LEVELS);
    run.tolerance = (float)(TOLERANCE / sqrt(sqrt(progress)));
    run.flux_guess = (float)(scene->caster_flux / count);
    // Room for every halving, and for the largest cubes of a deep scene.
    const double cells = larger(16 * count / run.split_count, smaller(4 * count, 1 << 18));
    run.cell_count = 2U << ilogb(cells - 1);
    Random random = {scramble(shot->settings.seed) + end};
    turn_grid(&random, run.axes);
    return run;
}

static bool get_kernels(Tracer *photons, Kernel **sort, Error *error) {
    return kernel_get(photons->program, "trace_photons", &photons->kernel, error) &&
           kernel_get(photons->program, "sort_photons", sort, error) &&
           kernel_set_arguments(*sort, BATCH_PARAMETERS, &VALUE_ARGUMENT(photons->scene->constants),
                                1, error);
}

// For a model file they are compiled with the rest, so that the next file has nothing to wait for.
bool caustics_warm_up(const Tracer *tracer, const Shot *shot, Chain *chain, Buffer spare,
                      Error *error) {
    Tracer photons = *tracer;
    Kernel *sort = NULL;
    const Batch none = {.sample_count = 1};
    return !(shot->has_floor ? tracer->tier.caustics : tracer->scene->features.caustics) ||
           (get_kernels(&photons, &sort, error) &&
            (kernel_has_run(sort) ||
             (tracer_launch(&photons, chain, none, spare, (Buffer){0}, error) &&
              tracer_launch_plain(tracer, sort, chain, none, spare, (Buffer){0}, error))));
}

static bool queue_photons(const Caustics *caustics, const Tracer *tracer, Buffer cells,
                          uint32_t jobs, Chain *chain, Error *error) {
    const Constants *constants = &tracer->scene->constants;
    const uint32_t count = constants->caustics.photon_count;
    Tracer photons = *tracer;
    Kernel *sort = NULL;
    bool ok = get_kernels(&photons, &sort, error) &&
              chain_clear(chain, cells, (constants->caustics.cell_count + 1) * sizeof(PhotonCell),
                          error) &&
              chain_clear(chain, caustics->photons, count * sizeof(PackedPhoton), error);
    for (uint32_t first = 0; ok && first < count; first += jobs)
        ok = tracer_launch(
            &photons, chain,
            (Batch){first, (uint32_t)count_min(jobs, count - first), .sample_count = 1}, cells,
            caustics->photons, error);
    for (uint32_t round = 0; ok && round < 2 * (PHOTON_LEVELS + 1); round++)
        ok = tracer_launch_plain(tracer, sort, chain, (Batch){0, count, round, 1}, cells,
                                 caustics->photons, error);
    return ok;
}

static bool make_grid(Caustics *caustics, const Tracer *tracer, DeviceScene *scene,
                      PhotonGrid *grid, uint64_t jobs, Error *error) {
    const uint32_t seed = scene->constants.seed;
    scene->constants.seed = (uint32_t)scramble(seed + ((uint64_t)grid->end << 32));
    scene->constants.caustics = grid->constants;
    // The kernel writes the cells, so it must not have them among the scene's buffers too.
    scene->buffers[SCENE_PHOTON_CELLS] = (Buffer){0};
    Chain chain = chain_start(scene->device, NO_TRANSFER_QUEUE);
    const bool ok =
        buffer_reserve(scene->device, (grid->constants.cell_count + 1) * sizeof(PhotonCell),
                       "the photons", &grid->cells, error) &&
        buffer_reserve(scene->device, grid->constants.photon_count * sizeof(PackedPhoton),
                       "the photons", &caustics->photons, error) &&
        queue_photons(caustics, tracer, grid->cells,
                      (uint32_t)count_min(count_max(jobs, 1 << 14), MOST_PHOTONS), &chain, error);
    scene->constants.seed = seed;
    return chain_wait(&chain, ok, error);
}

bool caustics_select(Caustics *caustics, const Tracer *tracer, DeviceScene *scene, const Shot *shot,
                     uint32_t sample, uint64_t jobs, Error *error) {
    const uint32_t longest = longest_photon_run(scene, shot);
    if (longest == 0)
        return true;
    const uint32_t end = photon_run_end(longest, sample);
    caustics->last ^= caustics->grids[caustics->last].end != end;
    PhotonGrid *grid = &caustics->grids[caustics->last];
    if (grid->end != end) {
        grid->end = end;
        grid->constants = plan_run(scene, shot, end, run_length(longest, sample));
        if (!make_grid(caustics, tracer, scene, grid, jobs, error)) {
            grid->end = 0;
            return false;
        }
    }
    scene->constants.caustics = grid->constants;
    scene->buffers[SCENE_PHOTON_CELLS] = grid->cells;
    return true;
}

void caustics_forget(Caustics *caustics) {
    caustics->grids[0].end = caustics->grids[1].end = 0;
}

void caustics_free(Caustics *caustics, Device *device) {
    buffer_free(device, &caustics->grids[0].cells);
    buffer_free(device, &caustics->grids[1].cells);
    buffer_free(device, &caustics->photons);
    caustics_forget(caustics);
}
