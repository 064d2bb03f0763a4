// LAMMPS dumps, GRO, mmCIF, CSV and PLY point clouds.
#include "support/command.h"
#include "support/particle_places.h"

#include <ctype.h>
#include <locale.h>

#define DUMP_HEAD(count) "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n" #count "\n"
#define DUMP_BOX "ITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n-15 40\n"

// Each holds two particles, the second of them at (0.5, 2, -3).
static const char *const samples[][2] = {
    {"a.xyz", "2\n\nO 0 0 0\nH 0.5 2 -3\n"},
    {"a.lammpstrj", DUMP_HEAD(2) DUMP_BOX "ITEM: ATOMS id type x y z\n1 1 0 0 0\n2 2 0.5 2 -3\n"},
    {"a.csv", "z,x,y\n0,0,0\n-3,0.5,2\n"},
    {"a.tsv", "x y z\n0 0 0\n0.5 2 -3\n"},
    {"a.cif", "data_a\nloop_\n_atom_site.type_symbol\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n"
              "_atom_site.Cartn_z\nO 0 0 0\nH 0.5 2 -3\n#\n"},
    {"a.ply", "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
              "property float z\nend_header\n0 0 0\n0.5 2 -3\n"},
    // In these two, columns count, so tabs cannot stand for spaces.
    {"a.gro", "water\n2\n    1SOL     OW    1   0.000   0.000   0.000\n"
              "    1SOL    HW1    2   0.500   2.000  -3.000\n5 5 5\n"},
    {"a.pdb", "ATOM      1  O   HOH A   1       0.000   0.000   0.000\n"
              "ATOM      2  H1  HOH A   1       0.500   2.000  -3.000\n"},
};
enum { FREE_FORM_SAMPLES = 6 };

static void assert_ends_at(const char *name, const char *text, size_t count, Vec3 position) {
    Scene scene = load_scene(write_text(name, text));
    assert_int_equal(scene_sphere_count(&scene), count);
    assert_that(vec3_distance(scene_sphere(&scene, count - 1).center, position) < 1e-5,
                "the last particle is misplaced in:\n%s", text);
    scene_free(&scene);
}

static void assert_is_sample(const char *name, const char *text) {
    assert_ends_at(name, text, 2, vec3(0.5, 2, -3));
}

static const char *replaced(const char *text, char old, const char *with) {
    const char *result = "";
    for (; *text; text++)
        result =
            *text == old ? format_text("%s%s", result, with) : format_text("%s%c", result, *text);
    return result;
}

static const char *in_upper_case(const char *text) {
    const char *result = "";
    for (; *text; text++)
        result = format_text("%s%c", result, toupper(*text));
    return result;
}

TEST(every_format_as_people_save_it) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *name = samples[i][0];
        const char *text = samples[i][1];
        assert_is_sample(name, text);
        assert_is_sample(name, replaced(text, '\n', "\r\n"));
        assert_is_sample(name, format_text("\xEF\xBB\xBF%s\n \n\n", text));
        assert_is_sample(in_upper_case(name), in_upper_case(text));
        if (i < FREE_FORM_SAMPLES)
            assert_is_sample(name, replaced(text, ' ', "\t"));
    }
}

TEST(a_bad_number_is_reported_with_its_line) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *text = samples[i][1];
        const int place = (int)(strstr(text, "0.5") - text);
        int line = 1;
        for (int c = 0; c < place; c++)
            line += text[c] == '\n';
        const char *broken = format_text("%.*s0.?%s", place, text, text + place + 3);
        assert_contains(refusal_of(write_text(samples[i][0], broken)),
                        format_text("%s:%d:", samples[i][0], line));
    }
}

TEST(a_german_locale_changes_no_position) {
    use_german_locale();
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        assert_is_sample(samples[i][0], samples[i][1]);
    setlocale(LC_ALL, "C");
}

TEST(tables_from_spreadsheets) {
    assert_is_sample("a.csv", "Run 7, final\n\nX;Y;Z\n0;0;0\n0,5;2,0;-3\n");
    assert_is_sample("a.csv", "\"name\",\"x\",\"y\",\"z\"\n\"a, b\",0,0,0\nc, 0.5, 2, -3\n");
    assert_is_sample("a.csv", "tag,x,y,z\n# first, second\n#1,0,0,0\n#2,0.5,2,-3\n#end\n");
    assert_contains(refusal_of(write_text("a.csv", "x,y,z\n#DIV/0!,0,0\n")), ":2: the x is");
    assert_contains(refusal_of(write_text("a.csv", "id,lon,lat\n0,0,0\n")), "no header");
    assert_contains(refusal_of(write_text("a.csv", "x,y,z\n")), "no rows");
}

TEST(a_quoted_cell_may_span_lines) {
    assert_is_sample("a.csv",
                     "\"x\r\n[nm]\",y,z,note\r\n0,0,0,\"say \"\"a\"\"\n\n# b\n9,9,9,c\"\r\n"
                     "0.5,2,-3,\"\"\r\n");
    assert_is_sample("a.csv", "part;x;y;z\n5\" pipe;0;0;0\na,\"b;0,5;2;-3\n");
    assert_contains(refusal_of(write_text("a.csv", "x,y,z,note\n0,0,0,a\n1,1,1,\"b\n2,2,2,c\n")),
                    "a.csv:3: a cell opens with a quote");
}

#define CIF_LOOP "data_a\nloop_\n_atom_site.Cartn_x\n_atom_site.Cartn_y\n_atom_site.Cartn_z\n"

TEST(cif_rows_may_share_a_line_and_precede_the_cell) {
    assert_is_sample("a.cif", CIF_LOOP "0 0 0 0.5 2 -3 _entry.id a\n");
    assert_is_sample("a.cif", CIF_LOOP "0 0 0\n0.5 # x\n# y and z\n2 -3\n");
    assert_contains(refusal_of(write_text("a.cif", CIF_LOOP "0 0 0 0\n1 1\n")), "a.cif:6: the row");
    assert_contains(refusal_of(write_text("a.cif", CIF_LOOP "0 0\n1 1 1 2 2 2\n")),
                    "a.cif:7: the row");
    cltrace_load_options options = load_options_unset();
    options.wrap = true;
    Scene scene = scene_empty();
    assert_ok(import_file(
        write_text(
            "a.cif", CIF_LOOP
            "12 -1 3\n_cell.length_a 10\n_cell.length_b 20\n"
            "_cell.length_c 30\n_cell.angle_alpha 90\n_cell.angle_beta 90\n_cell.angle_gamma 90\n"
            "data_b\n_cell.length_a 7\n"),
        &options, &scene, &test_error));
    assert_near(vec3_distance(scene_sphere(&scene, 0).center, vec3(2, 19, 3)), 0, 1e-5);
    scene_free(&scene);
}

TEST(a_cell_that_is_all_but_flat_counts_as_none) {
    static const char *const files[][2] = {
        {"a.gro", "water\n0\n1e15 1e-320 5\n"},
        {"a.xyz", "1\nLattice=\"1e15 0 0 0 1e-200 0 0 0 5\"\nH 0 0 0\n"},
        {"a.dump",
         DUMP_HEAD(1) "ITEM: BOX BOUNDS pp pp pp\n0 9\n0 1e-300\n0 9\nITEM: ATOMS x y z\n0 0 0\n"}};
    cltrace_load_options options = load_options_unset();
    options.cell = true;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene scene = scene_empty();
        assert_false(
            import_file(write_text(files[i][0], files[i][1]), &options, &scene, &test_error));
        assert_contains(test_error.message, "it gives no cell");
        scene_free(&scene);
    }
}

TEST(rarer_forms_that_the_specifications_allow) {
    assert_is_sample("a.cif", "data_a\nloop_ _atom_site.Cartn_x _atom_site.Cartn_y # "
                              "tags\n_atom_site.Cartn_z\n0 0 0\n0.50(2) 2\n-3.0(11)\n");
    assert_ends_at("a.cif",
                   "data_a\n_atom_site.Cartn_x 1\n_atom_site.Cartn_y 2\n_atom_site.Cartn_z\n3\n", 1,
                   vec3(1, 2, 3));
    assert_is_sample("a.xyz", "2\nnote=\"was \\\" Properties=pos:R:3\" \"Properties\" = "
                              "id:I:1:pos:R:3\n7 0 0 0\n8 0.5 2 -3\n");
    static const char *const sloppy[] = {"note=",    "range=[0,1)", "dir=\"C:\\run\\\"",
                                         "5\" disc", "= \"",        "a=b=c"};
    for (size_t i = 0; i < COUNT_OF(sloppy); i++)
        assert_is_sample(
            "a.xyz",
            format_text("2\n%s Properties=id:I:1:v:R:1:pos:R:3 b=\"c\"\n7 9 0 0 0\n8 9 0.5 2 -3\n",
                        sloppy[i]));
    static const char *const cells[] = {"[2, 3, 4]", "[[2, 0, 0], [0, 3, 0], [0, 0, 4]]",
                                        "{2 0 0 0 3 0 0 0 4}"};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        cltrace_load_options options = load_options_unset();
        options.wrap = true;
        Scene scene = scene_empty();
        assert_ok(
            import_file(write_text("a.xyz", format_text("1\nLattice=%s\nO 5 5 5\n", cells[i])),
                        &options, &scene, &test_error));
        assert_near(vec3_distance(scene_sphere(&scene, 0).center, vec3(1, 2, 1)), 0, 1e-6);
        scene_free(&scene);
    }
}

TEST(lammps_coordinates_of_every_kind) {
    assert_ends_at("a.dump", DUMP_HEAD(1) DUMP_BOX "ITEM: ATOMS xs ys zs\n0.5 0.5 0.5\n", 1,
                   vec3(5, 5, 12.5));
    assert_ends_at("a.dump", DUMP_HEAD(1) DUMP_BOX "ITEM: ATOMS q zu yu xu\n7 50 -1 12\n", 1,
                   vec3(12, -1, 50));
    assert_ends_at("a.dump",
                   DUMP_HEAD(1) "ITEM: BOX BOUNDS xy xz yz pp pp pp\n-2 10 -2\n0 10 0\n0 10 0\n"
                                "ITEM: ATOMS xs ys zs\n0.5 0.5 0.5\n",
                   1, vec3(4, 5, 5));
    assert_ends_at("a.dump",
                   DUMP_HEAD(1) "ITEM: BOX BOUNDS abc origin pp pp pp\n2 2 0 1\n0 4 0 2\n0 2 6 3\n"
                                "ITEM: ATOMS xs ys zs\n0.5 0.5 0.5\n",
                   1, vec3(2, 6, 6));
}

TEST(radii_and_colours_come_from_columns_or_the_spacing) {
    Scene scene = load_scene(write_text("a.csv", "x,y,z,radius,red,green,blue\n0,0,0,3,255,0,0\n"));
    const Sphere sphere = scene_sphere(&scene, 0);
    assert_near(sphere.radius, 3, 0);
    assert_near(vec3_distance(scene_material(&scene, sphere.material).color, vec3(1, 0, 0)), 0,
                1e-6);
    scene_free(&scene);
    scene = load_scene(write_text("a.csv", "x,y,z\n0,0,0\n40,0,0\n80,0,0\n"));
    assert_near(scene_sphere(&scene, 0).radius, 20, 1e-4);
    scene_free(&scene);
    // GRO files are in nanometres.
    scene = load_scene(write_text("a.gro", samples[6][1]));
    assert_near(scene_sphere(&scene, 0).radius, 0.152, 1e-6);
    scene_free(&scene);
}

static Vec3 last_color(const char *name, const char *text) {
    Scene scene = load_scene(write_text(name, text));
    const Sphere last = scene_sphere(&scene, scene_sphere_count(&scene) - 1);
    const Vec3 color = scene_material(&scene, last.material).color;
    scene_free(&scene);
    return color;
}

TEST(tables_with_no_header_or_with_spaces) {
    static const char *const tables[][2] = {
        {"a.csv", "0,0,0\n0.5,2,-3\n"},
        {"a.csv", "0;0;0;7\n0,5;2;-3;7\n"},
        {"a.csv", "//X,Y,Z,R,G,B\n0,0,0,1,1,1\n0.5,2,-3,1,1,1\n"},
        {"a.xyz", "0 0 0\n  5e-1   2.0 \t -3 \n"},
        {"a.xyz", "# from a scanner\nC 0 0 0\nO 0.5 2 -3\n"},
        {"a.xyz", "//X Y Z Intensity\n0 0 0 9\n0.5 2 -3 9\n"},
        {"a.txt", "# id z y x\n1  0 0 0\n2 -3 2 0.5\n"},
        {"a.pts", "2\n0 0 0 -900 1 2 3\n0.5 2 -3 -900 1 2 3\n"}};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_is_sample(tables[i][0], tables[i][1]);
    assert_near(vec3_distance(last_color("a.xyz", "0 0 0 0 0 0\n1 0 0 255 0 0\n"), vec3(1, 0, 0)),
                0, 1e-6);
    assert_is_sample("a.xyz", "2 0.5 300\n\nNa 0 0 0\nCl 0.5 2 -3\n");
    assert_is_sample("a.csv", "n/a,0,0\n0,0,0\n0.5,2,-3\n");
    assert_contains(refusal_of(write_text("a.csv", "#DIV/0!,0,0\n0,0,0\n")), "no header");
    // Those are normals.
    assert_true(last_color("a.xyz", "0 0 0 0 0 1\n1 0 0 1 0 0\n").x < 0.1);
}

TEST(a_splat_has_the_colour_of_its_constant_term) {
    const Vec3 color = last_color("a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty "
                                           "float x\nproperty float y\nproperty float z\n"
                                           "property float f_dc_0\nproperty float f_dc_1\nproperty "
                                           "float f_dc_2\nend_header\n0 0 0 9 -1.772 0\n");
    assert_near(vec3_distance(color, vec3(1, 0, 0.214)), 0, 0.003);
}

TEST(files_as_simulations_write_them) {
    assert_ends_at("dump.pour", DUMP_HEAD(1) DUMP_BOX "ITEM: ATOMS id x y vx\n1 2 3 9\n", 1,
                   vec3(2, 3, 0));
    assert_ends_at("dump.100", DUMP_HEAD(1) DUMP_BOX "ITEM: ATOMS xs ys\n0.5 0.1\n", 1,
                   vec3(5, 1, 12.5));
    assert_is_sample("a.xyz", "2\nlattice=fcc origin=mp-149\nO 0 0 0\nH 0.5 2 -3\n");
    cltrace_load_options options = load_options_unset();
    options.wrap = true;
    assert_last(
        load_with(write_text("a.xyz", "1\nLattice=\"5 5 5\" pbc=\"1 1 0\" origin=7\nC -1 -1 -1\n"),
                  options),
        1, vec3(4, 4, -1));
    assert_last(load_with(write_text("a.gro", "a\n1\n    1SOL     OW    1  -1.000  -1.000  "
                                              "-1.000\n 999.000002000.000003000.00000\n"),
                          options),
                1, vec3(998, 1999, 2999));
    Scene scene = load_scene(write_text("a.xyz", "2\nAtoms. Timestep: 0\n1 0 0 0\n2 1 0 0\n"));
    assert_near(scene_sphere(&scene, 1).radius, 0.5, 1e-6);
    scene_free(&scene);
    scene = load_scene(write_text("dump.pour", DUMP_HEAD(0) DUMP_BOX "ITEM: ATOMS x y z\n"));
    assert_warns(&scene, "this frame has no particles");
    scene_free(&scene);
}

#define SITE_ITEMS(a, b, c) CIF_LOOP "_atom_site." a "\n_atom_site." b "\n_atom_site." c "\n"

TEST(mmcif_residues_models_and_chains) {
    assert_is_sample(
        "a.cif",
        SITE_ITEMS(
            "label_alt_id", "auth_seq_id",
            "pdbx_PDB_ins_code") "0 0 0 A 52 ?\n0 1 0 B 52 ?\n0.5 2 -3 C 52 A\n4 1 0 D 52 A\n");
    const char *path = write_text(
        "a.cif",
        SITE_ITEMS("id", "label_asym_id",
                   "pdbx_PDB_model_num") "0 0 0 1 A 1\n0 1 0 2 A 2\n4 0 0 3 B 1\n4 1 0 4 B 2\n");
    cltrace_load_options options = at_frame(1);
    options.color_by = "chain";
    Scene scene = load_with(path, options);
    assert_int_equal(scene.frame_count, 2);
    assert_int_equal(scene.legend.count, 2);
    assert_last(scene, 2, vec3(4, 1, 0));
}

TEST(a_named_format_overrides_the_extension) {
    cltrace_load_options options = load_options_unset();
    options.format = "XYZ";
    assert_last(load_with(write_text("a.pdb", samples[0][1]), options), 2, vec3(0.5, 2, -3));
    options.format = ".obj";
    Scene scene = load_with(write_text("shape", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), options);
    assert_int_equal(scene.instances.count, 1);
    scene_free(&scene);
    options.format = "xyzzy";
    assert_contains(refusal_with(scratch_path("shape"), options),
                    "no format \"xyzzy\"; choose from");
}

TEST(each_compressor_is_read_and_its_bombs_are_refused) {
    static const char *const tools[][2] = {{"bzip2", "bz2"}, {"xz -1", "xz"}, {"zstd", "zst"}};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *name = format_text("a.xyz.%s", tools[i][1]);
        const char *const sources[] = {
            "(echo 2 | $pack; printf '\\nO 0 0 0\\nH 0.5 2 -3\\n' | $pack)",
            "seq 9999 | $pack | head -c 99", "head -c 9000000 /dev/zero | tr '\\0' '\\n' | $pack",
            "echo 1 | $pack | $pack"};
        const char *const refusals[] = {NULL, "cut off or damaged", "200 times", "damaged"};
        for (size_t j = 0; j < COUNT_OF(sources); j++) {
            assert_succeeds(format_text("pack='%s -c'; %s > %s", tools[i][0], sources[j], name));
            if (refusals[j])
                assert_contains(refusal_of(scratch_path(name)), refusals[j]);
            else
                assert_last(load_scene(scratch_path(name)), 2, vec3(0.5, 2, -3));
        }
    }
}

TEST_MAIN(RUN(tables_with_no_header_or_with_spaces),
          RUN(a_splat_has_the_colour_of_its_constant_term), RUN(files_as_simulations_write_them),
          RUN(mmcif_residues_models_and_chains), RUN(a_named_format_overrides_the_extension),
          RUN(each_compressor_is_read_and_its_bombs_are_refused),
          RUN(every_format_as_people_save_it), RUN(a_bad_number_is_reported_with_its_line),
          RUN(a_german_locale_changes_no_position), RUN(tables_from_spreadsheets),
          RUN(a_quoted_cell_may_span_lines), RUN(cif_rows_may_share_a_line_and_precede_the_cell),
          RUN(a_cell_that_is_all_but_flat_counts_as_none),
          RUN(rarer_forms_that_the_specifications_allow), RUN(lammps_coordinates_of_every_kind),
          RUN(radii_and_colours_come_from_columns_or_the_spacing))
