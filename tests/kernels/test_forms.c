// Every form of the kernels against the reference, with buffers that start as garbage; and the
// choice among them.
#include "device/chain.h"
#include "reference/trial_scene.h"
#include "render/tuning.h"
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"
#include "trial/forms.h"

TEST(buffers_start_as_garbage) {
    Buffer buffer;
    uint32_t word = 0;
    assert_ok(buffer_create(test_device(), 64, "a buffer", &buffer, &test_error) &&
              buffer_read(test_device(), buffer, 60, &word, sizeof word, &test_error));
    assert_int_equal(word, UINT32_MAX);
    buffer_free(test_device(), &buffer);
}

TEST(every_form_matches_the_reference) {
    Layout forms[2 * MAX_FORMS] = {plain_form,
                                   {.profile = PROFILE_GPU, .schedule = SCHEDULE_FIXED}};
    size_t count = 2;
    count += list_forms(PROFILE_GPU, forms + count);
    count += list_forms(PROFILE_CPU, forms + count);
    // llvmpipe does not get through compiling the shading of several paths at once.
    if (!test_device_is_llvmpipe())
        forms[count++] = (Layout){.profile = PROFILE_CPU, .node_width = 8, .path_width = 8};
    Scene scene = scene_empty();
    assert_ok(trial_scene(&scene, &test_error));
    const Shot shot = shot_of(&scene, 32, 24, 24);
    Series expected = reference_series(&scene, &shot);
    for (size_t i = 0; i < count; i++) {
        forms[i].shares_meshes = true;
        Series tested = device_series(&scene, &shot, forms[i]);
        assert_series_agree(&tested, &expected);
        series_free(&tested);
    }
    series_free(&expected);
    scene_free(&scene);
}

TEST(both_gpu_forms_give_the_closed_forms_of_layers_and_textures) {
    assert_contains(assert_succeeds("$CLTRACE --self-test --profile gpu --schedule fixed").output,
                    "closed forms: ok");
    assert_contains(assert_succeeds("$CLTRACE --self-test --profile gpu --schedule staged").output,
                    "closed forms: ok");
}

static void assert_tuning(const char *arguments, int node_width, int leaf_width, int group_size) {
    json_t *stats = parse_json(
        assert_succeeds(format_text("$CLTRACE --resolution 8x8 --spp 1 --stats - %s", arguments))
            .output);
    assert_near(json_number_at(stats, "node_width"), node_width, 0);
    assert_near(json_number_at(stats, "leaf_width"), leaf_width, 0);
    assert_near(json_number_at(stats, "group_size"), group_size, 0);
    json_decref(stats);
}

TEST(what_is_saved_is_used_unless_options_override_it) {
    test_device();
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    const Layout saved[] = {
        {.profile = PROFILE_GPU, .node_width = 4, .compresses_nodes = true, .group_size = 8},
        {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 2, .group_size = 16}};
    char path[PATH_MAX];
    assert_ok(tuning_save(test_device(), saved, path, &test_error));
    assert_tuning("", 4, 1, 8);
    assert_tuning(write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 2, 2, 16);
    const Layout narrow = tuned_form(test_device(), SCENE_OF_SPHERES, (Layout){.node_width = 2});
    assert_true(narrow.node_width == 2 && !narrow.compresses_nodes && narrow.group_size == 8);
    const Layout packed =
        tuned_form(test_device(), SCENE_OF_MESHES, (Layout){.compresses_nodes = true});
    assert_true(packed.node_width != 2 && packed.compresses_nodes);
    const Layout other =
        tuned_form(test_device(), SCENE_OF_SPHERES, (Layout){.profile = PROFILE_CPU});
    assert_true(layout_is_same_form(&other, &(Layout){.profile = PROFILE_CPU}));

    assert_succeeds(format_text("printf x | dd of=%s bs=1 seek=16 conv=notrunc", path));
    const Layout after_damage = tuned_form(test_device(), SCENE_OF_SPHERES, (Layout){0});
    const Layout usual = default_form(device_info(test_device()), SCENE_OF_SPHERES);
    assert_true(layout_is_same_form(&after_damage, &usual));
}

TEST_MAIN(RUN(buffers_start_as_garbage), RUN(every_form_matches_the_reference),
          RUN(both_gpu_forms_give_the_closed_forms_of_layers_and_textures),
          RUN(what_is_saved_is_used_unless_options_override_it))
