// Materials against furnaces and closed forms.
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define WHITE_SKY "'environment': {'type': 'constant', 'color': [1, 1, 1]}"

static Image ball_in_furnace(const char *material, double view_height, uint32_t samples) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 0, 4], 'height': %g}, " WHITE_SKY
                                  ", 'image': {'max_depth': 1000}, 'objects': [{'type': 'sphere', "
                                  "'center': [0, 0, 0], 'radius': 1, 'material': {'type': %s}}]}",
                                  view_height, material);
    const Shot shot = shot_of(&scene, 6, 6, samples);
    const Image image = render_color(&scene, &shot);
    scene_free(&scene);
    return image;
}

// The middle, the ring around it and the rim are each held to 2%.
static void assert_vanishes(const char *material) {
    Image image = ball_in_furnace(material, 2, 16384);
    double sums[3] = {0};
    const double sizes[3] = {4, 12, 20};
    for (uint32_t i = 0; i < 36; i++) {
        const int ring = (int)larger(fabs(i % 6 - 2.5), fabs(floor(i / 6.0) - 2.5));
        sums[ring] += image_pixel(&image, i % 6, i / 6)[1] / sizes[ring];
    }
    image_free(&image);
    for (int ring = 0; ring < 3; ring++)
        assert_that(fabs(sums[ring] - 1) < 0.02, "%s: ring %d is %.4f", material, ring, sums[ring]);
}

TEST(white_materials_vanish_in_a_furnace) {
    static const char *const materials[] = {
        "'metal'",
        "'glass'",
        "'glass', 'ior': 1.1",
        "'glass', 'ior': 2.4",
        "'pbr', 'metallic': 0",
        "'pbr', 'metallic': 0.5",
        "'pbr', 'metallic': 1",
        "'pbr', 'metallic': 0, 'specular': 0.4, 'ior': 2",
        "'pbr', 'metallic': 0, 'transmission': 1",
        "'pbr', 'metallic': 0, 'transmission': 1, 'thickness': 1",
        "'pbr', 'metallic': 0, 'transmission': 1, 'thickness': 1, 'ior': 1",
    };
    assert_vanishes("'diffuse', 'color': [1, 1, 1]");
    for (int sixths = 0; sixths <= 6; sixths++) {
        const double roughness = sixths / 6.0;
        for (size_t i = 0; i < COUNT_OF(materials); i++)
            assert_vanishes(format_text("%s, 'roughness': %g", materials[i], roughness));
        assert_vanishes(format_text("'pbr', 'clearcoat': 1, 'clearcoat_roughness': %g", roughness));
        assert_vanishes(format_text(
            "'pbr', 'metallic': 0, 'sheen_color': [1, 1, 1], 'sheen_roughness': %g", roughness));
    }
}

static void assert_head_on(const char *material, Vec3 expected) {
    Image image = ball_in_furnace(material, 0.01, 4096);
    for (int channel = 0; channel < 3; channel++) {
        double mean = 0;
        for (uint32_t i = 0; i < 36; i++)
            mean += image_pixel(&image, i % 6, i / 6)[channel] / 36;
        assert_near(mean, vec3_axis(expected, channel), 0.002);
    }
    image_free(&image);
}

TEST(head_on_colours_follow_the_formulas) {
    assert_head_on("'diffuse', 'color': [0.1, 0.3, 0.6]", vec3(0.1, 0.3, 0.6));
    assert_head_on("'pbr', 'roughness': 0, 'color': [0.9, 0.5, 0.1]", vec3(0.9, 0.5, 0.1));
    assert_head_on("'pbr', 'roughness': 0, 'metallic': 0, 'color': [0, 0.5, 1]",
                   vec3(0.04, 0.52, 1));
    assert_head_on("'pbr', 'roughness': 0, 'metallic': 0, 'color': [0, 0, 0], 'ior': 3, "
                   "'specular': 0.5, 'specular_color': [1, 0.4, 0]",
                   vec3(0.125, 0.05, 0));
    assert_head_on("'pbr', 'roughness': 0, 'color': [0, 0, 0.5], 'clearcoat': 0.5",
                   vec3(0.02, 0.02, 0.51));
    assert_head_on("'pbr', 'roughness': 0, 'color': [0, 0, 0], 'emission': [1, 2, 3]",
                   vec3(1, 2, 3));
}

// The ball is twice the attenuation distance across.
TEST(a_volume_absorbs_by_beers_law) {
    assert_head_on(
        "'pbr', 'roughness': 0, 'metallic': 0, 'transmission': 1, 'thickness': 1, 'ior': 1, "
        "'attenuation_color': [1, 0.5, 0.2], 'attenuation_distance': 1",
        vec3(1, 0.25, 0.04));
}

// The reference lacks these materials, but a plane is a light that is never sampled.
TEST(sampled_light_agrees_with_light_found_by_chance) {
    static const char *const materials[] = {
        "'glass', 'roughness': 0.4",
        ("'pbr', 'metallic': 0.3, 'roughness': 0.4, 'clearcoat': 1, "
         "'sheen_color': [0.5, 0.5, 0], 'sheen_roughness': 0.6"),
        "'pbr', 'metallic': 0, 'roughness': 0.5, 'transmission': 0.8, 'color': [0.9, 0.6, 0.3]",
    };
    const char *const lights[] = {
        "'quad', 'corner': [-999, 3, -999], 'u': [1998, 0, 0], 'v': [0, 0, 1998]",
        "'plane', 'point': [0, 3, 0], 'normal': [0, -1, 0]"};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Series series[2];
        for (int side = 0; side < 2; side++) {
            Scene scene = scene_from_json(
                "{'camera': {'from': [0, 2, 4], 'at': [0, 0, 0], 'height': 2}, 'lights': [{'type': "
                "'sun', "
                "'direction': [1, 0, 0], 'irradiance': [0.01, 0.01, 0.01], 'angle': 90}], "
                "'objects': [{'type': 'sphere', "
                "'center': [0, 0, 0], 'radius': 1, 'material': {'type': %s}}, {'type': %s, "
                "'material': {'type': 'light', 'emission': [2, 2, 2]}}]}",
                materials[i], lights[side]);
            const Shot shot = shot_of(&scene, 16, 16, 256);
            series[side] = device_series(&scene, &shot, (Layout){0});
            scene_free(&scene);
        }
        assert_series_agree(&series[0], &series[1]);
        series_free(&series[0]);
        series_free(&series[1]);
    }
}

TEST_MAIN(RUN(white_materials_vanish_in_a_furnace), RUN(head_on_colours_follow_the_formulas),
          RUN(a_volume_absorbs_by_beers_law), RUN(sampled_light_agrees_with_light_found_by_chance))
