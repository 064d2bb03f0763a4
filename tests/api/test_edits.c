// A renderer that is kept redoes only what has changed, and its pixels do not show its history.
#include "base/random.h"
#include "render/renderer.h"
#include "support/api.h"
#include "support/files.h"

enum { BALLS = 1500, STICKS = 300, TRIANGLES = 400, COPIES = 300, MATERIALS = 5 };
enum { CLOUD, RODS, SHARDS, GROUND, FIRST_COPY, OBJECT_COUNT };

typedef struct {
    Random random;
    cltrace_scene *scene;
    cltrace_renderer *renderer;
    cltrace_settings settings;
    uint32_t objects[OBJECT_COUNT], extra;
    float points[BALLS][3];
} Playground;

static void shake(Playground *play, double reach) {
    for (size_t i = 0; i < 3 * (size_t)BALLS; i++)
        play->points[i / 3][i % 3] += (float)random_between(&play->random, -reach, reach);
}

// Small triangles, one at each of the first points.
static cltrace_mesh shards(const Playground *play, float corners[3 * TRIANGLES][3],
                           uint32_t material) {
    for (size_t i = 0; i < 9 * (size_t)TRIANGLES; i++)
        corners[i / 3][i % 3] = play->points[i / 9][(i + 1) % 3] + (i / 3 % 3 == i % 3 ? 0.8F : 0);
    return (cltrace_mesh){3UL * TRIANGLES,
                          TRIANGLES,
                          {corners},
                          .material = material,
                          .uvs = {corners, .stride = 12}};
}

static cltrace_cylinders rods(const Playground *play, float ends[STICKS][3]) {
    for (size_t i = 0; i < 3 * (size_t)STICKS; i++)
        ends[i / 3][i % 3] = play->points[i / 3][i % 3] + 0.3F;
    return (cltrace_cylinders){STICKS, {play->points}, {ends}, .radius = 0.05, 2};
}

static void play_start(Playground *play, cltrace_device *device, uint64_t seed) {
    *play = (Playground){{seed}, .settings = small_settings(4)};
    play->settings.passes = 1 << CLTRACE_PASS_ID;
    play->settings.max_depth = 5;
    shake(play, 4);
    assert_api_ok(cltrace_scene_create(&play->scene, &error));
    cltrace_scene *scene = play->scene;
    for (int i = 1; i < MATERIALS; i++) {
        const cltrace_material usual = cltrace_default_material(CLTRACE_DIFFUSE);
        assert_api_ok(cltrace_scene_add_material(scene, &usual, &(uint32_t){0}, &error));
    }
    float corners[3 * TRIANGLES][3];
    double places[COPIES][12] = {0};
    for (size_t i = 0; i < 3 * (size_t)COPIES; i++) {
        places[i / 3][i % 3 * 5] = 0.1;
        places[i / 3][i % 3 * 4 + 3] = play->points[BALLS - 1 - i / 3][i % 3];
    }
    const cltrace_cylinders sticks = rods(play, corners);
    assert_api_ok(cltrace_scene_add_spheres(
                      scene,
                      &(cltrace_spheres){BALLS, {play->points}, .radius = 0.12, .material = 1},
                      &error) ||
                  cltrace_scene_add_cylinders(scene, &sticks, &error));
    cltrace_mesh mesh = shards(play, corners, 3);
    assert_api_ok(
        cltrace_scene_add_mesh(scene, &mesh, &error) ||
        cltrace_scene_add_spheres(
            scene, &(cltrace_spheres){1, {(float[]){0, -105, 0}}, .radius = 100}, &error));
    mesh.transforms = places[0];
    mesh.transform_count = COPIES;
    mesh.material = 4;
    const cltrace_light lamp = {CLTRACE_POINT, {0, 9, 0}, .color = {50, 50, 50}};
    assert_api_ok(cltrace_scene_add_mesh(scene, &mesh, &error) ||
                  cltrace_scene_add_light(scene, &lamp, &error) ||
                  cltrace_renderer_create(device, scene, &play->renderer, &error));
    const uint32_t ids[] = {BALLS, BALLS + 1, BALLS + STICKS + 1, BALLS + STICKS + 2,
                            BALLS + STICKS + 3};
    memcpy(play->objects, ids, sizeof ids);
    assert_int_equal(cltrace_scene_last_object(scene), ids[FIRST_COPY]);
    vec3_save(play->settings.from, vec3(2, 3, 15));
    vec3_save(play->settings.at, vec3_all(0));
    play->settings.env = CLTRACE_ENV_STUDIO;
}

// No edit touches these, so that most frames have photons, and few kernels are compiled.
static void add_lit_marble(cltrace_scene *scene) {
    const cltrace_material glass = cltrace_default_material(CLTRACE_GLASS);
    cltrace_spheres marble = {1, {(float[]){1, 2, 6}}, .radius = 1};
    const cltrace_light lamp = {CLTRACE_POINT, {4, 5, 9}, .color = {30, 30, 30}};
    assert_api_ok(cltrace_scene_add_material(scene, &glass, &marble.material, &error) ||
                  cltrace_scene_add_spheres(scene, &marble, &error) ||
                  cltrace_scene_add_light(scene, &lamp, &error));
}

static void play_end(Playground *play) {
    cltrace_renderer_free(play->renderer);
    cltrace_scene_free(play->scene);
}

static void assert_as_fresh(const Playground *play) {
    cltrace_image *kept = NULL;
    assert_api_ok(cltrace_renderer_render(play->renderer, &play->settings, &kept, &error));
    cltrace_image *fresh = api_render(play->scene, &play->settings);
    assert_same_passes(kept, fresh);
    cltrace_image_free(kept);
    cltrace_image_free(fresh);
}

static uint32_t any_of(Playground *play, uint32_t count) {
    return (uint32_t)(random_bits(&play->random) % count);
}

static cltrace_status change_material(Playground *play) {
    cltrace_material material =
        cltrace_default_material((cltrace_material_type)any_of(play, CLTRACE_PBR + 1));
    material.color[1] = random_unit(&play->random);
    material.emission[0] = any_of(play, 2);
    material.opacity = any_of(play, 3) ? 1 : 0.6;
    const cltrace_texture stripes = {(uint8_t[]){9, 250, (uint8_t)any_of(play, 256)}, 3, 1, 1};
    const uint32_t index = any_of(play, MATERIALS);
    return any_of(play, 4) ? cltrace_scene_set_material(play->scene, index, &material, &error)
                           : cltrace_scene_set_texture(play->scene, index,
                                                       any_of(play, 2) ? "color" : "opacity",
                                                       any_of(play, 3) ? &stripes : NULL, &error);
}

static cltrace_status add_or_remove(Playground *play) {
    const uint32_t old = play->extra;
    const cltrace_array points = {play->points[any_of(play, 99)]};
    const cltrace_array edges[] = {{play->points[100]}, {play->points[200]}};
    play->extra = old ? 0 : play->scene->last_id + 1;
    if (old)
        return cltrace_scene_remove_object(play->scene, old, &error);
    switch (any_of(play, 4)) {
    case 0:
        return cltrace_scene_add_quads(play->scene,
                                       &(cltrace_quads){2, points, edges[0], edges[1], 2}, &error);
    case 1:
        return cltrace_scene_add_spheres(
            play->scene,
            &(cltrace_spheres){3, points, .radius = 1, .opacities = {(float[]){0.2F, 0.5F, 1}}},
            &error);
    case 2:
        return cltrace_scene_add_mesh(play->scene, &(cltrace_mesh){6, 2, points, .material = 1},
                                      &error);
    default:
        return cltrace_scene_add_plane(play->scene, (double[]){0, 0, -5}, (double[]){0, 0, 1}, 3,
                                       &error);
    }
}

static cltrace_status edit_at_random(Playground *play) {
    cltrace_scene *scene = play->scene;
    const uint32_t object = play->objects[any_of(play, OBJECT_COUNT)];
    const double angle = random_between(&play->random, 0, any_of(play, 2) ? 0.01 : 3);
    const double pose[] = {cos(angle), 0, sin(angle),  angle, 0,          1,
                           0,          0, -sin(angle), 0,     cos(angle), 0};
    const cltrace_light lamp = {
        (cltrace_light_type)any_of(play, 3), {angle, 8, 0}, {0, 1, 1}, {5, 5, 5}, 90};
    float corners[3 * TRIANGLES][3];
    shake(play, angle / 3);
    switch (any_of(play, 11)) {
    case 0:
        return cltrace_scene_set_spheres(scene, 1, &(cltrace_spheres){BALLS, {play->points}},
                                         &error);
    case 1: {
        const cltrace_cylinders sticks = rods(play, corners);
        return cltrace_scene_set_cylinders(scene, play->objects[RODS], &sticks, &error);
    }
    case 2: {
        const cltrace_mesh mesh = shards(play, corners, 0);
        return cltrace_scene_set_mesh(scene, play->objects[any_of(play, 2) ? SHARDS : FIRST_COPY],
                                      &mesh, &error);
    }
    case 3:
    case 4:
        return cltrace_scene_move_object(scene, object, pose, &error);
    case 5:
        return cltrace_scene_set_object_material(scene, object, any_of(play, MATERIALS), &error);
    case 6:
        return change_material(play);
    case 7:
        return add_or_remove(play);
    case 8:
        return cltrace_scene_set_light(scene, 0, &lamp, &error) ||
               cltrace_scene_set_environment_map(scene, (cltrace_array){play->points}, 8, 4,
                                                 &error);
    case 9:
        play->settings.env = any_of(play, 2) ? CLTRACE_ENV_STUDIO : CLTRACE_ENV_DEFAULT;
        play->settings.env_rotate = 99 * angle;
        play->settings.transparent = any_of(play, 2);
        return CLTRACE_OK;
    default:
        play->settings.turn = 99 * angle;
        play->settings.fov = any_of(play, 3) ? 35 : 1e-4;
        return CLTRACE_OK;
    }
}

TEST(random_edits_give_the_pixels_of_a_fresh_renderer) {
    static Playground play;
    cltrace_device *pair = NULL;
    assert_api_ok(cltrace_device_open(
        format_text("%s,%s", test_device_selector(), test_device_selector()), &pair, &error));
    for (uint64_t seed = 0; seed < 3; seed++) {
        play_start(&play, seed == 1 ? pair : api_device(), seed);
        add_lit_marble(play.scene);
        play.settings.profile = seed == 2 ? CLTRACE_PROFILE_GPU : CLTRACE_PROFILE_AUTO;
        play.settings.compressed_nodes = seed == 2;
        for (int turn = 0; turn < 80; turn++) {
            for (uint32_t count = 1 + any_of(&play, 2); count > 0; count--)
                assert_api_ok(edit_at_random(&play));
            assert_as_fresh(&play);
        }
        const DeviceScene *packed = play.renderer->packed;
        assert_true(packed->refits > 10 && packed->builds > 10);
        // The second device copies the first one's trees.
        assert_int_equal(packed[1].builds, 0);
        play_end(&play);
    }
    cltrace_device_close(pair);
}

static void assert_work(Playground *play, uint64_t builds, uint64_t refits) {
    DeviceScene *packed = play->renderer->packed;
    packed->builds = packed->refits = 0;
    assert_api_ok(cltrace_renderer_prepare(play->renderer, &play->settings, &error));
    assert_int_equal(packed->builds, builds);
    assert_int_equal(packed->refits, refits);
}

TEST(a_change_touches_only_its_own_trees) {
    static Playground play;
    play_start(&play, api_device(), 7);
    cltrace_scene *scene = play.scene;
    assert_work(&play, SHAPE_COUNT, 0);
    play.settings.turn = 140;
    play.settings.env = CLTRACE_ENV_DEFAULT;
    cltrace_material glow = cltrace_default_material(CLTRACE_LIGHT);
    glow.emission[0] = 1;
    assert_api_ok(cltrace_scene_set_sky(scene, (double[]){1, 1, 1}, (double[]){0, 1, 1}, &error) ||
                  cltrace_scene_remove_light(scene, 0, &error) ||
                  cltrace_scene_set_material(scene, 1, &glow, &error));
    assert_work(&play, 0, 0);
    const double nudge[] = {1, 0, 0, 0.01, 0, 1, 0, 0, 0, 0, 1, 0};
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        assert_api_ok(cltrace_scene_move_object(scene, play.objects[i], nudge, &error));
        assert_work(&play, 0, i == SHARDS ? 2 : 1);
    }
    assert_api_ok(cltrace_scene_remove_object(scene, play.objects[GROUND], &error));
    assert_work(&play, 1, 0);
    for (size_t i = 0; i < BALLS / 2; i += 2)
        memcpy(play.points[i], play.points[BALLS - 1 - i], sizeof *play.points);
    assert_api_ok(
        cltrace_scene_set_spheres(scene, 1, &(cltrace_spheres){BALLS, {play.points}}, &error));
    assert_work(&play, 1, 1);
    play_end(&play);
}

TEST(a_second_view_far_from_the_first_is_sharp) {
    static Playground play = {0};
    play.settings = small_settings(4);
    play.settings.passes = 1 << CLTRACE_PASS_ID | 1 << CLTRACE_PASS_DEPTH;
    const double centers[] = {0, 0, 0, 1e7 + 0.3, 0, 0, 0, 3, 0};
    assert_api_ok(
        cltrace_scene_create(&play.scene, &error) ||
        cltrace_scene_add_spheres(
            play.scene, &(cltrace_spheres){3, {centers, CLTRACE_DOUBLE}, .radius = 0.2}, &error) ||
        cltrace_renderer_create(api_device(), play.scene, &play.renderer, &error));
    cltrace_image *images[2] = {NULL};
    for (size_t i = 0; i < 2; i++) {
        vec3_save(play.settings.at, vec3_load(centers + 3 * i));
        vec3_save(play.settings.from, vec3_add(vec3_load(centers + 3 * i), vec3(0.3, 0, 1)));
        assert_api_ok(cltrace_renderer_render(play.renderer, &play.settings, &images[i], &error));
        assert_as_fresh(&play);
    }
    const Image near = pass_of(images[0], CLTRACE_PASS_DEPTH);
    const Image far = pass_of(images[1], CLTRACE_PASS_DEPTH);
    assert_same_picture(&near, &far);
    cltrace_image_free(images[0]);
    cltrace_image_free(images[1]);
    play_end(&play);
}

// Returns their number.
static int step_to_the_end(const Playground *play) {
    const cltrace_image *image = NULL;
    int count = 0;
    do {
        assert_api_ok(cltrace_renderer_step(play->renderer, &play->settings, 0, &image, &error));
        assert_true(cltrace_image_is_whole(image) && ++count < 10000);
    } while (!cltrace_image_stats(image).is_finished);
    cltrace_image *whole = api_render(play->scene, &play->settings);
    assert_same_passes(image, whole);
    cltrace_image_free(whole);
    return count;
}

TEST(steps_end_in_the_pixels_of_one_render) {
    static Playground play;
    play_start(&play, api_device(), 8);
    add_lit_marble(play.scene);
    play.settings.samples = 64;
    assert_true(step_to_the_end(&play) > 1);
    play.settings.samples = 96;
    step_to_the_end(&play);
    play.settings.exposure = 1;
    assert_int_equal(step_to_the_end(&play), 1);
    assert_api_ok(cltrace_scene_remove_object(play.scene, play.objects[GROUND], &error));
    assert_true(step_to_the_end(&play) > 1);
    play.settings.noise = 0.1;
    memcpy(play.settings.crop, (uint32_t[]){3, 2, 30, 20}, sizeof play.settings.crop);
    step_to_the_end(&play);

    uint8_t bytes[30 * 20 * 3];
    size_t size = 0;
    const cltrace_image *image = &play.renderer->shown;
    assert_refused(cltrace_image_bytes(image, bytes, sizeof bytes - 1, &error), "needs 1800 bytes");
    assert_api_ok(cltrace_image_bytes(image, bytes, sizeof bytes, &error) ||
                  cltrace_image_write(image, CLTRACE_PASS_COLOR, scratch_path("a.ppm"), &error));
    const char *file = read_file(scratch_path("a.ppm"), &size);
    assert_memory_equal(bytes, file + size - sizeof bytes, sizeof bytes);
    play_end(&play);
}

TEST(an_object_is_moved_from_where_it_was_added) {
    cltrace_scene *scene = NULL;
    assert_api_ok(cltrace_scene_load(
        write_json("a.json", "{'objects': [{'type': 'sphere', 'center': [1, 0, 0], 'radius': 1}, "
                             "{'type': 'sphere', 'center': [0, 9, 0], 'radius': 1}]}"),
        NULL, &scene, &error));
    assert_api_ok(cltrace_scene_remove_object(scene, 2, &error) ||
                  cltrace_scene_move_object(
                      scene, 1, (double[]){3, 0, 0, 7, 0, 3, 0, 0, 0, 0, 3, 0}, &error) ||
                  cltrace_scene_move_object(
                      scene, 1, (double[]){0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 5}, &error));
    const cltrace_scene_info info = cltrace_scene_describe(scene);
    assert_near(vec3_distance(vec3_load(info.bounds[0]), vec3(-2, 0, 3)) +
                    vec3_distance(vec3_load(info.bounds[1]), vec3(2, 4, 7)),
                0, 1e-12);
    assert_refused(cltrace_scene_name_object(scene, 2, "gone", &error), "no object 2");
    cltrace_scene_free(scene);
}

TEST_MAIN(RUN(random_edits_give_the_pixels_of_a_fresh_renderer),
          RUN(a_change_touches_only_its_own_trees), RUN(a_second_view_far_from_the_first_is_sharp),
          RUN(steps_end_in_the_pixels_of_one_render),
          RUN(an_object_is_moved_from_where_it_was_added))
