// Chi-square tests, on the device, that each lobe and light draws directions with the density that
// it reports.
#include "render/tracer.h"
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

enum { DRAWS = 208 * 4808, COLUMNS = 20, ROWS = 10, CELLS = COLUMNS * ROWS, POINTS = 208 };
enum { ROW_COUNT = CELLS * POINTS, TESTS_IN_FAMILY = 40 };

// As in sampling.cl.
typedef struct {
    Float4 vector;
    uint32_t material, is_front, draws, columns, rows, points;
} Question;

// The last cell counts the draws that failed.
typedef struct {
    double observed[CELLS + 1], expected[CELLS + 1];
} Counts;

static Counts tally(const Float4 *answers) {
    Counts counts = {.expected[CELLS] = DRAWS};
    for (size_t i = 0; i < DRAWS; i++) {
        const Float4 d = answers[i];
        const int row = (int)smaller(larger((1 - d.z) / 2 * ROWS, 0), ROWS - 1);
        const int column =
            (int)smaller((atan2f(d.y, d.x) / (2 * M_PI) + 0.5) * COLUMNS, COLUMNS - 1);
        counts.observed[d.w > 0 ? row * COLUMNS + column : CELLS]++;
    }
    for (size_t i = 0; i < ROW_COUNT; i++) {
        const double share = answers[DRAWS + i].x * (4 * M_PI / CELLS / POINTS / POINTS) * DRAWS;
        counts.expected[i / POINTS] += share;
        counts.expected[CELLS] -= share;
    }
    return counts;
}

// In standard deviations of a normal variable, by Wilson and Hilferty's cube root.
static double chi_square_score(const Counts *counts) {
    double sum = 0;
    double pooled_observed = 0;
    double pooled_expected = 0;
    double degrees = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (counts->expected[cell] < 5) {
            pooled_observed += counts->observed[cell];
            pooled_expected += counts->expected[cell];
        } else {
            sum += pow(counts->observed[cell] - counts->expected[cell], 2) / counts->expected[cell];
            degrees++;
        }
    }
    sum += pow(pooled_observed - pooled_expected, 2) / larger(pooled_expected, 5);
    degrees++;
    return (cbrt(sum / degrees) - 1 + 2 / (9 * degrees)) / sqrt(2 / (9 * degrees));
}

static void assert_consistent(const Scene *scene, Vec3 vector, uint32_t material, bool is_front,
                              const char *name) {
    // A significance of 0.01 over the rare lobes, and again over all the rest, by Sidak's
    // correction.
    _Static_assert(TESTS_IN_FAMILY == 40, "1 - 0.99^(1/40) lies 3.48 deviations out");
    const double limit = 3.48;
    const Shot shot = shot_of(scene, 1, 1, 1);
    Device *device = test_device();
    DeviceScene packed;
    assert_ok(device_scene_create(device, scene, &shot, (Layout){0}, &packed, &test_error));
    if (material == NO_SLOT)
        vector = place_point(&packed.placement, vector);
    const Question question = {narrow(vector, 0), material, is_front, DRAWS, COLUMNS, ROWS, POINTS};
    const EntryPoint entry = {
        "answer", "SAMPLING_TEST",
        format_text("%s%s", cltrace_kernel_source, read_file("tests/kernels/sampling.cl", NULL)),
        .shades = true};
    Tracer tracer = {0};
    Buffer input;
    Buffer output;
    assert_ok(
        tracer_prepare(&tracer, &packed, entry, &test_error) &&
        buffer_create_from(device, &question, sizeof question, "input", &input, &test_error) &&
        buffer_create(device, (DRAWS + ROW_COUNT) * sizeof(Float4), "output", &output,
                      &test_error) &&
        tracer_run(&tracer, (Batch){.count = DRAWS / POINTS + ROW_COUNT}, input, output,
                   &test_error));
    Float4 *answers = buffer_map(device, output, MAP_TO_READ, &test_error);
    assert_ok(answers);
    Counts counts = tally(answers);
    assert_ok(buffer_unmap(device, output, answers, &test_error));
    buffer_free(device, &input);
    buffer_free(device, &output);
    tracer_free(&tracer);
    device_scene_free(&packed);

    assert_that(chi_square_score(&counts) < limit, "%s: chi-square lies %.1f deviations out", name,
                chi_square_score(&counts));
    assert_near(counts.observed[CELLS], counts.expected[CELLS], 0.004 * DRAWS);
    for (int cell = 0; cell < CELLS; cell++)
        counts.expected[cell] *= 1.02;
    assert_that(chi_square_score(&counts) > limit, "%s: a planted error of 2%% passes", name);
}

static void assert_material_consistent(const char *material) {
    Scene scene = scene_from_json(
        "{'materials': {'a': {'type': %s}, 'b': {'type': 'pbr'}}, 'objects': []}", material);
    assert_consistent(&scene, vec3(0.36, 0.48, 0.8), 1, true, material);
    assert_consistent(&scene, vec3(-0.96, 0, 0.28), 1, true, material);
    assert_consistent(&scene, vec3(0, 0.6, 0.8), 1, false, material);
    scene_free(&scene);
}

TEST(every_lobe) {
    static const char *const materials[] = {
        "'metal', 'roughness': 0.4",
        "'metal', 'roughness': 1",
        "'glass', 'roughness': 0.5",
        "'glass', 'roughness': 0.9, 'ior': 2.4",
        "'pbr', 'metallic': 0, 'specular': 0",
        "'pbr', 'metallic': 0.5, 'roughness': 0.5, 'color': [0.8, 0.3, 0.1]",
        ("'pbr', 'metallic': 0, 'clearcoat': 1, 'clearcoat_roughness': 0.4, "
         "'color': [0.1, 0.1, 0.1]"),
        "'pbr', 'metallic': 0, 'sheen_color': [1, 1, 1], 'sheen_roughness': 0.5, 'roughness': 0.6",
        "'pbr', 'metallic': 0, 'transmission': 0.7, 'roughness': 0.5",
        ("'pbr', 'metallic': 0.2, 'transmission': 0.7, 'thickness': 1, 'roughness': 0.6, "
         "'specular': 0.5"),
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        assert_material_consistent(materials[i]);
}

TEST(every_rare_lobe) {
    static const char *const materials[] = {
        "'pbr', 'roughness': 0.35, 'anisotropy': 0.8, 'clearcoat': 1, 'clearcoat_roughness': 0.4",
        "'pbr', 'metallic': 0, 'roughness': 0.5, 'anisotropy': 0.6, 'transmission': 0.7, "
        "'iridescence': 1",
        ("'pbr', 'metallic': 0, 'roughness': 0.6, 'anisotropy': 0.5, 'transmission': 1, "
         "'thickness': 1, "
         "'iridescence': 1, 'iridescence_ior': 2.2, 'dispersion': 1"),
        "'pbr', 'metallic': 0, 'roughness': 0.5, 'diffuse_transmission': 0.6",
        "'pbr', 'metallic': 0, 'roughness': 0.6, 'diffuse_transmission': 0.7, 'transmission': 0.5, "
        "'thickness': 1",
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++)
        assert_material_consistent(materials[i]);
}

// A ball and a quad that shed no light are always there, so that few kernels are compiled.
static void assert_lights_consistent(const char *name, const char *objects, const char *rest) {
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 0, 9], 'at': [0, 0, 0]}, 'materials': {'a': {'type': 'light', "
        "'emission': [1, 1, 1]}, 'b': {'type': 'light', 'emission': [9, 3, 1]}}, 'objects': "
        "[{'type': "
        "'sphere', 'center': [0, 99, 0], 'center_end': [1, 99, 0], 'radius': 0.1}, {'type': "
        "'quad', "
        "'corner': [0, 99, 0], 'u': [0.1, 0, 0], 'v': [0, 0.1, 0]}%s]%s}",
        objects, rest);
    assert_consistent(&scene, vec3(0.1, 0.2, 0.3), NO_SLOT, true, name);
    scene_free(&scene);
}

#define BALL                                                                                       \
    ", {'type': 'sphere', 'center': [2, 1, 0], 'center_end': [2, 0, 0], 'radius': 1.5, "           \
    "'material': 'a'}"
#define PANEL                                                                                      \
    ", {'type': 'quad', 'corner': [-1, -2, -1], 'u': [0, 3, 0], 'v': [-1, 0.5, 3], 'material': "   \
    "'b'}"

TEST(sphere_and_quad_lights) {
    assert_lights_consistent("a ball", BALL, "");
    assert_lights_consistent("a quad", PANEL, "");
    assert_lights_consistent("both", BALL PANEL, "");
}

TEST(the_light_tree) {
    const char *tiles = "";
    for (int i = 0; i < 400; i++) {
        tiles =
            format_text("%s, {'type': 'quad', 'corner': [%g, %g, -1], 'u': [0.3, 0, 0], 'v': [0, "
                        "0.3, 0], 'material': '%c'}",
                        tiles, 0.3 * (i % 20) - 3, 0.3 * floor(i / 20.0) - 3, i % 7 ? 'a' : 'b');
    }
    assert_lights_consistent("400 quads", tiles, "");
}

TEST(far_lights) {
    Image map;
    assert_ok(image_create(&map, 16, 8, 3, &test_error));
    for (size_t i = 0; i < image_value_count(&map); i++)
        map.values[i] = (float)(i / 3 * 7 % 11);
    write_pfm("map.pfm", &map);
    image_free(&map);
    const char *sky = ", 'environment': {'type': 'map', 'file': 'map.pfm', 'rotate': -50}";
    const char *suns =
        ", 'lights': [{'type': 'sun', 'direction': [1, 2, 1], 'irradiance': [9, 9, 9], 'angle': "
        "70},"
        "{'type': 'sun', 'direction': [0, -1, 0], 'irradiance': [2, 2, 2], 'angle': 100}]";
    assert_lights_consistent("a map", "", sky);
    assert_lights_consistent("the studio", "", "");
    assert_lights_consistent("suns", "", suns);
    assert_lights_consistent("everything", BALL PANEL, format_text("%s%s", sky, suns));
}

TEST_MAIN(RUN(every_lobe), RUN(every_rare_lobe), RUN(sphere_and_quad_lights), RUN(the_light_tree),
          RUN(far_lights))
