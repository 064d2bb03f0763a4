// However the work is cut into launches and tiles, the pixels are the same.
#include "device/pacer.h"
#include "render/pixel_order.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

TEST(the_same_seed_gives_the_same_bits_whatever_the_launches) {
    const Layout layouts[] = {{0},
                              {.max_launch_jobs = 50},
                              {.max_tile_pixels = 100},
                              {.schedule = SCHEDULE_PIXEL},
                              {.schedule = SCHEDULE_FIXED}};
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 21, 13, 70);
    shot.wants_passes = true;
    Rendering expected = render_with(&scene, &shot, (Layout){0});
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        Rendering found = render_with(&scene, &shot, layouts[i]);
        assert_identical(&found.color, &expected.color);
        assert_identical(&found.depth, &expected.depth);
        assert_int_equal(found.rays, expected.rays);
        rendering_free(&found);
    }
    shot.seed = 1;
    Rendering other = render_with(&scene, &shot, (Layout){0});
    assert_true(image_mean(&other.color) != image_mean(&expected.color));
    rendering_free(&other);
    rendering_free(&expected);
    scene_free(&scene);
}

TEST(every_pixel_gets_exactly_its_samples) {
    Scene scene = sampler_scene();
    Shot shot = shot_of(&scene, 37, 11, 131);
    shot.image.max_depth = 1;
    Rendering result = render_with(&scene, &shot, (Layout){.max_launch_jobs = 1000});
    assert_int_equal(result.rays, 37 * 11 * 131);
    rendering_free(&result);
    scene_free(&scene);
}

TEST(the_pixel_order_visits_each_pixel_once) {
    for (uint32_t width = 1; width < 90; width += 7) {
        for (uint32_t height = 1; height < 70; height += 9) {
            uint8_t visits[70][90] = {{0}};
            PixelOrder order = pixel_order_start(width, height);
            for (uint32_t i = 0; i < width * height; i++) {
                uint32_t pixel = 0;
                pixel_order_take(&order, 1, &pixel);
                assert_true((pixel & 0xFFFF) < width && pixel >> 16 < height);
                assert_int_equal(visits[pixel >> 16][pixel & 0xFFFF]++, 0);
            }
        }
    }
}

TEST(a_work_group_covers_a_tile) {
    uint32_t pixels[64];
    PixelOrder order = pixel_order_start(32, 32);
    pixel_order_take(&order, 64, pixels);
    for (uint32_t side = 2; side <= 8; side *= 2) {
        for (uint32_t i = 0; i < 64; i++) {
            const uint32_t corner = pixels[i - i % (side * side)];
            assert_true((pixels[i] & 0xFFFF) - (corner & 0xFFFF) < side &&
                        (pixels[i] >> 16) - (corner >> 16) < side);
        }
    }
}

TEST(launch_sizes_settle_between_20_and_100_ms) {
    const double jobs_a_second[] = {1e3, 1e7, 5e9};
    for (size_t i = 0; i < COUNT_OF(jobs_a_second); i++) {
        uint64_t size = 1024;
        for (int launch = 0; launch < 8; launch++) {
            size = pacer_next_size(size, size, (double)size / jobs_a_second[i], UINT32_MAX);
            assert_true((double)size / jobs_a_second[i] < 0.1);
        }
        assert_true((double)size / jobs_a_second[i] > 0.02);
    }
    assert_int_equal(pacer_next_size(5000, 10, 1e-5, 9000), 5000);
    assert_int_equal(pacer_next_size(5000, 5000, 0, 9000), 9000);
}

TEST_MAIN(RUN(the_same_seed_gives_the_same_bits_whatever_the_launches),
          RUN(every_pixel_gets_exactly_its_samples), RUN(the_pixel_order_visits_each_pixel_once),
          RUN(a_work_group_covers_a_tile), RUN(launch_sizes_settle_between_20_and_100_ms))
