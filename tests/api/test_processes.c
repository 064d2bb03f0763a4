// The library in a forked child, and the command under a limit on memory.
#include "support/api.h"
#include "support/command.h"
#include "support/files.h"

#include <sys/wait.h>
#include <unistd.h>

static bool refuses(cltrace_status status) {
    return status == CLTRACE_DEVICE_FAILED && strstr(error.message, "forked");
}

static bool child_behaves(cltrace_device *device, const cltrace_scene *scene,
                          cltrace_renderer *renderer, const cltrace_settings *settings) {
    cltrace_image *image = NULL;
    cltrace_device *own = NULL;
    cltrace_self_test report;
    const cltrace_ray ray = {.direction = {0, 0, 1}};
    cltrace_hit hit;
    const bool refuses_all =
        refuses(cltrace_render(device, scene, settings, &image, &error)) &&
        refuses(cltrace_renderer_render(renderer, settings, &image, &error)) &&
        refuses(cltrace_renderer_trace(renderer, &ray, 1, CLTRACE_ANY_HIT, &hit, &error)) &&
        refuses(cltrace_device_self_test(device, NULL, &report, &error)) &&
        refuses(cltrace_device_open(NULL, &own, &error));
    cltrace_renderer_free(renderer);
    cltrace_device_close(device);
    // These use OpenMP's threads.
    return refuses_all && !cltrace_device_open("reference", &own, NULL) &&
           !cltrace_render(own, scene, settings, &image, NULL) &&
           !cltrace_image_write(image, CLTRACE_PASS_COLOR, scratch_path("child.png"), NULL);
}

TEST(a_child_forked_after_a_render_gets_an_error) {
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_renderer *renderer = NULL;
    cltrace_image *image = NULL;
    cltrace_settings settings = cltrace_default_settings();
    settings.width = settings.height = 64;
    settings.samples = 1;
    assert_false(cltrace_scene_demo(&scene, NULL) ||
                 cltrace_device_open(test_device_selector(), &device, NULL) ||
                 cltrace_renderer_create(device, scene, &renderer, NULL) ||
                 cltrace_renderer_render(renderer, &settings, &image, NULL) ||
                 cltrace_image_write(image, CLTRACE_PASS_COLOR, scratch_path("parent.png"), NULL));
    cltrace_image_free(image);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!child_behaves(device, scene, renderer, &settings));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_false(cltrace_renderer_render(renderer, &settings, &image, NULL));
    cltrace_image_free(image);
    cltrace_renderer_free(renderer);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
}

// The limits run from too little for the scene, over too little for its buffers, to enough.
TEST(too_little_memory_is_an_error_and_no_crash) {
#define CRYSTAL "$CLTRACE -q one.xyz --replicate 100x100x100 --resolution 8x8 --spp 1"
    write_text("one.xyz", "1\nLattice=\"2 0 0 0 2 0 0 0 2\"\nFe 0 0 0\n");
    assert_succeeds(CRYSTAL);
    int megabytes = 60;
    for (;; megabytes += megabytes / 12) {
        const Outcome outcome = run_shell("prlimit --data=%d000000 " CRYSTAL, megabytes);
        if (outcome.status == 0)
            break;
        assert_that(outcome.status == 1 && megabytes < 50000, "status %d at %d MB: %s",
                    outcome.status, megabytes, outcome.messages);
    }
    assert_true(megabytes > 60);
}

TEST_MAIN(RUN(a_child_forked_after_a_render_gets_an_error),
          RUN(too_little_memory_is_an_error_and_no_crash))
