// The filaments that a slicer's brush has put on a triangle.
#pragma once

#include "import/3mf/slicer.h"
#include "import/common/polygons.h"

// Of the filament with that number from 1; `otherwise` if there is none.
static inline uint32_t filament_material(const Slicer *slicer, uint32_t filament,
                                         uint32_t otherwise) {
    return filament - 1 < slicer->filaments.count ? slicer->filaments.items[filament - 1]
                                                  : otherwise;
}

// Adds the pieces that `code` cuts the triangle into. Those with no paint keep the material that
// `polygons` has now.
bool add_painted_triangle(Polygons *polygons, const uint32_t vertices[3], const char *code,
                          const Slicer *slicer, const Model *model);
