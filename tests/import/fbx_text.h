// The pieces of an FBX text file, in which ' stands for ".
#pragma once

#include "import/assimp_checks.h"

// NOLINTBEGIN(bugprone-macro-parentheses): their arguments become text
#define P(name, type, values) "P: '" name "', '" type "', '', 'A'," values "\n"
#define NUMBER(name, value) P(name, "Number", #value)
#define VECTOR(name, ...) P(name, "Vector3D", #__VA_ARGS__)
#define INTEGER(name, value) P(name, "enum", #value)
#define NUMBERS(name, count, ...) name ": *" #count " {\na: " #__VA_ARGS__ "\n}\n"
#define OBJECT(kind, id, name, type, properties, more)                                             \
    kind ": " #id ", '" kind "::" name "', '" type "' {\nProperties70: {\n" properties "}\n" more  \
         "}\n"
#define NODE(id, name, properties) OBJECT("Model", id, name, "Null", properties, "Version: 232\n")
#define LINK(child, parent) "C: 'OO'," #child "," #parent "\n"
#define LINK_TO(child, parent, property) "C: 'OP'," #child "," #parent ",'" property "'\n"

#define LAYER(kind, mapping, reference, arrays)                                                    \
    "LayerElement" kind ": 0 {\nMappingInformationType: '" mapping                                 \
    "'\nReferenceInformationType: '" reference "'\n" arrays                                        \
    "}\nLayer: 0 {\nLayerElement: {\nType: 'LayerElement" kind "'\nTypedIndex: 0\n}\n}\n"
// From -1 to 1 in the plane z = 0. Its id is 1.
#define SQUARE_OF(layers)                                                                          \
    OBJECT("Geometry", 1, "square", "Mesh", "",                                                    \
           NUMBERS("Vertices", 12, -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0)                         \
               NUMBERS("PolygonVertexIndex", 4, 0, 1, 2, -4) layers)
// The square at node 2.
#define SHEET(properties) SQUARE_OF("") NODE(2, "sheet", properties)
#define SHEET_LINKS LINK(2, 0) LINK(1, 2)

// It moves the square's corner at (1, 1).
#define SHAPE(id, name, ...)                                                                       \
    OBJECT("Geometry", id, name, "Shape", "",                                                      \
           NUMBERS("Indexes", 1, 2) NUMBERS("Vertices", 3, __VA_ARGS__)                            \
               NUMBERS("Normals", 3, 0, 0, 0))
#define MORPHS(id) OBJECT("Deformer", id, "keys", "BlendShape", "", "")
#define MORPH(id, name, percent, more)                                                             \
    OBJECT("Deformer", id, name, "BlendShapeChannel", NUMBER("DeformPercent", percent), more)

#define SKIN(id) OBJECT("Deformer", id, "skin", "Skin", "", "")
// Its bone was bound at (x, 0, 0).
#define CLUSTER(id, x, influences)                                                                 \
    OBJECT("Deformer", id, "bone", "Cluster", "",                                                  \
           influences NUMBERS("Transform", 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1)    \
               NUMBERS("TransformLink", 16, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1))
#define HOLDS_RIGHT_EDGE NUMBERS("Indexes", 2, 1, 2) NUMBERS("Weights", 2, 1, 1)
// NOLINTEND(bugprone-macro-parentheses)

#define BLENDER "Blender (stable FBX IO) - 5.0.1 - 5.14.0"

typedef struct {
    const char *objects, *links;
    const char *creator, *settings, *definitions; // these may be NULL
} FbxText;

static inline const char *write_fbx(FbxText text) {
    return write_json(
        "a.fbx",
        format_text("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n"
                    "Creator: '%s'\n}\nGlobalSettings: {\nProperties70: {\n%s}\n}\n"
                    "Definitions: {\n%s}\nObjects: {\n%s}\nConnections: {\n%s}\n",
                    text.creator ? text.creator : "test", text.settings ? text.settings : "",
                    text.definitions ? text.definitions : "", text.objects, text.links));
}

#define FBX(...) write_fbx((FbxText){__VA_ARGS__})
