// Which way the directions in a normal or anisotropy map point on a surface.
#pragma once

#include "scene/scene.h"

static inline bool texture_holds_directions(const Texture *texture) {
    return texture->role == ROLE_NORMAL || texture->role == ROLE_CLEARCOAT_NORMAL ||
           texture->role == ROLE_ANISOTROPY;
}

// Whether its transform turns or mirrors the directions that it holds.
static inline bool texture_is_turned(const Texture *texture) {
    const double(*rows)[3] = texture->transform;
    return texture_holds_directions(texture) &&
           rows[0][0] * rows[1][1] != rows[0][1] * rows[1][0] &&
           (rows[1][0] != 0 || rows[0][0] < 0 || rows[1][1] < 0);
}

// The set of coordinates that gives tangents to a mesh that has none.
static inline uint32_t tangent_uv_set(const Scene *scene, const Material *material) {
    const Texture *map = material_texture(scene, material, ROLE_NORMAL);
    map = map ? map : material_texture(scene, material, ROLE_ANISOTROPY);
    map = map ? map : material_texture(scene, material, ROLE_CLEARCOAT_NORMAL);
    return map ? map->uv_set : 0;
}
