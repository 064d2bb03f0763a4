// FBX's takes, and the check on a rig that has come from another process.
#include "import/assimp/rig_check.h"
#include "import/fbx_text.h"

#define TAKE(id, name, properties) OBJECT("AnimationStack", id, name, "", properties, "")
#define PLAYED TAKE(20, "walk", "") OBJECT("AnimationLayer", 21, "base", "", "", "")
#define TRACK(id) OBJECT("AnimationCurveNode", id, "T", "", "", "")
#define CURVE(id, keys, flags, ...)                                                                \
    "AnimationCurve: " #id ", 'AnimCurve::', '' {\n" keys NUMBERS("KeyAttrFlags", 1, flags)        \
        NUMBERS("KeyAttrDataFloat", 4, __VA_ARGS__) NUMBERS("KeyAttrRefCount", 1, 3) "}\n"
// At 0, 1 and 2 seconds.
#define KEYS(...)                                                                                  \
    NUMBERS("KeyTime", 3, 0, 46186158000, 92372316000) NUMBERS("KeyValueFloat", 3, __VA_ARGS__)
#define STRAIGHT(id, ...) CURVE(id, KEYS(__VA_ARGS__), 4, 0, 0, 0, 0)
// Curve 23 drives the property.
#define DRIVES(object, property, axis)                                                             \
    LINK(21, 20) LINK(22, 21) LINK_TO(22, object, property) LINK_TO(23, 22, "d|" axis)
#define SLIDES SHEET_LINKS DRIVES(2, "Lcl Translation", "X")

static void assert_slides(const char *curve, double early, double late) {
    Scene scene = load_scene(FBX(format_text("%s%s", SHEET("") PLAYED TRACK(22), curve), SLIDES));
    assert_int_equal(scene.animations.count, 1);
    assert_string_equal(scene.animations.items[0].name, "walk");
    assert_near(scene.animations.items[0].seconds, 2, 1e-6);
    assert_near(bounds_at(&scene, 0.25).max.x - 1, early, 1e-4);
    assert_near(bounds_at(&scene, 1.5).max.x - 1, late, 1e-4);
    assert_near(bounds_at(&scene, 9).max.x - 1, 16, 1e-4);
    scene_free(&scene);
}

TEST(keys_are_joined_by_lines_steps_and_curves) {
    assert_slides(STRAIGHT(23, 0, 8, 16), 2, 12);
    assert_slides(CURVE(23, KEYS(0, 8, 16), 2, 0, 0, 0, 0), 0, 8);
    assert_slides(CURVE(23, KEYS(0, 8, 16), 258, 0, 0, 0, 0), 8, 16);
    // Hermite's cubic, with level ends, and then leaving at a slope whose bits spell 2.
    assert_slides(CURVE(23, KEYS(0, 8, 16), 1032, 0, 0, 0, 0), 1.25, 12);
    assert_slides(CURVE(23, KEYS(0, 8, 16), 1032, 1073741824, 0, 0, 0), 1.25 + 2 * 9.0 / 64, 12.25);
    // Automatic slopes: 0, 8 and 0.
    assert_slides(CURVE(23, KEYS(0, 8, 16), 264, 0, 0, 0, 0), 1.25 - 8 * 3.0 / 64, 13);
    // Handles of no length leave a straight line.
    assert_slides(CURVE(23, KEYS(0, 8, 16), 50332680, 0, 0, 0, 0), 2, 12);
}

TEST(a_node_may_turn_more_than_once_between_keys) {
    Scene scene = load_scene(FBX(SHEET(VECTOR("GeometricTranslation", 5, 0, 0)) PLAYED TRACK(22)
                                     STRAIGHT(23, 0, 720, 720),
                                 SHEET_LINKS DRIVES(2, "Lcl Rotation", "Z")));
    assert_vec3(bounds_of(&scene).max, 6, 1, 0);
    assert_vec3(bounds_at(&scene, 0.125).max, 1, 6, 0);
    assert_vec3(bounds_at(&scene, 0.75).max, -4, 1, 0);
    scene_free(&scene);
}

#define PIVOTS                                                                                     \
    VECTOR("Lcl Translation", 1, 2, 3)                                                             \
    VECTOR("Lcl Scaling", 2, -3, 4)                                                                \
    VECTOR("RotationOffset", 3, 1, 0)                                                              \
    VECTOR("RotationPivot", 0, 2, 1)                                                               \
    VECTOR("ScalingOffset", 1, 0, 4)                                                               \
    VECTOR("ScalingPivot", 2, 2, 1)                                                                \
    VECTOR("PreRotation", 10, 20, 30)                                                              \
    VECTOR("GeometricRotation", 0, 50, 0) VECTOR("GeometricTranslation", 1, 0, 0)

// Assimp places a node that stands still, so this sets our arithmetic against its own.
TEST(a_moving_node_keeps_its_pivots) {
    for (int order = 0; order < 6; order++) {
        const char *form = SQUARE_OF("")
            NODE(2, "arm",
                 PIVOTS P("RotationOrder", "enum", "%d") P("Lcl Rotation", "Vector3D", "15,%d,65"))
                NODE(3, "hand", VECTOR("Lcl Translation", 9, 0, 0)) "%s";
        const Bounds still = bounds_of_file(
            FBX(format_text(form, order, 40, ""), SHEET_LINKS LINK(3, 2) LINK(1, 3)));
        Scene scene =
            load_scene(FBX(format_text(form, order, 0, PLAYED TRACK(22) STRAIGHT(23, 0, 80, 0)),
                           SHEET_LINKS LINK(3, 2) LINK(1, 3) DRIVES(2, "Lcl Rotation", "Y")));
        assert_vec3(bounds_at(&scene, 0.5).min, still.min.x, still.min.y, still.min.z);
        assert_vec3(bounds_at(&scene, 0.5).max, still.max.x, still.max.y, still.max.z);
        scene_free(&scene);
    }
}

TEST(bones_and_morphs_move_a_mesh) {
    Scene scene = load_scene(
        FBX(SHEET("") NODE(3, "bone", "") SKIN(4) CLUSTER(5, 0, HOLDS_RIGHT_EDGE) MORPHS(6) MORPH(
                7, "a", 100, "") SHAPE(8, "a", 0, 0, 3) MORPH(9, "b", 0, "") SHAPE(10, "b", 0, 4, 0)
                PLAYED TRACK(22) STRAIGHT(23, 0, 8, 16) TRACK(24) STRAIGHT(25, 0, 100, 0),
            SHEET_LINKS LINK(3, 0) LINK(4, 1) LINK(5, 4) LINK(3, 5) LINK(6, 1) LINK(7, 6) LINK(8, 7)
                LINK(9, 6) LINK(10, 9) DRIVES(3, "Lcl Translation", "X") LINK(24, 21)
                    LINK_TO(24, 9, "DeformPercent") LINK_TO(25, 24, "d|DeformPercent")));
    assert_vec3(bounds_of(&scene).max, 1, 1, 3);
    assert_vec3(bounds_at(&scene, 0.5).max, 5, 3, 3);
    assert_vec3(bounds_at(&scene, 2).max, 17, 1, 3);
    assert_vec3(bounds_at(&scene, 2).min, -1, -1, 0);
    scene_free(&scene);
}

TEST(a_hidden_node_may_appear) {
    Scene scene = load_scene(
        FBX(SHEET("") NODE(3, "late", VECTOR("Lcl Translation", 5, 0, 0) NUMBER("Visibility", 0))
                PLAYED TRACK(22) CURVE(23, KEYS(0, 1, 0), 2, 0, 0, 0, 0),
            SHEET_LINKS LINK(3, 0) LINK(1, 3) DRIVES(3, "Visibility", "Visibility")));
    assert_near(bounds_at(&scene, 0.99).max.x, 1, 1e-6);
    assert_near(bounds_at(&scene, 1).max.x, 6, 1e-6);
    assert_near(bounds_at(&scene, 2).max.x, 1, 1e-6);
    scene_free(&scene);
}

TEST(takes_have_names_and_start_at_zero) {
    const char *path = FBX(
        SHEET("") TAKE(19, "empty", "") PLAYED TRACK(22) STRAIGHT(23, 0, 8, 16)
            TAKE(30, "run",
                 P("LocalStart", "KTime", "46186158000") P("LocalStop", "KTime", "69279237000"))
                OBJECT("AnimationLayer", 31, "base", "", "", "") TRACK(32),
        SLIDES LINK(31, 30) LINK(32, 31) LINK_TO(32, 2, "Lcl Translation") LINK_TO(23, 32, "d|Y"));
    Scene scene = load_posed(path, "run", 0.25);
    assert_int_equal(scene.animations.count, 2);
    assert_near(scene.animations.items[1].seconds, 0.5, 1e-6);
    assert_vec3(bounds_of(&scene).max, 1, 11, 0);
    assert_int_equal(scene.warnings.count, 0);
    scene_free(&scene);
}

TEST(what_is_not_played_is_named) {
    Scene scene = load_posed(FBX(SHEET("") PLAYED TRACK(22) STRAIGHT(23, 0, 8, 16) TRACK(24),
                                 SLIDES LINK(24, 21) LINK_TO(24, 2, "Lcl Translation")
                                     LINK_TO(23, 24, "d|Y")),
                             NULL, 1);
    assert_warns(&scene, "a second layer");
    scene_free(&scene);
    scene = load_posed(FBX(SHEET("") PLAYED TRACK(22) STRAIGHT(23, 0, 8, 16)
                               OBJECT("NodeAttribute", 3, "lens", "Camera", "", ""),
                           SHEET_LINKS DRIVES(3, "FocalLength", "FocalLength")),
                       NULL, 1);
    assert_warns(&scene, "a curve drives a lens");
    scene_free(&scene);
}

#define ASSERT_UNSOUND(place, value)                                                               \
    do {                                                                                           \
        const __typeof__(place) kept = (place);                                                    \
        (place) = (value);                                                                         \
        assert_false(rigging_is_sound(&rigging, &scene));                                          \
        (place) = kept;                                                                            \
    } while (0)

TEST(a_rig_that_points_nowhere_is_refused) {
    Scene scene = load_scene(FBX(
        SHEET("") NODE(3, "bone", "") SKIN(4) CLUSTER(5, 0, HOLDS_RIGHT_EDGE) MORPHS(6)
            MORPH(7, "a", 100, "") SHAPE(8, "a", 0, 0, 3) PLAYED TRACK(22) STRAIGHT(23, 0, 8, 16),
        SLIDES LINK(3, 0) LINK(4, 1) LINK(5, 4) LINK(3, 5) LINK(6, 1) LINK(7, 6) LINK(8, 7)));
    const Rigging rigging = {*scene.rig, .part_nodes = {(uint32_t[]){1}, 1}};
    const Rig *rig = scene.rig;
    assert_true(rigging_is_sound(&rigging, &scene));
    ASSERT_UNSOUND(rig->nodes.items[1].parent, 1);
    ASSERT_UNSOUND(rig->nodes.items[1].weight_count, 2);
    ASSERT_UNSOUND(rig->channels.items[0].node, 3);
    ASSERT_UNSOUND(rig->channels.items[0].animation, 1);
    ASSERT_UNSOUND(rig->channels.items[0].key_count, 0);
    ASSERT_UNSOUND(rig->channels.items[0].key_count, SIZE_MAX / 3 + 1);
    ASSERT_UNSOUND(rig->channels.items[0].values, rig->numbers.count - 1);
    ASSERT_UNSOUND(rig->joints.items[1].node, 3);
    ASSERT_UNSOUND(rig->sources.items[0], 1000000);
    ASSERT_UNSOUND(rig->targets.items[0].attributes[VERTEX_POSITION], rig->numbers.count);
    ASSERT_UNSOUND(rig->deformers.items[0].mesh, 1);
    ASSERT_UNSOUND(rig->deformers.items[0].target_count, 2);
    ASSERT_UNSOUND(rig->numbers.items[rig->deformers.items[0].influences], 2);
    ASSERT_UNSOUND(rig->instances.items[0].instance.material, 1);
    ASSERT_UNSOUND(rigging.part_nodes.items[0], 3);
    scene_free(&scene);
}

TEST_MAIN(RUN(keys_are_joined_by_lines_steps_and_curves),
          RUN(a_node_may_turn_more_than_once_between_keys), RUN(a_moving_node_keeps_its_pivots),
          RUN(bones_and_morphs_move_a_mesh), RUN(a_hidden_node_may_appear),
          RUN(takes_have_names_and_start_at_zero), RUN(what_is_not_played_is_named),
          RUN(a_rig_that_points_nowhere_is_refused))
