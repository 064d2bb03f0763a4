// The library as a C program sees it.
#include "support/api.h"
#include "support/files.h"

#include <locale.h>
#include <pthread.h>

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

static bool stop_once_lit(const cltrace_image *so_far, void *calls) {
    const Image color = pass_of(so_far, CLTRACE_PASS_COLOR);
    ++*(int *)calls;
    assert_int_equal(color.width, 48);
    return *(int *)calls < 3 || image_mean(&color) < 0.3;
}

TEST(a_callback_sees_the_image_grow_and_can_stop_it) {
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_image *image = NULL;
    int calls = 0;
    cltrace_settings settings = small_settings(1000000000);
    settings.keep_going = stop_once_lit;
    settings.progress_context = &calls;
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    assert_api_ok(cltrace_render(device, scene, &settings, &image, &error));
    assert_true(cltrace_image_stats(image).was_stopped && calls >= 3);
    const Image color = pass_of(image, CLTRACE_PASS_COLOR);
    assert_near(image_mean(&color), 0.37, 0.07);
    cltrace_image_free(image);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
}

typedef struct {
    const cltrace_scene *scene;
    cltrace_image *image;
    cltrace_error error;
} Context;

static void *render_in_own_context(void *given) {
    Context *context = given;
    const cltrace_settings settings = small_settings(32);
    cltrace_device *device = NULL;
    if (!cltrace_device_open(test_device_selector(), &device, &context->error))
        cltrace_render(device, context->scene, &settings, &context->image, &context->error);
    cltrace_device_close(device);
    return NULL;
}

// It runs first, so that the two threads also race to start OpenCL.
TEST(two_threads_render_at_once) {
    cltrace_scene *scene = NULL;
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    Context contexts[3] = {{scene}, {scene}, {scene}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, render_in_own_context, &contexts[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    render_in_own_context(&contexts[2]);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(contexts[i].error.message, "");
        assert_same_colors(contexts[i].image, contexts[2].image);
        cltrace_image_free(contexts[i].image);
    }
    cltrace_scene_free(scene);
}

TEST(every_function_refuses_null) {
    const cltrace_status statuses[] = {
        cltrace_scene_demo(NULL, &error),
        cltrace_scene_create(NULL, &error),
        cltrace_scene_load_environment(NULL, NULL, &error),
        cltrace_scene_share_environment(NULL, NULL, &error),
        cltrace_scene_write_info(NULL, NULL, &error),
        cltrace_scene_add_material(NULL, NULL, NULL, &error),
        cltrace_scene_add_spheres(NULL, NULL, &error),
        cltrace_scene_add_mesh(NULL, NULL, &error),
        cltrace_scene_add_plane(NULL, NULL, NULL, 0, &error),
        cltrace_scene_add_light(NULL, NULL, &error),
        cltrace_scene_set_sky(NULL, NULL, NULL, &error),
        cltrace_scene_get_material(NULL, 0, NULL, &error),
        cltrace_scene_set_material(NULL, 0, NULL, &error),
        cltrace_scene_remove_material(NULL, 0, &error),
        cltrace_scene_set_texture(NULL, 0, NULL, NULL, &error),
        cltrace_scene_set_spheres(NULL, 1, NULL, &error),
        cltrace_scene_add_cylinders(NULL, NULL, &error),
        cltrace_scene_set_cylinders(NULL, 1, NULL, &error),
        cltrace_scene_add_quads(NULL, NULL, &error),
        cltrace_scene_set_quads(NULL, 1, NULL, &error),
        cltrace_scene_set_mesh(NULL, 1, NULL, &error),
        cltrace_scene_add_file(NULL, NULL, NULL, NULL, &error),
        cltrace_scene_move_object(NULL, 1, NULL, &error),
        cltrace_scene_set_object_material(NULL, 1, 0, &error),
        cltrace_scene_name_object(NULL, 1, NULL, &error),
        cltrace_scene_remove_object(NULL, 1, &error),
        cltrace_scene_get_light(NULL, 0, NULL, &error),
        cltrace_scene_set_light(NULL, 0, NULL, &error),
        cltrace_scene_remove_light(NULL, 0, &error),
        cltrace_scene_set_environment_map(NULL, (cltrace_array){0}, 1, 1, &error),
        cltrace_scene_resolve(NULL, NULL, &error),
        cltrace_renderer_step(NULL, NULL, 0, NULL, &error),
        cltrace_renderer_prepare(NULL, NULL, &error),
        cltrace_renderer_trace_arrays(NULL, NULL, CLTRACE_ANY_HIT, NULL, &error),
        cltrace_image_bytes(NULL, NULL, 0, &error),
        cltrace_sequence_open(NULL, NULL, 1, NULL, &error),
        cltrace_sequence_next(NULL, NULL, &error),
        cltrace_list_devices(NULL, 1, NULL, &error),
        cltrace_device_open(NULL, NULL, &error),
        cltrace_settings_read_camera(NULL, NULL, &error),
        cltrace_check_settings(NULL, &error),
        cltrace_renderer_create(NULL, NULL, NULL, &error),
        cltrace_renderer_render(NULL, NULL, NULL, &error),
        cltrace_renderer_trace(NULL, NULL, 1, CLTRACE_ANY_HIT, NULL, &error),
        cltrace_image_write_camera(NULL, NULL, NULL, &error),
        cltrace_image_merge((const char *[]){NULL}, 1, NULL, &(cltrace_image *){NULL}, &error),
        cltrace_image_pack(NULL, NULL, NULL, &error),
        cltrace_image_add_packed(NULL, NULL, 0, &error),
        cltrace_denoiser_open(NULL, &error),
        cltrace_denoise(NULL, NULL, &error),
        cltrace_guard_create(NULL, 1, NULL, NULL, &error),
        cltrace_guard_check(NULL, NULL, &error),
        cltrace_guard_write_picture(NULL, NULL, NULL, NULL, &error),
        cltrace_guard_reserve(NULL, NULL, NULL),
        cltrace_stats_write(NULL, NULL, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], CLTRACE_BAD_ARGUMENT);
    assert_null(cltrace_image_pixels(NULL, CLTRACE_PASS_COLOR).values);
    assert_null(cltrace_image_warning(NULL));
    cltrace_renderer_free(NULL);
    cltrace_denoiser_close(NULL);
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

TEST_MAIN(RUN(two_threads_render_at_once), RUN(a_callback_sees_the_image_grow_and_can_stop_it),
          RUN(every_function_refuses_null), RUN(the_demo_renders_on_the_device_and_the_reference),
          RUN(wrong_arguments_return_errors), RUN(a_german_locale_changes_no_number))
