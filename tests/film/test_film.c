// Normals and albedo, crops, and renders that stop by themselves.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

TEST(normals_and_albedo_match_the_reference) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 40, 24, 1024);
    shot.settings.max_depth = 1;
    shot.settings.passes |= 1 << CLTRACE_PASS_NORMAL;
    Rendering expected;
    assert_ok(reference_render(&scene, &shot, (Progress){0}, &expected, &test_error));
    for (Profile profile = PROFILE_CPU; profile <= PROFILE_GPU; profile++) {
        Rendering found = render_with(&scene, &shot, (Layout){.profile = profile});
        for (size_t i = 0; i < image_value_count(&found.normal); i++) {
            assert_near(found.normal.values[i], expected.normal.values[i], 0.1);
            assert_near(found.albedo.values[i], expected.albedo.values[i], 0.07);
        }
        assert_near(image_mean(&found.normal) / image_mean(&expected.normal), 1, 0.005);
        assert_near(image_mean(&found.albedo) / image_mean(&expected.albedo), 1, 0.005);
        rendering_free(&found);
    }
    rendering_free(&expected);
    scene_free(&scene);
}

TEST(a_crop_has_the_values_of_the_whole_image) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 61, 37, 96);
    shot.settings.passes = ALL_PASSES;
    const Window window = {19, 7, 23, 30};
    for (int adapts = 0; adapts < 2; adapts++) {
        shot.settings.noise = 0.05 * adapts;
        Rendering cuts[2];
        for (int crops = 0; crops < 2; crops++) {
            memcpy(shot.settings.crop, crops ? &window : &(Window){0}, sizeof window);
            Rendering film = render_with(&scene, &shot, (Layout){0});
            assert_ok(rendering_cut(&film, window, &cuts[crops], &test_error));
            rendering_free(&film);
        }
        for (Layer layer = 0; layer < LAYER_COUNT; layer++)
            assert_identical(&cuts[0].layers[layer], &cuts[1].layers[layer]);
        assert_int_equal(rendering_mean_count(&cuts[1]) < 90, adapts);
        rendering_free(&cuts[0]);
        rendering_free(&cuts[1]);
    }
    scene_free(&scene);
}

// A caustic under glass is found only by chance.
static Scene lamp_scene(const char *ball, double radius) {
    const double radiance = 5 / (radius * radius);
    return scene_from_json(
        "{'camera': {'from': [0, 3, 7], 'at': [0, 1.2, 0], 'fov': 40}, 'environment': {'type': "
        "'constant', 'color': [0.05, 0.05, 0.05]}, 'objects': [{'type': 'plane', 'point': [0, 0, "
        "0], "
        "'normal': [0, 1, 0]}, {'type': 'sphere', 'center': [0, 1, 0], 'radius': 1, 'material': "
        "{'type': "
        "'%s'}}, {'type': 'sphere', 'center': [-1.5, 3, -1], 'radius': %g, 'material': {'type': "
        "'light', 'emission': [%g, %g, %g]}}]}",
        ball, radius, radiance, radiance, radiance);
}

// Of the lower part, where the lamp itself does not outweigh all that it lights.
static double floor_mean(const Image *image) {
    const Image lower = {image->width, image->height / 2, 3,
                         image_pixel(image, 0, image->height / 2)};
    return image_mean(&lower);
}

TEST(adaptive_sampling_keeps_the_mean) {
    Scene scenes[] = {sampler_scene(), lamp_scene("diffuse", 0.04), lamp_scene("glass", 0.15)};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Shot shot = shot_of(&scenes[i], 128, 96, 512);
        Image fixed = render_color(&scenes[i], &shot);
        shot.settings.noise = 0.03;
        Rendering adaptive = render_with(&scenes[i], &shot, (Layout){0});
        assert_near(image_mean(&adaptive.color) / image_mean(&fixed), 1, 0.01);
        assert_near(floor_mean(&adaptive.color) / floor_mean(&fixed), 1, 0.01);
        assert_in_range(rendering_mean_count(&adaptive), 16, 400);
        image_free(&fixed);
        rendering_free(&adaptive);
        scene_free(&scenes[i]);
    }
}

TEST(adaptive_sampling_reaches_the_error_that_is_asked_for) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 48, 32, 4096);
    Image converged = render_color(&scene, &shot);
    shot.settings.seed = 1;
    shot.settings.noise = 0.03;
    Rendering adaptive = render_with(&scene, &shot, (Layout){0});
    double squares = 0;
    for (size_t i = 0; i < image_value_count(&converged); i++)
        squares += pow(adaptive.color.values[i] - converged.values[i], 2) /
                   (pow(converged.values[i], 2) + 0.01);
    assert_near(sqrt(squares / (double)image_value_count(&converged)), 0.02, 0.01);
    image_free(&converged);
    rendering_free(&adaptive);
    scene_free(&scene);
}

TEST(a_time_limit_ends_the_render_with_every_pixel_lit) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 200, 120, MAX_SAMPLES);
    shot.settings.time_limit = 0.001;
    Rendering result = render_with(&scene, &shot, (Layout){0});
    for (size_t i = 0; i < rendering_size(&result); i++)
        assert_true(result.counts[i] >= 4);
    assert_false(result.was_stopped);
    rendering_free(&result);
    scene_free(&scene);
}

TEST(an_image_larger_than_the_device_renders) {
    Scene scene = sampler_scene();
    const Shot shot = shot_of(&scene, 640, 480, 2);
    Image expected = render_color(&scene, &shot);
    Rendering found = render_with(&scene, &shot, (Layout){.memory_bytes = 2 << 20});
    assert_in_range(found.device_bytes, 1, 1 << 20);
    assert_identical(&found.color, &expected);
    image_free(&expected);
    rendering_free(&found);
    scene_free(&scene);
}

TEST_MAIN(RUN(normals_and_albedo_match_the_reference),
          RUN(a_crop_has_the_values_of_the_whole_image), RUN(adaptive_sampling_keeps_the_mean),
          RUN(adaptive_sampling_reaches_the_error_that_is_asked_for),
          RUN(a_time_limit_ends_the_render_with_every_pixel_lit),
          RUN(an_image_larger_than_the_device_renders))
