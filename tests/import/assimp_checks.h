// What the tests of assimp's formats ask of a scene.
#pragma once

#include "support/files.h"
#include "support/test.h"

// Assimp holds numbers as floats.
#define assert_vec3(vector, ...)                                                                   \
    do {                                                                                           \
        const Vec3 got = (vector);                                                                 \
        assert_that(vec3_distance(got, vec3(__VA_ARGS__)) <= 1e-5 * (1 + vec3_length(got)),        \
                    "%s is (%g, %g, %g), not (%s)", #vector, got.x, got.y, got.z, #__VA_ARGS__);   \
    } while (0)

static inline Bounds bounds_of(const Scene *scene) {
    return scene_bounds(scene, (double[]){0, 0});
}

static inline Bounds bounds_at(Scene *scene, double seconds) {
    assert_ok(scene_set_time(scene, seconds, &test_error));
    return bounds_of(scene);
}

static inline Bounds bounds_of_file(const char *path) {
    Scene scene = load_scene(path);
    const Bounds bounds = bounds_of(&scene);
    assert_that(scene.warnings.count == 0, "%s", scene.warnings.items[0]);
    scene_free(&scene);
    return bounds;
}

// As the reader leaves it, with its lamps not yet rescaled.
static inline Scene read_model(const char *path) {
    const cltrace_load_options options = load_options_unset();
    Scene scene = scene_empty();
    assert_ok(import_model(path, &options, &scene, &test_error));
    return scene;
}

static inline Scene load_posed(const char *path, const char *animation, double seconds) {
    cltrace_load_options options = load_options_unset();
    options.animation = animation;
    options.time = seconds;
    Scene scene = scene_empty();
    assert_ok(import_file(path, &options, &scene, &test_error));
    return scene;
}

static inline const Material *first_material(const Scene *scene) {
    return &scene->materials.items[scene->instances.items[0].material];
}

// Where the colour map is read for these coordinates. Both count from its bottom left corner.
static inline Vec3 map_place(const Scene *scene, double u, double v) {
    const Texture *texture = material_texture(scene, first_material(scene), ROLE_COLOR);
    assert_that(texture, "it has no colour map");
    const Vec3 given = vec3(u, 1 - v, 1);
    return vec3(vec3_dot(vec3_load(texture->transform[0]), given),
                1 - vec3_dot(vec3_load(texture->transform[1]), given), 0);
}
