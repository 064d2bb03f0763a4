// COLLADA, and the points and lines of assimp's other formats.
#include "import/assimp_checks.h"
#include "support/models.h"

#define SOURCE(id, kind, count, stride, values, parameters)                                        \
    "<source id='" id "'><" kind "_array id='" id "-a' count='" #count "'>" values "</" kind       \
    "_array><technique_common><accessor source='#" id "-a' count='" #stride "'" parameters         \
    "</accessor></technique_common></source>"
#define FLOATS(id, count, values)                                                                  \
    SOURCE(id, "float", count, count, values, "><param name='X' type='float'/>")
#define NAMES(id, kind, count, values)                                                             \
    SOURCE(id, kind, count, count, values, "><param name='N' type='" kind "'/>")
#define INPUT(semantic, source) "<input semantic='" semantic "' source='#" source "'/>"
#define CORNERS "<input semantic='VERTEX' source='#square-v' offset='0'/>"
#define GEOMETRY(id, positions, faces)                                                             \
    "<geometry id='" id "' name='" id "'><mesh>" SOURCE(                                           \
        id "-p", "float", 12, 4, positions,                                                        \
        " stride='3'><param name='X' type='float'/><param name='Y' type='float'/><param name='Z' " \
        "type='float'/>") "<vertices id='" id                                                      \
                          "-v'>" INPUT("POSITION", id "-p") "</vertices>" faces                    \
                                                            "</mesh></geometry>"
#define QUAD(id, positions)                                                                        \
    GEOMETRY(id, positions,                                                                        \
             "<triangles count='2' material='m'><input semantic='VERTEX' source='#" id             \
             "-v' offset='0'/><p>0 1 2 0 2 3</p></triangles>")
#define SQUARE_CORNERS "-1 -1 0 1 -1 0 1 1 0 -1 1 0"
#define LIBRARY(kind, content) "<library_" kind ">" content "</library_" kind ">"
#define SQUARE_LIBRARY LIBRARY("geometries", QUAD("square", SQUARE_CORNERS))
#define SHEET "<node id='sheet'><instance_geometry url='#square'/></node>"

static const char *write_collada(const char *libraries, const char *nodes) {
    return write_text("a.dae",
                      format_text("<?xml version='1.0'?>\n<COLLADA version='1.4.1'>%s"
                                  "<library_visual_scenes><visual_scene id='s'>%s</visual_scene>"
                                  "</library_visual_scenes><scene><instance_visual_scene "
                                  "url='#s'/></scene></COLLADA>",
                                  libraries, nodes));
}

#define CAMERA(attributes, kind, optics)                                                           \
    "<camera " attributes "><optics><technique_common><" kind ">" optics "</" kind                 \
    "></technique_common></optics></camera>"
#define FILMED(attributes, kind, optics)                                                           \
    SQUARE_LIBRARY LIBRARY("cameras", CAMERA(attributes, kind, optics))
#define EYE(attributes, camera)                                                                    \
    "<node " attributes "><translate>0 0 5</translate><instance_camera url='#" camera "'/></node>"
#define NAMED "id='c' name='lens'"
#define WIDE "<aspect_ratio>2</aspect_ratio>"

TEST(a_camera_states_its_view_in_many_ways) {
    static const struct {
        const char *libraries;
        double fov, height;
    } cases[] = {
        {FILMED(NAMED, "perspective", "<yfov>53.1301</yfov>"), 53.1301},
        {FILMED(NAMED, "perspective", "<xfov>90</xfov><yfov>53.1301</yfov>"), 53.1301},
        {FILMED(NAMED, "perspective", "<xfov>90</xfov>" WIDE), 53.1301},
        {FILMED(NAMED, "perspective", "<xfov>90</xfov>"), 73.7398},
        {FILMED("id='c'", "perspective", "<yfov>\n53.1301\n</yfov>" WIDE), 53.1301},
        {FILMED(NAMED, "orthographic", "<xmag>8</xmag>" WIDE), 0, 8},
        {FILMED(NAMED, "orthographic", "<xmag>8</xmag><ymag>3</ymag>"), 0, 6},
        {"<asset><unit meter='0.5'/></asset>" FILMED(NAMED, "orthographic", "<ymag>3</ymag>"), 0,
         3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_collada(cases[i].libraries, SHEET EYE("id='eye'", "c")));
        assert_int_equal(scene.cameras.count, 1);
        assert_near(value_or(scene.cameras.items[0].spec.fov, 0), cases[i].fov, 1e-3);
        assert_near(value_or(scene.cameras.items[0].spec.height, 0), cases[i].height, 1e-6);
        assert_string_equal(scene.cameras.items[0].name, "eye");
        scene_free(&scene);
    }
}

TEST(cameras_are_told_apart_on_nodes_with_no_id) {
    Scene scene = load_scene(write_collada(
        SQUARE_LIBRARY LIBRARY("cameras",
                               CAMERA("id='a'", "perspective", "<yfov>10</yfov>")
                                   CAMERA("id='b' name='Wide'", "perspective", "<yfov>70</yfov>")),
        SHEET EYE("", "b") EYE("sid='third'", "b") EYE("", "a")));
    assert_int_equal(scene.cameras.count, 3);
    assert_string_equal(scene.cameras.items[0].name, "Wide");
    assert_string_equal(scene.cameras.items[1].alias, "Wide");
    assert_string_equal(scene.cameras.items[2].name, "a");
    assert_near(scene.cameras.items[0].spec.fov, 70, 0);
    assert_near(scene.cameras.items[1].spec.fov, 70, 0);
    assert_near(scene.cameras.items[2].spec.fov, 10, 0);
    scene_free(&scene);
}

static void assert_cone(const char *spot, const char *extra, double inner, double outer) {
    Scene scene = read_model(write_collada(
        format_text(SQUARE_LIBRARY LIBRARY(
                        "lights",
                        "<light id='l'><technique_common><spot><color>1 1 1</color>"
                        "<falloff_angle>40</falloff_angle>%s</spot></technique_common>%s</light>"),
                    spot, extra),
        SHEET "<node id='lamp'><instance_light url='#l'/></node>"));
    assert_near(scene.lamps.items[0].inner, inner, 1e-4);
    assert_near(scene.lamps.items[0].outer, outer, 1e-4);
    scene_free(&scene);
}

TEST(a_spot_ends_at_its_falloff_angle) {
    assert_cone("", "", 20, 20);
    assert_cone("<falloff_exponent>0.15</falloff_exponent>", "", 20, 20);
    assert_cone(
        "", "<extra><technique profile='FCOLLADA'><outer_cone>50</outer_cone></technique></extra>",
        20, 25);
}

TEST(a_colour_may_have_spaces_round_it) {
    Scene scene = read_model(write_collada(
        SQUARE_LIBRARY LIBRARY("lights", "<light id='l'><technique_common><point><color>\n  1 0.5 "
                                         "0 </color></point></technique_common></light>"),
        SHEET "<node id='lamp'><instance_light url='#l'/></node>"));
    assert_vec3(scene.lamps.items[0].color, 1, 0.5, 0);
    scene_free(&scene);
}

TEST(a_unit_turns_the_model_into_metres) {
    Scene scene =
        load_scene(write_collada("<asset><unit meter='0.01'/></asset>" SQUARE_LIBRARY, SHEET));
    assert_near(bounds_of(&scene).max.x * scene.unit, 0.01, 1e-8);
    scene_free(&scene);
    scene = load_scene(write_collada(SQUARE_LIBRARY, SHEET));
    assert_near(scene.unit, 0, 0);
    scene_free(&scene);
}

TEST(textures_are_placed_about_their_corner) {
    write_png("map.png", 1, 1, (uint8_t[]){1, 2, 3, 255});
    Scene scene = load_scene(write_collada(
        LIBRARY("images", "<image id='map'><init_from>map.png</init_from></image>") LIBRARY(
            "effects",
            "<effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"
            "<texture texture='map' texcoord='UV'><extra><technique "
            "profile='MAYA'><repeatU>2</repeatU>"
            "<offsetV>0.25</offsetV></technique></extra></texture></diffuse></lambert></technique>"
            "</profile_COMMON></effect>")
            LIBRARY("materials", "<material id='m'><instance_effect url='#e'/></material>")
                SQUARE_LIBRARY,
        "<node id='sheet'><instance_geometry url='#square'><bind_material><technique_common>"
        "<instance_material symbol='m' target='#m'/></technique_common></bind_material>"
        "</instance_geometry></node>"));
    assert_vec3(map_place(&scene, 0, 0), 0, 0.25, 0);
    assert_vec3(map_place(&scene, 1, 1), 2, 1.25, 0);
    scene_free(&scene);
}

// From 0 to 8 in two seconds.
#define ANIMATION(id, target, interpolation)                                                       \
    "<animation id='" id "'>" FLOATS(id "-t", 2, "0 2") FLOATS(id "-v", 2, "0 8")                  \
        NAMES(id "-i", "Name", 2,                                                                  \
              interpolation " " interpolation) "<sampler id='" id "-s'>" INPUT("INPUT", id "-t")   \
            INPUT("OUTPUT", id "-v")                                                               \
                INPUT("INTERPOLATION", id "-i") "</sampler><channel source='#" id                  \
                                                "-s' target='" target "'/></animation>"
#define MOVER(id, x, content)                                                                      \
    "<node id='" id "' sid='" id "'><translate sid='at'>" x " 0 0</translate>" content "</node>"
#define MOVED(id) MOVER(id, "0", "<instance_geometry url='#square'/>")

TEST(all_animations_play_together) {
    Scene scene = load_posed(
        write_collada(SQUARE_LIBRARY LIBRARY("animations", ANIMATION("p", "a/at.X", "LINEAR")
                                                               ANIMATION("q", "b/at.Y", "LINEAR")),
                      MOVED("a") MOVED("b")),
        NULL, 0.5);
    assert_int_equal(scene.animations.count, 1);
    assert_near(scene.animations.items[0].seconds, 2, 1e-6);
    assert_vec3(bounds_of(&scene).max, 3, 3, 0);
    assert_int_equal(scene.warnings.count, 0);
    scene_free(&scene);
    scene = load_posed(
        write_collada(SQUARE_LIBRARY LIBRARY("animations", ANIMATION("p", "a/at.X", "STEP")),
                      MOVED("a")),
        NULL, 0.5);
    assert_warns(&scene, "steps and curves");
    scene_free(&scene);
}

#define CONTROLLED(id) "<node id='sheet'><instance_controller url='#" id "'/></node>"
#define SKIN(source)                                                                               \
    "<controller id='skin'><skin source='#" source "'>" NAMES("j", "Name", 1, "bone")              \
        SOURCE("b", "float", 16, 1, "1 0 0 -1 0 1 0 0 0 0 1 0 0 0 0 1",                            \
               " stride='16'><param name='TRANSFORM' type='float4x4'/>")                           \
            FLOATS("w", 1, "1") "<joints>" INPUT("JOINT", "j")                                     \
                INPUT("INV_BIND_MATRIX", "b") "</joints><vertex_weights count='4'><input "         \
                                              "semantic='JOINT' source='#j' offset='0'/>"          \
                                              "<input semantic='WEIGHT' source='#w' "              \
                                              "offset='1'/><vcount>0 1 1 0</vcount><v>0 0 0 0</v>" \
                                              "</vertex_weights></skin></controller>"

TEST(a_skin_follows_its_bone) {
    Scene scene =
        load_scene(write_collada(SQUARE_LIBRARY LIBRARY("controllers", SKIN("square"))
                                     LIBRARY("animations", ANIMATION("p", "bone/at.Y", "LINEAR")),
                                 MOVER("bone", "4", "") CONTROLLED("skin")));
    assert_vec3(bounds_of(&scene).max, 4, 1, 0);
    assert_vec3(bounds_at(&scene, 1).max, 4, 5, 0);
    assert_vec3(bounds_at(&scene, 1).min, -1, -1, 0);
    scene_free(&scene);
}

#define MORPHED(weight, more)                                                                      \
    LIBRARY("geometries",                                                                          \
            QUAD("square", SQUARE_CORNERS) QUAD("wide", "-1 -1 0 1 -1 0 5 1 0 -1 1 0"))            \
    LIBRARY("controllers",                                                                         \
            "<controller id='morph'><morph source='#square'>" NAMES("t", "IDREF", 1, "wide")       \
                FLOATS("weights", 1, weight) "<targets>" INPUT("MORPH_TARGET", "t")                \
                    INPUT("MORPH_WEIGHT", "weights") "</targets></morph></controller>" more)

TEST(a_morph_leaves_its_base_shape) {
    assert_vec3(bounds_of_file(write_collada(MORPHED("0", ""), SHEET)).max, 1, 1, 0);
    assert_vec3(bounds_of_file(write_collada(MORPHED("0", SKIN("morph")),
                                             MOVER("bone", "4", "") CONTROLLED("skin")))
                    .max,
                4, 1, 0);
    Scene scene = load_scene(write_collada(MORPHED("0.5", ""), CONTROLLED("morph")));
    assert_int_equal(scene_triangle_count(&scene), 2);
    assert_warns(&scene, "morph targets");
    scene_free(&scene);
}

TEST(lines_follow_their_node) {
    Scene scene =
        load_posed(write_collada(LIBRARY("geometries", GEOMETRY("square", SQUARE_CORNERS,
                                                                "<lines count='2'>" CORNERS
                                                                "<p>0 1 2 3</p></lines>"))
                                     LIBRARY("animations", ANIMATION("p", "a/at.Z", "LINEAR")),
                                 MOVED("a")),
                   NULL, 1);
    assert_int_equal(scene.cylinders.count, 2);
    assert_vec3(scene.cylinders.items[0].start, -1, -1, 4);
    assert_vec3(scene.cylinders.items[0].axis, 2, 0, 0);
    scene_free(&scene);
}

TEST(a_face_of_one_corner_is_a_point) {
    Scene scene = load_scene(write_text("a.off", "OFF\n2 2 0\n0 0 0\n2 3 4\n1 0\n1 1\n"));
    assert_int_equal(scene.spheres.count, 2);
    assert_vec3(vec3_add(scene.spheres.items[0].center, scene.spheres.items[1].center), 2, 3, 4);
    scene_free(&scene);
}

TEST(nodes_alone_are_nothing_to_show) {
    assert_contains(refusal_of(write_collada("", MOVER("a", "1", MOVER("b", "1", "")))), "to show");
}

TEST_MAIN(RUN(a_camera_states_its_view_in_many_ways),
          RUN(cameras_are_told_apart_on_nodes_with_no_id), RUN(a_spot_ends_at_its_falloff_angle),
          RUN(a_colour_may_have_spaces_round_it), RUN(a_unit_turns_the_model_into_metres),
          RUN(textures_are_placed_about_their_corner), RUN(all_animations_play_together),
          RUN(a_skin_follows_its_bone), RUN(a_morph_leaves_its_base_shape),
          RUN(lines_follow_their_node), RUN(a_face_of_one_corner_is_a_point),
          RUN(nodes_alone_are_nothing_to_show))
