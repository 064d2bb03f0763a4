#include "render/guiding.h"

#include "base/random.h"

enum {
    PIXEL_SAMPLES = 16,
    LAUNCH_PIXELS = GUIDE_LAUNCH / PIXEL_SAMPLES,
    PILOT_PIXELS = 256,
    MOST_LAUNCHES = 128
};
#define PATHS_A_PIXEL 3.0
#define CELLS_A_SEGMENT 2
// A guide pays where a sample's relative variance is above this.
#define LEAST_VARIANCE 1

typedef struct {
    Guiding *guiding;
    const Wavefront *wavefront;
    const Tracer *tracer;
    DeviceScene *scene;
    const Shot *shot;
    Heartbeat heartbeat;
    bool is_stopped;
    Kernel *learn;
    Buffer pixels, samples, records, sums, bins;
    size_t sample_rows;
} Training;

static bool list_pixels(Training *training, uint32_t launches, Error *error) {
    const cltrace_settings *settings = &training->shot->settings;
    const size_t count = (size_t)launches * LAUNCH_PIXELS;
    Device *device = training->scene->device;
    uint32_t *pixels = buffer_create_mapped(device, count * sizeof *pixels, "the pixels",
                                            &training->pixels, error);
    for (size_t i = 0; pixels && i < count; i++) {
        double place[2];
        roberts_point(i, place);
        pixels[i] = (uint32_t)(place[0] * settings->width) | (uint32_t)(place[1] * settings->height)
                                                                 << 16;
    }
    return pixels && buffer_unmap(device, training->pixels, pixels, error);
}

static bool trace(const Training *training, Chain *chain, uint32_t launch, uint32_t pixels,
                  Error *error) {
    const Batch batch = {launch * LAUNCH_PIXELS, pixels, launch * PIXEL_SAMPLES, PIXEL_SAMPLES};
    return trace_paths(training->wavefront, training->tracer, chain, batch, training->pixels,
                       training->samples, error);
}

static double brightness_of(const Float4 *sample) {
    const double brightness = ((double)sample->x + sample->y + sample->z) / 3;
    return isfinite(brightness) ? brightness : 0;
}

// Leaves the guide zeroed unless the picture is noisy, and lit by way of many bounces.
static PackedGuide judge_pilot(const Float4 *samples, size_t rows, const GuideRecord *records) {
    enum { COUNT = PILOT_PIXELS * PIXEL_SAMPLES };
    double means[PILOT_PIXELS] = {0};
    double mean = 0;
    double log_length = 0;
    double segments = 0;
    for (size_t i = 0; i < COUNT; i++) {
        means[i / PIXEL_SAMPLES] += brightness_of(samples + i * rows) / PIXEL_SAMPLES;
        mean += brightness_of(samples + i * rows) / COUNT;
        // The second segment has an end if there is a second bounce.
        if (samples[i * rows].w >= 8) {
            log_length += log2(records[i * GUIDE_RECORDS + 1].length + 1e-30);
            segments++;
        }
    }
    double variance = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const double own = means[i / PIXEL_SAMPLES];
        const double miss = brightness_of(samples + i * rows) - own;
        variance += miss * miss / (own * own + 0.25 * mean * mean + 1e-300) / COUNT;
    }
    if (variance < LEAST_VARIANCE || segments < 0.5 * COUNT)
        return (PackedGuide){0};
    // Rounded, so that devices which round otherwise still agree.
    return (PackedGuide){(float)(CELLS_A_SEGMENT * exp2(-rint(4 * log_length / segments) / 4)),
                         (float)exp2(rint(2 * log2(mean)) / 2)};
}

static bool run_pilot(const Training *training, Error *error) {
    Device *device = training->scene->device;
    Chain chain = chain_start(device, NO_TRANSFER_QUEUE);
    if (!chain_wait(&chain, trace(training, &chain, 0, PILOT_PIXELS, error), error))
        return false;
    Float4 *samples = buffer_map(device, training->samples, MAP_TO_READ, error);
    GuideRecord *records =
        samples ? buffer_map(device, training->records, MAP_TO_READ, error) : NULL;
    if (records)
        training->guiding->constants = judge_pilot(samples, training->sample_rows, records);
    Error later_error;
    const bool ok = records && buffer_unmap(device, training->records, records, error);
    return samples && buffer_unmap(device, training->samples, samples, ok ? error : &later_error) &&
           ok;
}

static bool learn(const Training *training, Chain *chain, uint32_t step, Error *error) {
    const Batch batch = {0, step == LEARN_CELLS ? GUIDE_CELLS : GUIDE_LAUNCH, step, 1};
    return tracer_launch_plain(training->tracer, training->learn, chain, batch, training->samples,
                               training->records, error);
}

static bool bind_learning(Training *training, Error *error) {
    const Guiding *guiding = training->guiding;
    const KernelArgument arguments[] = {
        VALUE_ARGUMENT(guiding->constants), BUFFER_ARGUMENT(training->sums),
        BUFFER_ARGUMENT(training->bins), BUFFER_ARGUMENT(guiding->cells),
        BUFFER_ARGUMENT(guiding->tables)};
    return kernel_get(training->tracer->program, "learn", &training->learn, error) &&
           kernel_set_arguments(training->learn, BATCH_PARAMETERS, arguments, COUNT_OF(arguments),
                                error);
}

bool guiding_warm_up(const Tracer *tracer, Chain *chain, Buffer spare, Error *error) {
    Training idle = {&(Guiding){0}, .tracer = tracer};
    return !tracer->scene->features.guiding ||
           (bind_learning(&idle, error) &&
            (kernel_has_run(idle.learn) ||
             tracer_launch_plain(tracer, idle.learn, chain, (Batch){.sample_count = 1}, spare,
                                 (Buffer){0}, error)));
}

static bool start_learning(Training *training, Chain *chain, Error *error) {
    Guiding *guiding = training->guiding;
    Device *device = training->scene->device;
    const size_t table_bytes = sizeof(uint32_t[GUIDE_TABLES][GUIDE_SIDE][GUIDE_SIDE]);
    const char *purpose = "the guide";
    if (!buffer_reserve(device, GUIDE_CELLS * sizeof(GuideCell), purpose, &guiding->cells, error) ||
        !buffer_reserve(device, table_bytes, purpose, &guiding->tables, error) ||
        !buffer_create(device, (GUIDE_CELLS + 1) * sizeof(GuideSums), purpose, &training->sums,
                       error) ||
        !buffer_create(device, table_bytes, purpose, &training->bins, error))
        return false;
    training->scene->buffers[SCENE_GUIDE_CELLS] = guiding->cells;
    training->scene->buffers[SCENE_GUIDE_TABLES] = guiding->tables;
    training->scene->constants.guide = guiding->constants;
    training->scene->constants.guide.is_training = true;
    return bind_learning(training, error) &&
           chain_clear(chain, training->sums, training->sums.bytes, error) &&
           chain_clear(chain, training->bins, table_bytes, error) &&
           chain_clear(chain, guiding->tables, sizeof(uint32_t), error) &&
           learn(training, chain, LEARN_CELLS, error);
}

// The guide is made anew whenever the paths so far have doubled, and leads the next ones.
static bool train(Training *training, uint32_t launches, Error *error) {
    Chain chain = chain_start(training->scene->device, NO_TRANSFER_QUEUE);
    bool ok = start_learning(training, &chain, error);
    for (uint32_t done = 0; ok && done < launches && !training->is_stopped; done++) {
        ok = trace(training, &chain, done, LAUNCH_PIXELS, error) &&
             learn(training, &chain, done == 0 ? LEARN_FIRST_MEANS : LEARN_MEANS, error) &&
             learn(training, &chain, LEARN_DIRECTIONS, error) &&
             (((done & (done + 1)) && done + 1 < launches) ||
              learn(training, &chain, LEARN_CELLS, error));
        if (training->heartbeat.goes_on) {
            ok = chain_wait(&chain, ok, error);
            training->is_stopped = !heartbeat_goes_on(training->heartbeat);
        }
    }
    return chain_wait(&chain, ok, error);
}

static bool judge_and_train(Training *training, Error *error) {
    DeviceScene *scene = training->scene;
    const cltrace_settings *settings = &training->shot->settings;
    const uint32_t launches = (uint32_t)smaller(
        larger(PATHS_A_PIXEL * settings->width * settings->height / GUIDE_LAUNCH, 2),
        MOST_LAUNCHES);
    const uint32_t seed = scene->constants.seed;
    scene->constants.seed = (uint32_t)scramble(seed);
    scene->constants.guide = (PackedGuide){.is_training = true};
    bool ok = list_pixels(training, launches, error) &&
              buffer_create(scene->device, GUIDE_LAUNCH * training->sample_rows * sizeof(Float4),
                            "the samples", &training->samples, error) &&
              buffer_create(scene->device, sizeof(GuideRecord) * GUIDE_LAUNCH * GUIDE_RECORDS,
                            "the guide", &training->records, error);
    scene->buffers[SCENE_GUIDE_RECORDS] = training->records;
    ok = ok && run_pilot(training, error) &&
         (training->guiding->constants.cells_per_unit == 0 || train(training, launches, error));
    scene->buffers[SCENE_GUIDE_RECORDS] = (Buffer){0};
    scene->constants.seed = seed;
    Buffer *const passing[] = {&training->pixels, &training->samples, &training->records,
                               &training->sums, &training->bins};
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        buffer_free(scene->device, passing[i]);
    return ok;
}

bool guiding_prepare(Guiding *guiding, const Wavefront *wavefront, const Tracer *tracer,
                     DeviceScene *scene, const Shot *shot, Heartbeat heartbeat, Error *error) {
    if (!scene->features.guiding)
        return true;
    Training training = {guiding,
                         wavefront,
                         tracer,
                         scene,
                         shot,
                         heartbeat,
                         .sample_rows = 1 + sampled_aov_count(shot_contents(shot))};
    const bool ok = guiding->is_trained || judge_and_train(&training, error);
    guiding->is_trained = ok && !training.is_stopped;
    scene->constants.guide = guiding->constants;
    scene->buffers[SCENE_GUIDE_CELLS] = guiding->cells;
    scene->buffers[SCENE_GUIDE_TABLES] = guiding->tables;
    return ok;
}

void guiding_free(Guiding *guiding, Device *device) {
    buffer_free(device, &guiding->cells);
    buffer_free(device, &guiding->tables);
    guiding->is_trained = false;
}
