// Multiproperties: colours and textures laid over each other, each texture with its own
// coordinates.
#pragma once

#include "import/3mf/document.h"

typedef struct {
    const Resource *texture; // NULL for colours
    const Property *corners[3];
    bool multiplies;
} Layer;

// Those of one facet.
typedef struct {
    Layer layers[MOST_LAYERS];
    size_t count;
    bool has_material; // as the first
} LayerStack;

// The groups and textures that a multiproperty's layers name. Either may be NULL.
typedef struct {
    const Resource *owner;
    const Resource *groups[MOST_LAYERS], *textures[MOST_LAYERS];
} LayerSources;

// Decodes the textures too.
bool find_layer_sources(Document *document, const Resource *owner, LayerSources *sources);
// False if the facet names something that is not there. A layer with a lost texture is left out.
bool stack_layers(const LayerSources *sources, const Facet *facet, LayerStack *stack);

// The length, in texels of its finest texture, of the facet's longest side; -1 if it has none.
double stack_texel_span(const LayerStack *stack);
// At the point with these weights of the three corners.
Vec3 stack_color(const LayerStack *stack, Vec3 weights);
