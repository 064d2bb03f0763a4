// However the work is cut into launches and tiles, the pixels are the same.
#include "device/pacer.h"
#include "render/tiles.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

TEST(the_same_seed_gives_the_same_bits_whatever_the_launches) {
    const Layout layouts[] = {{0},
                              {.max_launch_jobs = 50},
                              {.max_task_pixels = 100},
                              {.max_film_bytes = 1},
                              {.schedule = SCHEDULE_PIXEL},
                              {.schedule = SCHEDULE_FIXED}};
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 21, 19, 70);
    shot.settings.passes |= 1 << CLTRACE_PASS_ID;
    Rendering expected = render_with(&scene, &shot, (Layout){0});
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Rendering found = render_with(&scene, &shot, layouts[i]);
        assert_identical(&found.color, &expected.color);
        assert_identical(&found.depth, &expected.depth);
        assert_int_equal(found.rays, expected.rays);
        rendering_free(&found);
    }
    shot.settings.seed = 1;
    Rendering other = render_with(&scene, &shot, (Layout){0});
    assert_true(image_mean(&other.color) != image_mean(&expected.color));
    rendering_free(&other);
    rendering_free(&expected);
    scene_free(&scene);
}

TEST(every_pixel_gets_exactly_its_samples) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 37, 11, 131);
    shot.settings.max_depth = 1;
    Rendering result = render_with(&scene, &shot, (Layout){.max_launch_jobs = 1000});
    assert_int_equal(result.rays, 37 * 11 * 131);
    rendering_free(&result);
    scene_free(&scene);
}

TEST(waves_of_any_size_give_the_same_bits) {
    Scene scene = load_scene("tests/data/every-feature.json");
    Shot shot = shot_of(&scene, 21, 19, 9);
    shot.settings.transparent = true;
    shot.settings.passes |= 1 << CLTRACE_PASS_NORMAL;
    shot.settings.clamp = 2;
    Rendering single = render_with(&scene, &shot, (Layout){.profile = PROFILE_GPU});
    Layout layout = {.profile = PROFILE_GPU, .schedule = SCHEDULE_STAGED};
    Rendering expected = render_with(&scene, &shot, layout);
    assert_same_picture(&expected.color, &single.color);
    assert_same_picture(&expected.albedo, &single.albedo);
    assert_near((double)expected.rays / (double)single.rays, 1, 0.01);
    layout.max_wave_paths = 96;
    layout.max_launch_jobs = 2000;
    Rendering found = render_with(&scene, &shot, layout);
    assert_identical(&found.color, &expected.color);
    assert_identical(&found.normal, &expected.normal);
    assert_int_equal(found.rays, expected.rays);
    rendering_free(&found);
    rendering_free(&expected);
    rendering_free(&single);
    scene_free(&scene);
}

TEST(the_tiles_hold_each_pixel_once) {
    for (uint32_t width = 1; width < 90; width += 7) {
        for (uint32_t height = 1; height < 70; height += 9) {
            uint8_t visits[70 * 90] = {0};
            const Window film = {5, 3, width, height};
            const TileOrder order = tile_order(film, TILE_SIDE >> width % 5);
            uint32_t pixels[TILE_PIXELS];
            for (uint32_t tile = 0; tile < order.count; tile++) {
                for (uint32_t i = tile_list_pixels(&order, tile, pixels); i-- > 0;)
                    visits[film_index(film, pixels[i])]++;
            }
            for (uint32_t i = 0; i < COUNT_OF(visits); i++)
                assert_int_equal(visits[i], i < width * height);
        }
    }
}

TEST(a_work_group_covers_a_square) {
    uint32_t pixels[TILE_PIXELS];
    const TileOrder order = tile_order((Window){0, 0, 32, 32}, TILE_SIDE);
    assert_int_equal(tile_list_pixels(&order, 1, pixels), TILE_PIXELS);
    for (uint32_t side = 2; side <= TILE_SIDE; side *= 2) {
        for (uint32_t i = 0; i < TILE_PIXELS; i++) {
            const uint32_t corner = pixels[i - i % (side * side)];
            assert_true((pixels[i] & 0xFFFF) - (corner & 0xFFFF) < side &&
                        (pixels[i] >> 16) - (corner >> 16) < side);
        }
    }
}

// Each launch is queued while the one before it runs. The device's clock is off by `pace`.
static void assert_launches_settle(double jobs_a_second, double pace) {
    Pacer pacer = pacer_start(64, UINT32_MAX);
    double start = 0;
    double last_start = 0;
    for (int launch = 0; launch < 12; launch++) {
        const double seconds = (double)pacer.size / jobs_a_second;
        assert_true(seconds < 0.1);
        pacer_note(&pacer, (LaunchTimes){pacer.size, last_start, start + seconds, seconds * pace});
        last_start = start;
        start += seconds;
    }
    assert_true((double)pacer.size / jobs_a_second > 0.015);
}

TEST(launch_sizes_settle_under_100_ms_whatever_the_devices_clock_says) {
    const double rates[] = {1e3, 1e7, 5e9};
    const double paces[] = {1, 1.0 / 42, 0, 1000};
    for (size_t i = 0; i < COUNT_OF(rates) * COUNT_OF(paces); i++)
        assert_launches_settle(rates[i % COUNT_OF(rates)], paces[i / COUNT_OF(rates)]);
    Pacer pacer = pacer_start(5000, 9000);
    pacer_note(&pacer, (LaunchTimes){10, 0, 1e-5, 1e-5});
    assert_int_equal(pacer.size, 5000);
    pacer_note(&pacer, (LaunchTimes){5000, 1, 1, 0});
    assert_int_equal(pacer.size, 9000);
}

TEST_MAIN(RUN(the_same_seed_gives_the_same_bits_whatever_the_launches),
          RUN(every_pixel_gets_exactly_its_samples), RUN(waves_of_any_size_give_the_same_bits),
          RUN(the_tiles_hold_each_pixel_once), RUN(a_work_group_covers_a_square),
          RUN(launch_sizes_settle_under_100_ms_whatever_the_devices_clock_says))
