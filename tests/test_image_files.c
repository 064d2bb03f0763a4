// Tone mapping, the image formats, and whole-or-nothing writes.
#include "base/output_file.h"
#include "image/image_write.h"
#include "support/files.h"
#include "support/test.h"

#include <png.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_maps(Tonemap tonemap, const float linear[3], const uint8_t expected[3]) {
    uint8_t found[3];
    tonemap_pixel(tonemap, linear, found);
    assert_memory_equal(found, expected, 3);
}

TEST(tone_maps_give_known_values) {
    assert_maps(TONEMAP_NONE, (float[]){0.5F, 0.002F, 9}, (uint8_t[]){188, 7, 255});
    assert_maps(TONEMAP_NONE, (float[]){-1, NAN, 0}, (uint8_t[]){0, 0, 0});
    // Below the knee only the offset of 0.04 is taken away.
    assert_maps(TONEMAP_NEUTRAL, (float[]){0.54F, 0.24F, 0.14F}, (uint8_t[]){188, 124, 89});
    // The peak of 2 becomes 1 - 0.24^2 / 1.48 = 0.961, and the others gain 13.5% of that.
    assert_maps(TONEMAP_NEUTRAL, (float[]){2, 0, 0}, (uint8_t[]){251, 101, 101});
}

TEST(formats_hold_the_same_picture) {
    float values[] = {1, 0, 0, 0, 0.5F, 0, 0, 0, 7, 0, 0, 0, 1, 1, 1, 0.5F, 0.5F, 0.5F};
    const uint8_t bytes[] = {255, 0, 0, 0,   188, 0,   0,   0,   255,
                             0,   0, 0, 255, 255, 255, 188, 188, 188};
    const Image image = {3, 2, 3, values};
    assert_ok(image_write(&image, TONEMAP_NONE, scratch_path("a.PPM"), &test_error));
    assert_ok(image_write(&image, TONEMAP_NONE, scratch_path("a.png"), &test_error));
    assert_ok(image_write(&image, TONEMAP_NEUTRAL, scratch_path("a.pfm"), &test_error));

    const char *ppm = read_file(scratch_path("a.PPM"), NULL);
    assert_memory_equal(ppm, "P6\n3 2\n255\n", 11);
    assert_memory_equal(ppm + 11, bytes, sizeof bytes);

    png_image png = {.version = PNG_IMAGE_VERSION};
    uint8_t decoded[sizeof bytes];
    assert_true(png_image_begin_read_from_file(&png, scratch_path("a.png")));
    assert_int_equal(PNG_IMAGE_SIZE(png), sizeof decoded);
    assert_true(png_image_finish_read(&png, NULL, decoded, 0, NULL));
    assert_memory_equal(decoded, bytes, sizeof bytes);

    Image pfm = read_pfm(scratch_path("a.pfm"));
    assert_memory_equal(pfm.values, values, sizeof values);
    image_free(&pfm);
}

static bool write_unless_null(FILE *stream, const void *content) {
    return fputs("new", stream) >= 0 && content;
}

TEST(a_failed_write_leaves_the_old_file) {
    assert_int_equal(mkdir(scratch_path("alone"), 0700), 0);
    const char *path = write_text("alone/kept", "old");
    assert_ok(output_check(path, &test_error));
    assert_false(output_write(path, write_unless_null, NULL, &test_error));
    assert_string_equal(read_file(path, NULL), "old");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(scratch_path("alone")), 0);
}

TEST(a_write_keeps_links_and_permissions) {
    const char *target = write_text("target", "old");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink(target, scratch_path("link")), 0);
    assert_ok(output_write(scratch_path("link"), write_unless_null, "", &test_error));
    assert_string_equal(read_file(target, NULL), "new");
    struct stat status;
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

TEST_MAIN(RUN(tone_maps_give_known_values), RUN(formats_hold_the_same_picture),
          RUN(a_failed_write_leaves_the_old_file), RUN(a_write_keeps_links_and_permissions))
