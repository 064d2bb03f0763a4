// One bounce: where the path goes next, and what a sampled light gives if nothing is in the way.
// Light is found both by sampling it and by hitting it, weighted by Veach's power heuristic.

#define HAS_LIGHTS (HAS_NEAR_LIGHTS || HAS_FAR_LIGHTS)

// As a ratio, since a density's square may overflow.
INLINE Real power_heuristic(Real own, Real other) {
    return 1.0f / (1.0f + square(other / own));
}

typedef struct {
    BsdfSample next;
    Real eta;          // of the boundary, for a path that crosses it
    Mask passes_light; // so that lights behind the surface were sampled too
    Vec direct;
    Vec aim; // a far light's direction, or a near one's target
    Mask is_far, light_is_above;
} Bounce;

INLINE Vec direct_light(const LightSample *light, Scattering scattering, Mask is_lit) {
    const Emission emission = light->emission;
    const Real weight =
        light->is_sharp ? 1.0f : power_heuristic(emission.density, scattering.density);
    return pick(is_lit, mul(scattering.value, scale(emission.radiance, weight / emission.density)),
                grey(0.0f));
}

// Uses the sampler's `set`. The light is chosen before the BSDF is made, and done with before that
// is sampled, so that a GPU never holds them all in its registers.
INLINE Bounce scatter(const Scene *scene, const Rays *rays, const Surface *surface,
                      const Material *material, const Sampler *sampler, Uints set, Mask is_wanted) {
    const Vec normal = surface->shading_normal;
    Bounce bounce = {.eta = 1.0f,
                     .passes_light =
                         has_flag(material, MATERIAL_IS_SOLID) | (material->transmission > 0.0f)};
    Mask is_lit = HAS_LIGHTS ? is_wanted & !material_is_mirror(material) : 0;
    LightSample light = {0.0f};
    if (ANY(is_lit)) {
        const Receivers receivers = {surface_exit(surface, is_lit),
                                     pick(bounce.passes_light, grey(0.0f), normal), rays->time};
        light = light_sample(scene, &receivers, sampler_number(sampler, set + 1),
                             sampler_pair(sampler, set + 1), is_lit);
        is_lit &= light.emission.density > 0.0f;
        bounce.aim = pick(light.is_far, light.direction, light.target);
        bounce.is_far = light.is_far;
        bounce.light_is_above = vec_dot(light.direction, normal) > 0.0f;
    }

    const Mask is_diffuse = is_wanted & (material->kind == BSDF_DIFFUSE);
    const Mask is_layered = is_wanted & !is_diffuse;
    const Vec2 u = sampler_pair(sampler, set);
    if (ANY(is_layered)) {
        const Basis basis = basis_around(normal);
        const Bsdf bsdf = material_bsdf(scene, material, to_local(&basis, negate(rays->direction)),
                                        to_local(&basis, surface->coat_normal), surface->is_front);
        const Mask is_seen = is_lit & is_layered;
        if (ANY(is_seen))
            bounce.direct = direct_light(
                &light, bsdf_evaluate(&bsdf, to_local(&basis, light.direction), is_seen), is_seen);
        bounce.next = bsdf_sample(&bsdf, sampler_number(sampler, set), u, is_layered);
        bounce.next.direction = unit(to_world(&basis, bounce.next.direction));
        bounce.eta = is_layered & (bsdf.glass_chance > 0.0f) ? bsdf.eta : 1.0f;
        if (PATH_WIDTH == 1)
            return bounce;
    }
    if (ANY(is_diffuse)) {
        const Vec direction = diffuse_sample(normal, u);
        bounce.next.direction = pick(is_diffuse, direction, bounce.next.direction);
        bounce.next.weight = pick(is_diffuse, material->color, bounce.next.weight);
        bounce.next.density =
            is_diffuse ? M_1_PI_F * vec_dot(direction, normal) : bounce.next.density;
        const Real lambert = M_1_PI_F * greater(vec_dot(light.direction, normal), 0.0f);
        const Scattering scattering = {scale(material->color, lambert), lambert};
        if (HAS_LIGHTS)
            bounce.direct =
                pick(is_diffuse, direct_light(&light, scattering, is_lit), bounce.direct);
    }
    return bounce;
}
