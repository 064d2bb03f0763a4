// How a file's labels become elements or types.
#include "import/particles/elements.h"
#include "support/particles.h"

#include <stdio.h>

// A row for each word: a label, or RESIDUE/NAME for GROMACS.
static const char *file_of(const char *extension, const char *labels) {
    char rows[2000] = "";
    int count = 0;
    for (Span rest = span_of(labels); rest.length > 0; count++) {
        Span name = span_next_word(&rest);
        if (strcmp(extension, "gro") == 0) {
            const Span residue = span_next_field(&name, '/');
            text_append(rows, sizeof rows, "    1%-5.*s%5.*s%5d%8.3f   0.000   0.000\n",
                        SPAN_ARGS(residue), SPAN_ARGS(name), count + 1, count * 0.5);
        } else {
            text_append(rows, sizeof rows, extension[0] == 'c' ? "%.*s,%d,0,0\n" : "%.*s %d 0 0\n",
                        SPAN_ARGS(name), 2 * count);
        }
    }
    return write_text(format_text("labels.%s", extension),
                      extension[0] == 'g'   ? format_text("title\n%d\n%s9 9 9\n", count, rows)
                      : extension[0] == 'c' ? format_text("type,x,y,z\n%s", rows)
                                            : format_text("%d\n\n%s", count, rows));
}

TEST(labels_are_judged_among_all_the_others) {
    static const char *const cases[][3] = {
        {"xyz", "CA C O", "Ca C O"},
        {"xyz", "HG CL", "Hg Cl"},
        {"xyz", "Fe2 O1 Ca12 26", "Fe O Ca Fe"},
        {"xyz", "N CA CB OG HG C O", "N C C O H C O"},
        {"xyz", "C1 O1 HO1", "C O H"},
        {"xyz", "C O Ho", "C O Ho"},
        {"xyz", "N CA C O", "N C C O"},
        {"xyz", "N CA CB SG NH1 HE2 CD CE NE ZN FE CL", "N C C S N H C C N Zn Fe Cl"},
        {"xyz", "OW HW1 HW2 MW NA CA SOD Pt", "O H H Na Ca Na Pt"},
        {"xyz", "FE NA NB NC ND", "Fe N N N N"},
        {"xyz", "A B", ":A :B"},
        {"xyz", "head tail", ":head :tail"},
        {"xyz", "C H X", "C H :"},
        {"csv", "B A C S", ":B :A :C :S"},
        {"csv", "B C S", "B C S"},
        {"csv", "1 2", ":1 :2"},
        {"gro", "MOL/Na", "Na"},
        {"gro", "ION/NA ION/CL ION/CA", "Na Cl Ca"},
        {"gro", "SURF/Pt MOF/Cu1 MOF/C1 MOF/CO1 MOF/HO", "Pt Cu C C H"},
        {"gro", "RUB/RUB BAR/BAR K+/K+", "Rb Ba K"},
        {"gro", "ALA/CA XYZ/CA CA/CA", "C C Ca"},
        {"gro", "SOL/OW SOL/HW1 SOL/MW SOL/LP1 LYS/MNZ1 MN/MN", "O H Mn"},
        {"gro", "ALA/BB LYS/SC1 W/W", ":BB :SC1 :W"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(roll_call(load_scene(file_of(cases[i][0], cases[i][1]))), cases[i][2]);
}

TEST(a_mass_tells_an_element) {
    const double masses[][2] = {{1.008, 1},   {12.011, 6},  {15.9994, 8}, {39.948, 18},
                                {40.078, 20}, {58.933, 27}, {58.693, 28}, {196.97, 79},
                                {72, 0},      {15.035, 0}};
    for (size_t i = 0; i < COUNT_OF(masses); i++)
        assert_int_equal(element_from_mass(masses[i][0]), (int)masses[i][1]);
}

TEST(every_atom_may_have_a_label_of_its_own) {
    enum { COUNT = 2 * MAX_PARTICLE_TYPES };
    FILE *file = fopen(scratch_path("numbered.xyz"), "w");
    fprintf(file, "%d\n\n", COUNT);
    for (int i = 0; i < COUNT; i++)
        fprintf(file, "Si%d %d 0 0\n", i, i);
    fclose(file);
    Scene scene = load_scene(scratch_path("numbered.xyz"));
    const NameCounts *elements = &scene.particle_sets.items->notes->elements;
    assert_int_equal(elements->count, 1);
    assert_string_equal(elements->items->name, "Si");
    assert_int_equal(elements->items->count, COUNT);
    scene_free(&scene);
}

TEST(a_symbol_selects_its_element_and_no_atom_of_that_name) {
    const char *path = file_of("gro", "ALA/CA ALA/CB CA/CA");
    Scene scene = LOAD(path, "select=Ca");
    assert_int_equal(scene.legend.count, 1);
    assert_string_equal(scene.legend.entries[0].label, "Ca");
    assert_string_equal(roll_call(scene), "Ca");
    assert_string_equal(roll_call(LOAD(path, "select=cb")), "C");
}

TEST(a_style_sets_the_element_for_all_else) {
    const char *path = file_of("csv", "1 2 3");
    Scene scene =
        LOAD(path, "style=element == O: scale=2; type == 1: element=Cu; type == 2: element=o",
             "where=element != Cu");
    assert_near(scene_sphere(&scene, 0).radius, 2 * 1.52, 1e-12);
    assert_near(vec3_distance(color_of(&scene, 0), element_color(8)), 0, 0);
    assert_string_equal(roll_call(scene), "O :3");
}

TEST_MAIN(RUN(labels_are_judged_among_all_the_others), RUN(a_mass_tells_an_element),
          RUN(every_atom_may_have_a_label_of_its_own),
          RUN(a_symbol_selects_its_element_and_no_atom_of_that_name),
          RUN(a_style_sets_the_element_for_all_else))
