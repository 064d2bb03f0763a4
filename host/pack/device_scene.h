// A scene in a device's buffers, kept up to date. Each step of packing remembers a hash of what it
// depends on, and is done again only when that has changed.
#pragma once

#include "pack/layout.h"
#include "pack/placement.h"

// In the order of the kernels' parameters: see kernels/shared/scene.cl.
typedef enum {
    // The pieces of the large arrays come first.
    SCENE_PLANES = LARGE_ARRAY_COUNT * PIECE_COUNT,
    SCENE_MATERIALS,
    SCENE_TABLES,
    SCENE_LIGHTS,
    SCENE_LIGHT_NODES,
    SCENE_EMITTER_RUNS,
    SCENE_SUNS,
    SCENE_SKY_TEXELS,
    SCENE_SKY_CDF,
    SCENE_FLOOR_DIRECTIONS,
    SCENE_RECORDS,
    SCENE_VERTICES,
    SCENE_INSTANCES,
    SCENE_TEXTURES,
    SCENE_TEXELS,
    SCENE_CASTERS,
    SCENE_CASTER_CDF,
    SCENE_SLICE_ROOTS,
    // A render gives these to its own copy of the struct.
    SCENE_PHOTON_CELLS,
    SCENE_GUIDE_CELLS,
    SCENE_GUIDE_TABLES,
    SCENE_FLOOR_SHADOW,
    SCENE_GUIDE_RECORDS,
    SCENE_BUFFER_COUNT,
} SceneBuffer;

// What a scene needs of the kernels.
typedef struct {
    bool shapes[SHAPE_COUNT];
    bool motion, meshes, alpha_tests;
    bool pieces;     // some large array takes several buffers
    bool few_shapes; // so few that trying them all beats the tree
    bool near_lights, far_lights;
    bool pbr;
    bool rare_lobes; // see material_has_rare_lobes
    bool glass;      // that light or the backdrop may pass
    bool nesting;    // solids of different kinds, which may touch
    bool giants, caustics;
    bool guiding; // it may be a room
} Features;

// A run of the triangles to pack: a copy of a mesh, or with no instance, a mesh that is shared.
typedef struct {
    size_t first_triangle;
    uint32_t mesh;
    const Instance *instance;
    Transform transform; // from the mesh's offsets
    bool is_mirrored;    // which turns the winding, so that is turned back
    bool stays_whole;    // no triangle may stand in several leaves
} MeshRun;

typedef struct {
    uint32_t first_vertex;
    uint32_t run; // if it is shared
} MeshPlace;

// The triangles are those of the quads, then of the copies, then of the shared meshes.
typedef struct {
    ARRAY(MeshRun) runs;
    size_t copied_runs, copied_triangles, triangle_count, vertex_count;
    ARRAY(uint32_t) sharers;     // the instances of shared meshes
    MeshPlace *places;           // for each mesh
    uint64_t structure, content; // hashes, as in a Forest
} MeshPlan;

typedef struct {
    size_t first_primitive, count;
    uint32_t first_node, node_count; // among its shape's
    size_t first_leaf, leaf_count;
    BvhCost cost;  // when it was built
    bool is_slice; // of the shutter: see motion.c
    uint32_t slice;
} Tree;

// The trees of one shape. While its structure stays the same, it can be refitted to new content.
typedef struct {
    ARRAY(Tree) trees;
    uint32_t first_node, node_count;
    size_t leaf_count;
    uint32_t depth;
    uint64_t structure, content;
    Placement placement; // when it was built
    uint64_t generation; // counts its builds
    uint32_t loose_slot, loose_count, loose_primitive;
} Forest;

enum { MOST_STEPS = 16, MOST_GIANTS = 32, LIGHT_GROUPS = 16 };

typedef struct {
    uint32_t shape, index;
} Giant;

typedef struct {
    Giant items[MOST_GIANTS];
    size_t count;
    double view_height; // that they were chosen for
} Giants;

typedef struct {
    Vec3 center;
    double radius, intensity;
} LightGroup;

// The lights in rough, for judging what a scene needs. A peak is the greatest radiance.
typedef struct {
    LightGroup groups[LIGHT_GROUPS];
    size_t group_count;
    double near_peak, far_peak, far_irradiance;
    // Of the map, at a strength of 1.
    double map_mean, map_peak, map_irradiance; // the last, of what is sampled
} LightSurvey;

// What the materials ask of the kernels.
typedef struct {
    uint32_t alpha_test;
    bool has_glass, has_thin_glass, has_unlike_solids, has_shells;
} MaterialSurvey;

typedef struct {
    Device *device;
    Layout layout;
    Placement placement;
    double shutter[2];
    Features features;
    Constants constants;
    Buffer buffers[SCENE_BUFFER_COUNT];

    uint64_t keys[MOST_STEPS];
    Survey survey;
    MeshPlan plan;
    Forest forests[SHAPE_COUNT];
    uint32_t *instance_order; // the sharers, as the leaves of their tree have them
    Giants giants;
    LightSurvey lights;
    MaterialSurvey materials;
    double caster_flux, caster_share; // that they may send on; and over the light in the view
    uint64_t identity, version;       // no other on the device has the first; the scene's
    uint64_t builds, refits;          // of forests, so far
} DeviceScene;

// Start with only the device set, and keep to one scene. `twin` may be NULL; if it is up to date
// and has the same layout, its trees are copied. After a failure, `packed` can only be freed.
bool device_scene_update(DeviceScene *packed, const Scene *scene, const Shot *shot, Layout wish,
                         const DeviceScene *twin, Error *error);
// The first update. Free the result even if this fails.
bool device_scene_create(Device *device, const Scene *scene, const Shot *shot, Layout wish,
                         DeviceScene *packed, Error *error);
// It is then as at the start.
void device_scene_free(DeviceScene *packed);

// Takes a shot that differs only in its size, its seed or its samples.
void device_scene_aim(DeviceScene *packed, const Shot *shot);
