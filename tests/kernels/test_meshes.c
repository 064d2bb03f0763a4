// Triangles and instances on the device.
#include "support/files.h"
#include "support/models.h"
#include "support/rendering.h"
#include "support/scenes.h"
#include "support/test.h"

#define WHITE_SKY "'environment': {'type': 'constant', 'color': [1, 1, 1]}"

static const Layout layouts[] = {
    {0},
    {.shares_meshes = true},
    {BUILDER_MEDIAN, PROFILE_GPU, 2, .shares_meshes = true},
    {BUILDER_SAH, PROFILE_GPU, 4, .shares_meshes = true},
    {BUILDER_SAH, PROFILE_CPU, 8, .shares_meshes = true},
};

enum { RAY_COUNT = 20000 };
static Ray rays[RAY_COUNT];

TEST(instances_and_spheres_match_the_reference_ray_by_ray) {
    write_ball_obj("rock.obj", 24, 0.2, false);
    write_ball_obj("pebble.obj", 5, 0, false);
    Random random = {7};
    const char *objects = "{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1}, {'type': 'model', "
                          "'file': 'pebble.obj', 'scale': 20}";
    for (int i = 0; i < 40; i++) {
        const Vec3 s = random_point(&random, 1.5);
        const Vec3 r = random_point(&random, 180);
        const Vec3 t = random_point(&random, 5);
        objects = format_text("%s, {'type': 'model', 'file': 'rock.obj', 'scale': [%g, %g, %g], "
                              "'rotate': [%g, %g, %g], 'translate': [%g, %g, %g]}",
                              objects, s.x, s.y, s.z, r.x, r.y, r.z, t.x, t.y, t.z);
    }
    Scene scene = scene_from_json("{'objects': [%s]}", objects);
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rays[i].origin = random_point(&random, 6);
        rays[i].direction = random_point(&random, 2);
    }
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        assert_true(assert_hits_match(&scene, REFERENCE_TREE, layouts[i], rays, RAY_COUNT).hits >
                    RAY_COUNT * 99 / 100);
    scene_free(&scene);
}

// The rays aim exactly at vertices and at points of edges.
TEST(no_ray_escapes_a_closed_mesh) {
    write_ball_obj("rock.obj", 40, 0.1, false);
    Scene scene =
        scene_from_json("{'objects': [{'type': 'model', 'file': 'rock.obj', 'rotate': [10, 20, "
                        "30], 'scale': [1, 2, -1]},"
                        "{'type': 'model', 'file': 'rock.obj', 'translate': [9, 0, 0]}]}");
    Random random = {8};
    for (size_t i = 0; i < RAY_COUNT; i++) {
        Vec3 corners[3];
        instance_triangle(&scene, &scene.instances.items[i % 2], random_bits(&random) % 3200,
                          corners);
        const Vec3 target = vec3_step(corners[0], vec3_sub(corners[1], corners[0]),
                                      i % 4 < 2 ? 0 : random_unit(&random));
        rays[i].origin =
            vec3_add(vec3(i % 2 ? 9 : 0, 0, 0), random_point(&random, i % 3 ? 0.4 : 0));
        rays[i].direction = vec3_sub(target, rays[i].origin);
    }
    for (size_t l = 0; l < COUNT_OF(layouts); l++) {
        RayHit *hits = device_hits(&scene, layouts[l], rays, RAY_COUNT, NULL);
        for (size_t i = 0; i < RAY_COUNT; i++)
            assert_int_equal(hits[i].id, 1 + i % 2);
        free(hits);
    }
    scene_free(&scene);
}

// Not the backs of a rock: at a ridge, the front beyond it wins a near tie.
TEST(no_light_leaks_into_a_closed_mesh) {
    for (int is_cave = 0; is_cave < 2; is_cave++) {
        write_ball_obj("rock.obj", is_cave ? -12 : 12, 0.1 * is_cave, false);
        Scene scene = scene_from_json(
            "{'camera': {'from': [0, 0, 0], 'at': [1, 1, 1], 'fov': 120}, 'objects': [{'type': "
            "'model', 'file': 'rock.obj', 'material': {'type': 'diffuse', 'color': [1, 1, 1]}}]}");
        const Shot shot = shot_of(&scene, 64, 64, 16);
        Image image = render_color(&scene, &shot);
        assert_all_near(&image, 0, 0);
        image_free(&image);
        scene_free(&scene);
    }
}

// Pixel centres lie on the seam at x = 0 and on each diagonal. The boxes are flat, and far away.
TEST(no_pixel_falls_through_a_seam) {
    write_text("wall.obj", "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0\nv 1 0 0\nv "
                           "0 0 0\nf 1 2 3 4\nf 2 5 7 8\nf 8 7 6 3\n");
    for (int z = 0; z <= 1000000; z += 1000000) {
        Scene scene = scene_from_json("{'camera': {'from': [0, 0, %d], 'at': [0, 0, %d], 'height': "
                                      "2}, 'objects': [{'type': 'model', "
                                      "'file': 'wall.obj', 'translate': [0, 0, %d]}]}",
                                      z + 2, z, z);
        Shot shot = shot_of(&scene, 33, 33, 1);
        shot.settings.passes |= 1 << CLTRACE_PASS_ID;
        for (size_t l = 0; l < 3; l += 2) {
            Rendering result = render_with(&scene, &shot, layouts[l]);
            assert_all_near(&result.depth, 2, 1e-6);
            rendering_free(&result);
        }
        scene_free(&scene);
    }
}

TEST(a_model_far_from_the_origin_looks_the_same) {
    Image images[2];
    for (int far = 0; far < 2; far++) {
        const char *text = "";
        for (int i = 0; i < 8; i++)
            text = format_text("%sv %.1f %.1f %.1f\n", text, far * 5e5 + 0.1 * (i & 1),
                               far * 5e6 + 0.05 * (i & 2), 0.025 * (i & 4));
        Scene scene = load_scene(write_text(
            "cube.obj",
            format_text("%sf 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n",
                        text)));
        const Shot shot = shot_of(&scene, 32, 32, 16);
        images[far] = render_color(&scene, &shot);
        scene_free(&scene);
    }
    assert_same_picture(&images[0], &images[1]);
    image_free(&images[0]);
    image_free(&images[1]);
}

// The reference places each triangle itself. Two mirrors cancel.
TEST(mirrored_and_emitting_meshes_match_the_reference) {
    write_ball_obj("rock.obj", 6, 0.2, false);
    write_ball_obj("glow.obj", 6, 0, false);
    Scene scene = scene_from_json(
        "{'camera': {'from': [0, 2, 9], 'at': [0, 0, 0]}, 'materials': {'lamp': {'type': 'light', "
        "'emission': [4, 3, 2]}}, "
        "'environment': {'type': 'constant', 'color': [0.1, 0.1, 0.1]}, 'objects': ["
        "{'type': 'plane', 'point': [0, -1.3, 0], 'normal': [0, 1, 0]},"
        "{'type': 'model', 'file': 'rock.obj', 'scale': [-1, 1, 1], 'translate': [-2.4, 0, 0], "
        "'material': {'type': 'glass'}},"
        "{'type': 'model', 'file': 'rock.obj', 'scale': [-1, -0.6, 1], 'translate': [2.4, 0, 0], "
        "'material': {'type': 'glass'}},"
        "{'type': 'model', 'file': 'rock.obj', 'scale': [1, 1, -0.5], 'material': {'type': "
        "'diffuse'}},"
        "{'type': 'model', 'file': 'glow.obj', 'scale': [-2, 1, 1], 'translate': [0, 2.5, 0], "
        "'material': 'lamp'}]}");
    const Shot shot = shot_of(&scene, 32, 24, 128);
    Series expected = reference_series(&scene, &shot);
    for (size_t l = 0; l < 3; l++) {
        Series tested = device_series(&scene, &shot, layouts[l]);
        assert_series_agree(&tested, &expected);
        series_free(&tested);
    }
    series_free(&expected);
    scene_free(&scene);
}

TEST(a_thousand_instances_cost_one_mesh) {
    write_ball_obj("rock.obj", 100, 0.1, false);
    uint64_t bytes[2];
    for (int many = 0; many < 2; many++) {
        Scene scene = scene_from_json("{'objects': [{'type': 'model', 'file': 'rock.obj'}]}");
        Instance copy = scene.instances.items[0];
        for (int i = 1; many && i < 1000; i++) {
            copy.transform.shift.x = 3 * i;
            assert_ok(scene_add_instance(&scene, copy, "a copy", &test_error));
        }
        const Shot shot = shot_of(&scene, 1, 1, 1);
        Rendering result = render_with(&scene, &shot, (Layout){0});
        bytes[many] = result.device_bytes;
        rendering_free(&result);
        scene_free(&scene);
    }
    assert_in_range(bytes[1] - bytes[0], 1, 300 * 1000);
}

TEST(smooth_normals_leave_no_black_rim) {
    write_ball_obj("ball.obj", 10, 0, true);
    const char *materials[] = {"'metal'", "'diffuse', 'color': [1, 1, 1]", "'glass'"};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Scene scene = scene_from_json(
            "{" WHITE_SKY
            ", 'objects': [{'type': 'model', 'file': 'ball.obj', 'material': {'type': %s}}]}",
            materials[i]);
        Shot shot = shot_of(&scene, 64, 64, 256);
        shot.settings.max_depth = 1000;
        Image image = render_color(&scene, &shot);
        assert_all_near(&image, 1, i < 2 ? 0.02 : 0.1);
        assert_near(image_mean(&image), 1, 0.02);
        image_free(&image);
        scene_free(&scene);
    }
}

TEST(the_picture_does_not_depend_on_the_tier_of_the_kernels) {
    Scene scene = load_scene(write_ball_obj("rock.obj", 12, 0.2, true));
    for (int has_lamp = 0; has_lamp < 2; has_lamp++) {
        const Lamp sun = {LAMP_SUN, .direction = vec3(0, 1, 0), .color = vec3_all(2)};
        assert_ok(!has_lamp || ARRAY_PUSH(&scene.lamps, sun, &test_error));
        const Shot shot = shot_of(&scene, 48, 48, 16);
        Rendering plain = render_with(&scene, &shot, (Layout){0});
        Rendering full = render_with(&scene, &shot, (Layout){.tier = TIER_FULL});
        assert_same_picture(&plain.color, &full.color);
        rendering_free(&plain);
        rendering_free(&full);
    }
    scene_free(&scene);
}

TEST_MAIN(RUN(the_picture_does_not_depend_on_the_tier_of_the_kernels),
          RUN(instances_and_spheres_match_the_reference_ray_by_ray),
          RUN(no_ray_escapes_a_closed_mesh), RUN(no_light_leaks_into_a_closed_mesh),
          RUN(no_pixel_falls_through_a_seam), RUN(a_model_far_from_the_origin_looks_the_same),
          RUN(mirrored_and_emitting_meshes_match_the_reference),
          RUN(a_thousand_instances_cost_one_mesh), RUN(smooth_normals_leave_no_black_rim))
