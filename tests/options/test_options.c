// The table of settings, against the structs and the fingerprint.
#include "film/fingerprint.h"
#include "options/values.h"
#include "support/api.h"
#include "support/files.h"

// Programs hold these by value, so a new member comes out of `reserved`.
TEST(the_public_structs_keep_their_sizes) {
    const size_t sizes[][2] = {
        {sizeof(cltrace_error), 1028},      {sizeof(cltrace_load_options), 552},
        {sizeof(cltrace_scene_info), 360},  {sizeof(cltrace_material), 616},
        {sizeof(cltrace_texture), 104},     {sizeof(cltrace_array), 24},
        {sizeof(cltrace_spheres), 280},     {sizeof(cltrace_cylinders), 232},
        {sizeof(cltrace_quads), 224},       {sizeof(cltrace_mesh), 272},
        {sizeof(cltrace_light), 168},       {sizeof(cltrace_device_info), 672},
        {sizeof(cltrace_settings), 904},    {sizeof(cltrace_ray), 72},
        {sizeof(cltrace_hit), 48},          {sizeof(cltrace_rays), 192},
        {sizeof(cltrace_output_array), 24}, {sizeof(cltrace_hits), 272},
        {sizeof(cltrace_self_test), 4097},  {sizeof(cltrace_tuning), 32769},
        {sizeof(cltrace_pixels), 24},       {sizeof(cltrace_stats), 488},
        {sizeof(cltrace_outputs), 96},      {sizeof(cltrace_particle_info), 120},
    };
    for (size_t i = 0; sizeof(void *) == 8 && i < COUNT_OF(sizes); i++)
        assert_int_equal(sizes[i][0], sizes[i][1]);
    assert_string_equal(cltrace_version(), CLTRACE_VERSION);
}

static bool is_same_print(const Scene *scene, const cltrace_settings *a,
                          const cltrace_settings *b) {
    Rendering films[2];
    for (int i = 0; i < 2; i++) {
        Shot shot;
        assert_ok(shot_resolve(scene, i ? b : a, &shot, &test_error) &&
                  rendering_create(&films[i], &shot, &test_error));
        films[i].fingerprint = shot_fingerprint(scene, &shot);
        rendering_free(&films[i]);
    }
    return !rendering_difference(&films[0], &films[1], HAS_EVERYTHING) &&
           films[0].first_sample == films[1].first_sample;
}

static const char *example_for(const cltrace_option *option) {
    static const char *const examples[] = {
        [CLTRACE_OPTION_TEXT] = "text",    [CLTRACE_OPTION_COUNT] = "4",
        [CLTRACE_OPTION_INDEX] = "4",      [CLTRACE_OPTION_NUMBER] = "0.25",
        [CLTRACE_OPTION_SPAN] = "0:0.5",   [CLTRACE_OPTION_RANGE] = "0:0.5",
        [CLTRACE_OPTION_VECTOR] = "1,2,3", [CLTRACE_OPTION_RESOLUTION] = "9x7",
        [CLTRACE_OPTION_SHARE] = "1:2",    [CLTRACE_OPTION_CROP] = "1,1,2,2"};
    if (option->kind < CLTRACE_OPTION_CHOICE)
        return examples[option->kind];
    return strcmp(option->name, "view") == 0 ? "iso" : strrchr(option->form, '|') + 1;
}

TEST(a_setting_is_in_the_fingerprint_just_if_it_changes_samples) {
    Scene scene = load_scene(write_text("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"));
    const cltrace_settings plain = small_settings(8);
    for (const OptionRow *row = option_rows; row->option.name; row++) {
        if (row->option.owner != CLTRACE_IN_SETTINGS || strcmp(row->option.name, "camera") == 0)
            continue;
        // A framed view makes room for what is drawn over it, and a placed one stays.
        cltrace_settings before = plain;
        if (row->effect == CHANGES_LOOK)
            assert_api_ok(cltrace_scene_resolve(&scene, &before, &error));
        cltrace_settings changed = before;
        assert_ok(value_parse(&row->option, example_for(&row->option), &changed, &test_error));
        assert_that(is_same_print(&scene, &before, &changed) == (row->effect != CHANGES_SAMPLES),
                    "%s", row->option.name);
    }
    // The shadow fades only in a framed view.
    cltrace_settings framed = plain;
    framed.transparent = true;
    cltrace_settings placed = framed;
    assert_api_ok(cltrace_scene_resolve(&scene, &placed, &error));
    assert_false(is_same_print(&scene, &framed, &placed));
    scene_free(&scene);
}

TEST(a_camera_file_leaves_what_is_set) {
    const char *path =
        write_json("c.json", "{'width': 8, 'height': 8, 'K': [[4, 0, 0], [0, 8, 0], [0, 0, 1]], "
                             "'camera_to_world': [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}");
    cltrace_settings settings = cltrace_default_settings();
    settings.shift[0] = 0.25;
    settings.pixel_aspect = 3;
    assert_api_ok(cltrace_settings_read_camera(&settings, path, &error));
    assert_true(settings.shift[0] == 0.25 && settings.shift[1] == -3.5 / 8 &&
                settings.pixel_aspect == 3);
}

TEST_MAIN(RUN(the_public_structs_keep_their_sizes),
          RUN(a_setting_is_in_the_fingerprint_just_if_it_changes_samples),
          RUN(a_camera_file_leaves_what_is_set))
