// A scene packed into a device's buffers.
#pragma once

#include "pack/layout.h"
#include "pack/placement.h"

// In the order of SCENE_BUFFERS in kernels/shared/scene.cl.
typedef enum {
    // The pieces of the large arrays come first.
    SCENE_PLANES = LARGE_ARRAY_COUNT * PIECE_COUNT,
    SCENE_MATERIALS,
    SCENE_TABLES,
    SCENE_LIGHTS,
    SCENE_LIGHT_NODES,
    SCENE_SLOT_LIGHTS,
    SCENE_SUNS,
    SCENE_SKY_TEXELS,
    SCENE_SKY_CDF,
    SCENE_FLOOR_DIRECTIONS,
    SCENE_RECORDS,
    SCENE_VERTICES,
    SCENE_INSTANCES,
    SCENE_TEXTURES,
    SCENE_TEXELS,
    SCENE_BUFFER_COUNT,
} SceneBuffer;

// What the kernels need to be compiled with.
typedef struct {
    bool motion, spheres, triangles, cylinders, meshes, instances;
    bool pieces;     // some large array takes several buffers
    bool few_shapes; // so few that trying them all beats the tree
    bool near_lights, far_lights;
    bool pbr;
} Features;

typedef struct {
    Device *device;
    Layout layout;
    Placement placement;
    double shutter[2];
    Features features;
    uint32_t tree_depth;
    Constants constants;
    Buffer buffers[SCENE_BUFFER_COUNT];
} DeviceScene;

// Builds the tree and uploads everything. Free the result even if this fails.
bool device_scene_create(Device *device, const Scene *scene, const Shot *shot, Layout wish,
                         DeviceScene *packed, Error *error);
void device_scene_free(DeviceScene *packed);
// Takes another shot with the same shutter and environment, and keeps the tree.
void device_scene_aim(DeviceScene *packed, const Scene *scene, const Shot *shot);
