// The steps of posing: the nodes first, and then the meshes that they deform.
#pragma once

#include "scene/rig/rig.h"

// Copies of the rig's, at one time. A node is hidden here if one of its ancestors is.
typedef struct {
    RigNode *nodes;
    float *weights;
} Pose;

// Free it even if this fails.
bool pose_evaluate(const Rig *rig, size_t animation, double seconds, Pose *pose, Error *error);
void pose_free(Pose *pose);

// Sets `has_changed` unless the mesh had that pose already.
bool pose_deform(const Rig *rig, const Pose *pose, RigDeformer *deformer, Mesh *mesh,
                 bool *has_changed, const char *name, Error *error);
