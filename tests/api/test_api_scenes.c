// Scenes built from arrays and the caller's own rays.
#include "support/api.h"
#include "support/files.h"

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
    cltrace_scene *scenes[2] = {built_scene()};
    cltrace_image *images[2] = {NULL};
    assert_api_ok(cltrace_scene_load(path, NULL, &scenes[1], &error));
    cltrace_settings settings = small_settings(16);
    settings.passes = 1 << CLTRACE_PASS_ID;
    for (int i = 0; i < 2; i++)
        assert_api_ok(cltrace_render(api_device(), scenes[i], &settings, &images[i], &error));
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

TEST(a_hit_tells_its_primitive_normal_and_coordinates) {
    static const float corners[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0};
    static const float uvs[] = {0, 0, 4, 0, 4, 8, 0, 8};
    static const double places[] = {1,  0, 0, 10, 0, 1, 0, 0, 0, 0, 1, 0,
                                    -1, 0, 0, 20, 0, 1, 0, 0, 0, 0, 1, 0};
    const cltrace_mesh mesh = {
        4, 2, {corners}, .indices = (uint32_t[]){0, 1, 2, 0, 2, 3}, .transforms = places, 2, {uvs}};
    const cltrace_quads quad = {
        1, {(float[]){30, 0, 0}}, {(float[]){4, 0, 0}}, {(float[]){0, 2, 0}}};
    cltrace_scene *scene = built_scene();
    cltrace_renderer *renderer = NULL;
    assert_api_ok(cltrace_scene_add_mesh(scene, &mesh, &error) ||
                  cltrace_scene_add_quads(scene, &quad, &error) ||
                  cltrace_renderer_create(api_device(), scene, &renderer, &error));
    const cltrace_ray rays[] = {{{10.5, 1.5, 5}, {0, 0, -1}},
                                {{19.5, 1.5, -5}, {0, 0, 2}},
                                {{31, 1.5, 5}, {0, 0, -1}},
                                {{33, 0.5, 5}, {0, 0, -1}},
                                {{2, 5, 0}, {0, -1, 0}},
                                {{-1, 1, 5}, {0, 0, -2}, .start = 2.5},
                                {{-1, 1, 5}, {0, 0, -2}, 2.9, .start = 2.5}};
    const cltrace_hit expected[] = {{5, 6, 1, {0, 0, 1}, {0.25F, 0.5F}, {1, 6}},
                                    {2.5, 7, 1, {0, 0, -1}, {0.25F, 0.5F}, {1, 6}},
                                    {5, 8, 0, {0, 0, 1}, {0.25F, 0.75F}, {0.25F, 0.75F}},
                                    {5, 8, 0, {0, 0, 1}, {0.75F, 0.25F}, {0.75F, 0.25F}},
                                    {4, 2, 1, {0, 1, 0}},
                                    {3, 1, 0, {0, 0, 1}},
                                    {0}};
    cltrace_hit hits[COUNT_OF(rays)];
    assert_api_ok(
        cltrace_renderer_trace(renderer, rays, COUNT_OF(rays), CLTRACE_CLOSEST_HIT, hits, &error));
    for (size_t i = 0; i < COUNT_OF(rays); i++) {
        assert_int_equal(hits[i].id, expected[i].id);
        assert_int_equal(hits[i].primitive, expected[i].primitive);
        assert_near(hits[i].distance, expected[i].distance, 1e-4);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(hits[i].normal[axis], expected[i].normal[axis], 1e-4);
            assert_near(hits[i].coordinates[axis % 2], expected[i].coordinates[axis % 2], 1e-4);
            assert_near(hits[i].uv[axis % 2], expected[i].uv[axis % 2], 1e-3);
        }
    }
    float distances[2];
    const cltrace_rays floats = {2,
                                 {(float[]){2, 5, 0, 2, 5, 0}},
                                 {(float[]){0, -1, 0, 0, -1, 0}},
                                 .starts = {(float[]){0, 4.5F}}};
    assert_api_ok(cltrace_renderer_trace_arrays(renderer, &floats, CLTRACE_CLOSEST_HIT,
                                                &(cltrace_hits){{distances}}, &error));
    assert_near(distances[0], 4, 1e-4);
    assert_near(distances[1], 5, 1e-4);
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
}

TEST(bounds_counts_and_the_camera_come_as_values) {
    cltrace_scene *scene = built_scene();
    const cltrace_scene_info info = cltrace_scene_describe(scene);
    assert_true(info.spheres == 2 && info.triangles == 2 && info.planes == 1 && info.lights == 1 &&
                info.materials == 2);
    assert_memory_equal(info.bounds, ((double[]){-2, 0, -1, 3, 3, 1}), sizeof info.bounds);
    cltrace_settings framed = small_settings(4);
    framed.view = CLTRACE_VIEW_ISO;
    framed.turn = 30;
    cltrace_settings placed = framed;
    assert_api_ok(cltrace_scene_resolve(scene, &placed, &error));
    assert_true(placed.fov == 35 && placed.max_depth == 50 && placed.from[1] > placed.at[1]);
    cltrace_image *images[] = {api_render(scene, &framed), api_render(scene, &placed)};
    assert_same_colors(images[0], images[1]);
    cltrace_image_free(images[0]);
    cltrace_image_free(images[1]);
    cltrace_scene_free(scene);
}

// The left and the right half of a unit square under a white sky.
static void assert_halves(const cltrace_scene *scene, double left, double right) {
    cltrace_settings settings = small_settings(1024);
    settings.width = 2;
    settings.height = 1;
    settings.view = CLTRACE_VIEW_FRONT;
    settings.view_height = 0.5;
    cltrace_image *image = api_render(scene, &settings);
    const Image color = pass_of(image, CLTRACE_PASS_COLOR);
    assert_near(color.values[1], left, 0.03);
    assert_near(color.values[4], right, 0.03);
    cltrace_image_free(image);
}

TEST(textures_and_maps_come_from_memory) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    const cltrace_mesh square = {
        4, 2, {corners}, .indices = (uint32_t[]){0, 1, 2, 0, 2, 3}, .uvs = {corners, .stride = 12}};
    cltrace_scene *scene = NULL;
    cltrace_scene *lender = NULL;
    assert_api_ok(cltrace_scene_create(&scene, &error) || cltrace_scene_create(&lender, &error) ||
                  cltrace_scene_add_mesh(scene, &square, &error) ||
                  cltrace_scene_set_environment_map(
                      lender, (cltrace_array){(double[]){2, 2, 2}, CLTRACE_DOUBLE}, 1, 1, &error) ||
                  cltrace_scene_share_environment(scene, lender, &error));
    cltrace_scene_free(lender);
    assert_halves(scene, 1, 1);
    cltrace_texture texture = {(uint8_t[]){0, 188}, 2, 1, 1, .nearest = true};
    assert_api_ok(cltrace_scene_set_texture(scene, 0, "color", &texture, &error));
    assert_halves(scene, 0, 0.5);
    texture.bytes = (uint8_t[]){128, 255};
    assert_api_ok(cltrace_scene_set_texture(scene, 0, "opacity", &texture, &error));
    assert_halves(scene, 1, 0.5);
    assert_api_ok(cltrace_scene_set_texture(scene, 0, "color", NULL, &error));
    assert_halves(scene, 1.5, 1);
    assert_null(scene->bitmaps.items[0].rgba);
    // Rays that miss it go beside those that hit it, and must not read the texture that is gone.
    assert_api_ok(cltrace_scene_set_texture(scene, 0, "color", &texture, &error));
    cltrace_settings settings = cltrace_default_settings();
    settings.width = settings.height = 16;
    settings.samples = 1;
    cltrace_image *image = api_render(scene, &settings);
    assert_near(pass_of(image, CLTRACE_PASS_COLOR).values[0], 2, 1e-5);
    cltrace_image_free(image);
    assert_refused(cltrace_scene_set_texture(scene, 0, "colour", &texture, &error), "choose from");
    cltrace_scene_free(scene);
}

TEST(the_callers_rays_find_their_hits) {
    cltrace_scene *scene = built_scene();
    cltrace_renderer *renderer = NULL;
    assert_api_ok(cltrace_renderer_create(api_device(), scene, &renderer, &error));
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

TEST(each_of_many_rays_gets_its_own_hit) {
    enum { COUNT = 200003 };
    static float origins[COUNT][3];
    static float directions[COUNT][3];
    static float distances[COUNT];
    for (int i = 0; i < COUNT; i++) {
        memcpy(origins[i], (float[]){9, 1 + (float)i * 1e-4F, 0}, sizeof *origins);
        directions[i][1] = i % 70001 == 70000 ? -100 : -1;
    }
    cltrace_scene *scene = built_scene();
    cltrace_renderer *renderer = NULL;
    const cltrace_rays rays = {COUNT, {origins}, {directions}};
    const cltrace_hits hits = {{distances}};
    assert_api_ok(cltrace_renderer_create(api_device(), scene, &renderer, &error));
    assert_api_ok(
        cltrace_renderer_trace_arrays(renderer, &rays, CLTRACE_CLOSEST_HIT, &hits, &error));
    for (int i = 0; i < COUNT; i++)
        assert_near(distances[i] * -directions[i][1], origins[i][1], 2e-5);
    origins[COUNT - 2][0] = NAN;
    assert_refused(cltrace_renderer_trace_arrays(renderer, &rays, CLTRACE_ANY_HIT, &hits, &error),
                   "ray 200001 has");
    cltrace_renderer_free(renderer);
    cltrace_scene_free(scene);
}

TEST(wrong_arrays_are_refused_and_change_nothing) {
    cltrace_scene *scene = built_scene();
    const float numbers[] = {0, 0, 0, 1, 0, 0, 0, NAN, 0};
    const cltrace_array array = {numbers};
    const uint32_t indices[] = {0, 1, 2};
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){3, array, .radius = 1}, &error),
        "sphere 2");
    assert_refused(cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, array}, &error),
                   "radius that is not 0");
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, {numbers, .stride = 8}}, &error),
        "stride");
    assert_refused(
        cltrace_scene_add_spheres(scene, &(cltrace_spheres){1, array, .material = 2}, &error),
        "no material 2");
    assert_refused(
        cltrace_scene_add_spheres(
            scene, &(cltrace_spheres){1, array, .radius = 1, .colors = {numbers + 6}}, &error),
        "sphere 0 needs a colour");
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
                   "ior");
    const cltrace_mesh lost = {3,
                               1,
                               {(float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}},
                               .transforms = (double[24]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, NAN},
                               2};
    assert_refused(cltrace_scene_add_mesh(scene, &lost, &error), "transform");
    assert_refused(cltrace_scene_add_quads(scene, &(cltrace_quads){1, array, array, array}, &error),
                   "quad 0 needs");
    assert_refused(cltrace_scene_add_cylinders(
                       scene, &(cltrace_cylinders){1, array, array, .radius = 1}, &error),
                   "cylinder 0 needs");
    assert_refused(cltrace_scene_set_spheres(scene, 2, &(cltrace_spheres){1, array}, &error),
                   "has 2 spheres");
    assert_refused(
        cltrace_scene_move_object(scene, 1, (double[12]){2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, &error),
        "stay round");
    assert_refused(cltrace_scene_move_object(scene, 3, (double[12]){1}, &error), "flattens");
    assert_refused(cltrace_scene_remove_object(scene, 6, &error), "no object 6");
    assert_refused(cltrace_scene_remove_light(scene, 1, &error), "no light 1");
    write_text("bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_int_equal(
        cltrace_scene_add_file(scene, scratch_path("bad.obj"), NULL, lost.transforms + 12, &error),
        CLTRACE_BAD_INPUT);
    assert_true(scene->meshes.count == 1 && scene->materials.count == 2);
    assert_int_equal(scene_sphere_count(scene), 2);
    assert_int_equal(scene_triangle_count(scene), 2);
    assert_int_equal(scene->last_id, 5);
    cltrace_scene_free(scene);
}

TEST_MAIN(RUN(each_of_many_rays_gets_its_own_hit), RUN(arrays_give_the_picture_of_a_scene_file),
          RUN(a_hit_tells_its_primitive_normal_and_coordinates),
          RUN(bounds_counts_and_the_camera_come_as_values), RUN(textures_and_maps_come_from_memory),
          RUN(the_callers_rays_find_their_hits), RUN(wrong_arrays_are_refused_and_change_nothing))
