// The steps of device_scene_create.
#pragma once

#include "render/device_scene.h"

typedef struct {
    DeviceScene *packed;
    const Scene *scene;
    const Shot *shot;
    uint32_t *light_of[SHAPE_COUNT]; // each shape's light or NO_LIGHT; NULL if none emits
} Packing;

// In this order.
bool pack_materials(Packing *job, Error *error);
bool pack_near_lights(Packing *job, Error *error);
bool pack_far_lights(Packing *job, Error *error);
bool pack_geometry(Packing *job, Error *error);

PackedCamera pack_camera(const Scene *scene, const Shot *shot, const Placement *placement);

// Builds and uploads the tree, and gives each light its place in it.
bool pack_light_tree(Packing *job, PackedLight *lights, uint32_t count, Error *error);

static inline bool pack_buffer(const Packing *job, SceneBuffer which, const void *content,
                               size_t bytes, const char *purpose, Error *error) {
    return buffer_create_from(job->packed->device, content, bytes, purpose,
                              &job->packed->buffers[which], error);
}

// Shapes in device space, where time runs from 0 to 1 while the shutter is open.

Sphere placed_sphere(const Packing *job, size_t index);

typedef struct {
    Vec3 corners[3];
    Slot slot;
} PlacedTriangle;

// A quad is two triangles.
PlacedTriangle placed_triangle(const Packing *job, size_t index);

enum { MAX_LEAF_ROWS = 12 };

// What the packing of leaves needs to know about one kind of shape.
typedef struct {
    const char *name;
    SceneBuffer buffer;
    size_t count;
    size_t row_count;
    Bounds (*bounds)(const Packing *job, size_t index);
    Slot (*fill_rows)(const Packing *job, size_t index, float *rows);
} ShapeKind;

ShapeKind shape_kind(const Packing *job, int shape);

// Widened by SLAB_PADDING.
BvhBox padded_box(Bounds bounds, uint32_t index);
