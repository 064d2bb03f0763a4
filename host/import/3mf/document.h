// A 3MF model as its parts state it. Resources refer to each other by ids, which count within a
// part.
#pragma once

#include "import/3mf/slicer.h"
#include "import/3mf/values.h"
#include "import/common/polygons.h"

typedef struct {
    uint32_t vertices[3];
    uint32_t group;         // an id, or NO_INDEX
    uint32_t properties[3]; // in that group
    uint32_t paint;         // where its text starts in the document's; NO_INDEX for none
} Facet;

// A component, or an item of the build.
typedef struct {
    uint32_t part, id;
    Transform transform;
} Reference;

// A colour, a place in a texture, or a finish.
typedef struct {
    Rgba color;
    double uv[2];
    double metallic, roughness;
    uint32_t material; // once it is made; else NO_INDEX
} Property;

typedef enum {
    RESOURCE_OBJECT,
    RESOURCE_MATERIALS, // base or composite
    RESOURCE_COLORS,
    RESOURCE_TEXTURE,
    RESOURCE_COORDINATES,
    RESOURCE_LAYERS,
    RESOURCE_FINISHES,
} ResourceKind;

enum { MOST_LAYERS = 16 };

typedef struct {
    ResourceKind kind;
    uint32_t part, id;

    // An object.
    char *name;
    bool is_hidden;
    uint32_t group, property; // of facets that name none
    ARRAY(Vec3) vertices;
    ARRAY(Facet) facets;
    ARRAY(Reference) components;
    ARRAY(Instance) pieces; // its meshes, once they are made
    uint64_t placed_count;  // of pieces and objects, with its components; 0 until it is prepared
    size_t height;          // of its tree of components
    bool is_being_prepared;

    // A group of properties.
    ARRAY(Property) properties;
    uint32_t source;   // the id of its texture, or of the materials that it mixes
    uint32_t finishes; // an id, or NO_INDEX
    size_t layer_count;
    uint32_t layers[MOST_LAYERS]; // the ids of their groups; or the indices of what is mixed
    bool multiplies[MOST_LAYERS];
    ARRAY(uint32_t) picks; // for each multiproperty, an index into each layer's group

    // A texture.
    const PackagePart *file; // may be NULL
    Texture texture;
    bool has_border[2]; // it is clear beyond its edges
    uint32_t material;  // once it is made; else NO_INDEX
    Bitmap bitmap;      // once it is decoded
    bool is_decoded;
} Resource;

typedef struct {
    Model *model;
    Package package;
    Slicer slicer;
    uint32_t root; // among the package's parts
    ARRAY(Resource) resources;
    NameTable resource_by_key;
    ARRAY(Reference) items;
    ARRAY(char) paint;
    const char *unread_feature; // the last that was met, or NULL
    uint64_t layer_texels, baked_texels;
} Document;
