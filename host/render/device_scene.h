// A scene packed into a device's buffers.
#pragma once

#include "render/layout.h"
#include "render/placement.h"

// In the order of SCENE_PARAMETERS in kernels/scene.cl.
typedef enum {
    SCENE_NODES,
    SCENE_LEAVES,
    SCENE_SLOTS,
    SCENE_PLANES,
    SCENE_MATERIALS,
    SCENE_ALBEDO_TABLE,
    SCENE_BUFFER_COUNT,
} SceneBuffer;

typedef struct {
    Device *device;
    Layout layout;
    Placement placement;
    double shutter[2];
    bool has_motion;
    uint32_t tree_depth;
    Constants constants;
    Buffer buffers[SCENE_BUFFER_COUNT];
} DeviceScene;

// Builds the tree and uploads everything. Free the result even if this fails.
bool device_scene_create(Device *device, const Scene *scene, const Shot *shot, Layout wish,
                         DeviceScene *packed, Error *error);
void device_scene_free(DeviceScene *packed);
// Takes another shot with the same shutter, and keeps the tree.
void device_scene_aim(DeviceScene *packed, const Scene *scene, const Shot *shot);

// The steps of device_scene_create.
bool pack_geometry(DeviceScene *packed, const Scene *scene, uint64_t seed, Error *error);
bool pack_materials(DeviceScene *packed, const Scene *scene, Error *error);
PackedCamera pack_camera(const Scene *scene, const Shot *shot, const Placement *placement);
