// The state that the two halves of fbx_scan share: one reads objects, and the other connects them.
#pragma once

#include "import/assimp/fbx_records.h"

typedef enum {
    FBX_OTHER,
    FBX_NODE,
    FBX_CAMERA,
    FBX_LIGHT,
    FBX_MATERIAL,
    FBX_GEOMETRY,
    FBX_DEFORMER,
    FBX_CLUSTER,
    FBX_MORPH,
    FBX_SHAPE,
    FBX_TAKE,
    FBX_LAYER,
    FBX_TRACK,
    FBX_CURVE,
} FbxKind;

typedef struct {
    int64_t id;
    FbxKind kind;
    // In the list of its kind. A deformer holds its geometry's here, and a layer its take's.
    uint32_t index;
    Span name;
} FbxObject;

typedef struct {
    FbxFile file;
    FbxExtras *extras;
    double ticks_per_second;
    ARRAY(FbxObject) objects;
} FbxScan;

// Reads the settings and the objects. The root node comes first.
void fbx_read_objects(FbxScan *scan, FbxRecord top);
