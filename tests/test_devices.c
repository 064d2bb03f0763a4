// Several devices on one image, and the self-test. This program stands in for some OpenCL
// functions, so that it can make a device slow, wrong or broken.
#include "shared.h"
#include "support/api.h"
#include "support/command.h"
#include "support/files.h"
#include "support/interposing.h"

#include <stdatomic.h>
#include <time.h>

// The first device to launch anything is the victim.
static _Atomic(cl_context) victim;
static atomic_int victims_launches, other_launches;
static int fails_from, all_fail_from;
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

static bool loses_memory; // when its launches fail

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    if (loses_memory && victims_launches >= fails_from && context_of(command_queue) == victim)
        return CL_OUT_OF_RESOURCES;
    FIND_REAL(clEnqueueReadBuffer);
    return real(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

static bool poses_as_gpu; // the first device that is asked

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    static cl_device_id first;
    FIND_REAL(clGetDeviceInfo);
    const cl_int status =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (poses_as_gpu && param_name == CL_DEVICE_TYPE) {
        first = first ? first : device;
        *(cl_device_type *)param_value = device == first ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    }
    return status;
}

static bool dims_sky, loses_plane, loses_holes;

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    Constants constants;
    if (arg_size == sizeof constants) {
        arg_value = memcpy(&constants, arg_value, arg_size);
        constants.sky.strength *= dims_sky ? 0.95F : 1;
        constants.plane_count *= !loses_plane;
        constants.has_hidden_parts *= !loses_holes;
    }
    FIND_REAL(clSetKernelArg);
    return real(kernel, arg_index, arg_size, arg_value);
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
    const char *one = test_device_selector();
    assert_api_ok(cltrace_scene_demo(&scene, &error));
    assert_api_ok(
        cltrace_device_open(devices == 1 ? one : format_text("%s, %s", one, one), &device, &error));
    const cltrace_status status = cltrace_render(device, scene, &settings, image, &error);
    cltrace_device_close(device);
    cltrace_scene_free(scene);
    fails_from = all_fail_from = 0;
    delay = 0;
    loses_memory = false;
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

// While it compiles, traces depth, traces paths, and adds them up; and with tiles in its film,
// which can be read or cannot.
TEST(the_others_take_over_from_a_device_that_fails) {
    const int moments[] = {1, 4, 5, 8, 9, 16, 17};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        cltrace_image *image = NULL;
        fails_from = moments[i];
        loses_memory = i % 2;
        assert_api_ok(render_on(2, NULL, &image));
        assert_non_null(cltrace_image_warning(image));
        assert_contains(cltrace_image_warning(image), "The other devices go on");
        assert_as_on_one_device(image);
    }
}

TEST(when_all_fail_the_checkpoint_keeps_what_was_done) {
    cltrace_image *image = NULL;
    all_fail_from = 14;
    assert_int_equal(render_on(1, scratch_path("saved"), &image), CLTRACE_DEVICE_FAILED);
    assert_contains(error.message, "failed to launch a kernel");
    assert_null(image);
    assert_succeeds("test -s saved");
    assert_api_ok(render_on(2, scratch_path("saved"), &image));
    assert_as_on_one_device(image);
}

TEST(a_slow_device_gets_less_of_the_work) {
    cltrace_image *image = NULL;
    delay = 100000000;
    assert_api_ok(render_on(2, NULL, &image));
    assert_true(other_launches > victims_launches);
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

static void assert_self_test_says(cltrace_device *device, bool agrees, const char *words) {
    cltrace_self_test result;
    victim = NULL;
    victims_launches = 0;
    assert_api_ok(cltrace_device_self_test(device, NULL, &result, &error));
    dims_sky = loses_plane = loses_holes = false;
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
    loses_holes = true;
    assert_self_test_says(device, false, "an alpha mask: WRONG");
    all_fail_from = 2;
    assert_self_test_says(device, false, "failed to launch a kernel");
    cltrace_device_close(device);
}

// So that there are several devices on any machine.
__attribute__((constructor)) static void double_pocl(void) {
    setenv("POCL_DEVICES", "pthread pthread", 1);
}

TEST_MAIN(RUN(all_devices_leaves_out_cpus_beside_a_gpu), RUN(the_self_test_notices_a_wrong_device),
          RUN(the_others_take_over_from_a_device_that_fails),
          RUN(when_all_fail_the_checkpoint_keeps_what_was_done),
          RUN(a_slow_device_gets_less_of_the_work), RUN(two_pocl_devices_equal_one))
