// The short cuts of the walk: spatial splits, slices of the shutter, beams, and shadow rays that
// stop at any hit.
#include "render/ray_queue.h"
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

static const Layout layouts[] = {
    {0},
    {.profile = PROFILE_GPU, .node_width = 2},
    {.profile = PROFILE_GPU, .node_width = 8, .leaf_width = 2, .compresses_nodes = true},
};

enum { RAY_COUNT = 16000 };
static Ray rays[RAY_COUNT];

// Long slivers through a cloud of small quads and spheres, over a ground sphere.
static Scene thicket(void) {
    Scene scene = scene_empty();
    Random random = {11};
    add_sphere(&scene, vec3(0, -1005, 0), vec3_all(0), 1000);
    for (uint32_t i = 0; i < 200; i++)
        add_sphere(&scene, random_point(&random, 5), vec3_all(0), 0.1);
    for (uint32_t i = 0; i < 3000; i++) {
        Quad quad = {random_point(&random, 5), .id = 1000 + i};
        quad.u = random_point(&random, i % 10 ? 0.2 : 10);
        quad.v = random_point(&random, 0.2);
        assert_ok(ARRAY_PUSH(&scene.quads, quad, &test_error));
    }
    return scene;
}

// In runs of 16 that differ by `spread`.
static void make_rays(double spread) {
    Random random = {12};
    Ray middle = {0};
    for (size_t i = 0; i < RAY_COUNT; i++) {
        if (i % 16 == 0) {
            middle.origin = random_point(&random, 6);
            middle.direction = random_point(&random, 1);
        }
        rays[i].time = 0;
        rays[i].origin =
            vec3_add(middle.origin, random_point(&random, i / 16 % 2 ? 20 * spread : 0));
        rays[i].direction = vec3_add(middle.direction, random_point(&random, spread));
    }
}

static uint32_t triangle_slots(const Scene *scene, Builder builder) {
    const Shot shot = shot_of(scene, 1, 1, 1);
    DeviceScene packed;
    assert_ok(device_scene_create(test_device(), scene, &shot, (Layout){builder, .leaf_width = 1},
                                  &packed, &test_error));
    const size_t count = packed.forests[SHAPE_TRIANGLE].leaf_count;
    device_scene_free(&packed);
    return (uint32_t)count;
}

TEST(split_triangles_and_beams_match_the_reference) {
    Scene scene = thicket();
    assert_int_equal(triangle_slots(&scene, BUILDER_MEDIAN), 6000);
    assert_in_range(triangle_slots(&scene, BUILDER_SAH), 6500, 9016);
    const double spreads[] = {0, 0.005, 0.1};
    for (size_t i = 0; i < COUNT_OF(spreads) * COUNT_OF(layouts); i++) {
        make_rays(spreads[i / COUNT_OF(layouts)]);
        const Layout layout = layouts[i % COUNT_OF(layouts)];
        assert_true(assert_hits_match(&scene, REFERENCE_TREE, layout, rays, RAY_COUNT).hits >
                    RAY_COUNT / 2);
    }
    scene_free(&scene);
}

TEST(beams_among_drifting_spheres_match_the_reference) {
    Scene scene = scene_empty();
    Random random = {14};
    for (uint32_t i = 0; i < 2000; i++) {
        const Vec3 center = random_point(&random, 5);
        add_sphere(&scene, center, random_point(&random, 0.1), i % 50 ? 0.15 : -0.8);
    }
    make_rays(0.005);
    for (size_t i = 0; i < RAY_COUNT; i++)
        rays[i].time = random_unit(&random);
    assert_true(assert_hits_match(&scene, REFERENCE_TREE, (Layout){0}, rays, RAY_COUNT).hits >
                RAY_COUNT / 3);
    scene_free(&scene);
}

// So few shapes have no tree on a CPU, and a quicker test.
TEST(no_ray_leaves_a_box_of_quads_through_its_edges) {
    Scene scene = scene_empty();
    assert_ok(ARRAY_PUSH(&scene.materials, material_diffuse(vec3_all(0.5)), &test_error));
    const Vec3 corner = {0.3, -0.7, 0.1};
    const Vec3 sides[] = {{1.1, 0.2, 0.3}, {-0.3, 0.9, 0.1}, {0.1, -0.2, 0.7}};
    for (uint32_t i = 0; i < 6; i++) {
        const Quad quad = {vec3_step(corner, sides[i % 3], i >= 3), sides[(i + 1) % 3],
                           sides[(i + 2) % 3], .id = 1 + i};
        assert_ok(ARRAY_PUSH(&scene.quads, quad, &test_error));
    }
    Random random = {15};
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rays[i] = (Ray){corner, corner};
        for (size_t axis = 0; axis < 3; axis++) {
            const double share = axis == i % 3 ? random_unit(&random) : random_unit(&random) < 0.5;
            rays[i].origin =
                vec3_step(rays[i].origin, sides[axis], random_between(&random, 0.01, 0.99));
            rays[i].direction = vec3_step(rays[i].direction, sides[axis], share);
        }
        rays[i].direction = vec3_sub(rays[i].direction, rays[i].origin);
    }
    RayHit *hits = device_hits(&scene, (Layout){0}, rays, RAY_COUNT, NULL);
    for (size_t i = 0; i < RAY_COUNT; i++)
        assert_near(hits[i].distance, 1, 1e-3);
    free(hits);
    scene_free(&scene);
}

TEST(a_crowd_of_slivers_is_cut_up_and_matches_the_reference) {
    Scene scene = thicket();
    Random random = {13};
    scene.quads.count = 600;
    for (Quad *quad = scene.quads.items; quad < scene.quads.items + scene.quads.count; quad++)
        quad->u = vec3_sub(random_point(&random, 5), quad->corner);
    assert_in_range(triangle_slots(&scene, BUILDER_SAH), 10000, 33 * 1200);
    make_rays(0.1);
    assert_true(assert_hits_match(&scene, REFERENCE_TREE, (Layout){0}, rays, RAY_COUNT).hits >
                RAY_COUNT / 2);
    scene_free(&scene);
}

TEST(a_shadow_ray_is_blocked_where_there_is_a_hit) {
    Scene scene = thicket();
    const Shot shot = shot_of(&scene, 1, 1, 1);
    make_rays(0.1);
    static RayHit hits[2][RAY_COUNT];
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        DeviceScene packed;
        assert_ok(
            device_scene_create(test_device(), &scene, &shot, layouts[i], &packed, &test_error) &&
            trace_ray_list(&packed, rays, RAY_COUNT, false, hits[0], &test_error) &&
            trace_ray_list(&packed, rays, RAY_COUNT, true, hits[1], &test_error));
        size_t blocked = 0;
        for (size_t ray = 0; ray < RAY_COUNT; ray++) {
            assert_int_equal(hits[1][ray].id, hits[0][ray].id != 0);
            blocked += hits[1][ray].id;
        }
        assert_in_range(blocked, RAY_COUNT / 2, RAY_COUNT * 9 / 10);
        device_scene_free(&packed);
    }
    scene_free(&scene);
}

// The builder would cut a tilted veil among masked panes into many leaves, as it does those.
TEST(a_blended_triangle_among_split_ones_veils_once) {
    const char *nodes = "{'mesh': 0, 'scale': [1.5, 1.1, 1], 'rotation': [0, 0.4, 0, 1]}";
    Random random = {13};
    for (int i = 0; i < 150; i++) {
        const Vec3 at = random_point(&random, 0.5);
        nodes = format_text("%s, {'mesh': 1, 'scale': [%s, 1], 'translation': [%.2f, %.2f, %.2f]}",
                            nodes, i % 3 ? "0.1, 0.1" : "1, 0.5", 2 * at.x, 2 * at.y, 2 * at.z);
    }
#define VEIL(mode, opacity)                                                                        \
    "{" UNLIT ", 'alphaMode': '" mode                                                              \
    "', 'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, " opacity "]}}"
    Scene scene = load_scene(write_gltf(
        "'nodes': [%s], 'meshes': [{'primitives': [" SQUARE
        ", 'material': 0}]}, {'primitives': [" SQUARE
        ", 'material': 1}]}], 'materials': [" VEIL("BLEND", "0.5") ", " VEIL("MASK", "0") "]",
        nodes));
    assert_in_range(triangle_slots(&scene, BUILDER_SAH), 302 + 1, 600);
    const Shot shot = square_shot(&scene, 16, 256, 1);
    Image image = render_color(&scene, &shot);
    assert_near(image_mean(&image), 0.5, 0.008);
    image_free(&image);
    scene_free(&scene);
}

TEST_MAIN(RUN(beams_among_drifting_spheres_match_the_reference),
          RUN(no_ray_leaves_a_box_of_quads_through_its_edges),
          RUN(a_crowd_of_slivers_is_cut_up_and_matches_the_reference),
          RUN(split_triangles_and_beams_match_the_reference),
          RUN(a_shadow_ray_is_blocked_where_there_is_a_hit),
          RUN(a_blended_triangle_among_split_ones_veils_once))
