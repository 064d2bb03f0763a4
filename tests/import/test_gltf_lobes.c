// glTF's anisotropy, iridescence, dispersion and diffuse transmission, as they are read.
#include "edit/edit.h"
#include "film/fingerprint.h"
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

#define SOLID                                                                                      \
    "'KHR_materials_transmission': {'transmissionFactor': 1}, 'KHR_materials_volume': "            \
    "{'thicknessFactor': 1}"

static Scene square_of(const char *members) {
    write_png("a.png", 1, 1, (uint8_t[]){1, 2, 3, 4});
    return load_scene(write_gltf(
        ONE_SQUARE(
            ", 'TEXCOORD_1': 1") ", 'images': [{'uri': 'a.png'}], 'textures': [{'source': 0}], "
                                 "'materials': [{%s}]",
        members));
}

TEST(factors_and_textures_are_read) {
    Scene scene = square_of(
        "'extensions': {" SOLID ", 'KHR_materials_anisotropy': {'anisotropyStrength': 0.6, "
        "'anisotropyRotation': -7.0685835, 'anisotropyTexture': {'index': 0}}, "
        "'KHR_materials_iridescence': {'iridescenceFactor': 0.5, 'iridescenceIor': 1.8, "
        "'iridescenceThicknessMinimum': 0, 'iridescenceThicknessMaximum': 900, "
        "'iridescenceTexture': {'index': 0}, 'iridescenceThicknessTexture': {'index': 0}}, "
        "'KHR_materials_dispersion': {'dispersion': 2.04}, 'KHR_materials_diffuse_transmission': "
        "{'diffuseTransmissionFactor': 0.25, 'diffuseTransmissionColorFactor': [1, 0.9, 0], "
        "'diffuseTransmissionTexture': {'index': 0}, 'diffuseTransmissionColorTexture': {'index': "
        "0}}}");
    const Material *m = &scene.materials.items[scene.instances.items[0].material];
    const double found[] = {m->anisotropy,
                            m->iridescence,
                            m->iridescence_ior,
                            m->iridescence_thickness_min,
                            m->iridescence_thickness,
                            m->dispersion,
                            m->diffuse_transmission,
                            m->diffuse_transmission_color.y};
    assert_memory_equal(found, ((double[]){0.6, 0.5, 1.8, 0, 900, 2.04, 0.25, 0.9}), sizeof found);
    assert_near(m->anisotropy_rotation, -45, 1e-4);
    for (uint32_t role = ROLE_ANISOTROPY; role <= ROLE_TRANSLUCENCY_COLOR; role++)
        assert_non_null(material_texture(&scene, m, role));
    scene_free(&scene);
}

TEST(a_callers_grey_anisotropy_map_points_along_the_tangent) {
    Scene scene = square_of("");
    const uint32_t index = scene.instances.items[0].material;
    const cltrace_texture grey = {(uint8_t[]){77}, 1, 1, 1};
    assert_ok(edit_set_texture(&scene, index, "anisotropy", &grey, &test_error));
    const Texture *map = material_texture(&scene, &scene.materials.items[index], ROLE_ANISOTROPY);
    assert_memory_equal(scene.bitmaps.items[map->bitmap].rgba, ((uint8_t[]){255, 128, 77}), 3);
    assert_false(edit_set_texture(&scene, index, "dispersion", &grey, &test_error));
    assert_contains(test_error.message, "diffuse_transmission_color");
    scene_free(&scene);
}

static uint64_t print_of(const char *members) {
    Scene scene = square_of(members);
    const Shot shot = square_shot(&scene, 1, 1, 1);
    const uint64_t print = shot_fingerprint(&scene, &shot).scene;
    scene_free(&scene);
    return print;
}

TEST(only_a_lobe_that_shows_changes_the_fingerprint) {
    assert_int_equal(
        print_of(""),
        print_of(
            "'extensions': {'KHR_materials_anisotropy': {'anisotropyRotation': 1}, "
            "'KHR_materials_iridescence': {'iridescenceIor': 2, 'iridescenceTexture': {'index': "
            "0}}, "
            "'KHR_materials_dispersion': {'dispersion': 1}, 'KHR_materials_diffuse_transmission': "
            "{'diffuseTransmissionColorFactor': [1, 0, 0]}}"));
    assert_int_not_equal(
        print_of("'extensions': {" SOLID "}"),
        print_of("'extensions': {" SOLID ", 'KHR_materials_dispersion': {'dispersion': 1}}"));
}

TEST_MAIN(RUN(factors_and_textures_are_read),
          RUN(a_callers_grey_anisotropy_map_points_along_the_tangent),
          RUN(only_a_lobe_that_shows_changes_the_fingerprint))
