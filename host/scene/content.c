// Adding to a scene, and looking things up in it.
#include "scene/shapes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Environment environment_studio(void) {
    return (Environment){.kind = ENVIRONMENT_STUDIO, .strength = 1};
}

Environment environment_constant(Vec3 color) {
    return (Environment){
        .kind = ENVIRONMENT_GRADIENT, .bottom = color, .top = color, .strength = 1};
}

Material scene_material(const Scene *scene, uint32_t index) {
    Material material = index & MATERIAL_IS_COLOR
                            ? material_diffuse(color_from_srgb(index & MATERIAL_MASK))
                            : scene->materials.items[index & MATERIAL_MASK];
    material.has_alpha_test |= (index >> CLEARNESS_SHIFT & MOST_CLEARNESS) > 0;
    return material;
}

bool scene_add_material(Scene *scene, Material material, uint32_t *index, Error *error) {
    *index = (uint32_t)scene->materials.count;
    return *index < MATERIAL_MASK
               ? ARRAY_PUSH(&scene->materials, material, error)
               : FAIL(error, ERROR_INPUT, "the scene has more than the limit of %u materials",
                      MATERIAL_MASK);
}

bool scene_add_particles(Scene *scene, Particles *set, Error *error) {
    set->first = scene->particle_count;
    set->first_stick = scene->stick_count;
    const bool ok = ARRAY_PUSH(&scene->particle_sets, *set, error);
    if (ok)
        scene->particle_count += set->count;
    else
        particles_free(set);
    return ok;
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
    return instance.mesh == NO_MESH || instance_is_collapsed(&instance) ||
           (instance_check(&instance, &scene->meshes.items[instance.mesh], name, error) &&
            check_instance_count(scene->instances.count + 1, name, error) &&
            ARRAY_PUSH(&scene->instances, instance, error));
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

static bool is_light(const Scene *scene, uint32_t material) {
    return !(material & MATERIAL_IS_COLOR) &&
           material_is_light(&scene->materials.items[material & MATERIAL_MASK]);
}

bool scene_has_light(const Scene *scene) {
    bool found = false;
    for (size_t i = 0; i < scene->lamps.count; i++)
        found |= !scene->lamps.items[i].is_removed;
    bool may_glow = false;
    for (uint32_t i = 0; i < scene->materials.count; i++)
        may_glow |= is_light(scene, i);
    if (found || !may_glow)
        return found;
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; !found && i < shapes.count; i++)
            found = is_light(scene, shape_tail(list, shapes, i)->material);
    }
    for (size_t n = 0; n < scene->particle_sets.count; n++) {
        const Particles *set = &scene->particle_sets.items[n];
        for (size_t i = 0; !found && i < (set->materials ? set->count : set->count > 0); i++)
            found = is_light(scene, particle_material(set, i));
    }
    for (size_t i = 0; !found && i < scene->instances.count; i++)
        found = !scene->materials.items[scene->instances.items[i].material].is_from_model &&
                is_light(scene, scene->instances.items[i].material);
    return found;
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
    scene->highest_named_id = (uint32_t)count_max(scene->highest_named_id, id);
    const ObjectName entry = {id, strdup(name)};
    if (entry.name && ARRAY_PUSH(&scene->names, entry, error))
        return true;
    free(entry.name);
    return FAIL_NO_MEMORY(error);
}

void name_or_number(char *text, size_t size, const char *name, size_t number) {
    if (!name || !name[0]) {
        snprintf(text, size, "%zu", number);
        return;
    }
    size_t length = strnlen(name, size - 1);
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    snprintf(text, size, "%.*s", (int)length, name);
}

void scene_forget_names(Scene *scene, size_t kept) {
    while (scene->names.count > kept)
        free(scene->names.items[--scene->names.count].name);
}
