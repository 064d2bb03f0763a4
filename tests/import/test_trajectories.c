// Binary trajectories, topologies, and the choice of frames. MDAnalysis wrote the samples: see
// scripts/compare-particles.
#include "support/particle_places.h"

#include <stdio.h>
#include <sys/stat.h>

#define SAMPLES "tests/data/trajectories/water."
enum { ATOMS = 12 };

static const struct {
    const char *extension;
    double angstrom;
} formats[] = {{"dcd", 1}, {"trr", 0.1}, {"xtc", 0.1}, {"ncdf", 1}};

static Vec3 sample_position(int i, int frame) {
    return vec3(1 + 0.7 * i + frame, 2 + 0.9 * (i * i % 5), 3 + 1.1 * (i % 3) - frame);
}

static const char *copy_of_sample(const char *extension, size_t missing) {
    size_t size = 0;
    const char *bytes = read_file(format_text(SAMPLES "%s", extension), &size);
    return write_bytes(format_text("water.%s", extension), bytes, size - missing);
}

static cltrace_load_options with_topology(int frame) {
    cltrace_load_options options = at_frame(frame);
    options.topology = SAMPLES "pdb";
    return options;
}

// chemfiles is optional. Where it is missing, the refusal must say how to get it.
static size_t readable_formats(void) {
    Scene scene = scene_empty();
    const cltrace_load_options options = at_frame(0);
    const bool is_there = import_file(SAMPLES "xtc", &options, &scene, &test_error);
    scene_free(&scene);
    if (is_there)
        return COUNT_OF(formats);
    assert_contains(test_error.message, "chemfiles-lib");
    print_message("chemfiles is not installed, so XTC and NetCDF are not tested\n");
    return 2;
}

TEST(each_format_gives_its_positions_cell_and_elements) {
    for (size_t i = 0, count = readable_formats(); i < count; i++) {
        const double angstrom = formats[i].angstrom;
        for (int frame = -3; frame < 3; frame += 2) {
            cltrace_load_options options = with_topology(frame);
            options.replicate[2] = 2;
            Scene scene = load_with(copy_of_sample(formats[i].extension, 0), options);
            assert_int_equal(scene.frame_count, 3);
            assert_int_equal(scene.warnings.count, 0);
            for (int atom = 0; atom < ATOMS; atom++)
                assert_is_at(&scene, (size_t)atom,
                             vec3_scale(sample_position(atom, (frame + 3) % 3), angstrom));
            assert_near(scene_sphere(&scene, 0).radius, 1.52 * angstrom, 1e-6);
            const Vec3 c = vec3(8.20848, 0.07311, 22.55250);
            assert_last(
                scene, 2UL * ATOMS,
                vec3_scale(vec3_add(sample_position(ATOMS - 1, (frame + 3) % 3), c), angstrom));
        }
    }
}

TEST(a_cut_off_frame_is_left_out_and_a_missing_topology_is_told) {
    for (size_t i = 0, count = readable_formats(); i < count; i++) {
        const char *path = copy_of_sample(formats[i].extension, 30);
        Scene scene = load_with(path, at_frame(-1));
        assert_warns(&scene, "frame 2 is cut off");
        assert_warns(&scene, "give --topology");
        assert_last(scene, ATOMS, vec3_scale(sample_position(ATOMS - 1, 1), formats[i].angstrom));
        assert_contains(refusal_with(path, at_frame(2)), "ends in the middle of frame 2");
        assert_contains(refusal_with(path, at_frame(-3)), "no frame -3; choose one from 0 to 1");
    }
}

// Each word of the start in turn becomes a huge count.
TEST(a_damaged_file_is_read_or_refused) {
    for (size_t i = 0, count = readable_formats(); i < count; i++) {
        size_t size = 0;
        const char *whole = read_file(format_text(SAMPLES "%s", formats[i].extension), &size);
        const char *path = scratch_path(format_text("damaged.%s", formats[i].extension));
        int refusals = 0;
        for (size_t place = 0; place < 100; place += 4) {
            FILE *file = fopen(path, "wb");
            assert_non_null(file);
            fwrite(whole, 1, place, file);
            fwrite("\x7f\xff\xff\x7f", 1, 4, file);
            fwrite(whole + place + 4, 1, size - place - 4, file);
            fclose(file);
            Scene scene = scene_empty();
            const cltrace_load_options options = at_frame(0);
            if (!import_file(path, &options, &scene, &test_error)) {
                assert_contains(test_error.message, path);
                refusals++;
            } else {
                assert_in_range(scene.frame_count, 1, 3);
            }
            scene_free(&scene);
        }
        assert_true(refusals > 0);
    }
}

typedef struct {
    uint8_t bytes[600];
    size_t size;
} Record;

// Big-endian, with lengths of eight bytes.
static void add_record(Record *file, const void *items, size_t count, size_t width) {
    file->bytes[file->size + 7] = file->bytes[file->size + count * width + 15] =
        (uint8_t)(count * width);
    uint8_t own[100] = {0};
    memcpy(own, items, count * width);
    for (size_t i = 0; i < count * width; i++)
        file->bytes[file->size + 8 + i] = own[i ^ (width - 1)];
    file->size += count * width + 16;
}

TEST(charmm_files_have_fixed_atoms_and_a_matrix_for_a_cell) {
    Record file = {{0}};
    add_record(&file, (uint32_t[21]){0x434F5244, [9] = 1, [11] = 1, [20] = 36}, 21, 4);
    add_record(&file, (uint32_t[]){0}, 1, 4);
    add_record(&file, (uint32_t[]){2}, 1, 4);
    add_record(&file, (uint32_t[]){2}, 1, 4);
    for (size_t frame = 0; frame < 2; frame++) {
        add_record(&file, (double[]){10, 2, 20, 3, 4, 30}, 6, 8);
        for (int axis = 0; axis < 3; axis++)
            add_record(&file, (float[]){frame ? 7 : 1, 2}, 2 - frame, 4);
    }
    cltrace_load_options options = at_frame(1);
    options.replicate[0] = 2;
    Scene scene = load_with(write_bytes("a.dcd", file.bytes, file.size), options);
    assert_is_at(&scene, 0, vec3_all(1));
    assert_last(scene, 4, vec3(17, 9, 10));
}

#define DUMP(rows) "ITEM: NUMBER OF ATOMS\n2\nITEM: ATOMS id type x y z c_pe\n" rows

TEST(a_dump_meets_its_topology_by_id_and_keeps_its_own_values) {
    cltrace_load_options options = at_frame(0);
    options.topology = write_text("a.xyz", "2\n\nC 0 0 0\nO 0 0 0\n");
    options.color_by = "c_pe";
    const char *path = write_text("a.dump", DUMP("2 1 4 5 6 -3\n1 1 0 0 0 8\n"));
    Scene scene = load_with(path, options);
    assert_near(scene.legend.range[0], -3, 0);
    assert_near(scene_sphere(&scene, 1).radius, 1.52, 1e-6);
    assert_last(scene, 2, vec3(4, 5, 6));
    assert_contains(refusal_with(path, with_topology(0)), "has 2 atoms, but the topology");
}

// The one particle of frame n is at x = n. `expected` ends with -1.
static void assert_plays(cltrace_load_options options, uint64_t end, const int *expected) {
    const char *later[] = {write_text("b.xyz", "1\n\nC 3 0 0\n2\n\nC 9 9 9\n"),
                           write_text("c.xyz", "1\n\nC 4 0 0\n1\n\nC 5 0 0\n")};
    options.later_paths = later;
    options.later_path_count = COUNT_OF(later);
    const char *path = write_text("a.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0\n1\n\nC 2 0 0\n");
    Sequence *sequence = NULL;
    assert_ok(sequence_open(read_xyz_frame, path, &options, end, &sequence, &test_error));
    for (; *expected >= 0; expected++) {
        Scene scene = scene_empty();
        assert_ok(sequence_next(sequence, &scene, &test_error));
        assert_last(scene, 1, vec3(*expected, 0, 0));
    }
    Scene scene = scene_empty();
    assert_false(sequence_next(sequence, &scene, &test_error));
    sequence_close(sequence);
}

TEST(frames_run_on_through_files_by_strides_and_from_the_end) {
    assert_plays(at_frame(0), UINT64_MAX, (int[]){0, 1, 2, 3, 4, 5, -1});
    assert_plays(at_frame(-4), UINT64_MAX - 1, (int[]){2, 3, 4, -1});
    assert_plays(at_frame(-99), 2, (int[]){0, 1, -1});
    cltrace_load_options options = at_frame(1);
    options.frame_step = 3;
    assert_plays(options, 99, (int[]){1, 4, -1});
}

TEST(a_stride_parses_none_of_the_frames_between) {
    cltrace_load_options options = at_frame(0);
    options.frame_step = 2;
    Sequence *sequence = NULL;
    const char *path = write_text("a.xyz", "1\n\nC 0 0 0\n1\n\nC bad 0 0\n1\n\nC 2 0 0\n");
    assert_ok(sequence_open(read_xyz_frame, path, &options, UINT64_MAX, &sequence, &test_error));
    assert_int_equal(sequence_end(sequence), 3);
    sequence_close(sequence);
}

TEST(frames_too_large_to_read_ahead_are_framed_from_first_to_last) {
    const char *frames = "";
    for (int i = 0; i < 9; i++)
        frames = format_text("%s1\nLattice=\"1 1 1\"\nC %d 0 0\n", frames, 1000 * i);
    cltrace_load_options options = at_frame(0);
    options.replicate[0] = options.replicate[1] = options.replicate[2] = 80;
    options.color_by = "x";
    Sequence *sequence = NULL;
    assert_ok(sequence_open(read_xyz_frame, write_text("a.xyz", frames), &options, UINT64_MAX,
                            &sequence, &test_error));
    Scene scene = scene_empty();
    assert_ok(sequence_next(sequence, &scene, &test_error));
    assert_near(scene.legend.range[1], 8079, 0);
    assert_true(scene.load_seconds > 0);
    scene_free(&scene);
    sequence_close(sequence);
}

TEST(a_scene_names_a_confined_topology) {
    write_text("oxygen.xyz", "1\n\nO 0 0 0\n");
    assert_int_equal(mkdir(scratch_path("root"), 0777), 0);
    write_text("root/steps", "1\n\nC 1 2 3\n");
    const char *path =
        write_json("root/a.json", "{'objects': [{'type': 'particles', 'file': 'steps', 'format': "
                                  "'xyz', 'topology': '../oxygen.xyz'}]}");
    Scene scene = load_scene(path);
    assert_near(scene_sphere(&scene, 0).radius, 1.52, 1e-6);
    assert_true(name_table_find(&scene.named_files, span_of(scratch_path("root/../oxygen.xyz")),
                                &(uint32_t){0}));
    assert_last(scene, 1, vec3(1, 2, 3));
    cltrace_load_options options = load_options_unset();
    options.asset_root = scratch_path("root");
    assert_contains(refusal_with(path, options), "outside");
}

// Each frame must be as a reading of its own finds it.
static void assert_objects_have_frames(const char *path, const int *frames, size_t count) {
    const char *objects = "";
    for (size_t i = 0; i < count; i++)
        objects = format_text("%s%s{'type': 'particles', 'file': '%s', 'frame': %d}", objects,
                              i ? ", " : "", path, frames[i]);
    Scene scene = scene_from_json("{'objects': [%s]}", objects);
    for (size_t i = 0; i < count; i++) {
        Scene alone = scene_empty();
        const cltrace_load_options options = at_frame(frames[i]);
        assert_ok(import_file(path, &options, &alone, &test_error));
        const Particles *sets[] = {&scene.particle_sets.items[i], alone.particle_sets.items};
        assert_memory_equal(&sets[0]->bounds, &sets[1]->bounds, sizeof(Bounds));
        assert_memory_equal(&sets[0]->notes->cell, &sets[1]->notes->cell, sizeof(Transform));
        scene_free(&alone);
    }
    scene_free(&scene);
}

TEST(objects_take_frames_of_one_file_in_any_order) {
    assert_objects_have_frames(copy_of_sample("dcd", 0), (int[]){2, 2, 0, 1, 2}, 5);
    assert_objects_have_frames(copy_of_sample("trr", 0), (int[]){2, 2, 0, 1, 2}, 5);
    // The file is longer than a reader's buffer, and only every third frame has a cell.
    FILE *file = fopen(scratch_path("long.pdb"), "w");
    assert_that(file, "cannot write long.pdb");
    for (int i = 0; i < 30; i++) {
        if (i % 3 == 0)
            fprintf(file, "CRYST1%9d    9.000    9.000  90.00  90.00  90.00\r\n", 9 + i);
        fprintf(file,
                "REMARK%90000s\r\nMODEL\r\nATOM      1  C   UNK A   1    %8d   0.000   "
                "0.000\r\nENDMDL\r\n",
                "", i);
    }
    assert_int_equal(fclose(file), 0);
    assert_objects_have_frames(scratch_path("long.pdb"), (int[]){20, 5, 29, 11, 12, 0, 26}, 7);

    write_text("a.xyz", "1\n\nC 0 0 0\n1\n\nC 1 0 0\n1\n\nC 2 0 0\n1\n\nC bad 0 0\n");
    assert_contains(
        refusal_of(write_json("a.json",
                              "{'objects': [{'type': 'particles', 'file': 'a.xyz', 'frame': 2}, "
                              "{'type': 'particles', 'file': 'a.xyz', 'frame': 3}]}")),
        "a.xyz:12:");
}

static double unit_of(const char *path, cltrace_load_options options) {
    Scene scene = scene_empty();
    assert_ok(import_file(path, &options, &scene, &test_error));
    const double unit = scene.unit;
    scene_free(&scene);
    return unit;
}

TEST(a_unit_is_known_only_where_it_is_stated) {
    assert_near(unit_of(SAMPLES "pdb", at_frame(0)), 1e-10, 1e-20);
    assert_near(unit_of(SAMPLES "trr", with_topology(0)), 1e-9, 1e-20);
    assert_near(unit_of(SAMPLES "dcd", with_topology(0)), 1e-10, 1e-20);
    assert_near(unit_of(SAMPLES "dcd", at_frame(0)), 0, 0);
    const char *const starts[] = {"", "ITEM: UNITS\nlj\n", "ITEM: UNITS\nmicro\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *dump =
            format_text("%sITEM: NUMBER OF ATOMS\n1\nITEM: ATOMS x y z\n0 0 0\n", starts[i]);
        assert_near(unit_of(write_text("a.dump", dump), at_frame(0)), i == 2 ? 1e-6 : 0, 1e-16);
    }
}

TEST(all_frames_have_one_legend_though_some_are_empty) {
#define ATOMS_WITH_Q "2\nProperties=species:S:1:pos:R:3:q:R:1\n"
    const char *path = write_text("a.xyz", ATOMS_WITH_Q "C 0 0 0 0\nO 1 0 0 0\n" ATOMS_WITH_Q
                                                        "C 0 0 0 7\nO 1 0 0 nan\n" ATOMS_WITH_Q
                                                        "C 0 0 0 3\nO 1 0 0 7\n");
    for (int is_ramp = 0; is_ramp < 2; is_ramp++) {
        cltrace_load_options options = load_options_unset();
        options.color_by = "q";
        options.where = "not q == 0";
        options.color_scale = is_ramp ? CLTRACE_SCALE_LINEAR : CLTRACE_SCALE_CATEGORIES;
        Sequence *sequence = NULL;
        assert_ok(sequence_open(read_xyz_frame, path, &options, 3, &sequence, &test_error));
        for (int frame = 0; frame < 3; frame++) {
            Scene scene = scene_empty();
            assert_ok(sequence_next(sequence, &scene, &test_error));
            const Legend *legend = &scene.legend;
            assert_int_equal(scene_sphere_count(&scene), frame ? 2 : 0);
            assert_true(legend->is_ramp == is_ramp && legend->has_missing);
            assert_int_equal(legend->count, is_ramp ? 0 : 2);
            assert_true(is_ramp ? legend->range[0] == 3 && legend->range[1] == 7
                                : strcmp(legend->entries[0].label, "3") == 0);
            scene_free(&scene);
        }
        sequence_close(sequence);
    }
}

TEST_MAIN(RUN(all_frames_have_one_legend_though_some_are_empty),
          RUN(a_unit_is_known_only_where_it_is_stated),
          RUN(objects_take_frames_of_one_file_in_any_order), RUN(a_scene_names_a_confined_topology),
          RUN(each_format_gives_its_positions_cell_and_elements),
          RUN(a_cut_off_frame_is_left_out_and_a_missing_topology_is_told),
          RUN(a_damaged_file_is_read_or_refused),
          RUN(charmm_files_have_fixed_atoms_and_a_matrix_for_a_cell),
          RUN(a_dump_meets_its_topology_by_id_and_keeps_its_own_values),
          RUN(frames_run_on_through_files_by_strides_and_from_the_end),
          RUN(a_stride_parses_none_of_the_frames_between),
          RUN(frames_too_large_to_read_ahead_are_framed_from_first_to_last))
