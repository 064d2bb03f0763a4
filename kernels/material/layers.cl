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

// A grain stretches only the specular lobe, which then is no mirror across it either. Returns that
// lobe's albedos, which are `plain` without one.
INLINE Vec2 add_grain(const Scene *scene, Bsdf *bsdf, const Material *material, Vec2 plain) {
#if HAS_RARE_LOBES
    bsdf->grain_alphas.x = bsdf->grain_alphas.y = bsdf->alpha;
    const Mask is_wanted = has_grain(material);
    if (!ANY(is_wanted))
        return plain;
    const Real roughness = greater(material->roughness, SMOOTH_BELOW),
               anisotropy = material->rare.anisotropy;
    bsdf->grain_alphas.x = is_wanted ? stretched_alpha(square(roughness), anisotropy) : bsdf->alpha;
    bsdf->grain_alphas.y = is_wanted ? square(roughness) : bsdf->alpha;
    const Vec2 own = anisotropic_albedos(scene, bsdf->out, roughness, anisotropy);
    plain.x = is_wanted ? own.x : plain.x;
    plain.y = is_wanted ? own.y : plain.y;
#endif
    return plain;
}

// For glass that is to pass all light: the tint to give add_glass, and the gain that makes up for
// it. A tint of 0 would do for smooth glass, but the table of rough glass counts on Fresnel's
// share.
INLINE Vec4 passing_glass(const Material *material, Vec2 albedos) {
    const Real tint = lesser(2.0f * material->roughness, 1.0f);
    const Real reflected =
        blend(albedos.y, albedos.x, square((material->ior - 1.0f) / (material->ior + 1.0f)));
    const Vec4 both = {grey(tint), 1.0f / (1.0f - lesser(tint * reflected, 0.99f))};
    return both;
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

    const Vec2 plain = ggx_albedos(scene, bsdf->out.z, material->roughness);
    const Vec2 albedos = add_grain(scene, bsdf, material, plain);
    const ThinFilm film = base_film(bsdf, material, albedos, is_front);
    const Vec metal =
        add_specular(bsdf, weight * material->metallic, material->color, 1.0f, &film, albedos);
    weight *= 1.0f - material->metallic;
    const Mask is_solid = has_flag(material, MATERIAL_IS_SOLID);
    const Real glass_share = is_solid ? material->transmission : 0.0f;
    const Real thin_share = material->transmission - glass_share;
    // Glass with a grain or a film leaves its reflection to the gloss, and takes what that passes
    // on.
    const Mask only_passes =
        IF_RARE(is_solid & (material->ior >= 1.0f) &
                    ((has_grain(material) & is_front) | (film.strength > 0.0f)),
                0);
    const Real opaque = weight * (1.0f - glass_share), glossy = only_passes ? weight : opaque;
    const Vec gloss = add_specular(bsdf, glossy, dielectric_head_on(material), material->specular.w,
                                   &film, albedos);
    weight = only_passes ? greater(weight - peak(gloss), 0.0f) : weight;
    if (ANY(is_solid)) {
        // From inside, total reflection must stay total.
        const Vec tint =
            pick(is_front, at_most(scale(material->specular.xyz, material->specular.w), 1.0f),
                 grey(1.0f));
        const Vec4 passing = passing_glass(material, plain);
        add_glass(scene, bsdf, weight * glass_share * (only_passes ? passing.w : 1.0f), material,
                  pick(only_passes, passing.xyz, tint));
        bsdf->glass_reflects = pick(only_passes, grey(0.0f), bsdf->glass_reflects);
    }
    weight = only_passes ? weight * (1.0f - glass_share) : greater(opaque - peak(gloss), 0.0f);
    const Vec base = scale(material->color, weight);
    const Real reflected = add_translucency(bsdf, material, weight * (1.0f - thin_share));
    bsdf->diffuse = along(bsdf->diffuse, base, (1.0f - thin_share) * reflected);
    bsdf->through = pick(is_solid, bsdf->through, scale(base, thin_share / plain.x));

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
    const ThinFilm none = {0.0f};
    add_specular(&bsdf, bsdf.specular_chance, material->color, 1.0f, &none,
                 ggx_albedos(scene, bsdf.out.z, material->roughness));
    return bsdf;
}
