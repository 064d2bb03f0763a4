// Several devices on one image, compiling, and the self-test. This program stands in for some
// OpenCL functions, so that it can make a device slow, wrong or broken.
#include "base/clock.h"
#include "render/tracer.h"
#include "support/api.h"
#include "support/command.h"
#include "support/files.h"
#include "support/interposing.h"

#include <stdatomic.h>
#include <time.h>

// The first device to launch anything is the victim.
static _Atomic(cl_context) victim;
static atomic_int victims_launches, other_launches;
static atomic_int fails_from, all_fail_from;
static long delay;

static cl_context context_of(cl_command_queue queue) {
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(void *), &context, NULL);
    return context;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
    cl_context none = NULL;
    atomic_compare_exchange_strong(&victim, &none, context_of(command_queue));
    const bool is_victim = victim == context_of(command_queue);
    const int number = is_victim ? ++victims_launches : ++other_launches;
    if ((is_victim && fails_from && number >= fails_from) ||
        (all_fail_from && number >= all_fail_from))
        return CL_OUT_OF_RESOURCES;
    nanosleep(&(struct timespec){.tv_nsec = is_victim ? delay : 0}, NULL);
    FIND_REAL(clEnqueueNDRangeKernel);
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

static atomic_int builds;

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data) {
    builds++;
    FIND_REAL(clBuildProgram);
    return real(program, num_devices, device_list, options, pfn_notify, user_data);
}

static cl_ulong small_memory;
static bool poses_as_gpu; // the first device that is asked

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    static cl_device_id first;
    FIND_REAL(clGetDeviceInfo);
    const cl_int status =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (small_memory && param_name == CL_DEVICE_GLOBAL_MEM_SIZE)
        *(cl_ulong *)param_value = small_memory;
    if (poses_as_gpu && param_name == CL_DEVICE_TYPE) {
        first = first ? first : device;
        *(cl_device_type *)param_value = device == first ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    }
    return status;
}

static bool dims_sky, loses_plane, loses_alpha_test, loses_capacity;

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    Constants constants;
    if (arg_size == sizeof constants) {
        arg_value = memcpy(&constants, arg_value, arg_size);
        constants.sky.strength *= dims_sky ? 0.95F : 1;
        constants.plane_count *= !loses_plane;
        constants.alpha_test *= !loses_alpha_test;
    }
    if (loses_capacity && arg_index == TRACER_PARAMETERS + 1)
        arg_value = memset(&constants, 0, arg_size);
    FIND_REAL(clSetKernelArg);
    return real(kernel, arg_index, arg_size, arg_value);
}

static bool fails_once_gathered;

// With a checkpoint, the samples are gathered after half a second.
static void fail_after_a_second(double share_done, void *first_report) {
    double *start = first_report;
    *start = *start > 0 ? *start : clock_seconds();
    if (share_done < 1 && clock_seconds() > *start + 1)
        all_fail_from = 1;
}

static cltrace_status render_on(int devices, const char *checkpoint, cltrace_image **image) {
    victim = NULL;
    victims_launches = other_launches = 0;
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_settings settings = cltrace_default_settings();
    settings.samples = 70;
    settings.max_depth = 3;
    settings.passes = 1 << CLTRACE_PASS_ID;
    settings.checkpoint = checkpoint;
    settings.progress = fails_once_gathered ? fail_after_a_second : NULL;
    settings.progress_context = &(double){0};
    const char *one = test_device_selector();
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    assert_api_ok(
        cltrace_device_open(devices == 1 ? one : format_text("%s, %s", one, one), &device, &error));
    const cltrace_status status = cltrace_render(device, scene, &settings, image, &error);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
    fails_from = all_fail_from = 0;
    delay = 0;
    fails_once_gathered = false;
    return status;
}

// Frees the image.
static void assert_as_on_one_device(cltrace_image *image) {
    static cltrace_image *expected;
    if (!expected)
        assert_api_ok(render_on(1, NULL, &expected));
    assert_same_colors(image, expected);
    const Image ids = pass_of(image, CLTRACE_PASS_ID);
    const Image expected_ids = pass_of(expected, CLTRACE_PASS_ID);
    assert_identical(&ids, &expected_ids);
    cltrace_image_free(image);
}

// While it compiles, traces depth, traces paths, and adds them up; and with tiles in its film.
TEST(the_others_take_over_from_a_device_that_fails) {
    const int moments[] = {1, 4, 5, 8, 9, 16, 17};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        cltrace_image *image = NULL;
        fails_from = moments[i];
        assert_api_ok(render_on(2, NULL, &image));
        assert_non_null(cltrace_image_warning(image));
        assert_contains(cltrace_image_warning(image), "The other devices go on");
        assert_as_on_one_device(image);
    }
}

TEST(when_all_fail_the_checkpoint_keeps_what_was_done) {
    cltrace_image *image = NULL;
    fails_once_gathered = true;
    delay = 50000000;
    assert_int_equal(render_on(1, scratch_path("saved"), &image), CLTRACE_DEVICE_FAILED);
    assert_contains(error.message, "failed to launch a kernel");
    assert_null(image);
    assert_succeeds("test -s saved");
    assert_api_ok(render_on(2, scratch_path("saved"), &image));
    assert_as_on_one_device(image);
}

TEST(a_slow_device_changes_no_pixel) {
    cltrace_image *image = NULL;
    delay = 100000000;
    assert_api_ok(render_on(2, NULL, &image));
    assert_null(cltrace_image_warning(image));
    assert_as_on_one_device(image);
}

TEST(two_pocl_devices_equal_one) {
    const Outcome outcome = assert_succeeds("export OCL_ICD_VENDORS=pocl.icd POCL_DEVICES='pthread "
                                            "pthread'; for device in 0 0,1 all; do "
                                            "cltrace --spp 20 --device $device -o $device.pfm || "
                                            "exit; done; cmp 0.pfm 0,1.pfm && cmp 0.pfm all.pfm");
    assert_contains(outcome.messages, " + ");
}

TEST(all_devices_leaves_out_cpus_beside_a_gpu) {
    cltrace_device_info infos[8];
    size_t count = 0;
    cltrace_device *device = NULL;
    poses_as_gpu = true;
    assert_api_ok(cltrace_list_devices(infos, COUNT_OF(infos), &count, &error));
    assert_api_ok(cltrace_device_open("all", &device, &error));
    poses_as_gpu = false;
    assert_true(count > 1);
    assert_string_equal(cltrace_device_name(device), infos[0].name);
    cltrace_device_close(device);
}

TEST(a_staged_form_that_makes_no_headway_fails) {
    cltrace_scene *scene = NULL;
    cltrace_device *device = NULL;
    cltrace_image *image = NULL;
    cltrace_settings settings = small_settings(1);
    settings.profile = CLTRACE_PROFILE_GPU;
    settings.schedule = CLTRACE_SCHEDULE_STAGED;
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    loses_capacity = true;
    assert_int_equal(cltrace_render(device, scene, &settings, &image, &error),
                     CLTRACE_DEVICE_FAILED);
    loses_capacity = false;
    assert_contains(error.message, "does not finish its paths");
    cltrace_device_close(device);
    cltrace_scene_free(scene);
}

static cltrace_scene *row_of_spheres(size_t count) {
    float *centers = calloc(3 * count, sizeof *centers);
    for (size_t i = 0; i < count; i++)
        centers[3 * i] = (float)i;
    cltrace_scene *scene = NULL;
    assert_api_ok(cltrace_scene_create(&scene, &error));
    assert_api_ok(cltrace_scene_add_spheres(
        scene, &(cltrace_spheres){count, {centers}, .radius = 0.5}, &error));
    free(centers);
    return scene;
}

TEST(what_one_picture_kept_makes_room_for_the_next_scene) {
    cltrace_scene *scenes[] = {row_of_spheres(9), row_of_spheres(200000)};
    cltrace_settings settings[] = {cltrace_default_settings(), small_settings(1)};
    settings[0].width = settings[0].height = 200;
    settings[0].samples = 4;
    cltrace_device *device = NULL;
    cltrace_image *image = NULL;
    assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    assert_api_ok(cltrace_render(device, scenes[1], &settings[1], &image, &error));
    small_memory = cltrace_image_stats(image).device_bytes + 50000;
    cltrace_image_free(image);
    cltrace_device_close(device);
    assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    small_memory = 0;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        assert_api_ok(cltrace_render(device, scenes[i], &settings[i], &image, &error));
        assert_null(cltrace_image_warning(image));
        cltrace_image_free(image);
        cltrace_scene_free(scenes[i]);
    }
    cltrace_device_close(device);
}

static void assert_self_test_says(cltrace_device *device, bool agrees, const char *words) {
    cltrace_self_test result;
    victim = NULL;
    victims_launches = 0;
    assert_api_ok(cltrace_device_self_test(device, NULL, &result, &error));
    dims_sky = loses_plane = loses_alpha_test = false;
    all_fail_from = 0;
    assert_that(result.agrees == agrees, "%s", result.text);
    assert_contains(result.text, words);
}

TEST(the_self_test_notices_a_wrong_device) {
    const Outcome outcome = assert_succeeds("$CLTRACE --self-test");
    assert_contains(outcome.output, "cltrace " CLTRACE_VERSION);
    assert_contains(outcome.output, "Driver: ");
    cltrace_device *device = NULL;
    assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
    dims_sky = true;
    assert_self_test_says(device, false, "not finite: WRONG");
    loses_plane = true;
    assert_self_test_says(device, false, "graze: WRONG");
    loses_alpha_test = true;
    assert_self_test_says(device, false, "an alpha mask: WRONG");
    all_fail_from = 2;
    assert_self_test_says(device, false, "failed to launch a kernel");
    cltrace_device_close(device);
}

TEST(a_compile_is_announced_only_while_the_cache_lacks_it) {
    const char *command = "OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/cold cltrace --resolution "
                          "8x8 --spp 1 -o cold.png";
    assert_contains(assert_succeeds(command).messages, "Compiling the kernels for spheres");
    assert_null(strstr(assert_succeeds(command).messages, "Compiling"));
}

static void render_text(cltrace_device *device, const char *name, const char *text) {
    cltrace_scene *scene = NULL;
    cltrace_image *image = NULL;
    const cltrace_settings settings = small_settings(1);
    assert_api_ok(cltrace_scene_load(write_text(name, text), NULL, &scene, &error));
    assert_api_ok(cltrace_render(device, scene, &settings, &image, &error));
    cltrace_image_free(image);
    cltrace_scene_free(scene);
}

static void render_mixed_files(cltrace_device *device) {
    write_text("kinds.mtl", "newmtl lamp\nKe 5 5 5\nnewmtl glass\nillum 7\nNi 1.5\nTf 1 1 1\n");
    render_text(device, "atom.xyz", "1\n\nH 0 0 0\n");
    render_text(device, "cell.xyz", "1\nLattice=\"2 0 0 0 2 0 0 0 2\"\nH 0 0 0\n");
    const char *extras[] = {"", "mtllib kinds.mtl\nusemtl lamp", "mtllib kinds.mtl\nusemtl glass",
                            "l 1 4", "p 1 2 3 4"};
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        render_text(device, "model.obj",
                    format_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n%s\nf 1 2 3\n", extras[i]));
}

TEST(mixed_files_take_three_programs_which_precompiling_builds) {
    for (int precompiles = 0; precompiles < 2; precompiles++) {
        cltrace_device *device = NULL;
        assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
        if (precompiles)
            assert_api_ok(cltrace_device_precompile(device, NULL, &error));
        builds = 0;
        render_mixed_files(device);
        assert_int_equal(builds, precompiles ? 0 : 3);
        cltrace_device_close(device);
    }
}

// So that there are several devices on any machine.
__attribute__((constructor)) static void double_pocl(void) {
    setenv("POCL_DEVICES", "pthread pthread", 1);
}

TEST_MAIN(RUN(a_compile_is_announced_only_while_the_cache_lacks_it),
          RUN(mixed_files_take_three_programs_which_precompiling_builds),
          RUN(what_one_picture_kept_makes_room_for_the_next_scene),
          RUN(a_staged_form_that_makes_no_headway_fails),
          RUN(all_devices_leaves_out_cpus_beside_a_gpu), RUN(the_self_test_notices_a_wrong_device),
          RUN(the_others_take_over_from_a_device_that_fails),
          RUN(when_all_fail_the_checkpoint_keeps_what_was_done),
          RUN(a_slow_device_changes_no_pixel), RUN(two_pocl_devices_equal_one))
