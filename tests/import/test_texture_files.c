// Textures from files: the kinds of PNG, scaling down, and the memory that they share.
#include "base/random.h"
#include "image/codecs.h"
#include "support/models.h"
#include "support/particles.h"

#include <png.h>
#include <stdio.h>
#include <zlib.h>

enum { WIDTH = 7, HEIGHT = 9, MOST_ROW = 8 * WIDTH };

static uint8_t stored[HEIGHT][MOST_ROW];

// Random samples, in many short chunks. `key` is a grey that stands for transparency, or NULL.
static Bytes random_png(int color, int depth, int filters, int interlace, png_color_16 *key) {
    Random random = {(uint64_t)(color + depth + filters)};
    png_bytep rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        rows[y] = stored[y];
        // Few values, so that Paeth's filter meets ties.
        for (size_t i = 0; i < MOST_ROW; i++)
            rows[y][i] = (uint8_t)(random_bits(&random) % 6 * 51);
    }
    FILE *file = fopen(scratch_path("a.png"), "wb");
    assert_that(file, "cannot write a.png");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, color, interlace, 0, 0);
    if (key)
        png_set_tRNS(png, info, NULL, 0, key);
    png_set_filter(png, 0, filters);
    png_set_compression_buffer_size(png, 32);
    png_set_rows(png, info, rows);
    png_write_png(png, info, 0, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    keep_file_as_seed("a.png");
    Bytes bytes;
    assert_ok(file_bytes(scratch_path("a.png"), &bytes, &test_error));
    return bytes;
}

static void assert_holds_stored(const Bitmap *bitmap, size_t channels, size_t size) {
    for (size_t i = 0; i < (size_t)4 * WIDTH * bitmap->height; i++) {
        const size_t channel = i % 4 == 3 ? channels - 1 : channels < 3 ? 0 : i % 4;
        const uint8_t *sample = stored[i / 4 / WIDTH] + (i / 4 % WIDTH * channels + channel) * size;
        const double expected = (sample[0] * 256 + sample[size - 1]) / 257.0;
        assert_near(bitmap->rgba[i], i % 4 == 3 && channels % 2 ? 255 : expected, 0.5);
    }
}

TEST(each_usual_kind_of_png_is_read_without_libpng) {
    static const int colors[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGBA};
    for (size_t kind = 0; kind < 2 * COUNT_OF(colors); kind++) {
        for (int filter = PNG_FILTER_NONE; filter <= PNG_FILTER_PAETH; filter *= 2) {
            const Bytes bytes = random_png(colors[kind / 2], 8 << kind % 2, filter, 0, NULL);
            Bitmap bitmap = {WIDTH, HEIGHT};
            bitmap.rgba = malloc(bitmap_room(&bitmap));
            assert_true(png_decode_usual(bytes, &bitmap));
            assert_holds_stored(&bitmap, kind / 2 + 1, kind % 2 + 1);
            free(bitmap.rgba);
            free(bytes.data);
        }
    }
}

// It frees the bytes.
static Bitmap decoded(Bytes bytes) {
    Bitmap bitmap;
    assert_ok(bitmap_decode(bytes, "a.png", &bitmap, &test_error));
    free(bytes.data);
    return bitmap;
}

TEST(rare_kinds_of_png_are_read_too) {
    Bitmap bitmap = decoded(random_png(PNG_COLOR_TYPE_RGB, 16, PNG_ALL_FILTERS, 1, NULL));
    assert_holds_stored(&bitmap, 3, 2);
    free(bitmap.rgba);

    bitmap = decoded(random_png(PNG_COLOR_TYPE_GRAY, 8, 0, 0, &(png_color_16){.gray = 51}));
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        assert_int_equal(bitmap.rgba[4 * i + 3], stored[i / WIDTH][i % WIDTH] == 51 ? 0 : 255);
    free(bitmap.rgba);

    // With more rows than its header says, it goes to libpng after its chunks were joined.
    const Bytes bytes = random_png(PNG_COLOR_TYPE_RGB, 8, PNG_ALL_FILTERS, 0, NULL);
    bytes.data[23] = HEIGHT - 2;
    png_save_uint_32(bytes.data + 29, (png_uint_32)crc32(0, bytes.data + 12, 17));
    bitmap = decoded(bytes);
    assert_int_equal(bitmap.height, HEIGHT - 2);
    assert_holds_stored(&bitmap, 3, 1);
    free(bitmap.rgba);
}

static const char *square_with(const char *name, const char *maps) {
    write_text(format_text("%s.mtl", name), format_text("newmtl a\n%s\n", maps));
    return write_text(format_text("%s.obj", name),
                      format_text("mtllib %s.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\n"
                                  "f 1/1 2/1 3/1\n",
                                  name));
}

// It frees the scene.
static void assert_texels(Scene scene, uint32_t width, uint32_t height, const uint8_t *rgba) {
    const Bitmap *bitmap = scene.bitmaps.items;
    assert_true(bitmap->width == width && bitmap->height == height);
    assert_memory_equal(bitmap->rgba, rgba, (size_t)4 * width * height);
    scene_free(&scene);
}

TEST(a_texture_is_scaled_down_to_the_mean_of_what_it_means) {
    static const uint8_t ramp[] = {0, 0, 0, 255, 255, 255, 255, 255, 255, 0, 0, 255};
    write_png("ramp.png", 3, 1, ramp);
    assert_texels(LOAD(square_with("a", "map_Kd ramp.png"), "max-texture-size=3"), 3, 1, ramp);
    assert_texels(LOAD(square_with("a", "map_Pr ramp.png"), "max-texture-size=2"), 2, 1,
                  (uint8_t[]){85, 85, 85, 255, 255, 85, 85, 255});
    // A third of white's light is 156 in sRGB.
    square_with("a", "map_Kd ramp.png");
    assert_texels(scene_from_json("{'objects': [{'type': 'model', 'file': 'a.obj', "
                                  "'max_texture_size': 2}]}"),
                  2, 1, (uint8_t[]){156, 156, 156, 255, 255, 156, 156, 255});
    write_png("leaf.png", 1, 2, (uint8_t[]){0, 200, 0, 254, 255, 0, 255, 0});
    assert_texels(LOAD(square_with("a", "map_Kd leaf.png\nmap_d leaf.png"), "max-texture-size=1"),
                  1, 1, (uint8_t[]){0, 200, 0, 127});
}

TEST(blank_textures_are_not_decoded) {
    const Bytes bytes = random_png(PNG_COLOR_TYPE_RGB, 8, 0, 0, NULL);
    bytes.data[bytes.size / 2] ^= 1;
    write_bytes("damaged.png", bytes.data, bytes.size);
    free(bytes.data);
    const char *path = square_with("a", "map_Kd damaged.png");
    Scene scene = load_scene(path);
    assert_warns(&scene, "damaged.png: the PNG is damaged");
    scene_free(&scene);
    scene = LOAD(path, "blank-textures");
    assert_int_equal(scene.warnings.count, 0);
    assert_texels(scene, 1, 1, (uint8_t[]){255, 255, 255, 255});
}

TEST(the_textures_of_all_models_lie_in_one_array) {
    enum { SIDE = 300 };
    static uint8_t large[4 * SIDE * SIDE];
    memset(large, 77, sizeof large);
    write_png("small.png", 1, 1, (uint8_t[]){1, 2, 3, 4});
    write_png("large.png", SIDE, SIDE, large);
    square_with("a", "map_Kd small.png");
    square_with("b", "map_Kd large.png");
    Scene scene = scene_from_json("{'objects': [{'type': 'model', 'file': 'a.obj'}, "
                                  "{'type': 'model', 'file': 'b.obj'}]}");
    assert_int_equal(scene_texel_place(&scene, &scene.bitmaps.items[0]), 0);
    assert_int_equal(scene_texel_place(&scene, &scene.bitmaps.items[1]),
                     bitmap_room(scene.bitmaps.items) / 4);
    assert_memory_equal(scene.bitmaps.items[1].rgba, large, sizeof large);
    assert_texels(scene, 1, 1, (uint8_t[]){1, 2, 3, 4});
}

TEST_MAIN(RUN(each_usual_kind_of_png_is_read_without_libpng), RUN(rare_kinds_of_png_are_read_too),
          RUN(a_texture_is_scaled_down_to_the_mean_of_what_it_means),
          RUN(blank_textures_are_not_decoded), RUN(the_textures_of_all_models_lie_in_one_array))
