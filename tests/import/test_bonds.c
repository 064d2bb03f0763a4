// Which particles are joined.
#include "base/random.h"
#include "edit/edit.h"
#include "import/particles/trajectory.h"
#include "support/particles.h"

// It frees the scene.
static uint64_t bonds_in(Scene scene) {
    const uint64_t count = scene.particle_sets.items->notes->bond_count;
    assert_int_equal(scene_cylinder_count(&scene), 2 * count);
    scene_free(&scene);
    return count;
}

static const char *crystal(const char *lattice, const char *atoms) {
    int count = 0;
    for (const char *c = atoms; *c; c++)
        count += *c == '\n';
    return write_text("crystal.xyz", format_text("%d\n%s\n%s", count, lattice, atoms));
}

static const char *perovskite(void) {
    return crystal("Lattice=\"3.9 0 0 0 3.9 0 0 0 3.9\"",
                   "Sr 0 0 0\nTi 1.95 1.95 1.95\nO 1.95 1.95 0\nO 1.95 0 1.95\nO 0 1.95 1.95\n");
}

#define FCC "Lattice=\"0 1.8 1.8 1.8 0 1.8 1.8 1.8 0\""

TEST(metal_ions_are_not_joined_and_metals_are) {
    assert_int_equal(bonds_in(LOAD(perovskite(), "bonds", "replicate=2x2x2")), 8 * 6);
    assert_int_equal(bonds_in(LOAD(crystal("", "Na 0 0 0\nO 2.35 0 0\n"), "bonds")), 0);
    assert_int_equal(bonds_in(LOAD(crystal("", "Na 0 0 0\nNa 3.1 0 0\n"), "bonds")), 1);
    // Two irons that two sulphurs bridge.
    assert_int_equal(
        bonds_in(
            LOAD(crystal("", "Fe 0 0 0\nFe 2.7 0 0\nS 1.35 1.75 0\nS 1.35 -1.75 0\n"), "bonds")),
        4);
    assert_int_equal(bonds_in(LOAD(crystal("", "Pt 0 0 0\nPt 2.77 0 0\nO 0 0 2\n"), "bonds")), 2);
}

TEST(a_cutoff_is_for_a_pair_or_for_all) {
    assert_int_equal(bonds_in(LOAD(perovskite(), "bond-cutoff=O-Sr:2.9")), 6 + 12);
    assert_int_equal(bonds_in(LOAD(perovskite(), "bond-cutoff=Sr-O:2.9;ti-o:0")), 12);
    assert_int_equal(bonds_in(LOAD(perovskite(), "bond-cutoff=O-O:0;2.9")), 6 + 12);
    assert_int_equal(bonds_in(LOAD(perovskite(), "bond-cutoff=2.9")), 6 + 12 + 12);
    assert_int_equal(bonds_in(LOAD(perovskite(), "bond-cutoff=1.9")), 0);
    const char *beads = write_text("beads.csv", "type,x,y,z\n1,0,0,0\n1,1,0,0\n2,3,0,0\n");
    assert_int_equal(bonds_in(LOAD(beads, "bond-cutoff=0;2-1:2.5")), 1);
}

TEST(halves_cross_only_periodic_faces) {
    assert_int_equal(bonds_in(LOAD(crystal(FCC, "Cu 0 0 0\n"), "bonds")), 6);
    assert_int_equal(bonds_in(LOAD(crystal(FCC, "Cu 0 0 0\n"), "bonds", "replicate=3x2x5")),
                     6 * 30);
    assert_int_equal(bonds_in(LOAD(crystal(FCC " pbc=\"T T F\"", "Cu 0 0 0\n"), "bonds")), 3);
    Scene scene =
        LOAD(crystal("Lattice=\"9 0 0 0 9 0 0 0 9\"", "C 0.5 1 1\nO 17.3 1 1\n"), "bonds");
    assert_int_equal(scene_cylinder_count(&scene), 2);
    for (size_t i = 0; i < 2; i++) {
        assert_near(vec3_distance(scene_cylinder(&scene, i).start, scene_sphere(&scene, i).center),
                    0, 0);
        assert_near(vec3_distance(scene_cylinder(&scene, i).axis, vec3(i ? 0.6 : -0.6, 0, 0)), 0,
                    1e-5);
    }
    scene_free(&scene);
    // This one lists an atom on both faces.
    assert_int_equal(
        bonds_in(LOAD(crystal("Lattice=\"3 0 0 0 9 0 0 0 9\"", "C 0 1 1\nC 1.5 1 1\nC 3 1 1\n"),
                      "bonds")),
        2);
}

TEST(a_sheared_cell_has_the_bonds_that_trying_every_image_finds) {
    enum { COUNT = 60, FAR = 6, SIDE = 2 * FAR + 1 };
    const Transform cell = {{7, 0, 0}, {5, 6, 0}, {-4, 3, 5}};
    Random random = {7};
    Vec3 atoms[COUNT];
    char rows[4000] = "";
    for (int i = 0; i < COUNT; i++) {
        // On a jittered grid, so that none overlap, and then moved out of the cell.
        const int steps[3] = {i % 4, i / 4 % 4, i / 16};
        double f[3];
        for (int axis = 0; axis < 3; axis++)
            f[axis] = (steps[axis] + random_between(&random, -0.1, 0.1)) / 4 +
                      floor(random_between(&random, -1, 2));
        atoms[i] = transform_point(&cell, vec3_load(f));
        text_append(rows, sizeof rows, "C %.9f %.9f %.9f\n", atoms[i].x, atoms[i].y, atoms[i].z);
    }
    uint64_t halves = 0;
    for (int pair = 0; pair < COUNT * COUNT; pair++) {
        for (int n = 0; n < SIDE * SIDE * SIDE; n++) {
            const int cells[3] = {n % SIDE - FAR, n / SIDE % SIDE - FAR, n / SIDE / SIDE - FAR};
            const double length = vec3_distance(
                atoms[pair / COUNT],
                vec3_add(atoms[pair % COUNT],
                         transform_vector(&cell, vec3(cells[0], cells[1], cells[2]))));
            halves += length > 0 && length <= 2.1;
        }
    }
    const char *path = crystal("Lattice=\"7 0 0 5 6 0 -4 3 5\"", rows);
    assert_true(halves > (uint64_t)4 * COUNT);
    assert_int_equal(bonds_in(LOAD(path, "bond-cutoff=2.1")), halves / 2);
    assert_int_equal(bonds_in(LOAD(path, "bond-cutoff=2.1", "wrap")), halves / 2);
}

TEST(a_style_joins_only_its_own) {
    Scene scene = LOAD(crystal("", "C 0 0 0\nC 1.5 0 0\nC 3 0 0\n"), "style=x > 1: bonds=on");
    assert_near(scene_sphere(&scene, 0).radius, 4 * scene_sphere(&scene, 1).radius, 0);
    assert_int_equal(bonds_in(scene), 1);
    assert_int_equal(bonds_in(LOAD(scratch_path("crystal.xyz"), "bonds", "style=x > 1: bonds=off")),
                     0);
}

static bool lists_all;

// A chain that runs on through the cell's face, a virtual site, and a pair that is close.
static bool read_listing(ParticleFile *file, bool *found) {
    static const double rows[][5] = {{10, 6, 0.5, 0, 0},
                                     {15, 6, 2, 0, 0},
                                     {20, 6, 4, 0, 0},
                                     {30, 6, 8.5, 0, 0},
                                     {40, 6, 4, 1.5, 0}};
    *found = true;
    file->frame.cell = (Cell){{{10, 0, 0}, {0, 10, 0}, {0, 0, 10}}, true};
    file->frame.lists_all_bonds = lists_all;
    bool ok = table_add_columns(file, span_of("id element x y z")) && table_settle(file);
    for (size_t i = 0; ok && i < COUNT_OF(rows); i++)
        ok = table_add_row(file, (Row){.numbers = rows[i], .element = i == 1 ? VIRTUAL_SITE : 0});
    return ok && table_add_bond(file, 0, 2) && table_add_bond(file, 0, 1) &&
           table_add_bond(file, 0, 99) && table_add_bond_by_id(file, 20, 10) &&
           table_add_bond_by_id(file, 20, 30) && table_add_bond_by_id(file, 30, 10) &&
           table_add_bond_by_id(file, 30, 77);
}

static Scene listing_with(const cltrace_load_options *options) {
    Scene scene = scene_empty();
    assert_ok(import_particles(read_listing, write_text("listing.txt", "none\n"), options,
                               &(ParticlePlace){transform_identity()}, &scene, &test_error));
    return scene;
}

TEST(listed_bonds_follow_their_atoms) {
    cltrace_load_options options = load_options_unset();
    assert_int_equal(bonds_in(listing_with(&options)), 0);
    options.bonds = true;
    assert_int_equal(bonds_in(listing_with(&options)), 4);
    lists_all = true;
    assert_int_equal(bonds_in(listing_with(&options)), 3);
    options.replicate[0] = 3;
    options.where = "x > 5 and x < 12";
    Scene scene = listing_with(&options);
    const Cylinder half = scene_cylinder(&scene, 0);
    assert_near(vec3_distance(cylinder_end(&half, 1), vec3(9.5, 0, 0)), 0, 1e-6);
    assert_int_equal(bonds_in(scene), 1);
}

TEST(millions_of_bonds_between_alike_atoms_are_one_cylinder_each) {
    Scene scene = LOAD(crystal(FCC, "Cu 0 0 0\n"), "bonds", "replicate=82x82x82");
    const uint64_t bonds = (uint64_t)6 * 82 * 82 * 82;
    assert_int_equal(scene.particle_sets.items->notes->bond_count, bonds);
    assert_true(scene_cylinder_count(&scene) < bonds + bonds / 10);
    double length = 0;
    for (size_t i = 0; i < scene_cylinder_count(&scene); i++)
        length += vec3_length(scene_cylinder(&scene, i).axis);
    assert_near(length / (double)bonds, 1.8 * sqrt(2), 1e-5);
    scene_free(&scene);
}

TEST(sticks_follow_the_edits_of_their_objects) {
    write_text("co.xyz", "2\n\nC 0 0 0\nO 1.2 0 0\n");
    Scene scene = scene_from_json(
        "{'objects': [{'type': 'particles', 'file': 'co.xyz', 'bonds': true}, {'type': "
        "'particles', "
        "'file': 'co.xyz'}, {'type': 'particles', 'file': 'co.xyz', 'bonds': true}]}");
    assert_ok(edit_begin(&scene, &test_error) &&
              edit_move_object(&scene, 3, transform_of(vec3_all(2), vec3(0, 5, 0)), &test_error));
    assert_int_equal(scene_cylinder_count(&scene), 4);
    assert_int_equal(scene_cylinder(&scene, 1).id, 1);
    assert_ok(edit_remove_object(&scene, 1, &test_error));
    assert_int_equal(scene_cylinder_count(&scene), 2);
    const Cylinder half = scene_cylinder(&scene, 0);
    assert_true(half.id == 3 && half.material == scene_sphere(&scene, 3).material);
    assert_near(half.radius, 0.3, 1e-9);
    assert_near(vec3_distance(half.start, vec3(2.4, 5, 0)), 0, 1e-6);
    assert_near(vec3_distance(half.axis, vec3(-1.2, 0, 0)), 0, 1e-6);
    scene_free(&scene);
}

TEST_MAIN(RUN(sticks_follow_the_edits_of_their_objects),
          RUN(metal_ions_are_not_joined_and_metals_are), RUN(a_cutoff_is_for_a_pair_or_for_all),
          RUN(halves_cross_only_periodic_faces),
          RUN(a_sheared_cell_has_the_bonds_that_trying_every_image_finds),
          RUN(a_style_joins_only_its_own), RUN(listed_bonds_follow_their_atoms),
          RUN(millions_of_bonds_between_alike_atoms_are_one_cylinder_each))
