// The points and lines of a model. They have no size of their own, so they are collected, and
// become spheres and cylinders once the whole model is known.
#pragma once

#include "scene/scene.h"

// A point has both ends in one place.
typedef struct {
    Vec3 ends[2];          // in the world
    uint32_t material, id; // as in a Slot
} Stroke;

// Plain data. Zeroed, it is empty; release it with free(items).
typedef ARRAY(Stroke) Strokes;

static inline int compare_ids(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

// The material for a stroke whose vertices have this linear colour. It tints `material`.
uint32_t stroke_tint(const Scene *scene, uint32_t material, Vec3 color);

// One with an end that is not a number is passed over. `path` is for messages.
bool strokes_add(Strokes *strokes, Stroke stroke, const char *path, Error *error);

// The model's surfaces are the scene's instances from `first_instance` on.
bool strokes_add_to_scene(const Strokes *strokes, size_t first_instance, Scene *scene,
                          Error *error);
