// Cameras, framing, and the depth and id passes.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

static Rendering render_passes(const Scene *scene, cltrace_settings settings, uint32_t width,
                               uint32_t height) {
    settings.width = width;
    settings.height = height;
    settings.samples = 1;
    settings.max_depth = 1;
    settings.passes = 1 << CLTRACE_PASS_ID;
    Shot shot;
    assert_ok(shot_resolve(scene, &settings, &shot, &test_error));
    return render_with(scene, &shot, (Layout){0});
}

TEST(depth_is_planar_and_never_blended) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 0, 0], 'at': [0, 0, -1], 'fov': 60, 'aperture': 0.5}, 'objects': ["
        "{'type': 'plane', 'point': [0, 0, -5], 'normal': [0, 0, 1]},"
        "{'type': 'sphere', 'center': [0, 0, -3], 'center_end': [9, 0, -3], 'radius': 1}]}");
    Rendering result = render_passes(&scene, settings_unset(), 33, 33);
    assert_near(*image_pixel(&result.depth, 16, 16), 2, 1e-6);
    assert_near(*image_pixel(&result.id, 0, 0), 1, 0);
    for (size_t i = 0; i < image_value_count(&result.id); i++) {
        const bool is_wall = result.id.values[i] == 1;
        assert_near(result.id.values[i], is_wall ? 1 : 2, 0);
        assert_near(result.depth.values[i], is_wall ? 5 : 2.5, is_wall ? 1e-5 : 0.500001);
    }
    rendering_free(&result);
    scene_free(&scene);
}

// The camera's rays start near the ball, well past the plane, which must hide the ball all the
// same.
TEST(passes_match_the_reference_behind_a_plane_and_without_one) {
    const char *cameras[] = {"'fov': 2", "'height': 4"};
    for (size_t i = 0; i < 2 * COUNT_OF(cameras); i++) {
        Scene scene = scene_from_json(
            "{'camera': {'from': [30, 20, 100], 'at': [0, 0, 0], %s}, 'objects': [{'type': "
            "'sphere', "
            "'center': [0.5, 0.3, 0], 'radius': 1}, {'type': 'plane', 'point': [0, 0, %d], "
            "'normal': [0, 0, 1]}]}",
            cameras[i / 2], i % 2 ? 50 : 200);
        Shot shot = shot_of(&scene, 31, 21, 1);
        shot.settings.passes |= 1 << CLTRACE_PASS_ID;
        Rendering found = render_with(&scene, &shot, (Layout){0});
        Rendering expected;
        assert_ok(reference_render(&scene, &shot, (Progress){0}, &expected, &test_error));
        assert_identical(&found.id, &expected.id);
        assert_near(*image_pixel(&found.id, 15, 10), i % 2 ? 2 : 1, 0);
        for (size_t p = 0; p < image_value_count(&found.depth); p++)
            assert_near(found.depth.values[p], expected.depth.values[p], 1e-3);
        rendering_free(&found);
        rendering_free(&expected);
        scene_free(&scene);
    }
}

// Balls at -X, +X, -Y, +Y, -Z and +Z, with the ids 1 to 6.
static Scene compass(void) {
    Scene scene = scene_empty();
    for (int i = 0; i < 6; i++) {
        const double end = i % 2 ? 2 : -2;
        add_sphere(&scene, vec3(i / 2 == 0 ? end : 0, i / 2 == 1 ? end : 0, i / 2 == 2 ? end : 0),
                   vec3_all(0), 0.7);
    }
    return scene;
}

static void assert_sees(const Scene *scene, cltrace_settings settings, int middle, int top,
                        int right) {
    settings.orthographic = true;
    Rendering result = render_passes(scene, settings, 21, 21);
    assert_near(*image_pixel(&result.id, 10, 10), middle, 0);
    assert_near(*image_pixel(&result.id, 10, 3), top, 0);
    assert_near(*image_pixel(&result.id, 17, 10), right, 0);
    rendering_free(&result);
}

TEST(named_views_face_the_right_way) {
    static const int seen[][3] = {
        [CLTRACE_VIEW_FRONT] = {6, 4, 2}, [CLTRACE_VIEW_BACK] = {5, 4, 1},
        [CLTRACE_VIEW_LEFT] = {1, 4, 6},  [CLTRACE_VIEW_RIGHT] = {2, 4, 5},
        [CLTRACE_VIEW_TOP] = {4, 5, 2},   [CLTRACE_VIEW_BOTTOM] = {3, 6, 2}};
    Scene scene = compass();
    cltrace_settings settings = settings_unset();
    for (settings.view = CLTRACE_VIEW_FRONT; settings.view <= CLTRACE_VIEW_BOTTOM; settings.view++)
        assert_sees(&scene, settings, seen[settings.view][0], seen[settings.view][1],
                    seen[settings.view][2]);
    settings.view = CLTRACE_VIEW_FRONT;
    vec3_save(settings.up, vec3(0, 0, 1));
    assert_sees(&scene, settings, 3, 6, 2);
    scene_free(&scene);
}

TEST(looking_along_up_gives_a_top_view) {
    Scene scene = compass();
    cltrace_settings settings = settings_unset();
    vec3_save(settings.from, vec3(0, 5, 0));
    vec3_save(settings.at, vec3_all(0));
    settings.fov = 60;
    assert_sees(&scene, settings, 4, 5, 2);

    memcpy(settings.from, settings.at, sizeof settings.from);
    Shot shot;
    assert_false(shot_resolve(&scene, &settings, &shot, &test_error));
    assert_contains(test_error.message, "the camera is at the point that it looks at");
    scene_free(&scene);
}

// The free share of the image on its left, top, right and bottom.
static void measure_margins(const Image *ids, double margins[4]) {
    for (int side = 0; side < 4; side++)
        margins[side] = 1;
    for (uint32_t y = 0; y < ids->height; y++) {
        for (uint32_t x = 0; x < ids->width; x++) {
            const double place[2] = {(x + 0.5) / ids->width, (y + 0.5) / ids->height};
            for (int side = 0; side < 4 && *image_pixel(ids, x, y) > 0; side++)
                margins[side] =
                    smaller(margins[side], side < 2 ? place[side] : 1 - place[side - 2]);
        }
    }
}

TEST(framing_fits_the_projected_geometry) {
    Random random = {3};
    for (int trial = 0; trial < 16; trial++) {
        Scene scene = scene_empty();
        const Vec3 stretch = random_point(&random, 9);
        for (int i = 0; i < 1 + trial; i++)
            add_sphere(&scene, vec3_mul(random_point(&random, 1), stretch), vec3_all(0), 1);
        cltrace_settings settings = settings_unset();
        settings.view = (cltrace_view)(trial % 8);
        settings.orthographic = trial % 3 == 0;
        settings.margin = 0.1;
        Rendering result = render_passes(&scene, settings, trial % 2 ? 300 : 150, 200);
        double margins[4];
        measure_margins(&result.id, margins);
        const double tighter = smaller(margins[0] + margins[2], margins[1] + margins[3]) / 2;
        assert_near(tighter, 0.103, 0.005);
        for (int side = 0; side < 4; side++)
            assert_true(margins[side] >= 0.1);
        rendering_free(&result);
        scene_free(&scene);
    }
}

TEST(the_lens_and_a_long_shutter_match_the_reference) {
    const char *cameras[] = {"'height': 4, 'aperture': 1, 'focus': 3", "'shutter': [-1, 2.5]"};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        Scene scene = scene_from_json(
            "{'camera': {'from': [1, 1, 6], 'at': [0, 0, 0], 'up': [1, 2, 0], %s}, 'objects': "
            "[{'type': "
            "'sphere', 'center': [0, 0, 0], 'center_end': [0.6, 0, 0], 'radius': 0.7}]}",
            cameras[i]);
        const Shot shot = shot_of(&scene, 40, 28, 32);
        assert_matches_reference(&scene, &shot);
        scene_free(&scene);
    }
}

TEST_MAIN(RUN(depth_is_planar_and_never_blended),
          RUN(passes_match_the_reference_behind_a_plane_and_without_one),
          RUN(named_views_face_the_right_way), RUN(looking_along_up_gives_a_top_view),
          RUN(framing_fits_the_projected_geometry),
          RUN(the_lens_and_a_long_shutter_match_the_reference))
