// Every material but plain diffuse is a sum of these lobes, weighted for one outgoing direction.
// Directions are in a frame whose z axis is the normal, on the side of `out`.

typedef struct {
    Vec out;
    Real alpha;
    Vec head_on, edge; // the specular lobe reflects head_on + edge * schlick_edge(cosine)
    Vec through;       // refracted by glass, or else the specular lobe mirrored through a thin wall
    Vec glass_reflects;
    Real glass_specular; // scales Fresnel's share
    Real eta;
    Vec diffuse;
    Real frost; // scales `through` for what passes diffusely through rough glass
    Vec sheen;
    Real sheen_alpha;
    Real coat, coat_alpha;
    Vec coat_normal;
#if HAS_RARE_LOBES
    Vec2 grain_alphas; // of the specular lobe, along x and y
    Vec translucent;   // passes diffusely
#endif
    // The chances of sampling each lobe add up to 1. Sheen is sampled with diffuse, and what is
    // translucent with frost.
    Real specular_chance, thin_chance, diffuse_chance, frost_chance, coat_chance, glass_chance;
} Bsdf;

typedef struct {
    Vec value; // the BSDF times the cosine
    Real density;
} Scattering;

typedef struct {
    Vec direction;
    Vec weight;
    Real density; // 0 from a smooth lobe
} BsdfSample;

#define COAT_REFLECTANCE 0.04f

INLINE Real coat_fresnel(Real cosine) {
    return blend(COAT_REFLECTANCE, 1.0f, schlick_edge(cosine));
}

// The share of light that gets through a smooth coat.
INLINE Real coat_passes(Real coat, Real cosine) {
    return 1.0f - coat * coat_fresnel(cosine);
}

INLINE Vec2 specular_alphas(const Bsdf *bsdf) {
    const Vec2 alike = {bsdf->alpha, bsdf->alpha};
    return IF_RARE(bsdf->grain_alphas, alike);
}

INLINE void scattering_add(Scattering *sum, Mask mask, Vec color, Real value, Real density) {
    sum->value = pick(mask, along(sum->value, color, value), sum->value);
    sum->density = mask ? sum->density + density : sum->density;
}

// Reflection, and its mirror image through a thin wall.
INLINE void add_reflection(const Bsdf *bsdf, Vec in, Mask is_wanted, Scattering *sum) {
    const Mask is_above = is_wanted & (in.z > 0.0f);
    in.z = absolute(in.z);
    const Vec facet = unit(add(bsdf->out, in));
    const Real cosine = vec_dot(bsdf->out, facet);
    const Vec2 lobe = ggx_lobe(bsdf->out.z, in.z, facet, bsdf->alpha);
    const Mask is_rough = is_wanted & (bsdf->alpha > 0.0f);
    const Vec2 alphas = specular_alphas(bsdf);
    const Mask has_grain = IF_RARE((alphas.x != bsdf->alpha) | (alphas.y != bsdf->alpha), 0);
    Vec2 specular = lobe;
    if (ANY(has_grain)) {
        const Vec2 stretched = anisotropic_lobe(bsdf->out, in, facet, alphas.x, alphas.y);
        specular.x = has_grain ? stretched.x : lobe.x;
        specular.y = has_grain ? stretched.y : lobe.y;
    }
    scattering_add(sum, is_above & (alphas.y > 0.0f),
                   along(bsdf->head_on, bsdf->edge, schlick_edge(cosine)), 0.25f * specular.y,
                   0.25f * specular.x * bsdf->specular_chance);
    if (!HAS_PBR)
        return;
    const Mask is_glass = is_rough & is_above & (bsdf->glass_chance > 0.0f);
    if (ANY(is_glass)) {
        const Real share =
            0.25f * dielectric_fresnel(cosine, refracted_cosine(cosine, bsdf->eta), bsdf->eta);
        scattering_add(sum, is_glass, bsdf->glass_reflects, share * lobe.y,
                       share * lobe.x * bsdf->glass_chance);
    }
    scattering_add(sum, is_rough & !is_above & (bsdf->thin_chance > 0.0f), bsdf->through,
                   0.25f * lobe.y, 0.25f * lobe.x * bsdf->thin_chance);
    scattering_add(sum, is_above, bsdf->diffuse, M_1_PI_F * in.z,
                   M_1_PI_F * in.z * bsdf->diffuse_chance);
    const Mask has_sheen = is_above & (bsdf->sheen_alpha > 0.0f);
    if (ANY(has_sheen))
        scattering_add(sum, has_sheen, bsdf->sheen,
                       sheen_reflection(bsdf->out, in, facet, bsdf->sheen_alpha), 0.0f);
    const Mask has_coat = is_above & (bsdf->coat_alpha > 0.0f);
    if (ANY(has_coat)) {
        const Basis basis = basis_around(bsdf->coat_normal);
        const Real cos_out = vec_dot(bsdf->out, basis.z), cos_in = vec_dot(in, basis.z);
        const Vec2 coat =
            ggx_lobe(cos_out, greater(cos_in, 0.0f), to_local(&basis, facet), bsdf->coat_alpha);
        scattering_add(sum, has_coat & (cos_out > 0.0f) & (vec_dot(facet, basis.z) > 0.0f),
                       grey(bsdf->coat * coat_fresnel(cosine)), 0.25f * coat.y,
                       0.25f * coat.x * bsdf->coat_chance);
    }
}

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007).
INLINE void add_refraction(const Bsdf *bsdf, Vec in, Mask is_wanted, Scattering *sum) {
    const Vec halfway = along(bsdf->out, in, bsdf->eta);
    const Real inverse_length = rsqrt(vec_dot(halfway, halfway));
    const Vec facet = scale(halfway, halfway.z < 0.0f ? -inverse_length : inverse_length);
    const Real cos_out = vec_dot(bsdf->out, facet), cos_in = -vec_dot(in, facet);
    const Real fresnel = dielectric_fresnel(cos_out, cos_in, bsdf->eta);
    const Vec2 lobe = ggx_lobe(bsdf->out.z, -in.z, facet, bsdf->alpha);
    const Real jacobian = cos_out * cos_in * square(bsdf->eta * inverse_length);
    scattering_add(sum, is_wanted & (cos_out > 0.0f) & (cos_in > 0.0f), bsdf->through,
                   (1.0f - bsdf->glass_specular * fresnel) * jacobian * lobe.y,
                   (1.0f - fresnel) * jacobian * lobe.x * bsdf->glass_chance);
}

// Of the rough lobes. Smooth ones are found only by bsdf_sample.
NOINLINE Scattering bsdf_evaluate(const Bsdf *bsdf, Vec in, Mask is_wanted) {
    Scattering sum = {grey(0.0f), 0.0f};
    const Mask refracts =
        is_wanted & (in.z <= 0.0f) & (bsdf->glass_chance > 0.0f) & (bsdf->alpha > 0.0f);
    if (HAS_PBR && ANY(refracts)) {
        add_refraction(bsdf, in, refracts, &sum);
        scattering_add(&sum, refracts, bsdf->through, -M_1_PI_F * in.z * bsdf->frost,
                       -M_1_PI_F * in.z * bsdf->frost_chance);
    }
    if (ANY(is_wanted & !refracts))
        add_reflection(bsdf, in, is_wanted & !refracts, &sum);
#if HAS_RARE_LOBES
    scattering_add(&sum, is_wanted & (in.z < 0.0f), bsdf->translucent, -M_1_PI_F * in.z,
                   refracts ? 0.0f : -M_1_PI_F * in.z * bsdf->frost_chance);
#endif
    return sum;
}

enum { LOBE_DIFFUSE, LOBE_FROST, LOBE_COAT, LOBE_THIN, LOBE_GLASS, LOBE_SPECULAR };

// Stretches the lobe's part of the range of `u` over [0, 1).
INLINE Ints choose_lobe(const Bsdf *bsdf, Real *u, Real *chance) {
    *chance = 1.0f;
    if (!HAS_PBR)
        return bsdf->glass_chance > 0.0f ? LOBE_GLASS : LOBE_SPECULAR;
    const Real chances[] = {bsdf->diffuse_chance, bsdf->frost_chance, bsdf->coat_chance,
                            bsdf->thin_chance,    bsdf->glass_chance, bsdf->specular_chance};
    Ints lobe = LOBE_DIFFUSE;
    Real start = 0.0f, sum = 0.0f;
#pragma unroll
    for (int i = LOBE_DIFFUSE; i <= LOBE_SPECULAR; i++) {
        const Mask is_reached = (chances[i] > 0.0f) & (*u >= sum);
        lobe = is_reached ? i : lobe;
        start = is_reached ? sum : start;
        *chance = is_reached ? chances[i] : *chance;
        sum += chances[i];
    }
    *u = lesser((*u - start) / *chance, ALMOST_ONE);
    return lobe;
}

// Bounces off a facet or passes through it. The weight is that of a smooth lobe times its chance,
// and 0 for a direction on the wrong side.
INLINE BsdfSample facet_sample(const Bsdf *bsdf, Ints lobe, Vec facet, Real choice) {
    const Real cosine = vec_dot(bsdf->out, facet);
    BsdfSample sample = {reflect(bsdf->out, facet),
                         along(bsdf->head_on, bsdf->edge, schlick_edge(cosine)), 0.0f};
    Mask is_valid = sample.direction.z > 0.0f;
    const Mask is_glass = lobe == LOBE_GLASS;
    if (ANY(is_glass)) {
        const Real refracted = refracted_cosine(cosine, bsdf->eta);
        const Real fresnel = dielectric_fresnel(cosine, refracted, bsdf->eta);
        const Mask refracts = is_glass & (choice >= fresnel);
        const Real ratio = 1.0f / bsdf->eta;
        const Vec bent = along(scale(bsdf->out, -ratio), facet, cosine * ratio - refracted);
        const Vec passed =
            scale(bsdf->through, (1.0f - bsdf->glass_specular * fresnel) / (1.0f - fresnel));
        sample.direction = pick(refracts, bent, sample.direction);
        sample.weight = pick(refracts, passed, pick(is_glass, bsdf->glass_reflects, sample.weight));
        is_valid = refracts ? bent.z < 0.0f : is_valid;
    }
    if (HAS_PBR) {
        sample.direction.z = lobe == LOBE_THIN ? -sample.direction.z : sample.direction.z;
        sample.weight =
            pick(lobe == LOBE_THIN, bsdf->through,
                 pick(lobe == LOBE_COAT, grey(bsdf->coat * coat_fresnel(cosine)), sample.weight));
    }
    sample.weight = pick(is_valid, sample.weight, grey(0.0f));
    sample.density = is_valid ? 1.0f : 0.0f;
    return sample;
}

// `choice` decides between the lobes, and between reflection and refraction. A failed sample has
// the weight 0. Where a direction `is_given`, it is taken as if a rough lobe had drawn it.
INLINE BsdfSample bsdf_sample(const Bsdf *bsdf, Real choice, Vec2 u, Mask is_given, Vec given,
                              Mask is_wanted) {
    Real chance;
    const Ints lobe = choose_lobe(bsdf, &choice, &chance);
    const Mask is_diffuse = lobe <= LOBE_FROST;
    const Real plain = lobe == LOBE_COAT ? bsdf->coat_alpha : bsdf->alpha;
    const Real alpha = IF_RARE(lobe == LOBE_SPECULAR ? bsdf->grain_alphas.y : plain, plain);
    BsdfSample sample = {0.0f};
    if (ANY(is_wanted & !is_diffuse)) {
        const Basis basis =
            basis_around(pick(lobe == LOBE_COAT, bsdf->coat_normal, vec(0.0f, 0.0f, 1.0f)));
        const Vec facet = ggx_sample_normal(
            HAS_MESHES ? to_local(&basis, bsdf->out) : bsdf->out,
            IF_RARE(lobe == LOBE_SPECULAR ? bsdf->grain_alphas.x : plain, plain), alpha, u);
        sample = facet_sample(bsdf, lobe, HAS_MESHES ? to_world(&basis, facet) : facet, choice);
    }
    sample.weight = scale(sample.weight, 1.0f / chance);
    if (HAS_PBR && ANY(is_wanted & is_diffuse))
        sample.direction =
            pick(is_diffuse, diffuse_sample(vec(0.0f, 0.0f, lobe == LOBE_FROST ? -1.0f : 1.0f), u),
                 sample.direction);
    sample.direction = pick(is_given, given, sample.direction);

    const Mask is_rough =
        is_wanted & (is_given | is_diffuse | ((alpha > 0.0f) & (sample.density > 0.0f)));
    const Scattering all = bsdf_evaluate(bsdf, sample.direction, is_rough);
    sample.weight = pick(is_rough, scale(all.value, all.density > 0.0f ? 1.0f / all.density : 0.0f),
                         sample.weight);
    sample.density = all.density;
    return sample;
}
