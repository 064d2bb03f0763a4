// Lights against closed forms, the reference and Mitsuba.
#include "scene/environment_map.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

// The irradiance at the origin of a floor, from the radiance that the camera sees there.
static Image floor_irradiance(const char *objects, const char *rest, uint32_t samples) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 0.1, 0.1], 'at': [0, 0, 0], 'fov': "
                                  "0.1}, 'materials': {'lamp': {'type': "
                                  "'light', 'emission': [5, 5, 5]}}, 'objects': [{'type': 'quad', "
                                  "'corner': [-9, 0, 9], 'u': [18, 0, 0], "
                                  "'v': [0, 0, -18]}%s]%s}",
                                  objects, rest);
    const Shot shot = shot_of(&scene, 8, 8, samples);
    Image image = render_color(&scene, &shot);
    scene_free(&scene);
    for (size_t i = 0; i < image_value_count(&image); i++)
        image.values[i] *= (float)(M_PI / 0.5);
    return image;
}

static void assert_irradiance(const char *objects, const char *rest, double expected) {
    Image image = floor_irradiance(objects, rest, 1024);
    assert_near(image_mean(&image), expected, 0.002 * expected);
    image_free(&image);
}

#define POINT "{'type': 'point', 'position': [3, 4, 0], 'intensity': [50, 50, 50]}"
#define POINT_GIVES (50 * 0.8 / 25)
#define SUN(angle)                                                                                 \
    "{'type': 'sun', 'direction': [0, 3, 4], 'irradiance': [2, 2, 2], 'angle': " #angle "}"
#define SUN_GIVES (2 * 0.6)
#define BALL ", {'type': 'sphere', 'center': [-3, 4, 0], 'radius': 1, 'material': 'lamp'}"
#define BALL_GIVES (M_PI * 5 * 0.8 / 25)

TEST(each_light_over_a_floor_follows_its_closed_form) {
    assert_irradiance("", ", 'lights': [" POINT "]", POINT_GIVES);
    assert_irradiance("", ", 'lights': [" SUN(0) "]", SUN_GIVES);
    assert_irradiance("", ", 'lights': [" SUN(0.53) "]", SUN_GIVES);
    assert_irradiance("", ", 'lights': [" SUN(60) "]", SUN_GIVES);
    assert_irradiance(BALL, "", BALL_GIVES);
    // The form factor of a square of side 2, one unit above.
    assert_irradiance(", {'type': 'quad', 'corner': [-1, 1, -1], 'u': [2, 0, 0], 'v': [0, 0, 2], "
                      "'material': 'lamp'}",
                      "", 5 * 4 * sqrt(0.5) * atan(sqrt(0.5)));
    assert_irradiance(", {'type': 'quad', 'corner': [-1, 1, -1], 'u': [0, 0, 2], 'v': [2, 0, 0], "
                      "'material': 'lamp'}",
                      "", 0);
    assert_irradiance(BALL, ", 'lights': [" POINT ", " SUN(2) "]",
                      BALL_GIVES + POINT_GIVES + SUN_GIVES);
}

TEST(a_spot_fades_between_its_angles) {
    const double ramp = (0.8 - 0.5) / (cos(radians(20)) - 0.5);
    const struct {
        double inner, outer, share;
    } cones[] = {{40, 50, 1}, {20, 60, ramp * ramp}, {10, 30, 0}, {37, 37, 1}};
    for (size_t i = 0; i < COUNT_OF(cones); i++) {
        assert_irradiance(
            "",
            format_text(", 'lights': [" POINT
                        ", {'type': 'spot', 'position': [3, 4, 0], 'direction': [0, -1, 0], "
                        "'intensity': [50, 50, 50], 'inner': %g, 'outer': %g}]",
                        cones[i].inner, cones[i].outer),
            POINT_GIVES * (1 + cones[i].share));
    }
}

TEST(a_thousand_lights_add_up) {
    Random random = {4};
    const char *lights = "";
    double expected = 0;
    for (int i = 0; i < 1000; i++) {
        const Vec3 place = vec3_add(random_point(&random, 8), vec3(0, 5, 0));
        const Vec3 axis = vec3_unit(random_point(&random, 1));
        const double power = exp(random_between(&random, -3, 3));
        const bool is_spot = i % 2;
        lights = format_text(
            "%s%s{'type': '%s', 'position': [%.9g, %.9g, %.9g], 'intensity': [%.9g, %.9g, %.9g]%s}",
            lights, i ? "," : "", is_spot ? "spot" : "point", place.x, place.y, place.z, power,
            power, power,
            is_spot ? format_text(", 'direction': [%.9g, %.9g, %.9g], 'outer': 60", axis.x, axis.y,
                                  axis.z)
                    : "");
        const double ramp = is_spot ? larger(0, -2 * vec3_dot(axis, vec3_unit(place)) - 1) : 1;
        expected += ramp * ramp * power * larger(place.y, 0) / pow(vec3_length(place), 3);
    }
    Image image = floor_irradiance("", format_text(", 'lights': [%s]", lights), 8192);
    assert_near(image_mean(&image), expected, 0.002 * expected);
    image_free(&image);
}

#define MAP ", 'environment': {'type': 'map', 'file': 'map.pfm'}"

static void write_map(float background, uint32_t x, uint32_t y, float texel) {
    Image map;
    assert_ok(image_create(&map, 64, 32, 3, &test_error));
    for (size_t i = 0; i < image_value_count(&map); i++)
        map.values[i] = i / 3 == y * 64 + x ? texel : background;
    write_pfm("map.pfm", &map);
    image_free(&map);
}

TEST(one_hot_texel_lights_a_floor_smoothly) {
    write_map(0.5F, 20, 6, 50000);
    const double angle = M_PI * 6.5 / 32;
    const double expected = 0.5 * M_PI + 50000 * pow(M_PI / 32, 2) * sin(angle) * cos(angle);
    Image image = floor_irradiance("", MAP, 16);
    assert_near(image_mean(&image), expected, 0.01 * expected);
    assert_all_near(&image, expected, 0.03 * expected);
    image_free(&image);
}

static double map_seen_toward(const char *direction, double rotate) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 0, 0], 'at': [%s], 'fov': 0.001}, 'objects': [], 'environment': "
        "{'type': 'map', 'file': 'map.pfm', 'strength': 2, 'rotate': %g}}",
        direction, rotate);
    const Shot shot = shot_of(&scene, 1, 1, 4);
    Image image = render_color(&scene, &shot);
    const double value = image.values[0];
    image_free(&image);
    scene_free(&scene);
    return value;
}

// Each direction lies between four texels, one of them the bright one.
TEST(a_map_faces_the_documented_way) {
    write_map(0, 32, 16, 2);
    assert_near(map_seen_toward("0, 0, -1", 0), 1, 1e-3);
    assert_near(map_seen_toward("-1, 0, 0", 90), 1, 1e-3);
    assert_near(map_seen_toward("1, 0, 0", 90), 0, 1e-3);
    write_map(0, 48, 15, 2);
    assert_near(map_seen_toward("1, 0, 0", 0), 1, 1e-3);
    write_map(0, 63, 0, 2);
    assert_near(map_seen_toward("0, 100, 1", 0), 2, 0.1);
}

TEST(bad_texels_never_reach_the_film) {
    const float texels[] = {-1e6F, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        write_map(1, 9, 9, texels[i]);
        assert_irradiance("", MAP, texels[i] > 0 ? M_PI : M_PI - 0.0046);
    }
}

static void assert_lit_like_the_reference(const char *objects, const char *rest) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 2, 6], 'at': [0, 0.6, 0], 'fov': 25}, "
                                  "'materials': {'lamp': {'type': 'light', "
                                  "'emission': [5, 4, 3]}}, 'objects': [{'type': 'quad', 'corner': "
                                  "[-9, 0, 9], 'u': [18, 0, 0], 'v': [0, 0, -18]}, "
                                  "{'type': 'sphere', 'center': [-1, 0.6, 0], 'radius': 0.6, "
                                  "'material': {'type': 'glass'}}, {'type': 'sphere', "
                                  "'center': [0.7, 0.6, 0], 'radius': 0.6, 'material': {'type': "
                                  "'metal', 'roughness': 0.5}}%s]%s}",
                                  objects, rest);
    const Shot shot = shot_of(&scene, 24, 16, 256);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST(the_weights_match_a_reference_that_samples_no_light) {
    const char *lamps = ", {'type': 'sphere', 'center': [-3, 3, 0], 'center_end': [-2, 3, 1], "
                        "'radius': 1.5, 'material': 'lamp'}"
                        ", {'type': 'quad', 'corner': [2, 0, -2], 'u': [0, 0, 4], 'v': [0, 2, 0], "
                        "'material': 'lamp'}";
    const char *sun = ", 'lights': [{'type': 'sun', 'direction': [1, 2, -1], 'irradiance': [2, 2, "
                      "3], 'angle': 40}]";
    write_map(0.3F, 20, 8, 100);
    assert_lit_like_the_reference(lamps, "");
    assert_lit_like_the_reference("", MAP);
    assert_lit_like_the_reference(lamps, format_text("%s%s", sun, MAP));

    Scene box = load_scene("examples/cornell-box.json");
    const Shot shot = shot_of(&box, 16, 16, 2048);
    assert_matches_reference(&box, &shot);
    scene_free(&box);
}

TEST(only_a_clamp_takes_light_away) {
    Scene scene = load_scene("examples/cornell-box.json");
    Shot shot = shot_of(&scene, 16, 16, 64);
    Image whole = render_color(&scene, &shot);
    shot.settings.clamp = 1e-6;
    Image clamped = render_color(&scene, &shot);
    shot.settings.max_depth = 2;
    Image direct = render_color(&scene, &shot);
    assert_near(image_mean(&clamped), image_mean(&direct), 1e-4);
    assert_true(image_mean(&whole) > 1.1 * image_mean(&direct));
    image_free(&whole);
    image_free(&clamped);
    image_free(&direct);
    scene_free(&scene);
}

TEST(images_match_mitsuba) {
    const char *scenes[][2] = {{"examples/cornell-box.json", "cornell-box"},
                               {"tests/data/mitsuba/glass.json", "glass"},
                               {"tests/data/mitsuba/sunlit.json", "sunlit"}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Scene scene = load_scene(scenes[i][0]);
        if (scene.environment.kind == ENVIRONMENT_STUDIO)
            assert_ok(
                environment_load("tests/data/mitsuba/sun.exr", &scene.environment, &test_error));
        const Shot shot = shot_of(&scene, 48, 36, 2048);
        Image image = render_color(&scene, &shot);
        Image expected = read_pfm(format_text("tests/data/mitsuba/%s.pfm", scenes[i][1]));
        print_message("%s: the ratio of the means is %.4f\n", scenes[i][1],
                      image_mean(&image) / image_mean(&expected));
        assert_matches_stored(&image, &expected, 6, 0.03, 0.01);
        image_free(&image);
        image_free(&expected);
        scene_free(&scene);
    }
}

TEST(the_reference_names_what_it_lacks) {
    const char *cases[][2] = {
        {"'materials': {'a': {'type': 'metal'}}, 'lights': [" POINT "]", "point and spot lights"},
        {"'materials': {'a': {'type': 'pbr'}}", "the pbr material"},
        {"'materials': {'a': {'type': 'glass', 'roughness': 1}}", "rough glass"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = scene_from_json("{'objects': [{'type': 'sphere', 'center': [0, 0, 0], "
                                      "'radius': 1, 'material': 'a'}], %s}",
                                      cases[i][0]);
        const Shot shot = shot_of(&scene, 1, 1, 1);
        Rendering rendering;
        assert_false(reference_render(&scene, &shot, (Progress){0}, &rendering, &test_error));
        assert_contains(test_error.message, cases[i][1]);
        rendering_free(&rendering);
        scene_free(&scene);
    }
}

TEST_MAIN(RUN(each_light_over_a_floor_follows_its_closed_form),
          RUN(a_spot_fades_between_its_angles), RUN(a_thousand_lights_add_up),
          RUN(one_hot_texel_lights_a_floor_smoothly), RUN(a_map_faces_the_documented_way),
          RUN(bad_texels_never_reach_the_film),
          RUN(the_weights_match_a_reference_that_samples_no_light),
          RUN(only_a_clamp_takes_light_away), RUN(images_match_mitsuba),
          RUN(the_reference_names_what_it_lacks))
