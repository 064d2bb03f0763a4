// Photons and the guide, which a render makes for itself: a room that has both gives one picture
// however it is divided, and the guide changes only the noise.
#include "support/api.h"
#include "support/command.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

#define ROOM "$CLTRACE -q $SOURCE/tests/data/skylight.json "

TEST(crops_resumes_ranges_and_devices_equal_the_single_render) {
    assert_succeeds(ROOM
                    "--spp 96 -o whole.pfm && " ROOM
                    "--spp 96 --bvh median -o again.pfm && cmp whole.pfm again.pfm && " ROOM
                    "--spp 64 --checkpoint saved && " ROOM
                    "--spp 96 --checkpoint saved -o resumed.pfm && cmp whole.pfm resumed.pfm && "
                    "for range in 0:3 3:41 41:96; do " ROOM
                    "--spp 96 --sample-range $range -o $range.exr || exit; done && cltrace merge "
                    "-q *:*.exr -o merged.pfm && " ROOM "--spp 96 --crop 10,20,9,7 -o crop.pfm");
    assert_files_near("merged.pfm", "whole.pfm", 1e-5);
    assert_succeeds(format_text("cltrace -q $SOURCE/tests/data/skylight.json --spp 96 --device "
                                "%s,%s -o shared.pfm && cmp whole.pfm shared.pfm",
                                test_device_selector(), test_device_selector()));
    Image whole = read_pfm(scratch_path("whole.pfm"));
    Image crop = read_pfm(scratch_path("crop.pfm"));
    for (uint32_t y = 0; y < crop.height; y++)
        assert_memory_equal(image_pixel(&crop, 0, y), image_pixel(&whole, 10, 20 + y),
                            3 * sizeof(float) * crop.width);
    image_free(&whole);
    image_free(&crop);
}

static bool counts_down(const cltrace_image *so_far, void *reports_left) {
    (void)so_far;
    return --*(int *)reports_left > 0;
}

TEST(a_responsive_render_stops_during_training_and_ends_in_the_same_pixels) {
    cltrace_scene *scene = NULL;
    cltrace_renderer *renderer = NULL;
    assert_api_ok(cltrace_scene_load("tests/data/skylight.json", NULL, &scene, &error));
    assert_api_ok(cltrace_renderer_create(api_device(), scene, &renderer, &error));
    cltrace_settings settings = cltrace_default_settings();
    settings.samples = 8;
    cltrace_image *whole = api_render(scene, &settings);
    int reports_left = 0;
    settings.responsive = true;
    settings.keep_going = counts_down;
    settings.progress_context = &reports_left;
    const cltrace_image *image = NULL;
    assert_api_ok(cltrace_renderer_step(renderer, &settings, 1e3, &image, &error));
    assert_true(cltrace_image_stats(image).was_stopped);
    assert_int_equal(cltrace_image_stats(image).samples, 0);
    for (int reports = 2; !cltrace_image_stats(image).is_finished; reports *= 2) {
        reports_left = reports;
        assert_api_ok(cltrace_renderer_step(renderer, &settings, 1e3, &image, &error));
    }
    assert_same_colors(image, whole);
    cltrace_image_free(whole);
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
}

static double mean_square_difference(const Image *a, const Image *b) {
    double sum = 0;
    for (size_t i = 0; i < image_value_count(a); i++)
        sum += pow(a->values[i] - b->values[i], 2);
    return sum / (double)image_value_count(a);
}

// A picture of one pixel fewer is too small for a guide.
TEST(the_guide_takes_noise_away_and_no_light) {
    Scene scene = load_scene("tests/data/skylight.json");
    double means[3];
    double noise[3];
    for (size_t form = 0; form < 3; form++) {
        Shot shot = shot_of(&scene, 64, 64, 256);
        shot.settings.width -= form == 0;
        const Layout layout = {.profile = form == 2 ? PROFILE_GPU : PROFILE_AUTO,
                               .schedule = form == 2 ? SCHEDULE_STAGED : SCHEDULE_AUTO};
        Rendering first = render_with(&scene, &shot, layout);
        shot.settings.seed = 1;
        Rendering second = render_with(&scene, &shot, layout);
        means[form] = image_mean(&first.color) + image_mean(&second.color);
        noise[form] = mean_square_difference(&first.color, &second.color);
        rendering_free(&first);
        rendering_free(&second);
    }
    for (size_t form = 1; form < 3; form++) {
        assert_near(means[form] / means[0], 1, 0.015);
        assert_near(noise[form] / noise[0], 0, 0.4);
    }
    scene_free(&scene);
}

#define SHADE "$CLTRACE -q shade.json --resolution 32x32 "

// Unbiased, a path seldom finds the lamp, and most pixels are black for long.
TEST(noise_stops_no_pixel_before_it_has_seen_its_light) {
    write_json(
        "shade.json",
        "{'camera': {'from': [0, 1, 1], 'at': [0, 0, 0]}, 'objects': [{'type': 'plane', 'point': "
        "[0, 0, 0], 'normal': [0, 1, 0]}, "
        "{'type': 'sphere', 'center': [0, 2, 0], 'radius': 0.2, 'material': {'type': 'glass'}}, "
        "{'type': 'sphere', 'center': [0, 2, 0], 'radius': -0.195, 'material': {'type': 'glass'}}, "
        "{'type': 'sphere', 'center': [0, 2, 0], 'radius': 0.03, 'material': {'type': 'light', "
        "'emission': [5000, 5000, 5000]}}]}");
    assert_succeeds(SHADE "-o usual.pfm && " SHADE
                          "--noise 0.05 --spp 4096 -o stopped.pfm && " SHADE
                          "--noise 0.05 --spp 16384 --unbiased -o unbiased.pfm");
    Image usual = read_pfm(scratch_path("usual.pfm"));
    const char *names[] = {"stopped.pfm", "unbiased.pfm"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Image image = read_pfm(scratch_path(names[i]));
        assert_near(image_mean(&image) / image_mean(&usual), 1, 0.05);
        image_free(&image);
    }
    image_free(&usual);
}

TEST_MAIN(RUN(crops_resumes_ranges_and_devices_equal_the_single_render),
          RUN(a_responsive_render_stops_during_training_and_ends_in_the_same_pixels),
          RUN(the_guide_takes_noise_away_and_no_light),
          RUN(noise_stops_no_pixel_before_it_has_seen_its_light))
