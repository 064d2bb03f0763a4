// The device against the reference, ray by ray.
#include "support/files.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

static const Layout layouts[] = {
    {.profile = PROFILE_GPU, .node_width = 2, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 4, .leaf_width = 1},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 2, .compresses_nodes = true},
    {.profile = PROFILE_GPU, .node_width = 16, .leaf_width = 16},
    {.profile = PROFILE_CPU, .node_width = 2, .leaf_width = 2},
    {.profile = PROFILE_CPU, .node_width = 4, .leaf_width = 4, .compresses_nodes = true},
    {.profile = PROFILE_CPU, .node_width = 8, .leaf_width = 8, .path_width = 8},
    {.profile = PROFILE_CPU, .node_width = 16, .leaf_width = 16},
};

static uint32_t shutter_slices(const Scene *scene, Builder builder) {
    const Shot shot = shot_of(scene, 1, 1, 1);
    DeviceScene packed;
    assert_ok(
        device_scene_create(test_device(), scene, &shot, (Layout){builder}, &packed, &test_error));
    const size_t count = packed.forests[SHAPE_SPHERE].trees.count;
    device_scene_free(&packed);
    return (uint32_t)count;
}

// Returns the fewest hits that any layout agreed on.
static size_t assert_every_layout_matches(Scene *scene, const Ray *rays, size_t count) {
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < 2 * COUNT_OF(layouts); i++) {
        Layout layout = layouts[i / 2];
        layout.builder = i % 2 ? BUILDER_MEDIAN : BUILDER_SAH;
        // llvmpipe gets several paths at once wrong. And in the median's tree a ray meets most fast
        // spheres, which passes its limit on loops.
        if (test_device_is_llvmpipe() &&
            (layout.path_width > 1 || (i % 2 && shutter_slices(scene, BUILDER_SAH) > 1)))
            continue;
        const ReferenceSearch search = scene->spheres.count > 100 ? REFERENCE_TREE : REFERENCE_LIST;
        fewest = count_min(fewest, assert_hits_match(scene, search, layout, rays, count).hits);
    }
    scene_free(scene);
    return fewest;
}

static Scene random_scene(Random *random, size_t count, bool moves) {
    Scene scene = scene_from_json("{'camera': {'from': [0, 0, 9], 'shutter': [-0.5, 1.5]}, "
                                  "'objects': [{'type': 'plane', 'point': [0, -4, 0], "
                                  "'normal': [0.1, 1, 0.2]}]}");
    for (size_t i = 0; i < count; i++) {
        const Vec3 center = random_point(random, 5);
        const Vec3 velocity = random_point(random, moves ? 0.3 : 0);
        const double radius = exp(random_between(random, -3, 1)) / cbrt((double)count);
        add_sphere(&scene, center, velocity, i % 7 == 3 ? -radius : radius);
    }
    // The moving scenes get quads too, some of them long and thin.
    for (size_t i = 0; moves && i < count; i++) {
        const double size = 3 / cbrt((double)count);
        Quad quad = {random_point(random, 5), .id = (uint32_t)(count + i + 2)};
        quad.u = random_point(random, size);
        quad.v = random_point(random, i % 5 ? size : size / 100);
        assert_ok(ARRAY_PUSH(&scene.quads, quad, &test_error));
    }
    return scene;
}

// Half aim near a sphere, some start inside one, and none has unit length.
static void random_rays(Random *random, const Scene *scene, Ray *rays, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Ray *ray = &rays[i];
        ray->time = random_between(random, -0.5, 1.5);
        ray->origin = random_point(random, 7);
        ray->direction = random_point(random, 3);
        const Sphere sphere =
            scene_sphere(scene, random_bits(random) % count_max(scene->spheres.count, 1));
        const Vec3 near = vec3_add(sphere_center_at(&sphere, ray->time),
                                   random_point(random, fabs(sphere.radius)));
        if (i % 2)
            ray->direction = vec3_sub(near, ray->origin);
        else if (i % 8 == 0)
            ray->origin = near;
    }
}

enum { RAY_COUNT = 6000 };
static Ray rays[RAY_COUNT];

TEST(random_scenes_match_at_every_width) {
    const size_t sizes[] = {1, 2, 17, 300, 20000};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        Random random = {i};
        Scene scene = random_scene(&random, sizes[i / 2], i % 2);
        random_rays(&random, &scene, rays, RAY_COUNT);
        assert_true(assert_every_layout_matches(&scene, rays, RAY_COUNT) > RAY_COUNT / 2);
    }
}

TEST(fast_spheres_match_in_every_slice_of_the_shutter) {
    Random random = {20};
    Scene scene = random_scene(&random, 3000, true);
    assert_int_equal(shutter_slices(&scene, BUILDER_SAH), 1);
    for (size_t i = 0; i < scene.spheres.count; i++)
        scene.spheres.items[i].velocity = random_point(&random, i % 10 ? 20 : 0);
    assert_true(shutter_slices(&scene, BUILDER_SAH) >= 4);
    assert_int_equal(shutter_slices(&scene, BUILDER_MEDIAN), 1);
    random_rays(&random, &scene, rays, RAY_COUNT);
    // Some are at the very ends of the slices.
    for (int i = 0; i < 170; i++) {
        const Sphere *sphere = &scene.spheres.items[i];
        rays[i].time = -0.5 + i % 17 / 8.0;
        rays[i].direction = vec3_sub(sphere_center_at(sphere, rays[i].time), rays[i].origin);
    }
    assert_true(assert_every_layout_matches(&scene, rays, RAY_COUNT) > RAY_COUNT / 2);
}

TEST(the_reference_tree_equals_its_plain_list) {
    Random random = {99};
    Scene scene = random_scene(&random, 500, true);
    random_rays(&random, &scene, rays, RAY_COUNT);
    const double shutter[2] = {-0.5, 1.5};
    Reference tree;
    Reference list;
    assert_ok(reference_create(&scene, shutter, REFERENCE_TREE, &tree, &test_error));
    assert_ok(reference_create(&scene, shutter, REFERENCE_LIST, &list, &test_error));
    for (size_t i = 0; i < RAY_COUNT; i++) {
        const RayHit found = reference_trace(&tree, &rays[i]).hit;
        const RayHit expected = reference_trace(&list, &rays[i]).hit;
        assert_int_equal(found.id, expected.id);
        assert_near(found.distance, expected.distance, 0);
    }
    reference_free(&tree);
    reference_free(&list);
    scene_free(&scene);
}

TEST(the_comparison_catches_planted_errors) {
    Scene scene =
        scene_from_json("{'objects': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}]}");
    const Ray ray = {{0, 0, 5}, {0, 0, -2}, 0};
    const RayHit hits[] = {{2, 1}, {2.001, 1}, {2, 2}, {0, 0}};
    Reference list;
    assert_ok(reference_create(&scene, (double[]){0, 0}, REFERENCE_LIST, &list, &test_error));
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_int_equal(compare_hits(&list, vec3_all(0), &ray, &hits[i], 1).wrong, i > 0);
    reference_free(&list);
    scene_free(&scene);
}

TEST(an_empty_scene_is_missed) {
    Scene scene = scene_from_json("{'objects': []}");
    const Ray some[] = {{{0, 0, 5}, {0, 0, -1}, 0}, {{0, 0, 0}, {1, 1, 1}, 0}};
    assert_int_equal(assert_every_layout_matches(&scene, some, COUNT_OF(some)), 0);
}

// The rays lie in the faces of the small spheres' boxes, and must go on to the wall behind.
TEST(rays_in_box_faces_with_zero_components) {
    Scene scene = scene_empty();
    add_sphere(&scene, vec3(0, 0, -30), vec3_all(0), 20);
    for (int i = 0; i < 40; i++)
        add_sphere(&scene, vec3(i % 2 ? 0.25 : -0.25, 0.5 * (i >> 1) - 5, 0), vec3_all(0), 0.25);
    size_t count = 0;
    for (int signs = 0; signs < 4; signs++) {
        const Vec3 direction = vec3(signs & 1 ? -0.0 : 0.0, signs & 2 ? -0.0 : 0.0, -1);
        for (int row = 0; row < 20; row++) {
            for (int column = -1; column <= 1; column++) {
                rays[count++] = (Ray){vec3(0.5 * column, 0.5 * row - 4.875, 3), direction, 0};
                rays[count++] = (Ray){vec3(0.25 * column, 0.5 * row - 5.125, 3), direction, 0};
            }
        }
    }
    assert_int_equal(assert_every_layout_matches(&scene, rays, count), count);
}

TEST(coincident_spheres_go_to_the_lowest_index) {
    // One ray meets them all, and llvmpipe ends a work-item's loops after 65,535 turns.
    const size_t sizes[] = {256, test_device_is_llvmpipe() ? 4096 : 65536};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Scene scene = scene_empty();
        for (size_t n = 0; n < sizes[i]; n++)
            add_sphere(&scene, vec3(1, 2, 3), vec3_all(0), 0.5);
        const Ray some[] = {
            {{1, 2, 9}, {0, 0, -1}, 0}, {{4, 3, 3.1}, {-3, -1, 0}, 0}, {{1, 2, 3}, {1, 1, 0}, 0}};
        assert_int_equal(assert_every_layout_matches(&scene, some, COUNT_OF(some)), COUNT_OF(some));
    }
}

TEST(equal_distances_go_to_the_front_face) {
    Scene scene = scene_empty();
    for (int i = 0; i < 40; i++)
        add_sphere(&scene, vec3_all(0), vec3_all(0), i < 29 ? -1 : 1);
    const Ray ray = {{0.25, 0.125, 4}, {0, 0, -1}, 0};
    RayHit *hit = device_hits(&scene, (Layout){0}, &ray, 1, NULL);
    assert_int_equal(hit->id, 30);
    free(hit);
    assert_int_equal(assert_every_layout_matches(&scene, &ray, 1), 1);
}

TEST(a_chain_of_doubling_spheres_fits_the_stack) {
    Scene scene =
        scene_from_json("{'camera': {'from': [0, 0, 9], 'at': [1, 0, 0]}, 'objects': []}");
    Random random = {5};
    for (int k = 0; k < 100; k++) {
        const double x = ldexp(1, k);
        add_sphere(&scene, vec3(x, 0, 0), vec3_all(0), x / 4);
        const Vec3 origin = vec3_add(vec3(x, 0, x), random_point(&random, x / 8));
        rays[k] = (Ray){origin, vec3(0, 0, -1), 0};
    }
    rays[100] = (Ray){vec3_all(0), vec3(1, 0.01, 0), 0};
    assert_int_equal(assert_every_layout_matches(&scene, rays, 101), 101);
}

TEST(a_close_inner_sphere_is_hit_from_the_outer_one) {
    enum { COUNT = 1000 };
    Scene scene = scene_empty();
    add_sphere(&scene, vec3_all(0), vec3_all(0), 1.00004);
    add_sphere(&scene, vec3_all(0), vec3_all(0), 1);
    Random random = {6};
    for (size_t i = 0; i < COUNT; i++) {
        const Vec3 outward = vec3_unit(random_point(&random, 1));
        rays[i] =
            (Ray){vec3_scale(outward, 1.00004), vec3_sub(random_point(&random, 0.4), outward), 0};
    }
    RayHit *hits = device_hits(&scene, (Layout){0}, rays, COUNT, NULL);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(hits[i].id, 2);
        assert_true(hits[i].distance < 2e-4);
    }
    free(hits);
    scene_free(&scene);
}

TEST_MAIN(RUN(fast_spheres_match_in_every_slice_of_the_shutter),
          RUN(random_scenes_match_at_every_width), RUN(the_reference_tree_equals_its_plain_list),
          RUN(the_comparison_catches_planted_errors), RUN(an_empty_scene_is_missed),
          RUN(rays_in_box_faces_with_zero_components),
          RUN(coincident_spheres_go_to_the_lowest_index), RUN(equal_distances_go_to_the_front_face),
          RUN(a_chain_of_doubling_spheres_fits_the_stack),
          RUN(a_close_inner_sphere_is_hit_from_the_outer_one))
