// The material at a surface, with its textures, and the normals that they give it.

// A byte has no middle value, so 128 is taken for it.
INLINE Vec texel_direction(Vec texel) {
    return along(grey(-128.0f / 127), texel, 255.0f / 127);
}

// Turns the map's direction by the material's own.
INLINE void apply_grain_map(const Texture *texture, Vec texel, Mask is_wanted, Material *material) {
#if HAS_RARE_LOBES
    if (!ANY(is_wanted))
        return;
    Vec2 *grain = &material->rare.grain;
    const Vec own = texel_direction(texel);
    const Vec turned = texture_direction(texture, vec(own.x * grain->x - own.y * grain->y,
                                                      own.x * grain->y + own.y * grain->x, 0.0f));
    is_wanted &= magnitude(turned) > 1e-4f;
    grain->x = is_wanted ? turned.x : grain->x;
    grain->y = is_wanted ? turned.y : grain->y;
#endif
}

INLINE Vec mapped_normal(const Surface *surface, Vec tilt, Real strength) {
    const Vec normal = along(along(scale(surface->shading_normal, greater(tilt.z, 1e-3f)),
                                   surface->tangent, tilt.x * strength),
                             surface->bitangent, tilt.y * strength);
    return pick(vec_dot(normal, normal) < INFINITY, unit(normal), surface->shading_normal);
}

// A normal that would mirror `out` into the surface makes a black rim. It is bent until the mirror
// image just clears the surface: Keller et al., "The Iray Light Transport Simulation and Rendering
// System" (2017).
INLINE Vec usable_normal(Vec normal, Vec flat, Vec out) {
    const Vec mirrored = reflect(out, normal);
    const Real shortfall = lesser(0.9f * vec_dot(out, flat), 0.01f) - vec_dot(mirrored, flat);
    const Vec bent = add(out, unit(along(mirrored, flat, shortfall)));
    const Mask is_fine = (shortfall <= 0.0f) & (vec_dot(out, normal) > 0.0f);
    return pick(is_fine, normal, pick(vec_dot(bent, flat) > 1e-6f, unit(bent), flat));
}

NOINLINE void apply_textures(const Scene *scene, Vec out, Surface *surface, Material *material) {
    const Mask has_vertices = surface->has_vertices;
    const Uints first = LOAD_UINTS(scene->materials, surface->material, first_texture);
    const Uints count =
        has_vertices ? LOAD_UINTS(scene->materials, surface->material, texture_count) : 0;
    tint_where(has_vertices, &material->color, surface->color);
    Vec normal = surface->shading_normal, coat_normal = surface->shading_normal;
    for (uint i = 0; ANY(i < count); i++) {
        const Texture texture = texture_load(scene, i < count ? first + i : 0);
        const Mask uses_second = (texture.flags & TEXTURE_USES_SECOND_UV) != 0;
        const Vec2 uv = {uses_second ? surface->second_uv.x : surface->uv.x,
                         uses_second ? surface->second_uv.y : surface->uv.y};
        const Vec4 texel = texture_value(scene, &texture, uv);
        const Ints role = i < count ? texture.flags >> TEXTURE_ROLE_SHIFT : -1;
        apply_texture(role, texel, material);
        apply_grain_map(&texture, texel.xyz, role == ROLE_ANISOTROPY, material);
        if (ANY((role == ROLE_NORMAL) | (role == ROLE_CLEARCOAT_NORMAL))) {
            const Vec mapped = mapped_normal(
                surface, texture_direction(&texture, texel_direction(texel.xyz)), texture.u.w);
            normal = pick(role == ROLE_NORMAL, mapped, normal);
            coat_normal = pick(role == ROLE_CLEARCOAT_NORMAL, mapped, coat_normal);
        }
    }
    surface->shading_normal =
        pick(has_vertices, usable_normal(normal, surface->normal, out), surface->normal);
    const Mask has_coat = has_vertices & (material->clearcoat > 0.0f);
    if (ANY(has_coat))
        surface->coat_normal =
            pick(has_coat, usable_normal(coat_normal, surface->normal, out), surface->normal);
}

// It leaves the surface with the material's plain index.
INLINE void find_material(const Scene *scene, Vec out, Surface *surface, Material *material) {
    const Uints colors = surface->material;
    const Mask is_plain = (colors & MATERIAL_IS_COLOR) != 0;
    surface->material = is_plain ? scene->constants->plain_material : colors & MATERIAL_MASK;
    *material = material_load(scene, surface->material);
    if (ANY(is_plain))
        material->color =
            pick(is_plain,
                 vec(srgb_to_linear(byte_value(colors)), srgb_to_linear(byte_value(colors >> 8)),
                     srgb_to_linear(byte_value(colors >> 16))),
                 material->color);
    if (HAS_MESHES && ANY(surface->has_vertices))
        apply_textures(scene, out, surface, material);
    material->emission =
        pick(has_flag(material, MATERIAL_IS_UNLIT), material->color, material->emission);
}

// Around the shading normal, with x along the grain. A surface with no tangents takes those that
// run round the Y axis, or along X where it is level.
INLINE Basis shading_basis(const Surface *surface, const Material *material) {
    const Vec normal = surface->shading_normal;
    Basis basis = basis_around(normal);
    const RareLobes rare = rare_lobes(material);
    if (!HAS_RARE_LOBES || !ANY(has_grain(material)))
        return basis;
    const Real side = surface->is_front ? 1.0f : -1.0f;
    const Vec level = pick(square(normal.x) + square(normal.z) > 1e-8f,
                           unit(vec(normal.z, 0.0f, -normal.x)), vec(side, 0.0f, 0.0f));
    const Mask has_own = surface->has_vertices & (magnitude(surface->tangent) > 0.0f);
    const Vec tangent = pick(has_own, surface->tangent, level);
    const Vec bitangent = pick(has_own, surface->bitangent, scale(vec_cross(normal, level), side));
    // Tangents are transformed as normals are, which is right for the direction across the grain.
    const Vec x =
        unit(vec_cross(along(scale(bitangent, rare.grain.x), tangent, -rare.grain.y), normal));
    const Mask turns = has_grain(material) & (vec_dot(x, x) < 2.0f);
    basis.x = pick(turns, x, basis.x);
    basis.y = pick(turns, vec_cross(normal, x), basis.y);
    return basis;
}
