// What each short cut of the walk on a CPU gains: whole renders without it and with it, in turns.
//   cltrace-short_cuts DEVICE DATA    from the project's folder
#include "common.h"
#include "render/render.h"
#include "workloads.h"

static double render_seconds(Device *device, const Workload *workload, unsigned left_out) {
    Shot shot = workload->shot;
    shot.settings.width = 640;
    shot.settings.height = 360;
    shot.settings.samples = 16;
    Rendering rendering;
    require(render(device, &workload->scene, &shot, (Layout){.left_out = left_out}, &rendering,
                   &bench_error));
    const double seconds = rendering.render_seconds;
    rendering_free(&rendering);
    return seconds;
}

int main(int argument_count, char **arguments) {
    require(argument_count == 3 ||
            FAIL(&bench_error, ERROR_ARGUMENT, "give a device and the data"));
    static const struct {
        const char *name, *scene;
        unsigned short_cut;
    } trials[] = {{"Beams", "demo", SHORT_CUT_BEAMS},
                  {"Beams", "1M spheres", SHORT_CUT_BEAMS},
                  {"Beams", "chess set", SHORT_CUT_BEAMS},
                  {"Beams", "apartment", SHORT_CUT_BEAMS},
                  {"No tree for a few shapes", "Cornell box", SHORT_CUT_FEW_SHAPES},
                  {"The loose sphere", "demo", SHORT_CUT_LOOSE_SPHERE}};
    Device *device = NULL;
    require(device_open(arguments[1], &device, &bench_error));
    puts("| Short cut | Scene | Time without it | Range |\n|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        Workload workload = workload_named(trials[i].scene, arguments[2]);
        double ratios[RUNS];
        for (int run = 0; run < RUNS; run++) {
            ratios[run] = render_seconds(device, &workload, trials[i].short_cut);
            ratios[run] /= render_seconds(device, &workload, 0);
        }
        const double middle = median(ratios, RUNS);
        printf("| %s | %s | %.2fx | %.2f to %.2f |\n", trials[i].name, trials[i].scene, middle,
               ratios[0], ratios[RUNS - 1]);
        scene_free(&workload.scene);
    }
    device_close(device);
    return 0;
}
