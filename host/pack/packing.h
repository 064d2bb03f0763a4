// The steps of device_scene_update.
#pragma once

#include "base/random.h"
#include "pack/device_scene.h"
#include "scene/environment_map.h"

// Loops at least this long are shared between threads.
enum { PARALLEL_COUNT = 1 << 16 };

typedef struct {
    DeviceScene *packed;
    const Scene *scene;
    const Shot *shot;
    const DeviceScene *twin;
} Packing;

// Goes on from `key` with numbers, each of which a double holds exactly.
#define KEY(key, ...)                                                                              \
    hash_bytes(key, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))
#define VERSION(job, section) ((double)(job)->scene->versions[SECTION_##section])

static inline uint64_t placement_key(const DeviceScene *packed) {
    const Placement *own = &packed->placement;
    return KEY(0, own->origin.x, own->origin.y, own->origin.z, own->scale, packed->shutter[0],
               packed->shutter[1]);
}

static inline Vec3 view_center(const DeviceScene *packed) {
    return widen(packed->constants.view);
}

// A power of two, so that little depends on a zoom.
static inline double rough_view_height(const DeviceScene *packed) {
    return ldexp(1, ilogbf(packed->constants.view.w) + 1);
}

typedef bool PackingStep(const Packing *job, Error *error);
PackingStep plan_meshes, choose_features, pack_materials, pack_textures, pack_near_lights,
    pack_sky_map, pack_suns, pack_floor, pack_planes, pack_trees, pack_vertices, pack_instances,
    find_giants, pack_casters, choose_light_features, pack_slice_roots;

// Calls `use` with the environment's map, which may be empty.
typedef bool SkyMapUser(const Packing *job, const EnvironmentMap *map, Error *error);
bool with_sky_map(const Packing *job, SkyMapUser *use, Error *error);
// The mean radiance of a sky that is no map.
double sky_brightness(const Shot *shot);
// Its rotation, from 0 to 1.
double sky_turns(const Shot *shot);
// The constants of the sky that need no buffer.
void aim_sky(const Packing *job);
PackedCamera pack_camera(const DeviceScene *packed, const Shot *shot);
// Builds and uploads the tree, and gives each light its place in it.
bool pack_light_tree(const Packing *job, PackedLight *lights, uint32_t count, Error *error);

// These replace the buffer. Unmap the second's.
static inline bool pack_buffer(const Packing *job, SceneBuffer which, const void *content,
                               size_t bytes, const char *purpose, Error *error) {
    buffer_free(job->packed->device, &job->packed->buffers[which]);
    return buffer_create_from(job->packed->device, content, bytes, purpose,
                              &job->packed->buffers[which], error);
}

// For the scene's own memory. The step's key must change when that moves.
static inline bool pack_lent(const Packing *job, SceneBuffer which, const void *content,
                             size_t bytes, const char *purpose, Error *error) {
    buffer_free(job->packed->device, &job->packed->buffers[which]);
    return buffer_borrow(job->packed->device, content, bytes, purpose, &job->packed->buffers[which],
                         error);
}

static inline void *pack_mapped(const Packing *job, SceneBuffer which, size_t bytes,
                                const char *purpose, Error *error) {
    buffer_free(job->packed->device, &job->packed->buffers[which]);
    return buffer_create_mapped(job->packed->device, bytes, purpose, &job->packed->buffers[which],
                                error);
}

static inline bool pack_unmap(const Packing *job, SceneBuffer which, void *mapped, Error *error) {
    return buffer_unmap(job->packed->device, job->packed->buffers[which], mapped, error);
}

// A large array is written in one piece of memory: the device's own if one buffer holds it all.
typedef struct {
    size_t count, item_bytes;
    Buffer *buffers;
    void *memory; // NULL until it is open
    bool is_mapped;
} LargeArray;

Buffer *large_array_buffers(const Packing *job, int array);
void large_array_free(const Packing *job, int array);
// Makes it anew.
bool large_array_open(const Packing *job, int which, LargeArray *array, const char *purpose,
                      Error *error);
// For one that is in one piece.
bool large_array_reopen(const Packing *job, Buffer *buffer, MapMode mode, LargeArray *array,
                        Error *error);
// Call it after a failure too. It returns false if `ok` is, and then leaves the error alone.
bool large_array_close(const Packing *job, LargeArray *array, bool ok, Error *error);

// Shapes in device space, where time runs from 0 to 1 while the shutter is open.
Sphere placed_sphere(const Packing *job, size_t index);
// The same, but that a giant is a speck.
Sphere sphere_in_tree(const Packing *job, size_t index);
// In its tree, a giant is a speck that no ray hits.
bool is_giant(const Packing *job, uint32_t shape, size_t index);
Quad placed_quad(const Packing *job, size_t index);
Cylinder placed_cylinder(const Packing *job, size_t index);
// From a shared mesh's scaled space.
Transform placed_transform(const Packing *job, const Instance *instance);
// From the mesh's offsets.
MeshRun placed_copy(const Packing *job, const Instance *instance);
// The INSTANCE_ flags that describe its vertices.
uint32_t mesh_flags(const Mesh *mesh);
const MeshRun *run_of_triangle(const Packing *job, size_t index);

typedef struct {
    Vec3 corners[3];
    uint32_t vertices[3]; // in its mesh
    const MeshRun *run;   // NULL for half of a quad
} PlacedTriangle;

// `index` is within the mesh.
PlacedTriangle run_triangle(const Packing *job, const MeshRun *run, size_t index);

// One lane of a leaf, and what goes with it.
typedef struct {
    float rows[12];
    Slot slot;
    TriangleRecord record;
    Bounds bounds;
} LeafEntry;

// Fills in the slot and the record.
PlacedTriangle describe_triangle(const Packing *job, size_t index, LeafEntry *entry);

// What the packing of leaves needs to know about one kind of shape.
typedef struct {
    const char *name;
    size_t count;
    size_t row_count;
    Bounds (*bounds)(const Packing *job, size_t index);
    void (*fill)(const Packing *job, size_t index, LeafEntry *entry);
    uint64_t content; // changes whenever a shape does
} ShapeKind;

ShapeKind shape_kind(const Packing *job, int shape);

static inline size_t slot_words(const Packing *job, int shape) {
    return shape == SHAPE_SPHERE ? job->packed->constants.sphere_slots.words : SLOT_WORDS;
}

// In a tree's order the particles lie all over their arrays, so each read would miss the cache.
enum { PREFETCH_AHEAD = 32 };

__attribute__((always_inline)) static inline void prefetch_sphere(const Scene *scene,
                                                                  size_t index) {
    const Particles *set = scene->particle_sets.items;
    index -= scene->spheres.count;
    if (scene->particle_sets.count == 0 || index >= set->count)
        return;
    __builtin_prefetch(set->offsets + 3 * index);
    __builtin_prefetch(set->offsets + 3 * index + 2);
    __builtin_prefetch(set->kind_of  ? (void *)(set->kind_of + index)
                       : set->colors ? (void *)(set->colors + index)
                                     : set->offsets);
}

// Widened by SLAB_PADDING.
BvhBox padded_box(Bounds bounds, uint32_t index);

// Into how many slices the shutter is cut, each with a tree of the spheres; and a box in one of
// them.
uint32_t choose_slice_count(const Packing *job);
Bounds sphere_bounds_in_slice(const Packing *job, size_t index, size_t slice);

typedef struct {
    const Packing *job;
    size_t first;
} TriangleList;

// A Clipper's function, for a TriangleList.
void clip_triangle(const void *list, uint32_t index, int axis, float position, BvhBox parts[2]);

// These write a shape's leaves and slots: from new trees, whose lists of items the first frees; or
// with the primitives that the slots name, and then `boxes` gets the leaves'.
bool leaves_create(const Packing *job, int shape, Bvh *bvhs, Error *error);
bool leaves_refill(const Packing *job, int shape, BvhBox *boxes, Error *error);
