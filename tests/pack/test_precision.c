// Scenes that single precision gets wrong unless it is handled with care.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

#define WHITE_SKY "'environment': {'type': 'constant', 'color': [1, 1, 1]}"

static Image render_and_free(Scene scene, uint32_t side, uint32_t samples) {
    const Shot shot = shot_of(&scene, side, side, samples);
    const Image image = render_color(&scene, &shot);
    scene_free(&scene);
    return image;
}

TEST(scale_and_place_change_nothing) {
    const struct {
        double scale;
        Vec3 shift;
    } changes[] = {{1e-9, {0}}, {1e6, {0}}, {1, {1e6, 1e6, -1e6}}, {0.05, {500000, 5000000, 0}}};
    const char *paths[] = {"tests/data/every-material.json", "examples/bouncing-spheres.json",
                           "examples/cornell-box.json"};
    for (size_t p = 0; p < COUNT_OF(paths); p++) {
        Image expected = render_and_free(load_scene(paths[p]), 40, 64);
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            Scene scene = load_scene(paths[p]);
            transform_scene(&scene, changes[i].scale, changes[i].shift);
            Image image = render_and_free(scene, 40, 64);
            assert_same_picture(&expected, &image);
            image_free(&image);
        }
        image_free(&expected);
    }
}

static Image ball_from_afar(double distance, const char *projection) {
    return render_and_free(
        scene_from_json(
            "{'camera': {'from': [%.17g, %.17g, %.17g], 'at': [0, 0, 0], %s}, " WHITE_SKY
            ", 'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}]}",
            0.36 * distance, 0.48 * distance, 0.8 * distance, projection),
        32, 16);
}

TEST(a_distant_camera_sees_the_same_ball) {
    Image near = ball_from_afar(10, "'height': 2.5");
    assert_near(image_mean(&near), 1 - 0.5 * M_PI / 6.25, 2e-3);
    const double distances[] = {1e3, 1e5, 1e8};
    for (size_t i = 0; i < 2 * COUNT_OF(distances); i++) {
        const double distance = distances[i / 2];
        const char *fov = format_text("'fov': %.17g", 2 * atan(1.25 / distance) / radians(1));
        Image far = ball_from_afar(distance, i % 2 ? fov : "'height': 2.5");
        assert_same_picture(&near, &far);
        image_free(&far);
    }
    image_free(&near);
}

// A ray that hit the convex surface that it left would be darkened twice.
TEST(no_surface_shadows_itself) {
    const char *objects[] = {
        "{'type': 'sphere', 'center': [0, -1000, 0], 'radius': 1000}",
        "{'type': 'sphere', 'center': [300, -100000, 200], 'radius': 100000}",
        "{'type': 'plane', 'point': [7, -3, 1], 'normal': [0.3, 1, 0.2]}",
        "{'type': 'quad', 'corner': [-900, -50, 700], 'u': [2000, 100, 0], 'v': [30, 0, -2000]}",
        "{'type': 'quad', 'corner': [-5000, 0, -4990], 'u': [10000, 1, 10000], 'v': [10, 0, -10]}",
        ("{'type': 'sphere', 'center': [0, -3, 0], 'radius': 4}, "
         "{'type': 'sphere', 'center': [0, -3, 0], 'radius': 4}"),
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        Image image = render_and_free(
            scene_from_json("{'camera': {'from': [1, 6, 2], 'at': [0, 0, 0], 'fov': 20}, " WHITE_SKY
                            ", 'image': {'max_depth': 2}, 'objects': [%s]}",
                            objects[i]),
            64, 64);
        assert_all_near(&image, 0.5, 1e-4);
        image_free(&image);
    }
}

static void assert_scene_matches_reference(const char *rest) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 2, 6], 'at': [0, 1, 0]}, %s}", rest);
    const Shot shot = shot_of(&scene, 32, 32, 64);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST(a_ball_on_a_huge_ground_sphere) {
    assert_scene_matches_reference(
        WHITE_SKY ", 'objects': [{'type': 'sphere', 'center': [0, -1000, 0], 'radius': 1000},"
                  "{'type': 'sphere', 'center': [0, 1, 0], 'radius': 1}]");
}

TEST(a_ball_in_a_thin_glass_coat) {
    assert_scene_matches_reference(
        WHITE_SKY
        ", 'objects': [{'type': 'sphere', 'center': [0, 1, 0], 'radius': 1.00004, "
        "'material': {'type': 'glass'}}, {'type': 'sphere', 'center': [0, 1, 0], 'radius': 1}]");
}

TEST(hollow_glass) {
    assert_scene_matches_reference(
        "'materials': {'glass': {'type': 'glass'}}, 'objects': ["
        "{'type': 'sphere', 'center': [0, 1, 2.5], 'radius': 0.5, 'material': 'glass'},"
        "{'type': 'sphere', 'center': [0, 1, 2.5], 'radius': -0.4, 'material': 'glass'},"
        "{'type': 'sphere', 'center': [0.8, 0.5, 0], 'radius': 1}]");
}

TEST(a_ball_partly_inside_a_light) {
    assert_scene_matches_reference(
        "'objects': [{'type': 'sphere', 'center': [-0.5, 1, 0], 'radius': 1}, {'type': 'sphere', "
        "'center': [0.5, 1, 0], 'radius': 1, 'material': {'type': 'light', 'emission': [2, 2, "
        "2]}}]");
}

TEST(samples_that_are_not_finite_are_dropped_and_counted) {
    Scene scene =
        scene_from_json("{'camera': {'from': [0, 0, 4], 'height': 2}, " WHITE_SKY
                        ", 'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, "
                        "'material': {'type': 'light', 'emission': [1, 1, 1]}}]}");
    scene.materials.items[scene.spheres.items[0].material].emission.y = NAN;
    const Shot shot = shot_of(&scene, 1, 1, 10000);
    Rendering result;
    assert_ok(render(test_device(), &scene, &shot, (Layout){0}, &result, &test_error));
    assert_all_near(&result.color, 1, 0);
    assert_near(result.dropped_samples, 10000 * M_PI / 4, 200);
    rendering_free(&result);
    scene_free(&scene);
}

TEST(the_mean_of_many_samples_does_not_drift) {
    Image image = render_and_free(
        scene_from_json(
            "{'environment': {'type': 'constant', 'color': [0.3, 0.3, 0.3]}, 'objects': []}"),
        1, 20000000);
    assert_all_near(&image, 0.3, 1e-6);
    image_free(&image);
}

TEST_MAIN(RUN(scale_and_place_change_nothing), RUN(a_distant_camera_sees_the_same_ball),
          RUN(no_surface_shadows_itself), RUN(a_ball_on_a_huge_ground_sphere),
          RUN(a_ball_in_a_thin_glass_coat), RUN(hollow_glass), RUN(a_ball_partly_inside_a_light),
          RUN(samples_that_are_not_finite_are_dropped_and_counted),
          RUN(the_mean_of_many_samples_does_not_drift))
