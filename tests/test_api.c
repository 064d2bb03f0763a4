// The library as a C program sees it.
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#include <cltrace/cltrace.h>
#include <locale.h>

static cltrace_error error;
#define assert_api_ok(call) assert_that((call) == CLTRACE_OK, "%s", error.message)

static void record_progress(double share_done, void *last) {
    assert_true(share_done >= *(double *)last);
    *(double *)last = share_done;
}

TEST(the_demo_renders_on_the_device_and_the_reference) {
    cltrace_scene *scene = NULL;
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    const char *selectors[] = {test_device_selector(), "reference"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        cltrace_device *device = NULL;
        cltrace_image *image = NULL;
        double progress = 0;
        cltrace_settings settings = cltrace_default_settings();
        settings.samples = 1;
        settings.passes = 1 << CLTRACE_PASS_ID;
        settings.progress = record_progress;
        settings.progress_context = &progress;
        assert_api_ok(cltrace_device_open(selectors[i], &device, &error));
        assert_api_ok(cltrace_render(device, scene, &settings, &image, &error));
        assert_near(progress, 1, 0);
        const cltrace_pixels ids = cltrace_image_pixels(image, CLTRACE_PASS_ID);
        assert_true(ids.width == 300 && ids.height == 169 && ids.channels == 1);
        assert_near(ids.values[0], 0, 0);
        assert_near(ids.values[50 * 300 + 190], 486, 0);
        assert_true(cltrace_image_stats(image).rays > 2L * 300 * 169);
        cltrace_image_free(image);
        cltrace_device_close(device);
    }
    cltrace_scene_free(scene);
}

TEST(wrong_arguments_return_errors) {
    cltrace_scene *scene = NULL;
    assert_int_equal(cltrace_scene_load(NULL, NULL, &scene, &error), CLTRACE_BAD_ARGUMENT);
    assert_int_equal(cltrace_scene_load("absent.json", NULL, &scene, NULL), CLTRACE_BAD_INPUT);
    assert_null(scene);
    assert_int_equal(cltrace_render(NULL, NULL, NULL, NULL, &error), CLTRACE_BAD_ARGUMENT);
    assert_int_equal(cltrace_image_write(NULL, CLTRACE_PASS_COLOR, "a.png", &error),
                     CLTRACE_BAD_ARGUMENT);
    cltrace_settings settings = cltrace_default_settings();
    settings.from[1] = 1;
    assert_int_equal(cltrace_check_settings(&settings, &error), CLTRACE_BAD_ARGUMENT);
    assert_contains(error.message, "three numbers");
}

TEST(a_german_locale_changes_no_number) {
    const char *paths[] = {
        write_text("half.xyz", "1\n\nC 0.5 0 0\n"),
        write_text("half.pdb", "ATOM      1  C   VAL A   1       0.500   0.000   0.000"),
        write_json("half.json",
                   "{'objects': [{'type': 'sphere', 'center': [0.5, 0, 0], 'radius': 1.7}]}"),
    };
    use_german_locale();
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        cltrace_scene *scene = NULL;
        assert_api_ok(cltrace_scene_load(paths[i], NULL, &scene, &error));
        assert_api_ok(cltrace_scene_write_info(scene, scratch_path("info.json"), &error));
        assert_contains(read_file(scratch_path("info.json"), NULL), " 2.2,\n");
        cltrace_scene_free(scene);
    }
    Scene scene = load_scene(paths[2]);
    const Shot shot = shot_of(&scene, 16, 16, 4);
    Image german = render_color(&scene, &shot);
    setlocale(LC_ALL, "C");
    Image plain = render_color(&scene, &shot);
    assert_identical(&german, &plain);
    image_free(&german);
    image_free(&plain);
    scene_free(&scene);
}

TEST_MAIN(RUN(the_demo_renders_on_the_device_and_the_reference), RUN(wrong_arguments_return_errors),
          RUN(a_german_locale_changes_no_number))
