// What edits cost a renderer that is kept, as shares of its first build, through the public API.
//   cltrace-edits [DEVICE]
#include "base/array.h"
#include "base/random.h"
#include "common.h"

#include <cltrace/cltrace.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000000, CALLS = 100000, TURNS = 7 };
#define RADIUS 0.4

static cltrace_error failure;
static cltrace_device *device;
static float (*centers)[3];

static void must(bool failed) {
    if (failed) {
        fprintf(stderr, "%s\n", failure.message);
        exit(1);
    }
}

typedef struct {
    cltrace_scene *scene;
    cltrace_renderer *renderer;
    cltrace_settings settings;
} Job;

// Returns the seconds of adding and building.
static double start(Job *job, size_t calls, size_t each) {
    *job = (Job){.settings = cltrace_default_settings()};
    job->settings.width = 640;
    job->settings.height = 480;
    job->settings.samples = 8;
    const double begin = clock_seconds();
    must(cltrace_scene_create(&job->scene, &failure));
    for (size_t i = 0; i < calls; i++)
        must(cltrace_scene_add_spheres(
            job->scene, &(cltrace_spheres){each, {centers + i * each}, .radius = RADIUS},
            &failure));
    must(cltrace_renderer_create(device, job->scene, &job->renderer, &failure) ||
         cltrace_renderer_prepare(job->renderer, &job->settings, &failure));
    return clock_seconds() - begin;
}

static void finish(Job *job) {
    cltrace_renderer_free(job->renderer);
    cltrace_scene_free(job->scene);
}

static double build_seconds(size_t calls, size_t each) {
    double seconds[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        Job job;
        seconds[turn] = start(&job, calls, each);
        finish(&job);
    }
    return median(seconds, TURNS);
}

static void shake(Random *random, double reach) {
    for (size_t i = 0; i < 3UL * COUNT; i++)
        centers[i / 3][i % 3] += (float)random_between(random, -reach, reach);
}

static const char *const edits[] = {"A framed view from another side",
                                    "A placed camera",
                                    "The sky",
                                    "A light",
                                    "A material",
                                    "Every sphere, by up to a fiftieth of its radius"};

static bool edit(Job *job, size_t which, int turn) {
    const double level[] = {0.1 * turn, 1, 1};
    const cltrace_light lamp = {CLTRACE_POINT, {turn, 99, 0}, .color = {1, 1, 1}};
    cltrace_material material = cltrace_default_material(CLTRACE_DIFFUSE);
    material.color[0] = level[0];
    job->settings.view = which == 0 ? (cltrace_view)(1 + turn) : CLTRACE_VIEW_DEFAULT;
    if (which == 1)
        memcpy(job->settings.from, (double[]){turn, 80, 200}, sizeof job->settings.from);
    return which == 2   ? cltrace_scene_set_sky(job->scene, level, level, &failure)
           : which == 3 ? cltrace_scene_add_light(job->scene, &lamp, &failure)
           : which == 4
               ? cltrace_scene_set_material(job->scene, 0, &material, &failure)
               : which == 5 && cltrace_scene_set_spheres(
                                   job->scene, 1, &(cltrace_spheres){COUNT, {centers}}, &failure);
}

static double render_seconds(cltrace_renderer *renderer, const cltrace_settings *settings) {
    cltrace_image *image = NULL;
    must(cltrace_renderer_render(renderer, settings, &image, &failure));
    const double seconds = cltrace_image_stats(image).seconds.render;
    cltrace_image_free(image);
    return seconds;
}

static double render_ratio(const Job *job) {
    cltrace_renderer *fresh = NULL;
    must(cltrace_renderer_create(device, job->scene, &fresh, &failure));
    double ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++)
        ratios[turn] =
            render_seconds(job->renderer, &job->settings) / render_seconds(fresh, &job->settings);
    cltrace_renderer_free(fresh);
    return median(ratios, TURNS);
}

int main(int argument_count, char **arguments) {
    must(cltrace_device_open(argument_count > 1 ? arguments[1] : NULL, &device, &failure));
    centers = allocate(COUNT, sizeof *centers);
    Random random = {1};
    shake(&random, 50);
    const double first = build_seconds(1, COUNT);
    printf("Adding and building a million spheres takes %.0f ms.\n\n| Change | ms | Share "
           "|\n|---|---|---|\n",
           1e3 * first);
    Job job;
    start(&job, 1, COUNT);
    for (size_t which = 0; which < COUNT_OF(edits); which++) {
        double seconds[TURNS];
        for (int turn = 0; turn < TURNS; turn++) {
            shake(&random, which == 5 ? RADIUS / 50 : 0);
            const double begin = clock_seconds();
            must(edit(&job, which, turn) ||
                 cltrace_renderer_prepare(job.renderer, &job.settings, &failure));
            seconds[turn] = clock_seconds() - begin;
        }
        printf("| %s | %.2f | %.2f%% |\n", edits[which], 1e3 * median(seconds, TURNS),
               100 * median(seconds, TURNS) / first);
    }
    printf("\n| Further steps of up to half a radius | Share of the first build | Render "
           "time over a new tree's |\n|---|---|---|\n");
    for (int step = 1; step <= 12; step++) {
        shake(&random, RADIUS / 2);
        const double begin = clock_seconds();
        must(edit(&job, 5, 0) || cltrace_renderer_prepare(job.renderer, &job.settings, &failure));
        const double share = (clock_seconds() - begin) / first;
        printf("| %d | %.0f%% | %.2f |\n", step, 100 * share, render_ratio(&job));
    }
    finish(&job);
    const double one = build_seconds(1, CALLS);
    printf("\n100,000 spheres take %.0f ms in one call, and %.1f times that in a call each.\n",
           1e3 * one, build_seconds(CALLS, 1) / one);
    cltrace_device_close(device);
    free(centers);
    return 0;
}
