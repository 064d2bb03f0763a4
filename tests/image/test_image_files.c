// Tone mapping, the image formats, and whole-or-nothing writes.
#include "base/output_file.h"
#include "base/random.h"
#include "image/image_read.h"
#include "image/image_write.h"
#include "support/files.h"
#include "support/test.h"

#include <png.h>
#include <stb_image.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_maps(Tonemap tonemap, const float linear[3], const uint8_t expected[3]) {
    uint8_t found[3];
    tonemap_pixel((Look){tonemap, 1}, linear, found);
    assert_memory_equal(found, expected, 3);
}

TEST(tone_maps_give_known_values) {
    assert_maps(TONEMAP_NONE, (float[]){0.5F, 0.002F, 9}, (uint8_t[]){188, 7, 255});
    assert_maps(TONEMAP_NONE, (float[]){-1, NAN, 0}, (uint8_t[]){0, 0, 0});
    // Below the knee only the offset of 0.04 is taken away.
    assert_maps(TONEMAP_NEUTRAL, (float[]){0.54F, 0.24F, 0.14F}, (uint8_t[]){188, 124, 89});
    // The peak of 2 becomes 1 - 0.24^2 / 1.48 = 0.961, and the others gain 13.5% of that.
    assert_maps(TONEMAP_NEUTRAL, (float[]){2, 0, 0}, (uint8_t[]){251, 101, 101});
    // AgX puts middle grey near the middle, and turns a very bright colour white.
    assert_maps(TONEMAP_AGX, (float[]){0.18F, 0.18F, 0.18F}, (uint8_t[]){128, 128, 128});
    assert_maps(TONEMAP_AGX, (float[]){0, 0, 0}, (uint8_t[]){0, 0, 0});
    assert_maps(TONEMAP_AGX, (float[]){1000, 0, 0}, (uint8_t[]){255, 255, 255});
    uint8_t brighter[3];
    tonemap_pixel((Look){TONEMAP_NONE, 4}, (float[]){0.125F, 0, 0}, brighter);
    assert_int_equal(brighter[0], 188);
}

TEST(a_whole_image_is_mapped_as_each_of_its_pixels) {
    enum { COUNT = 300000 };
    static float values[3 * COUNT] = {NAN, -1, INFINITY, 1, 0, 0x1p-13F};
    static uint8_t bytes[3 * COUNT];
    for (size_t i = 6; i < COUNT_OF(values); i++)
        values[i] = exp2f(20.0F * (float)i / (3 * COUNT) - 15) * (i % 3 ? 1 : 0.7F);
    for (Tonemap tonemap = TONEMAP_NONE; tonemap <= TONEMAP_AGX; tonemap++) {
        tonemap_image((Look){tonemap, 1}, &(Image){COUNT, 1, 3, values}, bytes);
        for (size_t i = 0; i < COUNT_OF(values); i += 3)
            assert_maps(tonemap, values + i, bytes + i);
    }
}

// Noise does not pack, so this takes several chunks.
TEST(libpng_reads_back_a_large_png) {
    Image image;
    assert_ok(image_create(&image, 701, 600, 4, &test_error));
    const size_t size = image_value_count(&image);
    Random random = {1};
    for (size_t i = 0; i < size; i++)
        image.values[i] = (float)random_unit(&random);
    uint8_t *bytes = malloc(2 * size + 1);
    tonemap_image((Look){TONEMAP_NONE, 1}, &image, bytes);
    const char *path = scratch_path("large.png");
    assert_ok(image_write(&image, (Look){TONEMAP_NONE, 1}, NULL, (Output){path}, &test_error));
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, path) && png.format == PNG_FORMAT_RGBA &&
                png_image_finish_read(&png, NULL, bytes + size, 0, NULL) && !png.warning_or_error);
    assert_memory_equal(bytes, bytes + size, size);
    free(bytes);
    image_free(&image);
}

TEST(formats_hold_the_same_picture) {
    float values[] = {1, 0, 0, 0, 0.5F, 0, 0, 0, 7, 0, 0, 0, 1, 1, 1, 0.5F, 0.5F, 0.5F};
    const uint8_t bytes[] = {255, 0, 0, 0,   188, 0,   0,   0,   255,
                             0,   0, 0, 255, 255, 255, 188, 188, 188};
    const Image image = {3, 2, 3, values};
    assert_ok(image_write(&image, (Look){TONEMAP_NONE, 1}, NULL, (Output){scratch_path("a.PPM")},
                          &test_error));
    assert_ok(image_write(&image, (Look){TONEMAP_NONE, 1}, NULL, (Output){scratch_path("a.png")},
                          &test_error));
    assert_ok(image_write(&image, (Look){TONEMAP_NEUTRAL, 1}, NULL, (Output){scratch_path("a.pfm")},
                          &test_error));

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

static void assert_reads_as(const char *path, const float *values, size_t count) {
    Image image;
    assert_ok(image_read_float(path, &image, &test_error));
    assert_int_equal(image_value_count(&image), count);
    assert_memory_equal(image.values, values, count * sizeof *values);
    image_free(&image);
}

static void assert_refused(const char *path, const char *message) {
    Image image;
    assert_false(image_read_float(path, &image, &test_error));
    assert_contains(test_error.message, path);
    assert_contains(test_error.message, message);
}

TEST(float_formats_keep_every_bit_and_notice_a_cut) {
    float values[] = {1e9F, 0.1F, 0, -2, 3, 4};
    const Image image = {1, 2, 3, values};
    const char *paths[] = {scratch_path("a.exr"), scratch_path("a.pfm")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_ok(
            image_write(&image, (Look){TONEMAP_AGX, 2}, NULL, (Output){paths[i]}, &test_error));
        assert_reads_as(paths[i], values, 6);
        size_t size = 0;
        const char *bytes = read_file(paths[i], &size);
        assert_refused(write_bytes("cut", bytes, size - 3), "cut off");
    }
    assert_reads_as(write_bytes("grey.pfm", "Pf\r\n1 1\r\n1.0\r\n\x40\0\0\0", 18),
                    (float[]){2, 2, 2}, 3);

    static const char radiance[] =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x82";
    assert_reads_as(write_text("a.hdr", radiance), (float[]){2, 1, 0.5F}, 3);
    assert_refused(write_bytes("cut.hdr", radiance, sizeof radiance - 3), "cut off");
    assert_refused(write_text("huge.pfm", "PF\n99999 99999\n-1\n"), "pixels a side");
    assert_refused(write_text("page.hdr", "<html>"), "not a Radiance");
}

// An uncompressed EXR with the data window from (0, 0), and one more attribute if `name` is given.
static const char *write_exr(const Image *image, const int32_t display[4], const char *name,
                             const void *value, uint32_t size) {
    static const char channels[] = "B\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
                                   "G\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0"
                                   "R\0\2\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0";
    const int32_t data[] = {0, 0, (int32_t)image->width - 1, (int32_t)image->height - 1};
    const struct {
        const char *name, *type;
        const void *value;
        uint32_t size;
    } attributes[] = {{"channels", "chlist", channels, sizeof channels},
                      {"compression", "compression", "", 1},
                      {"dataWindow", "box2i", data, sizeof data},
                      {"displayWindow", "box2i", display ? display : data, sizeof data},
                      {name, name, value, size}};
    FILE *file = fopen(scratch_path("made.exr"), "wb");
    assert_that(file, "cannot write the image");
    fwrite("\x76\x2F\x31\x01\2\0\0\0", 8, 1, file);
    for (size_t i = 0; i < COUNT_OF(attributes) && attributes[i].name; i++) {
        fprintf(file, "%s%c%s%c", attributes[i].name, 0, attributes[i].type, 0);
        fwrite(&attributes[i].size, 4, 1, file);
        fwrite(attributes[i].value, attributes[i].size, 1, file);
    }
    fputc(0, file);
    const uint64_t first_row = (uint64_t)ftell(file) + 8ULL * image->height;
    for (uint64_t y = 0; y < image->height; y++)
        fwrite(&(uint64_t){first_row + y * (8 + 12 * image->width)}, 8, 1, file);
    for (uint32_t y = 0; y < image->height; y++) {
        fwrite((uint32_t[]){y, 12 * image->width}, 8, 1, file);
        for (uint32_t i = 0; i < 3 * image->width; i++)
            fwrite(image_pixel(image, i % image->width, y) + 2 - i / image->width, 4, 1, file);
    }
    fclose(file);
    keep_file_as_seed("made.exr");
    return scratch_path("made.exr");
}

TEST(an_exr_keeps_every_bit_in_blocks_that_pack_or_do_not) {
    Image image;
    assert_ok(image_create(&image, 21, 150, 3, &test_error));
    Random random = {1};
    for (size_t i = 0; i < image_value_count(&image); i++) {
        const uint32_t bits = (uint32_t)random_bits(&random);
        memcpy(&image.values[i], &bits, sizeof bits);
        image.values[i] = i > 3000 ? (float)i : image.values[i];
    }
    assert_ok(image_write(&image, (Look){TONEMAP_NONE, 1}, NULL, (Output){scratch_path("b.exr")},
                          &test_error));
    Image read;
    assert_ok(image_read_float(scratch_path("b.exr"), &read, &test_error));
    assert_true(read.width == image.width && read.height == image.height);
    assert_memory_equal(read.values, image.values, image_value_count(&image) * sizeof(float));
    image_free(&read);
    image_free(&image);
}

TEST(an_exr_is_brought_to_the_primaries_of_srgb) {
    static const float aces[] = {0.7347F, 0.2653F, 0, 1, 0.0001F, -0.077F, 0.32168F, 0.33767F};
    const Image red_and_white = {2, 1, 3, (float[]){0.43963F, 0.08978F, 0.01754F, 1, 1, 1}};
    Image image;
    assert_ok(image_read_float(write_exr(&red_and_white, NULL, "chromaticities", aces, sizeof aces),
                               &image, &test_error));
    for (size_t i = 0; i < 6; i++)
        assert_near(image.values[i], i == 0 || i > 2, 1e-3);
    image_free(&image);
}

TEST(an_exr_shows_its_display_window) {
    const Image stored = {2, 1, 3, (float[]){1, 2, 3, 4, 5, 6}};
    assert_reads_as(write_exr(&stored, (int32_t[]){1, -1, 2, 0}, NULL, NULL, 0),
                    (float[]){0, 0, 0, 0, 0, 0, 4, 5, 6, 0, 0, 0}, 12);
    assert_refused(write_exr(&stored, (int32_t[]){0, 0, 16000, 16000}, NULL, NULL, 0),
                   "too little of its display window");
}

// Its faces are +X, -X, +Y, -Y, +Z and -Z. OpenEXR puts +Z in the middle of a map, and +X left of
// it.
TEST(a_cube_map_is_unfolded) {
    float faces[3 * 4 * 24];
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        faces[i] = floorf((float)i / 48);
    Image image;
    assert_ok(image_read_float(write_exr(&(Image){4, 24, 3, faces}, NULL, "envmap", "\1", 1),
                               &image, &test_error));
    assert_true(image.width == 16 && image.height == 8);
    static const uint32_t places[6][2] = {{4, 4}, {12, 4}, {3, 0}, {3, 7}, {8, 4}, {0, 4}};
    for (size_t face = 0; face < 6; face++)
        assert_near(*image_pixel(&image, places[face][0], places[face][1]), face, 0);
    image_free(&image);
    assert_refused(write_exr(&(Image){4, 4, 3, faces}, NULL, "envmap", "\1", 1), "six times");
}

TEST(a_texture_of_another_format_is_named_with_its_converter) {
    static const char *const cases[][3] = {{"\xABKTX 20\xBB\r\n\x1A\n", "KTX2", "ktx extract"},
                                           {"sB\x13", "Basis", "basisu -unpack"},
                                           {"DDS |", "DDS", "convert IN OUT.png"},
                                           {"II*", "TIFF", "convert IN OUT.png"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Bytes bytes = {(uint8_t *)cases[i][0], strlen(cases[i][0])};
        assert_false(bitmap_decode(bytes, "a", &(Bitmap){0}, &test_error));
        assert_contains(test_error.message, cases[i][1]);
        assert_contains(test_error.message, cases[i][2]);
    }
}

TEST(jpeg_holds_the_colour) {
    float values[] = {0.5F, 0.2F, 0};
    assert_ok(image_write(&(Image){1, 1, 3, values}, (Look){TONEMAP_NONE, 1}, NULL,
                          (Output){scratch_path("a.jpg")}, &test_error));
    int size[3];
    uint8_t *rgb = stbi_load(scratch_path("a.jpg"), &size[0], &size[1], &size[2], 3);
    assert_that(rgb, "it is no JPEG");
    assert_near(rgb[0], 188, 2);
    assert_near(rgb[1], 124, 2);
    assert_near(rgb[2], 0, 2);
    stbi_image_free(rgb);
}

static bool write_unless_null(FILE *stream, const void *content) {
    return fputs("new", stream) >= 0 && content;
}

TEST(a_failed_write_leaves_the_old_file) {
    assert_int_equal(mkdir(scratch_path("alone"), 0700), 0);
    const char *path = write_text("alone/kept", "old");
    assert_ok(output_check(path, NULL, &test_error));
    assert_false(output_write((Output){path}, write_unless_null, NULL, &test_error));
    assert_string_equal(read_file(path, NULL), "old");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(scratch_path("alone")), 0);
}

TEST(a_write_keeps_links_and_permissions) {
    const char *target = write_text("target", "old");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink(target, scratch_path("link")), 0);
    assert_ok(output_write((Output){scratch_path("link")}, write_unless_null, "", &test_error));
    assert_string_equal(read_file(target, NULL), "new");
    struct stat status;
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

TEST_MAIN(RUN(tone_maps_give_known_values), RUN(a_whole_image_is_mapped_as_each_of_its_pixels),
          RUN(libpng_reads_back_a_large_png), RUN(formats_hold_the_same_picture),
          RUN(float_formats_keep_every_bit_and_notice_a_cut),
          RUN(an_exr_keeps_every_bit_in_blocks_that_pack_or_do_not),
          RUN(an_exr_is_brought_to_the_primaries_of_srgb), RUN(an_exr_shows_its_display_window),
          RUN(a_cube_map_is_unfolded), RUN(a_texture_of_another_format_is_named_with_its_converter),
          RUN(jpeg_holds_the_colour), RUN(a_failed_write_leaves_the_old_file),
          RUN(a_write_keeps_links_and_permissions))
