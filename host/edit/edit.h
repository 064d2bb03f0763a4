// Building and editing a scene for the caller. Each of these changes nothing if it fails, and
// otherwise raises the versions of what it has changed.
#pragma once

#include "scene/scene.h"

// Gives a scene that was loaded its objects. It is one if it is a file of particles.
bool edit_begin(Scene *scene, Error *error);

cltrace_material material_for_caller(const Material *material);
bool edit_check_material(const Scene *scene, uint32_t index, Error *error);
bool edit_add_material(Scene *scene, const cltrace_material *given, uint32_t *index, Error *error);
bool edit_set_material(Scene *scene, uint32_t index, const cltrace_material *given, Error *error);
bool edit_remove_material(Scene *scene, uint32_t index, Error *error);
bool edit_set_texture(Scene *scene, uint32_t material, const char *name,
                      const cltrace_texture *given, Error *error);

// In these, `object` is NEW_OBJECT to add one.
#define NEW_OBJECT 0
bool edit_spheres(Scene *scene, uint32_t object, const cltrace_spheres *given, Error *error);
bool edit_cylinders(Scene *scene, uint32_t object, const cltrace_cylinders *given, Error *error);
bool edit_quads(Scene *scene, uint32_t object, const cltrace_quads *given, Error *error);
bool edit_mesh(Scene *scene, uint32_t object, const cltrace_mesh *given, Error *error);
bool edit_add_plane(Scene *scene, Vec3 point, Vec3 normal, uint32_t material, Error *error);
bool edit_add_file(Scene *scene, const char *path, const cltrace_load_options *options,
                   Transform transform, Error *error);

bool edit_move_object(Scene *scene, uint32_t id, Transform pose, Error *error);
// For a set that loses its colours. The scene's legend goes with the last set that it tells of.
void edit_leave_legend(Scene *scene, Particles *set);
bool edit_set_object_material(Scene *scene, uint32_t id, uint32_t material, Error *error);
bool edit_name_object(Scene *scene, uint32_t id, const char *name, Error *error);
bool edit_remove_object(Scene *scene, uint32_t id, Error *error);

bool edit_add_light(Scene *scene, const cltrace_light *given, Error *error);
bool edit_get_light(const Scene *scene, uint32_t index, cltrace_light *light, Error *error);
// NULL removes it.
bool edit_set_light(Scene *scene, uint32_t index, const cltrace_light *given, Error *error);
bool edit_set_sky(Scene *scene, const double bottom[3], const double top[3], Error *error);
bool edit_set_map(Scene *scene, cltrace_array rgb, uint32_t width, uint32_t height, Error *error);
bool edit_share_sky(Scene *scene, const Scene *other);
bool edit_load_map(Scene *scene, const char *path, Error *error);
