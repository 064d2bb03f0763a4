// Files from the wild, in the folder that CLTRACE_DATA names.
#include "scene/environment_map.h"
#include "support/files.h"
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
    } files[] = {{"methane.xyz", 5}, {"water.xyz", 297}, {"extended.xyz", 192}, {"4hhb.pdb", 4779}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene scene = load_data(format_text("particles/%s", files[i].name));
        assert_int_equal(scene_sphere_count(&scene), files[i].atoms);
        assert_int_equal(scene.warnings.count, 0);
        scene_free(&scene);
    }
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
        for (size_t v = 0; v < image_value_count(&sky.map); v++) {
            assert_true(sky.map.values[v] >= 0);
            peak = larger(peak, sky.map.values[v]);
        }
        assert_near(peak, maps[i].peak, 0);
        image_free(&sky.map);
    }
}

TEST(haemoglobin_matches_the_reference) {
    Scene scene = load_data("particles/4hhb.pdb");
    const Shot shot = shot_of(&scene, 48, 36, 16);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST_MAIN(RUN(particle_files_give_their_counts), RUN(maps_have_their_known_peaks),
          RUN(haemoglobin_matches_the_reference))
