// The JSON scene: its defaults and its errors.
#include "shot/shot.h"
#include "support/files.h"
#include "support/test.h"

#define BALL "'type': 'sphere', 'center': [0, 0, 0], 'radius': 1"

TEST(everything_but_objects_has_a_default) {
    Scene scene = scene_from_json("{'objects': [{" BALL "}]}");
    Shot shot;
    assert_ok(shot_resolve(&scene, NULL, &shot, &test_error));
    const cltrace_settings *s = &shot.settings;
    assert_true(s->width == 800 && s->height == 600 && s->samples == 64 && s->max_depth == 50);
    assert_int_equal(scene.environment.kind, ENVIRONMENT_STUDIO);
    assert_int_equal(s->tonemap, CLTRACE_TONEMAP_NONE);
    const Material *material = &scene.materials.items[scene.spheres.items[0].material];
    assert_int_equal(material->kind, MATERIAL_DIFFUSE);
    assert_near(material->color.y, 0.5, 0);
    scene_free(&scene);
}

TEST(a_light_in_use_makes_the_background_black) {
    for (int is_used = 0; is_used < 2; is_used++) {
        Scene scene =
            scene_from_json("{'materials': {'lamp': {'type': 'light', 'emission': [1, 1, 1]}}, "
                            "'objects': [{" BALL "%s}]}",
                            is_used ? ", 'material': 'lamp'" : "");
        assert_int_equal(scene.environment.kind,
                         is_used ? ENVIRONMENT_GRADIENT : ENVIRONMENT_STUDIO);
        assert_near(vec3_magnitude(scene.environment.top), 0, 0);
        scene_free(&scene);
    }
}

TEST(a_byte_order_mark_and_crlf_change_nothing) {
    Scene scene = scene_from_json("\xEF\xBB\xBF{\r\n'objects': [\r\n{" BALL "}]\r\n}\r\n\r\n");
    assert_int_equal(scene.spheres.count, 1);
    scene_free(&scene);
}

TEST(errors_name_the_place_and_the_cure) {
    static const char *const cases[][2] = {
        {"", ":1:0: not valid JSON"},
        {"{'objects': [\n{" BALL ",}]}", ":2:"},
        {"[]", "expected an object"},
        {"{}", "add the missing key \"objects\""},
        {"{'objects': [], 'objects': []}", "duplicate"},
        {"{'objects': {}}", "objects: expected a list"},
        {"{'version': 2, 'novelty': 1}", "version 2 scene"},
        {"{'objects': [], 'camrea': {}}", "unknown key \"camrea\"; did you mean \"camera\"?"},
        {"{'objects': [{" BALL "}, {'type': 'Sphere'}]}",
         "objects[1].type: unknown type \"Sphere\"; did you mean \"sphere\"?"},
        {"{'objects': [{" BALL ", 'material': {'type': 'metal', 'colour': [1, 1, 1]}}]}",
         "objects[0].material: unknown key \"colour\"; did you mean \"color\"?"},
        {"{'objects': [{" BALL ", 'material': {'type': 'diffuse', 'color': [255, 0, 0]}}]}",
         "objects[0].material.color[0]: 255 is out of range; give a number from 0 to 1"},
        {"{'materials': {'gold': {'type': 'metal'}}, 'objects': [{" BALL ", 'material': 'glod'}]}",
         "did you mean \"gold\"?"},
        {"{'objects': [{" BALL ", 'material': 'gold'}]}", "add it under \"materials\""},
        {"{'objects': [{'type': 'sphere', 'center': [0, 0], 'radius': 1}]}",
         "center: expected 3 numbers"},
        {"{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': '1'}]}",
         "radius: expected a number"},
        {"{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 0}]}",
         "the radius is zero"},
        {"{'objects': [{'type': 'sphere', 'center': [0, 0, 1e99], 'radius': 1}]}", "out of range"},
        {"{'objects': [{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 0, 0]}]}",
         "normal: a direction cannot be zero"},
        {"{'objects': [], 'camera': {'from': [1, 1, 1], 'at': [1, 1, 1]}}", "the same point"},
        {"{'objects': [], 'camera': {'fov': 20, 'height': 2}}", "not both"},
        {"{'objects': [], 'camera': {'shutter': [1, 0]}}", "closes before it opens"},
        {"{'objects': [], 'image': {'samples': 2.5}}", "image.samples: expected a whole number"},
        {"{'objects': [], '\\u001b[2J': 1}", "unknown key \"?[2J\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_json("broken.json", cases[i][0])), cases[i][1]);
}

TEST(files_that_cannot_be_read_say_why) {
    assert_contains(refusal_of(scratch_path("absent.json")), "No such file");
    assert_contains(refusal_of(write_text("scene.text", "{}")), "must end in one of .json");
    assert_contains(refusal_of(write_bytes("wide.json", "\xFF\xFE{\0}\0", 6)), "UTF-16");
}

TEST_MAIN(RUN(everything_but_objects_has_a_default), RUN(a_light_in_use_makes_the_background_black),
          RUN(a_byte_order_mark_and_crlf_change_nothing), RUN(errors_name_the_place_and_the_cure),
          RUN(files_that_cannot_be_read_say_why))
