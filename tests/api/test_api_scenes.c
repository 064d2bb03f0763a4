// Scenes built from arrays, a renderer that is kept, and the caller's own rays.
#include "api/renderer.h"
#include "support/api.h"
#include "support/files.h"

static cltrace_device *device;

static void open_device(void) {
    if (!device)
        assert_api_ok(cltrace_device_open(test_device_selector(), &device, &error));
}

// Two spheres with the ids 1 and 2, two copies of a triangle, and a plane.
static cltrace_scene *built_scene(void) {
    static const struct {
        float center[3], radius;
    } balls[] = {{{-1, 1, 0}, 1}, {{2, 0.5F, 0}, 0.5F}};
    static const double corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    static const double places[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1,
                                    2, 0, 0, 1, 0, 2, 0, 1, 0, 0, 2, -1};
    cltrace_scene *scene = NULL;
    cltrace_material red = cltrace_default_material(CLTRACE_DIFFUSE);
    red.color[1] = red.color[2] = 0.125;
    cltrace_spheres spheres = {2,
                               {balls->center, CLTRACE_FLOAT, sizeof *balls},
                               {&balls->radius, CLTRACE_FLOAT, sizeof *balls}};
    const cltrace_mesh mesh = {
        3, 1, {corners, CLTRACE_DOUBLE}, .transforms = places, .transform_count = 2};
    const cltrace_light sun = {CLTRACE_SUN, .direction = {1, 2, 1}, .color = {3, 3, 3}, .angle = 5};
    assert_api_ok(cltrace_scene_create(&scene, &error));
    assert_api_ok(cltrace_scene_add_material(scene, &red, &spheres.material, &error));
    assert_api_ok(cltrace_scene_add_spheres(scene, &spheres, &error));
    assert_api_ok(cltrace_scene_add_mesh(scene, &mesh, &error));
    assert_api_ok(
        cltrace_scene_add_plane(scene, (double[]){0, 0, 0}, (double[]){0, 2, 0}, 0, &error));
    assert_api_ok(cltrace_scene_add_light(scene, &sun, &error));
    return scene;
}

TEST(arrays_give_the_picture_of_a_scene_file) {
    write_text("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const char *path = write_json(
        "a.json", "{'materials': {'red': {'type': 'diffuse', 'color': [0.5, 0.125, 0.125]}, "
                  "'grey': {'type': 'diffuse'}},"
                  "'lights': [{'type': 'sun', 'direction': [1, 2, 1], 'irradiance': [3, 3, 3], "
                  "'angle': 5}], 'objects': ["
                  "{'type': 'sphere', 'center': [-1, 1, 0], 'radius': 1, 'material': 'red'},"
                  "{'type': 'sphere', 'center': [2, 0.5, 0], 'radius': 0.5, 'material': 'red'},"
                  "{'type': 'model', 'file': 't.obj', 'translate': [0, 0, 1], 'material': 'grey'},"
                  "{'type': 'model', 'file': 't.obj', 'scale': 2, 'translate': [1, 1, -1], "
                  "'material': 'grey'},"
                  "{'type': 'plane', 'point': [0, 0, 0], 'normal': [0, 1, 0]}]}");
    open_device();
    cltrace_scene *scenes[2] = {built_scene()};
    cltrace_image *images[2] = {NULL};
    assert_api_ok(cltrace_scene_load(path, NULL, &scenes[1], &error));
    cltrace_settings settings = small_settings(16);
    settings.passes = 1 << CLTRACE_PASS_ID;
    for (int i = 0; i < 2; i++)
        assert_api_ok(cltrace_render(device, scenes[i], &settings, &images[i], &error));
    for (cltrace_pass pass = CLTRACE_PASS_COLOR; pass <= CLTRACE_PASS_ID; pass += 2) {
        const Image built = pass_of(images[0], pass);
        const Image loaded = pass_of(images[1], pass);
        assert_same_picture(&built, &loaded);
    }
    for (int i = 0; i < 2; i++) {
        cltrace_image_free(images[i]);
        cltrace_scene_free(scenes[i]);
    }
}

TEST(a_moved_camera_keeps_the_tree_and_a_changed_scene_does_not) {
    open_device();
    cltrace_scene *scene = built_scene();
    cltrace_renderer *renderer = NULL;
    cltrace_image *images[4] = {NULL};
    cltrace_settings settings = small_settings(16);
    assert_api_ok(cltrace_renderer_create(device, scene, &renderer, &error));
    assert_api_ok(cltrace_renderer_render(renderer, &settings, &images[0], &error));
    renderer->packed->tree_depth = 99; // packing again would reset it
    settings.view = CLTRACE_VIEW_ISO;
    assert_api_ok(cltrace_renderer_render(renderer, &settings, &images[1], &error));
    assert_int_equal(renderer->packed->tree_depth, 99);
    assert_api_ok(cltrace_render(device, scene, &settings, &images[2], &error));
    const Image moved = pass_of(images[1], CLTRACE_PASS_COLOR);
    const Image fresh = pass_of(images[2], CLTRACE_PASS_COLOR);
    assert_same_picture(&moved, &fresh);

    assert_api_ok(cltrace_scene_set_sky(scene, (double[]){1, 1, 1}, (double[]){1, 1, 1}, &error));
    assert_api_ok(cltrace_renderer_render(renderer, &settings, &images[3], &error));
    const Image brighter = pass_of(images[3], CLTRACE_PASS_COLOR);
    assert_true(image_mean(&brighter) > image_mean(&moved) + 0.3);
    for (size_t i = 0; i < COUNT_OF(images); i++)
        cltrace_image_free(images[i]);
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
}

TEST(the_callers_rays_find_their_hits) {
    open_device();
    cltrace_scene *scene = built_scene();
    cltrace_renderer *renderer = NULL;
    assert_api_ok(cltrace_renderer_create(device, scene, &renderer, &error));
    cltrace_ray rays[] = {
        {{-1, 1, 5}, {0, 0, -2}},       {{2, 0.5, 5}, {0, 0, -1e-20}},
        {{0.25, 0.25, 5}, {0, 0, -1}},  {{1.5, 1.5, 5}, {0, 0, -1}, 7},
        {{1.5, 1.5, 5}, {0, 0, -4}, 1}, {{9, 3, 0}, {0, -1, 0}},
        {{9, 3, 0}, {0, 1, 0}},
    };
    const cltrace_hit expected[] = {{2, 1}, {4.5e20, 2}, {4, 3}, {6, 4}, {0, 0}, {3, 5}, {0, 0}};
    cltrace_hit hits[COUNT_OF(rays)];
    for (cltrace_query query = CLTRACE_CLOSEST_HIT; query <= CLTRACE_ANY_HIT; query++) {
        assert_api_ok(cltrace_renderer_trace(renderer, rays, COUNT_OF(rays), query, hits, &error));
        for (size_t i = 0; i < COUNT_OF(rays); i++) {
            assert_int_equal(hits[i].id, query ? expected[i].id != 0 : expected[i].id);
            assert_near(hits[i].distance, query ? 0 : expected[i].distance,
                        1e-5 * expected[i].distance);
        }
    }
    rays[2].direction[2] = 0;
    assert_int_equal(cltrace_renderer_trace(renderer, rays, 3, CLTRACE_ANY_HIT, hits, &error),
                     CLTRACE_BAD_ARGUMENT);
    assert_contains(error.message, "ray 2 has no direction");
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
}

#define assert_refused(call, text)                                                                 \
    assert_int_equal(call, CLTRACE_BAD_ARGUMENT);                                                  \
    assert_contains(error.message, text)

TEST(wrong_arrays_are_refused_and_change_nothing) {
    cltrace_scene *scene = built_scene();
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, NAN, 0};
    const cltrace_array array = {numbers};
    const uint32_t indices[] = {0, 1, 2};
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){3, array, .radius = 1}, &error),
        "sphere 2");
    assert_refused(cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, array}, &error),
                   "radius above 0");
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, {numbers, .stride = 8}}, &error),
        "stride");
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, array, .material = 2}, &error),
        "no material 2");
    assert_refused(
        cltrace_scene_add_spheres(
            scene, &(cltrace_spheres){1, array, .radius = 1, .colors = {numbers + 6}}, &error),
        "colour 0");
    assert_refused(
        cltrace_scene_add_mesh(scene, &(cltrace_mesh){2, 1, array, .indices = indices}, &error),
        "uses vertex 2");
    assert_refused(cltrace_scene_add_mesh(scene, &(cltrace_mesh){3, 1, array}, &error),
                   "not a number");
    assert_refused(cltrace_scene_add_light(scene, &(cltrace_light){CLTRACE_SUN}, &error),
                   "direction");
    assert_refused(cltrace_scene_set_sky(scene, (double[]){0, NAN, 0}, (double[]){0, 0, 0}, &error),
                   "sky's colour");
    assert_refused(cltrace_scene_add_material(scene, &(cltrace_material){CLTRACE_GLASS},
                                              &(uint32_t){0}, &error),
                   "refraction");
    assert_int_equal(scene_sphere_count(&scene->scene), 2);
    assert_int_equal(scene_triangle_count(&scene->scene), 2);
    assert_int_equal(scene->last_id, 5);
    cltrace_scene_free(scene);
}

TEST_MAIN(RUN(arrays_give_the_picture_of_a_scene_file),
          RUN(a_moved_camera_keeps_the_tree_and_a_changed_scene_does_not),
          RUN(the_callers_rays_find_their_hits), RUN(wrong_arrays_are_refused_and_change_nothing))
