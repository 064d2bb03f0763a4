// Small model files, written to the scratch folder.
#pragma once

#include "shot/shot.h"

// A glTF file with the given members, in which ' stands for ". Its accessors describe a square from
// -1 to 1 in the plane z = 0, with the texture upright on it, and a few more things.
const char *write_gltf(const char *format, ...) PRINTF_LIKE(1);
enum {
    SQUARE_POSITIONS,
    SQUARE_UVS,
    SQUARE_NORMALS,
    SQUARE_TANGENTS,
    SQUARE_HALVES, // 0.5, 0.5, 0.5 at each vertex
    SQUARE_ZERO_UVS,
    SQUARE_JOINTS,
    SQUARE_WEIGHTS,
    SQUARE_SHORT_POSITIONS,  // normalised, with a stride
    SQUARE_SPARSE_POSITIONS, // the third moved to (5, 5, 5)
};
// A primitive without its closing brace. A fan needs no indices.
#define SQUARE_WITH(attributes)                                                                    \
    "{'mode': 6, 'attributes': {'POSITION': 0, 'TEXCOORD_0': 1" attributes "}"
#define SQUARE SQUARE_WITH("")
// One node with the square in material 0.
#define ONE_SQUARE(attributes)                                                                     \
    "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [" SQUARE_WITH(                             \
        attributes) ", 'material': 0}]}]"
#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"

const char *write_png(const char *name, uint32_t width, uint32_t height, const uint8_t *rgba);

// A closed ball of radius 1, with bumps of the given height.
// With a negative count, its faces look inward.
const char *write_ball_obj(const char *name, int segments, double bumps, bool is_smooth);

// Looks at the square from the front, and just covers it, under a constant sky.
Shot square_shot(const Scene *scene, uint32_t side, uint32_t samples, double sky);

double total_area(const Scene *scene);
