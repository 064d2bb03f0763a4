// Whole images against the reference, the book's own code and closed forms.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

TEST(the_demo_matches_the_reference) {
    Scene scene = load_scene("examples/bouncing-spheres.json");
    const Shot shot = shot_of(&scene, 80, 45, 16);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST(the_turned_studio_matches_the_reference) {
    Scene scene = sampler_scene();
    scene.environment = (Environment){.kind = ENVIRONMENT_STUDIO, .strength = 1.5, .rotate = 70};
    const Shot shot = shot_of(&scene, 48, 28, 48);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST(rough_metals_match_the_reference) {
    for (int tenths = 1; tenths <= 10; tenths += 3) {
        Scene scene = scene_from_json(
            "{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, 'material': "
            "{'type': 'metal', 'color': [0.9, 0.5, 0.1], 'roughness': %g}}]}",
            tenths / 10.0);
        const Shot shot = shot_of(&scene, 24, 24, 128);
        assert_matches_reference(&scene, &shot);
        scene_free(&scene);
    }
}

TEST(matte_spheres_match_the_book) {
    Scene scene = load_scene("tests/data/matte-spheres.json");
    const Shot shot = shot_of(&scene, 160, 90, 1024);
    Image image = render_color(&scene, &shot);
    Image book = read_pfm("tests/data/matte-spheres.160x90.pfm");
    assert_matches_stored(&image, &book, 10, 0.02, 0.002);
    image_free(&image);
    image_free(&book);
    scene_free(&scene);
}

// Right below a ball of radiance L, a floor of albedo a has the radiance a L (r / h)^2.
TEST(depth_counts_segments) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [3, 1, 0], 'at': [0, 0, 0], 'fov': 0.1}, 'objects': ["
        "{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, -1, 0]}, {'type': 'sphere', 'center': "
        "[0, 2, 0], 'radius': 1, 'material': {'type': 'light', 'emission': [8, 8, 8]}}]}");
    Shot shot = shot_of(&scene, 8, 8, 8192);
    for (shot.settings.max_depth = 1; shot.settings.max_depth <= 2; shot.settings.max_depth++) {
        Image image = render_color(&scene, &shot);
        assert_near(image_mean(&image), shot.settings.max_depth - 1, 0.01);
        image_free(&image);
    }
    scene_free(&scene);
}

TEST(a_light_shines_from_its_front_only) {
    for (int radius = -2; radius <= 2; radius += 4) {
        Scene scene = scene_from_json(
            "{'camera': {'from': [0, 0, 1], 'at': [0, 0, 0]}, 'objects': [{'type': 'sphere', "
            "'center': [0, 0, 0], 'radius': %d, 'material': {'type': 'light', 'emission': [3, 3, "
            "3]}}]}",
            radius);
        const Shot shot = shot_of(&scene, 4, 4, 2);
        Image image = render_color(&scene, &shot);
        assert_all_near(&image, radius < 0 ? 3 : 0, 0);
        image_free(&image);
        scene_free(&scene);
    }
}

TEST_MAIN(RUN(the_demo_matches_the_reference), RUN(the_turned_studio_matches_the_reference),
          RUN(rough_metals_match_the_reference), RUN(matte_spheres_match_the_book),
          RUN(depth_counts_segments), RUN(a_light_shines_from_its_front_only))
