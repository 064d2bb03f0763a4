// Light that has come through glass or off mirrors, against closed forms and the reference.
#include "reference/reference.h"
#include "support/lit_floor.h"
#include "support/models.h"

#define SUN "{'type': 'sun', 'direction': [0, 1, 0], 'irradiance': [1, 1, 1]}"
#define POINT "{'type': 'point', 'position': [0, 10, 0], 'intensity': [100, 100, 100]}"
#define LAMP                                                                                       \
    ", {'type': 'sphere', 'center': [0, 10, 0], 'radius': 0.05, 'material': {'type': 'light', "    \
    "'emission': [12732, 12732, 12732]}}"
#define THIN(keys) "'material': {'type': 'pbr', 'metallic': 0, 'transmission': 1" keys "}}"
#define TINTED THIN(", 'roughness': 0, 'color': [1, 0.5, 1]")
// What the inside of a round shape reflects would gather on its axis.
#define UNREFLECTING THIN(", 'roughness': 0, 'color': [1, 0.5, 1], 'specular': 0")
#define GLASS "'material': {'type': 'glass'}}"
// What one surface of ordinary glass reflects head-on.
#define R 0.04

static const char *sheet(double height, int facing, const char *material) {
    return format_text(
        ", {'type': 'quad', 'corner': [-1.5, %g, %g], 'u': [3, 0, 0], 'v': [0, 0, %g], %s", height,
        1.5 * facing, -3.0 * facing, material);
}

static const char *slab(double bottom, double top, const char *material) {
    return format_text("%s%s", sheet(bottom, -1, material), sheet(top, 1, material));
}

static const char *ball(double radius, const char *material) {
    return format_text(", {'type': 'sphere', 'center': [0, 10, 0], 'radius': %g, %s", radius,
                       material);
}

TEST(every_light_passes_thin_glass) {
    const double passed = 0.5 * (1 - R);
    const char *pane = sheet(1, 1, TINTED);
    assert_floor_gets(pane, SUN, passed, 0.002, 0.003);
    assert_floor_gets(pane, POINT, passed, 0.005, 0.01);
    assert_floor_gets(format_text("%s" LAMP, pane), "", passed, 0.005, 0.01);
    // So large a sun is found both ways.
    assert_floor_gets(
        pane, "{'type': 'sun', 'direction': [0, 1, 0], 'irradiance': [1, 1, 1], 'angle': 60}",
        passed, 0.005, 0.03);
}

TEST(thin_glass_may_have_any_shape) {
    const double once = 0.5 * (1 - R);
    assert_floor_gets(", {'type': 'plane', 'point': [0, 1, 0], 'normal': [0, 1, 0], " TINTED, SUN,
                      once, 0.002, 0.003);
    assert_floor_gets(ball(1, TINTED), POINT, once / (1 - R), 0.01, 0.05);
    assert_floor_gets(ball(9, UNREFLECTING), SUN, 0.25, 0.005, 0.01);
    assert_floor_gets(
        ", {'type': 'cylinder', 'from': [-9, 10, 0], 'to': [9, 10, 0], 'radius': 9, " UNREFLECTING,
        SUN, 0.25, 0.005, 0.02);
    write_png("green.png", 1, 1, (uint8_t[]){255, 188, 255, 255});
    const char *pane = write_gltf(
        ONE_SQUARE("") ", 'images': [{'uri': 'green.png'}], 'textures': [{'source': 0}], "
                       "'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0, "
                       "'roughnessFactor': 0, 'baseColorTexture': {'index': 0}}, 'extensions': "
                       "{'KHR_materials_transmission': {'transmissionFactor': 1}}}]");
    const char *panes = "";
    for (int height = 1; height <= 2; height++)
        panes = format_text(
            "%s, {'type': 'model', 'file': '%s', 'rotate': [90, 0, 0], 'translate': [0, %d, 0]}",
            panes, pane, height);
    for (int shares = 0; shares < 2; shares++) {
        Image image = irradiance_under(panes, SUN, 16, (Layout){.shares_meshes = shares});
        assert_near(green_error(&image, once * once), 0, 0.02);
        image_free(&image);
    }
}

// What the globe reflects comes out at its other side.
TEST(a_light_in_a_concentric_globe_loses_nothing) {
    const char *globe = format_text("%s%s", ball(0.5, GLASS), ball(-0.48, GLASS));
    assert_floor_gets(globe, POINT, 1, 0.02, 0.08);
    assert_floor_gets(ball(0.5, GLASS), POINT, 1, 0.03, 0.5);
    assert_floor_gets(ball(0.5, THIN(", 'roughness': 0.5")), POINT, 0.98, 0.03, 0.08);
}

// A pane's light comes by shadow rays, and a block's by photons.
TEST(the_sun_through_a_slab) {
    const double passed = (1 - R) / (1 + R);
    assert_floor_gets(slab(1, 1.005, GLASS), SUN, passed, 0.005, 0.06);
    assert_floor_gets(slab(1, 1.03, GLASS), SUN, passed, 0.01, 0.1);
    assert_floor_gets(slab(1, 1.5, GLASS), SUN, passed, 0.01, 0.15);
    const char *dark = THIN(", 'roughness': 0, 'thickness': 1, 'attenuation_color': [1, 0.5, 1], "
                            "'attenuation_distance': 0.005");
    assert_floor_gets(slab(1, 1.005, dark), SUN, 0.5 * (1 - R) * (1 - R), 0.01, 0.06);
}

TEST(the_sun_off_a_mirror) {
    const char *sun = "{'type': 'sun', 'direction': [1, 1, 0], 'irradiance': [1, 1, 1]}";
    const char *mirrors[] = {", {'type': 'quad', 'corner': [-1, 0, -1], 'u': [0, 2, 0], 'v': [0, "
                             "0, 2], 'material': {'type': 'metal'}}",
                             ", {'type': 'plane', 'point': [-1, 0, 0], 'normal': [1, 0, 0], "
                             "'material': {'type': 'metal'}}",
                             ", {'type': 'quad', 'corner': [-1, 0, -1], 'u': [0, 2, 0], 'v': [0, "
                             "0, 2], 'material': {'type': 'metal', 'roughness': 0.07}}"};
    for (size_t i = 0; i < COUNT_OF(mirrors); i++)
        assert_floor_gets(mirrors[i], sun, 2 * M_SQRT1_2, 0.01, 0.15);
}

static double block_mean(const Image *image, uint32_t block) {
    double sum = 0;
    for (uint32_t i = 0; i < 16 * 16; i++)
        sum += image_pixel(image, block % 4 * 16 + i % 16, block / 4 * 16 + i / 16)[1];
    return sum / (16 * 16);
}

// The lamp is small enough for photons, and large enough for the reference to find.
TEST(a_caustic_matches_the_reference) {
    Scene scene =
        scene_from_json("{'camera': {'from': [0, 2, 2.5], 'at': [0, 0, 0]}, 'objects': [{'type': "
                        "'plane', 'point': [0, 0, 0], 'normal': [0, 1, 0]}, "
                        "{'type': 'sphere', 'center': [-0.5, 0.4, 0], 'radius': 0.35, " GLASS
                        ", {'type': 'cylinder', 'from': [0.5, 0, 0], 'to': [0.5, 0.3, 0], "
                        "'radius': 0.4, 'material': {'type': 'metal'}}, "
                        "{'type': 'sphere', 'center': [-1, 3, -3], 'radius': 0.35, 'material': "
                        "{'type': 'light', 'emission': [200, 200, 200]}}]}");
    Shot shot = shot_of(&scene, 64, 48, 256);
    Image found = render_color(&scene, &shot);
    shot.settings.samples = 6000;
    Rendering expected = {0};
    assert_ok(reference_render(&scene, &shot, (Progress){0}, &expected, &test_error));
    for (uint32_t block = 0; block < 12; block++)
        assert_near(block_mean(&found, block) / block_mean(&expected.color, block), 1, 0.04);
    assert_near(image_mean(&found) / image_mean(&expected.color), 1, 0.01);
    rendering_free(&expected);
    image_free(&found);
    scene_free(&scene);
}

static double seen_through(const char *layers) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 9, 0], 'at': [0, 0, 0], 'up': [0, 0, 1], 'height': 1}, 'objects': "
        "[{'type': 'plane', 'point': [0, 0, 0], "
        "'normal': [0, 1, 0], 'material': {'type': 'light', 'emission': [1, 1, 1]}}%s]}",
        layers);
    const Shot shot = shot_of(&scene, 32, 32, 256);
    Image image = render_color(&scene, &shot);
    const double mean = image_mean(&image);
    image_free(&image);
    scene_free(&scene);
    return mean;
}

// Between its walls, against them, or reaching into them. Each surface adds R / (1 - R) to the
// reciprocal of what gets through.
TEST(liquid_in_glass_refracts_by_the_ratio_of_their_indices) {
    const char *liquid = "'material': {'type': 'glass', 'ior': 3}}";
    const double walls = 2 * R / (1 - R);
    const char *glass = format_text("%s%s", slab(1, 2, GLASS), slab(3, 4, GLASS));
    assert_near(seen_through(format_text("%s%s", glass, slab(2.1, 2.9, liquid))),
                1 / (1 + 2 * walls + 2.0 / 3), 0.004);
    assert_near(seen_through(format_text("%s%s", glass, slab(2, 3, liquid))),
                1 / (1 + walls + 2.0 / 8), 0.004);
    assert_near(seen_through(format_text("%s%s", glass, slab(1.9, 3.1, liquid))),
                1 / (1 + walls + 2.0 / 8), 0.004);
    assert_near(seen_through(format_text("%s%s", slab(1, 4, GLASS), slab(2, 3, liquid))),
                1 / (1 + walls + 2.0 / 8), 0.004);
}

TEST(nested_glass_vanishes_in_a_furnace) {
    Scene scene = scene_from_json(
        "{'environment': {'type': 'constant', 'color': [1, 1, 1]}, 'image': {'max_depth': 500}, "
        "'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, " GLASS
        ", {'type': 'sphere', 'center': [0.1, 0, 0], 'radius': 0.7, 'material': {'type': 'glass', "
        "'ior': 1.33}}, {'type': 'sphere', 'center': [0.2, 0, 0], 'radius': 0.3, 'material': "
        "{'type': 'glass', 'ior': 1}}]}");
    const Shot shot = shot_of(&scene, 32, 32, 16);
    Image image = render_color(&scene, &shot);
    assert_near(image_mean(&image), 1, 0.002);
    image_free(&image);
    scene_free(&scene);
}

// The studio's backdrop is 0.82 there.
TEST(glass_shows_what_is_behind_it) {
    Scene scene = load_scene(write_gltf(ONE_SQUARE(
        "") ", 'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0, 'roughnessFactor': 0}, "
            "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}}]"));
    Shot shot = square_shot(&scene, 8, 256, 1);
    shot.environment = environment_studio();
    Image image = render_color(&scene, &shot);
    assert_near(green_mean(&image), 0.82 * (1 - R) + 0.29 * R, 0.01);
    image_free(&image);
    shot.settings.transparent = true;
    image = render_color(&scene, &shot);
    assert_near(image_pixel(&image, 3, 3)[3], R, 0.01);
    image_free(&image);
    scene_free(&scene);
}

TEST(normals_and_albedo_follow_clear_glass_and_mirrors) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 1, 9], 'at': [0, 1, 0], 'height': 0.1}, 'objects': [{'type': "
        "'plane', 'point': [0, 0, 5], 'normal': [0, 0, 1], " THIN(
            ", 'roughness': 0, 'specular': 0") ", {'type': 'plane', 'point': [0, 1, 0], 'normal': "
                                               "[0, -1, 1], 'material': {'type': 'metal'}}, "
                                               "{'type': 'quad', 'corner': [-1, 0, 1], 'u': [2, 0, "
                                               "0], 'v': [0, 0, -2], 'material': {'type': "
                                               "'diffuse', 'color': [0.3, 0.3, 0.3]}}]}");
    Shot shot = shot_of(&scene, 4, 4, 4);
    shot.settings.passes |= 1 << CLTRACE_PASS_NORMAL;
    for (int is_staged = 0; is_staged < 2; is_staged++) {
        Rendering film = render_with(
            &scene, &shot, (Layout){.schedule = is_staged ? SCHEDULE_STAGED : SCHEDULE_AUTO});
        assert_all_near(&film.albedo, 0.3, 1e-4);
        assert_near(image_pixel(&film.normal, 1, 1)[1], 1, 1e-4);
        rendering_free(&film);
    }
    scene_free(&scene);
}

TEST_MAIN(RUN(every_light_passes_thin_glass), RUN(thin_glass_may_have_any_shape),
          RUN(a_light_in_a_concentric_globe_loses_nothing), RUN(the_sun_through_a_slab),
          RUN(the_sun_off_a_mirror), RUN(a_caustic_matches_the_reference),
          RUN(liquid_in_glass_refracts_by_the_ratio_of_their_indices),
          RUN(nested_glass_vanishes_in_a_furnace), RUN(glass_shows_what_is_behind_it),
          RUN(normals_and_albedo_follow_clear_glass_and_mirrors))
