// Cylinders, and scenes that press against the device's limits.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

static Scene sticks_and_balls(size_t sticks, size_t balls) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 0, 9]}, 'objects': []}");
    Random random = {5};
    for (size_t i = 0; i < balls; i++)
        add_sphere(&scene, random_point(&random, 2), vec3_all(0), 0.05);
    for (size_t i = 0; i < sticks; i++) {
        Cylinder stick = {random_point(&random, 2), .radius = 0.08, .id = (uint32_t)(balls + i + 1),
                          .material = MATERIAL_IS_COLOR | 0xC08040};
        stick.axis = i % 4 ? random_point(&random, 1) : vec3(0, 0, 1);
        assert_ok(ARRAY_PUSH(&scene.cylinders, stick, &test_error));
    }
    return scene;
}

TEST(cylinders_match_the_reference) {
    static Ray rays[4000];
    Scene scene = sticks_and_balls(200, 50);
    Random random = {6};
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        rays[i].origin = random_point(&random, 3);
        rays[i].direction = vec3_sub(random_point(&random, 2), rays[i].origin);
    }
    for (Profile profile = PROFILE_CPU; profile <= PROFILE_GPU; profile++)
        assert_true(assert_hits_match(&scene, REFERENCE_LIST, (Layout){.profile = profile}, rays,
                                      COUNT_OF(rays))
                        .hits > COUNT_OF(rays) / 2);
    const Shot shot = shot_of(&scene, 32, 24, 32);
    assert_matches_reference(&scene, &shot);
    scene_free(&scene);
}

TEST(a_scene_larger_than_one_buffer_gives_the_same_picture) {
    Scene scene = sticks_and_balls(0, 20000);
    const Shot shot = shot_of(&scene, 32, 24, 4);
    // The nodes of a binary tree take four such buffers, and the part-filled leaves of a wide one
    // two.
    Rendering whole = render_with(&scene, &shot, (Layout){0});
    Rendering split = render_with(&scene, &shot, (Layout){.max_buffer_bytes = 320000});
    // They are two programs, which Intel's compiler rounds differently.
    assert_same_picture(&whole.color, &split.color);
    if (device_info(test_device())->is_pocl)
        assert_identical(&whole.color, &split.color);
    rendering_free(&whole);
    rendering_free(&split);
    scene_free(&scene);
}

TEST(a_scene_larger_than_the_memory_is_refused_with_both_sizes) {
    Scene scene = sticks_and_balls(0, 200000);
    const Shot shot = shot_of(&scene, 8, 8, 1);
    Rendering rendering;
    assert_false(render(test_device(), &scene, &shot, (Layout){.memory_bytes = 1 << 20}, &rendering,
                        &test_error));
    assert_contains(test_error.message, "needs");
    assert_contains(test_error.message, "1 MiB");
    scene_free(&scene);
}

TEST_MAIN(RUN(cylinders_match_the_reference),
          RUN(a_scene_larger_than_one_buffer_gives_the_same_picture),
          RUN(a_scene_larger_than_the_memory_is_refused_with_both_sizes))
