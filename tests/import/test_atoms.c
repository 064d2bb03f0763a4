// XYZ and PDB files.
#include "import/particles/elements.h"
#include "support/files.h"
#include "support/test.h"

#include <zlib.h>

static void assert_atom(const Scene *scene, size_t index, const char *symbol, Vec3 position) {
    const Sphere sphere = scene_sphere(scene, index);
    const int element = element_from_symbol(span_of(symbol));
    const Vec3 color = scene->materials.items[sphere.material].color;
    assert_that(vec3_distance(color, element_color(element)) == 0, "atom %zu is not %s", index,
                symbol);
    assert_near(sphere.radius, element_radius(element), 0);
    assert_near(vec3_distance(sphere.center, position), 0, 1e-5);
}

static void assert_is_water(const char *path) {
    Scene scene = load_scene(path);
    assert_int_equal(scene_sphere_count(&scene), 2);
    assert_atom(&scene, 0, "O", vec3(0, 0, 0.5));
    assert_atom(&scene, 1, "H", vec3(1.5, -1, 0));
    assert_int_equal(scene.warnings.count, 0);
    scene_free(&scene);
}

TEST(elements_have_their_usual_size_and_colour) {
    assert_near(element_radius(element_from_symbol(span_of("c"))), 1.7, 0);
    assert_near(element_radius(1), 1.2, 0);
    assert_int_equal(element_from_symbol(span_of("OG")), 118);
    assert_true(element_color(8).x > 0.8 && element_color(8).z < 0.1);
    assert_true(element_color(7).z > 0.7 && element_color(7).x < 0.1);
}

TEST(xyz_as_people_save_it) {
    static const char *const texts[] = {
        "2\nwater\nO 0 0 0.5\nH 1.5 -1 0\n",
        "2\n\nO 0 0 0.5\nH 1.5 -1 0",
        "\xEF\xBB\xBF"
        "2\r\n\r\nO 0 0 0.5\r\nH 1.5 -1 0\r\n\r\n\r\n",
        "2\rwater\rO 0 0 0.5\rH 1.5 -1 0\r",
        "\n  2 \nwater\n\to\t0\t0\t.5\t\n\n h  +1.5D0 -1e0 0 9 9\n",
        "2\natomic numbers\n8 0 0 0.5\n1 1.5 -1 0\n",
        "2\nsite names, and no properties to speak of\nOW 0 0 0.5\nH1 1.5 -1 0\n",
        "2\nProperties = \"id:I:1:forces:R:3:pos:R:3:species:S:1\" a=1\n1 7 7 7 0 0 0.5 O\n2 7 7 7 "
        "1.5 -1 0 H\n",
        "2\nfirst\nO 0 0 0.5\nH 1.5 -1 0\n1\nsecond\nC 0 0 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_is_water(write_text(i % 2 ? "water.xyz" : "WATER.EXTXYZ", texts[i]));

    gzFile packed = gzopen(scratch_path("water.xyz.gz"), "wb");
    gzputs(packed, texts[0]);
    gzclose(packed);
    assert_is_water(scratch_path("water.xyz.gz"));
    assert_contains(
        refusal_of(write_bytes("cut.xyz.gz", read_file(scratch_path("water.xyz.gz"), NULL), 30)),
        "cut off");
}

TEST(broken_xyz_names_the_line) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {"A title\n1\n\nO 0 0 0\n", ":1: expected the number of atoms, but found \"A title\""},
        {"3\n\nO 0 0 0\n", ":3: the file ends in the middle of frame 0"},
        {"1\n\nO 0 0 0\nH 1 1 1\n", ":4: there are more atoms"},
        {"1\n\nO 0 0\n", ":3: the column \"z\" is missing"},
        {"1\n\nO 0,5 0 0\n", ":3: the x is \"0,5\"; write a number with a decimal point"},
        {"1\n\nO 0 nan 0\n", "only points that are not finite"},
        {"1\nProperties=species:S:1\nO\n", ":2: there are no positions"},
        {"99999999999999\n\nO 0 0 0\n", "a frame may have 500000000 particles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_text("broken.xyz", cases[i][0])), cases[i][1]);
}

TEST(an_unknown_element_is_drawn_and_named) {
    Scene scene = load_scene(write_text("dummy.xyz", "1\n\nXx 0 0 0\n"));
    assert_int_equal(scene_sphere_count(&scene), 1);
    assert_int_equal(scene.warnings.count, 1);
    assert_contains(scene.warnings.items[0], ":3: \"Xx\" names no element");
    scene_free(&scene);
}

TEST(far_atoms_keep_their_places) {
    Scene scene = load_scene(
        write_text("far.xyz", "2\n\nC 500000.01 5000000.02 0\nC 500000.11 5000000.12 0\n"));
    assert_atom(&scene, 0, "C", vec3(500000.01, 5000000.02, 0));
    assert_atom(&scene, 1, "C", vec3(500000.11, 5000000.12, 0));
    scene_free(&scene);
}

#define PLACE "       1.000   2.000   3.000  1.00  0.00"

TEST(pdb_elements_come_from_names_where_the_column_is_empty) {
    static const char *const cases[][2] = {
        {"ATOM      1  CA  VAL A   1" PLACE, "C"},
        {"ATOM      2 HG11 VAL A   1" PLACE, "H"},
        {"HETATM    3 CA    CA A   2" PLACE, "Ca"},
        {"HETATM    4 BR    BR A   3" PLACE, "Br"},
        {"ATOM      5 1HB  ALA A   4" PLACE, "H"},
        {"ATOM      6 CA   VAL A   5" PLACE, "C"},
        {"ATOM      7 HE2  HIS A   6" PLACE, "H"},
        {"HETATM    8 FE   HEM A   7" PLACE, "Fe"},
        {"HETATM    9  NA  HEM A   7" PLACE, "N"},
        {"ATOM     10  NA   NA A   8" PLACE, "Na"},
        {"ATOM     11  CLA CLA A   9" PLACE, "Cl"},
        {"HETATM   12 SE   MSE A  10" PLACE, "Se"},
        {"HETATM   13 HO21 LIG A  11" PLACE, "H"},
        {"ATOM     14  CA  VAL A  12" PLACE "          CA", "Ca"},
        {"HETATM   15 HG    HG A  13" PLACE "          HG2+", "Hg"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_text("atom.pdb", cases[i][0]));
        assert_atom(&scene, 0, cases[i][1], vec3(1, 2, 3));
        scene_free(&scene);
    }
}

TEST(pdb_is_read_by_columns) {
    Scene scene = load_scene(write_text("large.ent",
                                        "HEADER    TEST\r\n"
                                        "ATOM  A0000  N   VAL A   1    -100.000-100.000-100.000\r\n"
                                        "ATOM  186A0  CB AVAL A   1" PLACE "\r\n"
                                        "ATOM  186A1  CB BVAL A   1       9.000   9.000   9.000\r\n"
                                        "ATOM  186A2  O  BVAL A   2" PLACE "\r\nEND\r\n"));
    assert_int_equal(scene_sphere_count(&scene), 3);
    assert_atom(&scene, 0, "N", vec3_all(-100));
    assert_atom(&scene, 1, "C", vec3(1, 2, 3));
    assert_atom(&scene, 2, "O", vec3(1, 2, 3));
    scene_free(&scene);

    assert_contains(
        refusal_of(write_text("stars.pdb",
                              "REMARK\nATOM      1  N   VAL A   1    ********   2.000   3.000")),
        ":2: the x is \"********\"");
    assert_contains(
        refusal_of(write_text("cut.pdb", "ATOM      1  N   VAL A   1       1.000   2.000   3.0")),
        "columns 31 to 54");
    assert_contains(refusal_of(write_text("shifted.pdb", " ATOM      1  N   VAL A   1" PLACE)),
                    "column 1");
    assert_contains(refusal_of(write_text("none.pdb", "HEADER\nEND\n")), "has no atoms");
}

TEST(frames_are_chosen_and_counted) {
    const char *paths[] = {
        write_text("two.xyz", "1\n\nO 0 0 0\n2\n\nN 1 2 3\nN 1 2 3\n5\n\nC 0 0 0\n"),
        write_text("two.pdb", "MODEL 1\nATOM      1  O   VAL A   1" PLACE "\nENDMDL\nMODEL 2\n"
                              "ATOM      1  N   VAL A   1" PLACE
                              "\nATOM      2  N   VAL A   2" PLACE "\nENDMDL\nEND\n")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        cltrace_load_options options = load_options_unset();
        options.frame = 1;
        options.count_frames = true;
        Scene scene = scene_empty();
        assert_ok(import_file(paths[i], &options, &scene, &test_error));
        assert_int_equal(scene.frame_count, 2);
        assert_int_equal(scene_sphere_count(&scene), 2);
        assert_atom(&scene, 1, "N", vec3(1, 2, 3));
        scene_free(&scene);
        options.frame = 2;
        assert_false(import_file(paths[i], &options, &scene, &test_error));
        assert_contains(test_error.message, "frame 2");
        scene_free(&scene);
    }
}

TEST_MAIN(RUN(elements_have_their_usual_size_and_colour), RUN(xyz_as_people_save_it),
          RUN(broken_xyz_names_the_line), RUN(an_unknown_element_is_drawn_and_named),
          RUN(far_atoms_keep_their_places),
          RUN(pdb_elements_come_from_names_where_the_column_is_empty), RUN(pdb_is_read_by_columns),
          RUN(frames_are_chosen_and_counted))
