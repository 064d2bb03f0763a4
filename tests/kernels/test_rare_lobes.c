// Anisotropy, iridescence, dispersion, diffuse transmission and coated emitters, against furnaces
// and closed forms.
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/test.h"

#define SKY(value)                                                                                 \
    "'environment': {'type': 'constant', 'color': [" #value ", " #value ", " #value "]}"
#define HEAD_ON "'camera': {'from': [0, 0, 4], 'at': [0, 0, 0], 'height': 0.01}, "
#define BALL(material)                                                                             \
    "{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, 'material': {'type': " material "}}"
#define FAINT_SUN "'direction': [1, 0, 0], 'irradiance': [1e-9, 1e-9, 1e-9], 'angle': 90"
#define SQUARE_MODEL "{'type': 'model', 'file': 'model.gltf'}"

// Every scene has a sun and these specks, so that all share their kernels.
static Scene scene_with(const char *members, const char *sun, const char *objects) {
    write_text("speck.obj", "v 0 30 9\nv 0.01 30 9\nv 0 30 9.01\nf 1 2 3\n");
    return scene_from_json(
        "{%s, 'image': {'max_depth': 1000}, 'lights': [{'type': 'sun', %s}], 'objects': [%s, "
        "{'type': 'model', 'file': 'speck.obj'}, {'type': 'sphere', 'center': [1, 30, 9], "
        "'radius': 0.01, 'material': {'type': 'glass', 'dispersion': 1}}, "
        "{'type': 'sphere', 'center': [2, 30, 9], 'radius': 0.01, 'material': {'type': 'light', "
        "'emission': [1e-9, 1e-9, 1e-9]}}]}",
        members, sun, objects);
}

static Shot unbiased_shot(const Scene *scene, uint32_t side, uint32_t samples) {
    Shot shot = shot_of(scene, side, side, samples);
    shot.settings.unbiased = true;
    return shot;
}

static Image render_scene(Scene scene, uint32_t side, uint32_t samples) {
    const Shot shot = unbiased_shot(&scene, side, samples);
    const Image image = render_color(&scene, &shot);
    scene_free(&scene);
    return image;
}

static Vec3 color_of(Scene scene) {
    Image image = render_scene(scene, 1, 1 << 14);
    const Vec3 color = vec3(image.values[0], image.values[1], image.values[2]);
    image_free(&image);
    return color;
}

static void assert_color(Scene scene, Vec3 expected, double tolerance) {
    const Vec3 found = color_of(scene);
    assert_that(vec3_magnitude(vec3_sub(found, expected)) <= tolerance,
                "(%.4f, %.4f, %.4f) is not (%.4f, %.4f, %.4f)", found.x, found.y, found.z,
                expected.x, expected.y, expected.z);
}

// The square, with a.png as texture 0.
static Scene square_with(const char *members, const char *sun, const char *attributes,
                         const char *material) {
    write_gltf(
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [" SQUARE_WITH(
            "%s") ", 'material': 0}]}], "
                  "'images': [{'uri': 'a.png'}], 'textures': [{'source': 0}], 'materials': [{%s}]",
        attributes, material);
    return scene_with(members, sun, SQUARE_MODEL);
}

// Each channel of each ninth of the picture is held to 2%.
static void assert_furnace(const char *material, double least) {
    Image image = render_scene(
        scene_with("'camera': {'from': [0, 0, 4], 'at': [0, 0, 0], 'height': 2}, " SKY(1),
                   FAINT_SUN, format_text(BALL("%s"), material)),
        3, 1 << 16);
    for (size_t i = 0; i < image_value_count(&image); i++)
        assert_that(image.values[i] > least && image.values[i] < 1.02, "%s: value %zu is %.4f",
                    material, i, image.values[i]);
    image_free(&image);
}

TEST(white_lobes_vanish_in_a_furnace) {
    static const char *const materials[] = {
        "'pbr', 'anisotropy': 0.3",
        "'pbr', 'anisotropy': 0.7, 'anisotropy_rotation': 30",
        "'pbr', 'anisotropy': 1",
        "'pbr', 'anisotropy': 0.9, 'metallic': 0, 'transmission': 0.8",
        "'pbr', 'anisotropy': 0.5, 'metallic': 0, 'transmission': 1, 'thickness': 1",
        "'pbr', 'anisotropy': 1, 'metallic': 0, 'transmission': 1, 'thickness': 1",
        "'pbr', 'iridescence': 1",
        ("'pbr', 'iridescence': 1, 'iridescence_ior': 2, 'iridescence_thickness': 1e5, 'metallic': "
         "0"),
        ("'pbr', 'iridescence': 0.7, 'iridescence_ior': 2, 'iridescence_thickness': 1e5, "
         "'metallic': 0, 'transmission': 1, 'thickness': 1"),
        "'glass', 'dispersion': 5",
        "'pbr', 'diffuse_transmission': 0.6, 'metallic': 0",
        "'pbr', 'diffuse_transmission': 1, 'metallic': 0, 'transmission': 0.5, 'thickness': 1"};
    for (int thirds = 0; thirds <= 3; thirds++) {
        for (size_t i = 0; i < COUNT_OF(materials); i++)
            assert_furnace(format_text("%s, 'roughness': %g", materials[i], thirds / 3.0), 0.98);
        // Under a coloured film, glTF takes from every channel what the brightest reflects.
        assert_furnace(
            format_text("'pbr', 'iridescence': 1, 'metallic': 0, 'roughness': %g", thirds / 3.0),
            0.95);
    }
}

// The specification's BRDF times the cosine, for a view along z and the grain at `angle`.
static double brushed_reflection(Vec3 in, double angle, double alpha, double strength) {
    const double along = alpha + (1 - alpha) * strength * strength;
    in = vec3(in.x * cos(angle) + in.y * sin(angle), in.y * cos(angle) - in.x * sin(angle), in.z);
    const Vec3 half = vec3_unit(vec3_add(in, vec3(0, 0, 1)));
    const double distribution =
        1 /
        (M_PI * along * alpha * pow(vec3_length(vec3_mul(half, vec3(1 / along, 1 / alpha, 1))), 4));
    return 0.04 * distribution * 0.5 / (in.z + vec3_length(vec3_mul(in, vec3(along, alpha, 1)))) *
           in.z;
}

TEST(an_anisotropic_highlight_follows_the_formula) {
    write_png("a.png", 1, 1, (uint8_t[]){128 + 80, 128 + 60, 153, 255});
    const struct {
        const char *members;
        double angle, strength;
    } cases[] = {{"", 0, 0.7},
                 {", 'anisotropyRotation': 0.5", 0.5, 0.7},
                 {", 'anisotropyRotation': -0.3, 'anisotropyTexture': {'index': 0}",
                  atan2(60, 80) - 0.3, 0.42},
                 {", 'anisotropyTexture': {'index': 0, 'extensions': {'KHR_texture_transform': "
                  "{'rotation': 1}}}",
                  atan2(60, 80) - 1, 0.42}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const double expected = brushed_reflection(vec3_unit(vec3(2, 1, 4)), cases[i / 2].angle,
                                                   0.16, cases[i / 2].strength);
        assert_color(
            square_with(
                HEAD_ON SKY(0), "'direction': [2, 1, 4], 'irradiance': [1, 1, 1], 'angle': 0",
                i % 2 ? ", 'NORMAL': 2, 'TANGENT': 3" : "",
                format_text(
                    "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], 'metallicFactor': "
                    "0, 'roughnessFactor': 0.4}, "
                    "'extensions': {'KHR_materials_anisotropy': {'anisotropyStrength': 0.7%s}}",
                    cases[i / 2].members)),
            vec3_all(expected), 0.02 * expected);
    }
}

static double bell(double x, double middle, double before, double after) {
    return exp(-0.5 * pow((x - middle) / (x < middle ? before : after), 2));
}

// The CIE's observer in Rec. 709, by the fit of Wyman, Sloan and Shirley (2013).
static Vec3 spectral_color(double w) {
    const double x = 1.056 * bell(w, 599.8, 37.9, 31) + 0.362 * bell(w, 442, 16, 26.7) -
                     0.065 * bell(w, 501.1, 20.4, 26.2);
    const double y = 0.821 * bell(w, 568.8, 46.9, 40.5) + 0.286 * bell(w, 530.9, 16.3, 31.1);
    const double z = 1.217 * bell(w, 437, 11.8, 36) + 0.681 * bell(w, 459, 26, 13.8);
    return vec3(3.2405 * x - 1.5371 * y - 0.4985 * z, -0.9693 * x + 1.876 * y + 0.0416 * z,
                0.0556 * x - 0.204 * y + 1.0572 * z);
}

// Airy's formula for a film on glass, head-on, summed over the spectrum.
static Vec3 film_color(double ior, double thickness) {
    const double upper = (1 - ior) / (1 + ior);
    const double lower = (ior - 1.5) / (ior + 1.5);
    Vec3 sum = {0};
    Vec3 white = {0};
    for (int wavelength = 380; wavelength < 780; wavelength++) {
        const double mixed = 2 * upper * lower * cos(4 * M_PI * ior * thickness / wavelength);
        sum = vec3_step(sum, spectral_color(wavelength),
                        (upper * upper + lower * lower + mixed) /
                            (1 + pow(upper * lower, 2) + mixed));
        white = vec3_add(white, spectral_color(wavelength));
    }
    return vec3(sum.x / white.x, sum.y / white.y, sum.z / white.z);
}

#define FILM                                                                                       \
    "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1], 'metallicFactor': 0, "              \
    "'roughnessFactor': 0}, "                                                                      \
    "'extensions': {'KHR_materials_iridescence': {'iridescenceFactor': 1, 'iridescenceIor': %g, "  \
    "'iridescenceThicknessMaximum': %g%s}%s}"

TEST(a_film_has_the_colours_of_airys_formula) {
    write_png("a.png", 1, 1, (uint8_t[]){153, 102, 0, 255});
    const char *solid = ", 'KHR_materials_transmission': {'transmissionFactor': 1}, "
                        "'KHR_materials_volume': {'thicknessFactor': 1}";
    for (int i = 0; i < 12; i++) {
        const double ior = i % 2 ? 1.8 : 1.3;
        const double thickness = 100 * floor(i / 2.0);
        assert_color(square_with(HEAD_ON SKY(1), FAINT_SUN, "",
                                 format_text(FILM, ior, thickness, "", i % 3 ? "" : solid)),
                     film_color(ior, thickness),
                     0.1 * fabs(ior - 1.5) * (ior - 1) * (thickness > 0) / 3 + 0.001);
    }
    assert_color(
        square_with(
            HEAD_ON SKY(1), FAINT_SUN, "",
            format_text(
                FILM, 1.8, 600.0,
                ", 'iridescenceTexture': {'index': 0}, 'iridescenceThicknessTexture': {'index': 0}",
                "")),
        vec3_step(vec3_all(0.4 * 0.04), film_color(1.8, 300), 0.6), 0.005);
}

// The ray enters glass at 45 degrees, and the sky beyond is as bright as the sine of its new angle.
TEST(dispersion_follows_the_abbe_number) {
    const double edges[] = {665, 578, 492, 405};
    const double abbe = 5;
    double expected[3] = {0};
    for (int i = 0; i < 300; i++) {
        const int band = i / 100;
        const double wavelength =
            edges[band] + (edges[band + 1] - edges[band]) * (i % 100 + 0.5) / 100;
        const double ior = 1.5 + 0.5 / abbe * (pow(wavelength, -2) - pow(587.6, -2)) /
                                     (pow(486.1, -2) - pow(656.3, -2));
        const double bent = asin(M_SQRT1_2 / ior);
        const double fresnel = (pow(sin(M_PI_4 - bent) / sin(M_PI_4 + bent), 2) +
                                pow(tan(M_PI_4 - bent) / tan(M_PI_4 + bent), 2)) /
                               2;
        expected[band] += (1 - fresnel) / (ior * ior) * (1 + sin(bent)) / 2 / 100;
        // What is reflected keeps all its colours.
        for (int channel = 0; channel < 3; channel++)
            expected[channel] += fresnel * (1 + M_SQRT1_2) / 2 / 300;
    }
    assert_true(expected[0] - expected[2] > 0.04);
    assert_color(
        scene_with("'camera': {'from': [0, -4, 4], 'at': [0, 0, 0], 'height': 0.01}, "
                   "'environment': {'type': 'gradient', 'bottom': [0, 0, 0], 'top': [1, 1, 1]}",
                   FAINT_SUN,
                   "{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 0, 1], 'material': "
                   "{'type': 'glass', 'dispersion': 4}}"),
        vec3_load(expected), 0.002);
}

TEST(glass_that_disperses_stays_clear_in_a_cut_out) {
    Scene scene = scene_with(HEAD_ON SKY(1), FAINT_SUN, BALL("'glass', 'dispersion': 1"));
    Shot shot = unbiased_shot(&scene, 1, 4096);
    shot.settings.transparent = true;
    Image image = render_color(&scene, &shot);
    assert_near(image.values[3], 2 * 0.04 / (1 + 0.04), 0.008);
    image_free(&image);
    scene_free(&scene);
}

#define LEAF                                                                                       \
    "'pbrMetallicRoughness': {'baseColorFactor': [0.2, 0.4, 0.6, 1], 'metallicFactor': 0}, "       \
    "'extensions': "                                                                               \
    "{'KHR_materials_specular': {'specularFactor': 0}, 'KHR_materials_diffuse_transmission': "     \
    "{'diffuseTransmissionFactor': 0.5, "                                                          \
    "'diffuseTransmissionColorFactor': [1, 0.5, 0.1], 'diffuseTransmissionTexture': {'index': "    \
    "0}, 'diffuseTransmissionColorTexture': {'index': 0}}}"

TEST(a_leaf_is_lambertian_on_both_sides) {
    write_png("a.png", 1, 1, (uint8_t[]){188, 255, 255, 153});
    const Vec3 passed = vec3_scale(vec3(0.5029, 0.5, 0.1), 0.3);
    assert_color(square_with(HEAD_ON SKY(0),
                             "'direction': [3, 0, -4], 'irradiance': [1, 1, 1], 'angle': 0", "",
                             LEAF),
                 vec3_scale(passed, 0.8 / M_PI), 3e-4);
    assert_color(square_with(HEAD_ON SKY(0),
                             "'direction': [3, 0, 4], 'irradiance': [1, 1, 1], 'angle': 0", "",
                             LEAF),
                 vec3_scale(vec3(0.2, 0.4, 0.6), 0.7 * 0.8 / M_PI), 3e-4);
    assert_color(square_with(HEAD_ON SKY(1), FAINT_SUN, "", LEAF),
                 vec3_step(passed, vec3(0.2, 0.4, 0.6), 0.7), 0.002);
}

#define COATED                                                                                     \
    "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]}, 'emissiveFactor': [1, 1, 1], "     \
    "'extensions': "                                                                               \
    "{'KHR_materials_clearcoat': {'clearcoatFactor': 1, 'clearcoatTexture': {'index': 0}}}"

// Schlick's Fresnel has the mean F0 + (1 - F0) / 21 over a hemisphere.
TEST(a_coat_dims_what_glows_under_it) {
    write_png("a.png", 1, 1, (uint8_t[]){153, 0, 0, 255});
    assert_color(square_with(HEAD_ON SKY(0), FAINT_SUN, "", COATED), vec3_all(1 - 0.6 * 0.04),
                 1e-4);
    const char *view = "'camera': {'from': [0, 0, 2], 'at': [0, 0, 3], 'height': 0.01}, " SKY(0);
    const char *wall = "{'type': 'plane', 'point': [0, 0, 3], 'normal': [0, 0, -1], 'material': "
                       "{'type': 'diffuse', 'color': [0.1, 0.1, 0.1]}}";
    // A ball of radiance 1 gives the irradiance pi (r / d)^2. Its coat's own reflection adds 0.1%.
    assert_color(
        scene_with(
            view, FAINT_SUN,
            format_text(
                "%s, %s", wall,
                BALL("'pbr', 'color': [0, 0, 0], 'emission': [90, 90, 90], 'clearcoat': 1"))),
        vec3_all(1 - 0.04 - 0.96 / 21), 0.004);
    // The square's form factor from there is 0.1238, and it is seen about head-on.
    assert_color(scene_with(view, FAINT_SUN, format_text("%s, %s", wall, SQUARE_MODEL)),
                 vec3_all(0.1 * 4 / M_PI * atan(1 / sqrt(10)) / sqrt(10) * (1 - 0.6 * 0.04)), 5e-5);
}

// It glows only outward, and nothing sends that light back.
TEST(a_glowing_ball_that_lets_light_through_does_not_light_itself) {
    static const char *const kinds[] = {"'diffuse_transmission': 1",
                                        "'transmission': 1, 'roughness': 0.5"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_color(
            scene_with(
                "'camera': {'from': [0, 2, 4], 'at': [0, 0, 0], 'height': 1}, " SKY(0), FAINT_SUN,
                format_text(BALL("'pbr', 'metallic': 0, 'emission': [1, 1, 1], %s"), kinds[i])),
            vec3_all(1), 1e-4);
}

#define SIDE_VIEW "'camera': {'from': [0, 2, 4], 'at': [0, 0, 0], 'height': 2}, " SKY(0)

// A plane is a light that is never sampled.
TEST(sampled_light_agrees_with_light_found_by_chance) {
    static const char *const materials[] = {
        "'glass', 'roughness': 0.4, 'dispersion': 5",
        "'pbr', 'roughness': 0.3, 'anisotropy': 0.6, 'iridescence': 1, 'color': [0.5, 0.5, 0.5]",
        "'pbr', 'metallic': 0, 'diffuse_transmission': 0.8, 'diffuse_transmission_color': [0.9, "
        "0.6, 0.3]",
        "'pbr', 'metallic': 0, 'roughness': 0, 'transmission': 0.8, 'iridescence': 1, "
        "'iridescence_ior': 2.5"};
    const char *const lights[] = {
        "'quad', 'corner': [-9999, 3, -9999], 'u': [19998, 0, 0], 'v': [0, 0, 19998]",
        "'plane', 'point': [0, 3, 0], 'normal': [0, -1, 0]"};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Series series[2];
        for (int side = 0; side < 2; side++) {
            Scene scene = scene_with(SIDE_VIEW, FAINT_SUN,
                                     format_text(BALL("%s") ", {'type': %s, 'material': {'type': "
                                                            "'light', 'emission': [2, 2, 2]}}",
                                                 materials[i], lights[side]));
            const Shot shot = unbiased_shot(&scene, 16, 256);
            series[side] = device_series(&scene, &shot, (Layout){0});
            scene_free(&scene);
        }
        assert_series_agree(&series[0], &series[1]);
        series_free(&series[0]);
        series_free(&series[1]);
    }
}

// A lens throws a coloured caustic on the back of a screen.
TEST(photons_agree_with_paths) {
    Scene scene =
        scene_with("'camera': {'from': [0, 0, 9], 'at': [0, 0, 0], 'height': 1.6}, " SKY(0),
                   "'direction': [0, 0, -1], 'irradiance': [1, 1, 1], 'angle': 16",
                   BALL("'glass', 'dispersion': 10") ", {'type': 'quad', 'corner': [-2, -2, 1.8], "
                                                     "'u': [4, 0, 0], 'v': [0, 4, 0], "
                                                     "'material': {'type': 'pbr', 'metallic': 0, "
                                                     "'diffuse_transmission': 0.8}}");
    Shot shot = unbiased_shot(&scene, 24, 1 << 14);
    Image expected = render_color(&scene, &shot);
    shot.settings.unbiased = false;
    shot.settings.samples = 256;
    Image found = render_color(&scene, &shot);
    assert_true(image_pixel(&expected, 12, 12)[0] > 1.5 * image_pixel(&expected, 12, 12)[2]);
    assert_matches_stored(&found, &expected, 8, 0.08, 0.01);
    image_free(&found);
    image_free(&expected);
    scene_free(&scene);
}

TEST(the_staged_form_draws_the_same) {
    Scene scene =
        scene_with(SIDE_VIEW, "'direction': [1, 2, 0], 'irradiance': [1, 1, 1], 'angle': 40",
                   BALL("'pbr', 'metallic': 0.2, 'roughness': 0.3, 'transmission': 0.6, "
                        "'thickness': 1, 'dispersion': 3, "
                        "'anisotropy': 0.5, 'iridescence': 0.8, 'diffuse_transmission': 0.5, "
                        "'clearcoat': 1, 'emission': [0.1, 0.1, 0.1]"));
    const Shot shot = unbiased_shot(&scene, 16, 256);
    Image usual = render_color(&scene, &shot);
    Image staged = rendering_keep_color(
        render_with(&scene, &shot, (Layout){.profile = PROFILE_GPU, .schedule = SCHEDULE_STAGED}));
    assert_same_picture(&usual, &staged);
    image_free(&usual);
    image_free(&staged);
    scene_free(&scene);
}

TEST_MAIN(RUN(white_lobes_vanish_in_a_furnace), RUN(an_anisotropic_highlight_follows_the_formula),
          RUN(a_film_has_the_colours_of_airys_formula), RUN(dispersion_follows_the_abbe_number),
          RUN(glass_that_disperses_stays_clear_in_a_cut_out),
          RUN(a_leaf_is_lambertian_on_both_sides), RUN(a_coat_dims_what_glows_under_it),
          RUN(a_glowing_ball_that_lets_light_through_does_not_light_itself),
          RUN(sampled_light_agrees_with_light_found_by_chance), RUN(photons_agree_with_paths),
          RUN(the_staged_form_draws_the_same))
