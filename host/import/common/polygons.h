// Collects faces whose corners index separate lists, as in OBJ and PLY, and turns them into meshes.
// Lines and points go the same way, and become strokes.
#pragma once

#include "import/common/model.h"
#include "import/common/triangulate.h"

#define NO_INDEX UINT32_MAX
// As a normal: the mean of the faces that meet there in one smoothing group.
#define SMOOTHING_GROUP(number) (0x80000000U | ((number)&0xFFFFFF))

typedef struct {
    uint32_t position, uv, normal, color;
} Corner;

typedef struct {
    float values[4];
} Floats;

// Its value is the number of corners.
typedef enum { PRIMITIVE_POINT = 1, PRIMITIVE_LINE, PRIMITIVE_TRIANGLE } Primitive;

// Faces in a row that belong together.
typedef struct {
    Primitive primitive;
    uint32_t id;
    uint32_t material; // NO_INDEX is the default
    size_t first_corner, corner_count;
} FaceRun;

static inline bool runs_belong_together(const FaceRun *a, const FaceRun *b) {
    return a->primitive == b->primitive && a->id == b->id && a->material == b->material;
}

typedef struct {
    ARRAY(Vec3) positions;
    ARRAY(Floats) uvs, normals, colors;
    ARRAY(Corner) face;    // the one being read
    uint32_t id, material; // of that face

    ARRAY(Corner) corners; // of the primitives, one after another
    ARRAY(FaceRun) runs;
} Polygons;

Polygons polygons_empty(void);
void polygons_free(Polygons *polygons);

// Adds `face` and empties it. Its indices must be valid, and it has at most MAX_POLYGON_CORNERS.
// One of fewer than three is passed over.
bool polygons_end_face(Polygons *polygons, const char *path, Error *error);
// The same, with its corners as points, or as a line through them all.
bool polygons_end_stroke(Polygons *polygons, Primitive primitive, Error *error);
// Makes a point of each position that nothing uses. The first `colored` positions have the colour
// of the same index.
bool polygons_add_loose_points(Polygons *polygons, size_t colored, Error *error);

// Makes a mesh and an instance for each pair of id and material.
bool polygons_add_to_scene(Polygons *polygons, Model *model);
