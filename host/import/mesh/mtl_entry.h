// What a library says of one material, and what that means.
#pragma once

#include "import/common/model.h"

enum { MAP_KD, MAP_KE, MAP_PR, MAP_PM, MAP_NORM, MAP_D, MAP_COUNT };

// NaN where the file says nothing.
typedef struct {
    char name[256];
    bool is_from_blender;
    Vec3 ka, kd, ks, ke, tf;
    double ns, ni, d, tr, illum, pr, pm, pc, pcr;
    Texture maps[MAP_COUNT];
    bool has_map[MAP_COUNT];
} MtlEntry;

MtlEntry mtl_entry_empty(void);
bool mtl_entry_add_to_scene(const MtlEntry *entry, Model *model, uint32_t *index);
