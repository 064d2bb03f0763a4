// Meshes from the caller's arrays, and files as objects.
#include "edit/edit.h"
#include "edit/ids.h"
#include "import/formats.h"
#include "import/model_shapes.h"
#include "import/particles/trajectory.h"
#include "scene/caller_array.h"

#include <stdlib.h>

static bool check_mesh(const cltrace_mesh *given, Error *error) {
    return check_range("number of triangles", (double)given->triangle_count,
                       (Range){1, MAX_TRIANGLES}, error) &&
           check_range("number of vertices", (double)given->vertex_count,
                       (Range){1, 3.0 * MAX_TRIANGLES}, error) &&
           array_check(given->positions, "positions", 3, error) &&
           array_check(given->normals, "normals", 3, error) &&
           array_check(given->colors, "colours", 3, error) &&
           array_check(given->uvs, "uvs", 2, error);
}

static bool read_vertex(const cltrace_mesh *given, size_t i, Mesh *mesh, Error *error) {
    mesh_set_vector(mesh, VERTEX_POSITION, i,
                    vec3_sub(array_item(given->positions, i, 3), mesh->origin));
    if (given->normals.values)
        mesh_set_vector(mesh, VERTEX_NORMAL, i, array_item(given->normals, i, 3));
    if (given->uvs.values) {
        mesh->attributes[VERTEX_UV][2 * i] = (float)array_item(given->uvs, i, 2).x;
        mesh->attributes[VERTEX_UV][2 * i + 1] = (float)array_item(given->uvs, i, 2).y;
    }
    if (!given->colors.values)
        return true;
    mesh_set_vector(mesh, VERTEX_COLOR, i, array_item(given->colors, i, 3));
    mesh->attributes[VERTEX_COLOR][4 * i + 3] = 1;
    return is_color(array_item(given->colors, i, 3)) ||
           FAIL(error, ERROR_ARGUMENT, "colour %zu is not three numbers from 0 to 1", i);
}

// Free the mesh even if this fails.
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
              (!given->uvs.values || mesh_allocate(mesh, VERTEX_UV, error)) &&
              (!given->colors.values || mesh_allocate(mesh, VERTEX_COLOR, error));
    for (size_t i = 0; ok && i < corners; i++)
        mesh->indices[i] = given->indices ? given->indices[i] : (uint32_t)i;
    for (size_t i = 0; ok && i < given->vertex_count; i++)
        ok = read_vertex(given, i, mesh, error);
    return ok;
}

static bool add_copies(Scene *scene, const cltrace_mesh *given, Mesh *mesh, Error *error) {
    const size_t copies = given->transforms ? given->transform_count : 1;
    const Scene before = *scene;
    Instance instance = {transform_identity(), .material = given->material};
    bool ok =
        check_range("number of transforms", (double)copies, (Range){0, MAX_INSTANCES}, error) &&
        edit_check_material(scene, given->material, error) && ids_reserve(scene, copies, error) &&
        scene_add_mesh(scene, mesh, "the mesh", &instance.mesh, error);
    for (size_t i = 0; ok && i < copies; i++) {
        if (given->transforms)
            instance.transform = transform_from_matrix(given->transforms + 12 * i, 4, 1);
        instance.id = scene->last_id + (uint32_t)i + 1;
        ok = scene_add_instance(scene, instance, "the mesh", error);
    }
    if (!ok) {
        scene_roll_back(scene, &before);
        return false;
    }
    count_copies(scene, before.instances.count);
    ids_give(scene, copies, false);
    return true;
}

static bool replace_mesh(Scene *scene, uint32_t object, Mesh *mesh, Error *error) {
    Found found;
    if (!find_object(scene, object, &found, error) || !mesh_finish(mesh, "the mesh", error))
        return false;
    uint32_t index = 0;
    size_t count = 0;
    for (size_t i = found.instances.first; i < found.instances.end; i++) {
        const bool is_own = object_has(&found.object, scene->instances.items[i].id);
        index = is_own ? scene->instances.items[i].mesh : index;
        count += is_own;
    }
    if (count != 1)
        return FAIL(error, ERROR_ARGUMENT, "object %u has %zu meshes, not one", object, count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        if (scene->instances.items[i].mesh == index &&
            !instance_check(&scene->instances.items[i], mesh, "the mesh", error))
            return false;
    }
    const Mesh old = scene->meshes.items[index];
    mesh->copies = old.copies;
    scene->meshes.items[index] = *mesh;
    *mesh = old;
    return true;
}

static void note_meshes(Scene *scene) {
    scene->versions[SECTION_MESHES]++;
    scene->versions[SECTION_INSTANCES]++;
}

bool edit_mesh(Scene *scene, uint32_t object, const cltrace_mesh *given, Error *error) {
    Mesh mesh = {0};
    const bool ok = check_mesh(given, error) && read_mesh(given, &mesh, error) &&
                    (object == NEW_OBJECT ? add_copies(scene, given, &mesh, error)
                                          : replace_mesh(scene, object, &mesh, error));
    mesh_free(&mesh);
    if (ok)
        note_meshes(scene);
    // The checks are those for files, but here the caller is at fault.
    if (!ok && error->kind == ERROR_INPUT)
        error->kind = ERROR_ARGUMENT;
    return ok;
}

static bool add_model(Scene *scene, const char *path, const cltrace_load_options *options,
                      Transform transform, Error *error) {
    ModelShapes shapes;
    const bool ok = model_shapes_import(path, options, scene, &shapes, error) &&
                    model_shapes_place(&shapes, &(ModelPlace){transform, scene->last_id + 1}, path,
                                       scene, error);
    model_shapes_free(&shapes);
    return ok;
}

bool edit_add_file(Scene *scene, const char *path, const cltrace_load_options *options,
                   Transform transform, Error *error) {
    const Scene before = *scene;
    Format format;
    bool ok = load_options_check(options, error) &&
              find_format(path, options->format, &format, error) && ids_reserve(scene, 1, error);
    cltrace_load_options own = *options;
    own.count_frames = false;
    if (ok && format.read_frame)
        ok = ((transform_scales_evenly(&transform) &&
               vec3_length(transform.x) + vec3_length(transform.shift) <= MAX_RADIANCE) ||
              FAIL(error, ERROR_ARGUMENT,
                   "particles need a finite transform, whose scale is the same along each axis")) &&
             import_particles(format.read_frame, path, &own,
                              &(ParticlePlace){transform, .id = scene->last_id + 1}, scene, error);
    else
        ok = ok && add_model(scene, path, options, transform, error);
    if (!ok) {
        scene_roll_back(scene, &before);
        return false;
    }
    count_copies(scene, before.instances.count);
    ids_give(scene, 1, true);
    if (!format.read_frame)
        note_meshes(scene);
    scene->versions[SECTION_SPHERES] +=
        format.read_frame || scene->spheres.count > before.spheres.count;
    scene->versions[SECTION_CYLINDERS] += scene->cylinders.count > before.cylinders.count;
    scene->versions[SECTION_TEXTURES] += scene->textures.count > before.textures.count;
    scene->versions[SECTION_MATERIALS]++;
    return true;
}
