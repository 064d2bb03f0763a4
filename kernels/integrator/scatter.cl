// One bounce: where the path goes next, and what a sampled light gives if nothing is in the way.
// Light is found both by sampling it and by hitting it, weighted by Veach's power heuristic.

// As a ratio, since a density's square may overflow.
INLINE Real power_heuristic(Real own, Real other) {
    return 1.0f / (1.0f + square(other / own));
}

// Where the paths have met surfaces.
typedef struct {
    Surface surface;
    Material material;
    Guide guide;
} Vertices;

// Photons light a translucent surface from behind too.
#define CAUSTIC_SIDES (HAS_RARE_LOBES ? 2 : 1)

// What light reaches a vertex, besides that of the next ray.
typedef struct {
    LightSample sample;
    Mask is_lit; // by the sample
    Caustic caustics[CAUSTIC_SIDES];
} Incident;

typedef struct {
    BsdfSample next; // with the BSDF's own density, however it was drawn
    Real eta;        // of the boundary, for a path that crosses it
    Vec direct;      // of the sampled light, before its weight
    Real light_weight;
    Vec caustic;
} Bounce;

INLINE void take_light(Bounce *bounce, const LightSample *light, Scattering scattering,
                       Mask is_lit) {
    const Emission emission = light->emission;
    bounce->light_weight = !is_lit ? bounce->light_weight
                           : light->is_sharp
                               ? 1.0f
                               : power_heuristic(emission.density, scattering.density);
    bounce->direct = pick(
        is_lit, mul(scattering.value, scale(emission.radiance, light->opacity / emission.density)),
        bounce->direct);
}

INLINE void take_caustic(Bounce *bounce, const Bsdf *bsdf, const Basis *basis, Caustic caustic,
                         bool is_behind, Mask is_wanted) {
    is_wanted &= peak(caustic.irradiance) > 0.0f;
    if (!ANY(is_wanted))
        return;
    Vec in = to_local(basis, caustic.direction);
    in = unit(vec(in.x, in.y, is_behind ? lesser(in.z, -0.02f) : greater(in.z, 0.02f)));
    const Vec light = scale(mul(bsdf_evaluate(bsdf, in, is_wanted).value, caustic.irradiance),
                            1.0f / absolute(in.z));
    bounce->caustic =
        is_behind ? pick(is_wanted, add(bounce->caustic, light), bounce->caustic) : light;
}

// A direction that the guide has drawn, or else the BSDF's own, weighted for their mixture.
INLINE void mix_with_guide(const Scene *scene, const Guide *guide, BsdfSample *next) {
    const Real guided = guide->share * guide_density(scene, guide, next->direction);
    next->weight =
        scale(next->weight, next->density > 0.0f
                                ? next->density / ((1.0f - guide->share) * next->density + guided)
                                : 1.0f / (1.0f - guide->share));
}

// Uses the sampler's `set`.
INLINE Bounce scatter(const Scene *scene, Vec out, const Vertices *vertices,
                      const Incident *incident, const Sampler *sampler, Uints set, Mask is_wanted) {
    const Surface *surface = &vertices->surface;
    const Material *material = &vertices->material;
    const LightSample *light = &incident->sample;
    const Vec normal = surface->shading_normal;
    const Mask is_diffuse = is_wanted & (material->kind == BSDF_DIFFUSE);
    const Mask is_layered = is_wanted & !is_diffuse;
    const Vec2 u = sampler_pair(sampler, set);
    const Real share = HAS_GUIDING ? vertices->guide.share : 0.0f;
    const bool has_guide = HAS_GUIDING && ANY(is_wanted & (share > 0.0f));
    const Real choice = has_guide || ANY(is_layered) ? sampler_number(sampler, set) : 0.0f;
    const Mask is_guided = HAS_GUIDING ? choice < share : 0;
    const Vec guided = has_guide ? guide_sample(scene, &vertices->guide, u) : normal;
    Bounce bounce = {.eta = 1.0f};
    if (ANY(is_layered)) {
        const Basis basis = shading_basis(surface, material);
        const Bsdf bsdf = material_bsdf(scene, material, to_local(&basis, out),
                                        to_local(&basis, surface->coat_normal), surface->is_front);
        const Mask is_seen = incident->is_lit & is_layered;
        if (ANY(is_seen))
            take_light(&bounce, light,
                       bsdf_evaluate(&bsdf, to_local(&basis, light->direction), is_seen), is_seen);
        for (int side = 0; has_photons(scene) && side < CAUSTIC_SIDES; side++)
            take_caustic(&bounce, &bsdf, &basis,
                         side ? incident->caustics[CAUSTIC_SIDES - 1] : incident->caustics[0], side,
                         is_layered);
        bounce.next = bsdf_sample(&bsdf, HAS_GUIDING ? (choice - share) / (1.0f - share) : choice,
                                  u, is_guided, to_local(&basis, guided), is_layered);
        bounce.next.direction = unit(to_world(&basis, bounce.next.direction));
        bounce.eta = is_layered & (bsdf.glass_chance > 0.0f) ? bsdf.eta : 1.0f;
    }
    if (ANY(is_diffuse)) {
        const Vec direction = pick(is_guided, guided, diffuse_sample(normal, u));
        const Real density = M_1_PI_F * vec_dot(direction, normal);
        const Mask is_valid = HAS_GUIDING ? density > 0.0f : TRUE_MASK;
        bounce.next.direction = pick(is_diffuse, direction, bounce.next.direction);
        bounce.next.weight =
            pick(is_diffuse, pick(is_valid, material->color, grey(0.0f)), bounce.next.weight);
        bounce.next.density = is_diffuse ? density : bounce.next.density;
        const Real lambert = M_1_PI_F * greater(vec_dot(light->direction, normal), 0.0f);
        const Scattering scattering = {scale(material->color, lambert), lambert};
        if (HAS_LIGHTS)
            take_light(&bounce, light, scattering, is_diffuse & incident->is_lit);
        if (has_photons(scene))
            bounce.caustic = pick(
                is_diffuse, scale(mul(material->color, incident->caustics[0].irradiance), M_1_PI_F),
                bounce.caustic);
    }
    if (has_guide)
        mix_with_guide(scene, &vertices->guide, &bounce.next);
    return bounce;
}

// Whether the path has only passed smooth, thin glass, as a shadow ray would.
INLINE Mask went_straight_on(const Material *material, const Bounce *bounce, Mask stays_above) {
    return HAS_GLASS && HAS_PBR
               ? !stays_above & (bounce->next.density == 0.0f) &
                     has_flag(material, MATERIAL_TRANSMITS) & !has_flag(material, MATERIAL_IS_SOLID)
               : 0;
}
