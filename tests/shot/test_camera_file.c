// The camera file, and the layers of an EXR.
#include "image/layered.h"
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define BALL "ball.json -q --spp 4 --max-depth 1 "
static const Vec3 center = {500001, 2, -3};

static void write_ball(void) {
    write_json("ball.json",
               "{'camera': {'from': [500005, 6, 4], 'at': [500000.5, 2, -3], 'up': [0.2, 1, 0]}, "
               "'objects': [{'type': 'sphere', 'center': [500001, 2, -3], 'radius': 2, "
               "'name': 'the \\u0022ball\\u0022'}]}");
}

static double entry(const json_t *camera, const char *matrix, int row, int column) {
    return json_number_at(camera, format_text("%s.%d.%d", matrix, row, column));
}

static Vec3 apply(const json_t *camera, const char *matrix, Vec3 p) {
    double result[3];
    for (int row = 0; row < 3; row++)
        result[row] = entry(camera, matrix, row, 0) * p.x + entry(camera, matrix, row, 1) * p.y +
                      entry(camera, matrix, row, 2) * p.z + entry(camera, matrix, row, 3);
    return vec3_load(result);
}

// As a user of OpenCV would do it.
static void assert_depth_lies_on_ball(const char *name) {
    json_t *camera = parse_json(read_file(scratch_path(format_text("%s.camera.json", name)), NULL));
    Image depth = read_pfm(scratch_path(format_text("%s.depth.pfm", name)));
    assert_near(json_number_at(camera, "width"), depth.width, 0);
    assert_string_equal(json_string_value(json_object_get(json_object_get(camera, "ids"), "1")),
                        "the \"ball\"");
    const bool has_perspective = json_string_value(json_object_get(camera, "projection"))[0] == 'p';
    int hits = 0;
    for (uint32_t i = 0; i < depth.width * depth.height; i += 7) {
        const double z = depth.values[i];
        if (z == 0)
            continue;
        const uint32_t row = i / depth.width;
        const double scale = has_perspective ? z : 1;
        const Vec3 seen = {(i % depth.width - entry(camera, "K", 0, 2)) / entry(camera, "K", 0, 0) *
                               scale,
                           (row - entry(camera, "K", 1, 2)) / entry(camera, "K", 1, 1) * scale, z};
        const Vec3 point = apply(camera, "camera_to_world", seen);
        assert_near(vec3_distance(point, center), 2, 2e-4);
        assert_near(vec3_distance(apply(camera, "world_to_camera", point), seen), 0, 1e-8);
        hits++;
    }
    assert_true(hits > 20);
    image_free(&depth);
    json_decref(camera);
}

TEST(depth_projects_back_onto_the_surface_and_the_file_sets_the_camera) {
    write_ball();
    const char *views[] = {"", "--orthographic", "--crop 20,5,30,22", "--view iso --aperture 0.3"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        assert_succeeds(format_text(
            "$CLTRACE " BALL "--resolution 64x40 %s --passes depth --write-camera -o a.png && "
            "$CLTRACE " BALL "--camera a.camera.json --passes depth -o b.png",
            views[i]));
        assert_depth_lies_on_ball("a");
        assert_files_near("a.depth.pfm", "b.depth.pfm", 1e-4);
    }
}

#define CAMERA(pose)                                                                               \
    "{'width': 60, 'height': 40, 'K': [[70, 0, 22], [0, 55, 25], [0, 0, 1]], " pose "}"
#define POSE "'world_to_camera': [[1, 0, 0, -500001], [0, -1, 0, 2], [0, 0, -1, 5]]"

TEST(a_calibrated_camera_is_followed) {
    write_ball();
    write_json("own.json", CAMERA(POSE));
    assert_succeeds("$CLTRACE " BALL "--camera own.json --passes depth --write-camera -o c.png");
    assert_depth_lies_on_ball("c");
    json_t *camera = parse_json(read_file(scratch_path("c.camera.json"), NULL));
    assert_near(entry(camera, "K", 0, 0), 70, 1e-9);
    assert_near(entry(camera, "K", 1, 1), 55, 1e-9);
    assert_near(entry(camera, "K", 0, 2), 22, 1e-9);
    json_decref(camera);
    Image depth = read_pfm(scratch_path("c.depth.pfm"));
    assert_near(*image_pixel(&depth, 22, 25), 6, 1e-5);
    image_free(&depth);
}

TEST(a_wrong_camera_file_is_refused_by_name) {
    const char *cases[][2] = {
        {CAMERA("'focus': 1"), "add \"world_to_camera\""},
        {CAMERA("'camera_to_world': [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 0]]"),
         "no scale or mirror"},
        {CAMERA(POSE ", 'camera_to_world': [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]"),
         "disagree"},
        {CAMERA(POSE ", 'distortion': []"), "unknown key \"distortion\""},
        {CAMERA(POSE ", 'version': 2"), "upgrade"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_json("wrong.json", cases[i][0]);
        const Outcome outcome = run_shell("$CLTRACE --camera wrong.json");
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.messages, "wrong.json: ");
        assert_contains(outcome.messages, cases[i][1]);
    }
}

TEST(ids_have_the_names_of_a_models_parts) {
    write_text("two.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\no empty\no caf\xE9\nf 1 2 3\no lid\nf 3 2 1\n");
    assert_succeeds("$CLTRACE two.obj --resolution 4x4 --spp 1 --write-camera -o two.png");
    assert_contains(read_file(scratch_path("two.camera.json"), NULL),
                    "\"1\": \"caf?\",\n    \"2\": \"lid\"\n");
}

TEST(an_exr_holds_the_passes_as_layers) {
    write_ball();
#define ALL BALL "--resolution 16x8 --passes depth,normal,albedo,id -o "
    assert_succeeds("$CLTRACE " ALL "all.pfm && $CLTRACE " ALL
                    "layers.exr && test ! -e layers.id.pfm");
    const char *channels[][2] = {{"G", "all.pfm"},
                                 {"Z", "all.depth.pfm"},
                                 {"id", "all.id.pfm"},
                                 {"normal.Y", "all.normal.pfm"},
                                 {"albedo.G", "all.albedo.pfm"}};
    Bytes bytes;
    assert_ok(file_bytes(scratch_path("layers.exr"), &bytes, &test_error));
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        float values[16 * 8];
        Layered layered = {16, 8, {{channels[i][0], values, 1}}, 1};
        assert_ok(layered_decode(bytes, "layers.exr", &layered, &test_error));
        Image expected = read_pfm(scratch_path(channels[i][1]));
        assert_true(image_mean(&expected) > 0);
        for (size_t pixel = 0; pixel < COUNT_OF(values); pixel++)
            assert_near(values[pixel],
                        expected.values[pixel * expected.channels + expected.channels / 2], 0);
        image_free(&expected);
    }
    free(bytes.data);
}

TEST_MAIN(RUN(depth_projects_back_onto_the_surface_and_the_file_sets_the_camera),
          RUN(a_calibrated_camera_is_followed), RUN(a_wrong_camera_file_is_refused_by_name),
          RUN(ids_have_the_names_of_a_models_parts), RUN(an_exr_holds_the_passes_as_layers))
