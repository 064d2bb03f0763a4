// Checks on where the particles of a file are.
#pragma once

#include "support/files.h"
#include "support/test.h"

static inline Scene load_with(const char *path, cltrace_load_options options) {
    Scene scene = scene_empty();
    assert_ok(import_file(path, &options, &scene, &test_error));
    return scene;
}

static inline const char *refusal_with(const char *path, cltrace_load_options options) {
    Scene scene = scene_empty();
    assert_that(!import_file(path, &options, &scene, &test_error), "%s was read", path);
    scene_free(&scene);
    return test_error.message;
}

static inline cltrace_load_options at_frame(int64_t frame) {
    cltrace_load_options options = load_options_unset();
    options.frame = (uint64_t)frame;
    options.count_frames = true;
    return options;
}

static inline void assert_is_at(const Scene *scene, size_t index, Vec3 place) {
    assert_true(index < scene_sphere_count(scene));
    const Vec3 own = scene_sphere(scene, index).center;
    assert_that(vec3_distance(own, place) < 2e-3, "particle %zu is at %g %g %g, not %g %g %g",
                index, own.x, own.y, own.z, place.x, place.y, place.z);
}

// Frees the scene.
static inline void assert_last(Scene scene, size_t count, Vec3 place) {
    assert_int_equal(scene_sphere_count(&scene), count);
    assert_is_at(&scene, count - 1, place);
    scene_free(&scene);
}
