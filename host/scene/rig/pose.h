// The steps of posing: the nodes first, and then what follows them.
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

typedef struct {
    Rig *rig;
    Pose pose;
    Scene *scene;
    const char *name;
    Error *error;
} Placing;

void place_cameras(const Placing *job);
void place_lamps(const Placing *job);

static inline bool are_same(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
