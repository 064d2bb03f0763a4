// Files from the wild, in the folder that CLTRACE_DATA names.
#include "support/files.h"
#include "support/rendering.h"
#include "support/test.h"

static Scene load_data(const char *name) {
    assert_that(getenv("CLTRACE_DATA"), "CLTRACE_DATA is not set");
    return load_scene(format_text("%s/%s", getenv("CLTRACE_DATA"), name));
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

TEST(haemoglobin_matches_the_reference) {
    Scene scene = load_data("particles/4hhb.pdb");
    const Shot shot = shot_of(&scene, 48, 36, 16);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST_MAIN(RUN(particle_files_give_their_counts), RUN(haemoglobin_matches_the_reference))
