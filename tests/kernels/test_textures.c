// Textures, vertex colours, alpha, and the stage of a bare model.
#include "image/image_write.h"
#include "scene/environment_map.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/test.h"

#include <png.h>

#define TEXTURE "'images': [{'uri': 'a.png'}], 'textures': [{'source': 0}]"
#define COLOR_MAP "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"

static Image render_square(const char *path, uint32_t side, uint32_t samples, double sky) {
    Scene scene = load_scene(path);
    const Shot shot = square_shot(&scene, side, samples, sky);
    const Image image = render_color(&scene, &shot);
    scene_free(&scene);
    return image;
}

static void assert_square_mean(const char *path, double sky, double expected, double tolerance) {
    Image image = render_square(path, 8, 1024, sky);
    assert_near(image_mean(&image), expected, tolerance);
    image_free(&image);
}

TEST(only_colour_textures_are_srgb) {
    write_png("a.png", 1, 1, (uint8_t[]){188, 188, 188, 255});
    assert_square_mean(
        write_gltf(
            ONE_SQUARE("") ", 'materials': [{" UNLIT
                           ", 'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1]}}]"),
        0, 0.5, 1e-4);
    assert_square_mean(write_gltf(ONE_SQUARE(", 'COLOR_0': 4") ", 'materials': [{" UNLIT "}]"), 0,
                       0.5, 1e-4);
    assert_square_mean(
        write_gltf(ONE_SQUARE("") ", " TEXTURE ", 'materials': [{" UNLIT ", " COLOR_MAP "}]"), 0,
        0.5029, 3e-4);
    // A black mirror reflects only its non-metal share of 4%.
    assert_square_mean(
        write_gltf(ONE_SQUARE(
            "") ", " TEXTURE
                ", 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], "
                "'roughnessFactor': 0, 'metallicRoughnessTexture': {'index': 0}}}]"),
        1, 0.04 * (1 - 188 / 255.0), 1e-4);
    assert_square_mean(
        write_gltf(ONE_SQUARE(
            "") ", " TEXTURE
                ", 'materials': [{'extensions': {'KHR_materials_pbrSpecularGlossiness': "
                "{'diffuseFactor': [0, 0, 0, 1], 'specularGlossinessTexture': {'index': 0}}}}]"),
        1, 0.5029, 1e-3);
}

// `expected` is the top row's red, from left to right.
static void assert_row(const char *attributes, const char *sampler, const char *use,
                       const double expected[4]) {
    write_png("a.png", 2, 2,
              (uint8_t[]){0, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255});
    Image image =
        render_square(write_gltf("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'mode': 6, "
                                 "'material': 0, 'attributes': {'POSITION': 0, %s}}]}], "
                                 "'images': [{'uri': 'a.png'}], 'samplers': [{'wrapT': 33071%s}], "
                                 "'textures': [{'source': 0, 'sampler': 0}], 'materials': [{" UNLIT
                                 ", 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0%s}}}]",
                                 attributes, sampler, use),
                      4, 256, 0);
    for (uint32_t x = 0; x < 4; x++)
        assert_near(image_pixel(&image, x, 0)[0], expected[x], 2e-3);
    image_free(&image);
}

TEST(textures_are_filtered_wrapped_and_transformed) {
    const char *uv = "'TEXCOORD_0': 1";
    const char *twice = ", 'extensions': {'KHR_texture_transform': {'scale': [2, 1]}}";
    assert_row(uv, "", "", (double[]){0.25, 0.25, 0.75, 0.75});
    assert_row(uv, ", 'wrapS': 33071", "", (double[]){0, 0.25, 0.75, 1});
    assert_row(uv, ", 'magFilter': 9728", twice, (double[]){0, 1, 0, 1});
    assert_row(uv, ", 'magFilter': 9728, 'wrapS': 33648", twice, (double[]){0, 1, 1, 0});
    assert_row(uv, ", 'magFilter': 9728",
               ", 'extensions': {'KHR_texture_transform': {'offset': [-0.25, 0]}}",
               (double[]){1, 0, 0, 1});
    assert_row("'TEXCOORD_0': 5, 'TEXCOORD_1': 1", ", 'magFilter': 9728", ", 'texCoord': 1",
               (double[]){0, 0, 1, 1});
}

TEST(alpha_is_ignored_cut_or_blended) {
    write_png("a.png", 1, 1, (uint8_t[]){0, 0, 0, 102});
    const char *format =
        ONE_SQUARE("") ", " TEXTURE ", 'materials': [{" UNLIT ", " COLOR_MAP "%s}]";
    assert_square_mean(write_gltf(format, ""), 1, 0, 1e-4);
    assert_square_mean(write_gltf(format, ", 'alphaMode': 'MASK'"), 1, 1, 0);
    assert_square_mean(write_gltf(format, ", 'alphaMode': 'MASK', 'alphaCutoff': 0.3"), 1, 0, 1e-4);
    assert_square_mean(write_gltf(format, ", 'alphaMode': 'BLEND'"), 1, 0.6, 0.008);
}

TEST(forty_clear_layers_use_no_bounce) {
    const char *nodes = "{'mesh': 0}";
    for (int i = 1; i < 40; i++)
        nodes = format_text("%s, {'mesh': 0, 'translation': [0, 0, %g]}", nodes, 0.05 * i);
    for (int faint = 0; faint < 2; faint++) {
        Scene scene = load_scene(write_gltf(
            "'nodes': [%s], 'meshes': [{'primitives': [" SQUARE
            ", 'material': 0}]}], 'materials': [{" UNLIT
            ", 'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, %g]}}]",
            nodes, 0.02 * faint));
        Shot shot = square_shot(&scene, 8, 1024, 1);
        shot.settings.max_depth = 4;
        Image image = render_color(&scene, &shot);
        assert_near(image_mean(&image), pow(1 - 0.02 * faint, 40), 0.008 * faint);
        image_free(&image);
        scene_free(&scene);
    }
}

TEST(doubled_faces_show_the_side_that_faces_the_camera) {
    write_text("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    Scene scene = load_scene(
        write_text("a.obj", "mtllib a.mtl\nv -3 -3 -0.3\nv 3 -3 0.1\nv 3 3 0.3\nv -3 3 -0.1\n"
                            "usemtl red\nf 1 2 3 4\nusemtl blue\nf 4 3 2 1\n"));
    for (int side = 0; side < 2; side++) {
        Shot shot = square_shot(&scene, 32, 16, 1);
        shot.camera.from = vec3(1, 2, side ? -4 : 4);
        Image image = render_color(&scene, &shot);
        for (size_t i = 0; i < image_value_count(&image); i++)
            assert_near(image.values[i], i % 3 == (side ? 2U : 0U), 1e-3);
        image_free(&image);
    }
    scene_free(&scene);
}

#define MAPPED_MIRROR                                                                              \
    ", " TEXTURE ", 'materials': [{'doubleSided': true, 'normalTexture': {'index': 0}, "           \
    "'pbrMetallicRoughness': {'roughnessFactor': 0}}]"

// Under a sky that goes from 0 to 1 upward, a mirror shows (y + 1) / 2 of its reflection.
TEST(a_normal_maps_green_points_up_with_or_without_tangents) {
    write_png("a.png", 1, 1, (uint8_t[]){128, 128 + 40, 128 + 120, 255});
    const char *formats[] = {ONE_SQUARE(", 'NORMAL': 2, 'TANGENT': 3") MAPPED_MIRROR,
                             ONE_SQUARE("") MAPPED_MIRROR};
    for (size_t i = 0; i < 2 * COUNT_OF(formats); i++) {
        Scene scene = load_scene(write_gltf("%s", formats[i / 2]));
        Shot shot = square_shot(&scene, 4, 4, 1);
        shot.environment.bottom = vec3_all(0);
        shot.camera.from.z *= i % 2 ? -1 : 1;
        Image image = render_color(&scene, &shot);
        assert_all_near(&image, i % 2 ? 0.2 : 0.8, 2e-3);
        image_free(&image);
        scene_free(&scene);
    }
}

// The map leans toward its own right by 0.6, and toward its top by 0.28.
static void assert_mapped_normal(const char *attributes, const char *use, double x, double y) {
    write_png("a.png", 1, 1, (uint8_t[]){128 + 60, 128 + 28, 128 + 75, 255});
    Scene scene = load_scene(
        write_gltf("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'mode': 6, 'material': 0, "
                   "'attributes': {'POSITION': 0, %s}}]}], " TEXTURE
                   ", 'materials': [{'normalTexture': {'index': 0, %s}}]",
                   attributes, use));
    Shot shot = square_shot(&scene, 1, 1, 1);
    shot.settings.passes = 1 << CLTRACE_PASS_NORMAL;
    Rendering result = render_with(&scene, &shot, (Layout){0});
    assert_near(result.normal.values[0], x, 1e-3);
    assert_near(result.normal.values[1], y, 1e-3);
    rendering_free(&result);
    scene_free(&scene);
}

#define TRANSFORM(members) "'extensions': {'KHR_texture_transform': {" members "}}"

TEST(tangents_follow_the_maps_coordinates_and_transform) {
    const char *meshes[] = {"'TEXCOORD_0': 1", "'TEXCOORD_0': 1, 'NORMAL': 2, 'TANGENT': 3"};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_mapped_normal(meshes[i], TRANSFORM("'scale': [3, 2]"), 0.6, 0.28);
        assert_mapped_normal(meshes[i], TRANSFORM("'rotation': 1.5707963"), 0.28, -0.6);
        assert_mapped_normal(meshes[i], TRANSFORM("'scale': [-2, 1]"), -0.6, 0.28);
        assert_mapped_normal(meshes[i], TRANSFORM("'scale': [1, -1]"), 0.6, -0.28);
        assert_mapped_normal(meshes[i], TRANSFORM("'scale': [0, 0]"), 0.6, 0.28);
    }
    assert_mapped_normal("'TEXCOORD_0': 5, 'TEXCOORD_1': 1", "'texCoord': 1", 0.6, 0.28);
    assert_mapped_normal("'TEXCOORD_0': 1, 'TEXCOORD_1': 5", "'texCoord': 0", 0.6, 0.28);
}

TEST(depth_shows_what_is_faint_but_not_what_is_clear_or_cut) {
    const struct {
        const char *mode;
        uint8_t alpha;
        double id;
    } cases[] = {
        {"BLEND", 127, 1}, {"BLEND", 1, 1}, {"BLEND", 0, 0}, {"MASK", 127, 0}, {"MASK", 128, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_png("a.png", 1, 1, (uint8_t[]){0, 0, 0, cases[i].alpha});
        Scene scene = load_scene(write_gltf(
            ONE_SQUARE("") ", " TEXTURE ", 'materials': [{" COLOR_MAP ", 'alphaMode': '%s'}]",
            cases[i].mode));
        Shot shot = square_shot(&scene, 4, 1, 1);
        shot.settings.passes = 1 << CLTRACE_PASS_ID;
        Rendering result = render_with(&scene, &shot, (Layout){0});
        assert_all_near(&result.id, cases[i].id, 0);
        assert_all_near(&result.depth, 4 * cases[i].id, 1e-4);
        rendering_free(&result);
        scene_free(&scene);
    }
}

TEST(steep_or_degenerate_normal_maps_leave_nothing_black) {
    write_png("a.png", 1, 1, (uint8_t[]){128, 238, 192, 255});
    for (int uvs = SQUARE_UVS; uvs <= SQUARE_ZERO_UVS; uvs += SQUARE_ZERO_UVS - SQUARE_UVS) {
        Scene scene = load_scene(write_gltf("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': "
                                            "[{'mode': 6, 'material': 0, 'attributes': "
                                            "{'POSITION': 0, 'TEXCOORD_0': %d}}]}]" MAPPED_MIRROR,
                                            uvs));
        Shot shot = square_shot(&scene, 16, 4, 1);
        shot.camera.from = vec3(0, -4, 0.7);
        Image image = render_color(&scene, &shot);
        assert_all_near(&image, 1, 1e-4);
        image_free(&image);
        scene_free(&scene);
    }
}

// Half of the panel glows. A face with no area changes nothing.
TEST(a_textured_emitter_lights_like_a_plain_one) {
    write_png("a.png", 2, 1, (uint8_t[]){255, 255, 255, 255, 0, 0, 0, 255});
    write_text(
        "a.mtl",
        "newmtl map\nKd 0 0 0\nmap_Ke -clamp on a.png\nnewmtl plain\nKd 0 0 0\nKe 0.5 0.5 0.5\n");
    Series series[2];
    for (int i = 0; i < 2; i++) {
        write_text("panel.obj", format_text("mtllib a.mtl\nv -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 "
                                            "1\nvt 0 0\nvt 1 0\nusemtl %s\nf 1/1 2/2 3/2 4/1\n%s",
                                            i ? "plain" : "map", i ? "" : "f 1/1 2/1 2/1\n"));
        Scene scene =
            scene_from_json("{'camera': {'from': [0, 0.5, 3], 'at': [0, 0, 0], 'fov': 0.01}, "
                            "'environment': {'type': 'constant', 'color': [0, 0, 0]}, "
                            "'objects': [{'type': 'model', 'file': 'panel.obj'}, {'type': 'plane', "
                            "'point': [0, 0, 0], 'normal': [0, 1, 0]}]}");
        const Shot shot = shot_of(&scene, 4, 4, 256);
        series[i] = device_series(&scene, &shot, (Layout){0});
        scene_free(&scene);
    }
    assert_series_agree(&series[0], &series[1]);
    series_free(&series[0]);
    series_free(&series[1]);
}

TEST(a_transparent_png_has_straight_alpha) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 0, 5], 'at': [0, 0, 0], 'aperture': 1, "
                                  "'focus': 2}, 'environment': {'type': 'constant', "
                                  "'color': [1, 0, 0]}, 'objects': [{'type': 'sphere', 'center': "
                                  "[0, 0, 0], 'radius': 0.7, 'material': "
                                  "{'type': 'light', 'emission': [1, 1, 1]}}]}");
    Shot shot = shot_of(&scene, 16, 16, 64);
    shot.settings.transparent = true;
    Image image = render_color(&scene, &shot);
    assert_ok(image_write(&image, (Look){TONEMAP_NONE, 1}, NULL, (Output){scratch_path("out.png")},
                          &test_error));
    png_image png = {.version = PNG_IMAGE_VERSION};
    uint8_t pixels[16 * 16][4] = {{0}};
    assert_true(png_image_begin_read_from_file(&png, scratch_path("out.png")) &&
                png.format == PNG_FORMAT_RGBA &&
                png_image_finish_read(&png, NULL, pixels, 0, NULL));
    int partial = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        assert_true(pixels[i][3] == 0 || memcmp(pixels[i], "\xFF\xFF\xFF", 3) == 0);
        partial += pixels[i][3] > 0 && pixels[i][3] < 255;
    }
    assert_true(partial > 50 && pixels[0][3] == 0);
    image_free(&image);
    scene_free(&scene);
}

// Under an even sky, a ball of radius 1 on a floor hides (1 + x^2)^-1.5 of it at the distance x.
TEST(the_floor_shows_only_its_shadow) {
    Scene scene = load_scene(write_ball_obj("ball.obj", 100, 0, false));
    Image map;
    assert_ok(image_create(&map, 256, 128, 3, &test_error));
    for (size_t i = 0; i < image_value_count(&map); i++)
        map.values[i] = 1;
    assert_ok(environment_adopt(&scene.environment, map, &test_error));
    for (int variant = 0; variant < 6; variant++) {
        cltrace_settings settings = settings_unset();
        settings.width = 1;
        settings.height = 1;
        settings.samples = 4096;
        const int up = variant / 2;
        settings.up_axis = (cltrace_axis)(CLTRACE_AXIS_X + up);
        vec3_save(settings.at,
                  vec3_step(vec3_scale(axis_vector((up + 1) % 3), 1.5), axis_vector(up), -1));
        vec3_save(settings.from, vec3_step(vec3_load(settings.at), axis_vector(up), 5));
        settings.fov = 0.01;
        settings.transparent = variant % 2;
        settings.passes = 1 << CLTRACE_PASS_ID;
        Shot shot;
        assert_ok(shot_resolve(&scene, &settings, &shot, &test_error));
        Rendering result = render_with(&scene, &shot, (Layout){0});
        const double hidden = pow(1 + 1.5 * 1.5, -1.5);
        assert_near(result.color.values[0], settings.transparent ? 0 : 1 - hidden, 0.004);
        if (settings.transparent)
            assert_near(result.color.values[3], hidden, 0.004);
        assert_all_near(&result.depth, 0, 0);
        rendering_free(&result);
    }
    scene_free(&scene);
}

TEST(a_cut_outs_shadow_fades_before_the_edge_and_its_model_does_not) {
    Scene scene = load_scene(write_ball_obj("ball.obj", 100, 0, false));
    cltrace_settings settings = settings_unset();
    settings.width = 48;
    settings.height = 40;
    settings.samples = 64;
    settings.max_depth = 2;
    settings.transparent = true;
    settings.margin = 0;
    Shot shot;
    assert_ok(shot_resolve(&scene, &settings, &shot, &test_error));
    Image faded = render_color(&scene, &shot);
    shot.fades_shadow = false;
    Image whole = render_color(&scene, &shot);
    shot.has_floor = false;
    Image bare = render_color(&scene, &shot);
    double most_faded = 0;
    for (uint32_t i = 0; i < 48 * 40; i++) {
        const uint32_t x = i % 48;
        const uint32_t y = i / 48;
        const double alpha = image_pixel(&faded, x, y)[3];
        assert_true(alpha >= image_pixel(&bare, x, y)[3] - 1e-6);
        if (x == 0 || x == 47 || y == 0 || y == 39)
            assert_near(alpha, image_pixel(&bare, x, y)[3], 0.02);
        if (x >= 6 && x < 42 && y >= 6 && y < 34)
            assert_near(alpha, image_pixel(&whole, x, y)[3], 0);
        most_faded = larger(most_faded, image_pixel(&whole, x, y)[3] - alpha);
    }
    assert_true(most_faded > 0.2);
    image_free(&faded);
    image_free(&whole);
    image_free(&bare);
    scene_free(&scene);
}

// One unit above a white square, whose corners lie the root of 3 from it.
static double light_within(const char *range, uint32_t x, uint32_t y) {
    Scene scene = load_scene(
        write_gltf("'nodes': [{'mesh': 0}, {'translation': [0, 0, 1], 'extensions': "
                   "{'KHR_lights_punctual': {'light': 0}}}], "
                   "'meshes': [{'primitives': [" SQUARE
                   "}]}], 'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point'%s}]}}",
                   range));
    const Shot shot = square_shot(&scene, 33, 16, 0);
    Image image = render_color(&scene, &shot);
    const double value = image_pixel(&image, x, y)[2];
    image_free(&image);
    scene_free(&scene);
    return value;
}

TEST(a_light_fades_to_nothing_at_its_range) {
    // The exposure follows the range too, so two places are compared: under the lamp, and aside.
    const double middle = light_within(", 'range': 1.5", 16, 16) / light_within("", 16, 16);
    const double aside = light_within(", 'range': 1.5", 26, 16) / light_within("", 26, 16);
    const double distance = hypot(1, 20.0 / 33);
    assert_near(aside / middle, (1 - pow(distance / 1.5, 4)) / (1 - pow(1 / 1.5, 4)), 0.004);
    assert_true(light_within("", 1, 1) > 0);
    assert_near(light_within(", 'range': 1.5", 1, 1), 0, 0);
}

TEST_MAIN(RUN(a_light_fades_to_nothing_at_its_range), RUN(only_colour_textures_are_srgb),
          RUN(textures_are_filtered_wrapped_and_transformed), RUN(alpha_is_ignored_cut_or_blended),
          RUN(forty_clear_layers_use_no_bounce),
          RUN(doubled_faces_show_the_side_that_faces_the_camera),
          RUN(a_normal_maps_green_points_up_with_or_without_tangents),
          RUN(tangents_follow_the_maps_coordinates_and_transform),
          RUN(depth_shows_what_is_faint_but_not_what_is_clear_or_cut),
          RUN(steep_or_degenerate_normal_maps_leave_nothing_black),
          RUN(a_textured_emitter_lights_like_a_plain_one),
          RUN(a_transparent_png_has_straight_alpha), RUN(the_floor_shows_only_its_shadow),
          RUN(a_cut_outs_shadow_fades_before_the_edge_and_its_model_does_not))
