// What an FBX file says that assimp drops, or gives differently from one version to the next.
#pragma once

#include "import/assimp/fbx_curve.h"

#define FBX_NONE UINT32_MAX

// Angles are degrees.
typedef struct {
    Span name;
    uint32_t parent, first_child, last_child, next_sibling;
    uint32_t geometry, camera, light, looks_at;
    ARRAY(Span) materials; // their names
    bool is_lod_group;
    double translation[3], rotation[3], scaling[3];
    double rotation_offset[3], rotation_pivot[3], pre_rotation[3], post_rotation[3];
    double scaling_offset[3], scaling_pivot[3];
    double rotation_order, inherit_type;
    double visibility, shows, inherits_visibility;
} FbxNode;

// A number that the file does not state is NaN.
typedef struct {
    Span name;
    double projection, ortho_zoom;
    double aperture_mode, gate_fit;
    double fov, fov_y;                            // in degrees
    double focal_length, film_width, film_height; // in millimetres, and inches
    double aspect_width, aspect_height;
    double near, far;
} FbxCamera;

typedef struct {
    double type, is_on;
    double color[3], intensity;      // 100 is the usual
    double inner_angle, outer_angle; // whole cones, in degrees
} FbxLight;

// It is empty, unless its normals go by an index for each vertex.
typedef struct {
    FbxNumbers corners; // vertices; the last of a polygon is complemented
    FbxNumbers normals, normal_indices;
    FbxNumbers materials; // one for each polygon, or one for all
} FbxGeometry;

typedef struct {
    uint32_t geometry, bone;
    bool has_matrix;
    double matrix[16]; // from the mesh's node to the bone, by columns
} FbxCluster;

// A slider that goes through one shape, or several in turn.
typedef struct {
    Span name;
    uint32_t geometry, shape_count;
    double percent;
    FbxNumbers stops; // the percent at which each shape is whole
} FbxMorph;

typedef struct {
    Span name;
    uint32_t morph, place; // among the morph's shapes
} FbxShape;

typedef struct {
    Span name;
    double start, stop; // in seconds
} FbxTake;

// The curves that drive one property of a node or a morph.
typedef struct {
    uint32_t take, node, morph;
    Span property;
    uint32_t curves[3];
    double values[3]; // for an axis with no curve; or NaN
    bool drives_look; // of a camera, light or material, in place of a node or morph
} FbxTrack;

// Its spans point into the file's bytes, and its indices are valid or FBX_NONE.
typedef struct {
    uint32_t version; // such as 7400; 0 if the file does not say
    Span creator;
    double up_axis, up_sign, centimetres; // of one unit; NaN if the file does not say
    ARRAY(FbxNode) nodes;                 // the root first
    ARRAY(FbxCamera) cameras;
    ARRAY(FbxLight) lights;
    ARRAY(FbxGeometry) geometries;
    ARRAY(FbxCluster) clusters;
    ARRAY(FbxMorph) morphs;
    ARRAY(FbxShape) shapes;
    ARRAY(FbxTake) takes;
    ARRAY(FbxTrack) tracks;
    ARRAY(FbxCurve) curves;
    ARRAY(Span) clamped_textures[2]; // their files, for U and for V
} FbxExtras;

// Free the extras even if this fails.
bool fbx_scan(Bytes bytes, const char *path, FbxExtras *extras, Error *error);
void fbx_extras_free(FbxExtras *extras);

static inline bool fbx_is_from_blender(const FbxExtras *extras) {
    return span_starts_with(extras->creator, "Blender");
}
