// The parts that join what assimp reads of an FBX file to what fbx_scan does.
#pragma once

#include "import/assimp/reader.h"

// Assimp spells a node with pivots as a chain of nodes. These are NULL for one that it left out.
typedef struct {
    struct aiNode *first; // of the chain
    struct aiNode *own;   // the last, which has its name and its meshes
    bool moves, blinks;   // in some take
} FbxChain;

typedef struct {
    Conversion *job;
    const FbxExtras *extras;
    FbxChain *chains;        // one for each of the file's nodes
    ARRAY(uint32_t) in_tree; // those that assimp has, in its order
} Fbx;

static inline struct aiMatrix4x4 narrow_matrix(Transform t) {
    return (struct aiMatrix4x4){(float)t.x.x,
                                (float)t.y.x,
                                (float)t.z.x,
                                (float)t.shift.x,
                                (float)t.x.y,
                                (float)t.y.y,
                                (float)t.z.y,
                                (float)t.shift.y,
                                (float)t.x.z,
                                (float)t.y.z,
                                (float)t.z.z,
                                (float)t.shift.z,
                                0,
                                0,
                                0,
                                1};
}

static inline bool are_same_names(Span a, Span b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool has_name(const struct aiString *given, Span name) {
    return are_same_names(span_of(given->data), name);
}

// Fills in the chains, and puts right the transforms that assimp has wrong.
bool fbx_match_nodes(Fbx *fbx);
// What moves the node's meshes, but not its children.
Transform fbx_geometric_transform(const FbxChain *chain);
// Relative to its parent, as translation, rotation and scale.
RigNode fbx_node_pose(const FbxExtras *extras, const FbxNode *node);
// Once the rig has the nodes.
bool fbx_hide_nodes(const Fbx *fbx);

// Gives the node's meshes their normals, bones and morph targets as the file has them. The targets
// are then in the order of the file's shapes.
bool fbx_mend_meshes(const Fbx *fbx, uint32_t node);
double fbx_shape_weight(const FbxExtras *extras, const FbxShape *shape, double percent);

// Fills in which nodes move and blink.
void fbx_find_driven_nodes(const Fbx *fbx);
bool fbx_add_takes(const Fbx *fbx);

bool fbx_add_camera(const Fbx *fbx, uint32_t node);
bool fbx_add_lamp(const Fbx *fbx, uint32_t node);

// Assimp gives every copy of a mesh the materials of the first.
bool fbx_paint_copies(const Fbx *fbx);
