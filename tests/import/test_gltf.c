// The glTF reader.
#include "support/files.h"
#include "support/models.h"
#include "support/test.h"

static void assert_bounds(const char *path, Vec3 min, Vec3 max) {
    Scene scene = load_scene(path);
    const Bounds bounds = scene_bounds(&scene, (double[]){0, 0});
    assert_near(vec3_distance(bounds.min, min), 0, 1e-6);
    assert_near(vec3_distance(bounds.max, max), 0, 1e-6);
    scene_free(&scene);
}

#define MESH(primitive) "'meshes': [{'primitives': [" primitive "}]}]"
#define PLAIN "'nodes': [{'mesh': 0}], "

TEST(accessors_may_be_quantised_or_sparse) {
    const char *format = PLAIN MESH("{'mode': 6, 'attributes': {'POSITION': %d}");
    assert_bounds(write_gltf(format, SQUARE_SHORT_POSITIONS), vec3(-1, -1, 0), vec3(1, 1, 0));
    assert_bounds(write_gltf(format, SQUARE_SPARSE_POSITIONS), vec3(-1, -1, 0), vec3(5, 5, 5));
}

TEST(strips_alternate_their_winding) {
    Scene scene = load_scene(write_gltf(PLAIN MESH("{'mode': 5, 'attributes': {'POSITION': 0}")));
    assert_int_equal(scene_triangle_count(&scene), 2);
    assert_memory_equal(scene.meshes.items[0].indices, ((uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
    scene_free(&scene);
}

TEST(nodes_nest_and_only_the_scene_is_shown) {
    assert_bounds(
        write_gltf(
            "'scene': 1, 'scenes': [{'nodes': [2]}, {'nodes': [1]}], 'nodes': ["
            "{'mesh': 0, 'scale': [2, 1, 1], 'rotation': [0, 0, 1, 1], 'translation': [1, 0, 0]},"
            "{'children': [0], 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,7,1]},"
            "{'mesh': 0, 'translation': [99, 0, 0]}], " MESH(SQUARE)),
        vec3(0, -2, 7), vec3(2, 2, 7));
}

TEST(skins_and_morph_targets_take_their_default_pose) {
    assert_bounds(write_gltf("'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]}, "
                             "{'scale': [0.01, 0.01, 0.01], "
                             "'translation': [0, 1, 0]}], 'skins': [{'joints': [1]}], " MESH(
                                 SQUARE_WITH(", 'JOINTS_0': 6, 'WEIGHTS_0': 7"))),
                  vec3(-0.01, 0.99, 0), vec3(0.01, 1.01, 0));
    const char *morphed =
        "'nodes': [{'mesh': 0%s}], 'meshes': [{'weights': [2], 'primitives': [" SQUARE
        ", 'targets': [{'POSITION': 4}]}]}]";
    assert_bounds(write_gltf(morphed, ""), vec3(0, 0, 1), vec3(2, 2, 1));
    assert_bounds(write_gltf(morphed, ", 'weights': [-2]"), vec3(-2, -2, -1), vec3(0, 0, -1));
}

TEST(gpu_instances_share_one_mesh) {
    const char *path =
        write_gltf("'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
                   "{'TRANSLATION': 0, 'SCALE': 4}}}}], " MESH(SQUARE));
    assert_bounds(path, vec3(-1.5, -1.5, 0), vec3(1.5, 1.5, 0));
    Scene scene = load_scene(path);
    assert_int_equal(scene.meshes.count, 1);
    assert_int_equal(scene_triangle_count(&scene), 8);
    scene_free(&scene);
}

TEST(material_extensions_reach_the_material) {
    Scene scene = load_scene(write_gltf(ONE_SQUARE(
        "") ", 'materials': [{'emissiveFactor': [1, 0.5, 0], 'alphaMode': 'MASK', 'extensions': {"
            "'KHR_materials_emissive_strength': {'emissiveStrength': 8}, 'KHR_materials_ior': "
            "{'ior': 1.3},"
            "'KHR_materials_specular': {'specularFactor': 0.4}, 'KHR_materials_transmission': "
            "{'transmissionFactor': 1.0001},"
            "'KHR_materials_volume': {'thicknessFactor': 2, 'attenuationDistance': 3}, "
            "'KHR_materials_clearcoat': {'clearcoatFactor': 0.6},"
            "'KHR_materials_sheen': {'sheenColorFactor': [0, 0.7, 0]}}}]"));
    const Material *m = &scene.materials.items[scene.instances.items[0].material];
    const double found[] = {
        m->emission.y, m->alpha_cutoff,         m->ior,       m->specular,     m->transmission,
        m->thickness,  m->attenuation_distance, m->clearcoat, m->sheen_color.y};
    assert_memory_equal(found, ((double[]){4, 0.5, 1.3, 0.4, 1, 2, 3, 0.6, 0.7}), sizeof found);
    scene_free(&scene);
}

TEST(the_files_camera_and_lights_are_used) {
    Scene scene = load_scene(
        write_gltf("'nodes': [{'mesh': 0}, {'camera': 0, 'name': 'Front', 'translation': [0, 0, "
                   "5]}, {'extensions': {'KHR_lights_punctual': {'light': 0}}}], "
                   "'cameras': [{'perspective': {'yfov': 0.5}}], 'extensions': "
                   "{'KHR_lights_punctual': {'lights': [{'type': 'directional', "
                   "'intensity': 100000}]}}, " MESH(SQUARE)));
    assert_near(scene.camera.fov, 28.648, 1e-3);
    assert_near(scene.camera.at.z, 4, 0);
    assert_string_equal(scene.cameras.items[0].name, "Front");
    assert_near(scene.lamps.items[0].direction.z, 1, 0);
    assert_near(scene.lamps.items[0].color.x, M_PI, 1e-9);
    assert_int_equal(scene.environment.kind, ENVIRONMENT_GRADIENT);
    scene_free(&scene);
}

TEST(what_is_left_out_is_named) {
    write_text("broken.png", "\x89PNG and no more");
    Scene scene = load_scene(write_gltf(
        ONE_SQUARE("") ", 'extensionsUsed': ['ACME_glitter'], 'images': [{'uri': 'gone.png'}, "
                       "{'uri': 'broken.png'}, {'uri': 'https://example.com/a.png'}], "
                       "'textures': [{'source': 0}, {'source': 1}, {'source': 2}], 'materials': "
                       "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, "
                       "'normalTexture': {'index': 1}, 'emissiveFactor': [1, 1, 1], "
                       "'emissiveTexture': {'index': 2}}]"));
    assert_int_equal(scene.warnings.count, 4);
    assert_warns(&scene, "ACME_glitter is ignored");
    assert_warns(&scene, "gone.png is missing");
    assert_warns(&scene, "broken.png: the PNG is damaged");
    assert_warns(&scene, "is a URL");
    assert_int_equal(scene.materials.items[0].texture_count, 0);
    assert_false(material_emits(&scene.materials.items[0]));
    scene_free(&scene);
}

TEST(a_camera_has_its_own_name_and_its_planes) {
    Scene scene = load_scene(write_gltf(
        "'nodes': [{'mesh': 0}, {'camera': 0, 'name': 'Rig', 'translation': [0, 0, 5]}, {'camera': "
        "1}], 'cameras': ["
        "{'name': 'Lens', 'perspective': {'yfov': 0.5, 'znear': 0.25}},"
        "{'name': 'Flat', 'orthographic': {'ymag': 1, 'znear': 3, 'zfar': 9}}], " MESH(SQUARE)));
    const NamedCamera *cameras = scene.cameras.items;
    assert_string_equal(cameras[0].name, "Rig");
    assert_string_equal(cameras[0].alias, "Lens");
    assert_memory_equal(cameras[0].spec.clip, ((double[]){0.25, 0}), sizeof cameras[0].spec.clip);
    assert_string_equal(cameras[1].name, "Flat");
    assert_memory_equal(cameras[1].spec.clip, ((double[]){3, 9}), sizeof cameras[1].spec.clip);
    assert_near(scene.unit, 1, 0);
    scene_free(&scene);
}

TEST(a_hidden_node_hides_its_descendants_but_no_camera) {
    Scene scene = load_scene(write_gltf(
        "'extensionsRequired': ['KHR_node_visibility'], 'nodes': ["
        "{'mesh': 0, 'children': [1], 'extensions': {'KHR_node_visibility': {'visible': false}}},"
        "{'mesh': 0, 'camera': 0, 'translation': [0, 0, 5], 'extensions': {'KHR_node_visibility': "
        "{'visible': true}, "
        "'KHR_lights_punctual': {'light': 0}}}, {'mesh': 0}], "
        "'cameras': [{'perspective': {'yfov': 0.5}}], "
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point'}]}}, " MESH(SQUARE)));
    assert_int_equal(scene.instances.count, 1);
    assert_int_equal(scene.instances.items[0].id, 3);
    assert_int_equal(scene.cameras.count, 1);
    assert_int_equal(scene.lamps.count + scene.warnings.count, 0);
    scene_free(&scene);
}

TEST(points_and_lines_become_spheres_and_cylinders) {
    const size_t lines[] = {0, 2, 4, 3};
    const Vec3 last_axes[] = {{0}, {-2, 0, 0}, {0, -2, 0}, {-2, 0, 0}};
    for (int mode = 0; mode < 4; mode++) {
        Scene scene = load_scene(write_gltf(
            "'nodes': [{'mesh': 0, 'translation': [0, 0, 7], 'weights': [2]}], " MESH(
                "{'mode': %d, 'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 4}]"),
            mode));
        assert_int_equal(scene.instances.count + scene.meshes.count + scene.warnings.count, 0);
        assert_int_equal(scene.cylinders.count, lines[mode]);
        assert_true(mode > 0 || scene.spheres.count == 4);
        for (size_t i = 0; i < scene.spheres.count; i++)
            assert_near(vec3_distance(scene.spheres.items[i].center, vec3(1, 1, 8)), M_SQRT2, 1e-6);
        bool has_last = mode == 0;
        for (size_t i = 0; i < scene.cylinders.count; i++)
            has_last |= vec3_distance(scene.cylinders.items[i].axis, last_axes[mode]) == 0;
        assert_true(has_last);
        scene_free(&scene);
    }
}

static const char *write_variants(void) {
    return write_gltf(
        "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'Sea'}, {'name': 'Moss'}, "
        "{'name': 'Plain'}]}}, "
        "'images': [{'uri': 'moss.png'}], 'materials': ["
        "{'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]}},"
        "{'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 1]}},"
        "{'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 1, 1]}}], " PLAIN MESH(
            SQUARE ", 'material': 0, 'extensions': {'KHR_materials_variants': {'mappings': ["
                   "{'material': 1, 'variants': [1]}, {'material': 2, 'variants': [0]}]}}"));
}

TEST(a_variant_is_chosen_by_name_or_number) {
    const char *wishes[] = {NULL, "Moss", "Sea", "1", "Plain"};
    const int channels[] = {0, 1, 2, 1, 0};
    cltrace_load_options options = load_options_unset();
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        Scene scene = scene_empty();
        options.variant = wishes[i];
        assert_ok(import_file(write_variants(), &options, &scene, &test_error));
        assert_near(
            vec3_axis(scene.materials.items[scene.instances.items[0].material].color, channels[i]),
            1, 0);
        assert_int_equal(scene.variants.count, 3);
        assert_string_equal(scene.variants.items[1].name, "Moss");
        scene_free(&scene);
    }
    Scene scene = scene_empty();
    options.variant = "3";
    assert_false(import_file(write_variants(), &options, &scene, &test_error));
    assert_int_equal(test_error.kind, ERROR_ARGUMENT);
    assert_contains(test_error.message, "has \"Sea\", \"Moss\", \"Plain\"");
    scene_free(&scene);
    NameTable named;
    options.variant = NULL;
    assert_ok(import_names(write_variants(), &options, &named, &test_error));
    assert_true(name_table_find(&named, span_of(scratch_path("moss.png")), &(uint32_t){0}));
    name_table_free(&named);
}

TEST(textures_that_cannot_be_read_are_named_with_a_remedy) {
    write_png("plain.png", 1, 1, (uint8_t[]){9, 9, 9, 255});
    const char *format = ONE_SQUARE(
        "") ", 'extensionsRequired': ['KHR_texture_basisu'], "
            "'images': [{'uri': 'a.ktx2'}, {'uri': 'plain.png'}], "
            "'textures': [{%s'extensions': {'KHR_texture_basisu': {'source': 0}}}], "
            "'materials': [{'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}}]";
    Scene scene = load_scene(write_gltf(format, ""));
    assert_int_equal(scene.warnings.count, 1);
    assert_warns(&scene, "KTX2 textures (KHR_texture_basisu) are left out");
    assert_warns(&scene, "gltf-transform ktxdecompress");
    assert_false(material_emits(&scene.materials.items[0]));
    scene_free(&scene);
    scene = load_scene(write_gltf(format, "'source': 1, "));
    assert_int_equal(scene.warnings.count, 0);
    assert_int_equal(scene.materials.items[0].texture_count, 1);
    scene_free(&scene);
    scene =
        load_scene(write_gltf("'extensionsRequired': ['ACME_materials_fur'], " PLAIN MESH(SQUARE)));
    assert_warns(&scene, "ACME_materials_fur is ignored");
    scene_free(&scene);
}

TEST(inconsistent_files_name_the_place) {
    static const char *const cases[][2] = {
        {"'extensionsRequired': ['ACME_voxels']", "requires the extension ACME_voxels"},
        {"'asset': {'version': '1.0'}", "gltf-pipeline -i"},
        {PLAIN MESH("{'mode': 7"), "its mode must be from 0 to 6"},
        {"'nodes': [{'mesh': 3}]", "nodes[0].mesh: it refers to meshes[3], and there are only 0"},
        {"'nodes': [{'children': [1]}, {'children': [0]}]", "cycle"},
        {"'nodes': [{'children': [1, 1]}, {}]",
         "nodes[0].children[1]: node 1 has a parent already"},
        {PLAIN MESH("{'attributes': {'POSITION': 1}"),
         "accessors[1]: its elements have 2 numbers, where 3 are needed"},
        {PLAIN MESH(SQUARE) ", 'bufferViews': [{'buffer': 0, 'byteLength': 40}]",
         "accessors[0]: its 4 elements do not fit"},
        {PLAIN MESH(SQUARE) ", 'bufferViews': [{'buffer': 0, 'byteLength': 999}]",
         "bufferViews[0]: it ends at byte 999"},
        {PLAIN MESH(SQUARE) ", 'buffers': [{'uri': 'http://example.com/a.bin'}]",
         "buffers[0].uri: http://example.com/a.bin is a URL"},
        {PLAIN MESH(SQUARE) ", 'buffers': [{'uri': 'data:;base64,AA*A'}]", "not base64"},
        {PLAIN "'meshes': [{'primitives': [{'indices': 1, 'attributes': {'POSITION': 0}}]}], "
               "'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}, "
               "{'bufferView': 0, 'componentType': 5125, 'count': 3, 'type': 'SCALAR'}]",
         "meshes[0].primitives[0]: triangle 0 uses vertex"},
        {"'nodes': []", "no triangles"},
        {"'asset': {'version': '2.1', 'minVersion': '2.1'}", "needs a reader of glTF 2.1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of(write_gltf("%s", cases[i][0])), cases[i][1]);
}

TEST(a_glb_file_is_read_and_refused_at_every_cut) {
    static const char json[] =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{"
        "\"attributes\":{\"POSITION\":0}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36}]}";
    struct {
        uint32_t header[5];
        char json[(sizeof json + 3) / 4 * 4];
        uint32_t chunk[2];
        float positions[9];
    } glb = {{0x46546C67, 2, sizeof glb, sizeof glb.json, 0x4E4F534A},
             "",
             {36, 0x004E4942},
             {0, 0, 0, 2, 0, 0, 0, 3, 0}};
    memcpy(glb.json, json, sizeof json);
    assert_bounds(write_bytes("a.GLB", &glb, sizeof glb), vec3_all(0), vec3(2, 3, 0));
    for (size_t size = 4; size < sizeof glb; size++)
        assert_contains(refusal_of(write_bytes("cut.glb", &glb, size)), "cut off");
}

TEST_MAIN(RUN(accessors_may_be_quantised_or_sparse), RUN(strips_alternate_their_winding),
          RUN(nodes_nest_and_only_the_scene_is_shown),
          RUN(skins_and_morph_targets_take_their_default_pose), RUN(gpu_instances_share_one_mesh),
          RUN(material_extensions_reach_the_material), RUN(the_files_camera_and_lights_are_used),
          RUN(what_is_left_out_is_named), RUN(a_camera_has_its_own_name_and_its_planes),
          RUN(a_hidden_node_hides_its_descendants_but_no_camera),
          RUN(points_and_lines_become_spheres_and_cylinders),
          RUN(a_variant_is_chosen_by_name_or_number),
          RUN(textures_that_cannot_be_read_are_named_with_a_remedy),
          RUN(inconsistent_files_name_the_place), RUN(a_glb_file_is_read_and_refused_at_every_cut))
