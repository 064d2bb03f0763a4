// Emitters that are see-through, round or around a lamp; and shadows that rounding or facets spoil.
#include "support/lit_floor.h"
#include "support/models.h"

#define GLOW(keys) "'material': {'type': 'light', 'emission': [100, 100, 100]" keys "}}"

// Each is small and 20 units up, so it gives its radiance times its area over 400.
TEST(every_emitter_is_sampled) {
    assert_floor_gets(
        ", {'type': 'quad', 'corner': [-0.1, 20, -0.1], 'u': [0.2, 0, 0], 'v': [0, 0, 0.2], " GLOW(
            ", 'opacity': 0.5"),
        "", 0.005, 0.005, 0.01);
    assert_floor_gets(
        ", {'type': 'sphere', 'center': [0, 20, 0], 'radius': 0.1, " GLOW(", 'opacity': 0.25"), "",
        M_PI / 1600, 0.005, 0.01);
    assert_floor_gets(
        ", {'type': 'cylinder', 'from': [-0.2, 20, 0], 'to': [0.2, 20, 0], 'radius': 0.05, " GLOW(
            ""),
        "", 0.01, 0.01, 0.01);
    write_png("half.png", 2, 1, (uint8_t[]){0, 0, 0, 255, 0, 0, 0, 0});
    const char *modes[] = {"MASK", "BLEND"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const char *file = write_gltf(
            ONE_SQUARE("") ", 'images': [{'uri': 'half.png'}], 'textures': [{'source': 0}], "
                           "'materials': [{'alphaMode': '%s', 'emissiveFactor': [1, 1, 1], "
                           "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}]",
            modes[i]);
        assert_floor_gets(format_text(", {'type': 'model', 'file': '%s', 'scale': 0.1, 'rotate': "
                                      "[90, 0, 0], 'translate': [0, 20, 0]}",
                                      file),
                          "", 0.00005, 0.01, 0.2);
    }
}

TEST(a_lamp_shines_out_of_its_own_bulb) {
    const char *lamp = "{'type': 'point', 'position': [0, 20, 0], 'intensity': [400, 400, 400]}";
    const char *dim = "'material': {'type': 'light', 'emission': [1, 1, 1]}}";
    write_ball_obj("bulb.obj", 6, 0, false);
    assert_floor_gets(
        format_text(", {'type': 'sphere', 'center': [0, 20, 0], 'radius': 0.1, %s", dim), lamp, 1,
        0.005, 0.05);
    assert_floor_gets(
        format_text(
            ", {'type': 'model', 'file': 'bulb.obj', 'scale': 0.1, 'translate': [0, 20, 0], %s",
            dim),
        lamp, 1, 0.005, 0.05);
    Image image = irradiance_under(", {'type': 'sphere', 'center': [0, 20, 0], 'radius': 0.1}",
                                   lamp, 4, (Layout){0});
    assert_all_near(&image, 0, 0);
    image_free(&image);
}

static Image ball_on(const char *ground, Layout layout) {
    Scene scene =
        scene_from_json("{'camera': {'from': [0, 6, 5], 'at': [0, 0.5, 0]}, 'lights': [{'type': "
                        "'sun', 'direction': [1, 0.6, 0], 'irradiance': [4, 4, 4]}], 'objects': "
                        "[{'type': 'sphere', 'center': [0, 1, 0], 'radius': 1}, {%s}]}",
                        ground);
    const Shot shot = shot_of(&scene, 48, 36, 64);
    Rendering film = render_with(&scene, &shot, layout);
    Image image = film.color;
    film.color = (Image){0};
    rendering_free(&film);
    scene_free(&scene);
    return image;
}

TEST(a_very_large_ground_is_as_a_plane) {
    write_text("ground.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nf 1 2 3 4\n");
    const char *grounds[] = {
        "'type': 'quad', 'corner': [-1e6, 0, 1e6], 'u': [2e6, 0, 0], 'v': [0, 0, -2e6]",
        "'type': 'sphere', 'center': [0, -6.4e6, 0], 'radius': 6.4e6",
        "'type': 'sphere', 'center': [0, -1e12, 0], 'radius': 1e12",
        ("'type': 'model', 'file': 'ground.obj', 'scale': 1e6, 'rotate': [0, 20, 0], 'material': "
         "{'type': 'diffuse'}")};
    Image plane = ball_on("'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 1, 0]", (Layout){0});
    for (size_t i = 0; i <= COUNT_OF(grounds); i++) {
        Image image = i < COUNT_OF(grounds) ? ball_on(grounds[i], (Layout){0})
                                            : ball_on(grounds[0], (Layout){.profile = PROFILE_GPU});
        assert_same_picture(&plane, &image);
        image_free(&image);
    }
    image_free(&plane);
}

// Wherever the normals face the sun, the ball is lit by their cosine.
TEST(a_coarse_ball_has_a_smooth_terminator) {
    write_ball_obj("ball.obj", 10, 0, true);
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 0, 5], 'at': [0, 0, 0], 'height': 1.2}, 'lights': [{'type': "
        "'sun', 'direction': [0.8, 0.6, 0], 'irradiance': [1, 1, 1], 'angle': 0}], 'objects': "
        "[{'type': 'model', 'file': 'ball.obj', 'material': {'type': 'diffuse'}}]}");
    Shot shot = shot_of(&scene, 64, 64, 4);
    shot.settings.max_depth = 2;
    shot.settings.passes |= 1 << CLTRACE_PASS_NORMAL;
    Rendering film = render_with(&scene, &shot, (Layout){0});
    for (size_t i = 0; i < image_value_count(&film.color); i += 3) {
        const double cosine = 0.8 * film.normal.values[i] + 0.6 * film.normal.values[i + 1];
        assert_near(film.color.values[i] * 2 * M_PI, larger(cosine, 0), 0.02);
    }
    rendering_free(&film);
    scene_free(&scene);
}

// Chance alone would leave a pixel 0.057 off.
TEST(a_blended_sheet_has_no_grain) {
    Scene scene = load_scene(write_gltf(
        ONE_SQUARE("") ", 'materials': [{" UNLIT ", 'alphaMode': 'BLEND', 'pbrMetallicRoughness': "
                       "{'baseColorFactor': [0, 0, 0, 0.3]}}]"));
    const Shot shot = square_shot(&scene, 64, 64, 1);
    Image image = render_color(&scene, &shot);
    assert_near(green_error(&image, 0.7) * 0.7, 0, 0.012);
    image_free(&image);
    scene_free(&scene);
}

TEST_MAIN(RUN(every_emitter_is_sampled), RUN(a_lamp_shines_out_of_its_own_bulb),
          RUN(a_very_large_ground_is_as_a_plane), RUN(a_coarse_ball_has_a_smooth_terminator),
          RUN(a_blended_sheet_has_no_grain))
