// One bounce: where the path goes next, and what a sampled light gives if nothing is in the way.
// Light is found both by sampling it and by hitting it, weighted by Veach's power heuristic.

#define HAS_LIGHTS (HAS_NEAR_LIGHTS || HAS_FAR_LIGHTS)

// As a ratio, since a density's square may overflow.
INLINE Real power_heuristic(Real own, Real other) {
    return 1.0f / (1.0f + square(other / own));
}

typedef struct {
    Draw points;
    Real lobe, light;
} BounceNumbers;

typedef struct {
    BsdfSample next;
    Real eta;            // of the boundary, for a path that crosses it
    Vec receiver_normal; // as the light tree was given it
    LightSample light;
    Vec direct;
} Bounce;

INLINE Bounce scatter(const Scene *scene, const Rays *rays, const Surface *surface,
                      const Material *material, Mask is_front, const BounceNumbers *u,
                      Mask is_wanted) {
    const Vec normal = surface->shading_normal;
    Bounce bounce = {.eta = 1.0f, .receiver_normal = normal};
    const Mask is_diffuse = is_wanted & (material->kind == BSDF_DIFFUSE),
               is_layered = is_wanted & !is_diffuse;
    if (ANY(is_diffuse)) {
        bounce.next.direction = diffuse_sample(normal, u->points.first);
        bounce.next.weight = material->color;
        bounce.next.density = M_1_PI_F * inner(bounce.next.direction, normal);
    }
    Basis basis;
    Bsdf bsdf;
    if (ANY(is_layered)) {
        basis = basis_around(normal);
        bsdf = material_bsdf(scene, material, to_local(&basis, negate(rays->direction)),
                             to_local(&basis, surface->coat_normal), is_front);
        const BsdfSample sample = bsdf_sample(&bsdf, u->lobe, u->points.first, is_layered);
        bounce.next.direction =
            pick(is_layered, unit(to_world(&basis, sample.direction)), bounce.next.direction);
        bounce.next.weight = pick(is_layered, sample.weight, bounce.next.weight);
        bounce.next.density = is_layered ? sample.density : bounce.next.density;
        bounce.eta = is_layered & (bsdf.glass_chance > 0.0f) ? bsdf.eta : 1.0f;
        bounce.receiver_normal =
            pick(is_layered & (bsdf.glass_chance + bsdf.thin_chance > 0.0f), grey(0.0f), normal);
        is_wanted &= is_diffuse | !bsdf_is_smooth(&bsdf);
    }
    if (!HAS_LIGHTS || !ANY(is_wanted))
        return bounce;

    const Receivers receivers = {surface_exit(surface, is_wanted), bounce.receiver_normal,
                                 rays->time};
    bounce.light = light_sample(scene, &receivers, u->light, u->points.second, is_wanted);
    const Emission emission = bounce.light.emission;
    is_wanted &= emission.density > 0.0f;
    Scattering scattering = {grey(0.0f), 0.0f};
    if (ANY(is_wanted & is_layered))
        scattering =
            bsdf_evaluate(&bsdf, to_local(&basis, bounce.light.direction), is_wanted & is_layered);
    const Real lambert = M_1_PI_F * greater(inner(bounce.light.direction, normal), 0.0f);
    scattering_add(&scattering, is_diffuse, material->color, lambert, lambert);
    const Real weight =
        bounce.light.is_sharp ? 1.0f : power_heuristic(emission.density, scattering.density);
    bounce.direct =
        pick(is_wanted, mul(scattering.value, scale(emission.radiance, weight / emission.density)),
             grey(0.0f));
    return bounce;
}
