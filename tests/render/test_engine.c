// What crosses between host and device, and what lasts from picture to picture. This program stands
// in for some OpenCL functions, to count their calls.
#include "support/api.h"
#include "support/files.h"
#include "support/interposing.h"
#include "support/scenes.h"

#include <stdatomic.h>
#include <time.h>

static atomic_long bytes_read, objects_made, launches;

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    FIND_REAL(clEnqueueReadBuffer);
    bytes_read += (long)size;
    return real(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    FIND_REAL(clEnqueueNDRangeKernel);
    launches++;
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    FIND_REAL(clCreateBuffer);
    objects_made++;
    return real(context, flags, size, host_ptr, errcode_ret);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    FIND_REAL(clCreateKernel);
    objects_made++;
    return real(program, kernel_name, errcode_ret);
}

static cltrace_image *render_demo(const cltrace_settings *settings) {
    static cltrace_renderer *renderer;
    static cltrace_scene *scene;
    static cltrace_device *device;
    if (!renderer) {
        assert_api_ok(cltrace_scene_demo(&scene, &error));
        assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
        assert_api_ok(cltrace_renderer_create(device, scene, &renderer, &error));
    }
    cltrace_image *image = NULL;
    bytes_read = objects_made = 0;
    assert_api_ok(cltrace_renderer_render(renderer, settings, &image, &error));
    return image;
}

static bool look_at_warning(const cltrace_image *so_far, void *context) {
    (void)context;
    return !cltrace_image_warning(so_far);
}

TEST(a_pixel_is_read_back_once_and_a_second_picture_makes_nothing_new) {
    for (uint32_t samples = 600; samples > 0; samples /= 10) {
        cltrace_settings settings = small_settings(samples);
        settings.keep_going = look_at_warning;
        cltrace_image_free(render_demo(&settings));
        assert_int_equal(bytes_read / ((long)settings.width * settings.height), 3 * sizeof(float));
        assert_true(samples == 600 || objects_made == 0);
    }
}

// Ends the render once the device has been seen to go on, which it must without this call's return.
static bool await_launches(const cltrace_image *so_far, void *looks) {
    if (*(bool *)looks)
        cltrace_image_pixels(so_far, CLTRACE_PASS_COLOR);
    for (const long before = launches; launches < before + 8;)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    return false;
}

TEST(the_device_goes_on_during_a_callback) {
    for (int looks = 0; looks < 2; looks++) {
        cltrace_settings settings = small_settings(1000000000);
        settings.keep_going = await_launches;
        settings.progress_context = &(bool){looks};
        cltrace_image *image = render_demo(&settings);
        assert_true(cltrace_image_stats(image).was_stopped);
        assert_true(cltrace_image_stats(image).samples > 0);
        cltrace_image_free(image);
    }
}

static bool check_film_is_still(const cltrace_image *so_far, void *looks) {
    const Image color = pass_of(so_far, CLTRACE_PASS_COLOR);
    const double before = image_mean(&color);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    assert_near(image_mean(&color), before, 0);
    assert_int_equal(color.width, 37);
    ++*(int *)looks;
    return true;
}

TEST(looking_at_the_image_so_far_changes_no_bit) {
    for (int adapts = 0; adapts < 2; adapts++) {
        cltrace_settings settings = small_settings(1500);
        settings.noise = adapts ? 0.01 : NAN;
        settings.passes = 1 << CLTRACE_PASS_ALBEDO;
        memcpy(settings.crop, (uint32_t[]){3, 2, 37, 20}, sizeof settings.crop);
        cltrace_image *expected = render_demo(&settings);
        int looks = 0;
        settings.keep_going = check_film_is_still;
        settings.progress_context = &looks;
        cltrace_image *found = render_demo(&settings);
        assert_true(looks > 1);
        assert_same_colors(found, expected);
        cltrace_image_free(found);
        cltrace_image_free(expected);
    }
}

// As an older checkpoint may be: some pixels of a tile are a block ahead of the others.
TEST(an_uneven_film_is_finished_to_the_same_bits) {
    Scene scene = sampler_scene();
    Device *device = test_device();
    for (int adapts = 0; adapts < 2; adapts++) {
        Shot shot = shot_of(&scene, 40, 24, 96);
        shot.settings.noise = 0.05 * adapts;
        Rendering film = render_with(&scene, &shot, (Layout){0});
        shot.settings.samples = 128;
        Rendering ahead = render_with(&scene, &shot, (Layout){0});
        shot.settings.samples = 256;
        Rendering expected = render_with(&scene, &shot, (Layout){0});
        for (uint32_t i = 0; i < rendering_size(&film); i++) {
            if (i % 3 && !(ahead.counts[i] & PIXEL_IS_DONE))
                continue;
            film.counts[i] = ahead.counts[i];
            for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
                const size_t channels = layer_channels(layer, film.contents);
                for (size_t at = i * channels; at < (i + 1) * channels; at++)
                    film.layers[layer].values[at] = ahead.layers[layer].values[at];
            }
        }
        film.end_sample = shot.settings.samples;
        film.is_resumed = true;
        Engine *engine = NULL;
        DeviceScene packed;
        assert_ok(engine_create(&device, 1, &engine, &test_error) &&
                  device_scene_create(device, &scene, &shot, (Layout){0}, &packed, &test_error) &&
                  engine_render(engine, &packed, 1, &shot, (Progress){0}, &film, &test_error));
        assert_identical(&film.color, &expected.color);
        assert_memory_equal(film.counts, expected.counts,
                            rendering_size(&film) * sizeof *film.counts);
        device_scene_free(&packed);
        engine_free(engine);
        rendering_free(&film);
        rendering_free(&ahead);
        rendering_free(&expected);
    }
    scene_free(&scene);
}

TEST_MAIN(RUN(a_pixel_is_read_back_once_and_a_second_picture_makes_nothing_new),
          RUN(the_device_goes_on_during_a_callback),
          RUN(looking_at_the_image_so_far_changes_no_bit),
          RUN(an_uneven_film_is_finished_to_the_same_bits))
