// The path of a photon. It starts on glass or a mirror, with the flux of a light that is sampled
// from there, so none is spent on missing it.

#if HAS_CAUSTICS

typedef struct {
    Uints job;
    Sampler sampler;
    Rays rays;
    Vec flux;
    Real reach; // within which the next hit must lie
    Media media;
    // While it has only gone through glass, a shadow ray may have carried it.
    Mask is_through;
    Vec heading;    // at its start
    Real travelled; // from the light
    Bending bending;
    // It leaves one of its landings, by lot.
    Real landings;
    Mask is_dispersed;
} Photons;

typedef struct {
    Vec point, normal;
    Real area; // that the point stands for
    Real size; // of the numbers involved
} CasterPoint;

INLINE CasterPoint caster_sample(const Scene *scene, Vec2 u, Real time) {
    Uints index;
    Real chance;
    FOR_EACH_PATH (path, ALL_PATHS) {
        global const float *cdf = scene->caster_cdf;
        for (uint count = scene->constants->caustics.caster_count; count > 1; count -= count / 2)
            cdf += cdf[count / 2] <= PATH(u.x, path) ? count / 2 : 0;
        PATH(index, path) = cdf - scene->caster_cdf;
        PATH(chance, path) = cdf[1] - cdf[0];
        PATH(u.x, path) = (PATH(u.x, path) - cdf[0]) / (cdf[1] - cdf[0]);
    }
    global const PackedCaster *all = scene->casters;
    const Real side = LOAD_REAL(all, index, side);
    const Vec2 place = {LOAD_REAL(all, index, corner[0]) + side * u.x,
                        LOAD_REAL(all, index, corner[1]) + side * u.y};
    const Uints kind = LOAD_UINTS(all, index, kind);
    const Vec4 start = LOAD_VEC4(all, index, position);
    const Vec first = LOAD_VEC4(all, index, u).xyz, second = LOAD_VEC4(all, index, v).xyz;
    const Mask is_sphere = kind == LIGHT_SPHERE, is_flat = kind >= LIGHT_QUAD;
    const Vec2 weights = flat_weights(kind, place), around = circle_point(place.y);
    const Vec across = vec_cross(first, second);
    const Basis tube = basis_around(unit(first));
    CasterPoint found;
    found.normal = pick(
        is_flat, safe_unit(across),
        pick(is_sphere, cap_point(2.0f, place), along(scale(tube.x, around.x), tube.y, around.y)));
    found.point =
        pick(is_flat, along(along(start.xyz, first, weights.x), second, weights.y),
             along(along(start.xyz, first, is_sphere ? time : place.x), found.normal, start.w));
    const Real area =
        is_flat ? (IS_QUAD_LIGHT(kind) ? 1.0f : 0.5f) * vec_dot(across, found.normal)
                : 2.0f * M_PI_F * start.w * (is_sphere ? 2.0f * start.w : vec_dot(first, tube.z));
    found.area = area * square(side) / chance;
    found.size = magnitude(start.xyz) + magnitude(first) + magnitude(second) + start.w;
    return found;
}

// Leaves the ray toward the light in `walks`, and returns the photons that have one.
INLINE Mask photons_start(const Scene *scene, Photons *photons, Walks *walks, Mask is_new) {
    const Sampler sampler = sampler_start(~scene->constants->seed, 0, photons->job);
    const Real time = HAS_MOTION ? sampler_number(&sampler, 0) : 0.0f;
    const CasterPoint caster = caster_sample(scene, sampler_pair(&sampler, 0), time);
    const Receivers receivers = {caster.point, grey(0.0f), time};
    const LightSample light = light_sample(scene, &receivers, sampler_number(&sampler, 1),
                                           sampler_pair(&sampler, 1), is_new);
    const Real cosine = absolute(vec_dot(light.direction, caster.normal));
    const Real share = light.is_sharp ? 1.0f : photon_share(scene, light.emission.radiance);
    // A step back toward the light lets the first ray find the surface as any other does.
    const Real step = 8.0f * ON_SURFACE * caster.size / cosine;
    const Vec origin = along(caster.point, light.direction, step),
              to_light = sub(light.target, origin);
    const Photons started = {
        photons->job,
        sampler,
        {origin, negate(light.direction), time, 0.0f, sampler_salt(&sampler, 0)},
        scale(light.emission.radiance,
              share * light.opacity * cosine * caster.area /
                  (light.emission.density * scene->constants->caustics.photon_count)),
        2.0f * step,
        .is_through = TRUE_MASK,
        .heading = negate(light.direction),
        .travelled = light.is_far ? 0x1p50f : sqrt(vec_dot(to_light, to_light))};
    *photons = started;
    for (uint i = 0; i < MEDIA; i++)
        photons->media.stack[i] = NO_MEDIUM;
    const Rays rays = {origin, pick(light.is_far, light.direction, to_light), time, 0.0f,
                       SALT_OF_SHADOW};
    walks->rays = rays;
    walks_start(scene, walks, light.is_far ? FAR_AWAY : 1.0f, true);
    return is_new & (light.emission.density > 0.0f) & (peak(photons->flux) > 0.0f) &
           (cosine > 1e-3f);
}

INLINE Real photon_hue(const Photons *photons) {
    return sampler_number(&photons->sampler, HUE_SET);
}

INLINE void photons_land(const Scene *scene, Photons *photons, const Surface *surface, uint bounces,
                         Mask lands, global PackedPhoton *landed) {
    const Vec point = to_grid(scene, sub(surface->point, vec_of(scene->constants->view)));
    Bending bending = photons->bending;
    bending.blur /= square(photons->travelled);
    bending.thickness /= view_size(scene, point);
    const Vec flux =
        scale(dispersed_light(photons->flux, photons->is_dispersed, photon_hue(photons)),
              photons->is_through ? 1.0f - unbent_share(scene, &bending) : 1.0f);
    lands &= (peak(flux) > 0.0f) & (peak(flux) < FLT_MAX);
    photons->landings += lands ? 1.0f : 0.0f;
    const Vec2 u = sampler_pair(&photons->sampler, 3 * bounces + 4),
               from = to_octahedron(negate(photons->rays.direction));
    const Uints bits =
        as_uints(to_ints(127.5f * from.x + 128.0f) | to_ints(127.5f * from.y + 128.0f) << 8) |
        facing_by_lot(surface->normal, u.x) << 16;
    const Real root = root_side(scene, point);
    const Vec stored = scale(flux, square(flux_scale(scene, root)));
    FOR_EACH_PATH (path, path_bits(lands & (u.y * photons->landings < 1.0f))) {
        const float3 own = path_vec(&stored, path);
        const PackedPhoton photon = {(float4)(path_vec(&point, path), PATH(root, path)),
                                     {own.x, own.y, own.z},
                                     PATH(bits, path)};
        landed[PATH(photons->job, path)] = photon;
    }
}

// As cross_glass sums it.
INLINE void note_bending(Photons *photons, const Vertices *vertices, Mask crosses) {
    const Surface *surface = &vertices->surface;
    const Material *material = &vertices->material;
    const Mask is_solid = has_flag(material, MATERIAL_IS_SOLID);
    const Real kick =
        refraction_kick(absolute(vec_dot(photons->heading, surface->normal)), material->ior);
    Bending *sum = &photons->bending;
    sum->bend = along(sum->bend, surface->normal,
                      !is_solid           ? 0.0f
                      : surface->is_front ? -kick
                                          : kick);
    sum->blur += ggx_alpha(material->roughness) * square(photons->travelled);
    sum->thickness += is_solid & !surface->is_front ? surface->distance : 0.0f;
    photons->is_through &= crosses & has_flag(material, MATERIAL_TRANSMITS);
}

// Returns those that go on.
INLINE Mask photons_bounce(const Scene *scene, Photons *photons, const Closest *hit, uint bounces,
                           Mask is_active, global PackedPhoton *landed) {
    Vertices vertices = {0};
    find_vertices(scene, &photons->rays, hit, &photons->media, photon_hue(photons), is_active,
                  &vertices);
    const Surface *surface = &vertices.surface;
    const Material *material = &vertices.material;
    photons->flux = attenuated(scene, photons->flux, photons->media.stack[0],
                               bounces ? surface->distance : photons->travelled);
    photons->travelled += surface->distance;
    photons->reach = FAR_AWAY;
    is_active &= material->kind != BSDF_NONE;
    if (bounces > 0)
        photons_land(scene, photons, surface, bounces,
                     can_gather(scene, surface, material, is_active), landed);
    is_active &= has_flag(material, MATERIAL_CASTS_CAUSTICS);
    if (!ANY(is_active))
        return is_active;
    const Incident none = {0.0f};
    const Bounce bounce = scatter(scene, negate(photons->rays.direction), &vertices, &none,
                                  &photons->sampler, 3 * bounces + 3, is_active);
    const Mask stays_above = vec_dot(bounce.next.direction, surface->shading_normal) > 0.0f;
    is_active &= only_casts(material) | (bounce.next.density == 0.0f);
    // The shadow rays of other photons pass such glass.
    is_active &= bounces > 0 ? TRUE_MASK : !went_straight_on(material, &bounce, stays_above);
    note_bending(photons, &vertices, !stays_above);
    photons->is_dispersed |= !stays_above & disperses(material);
    // Flux, unlike radiance, is the same on both sides of a boundary.
    const Vec weight = scale(bounce.next.weight, stays_above ? 1.0f : square(bounce.eta));
    const Real chance = lesser(peak(weight), 1.0f);
    photons->flux = scale(mul(photons->flux, weight), 1.0f / chance);
    const Real time = photons->rays.time;
    photons->rays =
        leaving_rays(scene, &photons->media, surface, material, bounce.next.direction, stays_above);
    photons->rays.time = time;
    photons->rays.salt = sampler_salt(&photons->sampler, bounces + 1);
    photons->media = media_beyond(photons->media, surface, material, stays_above);
    return is_active & (sampler_number(&photons->sampler, 3 * bounces + 5) < chance);
}

// A photon that landed more than once stands for all of those.
INLINE void photons_finish(const Scene *scene, const Photons *photons, global PackedPhoton *landed,
                           ulong *total) {
    FOR_EACH_PATH (path, path_bits(photons->landings > 0.0f)) {
        global float *flux = landed[PATH(photons->job, path)].flux;
        const float3 whole = vload3(0, flux) * PATH(photons->landings, path);
        const float size =
            MAX(MAX(whole.x, whole.y), whole.z) * 0x1p12f / scene->constants->caustics.flux_guess;
        vstore3(whole * MIN(0x1p31f / size, 1.0f), 0, flux);
        *total += (uint)MIN(size, 0x1p31f) + 1;
    }
}

#endif
