// The scene in memory, in the input's own coordinates.
#pragma once

#include "base/array.h"
#include "base/bounds.h"
#include "base/limits.h"
#include "base/name_table.h"
#include "image/image.h"
#include "image/legend.h"
#include "image/tonemap.h"
#include "scene/camera.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/particles.h"
#include "scene/texture.h"

static inline Vec3 cylinder_end(const Cylinder *cylinder, size_t end) {
    return vec3_step(cylinder->start, cylinder->axis, (double)end);
}

typedef struct {
    Vec3 point;
    Vec3 normal; // of unit length
    uint32_t material;
    uint32_t id;
} Plane;

typedef struct {
    Vec3 corner, u, v; // its front faces u x v
    uint32_t material;
    uint32_t id;
} Quad;

typedef enum { LAMP_POINT, LAMP_SPOT, LAMP_SUN } LampKind;

#define SUN_DIAMETER 0.53 // degrees
// Floats cannot tell the directions within a smaller disc apart, so that is a point.
#define LEAST_SUN_RADIUS 0.005

// A light that is no object.
typedef struct {
    LampKind kind;
    Vec3 position;
    Vec3 direction;      // of unit length: a spot's axis, or toward the sun
    Vec3 color;          // intensity, or a sun's irradiance
    double inner, outer; // a spot's half angles in degrees; `outer` is also a sun's
    double range;        // at which a point or spot has faded to nothing; 0 for none
    bool is_removed;
} Lamp;

typedef enum { ENVIRONMENT_GRADIENT, ENVIRONMENT_STUDIO, ENVIRONMENT_MAP } EnvironmentKind;

typedef struct EnvironmentMap EnvironmentMap;

typedef struct {
    EnvironmentKind kind;
    Vec3 bottom, top;    // equal for a constant sky
    EnvironmentMap *map; // NULL for the other kinds; the scene is one of its users
    double strength;
    double rotate; // degrees about +Y
} Environment;

typedef struct {
    char name[64];
    CameraSpec spec;
    char alias[64]; // a second name, or empty
} NamedCamera;

typedef struct {
    char name[128];
    double seconds;
} Animation;

// Of a model's materials.
typedef struct {
    char name[128];
} Variant;

typedef struct Rig Rig;

typedef struct {
    uint32_t id;
    char *name;
} ObjectName;

// Of a particle file.
typedef struct {
    char name[64];
    double min, max;
} ColumnRange;

// What an edit changes. A renderer repacks only the sections whose version is new.
typedef enum {
    SECTION_SPHERES,
    SECTION_CYLINDERS,
    SECTION_QUADS,
    SECTION_PLANES,
    SECTION_MESHES,
    SECTION_INSTANCES, // the geometry ends here
    SECTION_MATERIALS,
    SECTION_TEXTURES,
    SECTION_LAMPS,
    SECTION_SKY,
    SECTION_COUNT
} SceneSection;

// One that has several ids, or has been moved. Any other id is an object as it was added.
typedef struct {
    uint32_t first_id, id_count;
    Transform pose;
} Object;

typedef struct cltrace_scene {
    uint64_t versions[SECTION_COUNT];
    ARRAY(Material) materials;
    ARRAY(Sphere) spheres;
    ARRAY(Plane) planes;
    ARRAY(Quad) quads;
    ARRAY(Lamp) lamps;
    ARRAY(Cylinder) cylinders;
    ARRAY(Particles) particle_sets;
    size_t particle_count, stick_count;
    ARRAY(Mesh) meshes;
    ARRAY(Instance) instances;
    ARRAY(Texture) textures;
    ARRAY(Bitmap) bitmaps;
    // The memory of the bitmaps that were decoded from files. It is one array, so that a CPU device
    // needs no copy.
    ARRAY(uint32_t) texels;

    CameraSpec camera;
    ARRAY(NamedCamera) cameras; // of a model file
    bool camera_follows_file;   // `camera` then moves with the first of them
    int up_axis;
    bool has_floor;
    cltrace_settings settings; // its own wishes, but for the camera
    Environment environment;
    Legend legend;
    ARRAY(Sphere) stand_ins; // if there are any, the camera is framed on these alone,
    uint64_t framed_version; // while its geometry has this version
    bool frames_animation;   // they stand in for all its poses
    ARRAY(ColumnRange) columns;
    double unit; // in metres; 0 unless it comes from one file that says

    // Of a scene that comes from one model file, and not from a list of objects.
    bool reads_one_model;       // only while it is read
    bool has_photometric_units; // its lamps and its emission then agree
    bool only_file_lights;      // it has no studio
    ARRAY(Variant) variants;
    ARRAY(Animation) animations;
    size_t animation; // the one that plays
    Rig *rig;         // NULL if there are none

    uint64_t frame_count;  // in the file; 0 if they were not counted
    ARRAY(Object) objects; // in the order of their ids
    uint32_t last_id, last_object, highest_named_id;
    bool has_unordered_instances; // by their ids
    bool studio_yields;           // to any light
    double load_seconds;
    ARRAY(ObjectName) names;
    NameTable named_files; // the paths that its file refers to, used or not
    bool wants_only_names; // readers then stop once they have noted those
    ARRAY(char *) warnings;
} Scene;

// An empty scene with every default.
Scene scene_empty(void);
void scene_free(Scene *scene);
// Takes back the shapes, materials and warnings that were added since `before` was copied from it.
void scene_roll_back(Scene *scene, const Scene *before);

// Poses the animation that plays, which holds still beyond its ends, and raises the versions of
// what has changed. Instances that are out of sight then stay in the list, collapsed. A scene with
// no animation stays as it is.
bool scene_set_time(Scene *scene, double seconds, Error *error);
// Their colours, also of those that are hidden for now.
void scene_scale_lamps(Scene *scene, double factor);

// Versions only grow, so a sum of them changes whenever one does.
static inline uint64_t scene_version(const Scene *scene, SceneSection first, SceneSection last) {
    uint64_t sum = 0;
    for (SceneSection section = first; section <= last; section++)
        sum += scene->versions[section];
    return sum;
}

static inline uint64_t scene_geometry_version(const Scene *scene) {
    return scene_version(scene, SECTION_SPHERES, SECTION_INSTANCES);
}

Environment environment_studio(void);
Environment environment_constant(Vec3 color);

bool scene_add_material(Scene *scene, Material material, uint32_t *index, Error *error);
// Takes over the set, even if it fails.
bool scene_add_particles(Scene *scene, Particles *set, Error *error);
// Takes over the mesh, even if it fails. One with no triangles gets NO_MESH.
#define NO_MESH UINT32_MAX
bool scene_add_mesh(Scene *scene, Mesh *mesh, const char *name, uint32_t *index, Error *error);
// Leaves out one that has NO_MESH or was scaled to nothing.
bool scene_add_instance(Scene *scene, Instance instance, const char *name, Error *error);
// `name` may be NULL or empty, which names nothing.
bool scene_name_object(Scene *scene, uint32_t id, const char *name, Error *error);
// Fills `text` with as many whole characters of the name as fit, or with the number if there is
// none.
void name_or_number(char *text, size_t size, const char *name, size_t number);
void scene_forget_names(Scene *scene, size_t kept);
bool scene_warn(Scene *scene, const char *message, Error *error);
bool scene_warn_of(Scene *scene, const char *path, const char *problem, Error *error);

// Spheres and particles are counted and read as one list, the spheres first.
static inline size_t scene_sphere_count(const Scene *scene) {
    return scene->spheres.count + scene->particle_count;
}

// The set that holds the particle. The first guess is right where all sets are of one size.
static inline const Particles *particle_set_of(const Scene *scene, size_t particle) {
    const Particles *sets = scene->particle_sets.items;
    size_t count = scene->particle_sets.count;
    const Particles *guess = count == 1 ? sets : sets + particle * count / scene->particle_count;
    if (particle - guess->first < guess->count)
        return guess;
    for (; count > 1; count -= count / 2)
        sets += sets[count / 2].first <= particle ? count / 2 : 0;
    return sets;
}

static inline Sphere scene_sphere(const Scene *scene, size_t index) {
    if (index < scene->spheres.count)
        return scene->spheres.items[index];
    const Particles *set = particle_set_of(scene, index - scene->spheres.count);
    return particle_sphere(set, index - scene->spheres.count - set->first);
}

// Likewise sticks and cylinders, the sticks first.
static inline size_t scene_cylinder_count(const Scene *scene) {
    return scene->stick_count + scene->cylinders.count;
}

static inline Cylinder scene_cylinder(const Scene *scene, size_t index) {
    if (index >= scene->stick_count)
        return scene->cylinders.items[index - scene->stick_count];
    const Particles *sets = scene->particle_sets.items;
    for (size_t count = scene->particle_sets.count; count > 1; count -= count / 2)
        sets += sets[count / 2].first_stick <= index ? count / 2 : 0;
    return particle_stick(sets, index - sets->first_stick);
}

// The index is as in a Slot.
Material scene_material(const Scene *scene, uint32_t index);

static inline Vec3 sphere_center_at(const Sphere *sphere, double time) {
    return vec3_step(sphere->center, sphere->velocity, time);
}

static inline Vec3 quad_corner(const Quad *quad, int index) {
    const Vec3 along_u = vec3_step(quad->corner, quad->u, index == 1 || index == 2);
    return vec3_step(along_u, quad->v, index >= 2);
}

// As placed, quads included.
uint64_t scene_triangle_count(const Scene *scene);
// Anticlockwise from the front, under a mirror too.
void instance_triangle(const Scene *scene, const Instance *instance, size_t index, Vec3 corners[3]);

// Room for so many more of its `texels`, or NULL. The bitmaps that lie there may move.
uint8_t *scene_add_texels(Scene *scene, size_t count, Error *error);
// The index there of a bitmap's first.
#define NOT_AMONG_TEXELS SIZE_MAX
size_t scene_texel_place(const Scene *scene, const Bitmap *bitmap);
void scene_clear_bitmap(Scene *scene, size_t index);

// The material's texture for that role, or NULL.
const Texture *material_texture(const Scene *scene, const Material *material, uint32_t role);

// Whether it has a lamp, or a shape whose material is a light. A model's own glowing parts do not
// count.
bool scene_has_light(const Scene *scene);

// From a lamp to the far side of the bulb that it is in, which does not shade it; or 0. `bounds`
// are the scene's.
double scene_bulb_radius(const Scene *scene, const Lamp *lamp, Bounds bounds);

// Of all bounded objects, while the shutter is open.
Bounds scene_bounds(const Scene *scene, const double shutter[2]);

// Fills reach[i] with the furthest that any bounded object gets from `origin` along the unit vector
// directions[i], or -infinity if there is none.
void scene_reach(const Scene *scene, const double shutter[2], Vec3 origin, const Vec3 *directions,
                 int count, double *reach);
