// Turns a material into lobes. The layers are glTF's: clear coat over sheen over a mix of metal
// and dielectric. Each layer passes on what its albedo leaves, and a rough lobe is scaled up by the
// light that would bounce between its facets: Turquin, "Practical multiple scattering compensation
// for microfacet models" (2019). So a white material neither loses nor gains energy.

// As PackedMaterial.
typedef struct {
    Vec color;
    Uints kind, flags;
    Real roughness, ior;
    Real metallic, transmission, clearcoat, clearcoat_roughness;
    Vec4 specular, sheen;
    Vec emission;
    Uints medium; // see media_meet
} Material;

INLINE Mask has_flag(const Material *material, uint flag) {
    return (material->flags & flag) != 0;
}

// Whether it is sure to have only smooth lobes, which no sampled light can reach.
INLINE Mask material_is_mirror(const Material *material) {
    const Mask is_smooth = (material->kind == BSDF_LAYERED) & (material->roughness < SMOOTH_BELOW);
    if (!HAS_PBR)
        return is_smooth;
    return is_smooth & (greater(material->metallic, material->transmission) == 1.0f) &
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
}

INLINE Vec dielectric_head_on(const Material *material) {
    const Real reflectance = square((material->ior - 1.0f) / (material->ior + 1.0f));
    return scale(at_most(scale(material->specular.xyz, reflectance), 1.0f), material->specular.w);
}

// Adds Schlick's Fresnel from `head_on` to `grazing`, and returns the albedo of what it added.
INLINE Vec add_specular(Bsdf *bsdf, Real weight, Vec head_on, Real grazing, Vec2 albedos) {
    const Vec gain = along(grey(weight), head_on, weight * (1.0f / albedos.x - 1.0f));
    const Vec added = mul(gain, head_on), added_edge = mul(gain, sub(grey(grazing), head_on));
    bsdf->head_on = add(bsdf->head_on, added);
    bsdf->edge = add(bsdf->edge, added_edge);
    return along(scale(added, albedos.x), added_edge, albedos.y);
}

// Light that would bounce between the facets of rough glass leaves diffusely. Scaling the lobe up
// instead would multiply the noise at each of the many bounces inside.
INLINE void add_glass(const Scene *scene, Bsdf *bsdf, Real weight, const Material *material,
                      Vec specular) {
    // Refraction squeezes a beam, so radiance is higher in the denser medium.
    const Vec passed = scale(material->color, 1.0f / square(bsdf->eta));
    bsdf->glass_reflects = scale(specular, weight);
    bsdf->through = scale(passed, weight);
    bsdf->glass_specular = peak(specular);
    bsdf->glass_chance = weight;
    const Mask is_rough = (weight > 0.0f) & (bsdf->alpha > 0.0f);
    if (!HAS_PBR || !ANY(is_rough))
        return;
    const Real albedo = glass_albedo(scene, bsdf->out.z, material->roughness, bsdf->eta);
    const Real lost = is_rough ? weight * within(1.0f - albedo, 0.0f, 1.0f) : 0.0f;
    bsdf->diffuse = scale(specular, lost * average_fresnel(bsdf->eta));
    bsdf->frost_chance = lost - peak(bsdf->diffuse);
    bsdf->frost = is_rough ? bsdf->frost_chance / weight : 0.0f;
    bsdf->glass_chance -= lost;
}

// These two return the share of light that goes on to the layers below.

INLINE Real add_coat(const Scene *scene, Bsdf *bsdf, const Material *material) {
    const Vec2 albedos =
        ggx_albedos(scene, vec_dot(bsdf->out, bsdf->coat_normal), material->clearcoat_roughness);
    bsdf->coat = material->clearcoat;
    bsdf->coat_alpha = bsdf->coat > 0.0f ? ggx_alpha(material->clearcoat_roughness) : 0.0f;
    bsdf->coat_chance =
        bsdf->coat * (COAT_REFLECTANCE * albedos.x + (1.0f - COAT_REFLECTANCE) * albedos.y);
    return 1.0f - bsdf->coat_chance;
}

INLINE Real add_sheen(const Scene *scene, Bsdf *bsdf, Real weight, Vec4 sheen) {
    const Real roughness = greater(sheen.w, MIN_SHEEN_ROUGHNESS);
    const Real albedo = table_lookup(scene, TABLE_SHEEN, bsdf->out.z, roughness).x;
    // The model reflects more than all of the light at grazing angles.
    const Real gain = 1.0f / greater(albedo, 1.0f);
    bsdf->sheen = scale(sheen.xyz, weight * gain);
    bsdf->sheen_alpha = peak(sheen.xyz) > 0.0f ? square(roughness) : 0.0f;
    bsdf->diffuse_chance = peak(bsdf->sheen) * albedo;
    return 1.0f - peak(sheen.xyz) * gain * albedo;
}

// Metal and glass are packed as cases of this.
INLINE void add_layers(const Scene *scene, Bsdf *bsdf, const Material *material, Mask is_front) {
    Real weight = 1.0f;
    if (ANY(material->clearcoat > 0.0f))
        weight = add_coat(scene, bsdf, material);
    if (ANY(peak(material->sheen.xyz) > 0.0f))
        weight *= add_sheen(scene, bsdf, weight, material->sheen);

    const Vec2 albedos = ggx_albedos(scene, bsdf->out.z, material->roughness);
    const Vec metal =
        add_specular(bsdf, weight * material->metallic, material->color, 1.0f, albedos);
    weight *= 1.0f - material->metallic;
    const Mask is_solid = has_flag(material, MATERIAL_IS_SOLID);
    const Real glass_share = is_solid ? material->transmission : 0.0f;
    const Real thin_share = material->transmission - glass_share;
    if (ANY(is_solid)) {
        // From inside, total reflection must stay total.
        const Vec tint = at_most(scale(material->specular.xyz, material->specular.w), 1.0f);
        add_glass(scene, bsdf, weight * glass_share, material, pick(is_front, tint, grey(1.0f)));
    }
    weight *= 1.0f - glass_share;
    const Vec gloss =
        add_specular(bsdf, weight, dielectric_head_on(material), material->specular.w, albedos);
    const Vec base = scale(material->color, greater(weight - peak(gloss), 0.0f));
    bsdf->diffuse = along(bsdf->diffuse, base, 1.0f - thin_share);
    bsdf->through = pick(is_solid, bsdf->through, scale(base, thin_share / albedos.x));

    bsdf->specular_chance = peak(add(metal, gloss));
    bsdf->diffuse_chance += peak(bsdf->diffuse);
    bsdf->thin_chance = peak(base) * thin_share;
    const Real to_chance =
        1.0f / (bsdf->specular_chance + bsdf->diffuse_chance + bsdf->thin_chance +
                bsdf->frost_chance + bsdf->coat_chance + bsdf->glass_chance + FLT_MIN);
    bsdf->specular_chance *= to_chance;
    bsdf->diffuse_chance *= to_chance;
    bsdf->frost_chance *= to_chance;
    bsdf->thin_chance *= to_chance;
    bsdf->coat_chance *= to_chance;
    bsdf->glass_chance *= to_chance;
}

NOINLINE Bsdf material_bsdf(const Scene *scene, const Material *material, Vec out, Vec coat_normal,
                            Mask is_front) {
    Bsdf bsdf = {vec(out.x, out.y, greater(out.z, 1e-6f)), ggx_alpha(material->roughness)};
    bsdf.coat_normal = HAS_MESHES ? coat_normal : vec(0.0f, 0.0f, 1.0f);
    bsdf.eta = is_front ? material->ior : 1.0f / material->ior;
    if (HAS_PBR) {
        add_layers(scene, &bsdf, material, is_front);
        return bsdf;
    }
    const Real glass_share = has_flag(material, MATERIAL_IS_SOLID) ? 1.0f : 0.0f;
    bsdf.specular_chance = 1.0f - glass_share;
    add_glass(scene, &bsdf, glass_share, material, grey(1.0f));
    add_specular(&bsdf, bsdf.specular_chance, material->color, 1.0f,
                 ggx_albedos(scene, bsdf.out.z, material->roughness));
    return bsdf;
}
