// Triangles, and the places where they stand.
#pragma once

#include "base/bounds.h"
#include "base/limits.h"
#include "base/transform.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    VERTEX_POSITION, // an offset from the mesh's origin
    VERTEX_NORMAL,
    VERTEX_TANGENT, // with its handedness
    VERTEX_UV,      // from the top left of a texture
    VERTEX_SECOND_UV,
    VERTEX_COLOR, // linear RGBA
    VERTEX_ATTRIBUTE_COUNT,
} VertexAttribute;

static inline size_t attribute_size(VertexAttribute attribute) {
    static const size_t sizes[VERTEX_ATTRIBUTE_COUNT] = {3, 3, 4, 2, 2, 4};
    return sizes[attribute];
}

typedef struct {
    Vec3 origin;
    float *attributes[VERTEX_ATTRIBUTE_COUNT]; // all but the positions may be NULL
    uint32_t *indices;                         // anticlockwise from the front
    uint32_t vertex_count, triangle_count;
    Bounds bounds;   // of the offsets
    uint32_t copies; // counted once the scene can be edited
} Mesh;

// Zeroed.
bool mesh_allocate(Mesh *mesh, VertexAttribute attribute, Error *error);
void mesh_free(Mesh *mesh);

// Checks the indices and positions, drops unused vertices and mends unusable normals. `name` is for
// messages.
bool mesh_finish(Mesh *mesh, const char *name, Error *error);
// For a finished mesh whose vertices have moved.
bool mesh_refresh(Mesh *mesh, const char *name, Error *error);

// An origin for positions within these bounds: zero unless they lie far from it.
Vec3 mesh_origin_for(Bounds bounds);

static inline Vec3 mesh_vector(const Mesh *mesh, VertexAttribute attribute, size_t vertex) {
    const float *v = mesh->attributes[attribute] + vertex * attribute_size(attribute);
    return vec3(v[0], v[1], v[2]);
}

static inline void mesh_set_vector(const Mesh *mesh, VertexAttribute attribute, size_t vertex,
                                   Vec3 value) {
    vec3_store(mesh->attributes[attribute] + vertex * attribute_size(attribute), value);
}

// 0 where the mesh has none, or it is not finite.
static inline float mesh_uv(const Mesh *mesh, uint32_t set, size_t vertex, size_t axis) {
    const float *uvs = mesh->attributes[VERTEX_UV + set];
    return uvs && isfinite(uvs[2 * vertex + axis]) ? uvs[2 * vertex + axis] : 0;
}

typedef struct {
    Transform transform; // from the mesh's own coordinates, origin included
    uint32_t mesh;
    uint32_t material;
    uint32_t id;
} Instance;

// From the mesh's offsets.
static inline Transform instance_transform(const Instance *instance, const Mesh *mesh) {
    Transform transform = instance->transform;
    transform.shift = transform_point(&instance->transform, mesh->origin);
    return transform;
}

// Scaled to a point or a line, so that nothing of it can be seen.
bool instance_is_collapsed(const Instance *instance);
bool check_instance_count(size_t count, const char *name, Error *error);
// Fails if it puts the mesh out of range. `name` is for the message.
bool instance_check(const Instance *instance, const Mesh *mesh, const char *name, Error *error);

Bounds bounds_transformed(Bounds bounds, const Transform *transform);
