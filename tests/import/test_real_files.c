// Files from the wild, in the folder that CLTRACE_DATA names.
#include "scene/environment_map.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/test.h"

static const char *data_path(const char *name) {
    assert_that(getenv("CLTRACE_DATA"), "CLTRACE_DATA is not set");
    return format_text("%s/%s", getenv("CLTRACE_DATA"), name);
}

static Scene load_data(const char *name) {
    return load_scene(data_path(name));
}

TEST(particle_files_give_their_counts) {
    static const struct {
        const char *name;
        size_t atoms;
    } files[] = {{"methane.xyz", 5},
                 {"water.xyz", 297},
                 {"extended.xyz", 192},
                 {"4hhb.pdb", 4779},
                 {"4hhb.cif", 4779},
                 {"1vln-triclinic.gro", 14520},
                 {"nacl.lammpstrj", 512},
                 {"properties.lammpstrj", 4000},
                 {"conf.primitive.bcc.supercell.dump", 27},
                 {"1544173.cif", 100},
                 {"Cr2O3.direct.poscar", 30},
                 {"aspirin.sdf", 21},
                 {"imatinib.mol2", 68},
                 {"molid.lmp", 12}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene scene = load_data(format_text("particles/%s", files[i].name));
        assert_int_equal(scene_sphere_count(&scene), files[i].atoms);
        assert_int_equal(scene.warnings.count, 0);
        scene_free(&scene);
    }
}

TEST(point_clouds_give_their_counts) {
    const char *names[] = {"models/ply/duplicated_pcloud.ply", "models/ply/points_emptyface.ply"};
    const size_t counts[] = {5395, 1024};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Scene scene = load_data(names[i]);
        assert_int_equal(scene_sphere_count(&scene), counts[i]);
        scene_free(&scene);
    }
}

TEST(every_model_has_its_triangles_and_shows_in_a_picture) {
    static const struct {
        const char *name;
        uint64_t triangles;
    } files[] = {
        {"gltf/FlightHelmet/FlightHelmet.gltf", 94722},
        {"gltf/AlphaBlendModeTest.glb", 61},
        {"gltf/AttenuationTest.glb", 292},
        {"gltf/TransmissionRoughnessTest.glb", 77792},
        {"gltf/ClearCoatTest.glb", 37116},
        {"gltf/SpecularTest.glb", 44828},
        {"gltf/14_emission_strength/14_emission_strength.gltf", 17280},
        {"gltf/TextureTransformTest/TextureTransformTest.gltf", 24},
        {"gltf/Lights.glb", 12},
        {"gltf/NegativeScaleTest.glb", 7724},
        {"gltf/VertexColorTest.glb", 36},
        {"gltf/simple-instancing.glb", 1500},
        {"gltf/SimpleSparseAccessor.gltf", 12},
        {"gltf/Fox.glb", 576},
        {"gltf/chess-board.glb", 178848},
        {"gltf/dream-apartment.glb", 177934},
        {"gltf/dream-apartment-plain.glb", 177934},
        {"obj/CornellBox-Original.obj", 36},
        {"obj/spider/spider.obj", 1368},
        {"obj/spot_quadrangulated.obj", 5856},
        {"stl/Spider_ascii.stl", 1368},
        {"stl/Spider_binary.stl", 1368},
        {"stl/featuretype.STL", 3476},
        {"ply/Wuson.ply", 3732},
        {"ply/cycloidal.ply", 43368},
        {"3mf/cube_gears.3mf", 25692},
        {"3mf/dodeca_chain_loop_color.3mf", 7680},
        {"fbx/spider.fbx", 1368},
        {"fbx/cubes_with_mirroring_and_pivot.fbx", 420},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene scene = load_data(format_text("models/%s", files[i].name));
        assert_int_equal(scene_triangle_count(&scene), files[i].triangles);
        Shot shot = shot_of(&scene, 48, 36, 8);
        shot.settings.transparent = true;
        shot.has_floor = false;
        Image image = render_color(&scene, &shot);
        double covered = 0;
        double brightness = 0;
        for (size_t v = 0; v < image_value_count(&image); v++)
            *(v % 4 == 3 ? &covered : &brightness) += image.values[v];
        assert_that(covered > 0.02 * 48 * 36 && covered < 0.9 * 48 * 36 &&
                        brightness > 0.06 * covered,
                    "%s is badly framed or lit", files[i].name);
        image_free(&image);
        scene_free(&scene);
    }
}

// The means are from another evaluation of the specification's formulas, in NumPy.
TEST(animations_put_the_corners_where_they_belong) {
    static const struct {
        const char *name, *animation;
        double seconds;
        Vec3 mean; // of the triangles' corners, at 0.3 seconds
    } poses[] = {
        {"Fox", "Walk", 0.708333, {-0.051433, 34.348175, -1.164792}},
        {"Fox", "Run", 1.158333, {-0.202989, 36.488727, 5.288195}},
        {"RiggedFigure", "0", 1.25, {-0.000896, 0.682316, 0.030135}},
        {"AnimatedMorphCube", "Square", 4.199997, {0, 0, -0.08736}},
        {"InterpolationTest", "Linear Translation", 1.666667, {0.008187, 3.515292, 0.019231}}};
    cltrace_load_options options = load_options_unset();
    options.time = 0.3;
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        options.animation = poses[i].animation;
        Scene scene = scene_empty();
        assert_ok(import_file(data_path(format_text("models/gltf/%s.glb", poses[i].name)), &options,
                              &scene, &test_error));
        assert_near(scene.animations.items[scene.animation].seconds, poses[i].seconds, 1e-6);
        Vec3 mean = vec3_all(0);
        const double share = 1 / (3 * (double)scene_triangle_count(&scene));
        for (size_t n = 0; n < scene.instances.count; n++) {
            const Instance *instance = &scene.instances.items[n];
            for (size_t t = 0; t < scene.meshes.items[instance->mesh].triangle_count; t++) {
                Vec3 c[3];
                instance_triangle(&scene, instance, t, c);
                mean = vec3_step(mean, vec3_add(c[0], vec3_add(c[1], c[2])), share);
            }
        }
        assert_near(vec3_distance(mean, poses[i].mean), 0, 1e-5);
        scene_free(&scene);
    }
}

static void assert_files_look_alike(const char *first, const char *second) {
    Image images[2];
    for (int i = 0; i < 2; i++) {
        Scene scene = load_data(i ? second : first);
        const Shot shot = shot_of(&scene, 64, 48, 2);
        images[i] = render_color(&scene, &shot);
        scene_free(&scene);
    }
    assert_identical(&images[0], &images[1]);
    image_free(&images[0]);
    image_free(&images[1]);
}

TEST(meshopt_changes_no_pixel) {
    assert_files_look_alike("models/gltf/dream-apartment.glb",
                            "models/gltf/dream-apartment-plain.glb");
}

TEST(newer_meshopt_is_named_with_a_remedy) {
    assert_contains(
        refusal_of(write_gltf(ONE_SQUARE("") ", 'extensionsRequired': ['KHR_meshopt_compression'], "
                                             "'bufferViews': [{'extensions': "
                                             "{'KHR_meshopt_compression': {'buffer': 0, "
                                             "'byteLength': 8, 'filter': 'COLOR'}}}]")),
        "gltfpack -noq");
}

TEST(pdb_and_mmcif_give_one_picture) {
    assert_files_look_alike("particles/4hhb.pdb", "particles/4hhb.cif");
}

TEST(maps_have_their_known_peaks) {
    static const struct {
        const char *name;
        double peak;
    } maps[] = {
        {"noon_grass_1k.hdr", 64256}, {"studio_small_03_1k.hdr", 3568}, {"sunrise.exr", 33664}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        Environment sky = {0};
        assert_ok(environment_load(data_path(format_text("envmaps/%s", maps[i].name)), &sky,
                                   &test_error));
        double peak = 0;
        for (size_t v = 0; v < image_value_count(&sky.map->image); v++) {
            assert_true(sky.map->image.values[v] >= 0);
            peak = larger(peak, sky.map->image.values[v]);
        }
        assert_near(peak, maps[i].peak, 0);
        environment_map_release(sky.map);
    }
}

TEST(haemoglobin_matches_the_reference) {
    Scene scene = load_data("particles/4hhb.pdb");
    const Shot shot = shot_of(&scene, 48, 36, 16);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST_MAIN(RUN(particle_files_give_their_counts), RUN(point_clouds_give_their_counts),
          RUN(every_model_has_its_triangles_and_shows_in_a_picture),
          RUN(animations_put_the_corners_where_they_belong), RUN(meshopt_changes_no_pixel),
          RUN(newer_meshopt_is_named_with_a_remedy), RUN(pdb_and_mmcif_give_one_picture),
          RUN(maps_have_their_known_peaks), RUN(haemoglobin_matches_the_reference))
