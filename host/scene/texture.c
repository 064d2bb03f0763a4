#include "scene/texture.h"

#include "scene/material.h"

bool texture_is_srgb(const Texture *texture) {
    bool is_srgb = texture->role == ROLE_SPECULAR_GLOSS;
    for (const MaterialParameter *p = material_parameters; p->name; p++)
        is_srgb |= p->role_end == texture->role + 1 && p->count == 3;
    return is_srgb;
}
