#include "trial/scenes.h"

#include "base/random.h"
#include "shared.h"

#include <stdlib.h>
#include <string.h>

#define NAME "a trial scene"

static void look_at_origin(Scene *scene) {
    scene->camera.from = vec3(13, 2, 3);
    scene->camera.at = vec3_all(0);
    scene->camera.fov = 22;
    scene->environment = environment_constant(vec3_all(1));
    scene->settings.width = 300;
    scene->settings.height = 169;
    scene->settings.samples = 16;
}

static Vec3 point_in_cube(Random *random) {
    const double x = random_between(random, -2, 2);
    const double y = random_between(random, -2, 2);
    return vec3(x, y, random_between(random, -2, 2));
}

double sphere_cloud_radius(size_t count) {
    return 0.008 * cbrt(1e6 / (double)count);
}

bool sphere_cloud_scene(Scene *scene, size_t count, Error *error) {
    look_at_origin(scene);
    ParticleKind kind = {sphere_cloud_radius(count), 0};
    Particles set = {0};
    Vec3 *positions = malloc(count * sizeof *positions);
    if (!(positions || FAIL_NO_MEMORY(error)) ||
        !scene_add_material(scene, material_diffuse(vec3_all(0.5)), &kind.material, error) ||
        !ARRAY_PUSH(&set.kinds, kind, error)) {
        free(positions);
        return false;
    }
    prefer_huge_pages(positions, count * sizeof *positions);
    Random random = {1};
    for (size_t i = 0; i < count; i++)
        positions[i] = point_in_cube(&random);
    particles_adopt(&set, positions, NULL, count);
    return scene_add_particles(scene, &set, error);
}

// With normals and texture coordinates if it `is_smooth`.
static bool add_rock_mesh(Scene *scene, size_t triangle_count, bool is_smooth, uint32_t *index,
                          Error *error) {
    const uint32_t side = (uint32_t)ceil(sqrt((double)triangle_count / 2));
    Mesh mesh = {.indices = malloc(6 * (size_t)side * side * sizeof(uint32_t)),
                 .vertex_count = side * (side + 1),
                 .triangle_count = 2 * side * side};
    bool ok =
        (mesh.indices || FAIL_NO_MEMORY(error)) && mesh_allocate(&mesh, VERTEX_POSITION, error) &&
        (!is_smooth ||
         (mesh_allocate(&mesh, VERTEX_NORMAL, error) && mesh_allocate(&mesh, VERTEX_UV, error)));
    for (uint32_t i = 0; ok && i < mesh.vertex_count; i++) {
        const double down = M_PI * floor((double)i / side) / side;
        const double around = 2 * M_PI * (i % side) / side;
        const Vec3 d = vec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
        const double radius = 2 + 0.4 * sin(9 * d.x) * sin(9 * d.y) * sin(9 * d.z) +
                              0.05 * sin(50 * d.x) * sin(50 * d.y) * sin(50 * d.z);
        mesh_set_vector(&mesh, VERTEX_POSITION, i, vec3_scale(d, radius));
        if (is_smooth) {
            mesh_set_vector(&mesh, VERTEX_NORMAL, i, d);
            memcpy(mesh.attributes[VERTEX_UV] + 2 * (size_t)i, (float[]){(float)d.x, (float)d.y},
                   2 * sizeof(float));
        }
        const uint32_t next = i - i % side + (i + 1) % side;
        if (i < side * side)
            memcpy(mesh.indices + 6 * (size_t)i,
                   (uint32_t[]){i, next, next + side, i, next + side, i + side},
                   6 * sizeof(uint32_t));
    }
    ok = ok && scene_add_mesh(scene, &mesh, NAME, index, error);
    mesh_free(&mesh);
    return ok;
}

static Transform random_turn(Random *random) {
    double quaternion[4];
    for (size_t i = 0; i < COUNT_OF(quaternion); i++)
        quaternion[i] = random_between(random, -2, 2);
    return transform_from_quaternion(quaternion);
}

bool rock_scene(Scene *scene, size_t triangle_count, size_t copies, Error *error) {
    look_at_origin(scene);
    Instance instance = {transform_identity(), .id = 1};
    bool ok =
        scene_add_material(scene, material_diffuse(vec3_all(0.5)), &instance.material, error) &&
        add_rock_mesh(scene, triangle_count, false, &instance.mesh, error);
    Random random = {3};
    for (; ok && instance.id <= copies; instance.id++) {
        const Transform turn = random_turn(&random);
        if (copies > 1)
            instance.transform =
                transform_compose(transform_of(vec3_all(0.05), point_in_cube(&random)), turn);
        ok = scene_add_instance(scene, instance, NAME, error);
    }
    return ok;
}

bool add_square_mesh(Scene *scene, uint32_t *index, Error *error) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    static const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 1};
    static const uint32_t faces[] = {0, 1, 2, 0, 2, 3};
    Mesh mesh = {.indices = malloc(sizeof faces), .vertex_count = 4, .triangle_count = 2};
    bool ok = (mesh.indices || FAIL_NO_MEMORY(error)) &&
              mesh_allocate(&mesh, VERTEX_POSITION, error) &&
              mesh_allocate(&mesh, VERTEX_UV, error);
    if (ok) {
        memcpy(mesh.indices, faces, sizeof faces);
        memcpy(mesh.attributes[VERTEX_POSITION], corners, sizeof corners);
        memcpy(mesh.attributes[VERTEX_UV], uvs, sizeof uvs);
    }
    ok = ok && scene_add_mesh(scene, &mesh, NAME, index, error);
    mesh_free(&mesh);
    return ok;
}

bool add_bitmap(Scene *scene, uint32_t width, uint32_t height, const uint8_t *rgba, Error *error) {
    const size_t bytes = (size_t)4 * width * height;
    if (!ARRAY_PUSH(&scene->bitmaps, ((Bitmap){width, height}), error))
        return false;
    Bitmap *bitmap = &scene->bitmaps.items[scene->bitmaps.count - 1];
    bitmap->rgba = malloc(bytes);
    if (!bitmap->rgba)
        return FAIL_NO_MEMORY(error);
    memcpy(bitmap->rgba, rgba, bytes);
    return true;
}

enum { PLASTER, LAMP, VARNISHED, BRASS, CLOTH, ROOM_MATERIALS };

static bool add_room_materials(Scene *scene, Error *error) {
    enum { SIDE = 64 };
    uint8_t speckles[4 * SIDE * SIDE];
    Random random = {4};
    for (size_t i = 0; i < sizeof speckles; i++)
        speckles[i] = (uint8_t)random_between(&random, 150, 255);
    Material materials[ROOM_MATERIALS];
    for (int i = 0; i < ROOM_MATERIALS; i++) {
        materials[i] = material_default(i == LAMP ? MATERIAL_LIGHT : MATERIAL_PBR);
        materials[i].color = i == BRASS ? vec3(0.9, 0.7, 0.4) : vec3_all(0.7);
        materials[i].metallic = i == BRASS;
        materials[i].roughness = i == BRASS || i == VARNISHED ? 0.4 : 0.9;
        materials[i].texture_count = i > LAMP ? 2 : 0;
    }
    materials[LAMP].emission = vec3_all(12);
    materials[VARNISHED].clearcoat = 1;
    materials[CLOTH].sheen_color = vec3(0.3, 0.2, 0.5);
    bool ok = add_bitmap(scene, SIDE, SIDE, speckles, error) &&
              ARRAY_PUSH(&scene->textures, texture_of(0, ROLE_COLOR), error) &&
              ARRAY_PUSH(&scene->textures, texture_of(0, ROLE_METALLIC_ROUGHNESS), error);
    for (int i = 0; ok && i < ROOM_MATERIALS; i++)
        ok = scene_add_material(scene, materials[i], &(uint32_t){0}, error);
    return ok;
}

bool room_scene(Scene *scene, Error *error) {
    enum { ROCK_COUNT = 24 };
    // The wall at x = 3 is open above its first metre.
    static const Quad quads[] = {{{-3, 0, -3}, {0, 0, 6}, {6, 0, 0}, PLASTER, 1},
                                 {{-3, 3, -3}, {6, 0, 0}, {0, 0, 6}, PLASTER, 2},
                                 {{-3, 0, -3}, {6, 0, 0}, {0, 3, 0}, PLASTER, 3},
                                 {{-3, 0, 3}, {0, 3, 0}, {6, 0, 0}, PLASTER, 4},
                                 {{-3, 0, -3}, {0, 3, 0}, {0, 0, 6}, PLASTER, 5},
                                 {{3, 0, -3}, {0, 0, 6}, {0, 1, 0}, PLASTER, 6},
                                 {{-1, 2.99, -1}, {0.5, 0, 0}, {0, 0, 0.5}, LAMP, 7}};
    look_at_origin(scene);
    scene->camera.from = vec3(2.7, 1.9, 2.7);
    scene->camera.fov = 55;
    const Lamp sun = {LAMP_SUN, .direction = vec3_unit(vec3(3, 2, 1)), .color = vec3_all(4),
                      .outer = 2};
    Instance rock = {.id = COUNT_OF(quads)};
    bool ok = add_room_materials(scene, error) && ARRAY_PUSH(&scene->lamps, sun, error) &&
              add_rock_mesh(scene, 4000, true, &rock.mesh, error);
    for (size_t i = 0; ok && i < COUNT_OF(quads); i++)
        ok = ARRAY_PUSH(&scene->quads, quads[i], error);
    Random random = {5};
    for (uint32_t i = 0; ok && i < ROCK_COUNT; i++) {
        const Vec3 spot = point_in_cube(&random);
        const double size = 0.15 + 0.03 * spot.y;
        rock.transform = transform_compose(
            transform_of(vec3_all(size), vec3(spot.x, 2 * size, spot.z)), random_turn(&random));
        rock.material = VARNISHED + i % 3;
        rock.id++;
        ok = scene_add_instance(scene, rock, NAME, error);
    }
    return ok;
}
