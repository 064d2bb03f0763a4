// A material has one colour map, so layered textures are baked: each facet gets a square tile, in
// the atlas for tiles of its size.
#pragma once

#include "import/3mf/layers.h"

enum { TILE_SIZES = 10 };

// Zeroed, it is empty.
typedef struct {
    struct {
        uint32_t count, used, columns;
        uint32_t bitmap, material;
    } sheets[TILE_SIZES];
    size_t largest; // tiles that would be larger get this size
} Atlas;

// Reserve a tile for each facet, then allocate, then bake the same facets.
void atlas_reserve(Atlas *atlas, const LayerStack *stack);
bool atlas_allocate(Atlas *atlas, Document *document);
// Gives the material, and the texture coordinates of the corners.
uint32_t atlas_bake(Atlas *atlas, const LayerStack *stack, const Scene *scene, Floats uvs[3]);
