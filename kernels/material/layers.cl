// Turns a material into lobes. The layers are glTF's: clear coat over sheen over a mix of metal
// and dielectric. Each layer passes on what its albedo leaves, and a rough lobe is scaled up by the
// light that would bounce between its facets: Turquin, "Practical multiple scattering compensation
// for microfacet models" (2019). So a white material neither loses nor gains energy.

// Adds Schlick's Fresnel from `head_on` to `strength`, and returns the albedo of what it added. A
// film takes the curve of that kind which has the film's own albedo.
INLINE Vec add_specular(Bsdf *bsdf, Real weight, Vec head_on, Real strength, const ThinFilm *film,
                        Vec2 albedos) {
    Vec grazing = grey(strength);
    if (has_film(film)) {
        const Vec mean = film_reflectance(film, head_on);
        const Real edge = within(albedos.y / albedos.x, 1e-6f, 0.9999f);
        const Vec least = negate(at_most(sub(grey(edge), mean), 0.0f));
        grazing = under_film(film, grazing, at_most(scale(mean, 1.0f / edge), 1.0f));
        head_on = under_film(film, head_on, scale(least, 1.0f / (1.0f - edge)));
    }
    const Vec gain = along(grey(weight), head_on, weight * (1.0f / albedos.x - 1.0f));
    const Vec added = mul(gain, head_on), added_edge = mul(gain, sub(grazing, head_on));
    bsdf->head_on = add(bsdf->head_on, added);
    bsdf->edge = add(bsdf->edge, added_edge);
    return along(scale(added, albedos.x), added_edge, albedos.y);
}

// The table of glass is isotropic, so a grain counts by the root mean square of the alphas.
INLINE Real mean_roughness(const Bsdf *bsdf, const Material *material) {
    return IF_RARE(sqrt(sqrt(0.5f * (square(bsdf->alpha) + square(bsdf->alpha_x)))),
                   material->roughness);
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
    const Real albedo = glass_albedo(scene, bsdf->out.z, mean_roughness(bsdf, material), bsdf->eta);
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

INLINE Vec2 base_albedos(const Scene *scene, const Bsdf *bsdf, const Material *material) {
    Vec2 albedos = ggx_albedos(scene, bsdf->out.z, material->roughness);
    const Real anisotropy = rare_lobes(material).anisotropy;
    const Mask has_grain = (anisotropy > 0.0f) & (bsdf->alpha > 0.0f);
    if (HAS_RARE_LOBES && ANY(has_grain)) {
        const Vec2 own = anisotropic_albedos(scene, bsdf->out, material->roughness, anisotropy);
        albedos.x = has_grain ? own.x : albedos.x;
        albedos.y = has_grain ? own.y : albedos.y;
    }
    return albedos;
}

// Takes its part of the diffuse `weight`, and returns the share that is left.
INLINE Real add_translucency(Bsdf *bsdf, const Material *material, Real weight) {
#if HAS_RARE_LOBES
    const Vec4 translucency = material->rare.translucency;
    const Vec passed = scale(translucency.xyz, weight * translucency.w);
    // What enters glass this way may leave it by refraction, so it is squeezed alike.
    const Mask refracts =
        has_flag(material, MATERIAL_TRANSMITS) & has_flag(material, MATERIAL_IS_SOLID);
    bsdf->translucent = scale(passed, refracts ? 1.0f / square(bsdf->eta) : 1.0f);
    bsdf->frost_chance += peak(passed);
#endif
    return IF_RARE(1.0f - translucency.w, 1.0f);
}

// Metal and glass are packed as cases of this.
INLINE void add_layers(const Scene *scene, Bsdf *bsdf, const Material *material, Mask is_front) {
    Real weight = 1.0f;
    if (ANY(material->clearcoat > 0.0f))
        weight = add_coat(scene, bsdf, material);
    if (ANY(peak(material->sheen.xyz) > 0.0f))
        weight *= add_sheen(scene, bsdf, weight, material->sheen);

    const Vec2 albedos = base_albedos(scene, bsdf, material);
    const ThinFilm film = base_film(bsdf, material, albedos, is_front);
    const Vec metal =
        add_specular(bsdf, weight * material->metallic, material->color, 1.0f, &film, albedos);
    weight *= 1.0f - material->metallic;
    const Mask is_solid = has_flag(material, MATERIAL_IS_SOLID);
    const Real glass_share = is_solid ? material->transmission : 0.0f;
    const Real thin_share = material->transmission - glass_share;
    if (ANY(is_solid)) {
        // From inside, total reflection must stay total.
        const Vec tint = at_most(scale(material->specular.xyz, material->specular.w), 1.0f);
        add_glass(scene, bsdf, weight * glass_share, material,
                  add_film_to_glass(bsdf, &film, material, pick(is_front, tint, grey(1.0f))));
    }
    weight *= 1.0f - glass_share;
    const Vec gloss = add_specular(bsdf, weight, dielectric_head_on(material), material->specular.w,
                                   &film, albedos);
    weight = greater(weight - peak(gloss), 0.0f);
    const Vec base = scale(material->color, weight);
    const Real reflected = add_translucency(bsdf, material, weight * (1.0f - thin_share));
    bsdf->diffuse = along(bsdf->diffuse, base, (1.0f - thin_share) * reflected);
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
#if HAS_RARE_LOBES
    bsdf.alpha_x = widest_alpha(material);
    bsdf.film_passes = 1.0f;
#endif
    if (HAS_PBR) {
        add_layers(scene, &bsdf, material, is_front);
        return bsdf;
    }
    const Real glass_share = has_flag(material, MATERIAL_IS_SOLID) ? 1.0f : 0.0f;
    bsdf.specular_chance = 1.0f - glass_share;
    add_glass(scene, &bsdf, glass_share, material, grey(1.0f));
    const ThinFilm none = {0.0f};
    add_specular(&bsdf, bsdf.specular_chance, material->color, 1.0f, &none,
                 ggx_albedos(scene, bsdf.out.z, material->roughness));
    return bsdf;
}
