// glTF's animations, and the rig that plays them.
#include "edit/edit.h"
#include "scene/rig/rig.h"
#include "support/files.h"
#include "support/test.h"

// The file that is being put together.
static struct {
    uint8_t bytes[4096];
    size_t size;
    char accessors[8192];
    int count;
} file;

enum { UNSIGNED_BYTE = 5121, SHORT = 5122, FLOAT = 5126 };

// Returns the accessor's index.
static int add_accessor(const void *bytes, size_t size, int component, size_t width) {
    const size_t component_size = component == FLOAT ? 4 : (size_t)(component - UNSIGNED_BYTE + 1);
    memcpy(file.bytes + file.size, bytes, size);
    text_append(file.accessors, sizeof file.accessors,
                "{'bufferView': 0, 'byteOffset': %zu, 'componentType': %d, 'normalized': %s, "
                "'count': %zu, 'type': '%s'},",
                file.size, component, component == SHORT ? "true" : "false",
                size / component_size / width,
                width == 1    ? "SCALAR"
                : width == 16 ? "MAT4"
                              : format_text("VEC%zu", width));
    file.size += (size + 3) / 4 * 4;
    return file.count++;
}

#define NUMBERS(type, component, width, ...)                                                       \
    add_accessor((const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}), component, width)
#define FLOATS(width, ...) NUMBERS(float, FLOAT, width, __VA_ARGS__)

// Accessor 0 is a triangle with its corners on the axes, and accessor 1 the times 1 and 3.
static void start_file(void) {
    memset(&file, 0, sizeof file);
    FLOATS(3, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    FLOATS(1, 1, 3);
}

#define TRIANGLE_WITH(attributes, more)                                                            \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0" attributes "}" more "}]}]"
#define TRIANGLE TRIANGLE_WITH("", "")
#define ON_NODE(node, path) "{'node': " #node ", 'path': '" path "'}"
#define POINTER(path)                                                                              \
    "{'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '" path "'}}}"
#define VISIBLE "/extensions/KHR_node_visibility/visible"

static const char *animation(const char *name, const char *target, const char *interpolation,
                             int values) {
    return format_text("{'name': '%s', 'channels': [{'sampler': 0, 'target': %s}], 'samplers': "
                       "[{'input': 1, 'interpolation': '%s', 'output': %d}]}",
                       name, target, interpolation, values);
}

static const char *write_model(const char *members, const char *animations) {
    // The fuzzer keeps all its seeds in one folder.
    const char *name = format_text("keys%zu.bin", file.size);
    write_bytes(name, file.bytes, file.size);
    return write_json(
        "moving.gltf",
        format_text(
            "{'asset': {'version': '2.0'}, 'buffers': [{'uri': '%s'}], 'bufferViews': "
            "[{'buffer': 0, 'byteLength': %zu}], 'accessors': [%s{}], %s, 'animations': [%s]}",
            name, file.size, file.accessors, members, animations));
}

static Scene load_with(const char *path, const cltrace_load_options *options) {
    Scene scene = scene_empty();
    assert_ok(import_file(path, options, &scene, &test_error));
    return scene;
}

static Scene load_at(const char *path, double seconds) {
    cltrace_load_options options = load_options_unset();
    options.time = seconds;
    return load_with(path, &options);
}

static void set_time(Scene *scene, double seconds) {
    assert_ok(scene_set_time(scene, seconds, &test_error));
}

static Vec3 first_vertex(const Scene *scene, size_t index) {
    const Instance *instance = &scene->instances.items[index];
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    return transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, 0));
}

#define assert_at(point, ...) assert_near(vec3_distance(point, vec3(__VA_ARGS__)), 0, 1e-4)

// Also that a scene which has been through other times is exactly the same.
static void assert_vertex(const char *path, double seconds, Vec3 expected) {
    Scene loaded = load_at(path, seconds);
    assert_near(vec3_distance(first_vertex(&loaded, 0), expected), 0, 1e-4);
    Scene played = load_scene(path);
    set_time(&played, 2.9);
    set_time(&played, 0);
    set_time(&played, seconds);
    assert_int_equal(played.instances.count, loaded.instances.count);
    for (size_t i = 0; i < loaded.instances.count; i++) {
        Vec3 corners[2][3];
        instance_triangle(&loaded, &loaded.instances.items[i], 0, corners[0]);
        instance_triangle(&played, &played.instances.items[i], 0, corners[1]);
        assert_memory_equal(corners[0], corners[1], sizeof corners[0]);
    }
    scene_free(&loaded);
    scene_free(&played);
}

#define ONE_NODE "'nodes': [{'mesh': 0}], " TRIANGLE

TEST(keys_are_blended_in_three_ways_and_hold_beyond_their_ends) {
    start_file();
    const int values = FLOATS(3, 0, 2, 0, 0, 6, 0);
    const char *path =
        write_model(ONE_NODE, animation("", ON_NODE(0, "translation"), "LINEAR", values));
    assert_vertex(path, 0, vec3(1, 2, 0));
    assert_vertex(path, 1.5, vec3(1, 3, 0));
    assert_vertex(path, 50, vec3(1, 6, 0));
    path = write_model(ONE_NODE, animation("", ON_NODE(0, "translation"), "STEP", values));
    assert_vertex(path, 2.99, vec3(1, 2, 0));
    assert_vertex(path, 3, vec3(1, 6, 0));
    // y = t^3 has the slopes 3 and 27 there, and a spline follows it exactly.
    const int spline = FLOATS(3, 9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9);
    path = write_model(ONE_NODE, animation("", ON_NODE(0, "translation"), "CUBICSPLINE", spline));
    assert_vertex(path, 0, vec3(1, 1, 0));
    assert_vertex(path, 1.5, vec3(1, 3.375, 0));
    assert_vertex(path, 4, vec3(1, 27, 0));
}

TEST(quantised_rotations_turn_evenly_by_the_shorter_way) {
    start_file();
    // The second is 120 degrees about Z, with its sign turned.
    const int turns = NUMBERS(int16_t, SHORT, 4, 0, 0, 0, 32767, 0, 0, -28377, -16384);
    const char *channel = animation("", POINTER("/nodes/0/rotation"), "LINEAR", turns);
    assert_vertex(write_model(ONE_NODE, channel), 1.5, vec3(sqrt(0.75), 0.5, 0));
    // What the channel does not set comes from the matrix.
    assert_vertex(
        write_model(
            "'nodes': [{'mesh': 0, 'matrix': [0,0,2,0, 0,2,0,0, -2,0,0,0, 0,0,5,1]}], " TRIANGLE,
            channel),
        1.5, vec3(sqrt(3), 1, 5));
}

TEST(a_matrix_splits_into_its_parts) {
    for (int i = 0; i < 8; i++) {
        double turn[4] = {0.1, -0.2, 0.3, 0.05};
        turn[i % 4] = 1;
        const Transform whole =
            transform_from_parts(vec3(1, 2, 3), turn, vec3(2, i < 4 ? 3 : -3, 4));
        RigNode node = rig_node_of_matrix(NO_NODE, whole);
        node.has_matrix = false;
        const Transform again = rig_node_transform(&node);
        assert_near(vec3_distance(transform_point(&again, vec3(1, 5, 7)),
                                  transform_point(&whole, vec3(1, 5, 7))),
                    0, 1e-12);
    }
}

#define TWO_TARGETS TRIANGLE_WITH("", ", 'targets': [{'POSITION': 2}, {'POSITION': 3}]")

TEST(morph_weights_move_only_their_own_node) {
    start_file();
    FLOATS(3, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    // The first vertex alone, by the last corner's numbers.
    text_append(
        file.accessors, sizeof file.accessors,
        "{'componentType': 5126, 'count': 3, 'type': 'VEC3', 'sparse': {'count': 1, 'indices': "
        "{'bufferView': 0, 'componentType': 5121}, 'values': {'bufferView': 0, 'byteOffset': "
        "24}}},");
    file.count++;
    const char *members = "'nodes': [{'mesh': 0}, {'mesh': 0}], " TWO_TARGETS;
    const char *path =
        write_model(members, animation("", ON_NODE(0, "weights"), "LINEAR", FLOATS(1, 0, 4, 2, 0)));
    assert_vertex(path, 1.5, vec3(1, 0.5, 3));
    Scene scene = load_at(path, 1.5);
    assert_at(first_vertex(&scene, 1), 1, 0, 0);
    scene_free(&scene);
    path = write_model(members,
                       animation("", POINTER("/nodes/0/weights/1"), "LINEAR", FLOATS(1, 0, 4)));
    assert_vertex(path, 1.5, vec3(1, 0, 1));
    path = write_model(members, animation("", ON_NODE(0, "weights"), "CUBICSPLINE",
                                          FLOATS(1, 9, 9, 1, 5, 3, 0, 27, 0, 27, 5, 9, 9)));
    assert_vertex(path, 2, vec3(1, 8, 5));
}

// Of four vertices the first is unused. The next has half its weight on joint 1, in a third set.
static const char *write_skinned(const char *target, const float values[8], size_t width) {
    start_file();
    FLOATS(3, 9, 9, 9, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    NUMBERS(uint8_t, UNSIGNED_BYTE, 1, 1, 2, 3);
    NUMBERS(uint8_t, UNSIGNED_BYTE, 4, [15] = 0);
    FLOATS(4, 1, 0, 0, 0, 0.25F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0);
    NUMBERS(uint8_t, UNSIGNED_BYTE, 4, [7] = 1, [15] = 0);
    FLOATS(4, [7] = 0.5F, [15] = 0);
    FLOATS(16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
           0, 0, -4, 1);
    FLOATS(3, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0);
    return write_model("'nodes': [{'translation': [0, 0, 4]}, {'children': [0]}, {'mesh': 0, "
                       "'skin': 0, 'scale': [9, 9, 9]}], "
                       "'skins': [{'joints': [1, 0], 'inverseBindMatrices': 8}], 'meshes': "
                       "[{'primitives': [{'indices': 3, "
                       "'attributes': {'POSITION': 2, 'NORMAL': 9, 'JOINTS_0': 4, 'WEIGHTS_0': 5, "
                       "'JOINTS_1': 4, 'WEIGHTS_1': 5, "
                       "'JOINTS_2': 6, 'WEIGHTS_2': 7}}]}]",
                       animation("", target, "LINEAR",
                                 add_accessor(values, 2 * width * sizeof(float), FLOAT, width)));
}

TEST(skins_follow_any_number_of_joints) {
    const char *path = write_skinned(ON_NODE(0, "translation"), (float[8]){0, 0, 4, 0, 8, 4}, 3);
    assert_vertex(path, 2, vec3(1, 2, 0));
    path = write_skinned(ON_NODE(1, "rotation"), (float[8]){0, 0, 0, 1, 0, 0, 1, 0}, 4);
    assert_vertex(path, 2, vec3(0, 1, 0));
    Scene scene = load_at(path, 2);
    assert_at(mesh_vector(scene.meshes.items, VERTEX_NORMAL, 0), 0, 1, 0);
    assert_at(scene.meshes.items[0].bounds.min, -1, 0, 0);
    scene_free(&scene);
    // A mirror on the way turns the winding, and it must turn back.
    path = write_skinned(ON_NODE(1, "scale"), (float[8]){1, 1, 1, -1, 1, 1}, 3);
    assert_vertex(path, 1.5, vec3(0.5, 0, 0));
    assert_vertex(path, 3, vec3(-1, 0, 0));
}

static void assert_raises(Scene *scene, double seconds, unsigned sections) {
    const Scene before = *scene;
    set_time(scene, seconds);
    for (unsigned section = 0; section < SECTION_COUNT; section++)
        assert_int_equal(scene->versions[section] > before.versions[section],
                         sections >> section & 1);
}

TEST(only_what_moves_gets_a_new_version) {
    Scene scene = load_at(write_skinned(ON_NODE(0, "scale"), (float[8]){1, 1, 1, 2, 2, 2}, 3), 2);
    assert_raises(&scene, 2, 0);
    assert_raises(&scene, 3, 1 << SECTION_MESHES | 1 << SECTION_INSTANCES);
    assert_raises(&scene, 4, 0);
    scene_free(&scene);
    start_file();
    scene = load_at(write_model(ONE_NODE, animation("", ON_NODE(0, "scale"), "LINEAR",
                                                    FLOATS(3, 1, 1, 1, 2, 2, 2))),
                    2);
    assert_raises(&scene, 3, 1 << SECTION_INSTANCES);
    scene_free(&scene);
}

// Node 0 carries three copies of a triangle, lines, a camera and a spot. Another triangle stands
// still.
static const char *write_loaded_node(const char *channel) {
    return write_model(
        "'nodes': [{'children': [1, 2, 3]}, {'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': "
        "{'attributes': {'TRANSLATION': 0}}}}, "
        "{'mesh': 1}, {'camera': 0, 'translation': [0, 0, 9], 'extensions': "
        "{'KHR_lights_punctual': {'light': 0}}}, "
        "{'mesh': 0, 'translation': [0, 0, -3]}], 'cameras': [{'perspective': {'yfov': 0.5}}], "
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot'}]}}, "
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}, {'primitives': [{'mode': 1, "
        "'attributes': {'POSITION': 0}}]}]",
        channel);
}

TEST(copies_lines_cameras_and_lamps_follow_their_node_and_the_root) {
    start_file();
    Scene scene = load_scene(write_loaded_node(
        animation("", ON_NODE(0, "rotation"), "LINEAR", FLOATS(4, 0, 0, 0, 1, 0, 1, 0, 0))));
    const double radius = scene.cylinders.items[0].radius;
    scene.camera_follows_file = true;
    scene.rig->root = transform_of(vec3_all(2), vec3(0, 1, 0));
    set_time(&scene, 2);
    assert_at(first_vertex(&scene, 2), 2, 1, -2);
    assert_at(first_vertex(&scene, 3), 2, 1, -6);
    assert_at(scene.cylinders.items[0].start, 0, 1, -2);
    assert_at(scene.spheres.items[1].center, 0, 3, 0);
    assert_near(scene.cylinders.items[0].radius, 2 * radius, 1e-12);
    assert_at(scene.cameras.items[0].spec.from, 18, 1, 0);
    assert_at(scene.camera.at, 16, 1, 0);
    assert_at(scene.lamps.items[0].position, 18, 1, 0);
    assert_at(scene.lamps.items[0].direction, -1, 0, 0);
    scene.camera_follows_file = false;
    scene.lamps.count = 0;
    assert_raises(&scene, 3,
                  1 << SECTION_INSTANCES | 1 << SECTION_SPHERES | 1 << SECTION_CYLINDERS);
    assert_at(scene.camera.at, 16, 1, 0);
    scene_free(&scene);
}

TEST(what_is_out_of_sight_keeps_its_place_in_the_lists) {
    start_file();
    const char *channels[] = {
        animation("", POINTER("/nodes/0" VISIBLE), "STEP",
                  NUMBERS(uint8_t, UNSIGNED_BYTE, 1, 7, 0)),
        animation("", ON_NODE(0, "scale"), "STEP", FLOATS(3, 1, 1, 1, 0, 0, 0))};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        const char *path = write_loaded_node(channels[i]);
        assert_vertex(path, 3, vec3(1, 0, -3));
        Scene scene = load_scene(path);
        const double power = scene.lamps.items[0].color.x;
        set_time(&scene, 3);
        assert_int_equal(scene.instances.count, 4);
        assert_true(instance_is_collapsed(&scene.instances.items[2]));
        assert_at(scene_bounds(&scene, (double[]){0, 0}).max, 1, 1, -2);
        assert_at(scene.lamps.items[0].color, 0, 0, 0);
        scene_scale_lamps(&scene, 2);
        set_time(&scene, 1);
        assert_at(first_vertex(&scene, 0), 2, 0, 0);
        assert_near(scene.lamps.items[0].color.x, 2 * power, 0);
        scene_free(&scene);
    }
}

static const char *write_two_animations(void) {
    start_file();
    const int up = FLOATS(3, 0, 1, 0, 0, 3, 0);
    const int back = FLOATS(3, 0, 0, 1, 0, 0, 3);
    return write_model("'nodes': [{'mesh': 0, 'translation': [7, 0, 0]}, {'mesh': 0}], " TRIANGLE,
                       format_text("%s, %s", animation("", ON_NODE(0, "translation"), "LINEAR", up),
                                   animation("Back", ON_NODE(0, "translation"), "LINEAR", back)));
}

TEST(the_options_choose_the_animation_and_the_time) {
    static const struct {
        const char *animation;
        double time, fps;
        uint64_t frame;
        Vec3 vertex;
    } cases[] = {{NULL, NAN, NAN, 0, {8, 0, 0}},    {NULL, 0, NAN, 0, {1, 1, 0}},
                 {"Back", NAN, NAN, 0, {1, 0, 1}},  {"1", 2, NAN, 0, {1, 0, 2}},
                 {NULL, NAN, NAN, 36, {1, 1.5, 0}}, {NULL, NAN, 10, 25, {1, 2.5, 0}}};
    const char *path = write_two_animations();
    const char *list =
        write_json("list.json", "{'objects': [{'type': 'model', 'file': 'moving.gltf'}]}");
    cltrace_load_options options = load_options_unset();
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        options.animation = cases[i / 2].animation;
        options.time = cases[i / 2].time;
        options.fps = cases[i / 2].fps;
        options.frame = cases[i / 2].frame;
        Scene scene = load_with(i % 2 ? list : path, &options);
        assert_near(vec3_distance(first_vertex(&scene, 0), cases[i / 2].vertex), 0, 1e-6);
        assert_int_equal(scene.animations.count, i % 2 ? 0 : 2);
        assert_int_equal(scene.rig == NULL, i % 2);
        scene_free(&scene);
    }
    Scene scene = scene_empty();
    options.animation = "Run";
    assert_false(import_file(path, &options, &scene, &test_error));
    assert_int_equal(test_error.kind, ERROR_ARGUMENT);
    assert_contains(test_error.message,
                    "no animation is called \"Run\"; the file has \"0\", \"Back\"");
    scene_free(&scene);
}

TEST(a_time_without_an_animation_warns) {
    start_file();
    const char *paths[] = {write_model(ONE_NODE, ""),
                           write_text("still.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Scene scene = load_at(paths[i], 1);
        assert_warns(&scene, "it has no animation");
        assert_int_equal(scene.warnings.count, 1);
        assert_null(scene.rig);
        scene_free(&scene);
    }
}

TEST(edits_outlast_posing) {
    Scene scene = load_scene(write_two_animations());
    assert_near(scene.animations.items[1].seconds, 3, 0);
    assert_ok(edit_begin(&scene, &test_error));
    assert_ok(edit_move_object(&scene, 2, transform_of(vec3_all(1), vec3(0, 0, 5)), &test_error));
    set_time(&scene, 2);
    assert_at(first_vertex(&scene, 1), 1, 0, 5);
    const cltrace_load_options options = load_options_unset();
    assert_ok(edit_add_file(&scene, scratch_path("moving.gltf"), &options, transform_identity(),
                            &test_error));
    assert_ok(edit_remove_object(&scene, 1, &test_error));
    set_time(&scene, 3);
    assert_at(first_vertex(&scene, 0), 1, 0, 5);
    assert_at(first_vertex(&scene, 1), 8, 0, 0);
    assert_int_equal(scene.animations.count, 2);
    scene_free(&scene);
}

TEST(a_channel_that_cannot_be_played_is_named_when_it_matters) {
    start_file();
    const int good = FLOATS(3, 0, 0, 0, 1, 1, 1);
    const char *const cases[][2] = {
        {animation("", POINTER("/materials/0/emissiveFactor"), "LINEAR", good),
         "not /materials/0/emissiveFactor"},
        {animation("", ON_NODE(0, "colour"), "LINEAR", good), "target: its path must be"},
        {animation("", ON_NODE(4, "scale"), "LINEAR", good), "refers to nodes[4]"},
        {animation("", ON_NODE(0, "scale"), "BEZIER", good), "its interpolation must be"},
        {animation("", ON_NODE(0, "scale"), "CUBICSPLINE", good), "2 times and 2 values"},
        {animation("", ON_NODE(0, "scale"), "LINEAR", FLOATS(3, 1, 1, 1, 1, NAN, 1)),
         "value 1 is not a number"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = load_scene(write_model(ONE_NODE, cases[i][0]));
        assert_int_equal(scene.warnings.count, 0);
        set_time(&scene, 2);
        assert_warns(&scene, cases[i][1]);
        assert_at(first_vertex(&scene, 0), 1, 0, 0);
        scene_free(&scene);
    }
}

TEST(keys_that_are_used_over_and_over_are_refused) {
    start_file();
    text_append(file.accessors, sizeof file.accessors,
                "{'componentType': 5126, 'count': 3e8, 'type': 'VEC3'},");
    assert_contains(
        refusal_of(write_model(ONE_NODE, animation("", ON_NODE(0, "scale"), "LINEAR", 2))),
        "limit of 1000000000 numbers");
}

TEST_MAIN(RUN(keys_are_blended_in_three_ways_and_hold_beyond_their_ends),
          RUN(quantised_rotations_turn_evenly_by_the_shorter_way),
          RUN(a_matrix_splits_into_its_parts), RUN(morph_weights_move_only_their_own_node),
          RUN(skins_follow_any_number_of_joints), RUN(only_what_moves_gets_a_new_version),
          RUN(copies_lines_cameras_and_lamps_follow_their_node_and_the_root),
          RUN(what_is_out_of_sight_keeps_its_place_in_the_lists),
          RUN(the_options_choose_the_animation_and_the_time),
          RUN(a_time_without_an_animation_warns), RUN(edits_outlast_posing),
          RUN(a_channel_that_cannot_be_played_is_named_when_it_matters),
          RUN(keys_that_are_used_over_and_over_are_refused))
