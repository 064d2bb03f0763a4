// Scenes from the caller's arrays. A call that fails leaves the scene as it was.
#include "api/handles.h"

#include <stdlib.h>
#include <string.h>

#define XYZ_LIMITS(name, v, least, most)                                                           \
    {name, is_set((v)[0] + (v)[1] + (v)[2]) ? (v)[0] : INFINITY, least, most},                     \
        {name, (v)[1], least, most}, {                                                             \
        name, (v)[2], least, most                                                                  \
    }

static bool check_material(const cltrace_scene *scene, uint32_t material, Error *error) {
    return material < scene->scene.materials.count ||
           FAIL(error, ERROR_ARGUMENT, "there is no material %u; the scene has %zu", material,
                scene->scene.materials.count);
}

// A loaded scene's objects keep their ids.
static uint32_t last_id(const cltrace_scene *handle) {
    const Scene *scene = &handle->scene;
    uint64_t last = handle->last_id;
    if (last > 0)
        return handle->last_id;
    for (size_t i = 0; i < scene->names.count; i++)
        last = count_max(last, scene->names.items[i].id);
    for (size_t i = 0; i < scene->instances.count; i++)
        last = count_max(last, scene->instances.items[i].id);
    for (size_t i = 0; i < scene->cylinders.count; i++)
        last = count_max(last, scene->cylinders.items[i].id);
    if (scene->particle_sets.count > 0 && scene->particle_sets.items->id == 0)
        last = count_max(last, scene->particle_count);
    return (uint32_t)last;
}

static void switch_off_studio(cltrace_scene *scene) {
    if (!scene->has_own_sky && scene->scene.environment.kind == ENVIRONMENT_STUDIO)
        scene->scene.environment = environment_constant(vec3_all(0));
}

// Counts the objects that were just added, after `before`.
static void note_objects(cltrace_scene *scene, uint32_t before, size_t count, uint32_t material) {
    scene->last_id = before + (uint32_t)count;
    scene->revision++;
    if (count > 0 && material_is_light(&scene->scene.materials.items[material]))
        switch_off_studio(scene);
}

cltrace_status cltrace_scene_create(cltrace_scene **scene, cltrace_error *error) {
    if (!scene)
        return api_null_argument(__func__, error);
    Error cause;
    *scene = malloc(sizeof **scene);
    uint32_t grey = 0;
    if (*scene)
        **scene = (cltrace_scene){scene_empty()};
    const bool ok = *scene ? scene_add_material(&(*scene)->scene,
                                                material_default(MATERIAL_DIFFUSE), &grey, &cause)
                           : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_scene_free(*scene);
        *scene = NULL;
    }
    return api_result(ok, &cause, error);
}

cltrace_material cltrace_default_material(cltrace_material_type type) {
    _Static_assert((int)MATERIAL_PBR == (int)CLTRACE_PBR, "the kinds are in the same order");
    const Material usual = material_default((MaterialKind)type);
    return (cltrace_material){.type = type,
                              .color = {usual.color.x, usual.color.y, usual.color.z},
                              .roughness = usual.roughness,
                              .ior = usual.ior,
                              .metallic = usual.metallic};
}

cltrace_status cltrace_scene_add_material(cltrace_scene *scene, const cltrace_material *material,
                                          uint32_t *index, cltrace_error *error) {
    if (!scene || !material || !index)
        return api_null_argument(__func__, error);
    const double numbers[] = {material->roughness, material->metallic, material->clearcoat};
    const Limits limits[] = {
        {"material's type", material->type, 0, CLTRACE_PBR},
        XYZ_LIMITS("colour", material->color, 0, 1),
        XYZ_LIMITS("emission", material->emission, 0, MAX_RADIANCE),
        XYZ_LIMITS("roughness, metallic or clearcoat", numbers, 0, 1),
        {"index of refraction", value_or(material->ior, 0), 0.1, 10},
    };
    Error cause;
    if (!check_limits(limits, COUNT_OF(limits), &cause))
        return api_result(false, &cause, error);
    Material own = material_default((MaterialKind)material->type);
    own.color = vec3_load(material->color);
    own.roughness = material->roughness;
    own.ior = material->ior;
    if (own.kind == MATERIAL_LIGHT || own.kind == MATERIAL_PBR)
        own.emission = vec3_load(material->emission);
    if (own.kind == MATERIAL_PBR) {
        own.metallic = material->metallic;
        own.clearcoat = material->clearcoat;
    }
    scene->revision++;
    return api_result(scene_add_material(&scene->scene, own, index, &cause), &cause, error);
}

static bool check_array(cltrace_array array, const char *name, size_t components, Error *error) {
    const size_t size =
        components * (array.type == CLTRACE_DOUBLE ? sizeof(double) : sizeof(float));
    return !array.values ||
           ((unsigned)array.type <= CLTRACE_DOUBLE && (!array.stride || array.stride >= size)) ||
           FAIL(error, ERROR_ARGUMENT, "the %s have an unknown type, or a stride under %zu bytes",
                name, size);
}

// Of `components` numbers, which is 1 or 3.
static Vec3 array_item(cltrace_array array, size_t index, size_t components) {
    const size_t size = array.type == CLTRACE_DOUBLE ? sizeof(double) : sizeof(float);
    const char *item =
        (const char *)array.values + index * (array.stride ? array.stride : components * size);
    double wide[3] = {0};
    float narrow[3] = {0};
    memcpy(array.type == CLTRACE_DOUBLE ? (void *)wide : (void *)narrow, item, components * size);
    return array.type == CLTRACE_DOUBLE ? vec3_load(wide) : vec3(narrow[0], narrow[1], narrow[2]);
}

static bool read_color(cltrace_array colors, size_t index, Vec3 *color, Error *error) {
    *color = array_item(colors, index, 3);
    return vec3_distance(vec3_min(vec3_max(*color, vec3_all(0)), vec3_all(1)), *color) == 0 ||
           FAIL(error, ERROR_ARGUMENT, "colour %zu is not three numbers from 0 to 1", index);
}

static bool read_spheres(const cltrace_spheres *given, Vec3 *centers, Particles *set,
                         Error *error) {
    for (size_t i = 0; i < given->count; i++) {
        centers[i] = array_item(given->centers, i, 3);
        const double radius = set->radii ? array_item(given->radii, i, 1).x : given->radius;
        if (!(vec3_length(centers[i]) <= MAX_COORDINATE && radius >= MIN_RADIUS &&
              radius <= MAX_COORDINATE))
            return FAIL(error, ERROR_ARGUMENT,
                        "sphere %zu needs a finite centre and a radius above 0", i);
        if (set->radii)
            set->radii[i] = (float)radius;
        Vec3 color;
        if (set->colors && !read_color(given->colors, i, &color, error))
            return false;
        if (set->colors)
            set->colors[i] = color_to_srgb(color);
    }
    return true;
}

static bool add_spheres(cltrace_scene *scene, const cltrace_spheres *given, Error *error) {
    const size_t count = given->count;
    if (count > MAX_PARTICLES - scene->scene.particle_count)
        return FAIL(error, ERROR_ARGUMENT, "a scene may have %d spheres", MAX_PARTICLES);
    Particles set = {.ids_before = last_id(scene), .kind_of = calloc(count + 1, sizeof(uint16_t))};
    set.radii = given->radii.values ? malloc((count + 1) * sizeof *set.radii) : NULL;
    set.colors = given->colors.values ? malloc((count + 1) * sizeof *set.colors) : NULL;
    Vec3 *centers = malloc((count + 1) * sizeof *centers);
    const bool has_memory = centers && set.kind_of && !set.radii == !given->radii.values &&
                            !set.colors == !given->colors.values;
    bool ok = (has_memory || FAIL_NO_MEMORY(error)) && read_spheres(given, centers, &set, error) &&
              ARRAY_PUSH(&set.kinds, ((ParticleKind){given->radius, given->material}), error);
    if (ok)
        particles_adopt(&set, centers, set.kind_of, count);
    else
        free(centers);
    ok = ok && ARRAY_PUSH(&scene->scene.particle_sets, set, error);
    if (!ok) {
        particles_free(&set);
        return false;
    }
    scene->scene.particle_count += count;
    note_objects(scene, set.ids_before, count, given->material);
    return true;
}

cltrace_status cltrace_scene_add_spheres(cltrace_scene *scene, const cltrace_spheres *spheres,
                                         cltrace_error *error) {
    if (!scene || !spheres || (spheres->count > 0 && !spheres->centers.values))
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(check_material(scene, spheres->material, &cause) &&
                          check_array(spheres->centers, "centres", 3, &cause) &&
                          check_array(spheres->radii, "radii", 1, &cause) &&
                          check_array(spheres->colors, "colours", 3, &cause) &&
                          (spheres->count == 0 || add_spheres(scene, spheres, &cause)),
                      &cause, error);
}

static bool read_mesh(const cltrace_mesh *given, Mesh *mesh, Error *error) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < given->vertex_count; i++)
        bounds = bounds_union(bounds, bounds_around(array_item(given->positions, i, 3), 0));
    const size_t corners = 3 * given->triangle_count;
    *mesh = (Mesh){mesh_origin_for(bounds), .indices = malloc(corners * sizeof(uint32_t)),
                   .vertex_count = (uint32_t)given->vertex_count,
                   .triangle_count = (uint32_t)given->triangle_count};
    bool ok = (mesh->indices || FAIL_NO_MEMORY(error)) &&
              mesh_allocate(mesh, VERTEX_POSITION, error) &&
              (!given->normals.values || mesh_allocate(mesh, VERTEX_NORMAL, error)) &&
              (!given->colors.values || mesh_allocate(mesh, VERTEX_COLOR, error));
    for (size_t i = 0; ok && i < corners; i++)
        mesh->indices[i] = given->indices ? given->indices[i] : (uint32_t)i;
    for (size_t i = 0; ok && i < given->vertex_count; i++) {
        mesh_set_vector(mesh, VERTEX_POSITION, i,
                        vec3_sub(array_item(given->positions, i, 3), mesh->origin));
        if (given->normals.values)
            mesh_set_vector(mesh, VERTEX_NORMAL, i, array_item(given->normals, i, 3));
        Vec3 color;
        if (given->colors.values && (ok = read_color(given->colors, i, &color, error))) {
            mesh_set_vector(mesh, VERTEX_COLOR, i, color);
            mesh->attributes[VERTEX_COLOR][4 * i + 3] = 1;
        }
    }
    return ok;
}

static bool add_mesh(cltrace_scene *scene, const cltrace_mesh *given, Error *error) {
    const uint32_t before = last_id(scene);
    const size_t instance_count = scene->scene.instances.count;
    const size_t copies = given->transforms ? given->transform_count : 1;
    Mesh mesh;
    Instance instance = {transform_identity(), .material = given->material};
    bool ok = read_mesh(given, &mesh, error) &&
              scene_add_mesh(&scene->scene, &mesh, "the mesh", &instance.mesh, error);
    mesh_free(&mesh);
    for (size_t i = 0; ok && i < copies; i++) {
        if (given->transforms)
            instance.transform = transform_from_matrix(given->transforms + 12 * i, 4, 1);
        instance.id = before + (uint32_t)i + 1;
        ok = scene_add_instance(&scene->scene, instance, "the mesh", error);
    }
    if (ok)
        note_objects(scene, before, copies, given->material);
    else
        scene->scene.instances.count = instance_count;
    // The checks are those for files, but here the caller is at fault.
    if (!ok && error->kind == ERROR_INPUT)
        error->kind = ERROR_ARGUMENT;
    return ok;
}

cltrace_status cltrace_scene_add_mesh(cltrace_scene *scene, const cltrace_mesh *mesh,
                                      cltrace_error *error) {
    if (!scene || !mesh || !mesh->positions.values)
        return api_null_argument(__func__, error);
    const Limits limits[] = {
        {"number of triangles", (double)mesh->triangle_count, 1, MAX_TRIANGLES},
        {"number of vertices", (double)mesh->vertex_count, 1, 3.0 * MAX_TRIANGLES},
        {"number of transforms", (double)mesh->transform_count, 0, MAX_INSTANCES},
    };
    Error cause;
    return api_result(check_limits(limits, COUNT_OF(limits), &cause) &&
                          check_material(scene, mesh->material, &cause) &&
                          check_array(mesh->positions, "positions", 3, &cause) &&
                          check_array(mesh->normals, "normals", 3, &cause) &&
                          check_array(mesh->colors, "colours", 3, &cause) &&
                          add_mesh(scene, mesh, &cause),
                      &cause, error);
}

static bool read_direction(const double given[3], Vec3 *direction, Error *error) {
    const double length = vec3_length(vec3_load(given));
    *direction = vec3_scale(vec3_load(given), 1 / length);
    return isnormal(length) || FAIL(error, ERROR_ARGUMENT, "a direction is zero or not finite");
}

cltrace_status cltrace_scene_add_plane(cltrace_scene *scene, const double point[3],
                                       const double normal[3], uint32_t material,
                                       cltrace_error *error) {
    if (!scene || !point || !normal)
        return api_null_argument(__func__, error);
    const Limits limits[] = {XYZ_LIMITS("plane's point", point, -MAX_COORDINATE, MAX_COORDINATE)};
    Plane plane = {vec3_load(point), .material = material, .id = last_id(scene) + 1};
    Error cause;
    const bool ok = check_limits(limits, COUNT_OF(limits), &cause) &&
                    check_material(scene, material, &cause) &&
                    read_direction(normal, &plane.normal, &cause) &&
                    ARRAY_PUSH(&scene->scene.planes, plane, &cause);
    if (ok)
        note_objects(scene, plane.id - 1, 1, material);
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_add_light(cltrace_scene *scene, const cltrace_light *light,
                                       cltrace_error *error) {
    _Static_assert((int)LAMP_SUN == (int)CLTRACE_SUN, "the kinds are in the same order");
    if (!scene || !light)
        return api_null_argument(__func__, error);
    const bool is_sun = light->type == CLTRACE_SUN;
    const Limits limits[] = {
        {"light's type", light->type, 0, CLTRACE_SUN},
        XYZ_LIMITS("light's position", light->position, -MAX_COORDINATE, MAX_COORDINATE),
        XYZ_LIMITS("light's colour", light->color, 0, is_sun ? MAX_RADIANCE : MAX_COORDINATE),
        {"light's angle", value_or(light->angle, -1), light->type == CLTRACE_SPOT ? 0.02 : 0,
         is_sun ? 180 : 360},
    };
    Lamp lamp = {(LampKind)light->type, vec3_load(light->position),
                 .color = vec3_load(light->color), .outer = light->angle / 2};
    Error cause;
    const bool ok =
        check_limits(limits, COUNT_OF(limits), &cause) &&
        (lamp.kind == LAMP_POINT || read_direction(light->direction, &lamp.direction, &cause)) &&
        ARRAY_PUSH(&scene->scene.lamps, lamp, &cause);
    scene->revision++;
    if (ok)
        switch_off_studio(scene);
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_set_sky(cltrace_scene *scene, const double bottom[3],
                                     const double top[3], cltrace_error *error) {
    if (!scene || !bottom || !top)
        return api_null_argument(__func__, error);
    const Limits limits[] = {XYZ_LIMITS("sky's colour", bottom, 0, MAX_RADIANCE),
                             XYZ_LIMITS("sky's colour", top, 0, MAX_RADIANCE)};
    Error cause;
    const bool ok = check_limits(limits, COUNT_OF(limits), &cause);
    if (ok) {
        image_free(&scene->scene.environment.map);
        scene->scene.environment = environment_constant(vec3_load(bottom));
        scene->scene.environment.top = vec3_load(top);
        scene->revision++;
    }
    return api_result(ok, &cause, error);
}
