// The parts of the glTF 2.0 reader.
#pragma once

#include "base/json_fields.h"
#include "import/common/model.h"

#include <float.h>

#define ANY_NUMBER ((Range){-FLT_MAX, FLT_MAX})
#define NO_ITEM SIZE_MAX

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

typedef struct {
    Bytes bytes; // NULL until it is needed
    bool is_owned;
} GltfBlock;

typedef struct {
    uint32_t mesh; // in the scene
    uint32_t material;
} GltfPrimitive;

typedef ARRAY(GltfPrimitive) GltfPrimitives;

typedef struct {
    Model *model;
    JsonPlace root;
    Bytes binary_chunk;
    GltfBlock *buffers, *views;
    NameTable buffer_by_path;
    uint64_t input_bytes; // of the file, and of the buffers read so far
    uint32_t *materials;  // in the scene; UINT32_MAX until one is needed
    Transform *world;     // of each node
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

// The bytes of the buffer view at `object`'s key, which must be there. They belong to the reader.
bool gltf_view(Gltf *gltf, const JsonPlace *object, const char *key, Bytes *bytes, size_t *stride);
// Decodes a data URI into bytes that the caller frees. Anything else gives NULL, and in `name` the
// file's name without its escapes.
bool gltf_uri(const JsonPlace *uri, Bytes *bytes, char name[PATH_MAX]);
void gltf_unescape(const char *text, char name[PATH_MAX]);

typedef struct {
    void *values; // floats, or for indices uint32_t; the caller frees them
    size_t count, size;
} GltfArray;

// Reads the accessor that `reference` names, whose elements must have from `least` to `most`
// numbers. They are padded with ones to `most`. An absent reference gives NULL.
bool gltf_floats(Gltf *gltf, const JsonPlace *reference, size_t least, size_t most,
                 GltfArray *array);
bool gltf_indices(Gltf *gltf, const JsonPlace *reference, GltfArray *array);

// The material of a primitive.
bool gltf_material(Gltf *gltf, const JsonPlace *primitive, bool has_colors, uint32_t *material);

// Such a node needs a copy of its mesh.
static inline bool gltf_poses_mesh(const json_t *node) {
    return json_object_get(node, "skin") || json_object_get(node, "weights");
}

// Adds the meshes of `node`'s mesh, posed by its weights and skin.
bool gltf_mesh(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh,
               GltfPrimitives *primitives);
bool gltf_pose(Gltf *gltf, const JsonPlace *node, const JsonPlace *mesh, const JsonPlace *primitive,
               const GltfArray *joints_and_weights, Mesh *result);

// Refuses, by the counts that the JSON states, shown nodes with too many triangles or instances.
bool gltf_check_counts(const Gltf *gltf, const bool *is_shown);

// Places everything in the default scene.
bool gltf_nodes(Gltf *gltf);
bool gltf_camera(Gltf *gltf, const JsonPlace *node, const Transform *world);
bool gltf_lamp(Gltf *gltf, const JsonPlace *node, const Transform *world);
