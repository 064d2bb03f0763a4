// The points and lines of models.
#include "edit/edit.h"
#include "options/settings.h"
#include "support/files.h"
#include "support/test.h"

// Its diagonal is 5.
#define BENT_LINE "v 0 0 0\nv 3 0 0\nv 3 4 0\nl 1 1 2 2 3\n"

static void assert_at(Vec3 found, Vec3 expected) {
    assert_near(vec3_distance(found, expected), 0, 1e-6);
}

TEST(a_line_has_round_joints_and_a_point_is_a_dot) {
    write_text("a.mtl", "newmtl ink\nKd 0.25 0 0\n");
    Scene scene = load_scene(
        write_text("a.obj", "mtllib a.mtl\nusemtl ink\ng wire\n" BENT_LINE "g dots\np -1 1\n"));
    assert_int_equal(scene.cylinders.count, 2);
    assert_int_equal(scene.spheres.count, 3 + 2);
    const Cylinder *second = &scene.cylinders.items[1];
    assert_at(second->start, vec3(3, 0, 0));
    assert_at(second->axis, vec3(0, 4, 0));
    assert_near(second->radius, 0.015, 1e-9);
    assert_near(scene.spheres.items[1].radius, second->radius, 0);
    assert_near(scene.materials.items[second->material].color.x, 0.25, 0);
    assert_at(scene.spheres.items[3].center, vec3(3, 4, 0));
    assert_near(scene.spheres.items[3].radius, 0.05, 1e-9);
    assert_true(second->id == 1 && scene.spheres.items[3].id == 2);
    scene_free(&scene);
}

TEST(a_vertex_that_a_line_repeats_is_no_point) {
    Strokes strokes = {0};
    for (int from = 0; from < 2; from++)
        assert_ok(strokes_add(&strokes, (Stroke){{{from, 0, 0}, {1, 0, 0}}}, "a", &test_error));
    assert_int_equal(strokes.count, 1);
    free(strokes.items);
}

TEST(the_points_of_a_dense_cloud_just_close_its_holes) {
    enum { SIDE = 60 };
    static char text[SIDE * SIDE * 20];
    for (int i = 0; i < SIDE * SIDE; i++)
        text_append(text, sizeof text, "v %d %d 0 0 1 0\n", i % SIDE, i / SIDE);
    Scene scene = load_scene(write_text("a.obj", text));
    assert_int_equal(scene.spheres.count, SIDE * SIDE);
    assert_near(scene.spheres.items[7].radius, M_SQRT1_2, 1e-9);
    assert_at(scene_material(&scene, scene.spheres.items[7].material).color, vec3(0, 1, 0));
    assert_warns(&scene, "drawn as points");
    scene_free(&scene);
}

TEST(ply_edges_are_lines_among_the_other_points) {
    Scene scene = load_scene(write_text(
        "a.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                 "property float z\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n"
                 "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
                 "0 0 0\n1 0 0\n0 1 0\n0 2 0 0 255\n"));
    assert_true(scene.cylinders.count == 1 && scene.spheres.count == 3);
    assert_at(scene.cylinders.items[0].axis, vec3(0, 1, 0));
    assert_at(scene_material(&scene, scene.cylinders.items[0].material).color, vec3(0, 0, 1));
    assert_at(scene.spheres.items[0].center, vec3(1, 0, 0));
    scene_free(&scene);
}

TEST(a_scene_file_places_lines_in_the_order_of_its_objects) {
    write_text("wire.obj", BENT_LINE);
    Scene scene = scene_from_json(
        "{'objects': [{'type': 'model', 'file': 'wire.obj', 'scale': [2, 2, 9], 'translate': [0, "
        "0, "
        "1]}, {'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}, {'type': 'model', 'file': "
        "'wire.obj', 'material': {'type': 'metal'}}]}");
    assert_int_equal(scene.spheres.count, 7);
    for (size_t i = 0; i < 7; i++)
        assert_int_equal(scene.spheres.items[i].id, 1 + (i >= 3) + (i >= 4));
    assert_at(cylinder_end(&scene.cylinders.items[1], 1), vec3(6, 8, 1));
    assert_near(scene.cylinders.items[1].radius, 0.03, 1e-9);
    assert_int_equal(scene.materials.items[scene.cylinders.items[3].material].kind, MATERIAL_METAL);
    scene_free(&scene);
}

TEST(an_added_file_of_lines_is_one_object) {
    const char *path = write_text("wire.obj", BENT_LINE "g dot\np 1\n");
    const cltrace_load_options options = load_options_unset();
    Scene scene = scene_empty();
    for (int i = 0; i < 2; i++)
        assert_ok(edit_add_file(&scene, path, &options, transform_of(vec3_all(1), vec3(0, 0, i)),
                                &test_error));
    assert_true(scene.versions[SECTION_SPHERES] == 2 && scene.versions[SECTION_CYLINDERS] == 2);
    assert_false(edit_add_file(&scene, path, &options, transform_of(vec3_all(NAN), vec3_all(0)),
                               &test_error));
    assert_ok(edit_remove_object(&scene, 1, &test_error));
    assert_true(scene.spheres.count == 4 && scene.cylinders.count == 2);
    assert_at(scene.cylinders.items[1].start, vec3(3, 0, 1));
    scene_free(&scene);
}

TEST_MAIN(RUN(a_line_has_round_joints_and_a_point_is_a_dot),
          RUN(a_vertex_that_a_line_repeats_is_no_point),
          RUN(the_points_of_a_dense_cloud_just_close_its_holes),
          RUN(ply_edges_are_lines_among_the_other_points),
          RUN(a_scene_file_places_lines_in_the_order_of_its_objects),
          RUN(an_added_file_of_lines_is_one_object))
