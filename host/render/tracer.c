#include "render/tracer.h"

#include "base/clock.h"
#include "base/text.h"
#include "pack/tiers.h"

#include <stddef.h>

enum { FIXED_CLAIM = 4 };
_Static_assert(offsetof(Constants, plain_material) + sizeof(uint32_t) == sizeof(Constants),
               "a kernel's argument ends with a member");

#define AS_MACRO(NAME, name, rows) {"HAS_" #NAME "S", has->shapes[SHAPE_##NAME]},

static void write_options(const Tracer *tracer, EntryPoint entry, char *options, size_t size) {
    const DeviceScene *scene = tracer->scene;
    const Layout *layout = &scene->layout;
    const DeviceInfo *info = device_info(scene->device);
    options[0] = '\0';
    const Features *has = &tracer->tier;
    const struct {
        const char *name;
        uint32_t value;
    } macros[] = {{"NODE_WIDTH", layout->node_width},
                  {"LEAF_WIDTH", layout->leaf_width},
                  {"COMPRESSED_NODES", layout->compresses_nodes},
                  {"PATH_WIDTH", layout->path_width},
                  {"AOV_COUNT", entry.aov_count},
                  {"COUNT_VISITS", layout->counts_visits},
                  {"HAS_MOTION", has->motion},
                  {"HAS_NEAR_LIGHTS", has->near_lights},
                  {"HAS_FAR_LIGHTS", has->far_lights},
                  {"FEW_SHAPES", has->few_shapes},
                  {"HAS_MESHES", has->meshes},
                  {"HAS_INSTANCES", has->shapes[SHAPE_INSTANCE]},
                  {"HAS_ALPHA_TESTS", has->alpha_tests},
                  {"HAS_PIECES", has->pieces},
                  {"HAS_PBR", has->pbr},
                  {"HAS_RARE_LOBES", has->rare_lobes},
                  {"HAS_GLASS", has->glass},
                  {"HAS_NESTING", has->nesting},
                  {"HAS_GIANTS", has->giants},
                  {"HAS_CAUSTICS", has->caustics},
                  {"HAS_GUIDING", has->guiding},
                  SHAPES(AS_MACRO)};
    text_append(options, size, "-cl-std=CL1.2 -cl-denorms-are-zero -w -D %s", entry.macro);
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        text_append(options, size, " -D %s=%u", macros[i].name, macros[i].value);
    if (layout->left_out & SHORT_CUT_BEAMS)
        text_append(options, size, " -D NO_BEAMS");
    // Shading would take a few more, and a multiprocessor would then hold 12 warps in place of 16.
    if (layout->schedule == SCHEDULE_STAGED && info->takes_register_limit)
        text_append(options, size, " -cl-nv-maxrregcount=128");
    if (layout->profile == PROFILE_CPU)
        text_append(options, size, " -D CPU_DEVICE%s", info->is_pocl ? " -D CLANG_BUILTINS" : "");
    if (info->is_pocl && info->kind == DEVICE_CPU)
        text_append(options, size, " -D POCL_CPU");
}

static void describe_purpose(const Tracer *tracer, EntryPoint entry, char *text, size_t size) {
    text_append(text, size, "%s",
                !entry.shades     ? "depths and ids of "
                : entry.aov_count ? "colours and passes of "
                                  : "");
    describe_tier(&tracer->tier, text, size);
    const Layout *layout = &tracer->scene->layout;
    if (tracer->tier.meshes && layout->leaf_width == 16)
        text_append(text, size, ", of a large size");
}

bool tracer_prepare(Tracer *tracer, const DeviceScene *scene, EntryPoint entry, Error *error) {
    tracer->device = scene->device;
    tracer->scene = scene;
    tracer->tier = entry.shades ? shading_tier(scene) : hit_tier(scene);
    char options[1024];
    write_options(tracer, entry, options, sizeof options);
    char purpose[256] = "";
    describe_purpose(tracer, entry, purpose, sizeof purpose);
    const char *source = entry.source ? entry.source : cltrace_kernel_source;
    return program_get(scene->device, source, options, purpose, &tracer->program, error) &&
           kernel_get(tracer->program, entry.name, &tracer->kernel, error) &&
           buffer_reserve(scene->device, sizeof(Counters), "counters", &tracer->counters, error);
}

void tracer_free(Tracer *tracer) {
    buffer_free(tracer->device, &tracer->counters);
}

static bool bind_batch(const Tracer *tracer, Kernel *kernel, Batch batch, Buffer input,
                       Buffer output, Error *error) {
    const KernelArgument arguments[BATCH_PARAMETERS] = {
        VALUE_ARGUMENT(batch), BUFFER_ARGUMENT(tracer->counters), BUFFER_ARGUMENT(input),
        BUFFER_ARGUMENT(output)};
    return kernel_set_arguments(kernel, 0, arguments, COUNT_OF(arguments), error);
}

// Tracers of one program share its kernels, so the scene is bound anew each time.
bool tracer_bind(const Tracer *tracer, Kernel *kernel, Batch batch, Buffer input, Buffer output,
                 Error *error) {
    KernelArgument arguments[1 + SCENE_BUFFER_COUNT] = {VALUE_ARGUMENT(tracer->scene->constants)};
    for (int i = 0; i < SCENE_BUFFER_COUNT; i++)
        arguments[1 + i] = BUFFER_ARGUMENT(tracer->scene->buffers[i]);
    return bind_batch(tracer, kernel, batch, input, output, error) &&
           kernel_set_arguments(kernel, BATCH_PARAMETERS, arguments, COUNT_OF(arguments), error);
}

// Enough work-items to keep the device full. Those that start after the queue is empty just end.
static uint64_t resident_items(const DeviceScene *scene) {
    const DeviceInfo *info = device_info(scene->device);
    const uint64_t per_unit = info->kind == DEVICE_CPU ? 4 * scene->layout.group_size : 2048;
    return info->compute_units * per_unit;
}

// Fills in the batch's claim, and returns the number of work-items.
static uint64_t share_out(const DeviceScene *scene, Schedule schedule, Batch *batch) {
    const uint64_t jobs = (uint64_t)batch->count * batch->sample_count;
    const uint64_t items = resident_items(scene);
    batch->is_fixed = schedule != SCHEDULE_QUEUE;
    if (batch->is_fixed)
        batch->claim = schedule == SCHEDULE_FIXED ? FIXED_CLAIM : batch->sample_count;
    else if (scene->layout.profile == PROFILE_CPU)
        // A core takes many jobs at once, which keeps it off the shared counter.
        batch->claim = (uint32_t)count_min(256, 64 + jobs / (16 * items) / 64 * 64);
    else
        batch->claim = 1;
    return count_min(batch->is_fixed ? UINT64_MAX : items, divide_up(jobs, batch->claim));
}

static bool launch(const Tracer *tracer, Kernel *kernel, Chain *chain, Batch batch, uint64_t items,
                   Error *error) {
    _Static_assert(offsetof(Counters, waves[0].next_job) == 0, "the first word is cleared");
    return (batch.is_fixed || chain_clear(chain, tracer->counters, sizeof(uint32_t), error)) &&
           chain_launch(chain, kernel, items, tracer->scene->layout.group_size, error);
}

bool tracer_launch(const Tracer *tracer, Chain *chain, Batch batch, Buffer input, Buffer output,
                   Error *error) {
    const uint64_t items = share_out(tracer->scene, tracer->scene->layout.schedule, &batch);
    return tracer_bind(tracer, tracer->kernel, batch, input, output, error) &&
           launch(tracer, tracer->kernel, chain, batch, items, error);
}

bool tracer_launch_plain(const Tracer *tracer, Kernel *kernel, Chain *chain, Batch batch,
                         Buffer input, Buffer output, Error *error) {
    const bool are_groups_single = tracer->scene->layout.group_size == 1;
    const uint64_t items =
        share_out(tracer->scene, are_groups_single ? SCHEDULE_QUEUE : SCHEDULE_PIXEL, &batch);
    return bind_batch(tracer, kernel, batch, input, output, error) &&
           launch(tracer, kernel, chain, batch, items, error);
}

Pacer tracer_pacer(const Tracer *tracer, uint64_t max_jobs) {
    // The first launch gives each lane about one job, which is as short as a launch can be.
    const DeviceInfo *info = device_info(tracer->device);
    return pacer_start((uint64_t)info->compute_units * (info->kind == DEVICE_CPU ? 512 : 1024),
                       max_jobs);
}

// Two launches stay queued, so that the device never waits for the host.
bool tracer_run(const Tracer *tracer, Batch whole, Buffer input, Buffer output, Error *error) {
    Pacer pacer = tracer_pacer(tracer, tracer->scene->layout.max_launch_jobs);
    Chain chains[2] = {0};
    LaunchTimes times[2] = {0};
    bool ok = true;
    for (uint32_t first = 0, turn = 0; (ok && first < whole.count) || chains[1 - turn].count > 0;
         turn = 1 - turn) {
        const Batch batch = {whole.first + first,
                             (uint32_t)count_min(pacer.size, whole.count - first),
                             .sample_count = 1};
        chains[turn] = chain_start(tracer->device, NO_TRANSFER_QUEUE);
        times[turn] = (LaunchTimes){batch.count, clock_seconds()};
        ok = ok && (batch.count == 0 ||
                    (tracer_launch(tracer, &chains[turn], batch, input, output, error) &&
                     chain_flush(&chains[turn], error)));
        first += batch.count;
        ok = chain_wait(&chains[1 - turn], ok, error);
        times[1 - turn].ended = clock_seconds();
        times[1 - turn].kernel_seconds = chains[1 - turn].kernel_seconds;
        if (times[1 - turn].size > 0)
            pacer_note(&pacer, times[1 - turn]);
    }
    return ok;
}
