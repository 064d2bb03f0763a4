#include "render/tracer.h"

#include "base/text.h"

#include <stddef.h>

enum { FIRST_SCENE_PARAMETER = 4, FIXED_CLAIM = 4 };
_Static_assert(offsetof(Constants, padding) + sizeof(uint32_t) == sizeof(Constants),
               "a kernel's argument ends with a member");

static void write_options(const DeviceScene *scene, EntryPoint entry, char *options, size_t size) {
    const Layout *layout = &scene->layout;
    options[0] = '\0';
    const Features *has = &scene->features;
    const struct {
        const char *name;
        uint32_t value;
    } macros[] = {
        {"NODE_WIDTH", layout->node_width},
        {"LEAF_WIDTH", layout->leaf_width},
        {"COMPRESSED_NODES", layout->compresses_nodes},
        {"PATH_WIDTH", layout->path_width},
        {"WRITES_GUIDES", entry.writes_guides},
        {"COUNT_VISITS", layout->counts_visits},
        {"HAS_MOTION", has->motion},
        {"HAS_SPHERES", has->spheres},
        {"HAS_TRIANGLES", has->triangles},
        {"HAS_NEAR_LIGHTS", has->near_lights},
        {"HAS_FAR_LIGHTS", has->far_lights},
        {"FEW_SHAPES", has->few_shapes},
        {"HAS_MESHES", has->meshes},
        {"HAS_INSTANCES", has->instances},
        {"HAS_CYLINDERS", has->cylinders},
        {"HAS_PIECES", has->pieces},
        {"HAS_PBR", has->pbr},
    };
    text_append(options, size, "-cl-std=CL1.2 -cl-denorms-are-zero -w -D %s", entry.macro);
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        text_append(options, size, " -D %s=%u", macros[i].name, macros[i].value);
    if (layout->profile == PROFILE_CPU)
        text_append(options, size, " -D CPU_DEVICE%s",
                    device_info(scene->device)->is_pocl ? " -D CLANG_BUILTINS" : "");
}

static bool bind_scene(const DeviceScene *scene, Kernel *kernel, Error *error) {
    KernelArgument arguments[1 + SCENE_BUFFER_COUNT] = {VALUE_ARGUMENT(scene->constants)};
    for (int i = 0; i < SCENE_BUFFER_COUNT; i++)
        arguments[1 + i] = BUFFER_ARGUMENT(scene->buffers[i]);
    return kernel_set_arguments(kernel, FIRST_SCENE_PARAMETER, arguments, COUNT_OF(arguments),
                                error);
}

bool tracer_create(const DeviceScene *scene, EntryPoint entry, Tracer *tracer, Error *error) {
    *tracer = (Tracer){.scene = scene};
    char options[512];
    write_options(scene, entry, options, sizeof options);
    const char *source = entry.source ? entry.source : cltrace_kernel_source;
    return program_get(scene->device, source, options, &tracer->program, error) &&
           kernel_get(tracer->program, entry.name, &tracer->kernel, error) &&
           buffer_create(scene->device, sizeof(Counters), "counters", &tracer->counters, error) &&
           buffer_clear(scene->device, tracer->counters, sizeof(Counters), error) &&
           tracer_warm_up(tracer, tracer->kernel, error);
}

void tracer_free(Tracer *tracer) {
    if (tracer->scene)
        buffer_free(tracer->scene->device, &tracer->counters);
}

// Enough work-items to keep the device full. Those that start after the queue is empty just end.
static uint64_t resident_items(const DeviceScene *scene) {
    const DeviceInfo *info = device_info(scene->device);
    const uint64_t per_unit = info->kind == DEVICE_CPU ? 4 * scene->layout.group_size : 2048;
    return info->compute_units * per_unit;
}

bool tracer_launch(const Tracer *tracer, Kernel *kernel, Batch batch, Buffer input, Buffer output,
                   Launch **launch, Error *error) {
    const DeviceScene *scene = tracer->scene;
    const Layout *layout = &scene->layout;
    const uint64_t jobs = (uint64_t)batch.count * batch.sample_count;
    uint64_t items = resident_items(scene);
    batch.is_fixed = layout->schedule != SCHEDULE_QUEUE;
    if (batch.is_fixed) {
        batch.claim = layout->schedule == SCHEDULE_PIXEL ? batch.sample_count : FIXED_CLAIM;
        items = UINT64_MAX;
    } else if (layout->profile == PROFILE_CPU) {
        // A core takes many jobs at once, which keeps it off the shared counter.
        batch.claim = (uint32_t)count_min(256, 64 + jobs / (16 * items) / 64 * 64);
    } else {
        batch.claim = 1;
    }
    items = count_min(items, divide_up(jobs, batch.claim));
    const KernelArgument arguments[] = {VALUE_ARGUMENT(batch), BUFFER_ARGUMENT(tracer->counters),
                                        BUFFER_ARGUMENT(input), BUFFER_ARGUMENT(output)};
    // Tracers of one program share its kernel, so the scene is bound anew each time.
    if (kernel == tracer->kernel && !bind_scene(scene, kernel, error))
        return false;
    const size_t group_size = count_min(layout->group_size, kernel_max_group_size(kernel));
    _Static_assert(offsetof(Counters, next_job) == 0, "the first word is cleared");
    return buffer_clear(scene->device, tracer->counters, sizeof(uint32_t), error) &&
           kernel_set_arguments(kernel, 0, arguments, COUNT_OF(arguments), error) &&
           kernel_launch(scene->device, kernel, items, group_size, launch, error);
}

bool tracer_warm_up(const Tracer *tracer, Kernel *kernel, Error *error) {
    const Buffer none = tracer->counters; // any buffer will do
    Launch *launch = NULL;
    double seconds = 0;
    return tracer_launch(tracer, kernel, (Batch){.sample_count = 1}, none, none, &launch, error) &&
           launch_wait(tracer->scene->device, launch, &seconds, error);
}

Pacer tracer_pacer(const Tracer *tracer, uint64_t max_jobs) {
    // The first launch gives each lane about one job, which is as short as a launch can be.
    const DeviceInfo *info = device_info(tracer->scene->device);
    const uint64_t first_jobs =
        (uint64_t)info->compute_units * (info->kind == DEVICE_CPU ? 512 : 1024);
    return pacer_start(tracer->scene->device, first_jobs,
                       count_min(max_jobs, tracer->scene->layout.max_launch_jobs));
}

bool tracer_run(const Tracer *tracer, Batch whole, Buffer input, Buffer output, Error *error) {
    Pacer pacer = tracer_pacer(tracer, UINT32_MAX);
    bool ok = true;
    for (uint32_t first = 0; ok && first < whole.count;) {
        const Batch batch = {first, (uint32_t)count_min(pacer.size, whole.count - first),
                             .sample_count = 1, .stops_at_any = whole.stops_at_any};
        Launch *launch = NULL;
        ok = tracer_launch(tracer, tracer->kernel, batch, input, output, &launch, error) &&
             pacer_submit(&pacer, launch, batch.count, error);
        first += batch.count;
    }
    Error later_error;
    return pacer_finish(&pacer, ok ? error : &later_error) && ok;
}
