// A material's parameters, and what textures do to them.

// These two are as PackedMaterial.
typedef struct {
    Vec4 translucency;
    Real iridescence, film_ior, film_thickness, least_film_thickness;
    Real anisotropy;
    Vec2 grain;
    Real dispersion;
} RareLobes;

typedef struct {
    Vec color;
    Uints kind, flags;
    Real roughness, ior;
    Real metallic, transmission, clearcoat, clearcoat_roughness;
    Vec4 specular, sheen;
    Vec emission;
    Uints medium; // see media_meet
#if HAS_RARE_LOBES
    RareLobes rare;
#endif
} Material;

INLINE RareLobes rare_lobes(const Material *material) {
    return IF_RARE(material->rare, (RareLobes){0.0f});
}

// Whether light passes it diffusely.
INLINE Mask is_translucent(const Material *material) {
    return IF_RARE((material->rare.translucency.w > 0.0f) & (material->transmission < 1.0f), 0);
}

INLINE Mask has_grain(const Material *material) {
    return IF_RARE(material->rare.anisotropy > 0.0f, 0);
}

INLINE Mask disperses(const Material *material) {
    return IF_RARE(material->rare.dispersion > 0.0f, 0);
}

INLINE Mask has_flag(const Material *material, uint flag) {
    return (material->flags & flag) != 0;
}

// Whether it is sure to have only smooth lobes, which no sampled light can reach.
INLINE Mask material_is_mirror(const Material *material) {
    const Mask is_smooth = (material->kind == BSDF_LAYERED) & (material->roughness < SMOOTH_BELOW);
    if (!HAS_PBR)
        return is_smooth;
    return is_smooth & !has_grain(material) &
           (greater(material->metallic, material->transmission) == 1.0f) &
           (material->clearcoat + peak(material->sheen.xyz) == 0.0f);
}

INLINE Material material_load(const Scene *scene, Uints index) {
    global const PackedMaterial *all = scene->materials;
    Material material = {.color = LOAD_VEC4(all, index, color).xyz,
                         .kind = LOAD_UINTS(all, index, kind),
                         .flags = LOAD_UINTS(all, index, flags),
                         .roughness = LOAD_REAL(all, index, roughness),
                         .ior = LOAD_REAL(all, index, ior)};
    if (ANY(has_flag(&material, MATERIAL_EMITS)))
        material.emission = LOAD_VEC4(all, index, emission).xyz;
    if (HAS_PBR) {
        material.metallic = LOAD_REAL(all, index, metallic);
        material.transmission = LOAD_REAL(all, index, transmission);
        material.clearcoat = LOAD_REAL(all, index, clearcoat);
        material.clearcoat_roughness = LOAD_REAL(all, index, clearcoat_roughness);
        material.specular = LOAD_VEC4(all, index, specular);
        material.sheen = LOAD_VEC4(all, index, sheen);
    }
#if HAS_RARE_LOBES
    if (!ANY(has_flag(&material, MATERIAL_HAS_RARE_LOBES)))
        return material;
    const RareLobes rare = {LOAD_VEC4(all, index, translucency),
                            LOAD_REAL(all, index, iridescence),
                            LOAD_REAL(all, index, film_ior),
                            LOAD_REAL(all, index, film_thickness),
                            LOAD_REAL(all, index, least_film_thickness),
                            LOAD_REAL(all, index, anisotropy),
                            {LOAD_REAL(all, index, grain[0]), LOAD_REAL(all, index, grain[1])},
                            LOAD_REAL(all, index, dispersion)};
    material.rare = rare;
#endif
    return material;
}

INLINE void scale_where(Mask mask, Real *value, Real factor) {
    *value = mask ? *value * factor : *value;
}

INLINE void tint_where(Mask mask, Vec *color, Vec factor) {
    *color = pick(mask, mul(*color, factor), *color);
}

INLINE void apply_texture(Ints role, Vec4 texel, Material *material) {
    const Vec rgb = texel.xyz;
    tint_where(role == ROLE_COLOR, &material->color, rgb);
    tint_where(role == ROLE_EMISSION, &material->emission, rgb);
    tint_where((role == ROLE_SPECULAR_COLOR) | (role == ROLE_SPECULAR_GLOSS),
               &material->specular.xyz, rgb);
    tint_where(role == ROLE_SHEEN_COLOR, &material->sheen.xyz, rgb);
    material->roughness = role == ROLE_SPECULAR_GLOSS ? blend(1.0f, material->roughness, texel.w)
                                                      : material->roughness;
    scale_where((role == ROLE_METALLIC_ROUGHNESS) | (role == ROLE_ROUGHNESS), &material->roughness,
                rgb.y);
    scale_where((role == ROLE_METALLIC_ROUGHNESS) | (role == ROLE_METALLIC), &material->metallic,
                rgb.z);
    scale_where(role == ROLE_SPECULAR, &material->specular.w, texel.w);
    scale_where(role == ROLE_TRANSMISSION, &material->transmission, rgb.x);
    scale_where(role == ROLE_CLEARCOAT, &material->clearcoat, rgb.x);
    scale_where(role == ROLE_CLEARCOAT_ROUGHNESS, &material->clearcoat_roughness, rgb.y);
    scale_where(role == ROLE_SHEEN_ROUGHNESS, &material->sheen.w, texel.w);
#if HAS_RARE_LOBES
    RareLobes *rare = &material->rare;
    scale_where(role == ROLE_ANISOTROPY, &rare->anisotropy, rgb.z);
    scale_where(role == ROLE_IRIDESCENCE, &rare->iridescence, rgb.x);
    rare->film_thickness = role == ROLE_FILM_THICKNESS
                               ? blend(rare->least_film_thickness, rare->film_thickness, rgb.y)
                               : rare->film_thickness;
    scale_where(role == ROLE_TRANSLUCENCY, &rare->translucency.w, texel.w);
    tint_where(role == ROLE_TRANSLUCENCY_COLOR, &rare->translucency.xyz, rgb);
#endif
}

INLINE Vec dielectric_head_on(const Material *material) {
    const Real reflectance = square((material->ior - 1.0f) / (material->ior + 1.0f));
    return scale(at_most(scale(material->specular.xyz, reflectance), 1.0f), material->specular.w);
}
