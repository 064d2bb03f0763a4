// What the particle options do to a frame, and what the frames of a trajectory share.
#include "support/command.h"
#include "support/particles.h"

static const char crystal[] =
    "3\nLattice=\"4 0 0 0 4 0 0 0 4\" Properties=species:S:1:pos:R:3:q:R:1\n"
    "O 1 1 1 0\nH 1.9 1 1 5\nH 7 -1 3 10\n";

static Scene load_with(const cltrace_load_options *options) {
    Scene scene = scene_empty();
    assert_ok(import_file(write_text("crystal.xyz", crystal), options, &scene, &test_error));
    return scene;
}

static void assert_leaves(const cltrace_load_options *options, size_t count, Vec3 last) {
    Scene scene = load_with(options);
    assert_int_equal(scene_sphere_count(&scene), count);
    assert_near(vec3_distance(scene_sphere(&scene, count - 1).center, last), 0, 1e-5);
    scene_free(&scene);
}

TEST(particles_are_selected_sliced_wrapped_and_replicated) {
    cltrace_load_options options = load_options_unset();
    options.select = "o";
    assert_leaves(&options, 1, vec3(1, 1, 1));
    options = load_options_unset();
    options.slice[2][1] = 2;
    assert_leaves(&options, 2, vec3(1.9, 1, 1));
    options = load_options_unset();
    options.wrap = true;
    assert_leaves(&options, 3, vec3(3, 3, 3));
    options.replicate[0] = 2;
    options.replicate[2] = 3;
    assert_leaves(&options, 18, vec3(7, 3, 11));
}

TEST(cells_have_twelve_edges_and_bonds_two_halves) {
    cltrace_load_options options = load_options_unset();
    options.cell = true;
    Scene scene = load_with(&options);
    assert_int_equal(scene_cylinder_count(&scene), 12);
    // Edges overshoot by their radius, which closes the corners.
    for (size_t i = 0; i < 12; i++)
        assert_near(vec3_length(scene_cylinder(&scene, i).axis),
                    4 + 2 * scene_cylinder(&scene, i).radius, 1e-9);
    scene_free(&scene);
    options.cell = false;
    options.bonds = true;
    scene = load_with(&options);
    assert_int_equal(scene_cylinder_count(&scene), 2);
    const Cylinder halves[] = {scene_cylinder(&scene, 0), scene_cylinder(&scene, 1)};
    assert_near(vec3_length(halves[0].axis) + vec3_length(halves[1].axis), 0.9, 1e-5);
    scene_free(&scene);
}

TEST(a_column_runs_from_one_end_of_viridis_to_the_other) {
    cltrace_load_options options = load_options_unset();
    options.color_by = "Q";
    Scene scene = load_with(&options);
    assert_near(vec3_distance(color_of(&scene, 0), vec3(0.058, 0, 0.089)), 0, 0.01);
    assert_near(vec3_distance(color_of(&scene, 2), vec3(0.982, 0.799, 0.019)), 0, 0.01);
    const Vec3 top = color_of(&scene, 2);
    scene_free(&scene);
    options.color_range[0] = 0;
    options.color_range[1] = 5;
    scene = load_with(&options);
    assert_near(vec3_distance(color_of(&scene, 1), top), 0, 0);
    scene_free(&scene);
    assert_contains(run_shell("$CLTRACE crystal.xyz --color-by charge").messages, "charge");
}

static const char *table(const char *header, const char *const *cells, size_t count) {
    char text[1000] = "";
    for (size_t i = 0; i < count; i++)
        text_append(text, sizeof text, "%zu,0,0,%s\n", i, cells[i]);
    return write_text("table.csv", format_text("x,y,z,%s\n%s", header, text));
}

#define TABLE(header, ...)                                                                         \
    table(header, (const char *const[]){__VA_ARGS__},                                              \
          COUNT_OF(((const char *const[]){__VA_ARGS__})))

static void assert_color(const Scene *scene, size_t index, Vec3 color) {
    assert_near(vec3_distance(color_of(scene, index), color), 0, 0.01);
}

static Vec3 viridis(double share) {
    return color_from_srgb(colormap_srgb(COLORMAP_VIRIDIS, share));
}

TEST(selecting_changes_no_radius_and_no_colour) {
    const char *path =
        TABLE("type", "solvent", "solute", "solvent", "solvent", "solvent", "solute");
    static const char *const choices[] = {"select=solute", "where=type == solute", "slice=x=5:"};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Scene scene = LOAD(path, choices[i]);
        assert_near(scene_sphere(&scene, 0).radius, 0.5, 0);
        assert_color(&scene, 0, category_color(1));
        assert_int_equal(scene.legend.count, 1);
        scene_free(&scene);
    }
}

TEST(missing_values_are_grey) {
    Scene scene = LOAD(TABLE("q", "nan", "2", "", "4", "N/A", "-inf", "?", "failed"), "color-by=q");
    for (size_t i = 0; i < 8; i++)
        assert_color(&scene, i, i == 1 ? viridis(0) : i == 3 ? viridis(1) : missing_color());
    assert_true(scene.warnings.count == 1 && scene.legend.has_missing);
    scene_free(&scene);
    scene = LOAD(TABLE("chain", "1", "A", ""), "color-by=chain");
    assert_color(&scene, 0, category_color(0));
    assert_color(&scene, 1, category_color(1));
    assert_color(&scene, 2, missing_color());
    assert_warns(&scene, "grey");
    scene_free(&scene);
    assert_contains(REFUSAL(TABLE("q", "1", "1.2.3"), "color-by=q"), ":3: the q is \"1.2.3\"");
}

TEST(a_scale_is_linear_logarithmic_or_of_categories) {
    const char *path = TABLE("q", "100", "10", "1", "0");
    Scene scene = LOAD(path, "color-by=q", "color-scale=log");
    assert_color(&scene, 1, viridis(0.5));
    assert_color(&scene, 3, missing_color());
    assert_true(scene.legend.is_logarithmic && scene.legend.range[0] == 1);
    scene_free(&scene);
    assert_contains(REFUSAL(path, "color-by=q", "color-scale=log", "color-range=0:9"), "above 0");
    scene = LOAD(TABLE("q", "3", "1", "3"), "color-by=q", "color-scale=categories");
    assert_color(&scene, 0, category_color(2));
    assert_true(!scene.legend.is_ramp && scene.legend.count == 2);
    assert_string_equal(scene.legend.entries[0].label, "1");
    scene_free(&scene);
    scene = LOAD(TABLE("q", "0.4", "-0.8", "0.40"), "color-by=q", "color-scale=categories");
    assert_color(&scene, 2, category_color(0));
    assert_int_equal(scene.legend.count, 2);
    scene_free(&scene);
    scene = LOAD(TABLE("q", "1", "2", "50"), "color-by=q", "style=q > 9: color=black");
    assert_true(scene.legend.range[1] == 2 && scene.warnings.count == 0);
    scene_free(&scene);
    scene = LOAD(TABLE("type", "1", "2", "5"), "color-by=type", "color-scale=linear");
    assert_color(&scene, 1, viridis(0.25));
    scene_free(&scene);
}

TEST(columns_mean_what_they_usually_do) {
    Scene scene = load_scene(TABLE("red,green,blue", "1,0,0", "65535,0,32896"));
    assert_color(&scene, 0, vec3_all(0));
    assert_color(&scene, 1, color_from_srgb(0x8000FF));
    scene_free(&scene);
    scene = load_scene(TABLE("r", "0.125", ""));
    assert_near(scene_sphere(&scene, 0).radius, 0.125, 0);
    assert_near(scene_sphere(&scene, 1).radius, 0.5, 0);
    scene_free(&scene);
    scene = LOAD(TABLE("c[1],c[2],c[3]", "3,4,0", "0,0,1"), "color-by=c");
    assert_true(scene.legend.range[0] == 1 && scene.legend.range[1] == 5);
    scene_free(&scene);
}

TEST(lost_and_far_points_do_not_spoil_the_picture) {
    char rows[1000] = "x,y,z\nnan,0,0\n1,inf,0\n";
    for (int i = 0; i < 30; i++)
        text_append(rows, sizeof rows, "%d,%d,0\n", i % 6, i / 6);
    Scene scene = load_scene(write_text("cloud.csv", rows));
    assert_int_equal(scene_sphere_count(&scene), 30);
    assert_true(scene.up_axis == 2 && scene.stand_ins.count == 0 && scene.warnings.count == 1);
    assert_warns(&scene, "not finite");
    scene_free(&scene);
    scene = load_scene(write_text("cloud.csv", format_text("%s1e5,0,0\n0,-300,0\n", rows)));
    assert_int_equal(scene_sphere_count(&scene), 32);
    assert_warns(&scene, "left out of the framing");
    assert_true(scene.stand_ins.count > 0);
    for (size_t i = 0; i < scene.stand_ins.count; i++)
        assert_true(vec3_length(scene.stand_ins.items[i].center) < 7);
    scene_free(&scene);
}

TEST(the_api_names_a_particle_and_the_columns) {
    Scene scene =
        LOAD(TABLE("type,chain", "head,A", "tail,B"), "color-by=chain", "style=x < 1: element=N");
    cltrace_particle_info info;
    assert_int_equal(cltrace_scene_describe_particle(&scene, 2, &info, NULL), CLTRACE_OK);
    assert_string_equal(
        format_text("%s %s %s %g", info.element, info.type, info.category, info.center[0]),
        " tail B 1");
    assert_int_equal(cltrace_scene_describe_particle(&scene, 1, &info, NULL), CLTRACE_OK);
    assert_string_equal(info.element, "N");
    assert_int_equal(cltrace_scene_describe_particle(&scene, 3, &info, NULL), CLTRACE_BAD_ARGUMENT);
    assert_string_equal(cltrace_scene_column(&scene, 4), "chain");
    assert_null(cltrace_scene_column(&scene, 5));
    scene_free(&scene);
}

#define FRAME(count)                                                                               \
    "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" #count                                            \
    "\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\nITEM: ATOMS type x y z q\n"

static const char uneven[] =
    FRAME(1) "1 1 1 1 5\n" FRAME(2) "1 1 1 1 5\n1 8 8 8 9\n" FRAME(2) "1 1 1 1 5\n1 8";

TEST(frames_share_a_radius_a_colour_range_and_a_framing) {
    cltrace_load_options options = load_options_unset();
    options.color_by = "q";
    Sequence *sequence = NULL;
    assert_ok(sequence_open(read_lammps_frame, write_text("run.dump", uneven), &options, UINT64_MAX,
                            &sequence, &test_error));
    assert_int_equal(sequence_end(sequence), 2);
    Scene scenes[2] = {scene_empty(), scene_empty()};
    for (size_t i = 0; i < 2; i++) {
        assert_ok(sequence_next(sequence, &scenes[i], &test_error));
        assert_int_equal(scene_sphere_count(&scenes[i]), i + 1);
    }
    assert_near(scene_sphere(&scenes[0], 0).radius, scene_sphere(&scenes[1], 0).radius, 0);
    assert_near(vec3_distance(color_of(&scenes[0], 0), color_of(&scenes[1], 0)), 0, 0);
    assert_true(scenes[0].stand_ins.count > 0);
    assert_int_equal(scenes[0].stand_ins.count, scenes[1].stand_ins.count);
    assert_memory_equal(scenes[0].stand_ins.items, scenes[1].stand_ins.items,
                        scenes[0].stand_ins.count * sizeof(Sphere));
    scene_free(&scenes[0]);
    scene_free(&scenes[1]);
    sequence_close(sequence);
}

TEST(whole_frames_render_and_a_cut_off_one_is_named) {
    write_text("run.dump", uneven);
    const Outcome outcome =
        assert_succeeds("$CLTRACE run.dump --frames all --resolution 16x12 --spp 1 -o 'f##.png' && "
                        "test -s f00.png && test -s f01.png && test ! -e f02.png");
    assert_contains(outcome.messages, "frame 2");
}

TEST(a_sequence_warns_of_gaps_once) {
    write_text("gaps.dump",
               FRAME(1) "1 1 1 1 5\n" FRAME(1) "1 1 1 1 nan\n" FRAME(1) "1 1 1 1 nan\n");
    const char *said =
        assert_succeeds(
            "$CLTRACE gaps.dump --frames all --color-by q --resolution 16x12 --spp 1 -o 'g##.png'")
            .messages;
    assert_contains(said, "grey");
    assert_null(strstr(strstr(said, "grey") + 1, "grey"));
}

TEST(a_legend_is_drawn_only_on_8_bit_pictures) {
    write_text("crystal.xyz", crystal);
    assert_succeeds(
        "draw() { $CLTRACE crystal.xyz --color-by type --spp 1 --resolution 200x150 \"$@\"; }; "
        "draw -o a.png && draw --legend -o b.png && ! cmp -s a.png b.png");
    assert_int_equal(run_shell("$CLTRACE crystal.xyz --legend -o a.pfm").status, 2);
}

TEST(a_scene_file_places_particles) {
    write_text("crystal.xyz", crystal);
    Scene scene = scene_from_json("{'objects': [{'type': 'particles', 'file': 'crystal.xyz', "
                                  "'radius': 0.25}]}");
    assert_int_equal(scene_sphere_count(&scene), 3);
    assert_near(scene_sphere(&scene, 2).radius, 0.25, 0);
    assert_near(vec3_distance(scene_sphere(&scene, 2).center, vec3(7, -1, 3)), 0, 1e-5);
    scene_free(&scene);
}

TEST_MAIN(RUN(particles_are_selected_sliced_wrapped_and_replicated),
          RUN(cells_have_twelve_edges_and_bonds_two_halves),
          RUN(a_column_runs_from_one_end_of_viridis_to_the_other),
          RUN(selecting_changes_no_radius_and_no_colour), RUN(missing_values_are_grey),
          RUN(a_scale_is_linear_logarithmic_or_of_categories),
          RUN(columns_mean_what_they_usually_do), RUN(lost_and_far_points_do_not_spoil_the_picture),
          RUN(the_api_names_a_particle_and_the_columns),
          RUN(frames_share_a_radius_a_colour_range_and_a_framing),
          RUN(whole_frames_render_and_a_cut_off_one_is_named), RUN(a_sequence_warns_of_gaps_once),
          RUN(a_legend_is_drawn_only_on_8_bit_pictures), RUN(a_scene_file_places_particles))
