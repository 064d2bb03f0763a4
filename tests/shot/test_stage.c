// A model's camera, lights and framing, as they are chosen when it is loaded.
#include "support/api.h"
#include "support/files.h"
#include "support/models.h"

#define LIGHT(type, intensity)                                                                     \
    "'extensions': {'KHR_lights_punctual': {'lights': [{'type': '" type                            \
    "', 'intensity': " intensity "}]}}"
#define SHINES "'extensions': {'KHR_lights_punctual': {'light': 0}}"
#define MESHES                                                                                     \
    "'meshes': [{'primitives': [" SQUARE ", 'material': 0}]}, {'primitives': [" SQUARE             \
    ", 'material': 1}]}]"
#define MATTE "'pbrMetallicRoughness': {'metallicFactor': 0}"
#define CAMERA                                                                                     \
    "'cameras': [{'name': 'Lens', 'type': 'perspective', 'perspective': {'yfov': 0.7, 'znear': "   \
    "0.1}}]"

static cltrace_scene *load(const char *path, const cltrace_load_options *options) {
    cltrace_scene *scene = NULL;
    assert_api_ok(cltrace_scene_load(path, options, &scene, &error));
    return scene;
}

// A square that faces +Z, with a lamp of 400 candela at that z, and a camera at the other.
static const char *write_lit_square(double lamp, double camera, double emission) {
    return write_gltf("'nodes': [{'mesh': 0}, {'translation': [0, 0, %g], " SHINES
                      "}, {%s'translation': [0, 0, %g]}], " MESHES ", 'materials': [{" MATTE
                      ", 'emissiveFactor': [%g, 0, 0]}, {}], %s, %s",
                      lamp, camera != 0 ? "'name': 'Main', 'camera': 0, " : "", camera, emission,
                      CAMERA, LIGHT("point", "400"));
}

static bool is_in_studio(const cltrace_scene *scene) {
    return scene->environment.kind == ENVIRONMENT_STUDIO;
}

TEST(lights_replace_the_studio_only_where_the_files_camera_sees_them_work) {
    const struct {
        double lamp, camera;
        bool keeps_studio;
    } cases[] = {{20, 5, false}, {20, 0, true}, {-20, 5, true}, {20, -5, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_lit_square(cases[i].lamp, cases[i].camera, 0);
        cltrace_load_options options = cltrace_default_load_options();
        cltrace_scene *scene = load(path, &options);
        assert_int_equal(is_in_studio(scene), cases[i].keeps_studio);
        assert_near(scene->lamps.items[0].color.x, cases[i].keeps_studio ? 400 : 400 * M_PI, 4);
        assert_int_equal(scene->warnings.count, cases[i].camera < 0);
        assert_int_equal(is_set(scene->camera.from.x), cases[i].camera > 0);
        cltrace_scene_free(scene);
        options.only_file_lights = true;
        scene = load(path, &options);
        assert_false(is_in_studio(scene));
        cltrace_scene_free(scene);
    }
}

TEST(a_camera_that_is_named_is_obeyed_by_either_name) {
    cltrace_scene *scene = load(write_lit_square(20, -5, 0), NULL);
    assert_warns(scene, "misses the model");
    for (int i = 0; i < 2; i++) {
        cltrace_settings settings = cltrace_default_settings();
        settings.camera = i ? "Lens" : "Main";
        assert_api_ok(cltrace_scene_resolve(scene, &settings, &error));
        assert_near(settings.from[2], -5, 0);
    }
    cltrace_scene_free(scene);
}

TEST(emission_is_scaled_with_the_lamps) {
    for (int camera = 0; camera <= 5; camera += 5) {
        cltrace_scene *scene = load(write_lit_square(2, camera, 1), NULL);
        assert_true(scene->lamps.items[0].color.x < 40);
        assert_near(scene->lamps.items[0].color.x / scene->materials.items[0].emission.x, 400,
                    1e-9);
        cltrace_scene_free(scene);
    }
}

static double framed_height(const char *path, size_t warnings) {
    cltrace_scene *scene = load(path, NULL);
    cltrace_settings settings = cltrace_default_settings();
    settings.view = CLTRACE_VIEW_FRONT;
    settings.orthographic = true;
    settings.margin = 0;
    assert_api_ok(cltrace_scene_resolve(scene, &settings, &error));
    assert_int_equal(scene->warnings.count, warnings);
    cltrace_scene_free(scene);
    return settings.view_height;
}

static const char *write_pair(const char *node, const char *material) {
    return write_gltf("'nodes': [{'mesh': 0}, {'mesh': 1, %s}], " MESHES
                      ", 'materials': [{}, {%s}]",
                      node, material);
}

TEST(framing_leaves_out_only_what_cannot_be_seen) {
    const char *clear =
        "'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0]}";
    assert_near(framed_height(write_pair("'scale': [50, 50, 1]", clear), 0), 2, 1e-6);
    assert_near(framed_height(write_pair("'scale': [50, 50, 1]", ""), 0), 100, 1e-6);
    assert_near(
        framed_height(write_pair("'scale': [0.01, 0.01, 1], 'translation': [0, 98, 0]", ""), 1), 2,
        1e-6);
    assert_near(framed_height(write_pair("'translation': [0, 98, 0]", ""), 0), 100, 1e-6);
    // A mast is thin, but it leads all the way.
    assert_near(
        framed_height(write_pair("'scale': [0.0001, 49, 1], 'translation': [0, 50, 0]", ""), 0),
        100, 1e-6);
    assert_near(
        framed_height(
            write_text("line.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 500 0\nf 1 2 3\nf 1 3 4\n"), 0),
        2, 1e-6);
}

TEST(normalizing_fits_a_unit_cube_and_keeps_the_light) {
    cltrace_load_options options = cltrace_default_load_options();
    options.normalize = true;
    cltrace_scene *scene = load(write_pair("'translation': [6, 0, 0]", ""), &options);
    const cltrace_scene_info info = cltrace_scene_describe(scene);
    assert_near(info.bounds[0][0], -0.5, 1e-12);
    assert_near(info.bounds[1][1], 0.125, 1e-12);
    assert_near(scene->unit, 8, 1e-12);
    cltrace_scene_free(scene);
    scene = load(write_lit_square(20, 0, 0), &options);
    assert_near(scene->lamps.items[0].color.x / pow(scene->lamps.items[0].position.z, 2), 1, 1e-9);
    cltrace_scene_free(scene);
}

static float middle_of(const cltrace_scene *scene, cltrace_settings settings, cltrace_pass pass) {
    settings.passes = 1U << CLTRACE_PASS_DEPTH;
    cltrace_image *image = api_render(scene, &settings);
    const Image pixels = pass_of(image, pass);
    const float value = *image_pixel(&pixels, pixels.width / 2, pixels.height / 2);
    cltrace_image_free(image);
    return value;
}

TEST(the_planes_of_a_files_camera_clip) {
    cltrace_scene *scene =
        load(write_gltf("'nodes': [{'mesh': 0}, {'mesh': 1, 'translation': [0, 0, 4]}, {'camera': "
                        "0, 'translation': [0, 0, 5]}], " MESHES ", 'materials': [{" UNLIT
                        "}, {}], 'cameras': [{'type': 'orthographic', 'orthographic': {'xmag': 1, "
                        "'ymag': 1, 'znear': 3, 'zfar': 9}}]"),
             NULL);
    cltrace_settings settings = small_settings(1);
    assert_near(middle_of(scene, settings, CLTRACE_PASS_DEPTH), 5, 1e-5);
    assert_near(middle_of(scene, settings, CLTRACE_PASS_COLOR), 1, 1e-5);
    settings.clip[1] = 4.9;
    assert_near(middle_of(scene, settings, CLTRACE_PASS_DEPTH), 0, 0);
    assert_near(middle_of(scene, settings, CLTRACE_PASS_COLOR), 0.8, 0.02);
    cltrace_scene_free(scene);
}

// Six squares face inward, or outward.
static const char *write_room(double size) {
    const char *turns[] = {"0, 0, 0, 1",  "0, 1, 0, 0", "0, 1, 0, 1",
                           "0, -1, 0, 1", "1, 0, 0, 1", "-1, 0, 0, 1"};
    const char *nodes = "{'mesh': 1, 'scale': [0.3, 0.3, 0.3]}";
    for (int i = 0; i < 6; i++)
        nodes = format_text(
            "%s, {'rotation': [%s], 'children': [%d]}, {'mesh': 0, 'translation': [0, 0, %g]}",
            nodes, turns[i], 2 * i + 2, -size);
    return write_gltf("'nodes': [%s], " MESHES ", 'materials': [{" MATTE "}, {" MATTE "}]", nodes);
}

TEST(a_room_is_lit_from_outside_and_dark_within) {
    cltrace_scene *scene = load(write_room(1), NULL);
    cltrace_settings settings = small_settings(64);
    assert_true(middle_of(scene, settings, CLTRACE_PASS_COLOR) > 0.5);
    memcpy(settings.from, (double[]){0, 0, 0.9}, sizeof settings.from);
    assert_near(middle_of(scene, settings, CLTRACE_PASS_COLOR), 0, 0);
    cltrace_scene_free(scene);
    scene = load(write_room(-1), NULL);
    assert_false(scene->materials.items[0].is_shell);
    cltrace_scene_free(scene);
}

// The root of the mean square difference in green, where the camera sees no model.
static double floor_difference(const cltrace_image *a, const cltrace_image *b, double *bias) {
    const Image left = pass_of(a, CLTRACE_PASS_COLOR);
    const Image right = pass_of(b, CLTRACE_PASS_COLOR);
    const Image ids = pass_of(a, CLTRACE_PASS_ID);
    double sums[3] = {0};
    for (size_t i = 2 * (size_t)ids.width; i < image_value_count(&ids) - 2 * (size_t)ids.width;
         i++) {
        if (ids.values[i - 2] + ids.values[i + 2] + ids.values[i - 2 * (size_t)ids.width] +
                ids.values[i + 2 * (size_t)ids.width] >
            0)
            continue;
        const double difference = left.values[3 * i + 1] - right.values[3 * i + 1];
        sums[0] += 1;
        sums[1] += difference;
        sums[2] += difference * difference;
    }
    *bias = sums[1] / sums[0];
    return sqrt(sums[2] / sums[0]);
}

TEST(the_floor_is_smooth_and_as_dark_as_its_own_rays_make_it) {
    cltrace_scene *scene = load(write_ball_obj("ball.obj", 12, 0, true), NULL);
    cltrace_settings settings = small_settings(64);
    settings.width = 240;
    settings.height = 160;
    settings.passes = 1U << CLTRACE_PASS_ID;
    cltrace_image *images[4];
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        settings.seed = i;
        settings.unbiased = i >= 2;
        images[i] = api_render(scene, &settings);
    }
    double bias = 0;
    assert_true(floor_difference(images[0], images[1], &bias) <
                0.3 * floor_difference(images[2], images[3], &bias));
    floor_difference(images[0], images[2], &bias);
    assert_near(bias, 0, 0.001);

    settings = small_settings(64);
    settings.width = 240;
    settings.height = 160;
    memcpy(settings.crop, (uint32_t[]){163, 101, 50, 59}, sizeof settings.crop);
    cltrace_image *crop = api_render(scene, &settings);
    const Image part = pass_of(crop, CLTRACE_PASS_COLOR);
    const Image whole = pass_of(images[0], CLTRACE_PASS_COLOR);
    for (uint32_t y = 0; y < part.height; y++)
        assert_memory_equal(image_pixel(&part, 0, y), image_pixel(&whole, 163, 101 + y),
                            sizeof(float[3]) * part.width);
    cltrace_image_free(crop);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        cltrace_image_free(images[i]);
    cltrace_scene_free(scene);
}

TEST_MAIN(RUN(lights_replace_the_studio_only_where_the_files_camera_sees_them_work),
          RUN(a_camera_that_is_named_is_obeyed_by_either_name),
          RUN(emission_is_scaled_with_the_lamps), RUN(framing_leaves_out_only_what_cannot_be_seen),
          RUN(normalizing_fits_a_unit_cube_and_keeps_the_light),
          RUN(the_planes_of_a_files_camera_clip), RUN(a_room_is_lit_from_outside_and_dark_within),
          RUN(the_floor_is_smooth_and_as_dark_as_its_own_rays_make_it))
