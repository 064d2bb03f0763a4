// A scene gives the same pixels, whether a file or the API has said it.
#include "base/random.h"
#include "support/api.h"
#include "support/files.h"

enum { MATERIALS = 6 };

typedef struct {
    Random random;
    cltrace_scene *scene;
    const char *materials, *objects, *lights;
} Twins;

// Floats hold it and its differences, as the scene keeps arrays of radii and velocities in them.
static double number(Twins *twins, double least, double most) {
    return rint(random_between(&twins->random, least, most) * 0x1p20) * 0x1p-20;
}

static const char *fill(Twins *twins, double *values, size_t count, double least, double most) {
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        values[i] = number(twins, least, most);
        text = format_text("%s%s%.17g", text, i ? ", " : "", values[i]);
    }
    return count == 1 ? text : format_text("[%s]", text);
}

static const char *append(const char *list, const char *item) {
    return format_text("%s%s%s", list, list[0] ? ", " : "", item);
}

static void add_material(Twins *twins, cltrace_material_type type, int index) {
    static const char *const types[] = {"diffuse", "metal", "glass", "light", "pbr"};
    cltrace_material material = cltrace_default_material(type);
    const char *text = format_text("'type': '%s'", types[type]);
    for (const MaterialParameter *p = material_parameters; p->name; p++) {
        const bool is_needed = type == CLTRACE_LIGHT && strcmp(p->name, "emission") == 0;
        if (p->kinds >> type & 1 && (is_needed || random_unit(&twins->random) < 0.4))
            text = format_text("%s, '%s': %s", text, p->name,
                               fill(twins, (double *)((char *)&material + p->public_offset),
                                    p->count, 0.2, smaller(p->range.most, 3)));
    }
    twins->materials = append(twins->materials, format_text("'m%d': {%s}", index, text));
    assert_api_ok(cltrace_scene_add_material(twins->scene, &material, &(uint32_t){0}, &error));
}

static uint32_t add_object(Twins *twins, const char *text) {
    const uint32_t material = 1 + (uint32_t)(random_bits(&twins->random) % MATERIALS);
    twins->objects = append(twins->objects, format_text("{%s, 'material': 'm%u'}", text, material));
    return material;
}

#define DOUBLES(values)                                                                            \
    { values, CLTRACE_DOUBLE }

static void add_spheres(Twins *twins, size_t count) {
    double centers[40][3];
    double ends[40][3];
    double radii[40];
    uint32_t materials[40];
    for (size_t i = 0; i < count; i++) {
        const char *center = fill(twins, centers[i], 3, -2, 2);
        const char *end = fill(twins, ends[i], 3, -2, 2);
        materials[i] = add_object(
            twins,
            format_text("'type': 'sphere', 'center': %s, 'center_end': %s, 'radius': %s", center,
                        count == 2 ? end : center, fill(twins, &radii[i], 1, -0.1, 0.5)));
    }
    const cltrace_spheres spheres = {count, DOUBLES(centers), DOUBLES(radii),
                                     .materials = materials,
                                     .centers_end = DOUBLES(count == 2 ? ends : NULL)};
    assert_api_ok(cltrace_scene_add_spheres(twins->scene, &spheres, &error));
}

static void add_other(Twins *twins, uint64_t kind) {
    double v[3][3];
    const char *texts[3];
    for (int i = 0; i < 3; i++)
        texts[i] = fill(twins, v[i], 3, -2, 2);
    cltrace_scene *scene = twins->scene;
    if (kind == 0) {
        const uint32_t material =
            add_object(twins, format_text("'type': 'quad', 'corner': %s, 'u': %s, 'v': %s",
                                          texts[0], texts[1], texts[2]));
        assert_api_ok(cltrace_scene_add_quads(
            scene, &(cltrace_quads){1, DOUBLES(v[0]), DOUBLES(v[1]), DOUBLES(v[2]), material},
            &error));
    } else if (kind == 1) {
        const uint32_t material =
            add_object(twins, format_text("'type': 'cylinder', 'from': %s, 'to': %s, 'radius': 0.1",
                                          texts[0], texts[1]));
        assert_api_ok(cltrace_scene_add_cylinders(
            scene, &(cltrace_cylinders){1, DOUBLES(v[0]), DOUBLES(v[1]), .radius = 0.1, material},
            &error));
    } else {
        const char *file = kind == 2 ? "flap.obj" : "pair.xyz";
        const uint32_t material = add_object(
            twins, format_text("'type': '%s', 'file': '%s', 'scale': 0.5, 'translate': %s",
                               kind == 2 ? "model" : "particles", file, texts[0]));
        const double place[] = {0.5, 0, 0, v[0][0], 0, 0.5, 0, v[0][1], 0, 0, 0.5, v[0][2]};
        assert_api_ok(cltrace_scene_add_file(scene, scratch_path(file), NULL, place, &error) ||
                      cltrace_scene_set_object_material(scene, cltrace_scene_last_object(scene),
                                                        material, &error));
    }
}

static void add_spot(Twins *twins) {
    cltrace_light spot = {CLTRACE_SPOT, .direction = {0, -1, 0}, {9, 9, 9}, 120, 40};
    twins->lights = format_text("{'type': 'spot', 'position': %s, 'direction': [0, -1, 0], "
                                "'intensity': [9, 9, 9], 'outer': 60, 'inner': 20}",
                                fill(twins, spot.position, 3, 1, 3));
    assert_api_ok(cltrace_scene_add_light(twins->scene, &spot, &error));
}

// Odd seeds have few shapes and even ones all kinds, so that few kernels are compiled.
static Twins random_twins(uint64_t seed) {
    Twins twins = {{seed}, NULL, "", "", ""};
    assert_api_ok(cltrace_scene_create(&twins.scene, &error));
    for (int i = 1; i <= MATERIALS; i++)
        add_material(&twins, (cltrace_material_type)(i < MATERIALS ? i - 1 : CLTRACE_PBR), i);
    add_spheres(&twins, 1);
    add_spheres(&twins, seed % 2 ? 9 : 40);
    if (seed % 2 == 0)
        add_spheres(&twins, 2);
    for (uint64_t i = 0; i < 8; i++)
        add_other(&twins, seed % 2 ? 0 : i % 4);
    assert_api_ok(cltrace_scene_add_plane(
        twins.scene, (double[]){0, -2, 0}, (double[]){0, 1, 0},
        add_object(&twins, "'type': 'plane', 'point': [0, -2, 0], 'normal': [0, 1, 0]"), &error));
    add_spot(&twins);
    return twins;
}

TEST(random_scenes_give_the_same_pixels_by_both_routes) {
    write_text("flap.obj", "v 0 0 0\nv 3 0 0\nv 0 3 1\nv 3 3 0\nf 1 2 3\nf 3 2 4\n");
    write_text("pair.xyz", "2\n\nH 0 0 0\nH 1 0 0\n");
    cltrace_settings settings = small_settings(8);
    vec3_save(settings.from, vec3(1, 2, 9));
    vec3_save(settings.at, vec3_all(0));
    settings.passes = 1 << CLTRACE_PASS_ID;
    for (uint64_t seed = 0; seed < 12; seed++) {
        const Twins twins = random_twins(seed);
        cltrace_scene *loaded = NULL;
        assert_api_ok(cltrace_scene_load(
            write_json("twin.json",
                       format_text("{'materials': {%s}, 'objects': [%s], 'lights': [%s]}",
                                   twins.materials, twins.objects, twins.lights)),
            NULL, &loaded, &error));
        cltrace_image *images[] = {api_render(twins.scene, &settings),
                                   api_render(loaded, &settings)};
        assert_same_passes(images[0], images[1]);
        const Image color = pass_of(images[0], CLTRACE_PASS_COLOR);
        assert_true(image_mean(&color) > 0.0002);
        cltrace_image_free(images[0]);
        cltrace_image_free(images[1]);
        cltrace_scene_free(loaded);
        cltrace_scene_free(twins.scene);
    }
}

// The floor's radiance under a small ball is its albedo times the ball's, times (r / height)^2.
static void assert_floor(cltrace_scene *scene, double tolerance, double expected) {
    cltrace_settings settings = small_settings(4);
    vec3_save(settings.from, vec3(0, 1, 1));
    vec3_save(settings.at, vec3_all(0));
    settings.fov = 0.1;
    settings.max_depth = 2;
    cltrace_image *image = api_render(scene, &settings);
    const Image color = pass_of(image, CLTRACE_PASS_COLOR);
    assert_all_near(&color, expected, tolerance);
    cltrace_image_free(image);
}

TEST(spheres_from_arrays_are_sampled_and_dim_shadows) {
    cltrace_material lamp = cltrace_default_material(CLTRACE_LIGHT);
    vec3_save(lamp.emission, vec3_all(20000));
    cltrace_spheres ball = {1, {(float[]){0, 10, 0}}, .radius = 0.1};
    const cltrace_spheres veils = {
        2, {(float[]){0, 3, 0, 0, 6, 0}}, .radius = 0.5, .opacities = {(float[]){0.5F, 0.75F}}};
    cltrace_scene *scene = NULL;
    assert_api_ok(
        cltrace_scene_create(&scene, &error) ||
        cltrace_scene_add_material(scene, &lamp, &ball.material, &error) ||
        cltrace_scene_add_spheres(scene, &ball, &error) ||
        cltrace_scene_add_plane(scene, (double[]){0, 0, 0}, (double[]){0, 1, 0}, 0, &error));
    assert_floor(scene, 0.002, 1);
    assert_api_ok(cltrace_scene_add_spheres(scene, &veils, &error));
    assert_floor(scene, 0.004, 0.5 * 0.25);
    cltrace_scene_free(scene);
}

TEST_MAIN(RUN(random_scenes_give_the_same_pixels_by_both_routes),
          RUN(spheres_from_arrays_are_sampled_and_dim_shadows))
