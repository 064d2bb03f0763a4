// Time and peak memory from a LAMMPS dump to a picture, as the number of atoms grows.
#include "base/random.h"
#include "common.h"
#include "import/import.h"
#include "in_child.h"
#include "render/render.h"

typedef struct {
    const char *device, *path;
} Job;

static void write_dump(const char *path, size_t count) {
    FILE *file = fopen(path, "w");
    require(file || FAIL(&bench_error, ERROR_OUTPUT, "cannot write %s", path));
    fprintf(file,
            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS pp pp pp\n"
            "0 1000\n0 1000\n0 1000\nITEM: ATOMS id type x y z\n",
            count);
    Random random = {1};
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "%zu %zu", i + 1, i % 3 + 1);
        for (int axis = 0; axis < 3; axis++) {
            const unsigned thousandths = (unsigned)(random_bits(&random) % 1000000);
            fprintf(file, " %u.%03u", thousandths / 1000, thousandths % 1000);
        }
        fputc('\n', file);
    }
    require(fclose(file) == 0 || FAIL(&bench_error, ERROR_OUTPUT, "cannot write %s", path));
}

static Cost load_and_render(const void *context) {
    const Job *job = context;
    Device *device = NULL;
    require(device_open(job->device, &device, &bench_error));
    Scene scene = scene_empty();
    const cltrace_load_options options = load_options_unset();
    const double start = clock_seconds();
    require(import_file(job->path, &options, &scene, &bench_error));
    const double loaded = clock_seconds();
    scene.settings.width = 640;
    scene.settings.height = 480;
    scene.settings.samples = 16;
    Shot shot;
    Rendering rendering;
    require(shot_resolve(&scene, NULL, &shot, &bench_error) &&
            render(device, &scene, &shot, (Layout){0}, &rendering, &bench_error));
    return (Cost){.load_seconds = loaded - start,
                  .build_seconds = clock_seconds() - loaded - rendering.render_seconds,
                  .render_seconds = rendering.render_seconds};
}

int main(int argument_count, char **arguments) {
    require(argument_count == 3 ||
            FAIL(&bench_error, ERROR_ARGUMENT, "Usage: %s DEVICE SCRATCH.dump", arguments[0]));
    const Job job = {arguments[1], arguments[2]};
    printf(
        "A LAMMPS dump to a picture of 640x480, 16 samples:\n\n| Atoms | Load, s | Million atoms "
        "a second | Build, s | Render, s | Peak MB | Bytes an atom |\n"
        "|---|---|---|---|---|---|---|\n");
    const size_t counts[] = {1000000, 10000000, 50000000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        write_dump(job.path, counts[i]);
        if (i == 0)
            cost_in_child(load_and_render, &job); // compiles the kernels
        const Cost cost = cost_in_child(load_and_render, &job);
        const double count = (double)counts[i];
        printf("| %zu | %.2f | %.1f | %.2f | %.2f | %.0f | %.0f |\n", counts[i], cost.load_seconds,
               count / cost.load_seconds / 1e6, cost.build_seconds, cost.render_seconds,
               cost.peak_bytes / 1e6, cost.peak_bytes / count);
    }
    return remove(job.path);
}
