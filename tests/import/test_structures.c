// LAMMPS data, POSCAR, small-molecule CIF, SDF, MOL2 and LAS, and the bonds that files list.
#include "support/particle_places.h"

#define OXYGEN 1.52
#define CARBON 1.7

static Scene load_text(const char *name, const char *text) {
    return load_scene(write_text(name, text));
}

static double last_radius(const char *name, const char *text) {
    Scene scene = load_text(name, text);
    const double radius = scene_sphere(&scene, scene_sphere_count(&scene) - 1).radius;
    scene_free(&scene);
    return radius;
}

static Scene replicated(const char *name, const char *text) {
    cltrace_load_options options = load_options_unset();
    options.replicate[0] = options.replicate[1] = options.replicate[2] = 2;
    return load_with(write_text(name, text), options);
}

// A bond between unlike atoms has two halves, and their lengths add up to its own.
static double length_of_bonds(const char *name, const char *text, int frame) {
    cltrace_load_options options = at_frame(frame);
    options.bonds = true;
    Scene scene = load_with(write_text(name, text), options);
    double length = 0;
    for (size_t i = 0; i < scene_cylinder_count(&scene); i++)
        length += vec3_length(scene_cylinder(&scene, i).axis);
    scene_free(&scene);
    return length;
}

#define DATA_HEAD                                                                                  \
    "2 atoms is the title\n2 atoms\n2 atom types\n-1 29 xlo xhi\n0 30 ylo yhi\n0 30 zlo zhi\n"

TEST(lammps_data_in_each_usual_style_goes_by_id) {
    static const char *const atoms[] = {
        "\n\n2 1 4 5 6\n1 2 0 0 0\n",
        "\n\n2 1 4 5 6 0 1 0\n1 2 0 0 0 0 0 0\n",
        "\n\n2 1 1 4 5 6\n1 2 -1 0 0 0\n",
        "\n\n2 7 1 4 5 6\n1 7 2 0 0 0\n",
        "\n\n2 7 1 -0.8 4 5 6 0 0 0\n1 7 2 0.4 0 0 0 0 0 0 # H\n\nVelocities\n\n1 9 9 9\n2 9 9 9\n",
        " # dipole\n\n2 1 0 4 5 6 0 0 1\n1 2 0 0 0 0 0 0 1\n",
        " # atomic/kk\n\n2 1 4 5 6\n1 2 0 0 0\n"};
    for (size_t i = 0; i < COUNT_OF(atoms); i++)
        assert_last(load_text("data.melt", format_text(DATA_HEAD "\nAtoms%s", atoms[i])), 2,
                    vec3(4, 5, 6));
    assert_near(last_radius("a.data", DATA_HEAD "Atoms\n1 1 0.5 1 0 0 0\n2 1 3.0 1 4 5 6\n"), 1.5,
                0);
    assert_last(replicated("a.lmp", DATA_HEAD "1 2 3 xy xz yz\nAtoms\n1 1 0 0 0\n2 1 4 5 6\n"), 16,
                vec3(37, 38, 36));
    assert_contains(refusal_of(write_text("a.data", DATA_HEAD "Atoms\n1 1 0 0 0\n")),
                    "gives 2 atoms");
    assert_contains(refusal_of(write_text("a.data", DATA_HEAD "Atoms\n2 1 0 0 x\n1 1 0 0 0\n")),
                    "a.data:8:");
}

TEST(lammps_masses_and_labels_tell_elements) {
    assert_near(last_radius("a.data",
                            DATA_HEAD "Masses\n1 1.008\n2 15.9994\nAtoms\n1 1 0 0 0\n2 2 4 0 0\n"),
                OXYGEN, 1e-6);
    assert_near(last_radius("a.data",
                            DATA_HEAD "Atom Type Labels\n1 H\n2 C\nAtoms\n1 H 0 0 0\n2 2 4 0 0\n"),
                CARBON, 1e-6);
    assert_near(last_radius("a.data", DATA_HEAD "Masses\n1 1\n2 1\nAtoms\n1 1 0 0 0\n2 2 4 0 0\n"),
                2, 1e-6);
}

#define AXES "2 0 0\n1 2 0\n0 0 2\n"

TEST(poscar_in_each_form) {
    static const char *const files[] = {
        "a\n2\n" AXES "Fe O\n1 1\nDirect\n0 0 0\n0.5 0.5 0.25\n\n0 0 0\n0 0 0\n",
        "\n-64\n" AXES
        "Fe_pv/2f O_s\n1 1 ! counts\nSelective dynamics\ndirect\n0 0 0 T T T\n0.5 0.5 0.25 F F F\n",
        "Fe O\n2.0 2.0 2.0\n" AXES "1 1\nCartesian\n0 0 0\n1.5 1 0.5 O\n",
        "a\n2\n" AXES "Fe\nO\n1\n1\nk\n0 0 0\n1.5 1 0.5\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_last(load_text("POSCAR", files[i]), 2, vec3(3, 2, 1));
        assert_last(replicated("CONTCAR.relaxed", files[i]), 16, vec3(9, 6, 5));
        assert_near(last_radius("a.vasp", files[i]), OXYGEN, 1e-6);
    }
    const char *run =
        "a\n1\n" AXES "O\n1\nDirect configuration= 1\n0 0 0\nDirect configuration= 2\n0 0 0.5\n"
        "a\n3\n" AXES "O\n1\nDirect configuration= 3\n0 0 0.5\n";
    assert_last(load_with(write_text("XDATCAR", run), at_frame(1)), 1, vec3(0, 0, 1));
    assert_last(load_with(write_text("XDATCAR", run), at_frame(-1)), 1, vec3(0, 0, 3));
    assert_contains(refusal_of(write_text("POSCAR", "a\n1\n" AXES "Fe O\n1\nD\n0 0 0\n")),
                    "for each species");
}

#define CRYSTAL                                                                                    \
    "data_a\n_cell_length_a 10.00(2)\n_cell_length_b\n20 _cell_length_c 30\n_note\n;\nloop_\n;\n"
#define SITES                                                                                      \
    "loop_\n_atom_site_label\n_atom_site_fract_x\n_atom_site_fract_y\n_atom_site_fract_z\n"
#define OPERATIONS "loop_\n_symmetry_equiv_pos_as_xyz\n"

TEST(a_crystal_is_filled_by_its_symmetry) {
    // Iron is on the axis, and cobalt shares its site.
    const char *text = CRYSTAL OPERATIONS "x,y,z\n'-X, 1/2+y, -z'\n\"-x, -y, +z\"\n" SITES
                                          "Fe1 0 0 0\nCo1 0 0 0\nO1 0.1(1) 0.2 1.3\nH1 ? ? ?\n";
    Scene scene = load_text("a.cif", text);
    assert_is_at(&scene, 1, vec3(0, 10, 0));
    assert_is_at(&scene, 3, vec3(9, 14, 21));
    assert_int_equal(scene.warnings.count, 0);
    assert_last(scene, 5, vec3(9, 16, 9));
    assert_near(last_radius("a.cif", text), OXYGEN, 1e-6);
    assert_last(load_with(write_text("a.cif", format_text("data_global\n_a b\n%s" CRYSTAL SITES
                                                          "C 0.5 0.5 0.5\n",
                                                          text)),
                          at_frame(1)),
                1, vec3(5, 10, 15));
    assert_contains(refusal_of(write_text("a.cif", CRYSTAL OPERATIONS "x,y,w\n" SITES "C 0 0 0\n")),
                    "a.cif:11: expected a symmetry operation");
}

TEST(symmetry_that_is_not_applied_is_told) {
    Scene scene =
        load_text("a.cif", CRYSTAL "_symmetry_space_group_name_H-M 'F m -3 m'\n" SITES "C 0 0 0\n");
    assert_warns(&scene, "F m -3 m, is not applied");
    scene_free(&scene);
    const char *groups[] = {"P 1", "P 21 21 21"};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        scene = replicated("a.pdb",
                           format_text("CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 %s\n"
                                       "ATOM      1  CA  ALA A   1       1.000   2.000   3.000\n",
                                       groups[i]));
        assert_int_equal(scene.warnings.count, i);
        scene_free(&scene);
    }
}

#define V2000                                                                                      \
    "\n  made by hand\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n    0.0000    0.0000    0.0000 " \
    "C   0  0\n"
#define MOL2 "# a\n@<TRIPOS>MOLECULE\n\n2 1\nSMALL\nNO_CHARGES\n@<TRIPOS>ATOM\n"

// The atoms are too far apart to be joined by their distance.
static const char *const pairs[][2] = {
    {"a.sdf",
     V2000 "    3.0000    4.0000    0.0000 O   0  0\n  1  2  1  0\nM  END\n> <a>\nb\n\n$$$$\n\n"},
    {"a.mol",
     "a\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\nM  V30 COUNTS 2 1 0 0 0\n"
     "M  V30 BEGIN ATOM\nM  V30 5 C 0 0 0 0 -\nM  V30 CHG=1\nM  V30 9 O 3 4 0 0\nM  V30 END ATOM\n"
     "M  V30 BEGIN BOND\nM  V30 1 2 5 9\nM  V30 END BOND\nM  V30 END CTAB\nM  END\n"},
    {"a.mol2", MOL2 "5 CA 0 0 0 C.ar\n9 X 3 4 0 O.2 1 LIG -0.5\n@<TRIPOS>BOND\n1 5 9 am\n"},
    {"a.mol2", MOL2 "5 C1 0 0 0 ca 1 LIG\n9 O1 3 4 0 os 1 LIG\n@<TRIPOS>BOND\n1 5 9 1\n"},
    {"a.data", DATA_HEAD "1 bonds\nMasses\n1 12.011\n2 15.999\nAtoms # bond\n9 1 2 3 4 0\n5 1 1 0 "
                         "0 0\nBonds\n1 1 9 5\n"},
    {"a.pdb", "HETATM    5  C1  LIG A   1       0.000   0.000   0.000\n"
              "HETATM    9  O1  LIG A   1       3.000   4.000   0.000\nCONECT    5    9\nCONECT    "
              "9    5\nEND\n"},
    {"a.cif",
     "data_a\nloop_\n_atom_site.type_symbol _atom_site.label_atom_id _atom_site.label_asym_id\n"
     "_atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\nC C1 A 0 0 0\nO O1 B 3 4 0\n"
     "_struct_conn.conn_type_id covale\n_struct_conn.ptnr1_label_asym_id A\n"
     "_struct_conn.ptnr1_label_atom_id C1\n_struct_conn.ptnr2_label_asym_id B\n"
     "_struct_conn.ptnr2_label_atom_id O1\n"},
};

TEST(molecules_have_their_elements_and_listed_bonds) {
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_last(load_text(pairs[i][0], pairs[i][1]), 2, vec3(3, 4, 0));
        assert_near(last_radius(pairs[i][0], pairs[i][1]), OXYGEN, 1e-6);
        assert_near(length_of_bonds(pairs[i][0], pairs[i][1], 0), 5, 1e-4);
    }
    assert_last(load_text("a.sdf", V2000 "-1000.0000-2000.0000-3000.0000 O   0\n  1  2  1\n"), 2,
                vec3(-1000, -2000, -3000));
    assert_contains(refusal_of(write_text("a.mol2", MOL2 "1 C 0 0 0 C.3\n")), "not the 2");
}

TEST(each_molecule_is_a_frame) {
    Scene scene =
        load_with(write_text("a.sdf", format_text(V2000 "1 1 1 N\n  1  2\n$$$$\n%s", pairs[0][1])),
                  at_frame(1));
    assert_int_equal(scene.frame_count, 2);
    assert_last(scene, 2, vec3(3, 4, 0));
    assert_last(load_with(write_text("a.mol2",
                                     format_text(MOL2 "1 C 1 1 1 C\n2 C 2 2 2 C\n%s", pairs[2][1])),
                          at_frame(-1)),
                2, vec3(3, 4, 0));
}

TEST(connections_after_the_last_model_serve_all) {
    const char *model = "MODEL\nHETATM    5  C1  LIG A   1       0.000   0.000   0.000\n"
                        "HETATM    9  O1  LIG A   1       3.000   4.000   0.000\nENDMDL\n";
    for (int frame = 0; frame < 2; frame++)
        assert_near(length_of_bonds(
                        "a.pdb", format_text("%s%sCONECT    5    9\nEND\n", model, model), frame),
                    5, 1e-4);
}

static void put(uint8_t *bytes, uint64_t number, size_t width) {
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

// Two points in LAS 1.4's format 7, the second of them red.
static const char *write_las(uint32_t red, uint8_t format, size_t missing) {
    enum { HEADER = 375, RECORD = 40 };
    uint8_t bytes[HEADER + 2 * RECORD] = {'L',    'A',      'S', 'F', [24] = 1, 4, [104] = format,
                                          RECORD, [247] = 2};
    put(bytes + 96, HEADER, 4);
    memcpy(bytes + 131, (double[]){0.01, 0.01, 0.5, 500000, 4000000, 0}, 48);
    uint8_t *second = bytes + HEADER + RECORD;
    put(second, (uint32_t)-125, 4);
    put(second + 8, 7, 4);
    put(second + 30, red, 2);
    return write_bytes("a.las", bytes, sizeof bytes - missing);
}

TEST(las_points_keep_their_precision_and_colours_of_either_depth) {
    const uint32_t reds[] = {65535, 255, 0};
    for (size_t i = 0; i < COUNT_OF(reds); i++) {
        Scene scene = load_scene(write_las(reds[i], 7, 0));
        const Vec3 color = scene_material(&scene, scene_sphere(&scene, 1).material).color;
        assert_true(reds[i] ? vec3_distance(color, vec3(1, 0, 0)) < 1e-6 : color.z > 0.1);
        assert_last(scene, 2, vec3(499998.75, 4000000, 3.5));
    }
    assert_contains(refusal_of(write_las(0, 7, 1)), "ends before the last of its 2 points");
    assert_contains(refusal_of(write_las(0, 0x87, 0)), "laszip");
}

TEST_MAIN(RUN(lammps_data_in_each_usual_style_goes_by_id),
          RUN(lammps_masses_and_labels_tell_elements), RUN(poscar_in_each_form),
          RUN(a_crystal_is_filled_by_its_symmetry), RUN(symmetry_that_is_not_applied_is_told),
          RUN(molecules_have_their_elements_and_listed_bonds), RUN(each_molecule_is_a_frame),
          RUN(connections_after_the_last_model_serve_all),
          RUN(las_points_keep_their_precision_and_colours_of_either_depth))
