// A model as one object of a larger scene: it is read once, and can be placed many times.
#pragma once

#include "scene/scene.h"

typedef struct {
    ARRAY(Instance) instances;
    ARRAY(Sphere) spheres; // its points, and the joints of its lines
    ARRAY(Cylinder) cylinders;
} ModelShapes;

// The scene gets the file's meshes, materials and textures, but not its shapes, cameras, lights,
// names or up axis. Free the shapes even if this fails.
bool model_shapes_import(const char *path, const cltrace_load_options *options, Scene *scene,
                         ModelShapes *shapes, Error *error);
void model_shapes_free(ModelShapes *shapes);

typedef struct {
    Transform transform;
    uint32_t id;
    bool replaces_material;
    uint32_t material;
} ModelPlace;

// Points and lines stay round under any transform. `name` is for messages.
bool model_shapes_place(const ModelShapes *shapes, const ModelPlace *place, const char *name,
                        Scene *scene, Error *error);
