// The steps of device_scene_create.
#pragma once

#include "pack/device_scene.h"

// Loops at least this long are shared between threads.
enum { PARALLEL_COUNT = 1 << 16 };

// A run of the triangles to pack: a copy of a mesh, or with no instance, a mesh that is shared.
typedef struct {
    size_t first_triangle;
    uint32_t mesh;
    const Instance *instance;
    Transform transform; // from the mesh's offsets
    bool is_mirrored;    // which turns the winding, so that is turned back
} Part;

typedef struct {
    uint32_t first_vertex;
    uint32_t root; // of its tree, if it is shared
} MeshPlan;

typedef struct {
    DeviceScene *packed;
    const Scene *scene;
    const Shot *shot;

    // The triangles are those of the quads, then of the copies, then of the shared meshes.
    ARRAY(Part) parts;
    size_t copied_parts, copied_triangles, triangle_count, vertex_count;
    ARRAY(uint32_t) sharers; // the instances of shared meshes
    MeshPlan *mesh_plans;

    uint32_t *light_of[SHAPE_COUNT]; // each shape's light or NO_LIGHT; NULL if none emits
} Packing;

// In this order.
bool plan_meshes(Packing *job, Error *error);
bool pack_materials(Packing *job, Error *error);
bool pack_textures(Packing *job, Error *error);
bool pack_near_lights(Packing *job, Error *error);
bool pack_far_lights(Packing *job, Error *error);
bool pack_geometry(Packing *job, Error *error);
bool pack_vertices(Packing *job, Error *error);

bool pack_instances(Packing *job, const uint32_t *leaf_order, Error *error);
bool pack_floor(const Packing *job, const Image *map, Error *error);
PackedCamera pack_camera(const Scene *scene, const Shot *shot, const Placement *placement);

// Builds and uploads the tree, and gives each light its place in it.
bool pack_light_tree(Packing *job, PackedLight *lights, uint32_t count, Error *error);

static inline bool pack_buffer(const Packing *job, SceneBuffer which, const void *content,
                               size_t bytes, const char *purpose, Error *error) {
    return buffer_create_from(job->packed->device, content, bytes, purpose,
                              &job->packed->buffers[which], error);
}

// A large array is written in one piece of memory: the device's own if one buffer holds it all.
typedef struct {
    int array;
    size_t count, item_bytes;
    void *memory;
} LargeArray;

bool large_array_open(const Packing *job, LargeArray *array, const char *purpose, Error *error);
// Call it after a failure too. It returns false if `ok` is, and then leaves the error alone.
bool large_array_close(const Packing *job, LargeArray *array, bool ok, Error *error);
// Refuses a scene that cannot fit, before its tree is built.
bool check_scene_size(const Packing *job, Error *error);

// Shapes in device space, where time runs from 0 to 1 while the shutter is open.

Sphere placed_sphere(const Packing *job, size_t index);

// From a shared mesh's scaled space.
Transform placed_transform(const Packing *job, const Instance *instance);
// The INSTANCE_ flags that describe its vertices.
uint32_t mesh_flags(const Mesh *mesh);
const Part *part_of_triangle(const Packing *job, size_t index);

typedef struct {
    Vec3 corners[3];
    uint32_t vertices[3]; // in its mesh
    const Part *part;     // NULL for half of a quad
} PlacedTriangle;

PlacedTriangle placed_triangle(const Packing *job, size_t index);

// One lane of a leaf, and what goes with it.
typedef struct {
    float rows[12];
    Slot slot;
    TriangleRecord record;
} LeafEntry;

// What the packing of leaves needs to know about one kind of shape.
typedef struct {
    const char *name;
    int array;
    size_t count;
    size_t row_count;
    Bounds (*bounds)(const Packing *job, size_t index);
    void (*fill)(const Packing *job, size_t index, LeafEntry *entry);
} ShapeKind;

ShapeKind shape_kind(const Packing *job, int shape);

// Widened by SLAB_PADDING.
BvhBox padded_box(Bounds bounds, uint32_t index);

typedef struct {
    const Packing *job;
    size_t first;
} TriangleList;

// A Clipper's function, for a TriangleList.
void clip_triangle(const void *list, uint32_t index, int axis, float position, BvhBox parts[2]);
