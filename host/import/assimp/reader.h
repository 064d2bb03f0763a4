// The parts of the reader that hands other formats to assimp. They all run in a process that ends
// straight after, so what they allocate is not released.
#pragma once

#include "import/assimp/fbx_records.h"
#include "import/assimp/isolation.h"

#include <assimp/scene.h>

// Its place in the list is that of its node in the rig.
typedef struct {
    const struct aiNode *source;
    uint32_t content; // the rig's node that carries its meshes and lamps: itself, or a child
    const unsigned *materials; // in place of its meshes' own; or NULL
} PlacedNode;

typedef struct {
    Model *model;
    Rigging *rigging;
    Rig *rig; // the rigging's
    struct aiScene *source;
    ARRAY(PlacedNode) nodes;
    NameTable node_by_name, node_by_address;
    uint32_t *materials; // UINT32_MAX for the one that assimp makes up for a file with none
    FbxExtras fbx;       // empty for other formats

    // What is known of the file's author.
    bool has_principled_materials; // Blender's, in the properties of Phong's model
    bool lacks_curves;             // it has keys that assimp wrongly joins by straight lines
} Conversion;

static inline Vec3 widen(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static inline Transform widen_matrix(const struct aiMatrix4x4 *m) {
    return (Transform){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

// Assimp's own texture coordinates would be scaled about the middle of the map, which suits 3DS but
// not these formats.
static inline bool places_own_textures(const Model *model) {
    return model_has_extension(model, "fbx dae zae");
}

// Assimp gets these bytes for the model, and opens only files under the asset root.
// Returns NULL on failure.
struct aiScene *assimp_import(Model *model, Bytes bytes, Isolation *isolation);

bool check_node_depth(const Model *model, int depth);
bool assimp_add_nodes(Conversion *job);
// NO_NODE if there is none.
uint32_t assimp_find_node(const Conversion *job, const char *name);
uint32_t assimp_place_of(const Conversion *job, const struct aiNode *node);

// With `are_one`, they all play together.
bool assimp_add_animations(Conversion *job, bool are_one);
// Of the last animation. It is told if that one plays.
bool assimp_note_loss(const Conversion *job, const char *what);

bool assimp_add_materials(Conversion *job);
bool assimp_add_textures(const Conversion *job, const struct aiMaterial *given,
                         double bump_strength, Material *material);
// Those of every kind, used or not.
bool assimp_note_textures(Model *model, const struct aiScene *source);

// A part is a node that has meshes.
bool assimp_add_parts(Conversion *job);
// Whether it has a skin, or morph targets that may act.
bool assimp_is_deformed(const Conversion *job, const struct aiMesh *given);
bool assimp_deformer(Conversion *job, const struct aiMesh *given, uint32_t node,
                     RigDeformer *deformer);
// For a morph target that has none: how the mesh's normals turn with its faces.
bool derive_normal_shifts(const struct aiMesh *given, const float *position_shifts, float *shifts,
                          Error *error);

// All in the coordinates of its node.
typedef struct {
    const char *name;
    Span alias;
    Vec3 position, forward, up;
    double fov, height; // one is NaN
    double clip[2];
} Lens;

// Assimp's angle is from the left edge to the right, in radians.
double vertical_fov(double horizontal, double aspect);
bool assimp_add_camera(Conversion *job, uint32_t node, Lens lens);
// With NULL, the cameras are as assimp has them.
typedef void LensMender(void *context, Lens *lens);
bool assimp_add_cameras(Conversion *job, LensMender *mend, void *context);
bool assimp_add_lamps(Conversion *job);

// Each of these runs assimp on a file of its format, and adds the nodes, animations and cameras.
typedef bool FormatReader(Conversion *job, Bytes bytes, Isolation *isolation);
FormatReader read_fbx_rig, read_collada_rig;
