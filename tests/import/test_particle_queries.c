// --where and --style.
#include "import/particles/elements.h"
#include "support/command.h"
#include "support/particles.h"

// Each has an element of its own.
static const char *complex(void) {
    return write_text("complex.csv", "element,name,residue,chain,q,vx,vy,vz,x,y,z\n"
                                     "N,N,ALA,A,-0.5,3,4,0,0,0,0\n"
                                     "C,CA,NALA,a,0.1,0,0,1,3,0,10\n"
                                     "P,O5',DA5,1,,0,0,1,6,0,20\n"
                                     "O,OW,SOL,B,-0.8,0,0,1,9,0,30\n"
                                     "Na,NA,NA,B,1,0,0,1,12,0,40\n"
                                     "S,S1,LIG,B,nan,0,0,1,13.5,0,40\n");
}

static const char *with_seed(const char *option, const char *text) {
    keep_as_seed("a.query", text, strlen(text));
    return format_text("%s=%s", option, text);
}

TEST(an_expression_keeps_those_for_which_it_holds) {
    static const char *const cases[][2] = {
        {"all", "N C P O Na S"},
        {"protein", "N C"},
        {"nucleic or water or ions", "P O Na"},
        {"not water and (chain in A,B or z < 20)", "N C Na S"},
        {"water or protein and z>5", "C O"},
        {"NOT(Water OR Protein)And not not Z<=20", "P"},
        {"chain == a", "C"},
        {"chain = b", "O Na S"},
        {"chain == 1", "P"},
        {"chain not in (B, 'A')", "C P"},
        {"name == O5'", "P"},
        {"element in c,11", "C Na"},
        {"element > 11", "P S"},
        {"type != S", "N C P O Na"},
        {"q >= 0.1", "C Na"},
        {"q == 0.1 or q < -6e-1", "C O"},
        {"not q < 9", "P S"},
        {"v > 4.9", "N"},
        {"chain == B; not ions\nx > 9", "S"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(roll_call(LOAD(complex(), with_seed("where", cases[i][0]))),
                            cases[i][1]);
}

TEST(an_error_tells_the_column) {
    static const char *const cases[][3] = {
        {"where", "chain in A, and z < 2",
         "column 13: expected a number or a word, but found \"and\""},
        {"where", "(z < 2", "column 7: expected \"and\", \"or\" or \")\", but it ends"},
        {"where", "z < 2)", "column 6: expected \"and\" or \"or\", but found \")\""},
        {"where", "z < high", "column 5: expected a number"},
        {"where", "water or protien", "column 10: \"protien\" needs =="},
        {"where", "all and charge > 0", "column 9: "},
        {"where", "charge > 0", "has no column \"charge\"; choose from element, name"},
        {"where", "element == CB", "column 12: \"CB\" is no element"},
        {"where", "name == 'CA", "column 9: expected a number or a word"},
        {"where", "((((((((((((((((((((((((((((((((all", "column 31: brackets may be 30 deep"},
        {"where", "z > 99", "no particle"},
        {"style", "all: scale=2; water opacity=1", "\"water opacity=1\", at column 7: expected"},
        {"style", "all: colr=red", "column 6: expected color, radius"},
        {"style", "all: opacity=3", "column 14: expected a number from 0 to 1, but found \"3\""},
        {"style", "all: color=1,0", "column 12: expected R,G,B"},
        {"style", "all: radius=0", "expected a length above 0"},
        {"style", "all: element=Q", "expected an element's symbol"},
        {"style", "all:", "column 5: expected color"},
        {"bond-cutoff", "Ti:2", "expected two elements or types"},
        {"bond-cutoff", "Ti-O:-2", "column 6: expected a distance"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(REFUSAL(complex(), with_seed(cases[i][0], cases[i][1])), cases[i][2]);
    assert_contains(REFUSAL(write_text("a.xyz", "1\n\nO 0 0 0\n"), "where=water"),
                    "names no residues");
}

TEST(the_last_style_wins_key_by_key) {
    Scene scene =
        LOAD(complex(),
             with_seed("style", "all: color=1,0,0 scale=0.5; water: color=#0000ff opacity=0.25;"
                                "ions: radius=3 color=element; z > 99: scale=2"));
    assert_near(vec3_distance(color_of(&scene, 0), vec3(1, 0, 0)), 0, 0);
    assert_near(vec3_distance(color_of(&scene, 3), vec3(0, 0, 1)), 0, 1e-6);
    assert_near(vec3_distance(color_of(&scene, 4), element_color(11)), 0, 0);
    assert_near(scene_sphere(&scene, 3).radius, 0.76, 1e-12);
    assert_near(scene_sphere(&scene, 4).radius, 1.5, 0);
    const uint8_t *clearness = scene.particle_sets.items->clearness;
    assert_true(clearness[0] == 0 && clearness[3] == lrint(0.75 * MOST_CLEARNESS));
    assert_string_equal(scene.legend.entries[0].label, "all");
    assert_string_equal(scene.legend.entries[1].label, "O");
    assert_warns(&scene, "\"z > 99\" applies to no particle");
    scene_free(&scene);
}

TEST(a_style_goes_before_a_files_own_colours_and_radii) {
    Scene scene =
        LOAD(write_text("own.csv",
                        "x,y,z,radius,r,g,b\n0,0,0,1,255,0,0\n5,0,0,2,255,0,0\n9,0,0,2,255,0,0\n"),
             "style=x > 1: color=0,1,0 scale=2; x > 6: radius=0.25");
    const double radii[] = {1, 4, 0.5};
    for (size_t i = 0; i < 3; i++) {
        assert_near(scene_sphere(&scene, i).radius, radii[i], 0);
        assert_near(vec3_distance(color_of(&scene, i), vec3(i == 0, i > 0, 0)), 0, 1e-6);
    }
    scene_free(&scene);
}

TEST(the_command_takes_them_several_times_and_counts_what_is_left) {
    complex();
    json_t *info = parse_json(
        assert_succeeds("cltrace complex.csv --info --where 'z > 5' --where 'not water' "
                        "--style 'ions: element=C bonds' --style 'residue == LIG: bonds=on'")
            .output);
    assert_near(json_number_at(info, "spheres"), 4, 0);
    assert_near(json_number_at(info, "elements.C"), 2, 0);
    assert_near(json_number_at(info, "types.Na"), 1, 0);
    assert_near(json_number_at(info, "bonds"), 1, 0);
    assert_true(json_is_null(json_object_get(info, "cell")));
    json_decref(info);
    assert_int_equal(run_shell("cltrace complex.csv --info --where 'z <'").status, 2);
}

TEST(a_scene_takes_every_particle_option) {
    for (const OptionRow *row = option_rows; row->option.name; row++)
        assert_that(row->option.topic != CLTRACE_TOPIC_PARTICLES ||
                        row->option.owner != CLTRACE_IN_LOAD_OPTIONS || !row->option.help ||
                        strstr(row->scene_key ? row->scene_key : "", "particles."),
                    "%s", row->option.name);
    write_text("cell.xyz",
               "3\nLattice=\"4 0 0 0 4 0 0 0 4\" Properties=species:S:1:pos:R:3:q:R:1\nO 1 1 1 "
               "1\nH 1.9 1 5 100\nN 3 3 3 5\n");
    Scene scene = scene_from_json("{'objects': [{'type': 'particles', 'file': 'cell.xyz', 'where': "
                                  "'q != 5', 'select': 'O,H,N', 'wrap': true, "
                                  "'replicate': [3, 1, 1], 'slice': ['x=:7', 'y=0:'], 'cell': "
                                  "true, 'bond_cutoff': ['O-H:1', 0.5], 'color_by': 'q', "
                                  "'color_scale': 'log', 'colormap': 'magma', 'color_range': [1, "
                                  "10], 'style': ['all: radius=0.2', 'element == H: scale=2']}]}");
    assert_int_equal(scene_sphere_count(&scene), 4);
    assert_int_equal(scene_cylinder_count(&scene), 2 * 2 + 12);
    assert_near(scene_sphere(&scene, 1).radius, 0.4, 1e-12);
    assert_true(scene.legend.is_logarithmic && scene.legend.colormap == COLORMAP_MAGMA &&
                scene.legend.range[1] == 10);
    scene_free(&scene);
    write_text("atom.out", "1\n\nO 0 0 0\n");
    assert_string_equal(
        roll_call(scene_from_json(
            "{'objects': [{'type': 'particles', 'file': 'atom.out', 'format': 'xyz'}]}")),
        "O");
    static const char *const wrong[][2] = {{"'colormap': 'jet'", "colormap: needs viridis"},
                                           {"'where': 'q >'", "at column 4"},
                                           {"'style': [true]", "style"},
                                           {"'replicate': [0, 1, 1]", "replicate"},
                                           {"'slice': 'z=2:1'", "ends before it starts"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_contains(
            refusal_of(write_json(
                "wrong.json",
                format_text("{'objects': [{'type': 'particles', 'file': 'cell.xyz', %s}]}",
                            wrong[i][0]))),
            wrong[i][1]);
}

TEST(a_cutoff_that_names_nothing_is_told_of) {
    write_text("pair.xyz", "2\n\nO 0 0 0\nH 1 0 0\n");
    Scene scene = scene_from_json("{'objects': [{'type': 'particles', 'file': 'pair.xyz', "
                                  "'bond_cutoff': ['O-H:1.2', 'O-Xx:2', 0.5]}]}");
    assert_int_equal(scene.warnings.count, 1);
    assert_warns(&scene, "names \"Xx\"");
    scene_free(&scene);
}

TEST_MAIN(RUN(a_cutoff_that_names_nothing_is_told_of),
          RUN(an_expression_keeps_those_for_which_it_holds), RUN(an_error_tells_the_column),
          RUN(the_last_style_wins_key_by_key),
          RUN(a_style_goes_before_a_files_own_colours_and_radii),
          RUN(the_command_takes_them_several_times_and_counts_what_is_left),
          RUN(a_scene_takes_every_particle_option))
