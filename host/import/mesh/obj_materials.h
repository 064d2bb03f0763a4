// The libraries that an OBJ file names, and the materials that it takes from them.
#pragma once

#include "base/text_file.h"
#include "import/common/polygons.h"
#include "import/mesh/mtl.h"

typedef struct {
    Model *model;
    const TextFile *file;
    MaterialNames by_name;
    NameTable slots, libraries;
    char last_library[PATH_MAX];
    uint64_t repeated_lines; // of libraries
} ObjMaterials;

// The line is one name with spaces in it, or several names.
bool obj_read_libraries(ObjMaterials *all, Span rest);

// A library may come after the faces, so until the end a material is a number for its name.
bool obj_use_material(ObjMaterials *all, Span name, uint32_t *slot);
bool obj_resolve_materials(const ObjMaterials *all, Polygons *polygons);

void obj_materials_free(ObjMaterials *all);
