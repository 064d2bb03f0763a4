// What poses a model, whatever its format: a tree of nodes, the animations that move them, and the
// meshes, cameras and lamps that follow them. It is all flat arrays that hold no pointers, so it
// can be copied from one process to another. A reader starts from rig_empty(), and ends with
// model_finish_rig(). Nothing here checks indices or offsets; that is the reader's job.
#pragma once

#include "scene/scene.h"

#define NO_NODE UINT32_MAX
#define NO_NUMBERS SIZE_MAX

typedef struct {
    uint32_t parent; // an earlier node, or NO_NODE
    Vec3 translation, scale;
    double rotation[4]; // a quaternion: x, y, z, w
    // It stands in place of the three above, unless the animation that plays sets one of them.
    bool has_matrix;
    Transform matrix;
    bool is_hidden;                      // and so are its descendants; cameras take no notice
    uint32_t first_weight, weight_count; // in `weights`, one for each morph target
    Transform world;                     // as saved; rig_add_node sets it
} RigNode;

typedef enum { RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, RIG_WEIGHTS, RIG_VISIBILITY } RigPath;
typedef enum { RIG_LINEAR, RIG_STEP, RIG_CUBIC_SPLINE } RigInterpolation;

// A value has 3, 4, 3, weight_count or 1 numbers, by its path. Each key of a spline has three: the
// slope before it, its value, and the slope after it.
typedef struct {
    uint32_t animation, node;
    RigPath path;
    RigInterpolation interpolation;
    size_t key_count;     // at least 1
    size_t times, values; // in `numbers`; times are seconds, and never fall
    // Of the node's weights, those that it sets. A count of 0 is all.
    uint32_t first_weight, weight_count;
} RigChannel;

// Floats, in `numbers`, for each vertex; or NO_NUMBERS.
typedef struct {
    size_t attributes[VERTEX_ATTRIBUTE_COUNT];
} RigVertices;

typedef struct {
    uint32_t node;
    Transform inverse_bind; // from the mesh's coordinates to the node's
} RigJoint;

// Morph targets act first, and then the skin.
typedef struct {
    uint32_t node; // whose weights it takes
    // In `targets`. They hold shifts, of shift_size() numbers each.
    size_t first_target, target_count;
    size_t first_joint, joint_count; // in `joints`; no joints, no skin
    // In `numbers`: for each vertex, that many pairs of a joint, counted from the first, and its
    // weight. Weights need not add up to 1, and a vertex with none follows the first joint.
    size_t influences, influence_count;

    // rig_add_mesh sets the rest.
    uint32_t mesh, vertex_count;
    Vec3 origin;
    RigVertices rest;
    size_t first_source; // in `sources`: which vertex each was, before unused ones were dropped
    bool is_reversed;    // the mesh's winding, since joints that mirror turn it
    uint64_t pose_key;   // a hash of the weights and joints that the mesh has now, or 0
} RigDeformer;

typedef struct {
    uint32_t node;
    bool is_skinned;   // its joints then place it, and its node does not
    Instance instance; // with a transform to the node's coordinates
} RigInstance;

// Of a camera or lamp, in its node's coordinates.
typedef struct {
    uint32_t node, index;
    Vec3 position, forward, up;
    bool is_dark; // of a hidden lamp, whose colour waits here
    Vec3 color;
} RigMount;

// A sphere or cylinder of the scene that stands for a point or line.
typedef struct {
    uint32_t node, index;
    bool is_line;
    Cylinder shape; // in the node's coordinates, but for its radius; a point has no axis
} RigStroke;

// What an animation lacks. It is told only if that one is played.
typedef struct {
    uint32_t animation;
    char warning[MESSAGE_SIZE];
} RigLoss;

struct Rig {
    Transform root; // over everything; it takes effect at the next scene_set_time
    ARRAY(RigNode) nodes;
    ARRAY(float) weights;
    ARRAY(Animation) animations;
    ARRAY(RigChannel) channels;
    ARRAY(RigDeformer) deformers;
    ARRAY(RigVertices) targets;
    ARRAY(RigJoint) joints;
    ARRAY(uint32_t) sources;
    ARRAY(RigInstance) instances; // in the order that the scene will have them in
    ARRAY(RigMount) cameras, lamps;
    ARRAY(RigStroke) strokes;
    ARRAY(RigLoss) losses;
    ARRAY(float) numbers;
};

// clang-format off
#define RIG_ARRAYS(X) \
    X(nodes) X(weights) X(animations) X(channels) X(deformers) X(targets) X(joints) X(sources) \
    X(instances) X(cameras) X(lamps) X(strokes) X(losses) X(numbers)
// clang-format on

// A tangent's handedness does not morph.
static inline size_t shift_size(VertexAttribute attribute) {
    return attribute == VERTEX_TANGENT ? 3 : attribute_size(attribute);
}

Rig rig_empty(void);
void rig_free(Rig *rig);
RigVertices rig_no_vertices(void);

// One that moves nothing.
RigNode rig_node(uint32_t parent);
// Its translation, rotation and scale are those nearest to the matrix.
RigNode rig_node_of_matrix(uint32_t parent, Transform matrix);
Transform rig_node_transform(const RigNode *node);
bool rig_add_node(Rig *rig, RigNode node, uint32_t *index, Error *error);

// Copies them to the end of `numbers`, or with NULL adds zeros.
bool rig_add_numbers(Rig *rig, const float *numbers, size_t count, size_t *offset, Error *error);
// One with no name is called by its number.
bool rig_add_animation(Rig *rig, const char *name, Error *error);
// The animation grows long enough for it.
bool rig_add_channel(Rig *rig, RigChannel channel, Error *error);
// Of the last animation, unless it has one already. `cause` names the file.
bool rig_note_loss(Rig *rig, const char *cause, Error *error);

// As scene_add_mesh, for one that is morphed or skinned. Nodes whose weights or joints differ need
// a mesh each.
bool rig_add_mesh(Rig *rig, RigDeformer deformer, Scene *scene, Mesh *mesh, const char *name,
                  uint32_t *index, Error *error);
// Deforms it as it was saved, once and for all.
bool rig_bake_last_mesh(Rig *rig, Scene *scene, const char *name, Error *error);
// It reaches the scene when the rig is finished. One that has NO_MESH is left out.
bool rig_add_instance(Rig *rig, RigInstance instance, const char *name, Error *error);

// Each is false where the transform leaves it no usable place or direction.
bool rig_aim_camera(const RigMount *mount, const Transform *world, CameraSpec *camera);
bool rig_aim_lamp(const RigMount *mount, const Transform *world, Lamp *lamp);

#define AS_SAVED SIZE_MAX
// Poses it, and adds its instances to the scene. Only a rig that `stays` adds those that are not to
// be seen now. `name` is for messages.
bool rig_place(Rig *rig, size_t animation, double seconds, bool stays, Scene *scene,
               const char *name, Error *error);
