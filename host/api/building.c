#include "api/handles.h"

#include "edit/edit.h"

// The body of a function that needs `has_arguments`, and then makes a call with &cause.
#define FORWARD(has_arguments, call)                                                               \
    if (!(scene && (has_arguments)))                                                               \
        return api_null_argument(__func__, error);                                                 \
    Error cause;                                                                                   \
    return api_result(call, &cause, error)

// For the functions that would take NEW_OBJECT for a wish to add one.
static bool check_handle(uint32_t object, Error *error) {
    return object != NEW_OBJECT || FAIL(error, ERROR_ARGUMENT, "there is no object %u", object);
}

cltrace_material cltrace_default_material(cltrace_material_type type) {
    const Material usual = material_default((MaterialKind)type);
    return material_for_caller(&usual);
}

cltrace_status cltrace_scene_add_material(cltrace_scene *scene, const cltrace_material *material,
                                          uint32_t *index, cltrace_error *error) {
    FORWARD(material && index, edit_add_material(scene, material, index, &cause));
}

cltrace_status cltrace_scene_get_material(const cltrace_scene *scene, uint32_t index,
                                          cltrace_material *material, cltrace_error *error) {
    FORWARD(material, edit_check_material(scene, index, &cause) &&
                          (*material = material_for_caller(&scene->materials.items[index]), true));
}

cltrace_status cltrace_scene_set_material(cltrace_scene *scene, uint32_t index,
                                          const cltrace_material *material, cltrace_error *error) {
    FORWARD(material, edit_set_material(scene, index, material, &cause));
}

cltrace_status cltrace_scene_remove_material(cltrace_scene *scene, uint32_t index,
                                             cltrace_error *error) {
    FORWARD(true, edit_remove_material(scene, index, &cause));
}

cltrace_status cltrace_scene_set_texture(cltrace_scene *scene, uint32_t material, const char *name,
                                         const cltrace_texture *texture, cltrace_error *error) {
    FORWARD(name, edit_set_texture(scene, material, name, texture, &cause));
}

uint32_t cltrace_scene_last_object(const cltrace_scene *scene) {
    return scene && scene->last_id ? scene->last_object : 0;
}

cltrace_status cltrace_scene_add_spheres(cltrace_scene *scene, const cltrace_spheres *spheres,
                                         cltrace_error *error) {
    FORWARD(spheres && (spheres->centers.values || !spheres->count),
            edit_spheres(scene, NEW_OBJECT, spheres, &cause));
}

cltrace_status cltrace_scene_set_spheres(cltrace_scene *scene, uint32_t object,
                                         const cltrace_spheres *spheres, cltrace_error *error) {
    FORWARD(spheres, check_handle(object, &cause) && edit_spheres(scene, object, spheres, &cause));
}

static bool has_cylinders(const cltrace_cylinders *given) {
    return given && (!given->count || (given->from.values && given->to.values));
}

cltrace_status cltrace_scene_add_cylinders(cltrace_scene *scene, const cltrace_cylinders *cylinders,
                                           cltrace_error *error) {
    FORWARD(has_cylinders(cylinders), edit_cylinders(scene, NEW_OBJECT, cylinders, &cause));
}

cltrace_status cltrace_scene_set_cylinders(cltrace_scene *scene, uint32_t object,
                                           const cltrace_cylinders *cylinders,
                                           cltrace_error *error) {
    FORWARD(has_cylinders(cylinders),
            check_handle(object, &cause) && edit_cylinders(scene, object, cylinders, &cause));
}

static bool has_quads(const cltrace_quads *given) {
    return given &&
           (!given->count || (given->corners.values && given->u.values && given->v.values));
}

cltrace_status cltrace_scene_add_quads(cltrace_scene *scene, const cltrace_quads *quads,
                                       cltrace_error *error) {
    FORWARD(has_quads(quads), edit_quads(scene, NEW_OBJECT, quads, &cause));
}

cltrace_status cltrace_scene_set_quads(cltrace_scene *scene, uint32_t object,
                                       const cltrace_quads *quads, cltrace_error *error) {
    FORWARD(has_quads(quads),
            check_handle(object, &cause) && edit_quads(scene, object, quads, &cause));
}

cltrace_status cltrace_scene_add_mesh(cltrace_scene *scene, const cltrace_mesh *mesh,
                                      cltrace_error *error) {
    FORWARD(mesh && mesh->positions.values, edit_mesh(scene, NEW_OBJECT, mesh, &cause));
}

cltrace_status cltrace_scene_set_mesh(cltrace_scene *scene, uint32_t object,
                                      const cltrace_mesh *mesh, cltrace_error *error) {
    FORWARD(mesh && mesh->positions.values,
            check_handle(object, &cause) && edit_mesh(scene, object, mesh, &cause));
}

cltrace_status cltrace_scene_add_plane(cltrace_scene *scene, const double point[3],
                                       const double normal[3], uint32_t material,
                                       cltrace_error *error) {
    FORWARD(point && normal,
            edit_add_plane(scene, vec3_load(point), vec3_load(normal), material, &cause));
}

cltrace_status cltrace_scene_add_file(cltrace_scene *scene, const char *path,
                                      const cltrace_load_options *options,
                                      const double transform[12], cltrace_error *error) {
    const cltrace_load_options defaults = load_options_unset();
    FORWARD(path,
            edit_add_file(scene, path, options ? options : &defaults,
                          transform ? transform_from_matrix(transform, 4, 1) : transform_identity(),
                          &cause));
}

cltrace_status cltrace_scene_move_object(cltrace_scene *scene, uint32_t object,
                                         const double transform[12], cltrace_error *error) {
    FORWARD(transform,
            edit_move_object(scene, object, transform_from_matrix(transform, 4, 1), &cause));
}

cltrace_status cltrace_scene_set_object_material(cltrace_scene *scene, uint32_t object,
                                                 uint32_t material, cltrace_error *error) {
    FORWARD(true, edit_set_object_material(scene, object, material, &cause));
}

cltrace_status cltrace_scene_name_object(cltrace_scene *scene, uint32_t object, const char *name,
                                         cltrace_error *error) {
    FORWARD(name, edit_name_object(scene, object, name, &cause));
}

cltrace_status cltrace_scene_remove_object(cltrace_scene *scene, uint32_t object,
                                           cltrace_error *error) {
    FORWARD(true, edit_remove_object(scene, object, &cause));
}

cltrace_status cltrace_scene_add_light(cltrace_scene *scene, const cltrace_light *light,
                                       cltrace_error *error) {
    FORWARD(light, edit_add_light(scene, light, &cause));
}

uint32_t cltrace_scene_last_light(const cltrace_scene *scene) {
    return scene ? (uint32_t)scene->lamps.count - 1 : UINT32_MAX;
}

cltrace_status cltrace_scene_get_light(const cltrace_scene *scene, uint32_t index,
                                       cltrace_light *light, cltrace_error *error) {
    FORWARD(light, edit_get_light(scene, index, light, &cause));
}

cltrace_status cltrace_scene_set_light(cltrace_scene *scene, uint32_t index,
                                       const cltrace_light *light, cltrace_error *error) {
    FORWARD(light, edit_set_light(scene, index, light, &cause));
}

cltrace_status cltrace_scene_remove_light(cltrace_scene *scene, uint32_t index,
                                          cltrace_error *error) {
    FORWARD(true, edit_set_light(scene, index, NULL, &cause));
}

cltrace_status cltrace_scene_set_sky(cltrace_scene *scene, const double bottom[3],
                                     const double top[3], cltrace_error *error) {
    FORWARD(bottom && top, edit_set_sky(scene, bottom, top, &cause));
}

cltrace_status cltrace_scene_set_environment_map(cltrace_scene *scene, cltrace_array rgb,
                                                 uint32_t width, uint32_t height,
                                                 cltrace_error *error) {
    FORWARD(rgb.values, edit_set_map(scene, rgb, width, height, &cause));
}
