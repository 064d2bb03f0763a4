// Legends, axes and scale bars: their numbers, their text, and their places in the picture.
#include "support/api.h"
#include "support/files.h"

#include "film/image.h"
#include "image/label.h"
#include "image/ticks.h"
#include "reference/reference.h"
#include "shot/annotating.h"

#include <cltrace/legend.h>

static void assert_ticks(double first, double second, bool is_logarithmic, const char *expected) {
    const Ticks ticks = ticks_of_range((const double[]){first, second}, is_logarithmic, 7);
    char texts[400] = "";
    for (size_t i = 0; i < ticks.count; i++) {
        if (ticks.items[i].text[0])
            text_append(texts, sizeof texts, "%s%s", texts[0] ? " " : "", ticks.items[i].text);
    }
    assert_string_equal(texts, expected);
}

TEST(ticks_are_round_in_any_locale) {
    use_german_locale();
    assert_ticks(4.91, 80.12, false, "20 40 60 80");
    assert_ticks(0, 0.3F, false, "0.00 0.05 0.10 0.15 0.20 0.25 0.30");
    assert_ticks(-0.7F, -0.1F, false, "−0.7 −0.6 −0.5 −0.4 −0.3 −0.2 −0.1");
    assert_ticks(2, -2, false, "−2 −1 0 1 2");
    assert_ticks(0, 2.1e6, false, "0 0.5×10⁶ 1.0×10⁶ 1.5×10⁶ 2.0×10⁶");
    assert_ticks(-3e-9, 3e-9, false, "−3×10⁻⁹ −2×10⁻⁹ −1×10⁻⁹ 0 1×10⁻⁹ 2×10⁻⁹ 3×10⁻⁹");
    assert_ticks(1000.001, 1000.004, false,
                 "1000.0010 1000.0015 1000.0020 1000.0025 1000.0030 1000.0035 1000.0040");
    assert_ticks(-3.54, -3.54, false, "−3.54");
    assert_ticks(0, 0, false, "0");
    assert_ticks(-1.7e308, 1.7e308, false,
                 "−1.5×10³⁰⁸ −1.0×10³⁰⁸ −0.5×10³⁰⁸ 0 0.5×10³⁰⁸ 1.0×10³⁰⁸ 1.5×10³⁰⁸");
    assert_ticks(NAN, 1, false, "");
    assert_near(ticks_of_range((const double[]){2, -6}, false, 7).items[1].share, 0.75, 1e-12);
}

TEST(logarithmic_ticks_suit_the_span) {
    assert_ticks(0.01, 1000, true, "0.01 0.1 1 10 100 1000");
    assert_ticks(3e-7, 2e-3, true, "10⁻⁶ 10⁻⁵ 10⁻⁴ 10⁻³");
    assert_ticks(1, 1e20, true, "10⁰ 10⁵ 10¹⁰ 10¹⁵ 10²⁰");
    assert_ticks(1e-300, 1e300, true, "10⁻³⁰⁰ 10⁻²⁰⁰ 10⁻¹⁰⁰ 10⁰ 10¹⁰⁰ 10²⁰⁰ 10³⁰⁰");
    assert_ticks(4.91, 80, true, "5 10 20 50");
    assert_ticks(31, 36, true, "31 32 33 34 35 36");
    const Ticks ticks = ticks_of_range((const double[]){1, 1e4}, true, 7);
    assert_int_equal(ticks.count, 37);
    assert_near(ticks.items[1].share, log10(2) / 4, 1e-12);
    assert_near(ticks.items[9].share, 0.25, 1e-12);
}

TEST(lengths_are_round_in_a_fitting_unit) {
    const struct {
        double limit, unit, length;
        const char *text;
    } cases[] = {
        {27, 1e-10, 20, "20 Å"},       {270, 1e-10, 200, "20 nm"},   {0.7, 1e-9, 0.5, "500 pm"},
        {0.3, 1, 0.2, "20 cm"},        {5, 1e-3, 5, "5 mm"},         {3, 0.0254, 5 / 2.54, "5 cm"},
        {2500, 1, 2000, "2 km"},       {0.06, 1e-3, 0.05, "50 µm"},  {1.9, 0, 1, "1 unit"},
        {0.06, 0, 0.05, "0.05 units"}, {3e7, 0, 2e7, "2×10⁷ units"}, {0, 1, 0, ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const RoundLength round = round_length(cases[i].limit, cases[i].unit);
        assert_string_equal(round.text, cases[i].text);
        assert_near(round.length, cases[i].length, 1e-9 * cases[i].length);
    }
}

static void assert_label(Label label, const wchar_t *expected) {
    for (size_t i = 0; i < label.count; i++)
        assert_int_equal(label.codes[i], expected[i]);
    assert_int_equal(expected[label.count], 0);
}

TEST(any_bytes_become_a_line_of_text) {
    assert_label(label_of("Å Δμ 𝛼 %s%n"), L"Å Δμ 𝛼 %s%n");
    assert_label(label_of("\t a\r\n\x1b[1m\xc2\x85z "), L"a [1m z");
    assert_label(label_of("\xef\xbb\xbfx\xe2\x80\x8fy"), L"xy");
    assert_label(label_of("\xc5x\xff\xe0\x80\xaf\xed\xa0\x80."), L"\uFFFDx\uFFFD\uFFFD\uFFFD.");
    assert_label(label_of("cut\xe2\x82"), L"cut…");
    const Label name = label_of("potential_energy_12");
    assert_label(label_shortened(&name, 9), L"potent…_12");
}

static Scene ball_of_atoms(const char *color_by) {
    char text[4000] = "x,y,z,radius,q,name\n";
    for (int i = 0; i < 27; i++)
        text_append(text, sizeof text, "%d,%d,%d,2,%d,kind_%d_with_a_rather_long_name\n", i % 3 * 4,
                    i / 3 % 3 * 4, i / 9 * 4, i, i);
    cltrace_load_options options = load_options_unset();
    options.color_by = color_by;
    Scene scene = scene_empty();
    assert_ok(import_file(write_text("atoms.csv", text), &options, &scene, &test_error));
    return scene;
}

static cltrace_settings annotated(uint32_t width, uint32_t height) {
    cltrace_settings settings = small_settings(1);
    settings.width = width;
    settings.height = height;
    settings.legend = settings.axes = settings.scale_bar = true;
    return settings;
}

static Shot shot_with(const Scene *scene, const cltrace_settings *settings) {
    Shot shot;
    assert_ok(shot_resolve(scene, settings, &shot, &test_error));
    return shot;
}

// The annotation alone, over one colour. The caller frees the bytes.
static Canvas drawn_over(Annotation *annotation, uint8_t value, uint32_t channels) {
    const size_t size = (size_t)annotation->width * annotation->height * channels;
    const Canvas canvas = {malloc(size), annotation->width, annotation->height, channels};
    assert_non_null(canvas.bytes);
    memset(canvas.bytes, value, size);
    assert_ok(annotation_draw(annotation, canvas, &test_error));
    return canvas;
}

static bool hits_subject(const Scene *scene, const Shot *shot, double x, double y) {
    const Ray ray = reference_camera_ray(shot, x, y, 0, 0, 0);
    bool hits = false;
    for (size_t i = 0; i < scene_sphere_count(scene); i++) {
        const Sphere sphere = scene_sphere(scene, i);
        hits |= vec3_length(vec3_cross(vec3_sub(sphere.center, ray.origin),
                                       vec3_unit(ray.direction))) < sphere.radius;
    }
    return hits;
}

static void assert_clear_of_subject(const Scene *scene, const cltrace_settings *settings) {
    const Shot shot = shot_with(scene, settings);
    Annotation annotation = shot_annotation(scene, &shot);
    const Canvas canvas = drawn_over(&annotation, 0, 4);
    uint32_t inked = 0;
    uint32_t hits = 0;
    for (uint32_t y = 0; y < canvas.height; y++) {
        for (uint32_t x = 0; x < canvas.width; x++) {
            const bool has_ink = canvas.bytes[4 * (y * canvas.width + x) + 3] > 0;
            const bool is_hit = hits_subject(scene, &shot, x + 0.5, y + 0.5);
            const bool is_edge =
                x == 0 || y == 0 || x + 1 == canvas.width || y + 1 == canvas.height;
            assert_that(has_ink + is_hit + is_edge <= 1, "a clash at %u,%u of %ux%u", x, y,
                        canvas.width, canvas.height);
            inked += has_ink;
            hits += is_hit;
        }
    }
    assert_true(inked > 500 && hits > canvas.width * canvas.height / 20);
    free(canvas.bytes);
}

TEST(a_framed_subject_is_clear_of_its_annotation) {
    const uint32_t sizes[][2] = {{240, 180}, {200, 200}, {140, 260}, {360, 120}};
    for (int i = 0; i < 2; i++) {
        Scene scene = ball_of_atoms(i ? "name" : "q");
        scene.legend.has_missing = true;
        for (size_t n = 0; n < 3 * COUNT_OF(sizes); n++) {
            cltrace_settings settings = annotated(sizes[n / 3][0], sizes[n / 3][1]);
            settings.orthographic = n % 3 == 1;
            settings.turn = n % 3 == 2 ? 100.0 : NAN;
            settings.legend_title = n % 2 ? "A title that runs on for far longer than any side of "
                                            "the picture could ever hold, and then goes on further "
                                            "still, past the room that is kept for it (eV/Å³)"
                                          : NULL;
            assert_clear_of_subject(&scene, &settings);
        }
        scene_free(&scene);
    }
}

TEST(framing_changes_only_for_what_is_drawn) {
    Scene scene = ball_of_atoms("q");
    cltrace_settings settings = annotated(400, 300);
    const Shot small = shot_with(&scene, &settings);
    assert_true(small.settings.shift[0] != 0);
    // Neither the size, nor a frame with missing values, moves the camera.
    settings = annotated(2400, 1800);
    scene.legend.has_missing = true;
    const Shot large = shot_with(&scene, &settings);
    assert_near(vec3_distance(small.camera.from, large.camera.from), 0, 1e-9);
    assert_near(small.settings.shift[0], large.settings.shift[0], 1e-12);

    scene.legend = (Legend){0};
    settings.axes = settings.scale_bar = false;
    const Shot keyless = shot_with(&scene, &settings);
    settings.legend = false;
    const Shot plain = shot_with(&scene, &settings);
    assert_true(vec3_distance(keyless.camera.from, plain.camera.from) == 0);
    assert_true(keyless.settings.shift[0] == 0 && plain.settings.shift[0] == 0);
    scene_free(&scene);
}

TEST(a_placed_camera_gets_the_legend_on_its_emptiest_side) {
    Scene scene = ball_of_atoms("q");
    cltrace_settings settings = annotated(400, 300);
    const Shot framed = shot_with(&scene, &settings);
    const cltrace_settings again = shot_settings(&framed);
    assert_int_equal(shot_with(&scene, &again).legend_side, SIDE_RIGHT);
    vec3_save(settings.up, vec3(0, 1, 0));
    settings.view_height = 15;
    // The atoms span -2 to 10 on each axis.
    const double middles[][3] = {
        {8, 4, SIDE_RIGHT}, {0, 4, SIDE_LEFT}, {4, -2, SIDE_BOTTOM}, {4, 10, SIDE_TOP}};
    for (size_t i = 0; i < COUNT_OF(middles); i++) {
        settings.width = i < 2 ? 400 : 300;
        vec3_save(settings.at, vec3(middles[i][0], middles[i][1], 4));
        vec3_save(settings.from, vec3(middles[i][0], middles[i][1], 50));
        assert_int_equal(shot_with(&scene, &settings).legend_side, (int)middles[i][2]);
    }
    // Where every side is covered, the usual one is as good as any.
    settings.view_height = 2;
    settings.width = 400;
    settings.at[1] = settings.from[1] = 0;
    assert_int_equal(shot_with(&scene, &settings).legend_side, SIDE_RIGHT);
    scene_free(&scene);
}

// The most ink that any row holds, in pixels.
static double fullest_row(Canvas canvas) {
    double most = 0;
    for (size_t y = 0; y < canvas.height; y++) {
        double sum = 0;
        for (size_t x = 0; x < canvas.width; x++)
            sum += 1 - canvas.bytes[3 * (y * canvas.width + x)] / 255.0;
        most = larger(most, sum);
    }
    return most;
}

TEST(the_scale_bar_is_true_at_the_point_looked_at) {
    Scene scene = ball_of_atoms(NULL);
    scene.unit = 1e-10;
    for (int i = 0; i < 3; i++) {
        cltrace_settings settings = annotated(640, 480);
        settings.legend = settings.axes = false;
        settings.orthographic = i == 1;
        settings.pixel_aspect = i == 2 ? 0.9 : 1;
        const Shot shot = shot_with(&scene, &settings);
        Annotation annotation = shot_annotation(&scene, &shot);
        const Canvas canvas = drawn_over(&annotation, 255, 3);
        const double distance = vec3_distance(shot.camera.from, shot.camera.at);
        const Ray left = reference_camera_ray(&shot, 0, 0, 0, 0, 0);
        const Ray right = reference_camera_ray(&shot, fullest_row(canvas), 0, 0, 0, 0);
        assert_near(vec3_distance(vec3_step(left.origin, left.direction, distance),
                                  vec3_step(right.origin, right.direction, distance)),
                    5, 0.005);
        free(canvas.bytes);
    }
    scene_free(&scene);
}

// From the middle of the axes to that of the pixels in which a channel stands out. Y is up.
static Vec3 arrow_direction(Canvas canvas, Rect place, size_t channel) {
    Vec3 sum = {0};
    for (uint32_t y = 0; y < canvas.height; y++) {
        for (uint32_t x = 0; x < canvas.width; x++) {
            const uint8_t *pixel = canvas.bytes + 3 * ((size_t)y * canvas.width + x);
            if (pixel[channel] > 60 + larger(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]))
                sum = vec3_add(sum, vec3(x + 0.5 - place.x - place.width / 2,
                                         place.y + place.height / 2 - y - 0.5, 0));
        }
    }
    return vec3_unit(sum);
}

TEST(axes_point_as_the_camera_sees_them) {
    Scene scene = ball_of_atoms(NULL);
    cltrace_settings settings = annotated(800, 600);
    settings.legend = settings.scale_bar = false;
    settings.view = CLTRACE_VIEW_ISO;
    settings.up_axis = CLTRACE_AXIS_Y;
    const double side = sqrt(0.75);
    const Vec3 expected[][3] = {{{side, -0.5}, {0, 1}, {-side, -0.5}},
                                {{-side, -0.5}, {0, 1}, {-side, 0.5}}};
    for (int i = 0; i < 2; i++) {
        settings.turn = 90 * i;
        const Shot shot = shot_with(&scene, &settings);
        Annotation annotation = shot_annotation(&scene, &shot);
        AnnotationLayout layout;
        assert_ok(annotation_lay_out(&annotation, &layout, &test_error));
        const Canvas canvas = drawn_over(&annotation, 255, 3);
        for (size_t axis = 0; axis < 3; axis++)
            assert_near(vec3_distance(arrow_direction(canvas, layout.places[NOTE_AXES], axis),
                                      expected[i][axis]),
                        0, 0.04);
        free(canvas.bytes);
    }
    scene_free(&scene);
}

TEST(ink_contrasts_with_what_is_behind_it) {
    const Annotation bar = {{[NOTE_SCALE_BAR] = true}, 400, 300, .pixel_length = 1};
    const size_t in_bar = 3 * ((size_t)289 * 400 + 350);
    for (int grey = 0; grey < 256; grey += 51) {
        Annotation own = bar;
        const Canvas canvas = drawn_over(&own, (uint8_t)grey, 3);
        assert_int_equal(canvas.bytes[in_bar], grey < 118 ? 255 : 0);
        for (size_t i = 0; i < (size_t)400 * 300 * 3; i++)
            canvas.bytes[i] = i / 21 % 2 ? 200 : 20;
        assert_ok(annotation_draw(&own, canvas, &test_error));
        assert_int_equal(own.style.inks[NOTE_SCALE_BAR], INK_ON_PANEL);
        assert_int_equal(canvas.bytes[in_bar], 0);
        assert_int_equal(canvas.bytes[in_bar + (size_t)3 * 400 * 4], 255);
        free(canvas.bytes);
    }
}

static uint8_t *rendered_bytes(const Scene *scene, const cltrace_settings *settings, size_t size) {
    cltrace_device *device = NULL;
    cltrace_image *image = NULL;
    uint8_t *bytes = malloc(size);
    assert_api_ok(cltrace_device_open("reference", &device, &error));
    assert_api_ok(cltrace_render(device, scene, settings, &image, &error));
    assert_api_ok(cltrace_image_bytes(image, bytes, size, &error));
    cltrace_image_free(image);
    cltrace_device_close(device);
    return bytes;
}

TEST(a_crop_shows_its_part_of_the_annotation) {
    Scene scene = ball_of_atoms("q");
    cltrace_settings settings = annotated(160, 120);
    settings.up_axis = CLTRACE_AXIS_Y;
    settings.env = CLTRACE_ENV_NONE;
    uint8_t *whole = rendered_bytes(&scene, &settings, (size_t)160 * 120 * 3);
    memcpy(settings.crop, (const uint32_t[]){125, 20, 35, 70}, sizeof settings.crop);
    uint8_t *part = rendered_bytes(&scene, &settings, (size_t)35 * 70 * 3);
    int bright = 0;
    for (size_t y = 0; y < 70; y++) {
        assert_memory_equal(part + y * 35 * 3, whole + ((y + 20) * 160 + 125) * 3, 105);
        for (size_t x = 0; x < 35; x++)
            bright += part[(y * 35 + x) * 3] == 255;
    }
    assert_true(bright > 50);
    free(whole);
    free(part);
    scene_free(&scene);
}

TEST(a_caller_gets_the_colour_scale) {
    Scene scene = ball_of_atoms("q");
    cltrace_legend legend = cltrace_scene_legend(&scene);
    assert_string_equal(legend.title, "q");
    assert_true(legend.has_ramp && legend.range[0] == 0 && legend.range[1] == 26);
    assert_memory_equal(legend.ramp[0], "\x44\x01\x54", 3);
    assert_memory_equal(legend.ramp[255], "\xFD\xE7\x25", 3);
    scene_free(&scene);
    scene = ball_of_atoms("name");
    legend = cltrace_scene_legend(&scene);
    assert_true(!legend.has_ramp && legend.category_count == 27);
    assert_contains(legend.labels[26], "kind_26_with");
    assert_false(cltrace_scene_legend(NULL).has_ramp);
    scene_free(&scene);
}

TEST_MAIN(RUN(lengths_are_round_in_a_fitting_unit), RUN(logarithmic_ticks_suit_the_span),
          RUN(any_bytes_become_a_line_of_text), RUN(a_framed_subject_is_clear_of_its_annotation),
          RUN(framing_changes_only_for_what_is_drawn),
          RUN(a_placed_camera_gets_the_legend_on_its_emptiest_side),
          RUN(the_scale_bar_is_true_at_the_point_looked_at),
          RUN(axes_point_as_the_camera_sees_them), RUN(ink_contrasts_with_what_is_behind_it),
          RUN(a_crop_shows_its_part_of_the_annotation), RUN(a_caller_gets_the_colour_scale),
          RUN(ticks_are_round_in_any_locale))
