// The parts of the glTF 2.0 reader.
#pragma once

#include "base/json_fields.h"
#include "import/common/rigging.h"
#include "import/gltf/draco.h"

#include <float.h>

#define ANY_NUMBER ((Range){-FLT_MAX, FLT_MAX})
#define NO_ITEM SIZE_MAX

enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_STRIP,
    MODE_FAN
};

typedef struct {
    Bytes bytes; // NULL until it is needed
    bool is_owned;
} GltfBlock;

typedef struct {
    uint32_t mesh; // in the scene
    uint32_t material;
    bool is_strokes; // its mesh is then among the reader's `stroke_meshes`
} GltfPrimitive;

typedef ARRAY(GltfPrimitive) GltfPrimitives;

typedef struct {
    size_t parent;
    uint32_t in_rig;
    bool is_in_scene;
    bool is_shown; // at some time
    bool has_animated_weights, has_animated_visibility;
} GltfNode;

typedef struct {
    Model *model;
    JsonPlace root;
    Bytes binary_chunk;
    GltfBlock *buffers, *views;
    NameTable buffer_by_path;
    uint64_t input_bytes; // of the file, and of the buffers read so far
    uint32_t *materials;  // in the scene; UINT32_MAX until one is needed
    size_t variant;       // or NO_ITEM
    bool requires_khr_meshopt;
    GltfNode *nodes;
    Rig rig;
    size_t *skin_ends; // where each one's joints end among the rig's; 0 until they are needed
    Scene stroke_meshes;
    bool has_deformed_strokes;
} Gltf;

// An entry of a top-level list. It holds its parent place, so it must not be copied.
typedef struct {
    JsonPlace list, place;
} GltfItem;

size_t gltf_count(const Gltf *gltf, const char *list);
void gltf_item(const Gltf *gltf, const char *list, size_t index, GltfItem *item);
// Reads an index into a top-level list, or leaves NO_ITEM where `place` is absent.
bool gltf_index(const Gltf *gltf, const JsonPlace *place, const char *list, size_t *index);
// The same for `object`'s key, and finds the entry. Without the key, that has a NULL value.
bool gltf_follow(const Gltf *gltf, const JsonPlace *object, const char *key, const char *list,
                 GltfItem *item);
// `object`'s extension of that name, which has a NULL value if it is absent.
void gltf_extension(const JsonPlace *object, const char *name, GltfItem *item);

static inline const char *gltf_name(const json_t *object) {
    return json_string_value(json_object_get(object, "name"));
}

// Refuses a file that cannot be drawn without one that cltrace lacks, and warns of others.
bool gltf_check_extensions(Gltf *gltf);
bool gltf_requires(const Gltf *gltf, const char *extension);

// The bytes of the buffer view at `object`'s key, which must be there. They belong to the reader.
bool gltf_view(Gltf *gltf, const JsonPlace *object, const char *key, Bytes *bytes, size_t *stride);
// Decodes a data URI into bytes that the caller frees. Anything else gives NULL, and in `name` the
// file's name without its escapes.
bool gltf_uri(const JsonPlace *uri, Bytes *bytes, char name[PATH_MAX]);
void gltf_unescape(const char *text, char name[PATH_MAX]);

typedef struct {
    void *values; // floats, or for indices uint32_t; the caller frees them
    size_t count, size;
    size_t given; // numbers in an element before it was padded
} GltfArray;

// Reads the accessor that `reference` names, whose elements must have from `least` to `most`
// numbers. They are padded with ones to `most`. An absent reference gives NULL.
bool gltf_floats(Gltf *gltf, const JsonPlace *reference, size_t least, size_t most,
                 GltfArray *array);
bool gltf_indices(Gltf *gltf, const JsonPlace *reference, GltfArray *array);

// The material of a primitive.
bool gltf_material(Gltf *gltf, const JsonPlace *primitive, bool has_colors, uint32_t *material);

// Lists the file's variants, and finds the one that the options name.
bool gltf_choose_variant(Gltf *gltf);
// The material that a primitive has in that variant.
bool gltf_variant_material(Gltf *gltf, const JsonPlace *primitive, bool has_colors,
                           uint32_t *material);

typedef struct {
    const JsonPlace *primitive;
    size_t mode;
    size_t count; // NO_ITEM until an attribute has been read
    GltfArray indices;
    DracoMesh *draco;
} GltfVertices;

// Close them even if this fails.
bool gltf_vertices_open(Gltf *gltf, const JsonPlace *primitive, GltfVertices *vertices);
// As gltf_floats. Read the positions first.
bool gltf_attribute(Gltf *gltf, GltfVertices *vertices, const char *name, size_t least, size_t most,
                    GltfArray *array);
void gltf_vertices_close(GltfVertices *vertices);

enum { GLTF_NAME_SIZE = 32 };
const char *gltf_attribute_name(VertexAttribute attribute);
// The attributes that hold a set's joints and its weights.
void gltf_name_influences(size_t set, char names[2][GLTF_NAME_SIZE]);
size_t gltf_influence_sets(const json_t *primitive);
// Of points, lines or triangles.
size_t gltf_shape_count(size_t mode, size_t corners);

// Such a node needs a copy of its mesh.
static inline bool gltf_poses_mesh(const GltfNode *own, const json_t *node) {
    return own->has_animated_weights || json_object_get(node, "skin") ||
           json_object_get(node, "weights");
}

static inline const json_t *gltf_weights(const json_t *node, const json_t *mesh) {
    return json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
}

// Adds the meshes of `node`'s mesh, with its weights and skin.
bool gltf_mesh(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh,
               GltfPrimitives *primitives);
bool gltf_deformer(Gltf *gltf, const JsonPlace *node, GltfVertices *vertices, const Mesh *mesh,
                   RigDeformer *deformer);

// Refuses, by the counts that the JSON states, a file that would pass a limit.
bool gltf_check_counts(const Gltf *gltf);
void gltf_mark_animated_nodes(Gltf *gltf);

// These fill the rig, in this order.
bool gltf_nodes(Gltf *gltf);
bool gltf_animations(Gltf *gltf);
bool gltf_parts(Gltf *gltf);

bool gltf_camera(Gltf *gltf, const JsonPlace *node);
bool gltf_lamp(Gltf *gltf, const JsonPlace *node);
