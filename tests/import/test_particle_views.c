// What the particle options do to a frame, and what the frames of a trajectory share.
#include "support/command.h"
#include "support/files.h"
#include "support/test.h"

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

static Vec3 color_of(const Scene *scene, size_t index) {
    return scene_material(scene, scene_sphere(scene, index).material).color;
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
    assert_int_equal(scene.cylinders.count, 12);
    // Edges overshoot by their radius, which closes the corners.
    for (size_t i = 0; i < 12; i++)
        assert_near(vec3_length(scene.cylinders.items[i].axis),
                    4 + 2 * scene.cylinders.items[i].radius, 1e-9);
    scene_free(&scene);
    options.cell = false;
    options.bonds = true;
    scene = load_with(&options);
    assert_int_equal(scene.cylinders.count, 2);
    const Cylinder *halves = scene.cylinders.items;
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
          RUN(frames_share_a_radius_a_colour_range_and_a_framing),
          RUN(whole_frames_render_and_a_cut_off_one_is_named),
          RUN(a_legend_is_drawn_only_on_8_bit_pictures), RUN(a_scene_file_places_particles))
