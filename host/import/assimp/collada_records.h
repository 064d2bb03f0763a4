// What a COLLADA file says that assimp drops or changes.
#pragma once

#include "base/file_bytes.h"
#include "base/text.h"

typedef struct {
    char text[256];
} ColladaName;

// A number that the file does not state is NaN. Angles are degrees, and "mag" is half an extent.
typedef struct {
    ColladaName id, name;
    double xfov, yfov, xmag, ymag, aspect_ratio, znear, zfar;
} ColladaCamera;

typedef struct {
    ColladaName node; // its id, or else its sid; it may have neither
    ColladaName camera;
} ColladaCameraUse;

typedef struct {
    ColladaName controller, geometry;
} ColladaMorph;

typedef struct {
    bool is_from_blender, states_unit;
    bool has_animations, has_clips, has_curved_keys, states_outer_cones;
    bool has_morph_weights; // other than 0
    ARRAY(ColladaCamera) cameras;
    ARRAY(ColladaCameraUse) camera_uses;
    ARRAY(ColladaMorph) morphs;
} ColladaExtras;

// Free the extras even if this fails.
bool collada_scan(Bytes bytes, const char *path, ColladaExtras *extras, Error *error);
void collada_extras_free(ColladaExtras *extras);
