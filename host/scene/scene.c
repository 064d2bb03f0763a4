#include "scene/scene.h"

#include "options/settings.h"

#include <stdlib.h>
#include <string.h>

Scene scene_empty(void) {
    return (Scene){.camera = camera_spec_unset(),
                   .settings = settings_unset(),
                   .environment = environment_studio(),
                   .up_axis = 1,
                   .frame_count = 1};
}

void scene_free(Scene *scene) {
    free(scene->materials.items);
    free(scene->spheres.items);
    free(scene->planes.items);
    free(scene->quads.items);
    free(scene->lamps.items);
    image_free(&scene->environment.map);
    for (size_t i = 0; i < scene->meshes.count; i++)
        mesh_free(&scene->meshes.items[i]);
    free(scene->meshes.items);
    free(scene->instances.items);
    free(scene->textures.items);
    for (size_t i = 0; i < scene->bitmaps.count; i++)
        free(scene->bitmaps.items[i].rgba);
    free(scene->bitmaps.items);
    free(scene->cameras.items);
    for (size_t i = 0; i < scene->particle_sets.count; i++)
        particles_free(&scene->particle_sets.items[i]);
    free(scene->particle_sets.items);
    free(scene->cylinders.items);
    free(scene->stand_ins.items);
    free(scene->columns.items);
    for (size_t i = 0; i < scene->warnings.count; i++)
        free(scene->warnings.items[i]);
    free(scene->warnings.items);
    scene_forget_names(scene, 0);
    free(scene->names.items);
    name_table_free(&scene->named_files);
    *scene = scene_empty();
}

Environment environment_studio(void) {
    return (Environment){.kind = ENVIRONMENT_STUDIO, .strength = 1};
}

Environment environment_constant(Vec3 color) {
    return (Environment){
        .kind = ENVIRONMENT_GRADIENT, .bottom = color, .top = color, .strength = 1};
}

Material scene_material(const Scene *scene, uint32_t index) {
    return index & PLAIN_COLOR ? material_diffuse(color_from_srgb(index))
                               : scene->materials.items[index];
}

bool scene_add_material(Scene *scene, Material material, uint32_t *index, Error *error) {
    *index = (uint32_t)scene->materials.count;
    return ARRAY_PUSH(&scene->materials, material, error);
}

bool scene_add_mesh(Scene *scene, Mesh *mesh, const char *name, uint32_t *index, Error *error) {
    *index = mesh->triangle_count ? (uint32_t)scene->meshes.count : NO_MESH;
    const bool ok = *index == NO_MESH ||
                    (mesh_finish(mesh, name, error) && ARRAY_PUSH(&scene->meshes, *mesh, error));
    if (!ok || *index == NO_MESH)
        mesh_free(mesh);
    *mesh = (Mesh){0};
    return ok;
}

bool scene_add_instance(Scene *scene, Instance instance, const char *name, Error *error) {
    const Transform areas = transform_cofactors(&instance.transform);
    if (instance.mesh == NO_MESH ||
        vec3_length(areas.x) + vec3_length(areas.y) + vec3_length(areas.z) == 0)
        return true;
    const Mesh *mesh = &scene->meshes.items[instance.mesh];
    const Transform transform = instance_transform(&instance, mesh);
    const double reach = vec3_length(transform_point(&transform, mesh->bounds.min)) +
                         vec3_length(transform_point(&transform, mesh->bounds.max));
    if (!(reach <= MAX_COORDINATE))
        return FAIL(error, ERROR_INPUT, "%s: a transform is not a number, or puts a mesh beyond %g",
                    name, MAX_COORDINATE);
    if (scene->instances.count == MAX_INSTANCES)
        return FAIL(error, ERROR_INPUT, "%s: it has more than the limit of %d instances", name,
                    MAX_INSTANCES);
    return ARRAY_PUSH(&scene->instances, instance, error);
}

uint64_t scene_triangle_count(const Scene *scene) {
    uint64_t count = 2 * scene->quads.count;
    for (size_t i = 0; i < scene->instances.count; i++)
        count += scene->meshes.items[scene->instances.items[i].mesh].triangle_count;
    return count;
}

void instance_triangle(const Scene *scene, const Instance *instance, size_t index,
                       Vec3 corners[3]) {
    const Mesh *mesh = &scene->meshes.items[instance->mesh];
    const Transform transform = instance_transform(instance, mesh);
    const bool is_mirrored = transform_determinant(&transform) < 0;
    for (size_t i = 0; i < 3; i++)
        corners[is_mirrored ? 2 - i : i] = transform_point(
            &transform, mesh_vector(mesh, VERTEX_POSITION, mesh->indices[3 * index + i]));
}

const Texture *material_texture(const Scene *scene, const Material *material, uint32_t role) {
    for (size_t i = 0; i < material->texture_count; i++) {
        if (scene->textures.items[material->first_texture + i].role == role)
            return &scene->textures.items[material->first_texture + i];
    }
    return NULL;
}

bool scene_warn(Scene *scene, const char *message, Error *error) {
    for (size_t i = 0; i < scene->warnings.count; i++) {
        if (strcmp(scene->warnings.items[i], message) == 0)
            return true;
    }
    if (scene->warnings.count == MAX_WARNINGS)
        return true;
    char *copy = strdup(scene->warnings.count + 1 < MAX_WARNINGS ? message
                                                                 : "further warnings are left out");
    if (copy && ARRAY_PUSH(&scene->warnings, copy, error))
        return true;
    free(copy);
    return FAIL_NO_MEMORY(error);
}

bool scene_warn_of(Scene *scene, const char *path, const char *problem, Error *error) {
    Error warning;
    error_set(&warning, ERROR_INPUT, "%s: %s", path, problem);
    return scene_warn(scene, warning.message, error);
}

bool scene_name_object(Scene *scene, uint32_t id, const char *name, Error *error) {
    if (!name || !name[0])
        return true;
    const ObjectName entry = {id, strdup(name)};
    if (entry.name && ARRAY_PUSH(&scene->names, entry, error))
        return true;
    free(entry.name);
    return FAIL_NO_MEMORY(error);
}

void scene_forget_names(Scene *scene, size_t kept) {
    while (scene->names.count > kept)
        free(scene->names.items[--scene->names.count].name);
}
