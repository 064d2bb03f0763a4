// Advances paths by a vertex: the light of the surface that they have hit, and the way on from it.

INLINE void gather_emission(const Scene *scene, Paths *paths, const Surface *surface, Vec radiance,
                            Mask emits) {
    const Mask needs_light =
        emits & ((paths->density > 0.0f) | (HAS_CAUSTICS ? path_is(paths, PATH_IS_CAUSTIC) : 0));
    if (has_near_lights(scene) && ANY(needs_light)) {
        Real run = 0.0f;
#if HAS_GLASS
        run = paths->density > 0.0f ? paths->run : 0.0f;
#endif
        const Receivers receivers = {along(paths->rays.origin, paths->rays.direction, -run),
                                     paths->receiver_normal, paths->rays.time};
        const Emission emission = {
            radiance, hit_light_density(scene, &receivers,
                                        scale(paths->rays.direction, run + surface->distance),
                                        surface->group, surface->slot, needs_light)};
        radiance =
            pick(emission.density >= 0.0f, weighted_by_path(scene, paths, emission), radiance);
    }
    gather_light(scene, paths, seen_by_path(paths, mul(paths->throughput, radiance)), emits);
}

// The surface, its material, and what the ray's medium makes of both.
INLINE void find_vertices(const Scene *scene, const Rays *rays, const Closest *hit, Media *media,
                          Real hue, Mask is_active, Vertices *vertices) {
    vertices->surface = surface_at(scene, rays, hit, is_active);
    find_material(scene, negate(rays->direction), &vertices->surface, &vertices->material);
    media_meet(scene, media, &vertices->surface, hue, &vertices->material);
}

// Those of what is seen in a mirror or through clear glass take the place of its own.
INLINE void note_aovs(Paths *paths, const Vertices *vertices, Mask is_active) {
#if AOV_COUNT
    const Vec albedo =
        at_most(scale(mul(paths->throughput, vertices->material.color), paths->eta_scale), 1.0f);
    const Vec aovs[] = {[AOV_NORMAL] = vertices->surface.shading_normal, [AOV_ALBEDO] = albedo};
    for (int aov = 0; aov < AOV_COUNT; aov++)
        paths->aovs[aov] =
            pick(is_active & path_is(paths, PATH_WANTS_AOVS), aovs[aov], paths->aovs[aov]);
#endif
    if (AOV_COUNT || HAS_GUIDING)
        paths_unmark(paths, is_active & !material_is_mirror(&vertices->material), PATH_WANTS_AOVS);
}

// What gets through the coat, against the ray's direction.
INLINE Vec emitted(const Vertices *vertices, Vec direction) {
    const Material *material = &vertices->material;
    if (!HAS_RARE_LOBES)
        return material->emission;
    const Real cosine = within(-vec_dot(direction, vertices->surface.coat_normal), 0.0f, 1.0f);
    return scale(material->emission,
                 material->kind == BSDF_LAYERED ? coat_passes(material->clearcoat, cosine) : 1.0f);
}

// Gathers the light of the surfaces that were hit. Returns the paths that bounce off them.
NOINLINE Mask paths_meet_surface(const Scene *scene, Paths *paths, const Closest *closest,
                                 Mask is_active, Vertices *vertices) {
    find_vertices(scene, &paths->rays, closest, &paths->media, path_hue(paths), is_active,
                  vertices);
    Surface *surface = &vertices->surface;
    const Material *material = &vertices->material;
    // Smooth normals can trap a ray in glass for ever, which would darken its rim.
    if (HAS_MESHES)
        surface->shading_normal =
            pick(paths->bounces < 16, surface->shading_normal, surface->normal);
    const Vec arriving = paths->throughput;
    paths->throughput = pick(
        is_active, attenuated(scene, arriving, paths->media.stack[0], surface->distance), arriving);
    note_aovs(paths, vertices, is_active);
    const Mask emits = is_active & has_flag(material, MATERIAL_EMITS) &
                       !path_is(paths, PATH_IS_COPY) &
                       (surface->is_front | has_flag(material, MATERIAL_EMITS_BOTH_WAYS));
    if (ANY(emits))
        gather_emission(scene, paths, surface, emitted(vertices, paths->rays.direction), emits);
    is_active &= (material->kind != BSDF_NONE) & (paths->bounces + 1 < scene->constants->max_depth);
    vertices->guide = guide_at(scene, surface, material);
    if (is_guiding(scene))
        paths_split(scene, paths, &vertices->guide, arriving, is_active);
    paths->bounces = is_active ? paths->bounces + 1 : paths->bounces;
    return is_active;
}

// Lights behind such a surface are sampled too.
INLINE Vec receiver_normal(const Vertices *vertices) {
    return pick(has_flag(&vertices->material, MATERIAL_TRANSMITS) |
                    is_translucent(&vertices->material),
                grey(0.0f), vertices->surface.shading_normal);
}

// The light is chosen before the BSDF is made, so that a GPU never holds both in its registers.
INLINE Incident incident_light(const Scene *scene, const Paths *paths, const Vertices *vertices,
                               Mask gathers, Mask is_active) {
    const Uints set = 3 * paths->bounces + 1;
    Incident incident = {0.0f};
    if (HAS_CAUSTICS && ANY(gathers)) {
        const Mask is_direct = gathers & !path_is(paths, PATH_HAS_GATHERED);
        Vec2 u = {0.0f, 0.0f};
        if (ANY(is_direct))
            u = sampler_pair(&paths->sampler, set + 1);
        const Surface *surface = &vertices->surface;
        incident.caustics[0] =
            gather_photons(scene, surface, &surface->normal, u, is_direct, gathers);
        const Mask behind = gathers & is_translucent(&vertices->material);
        const Vec back = negate(surface->normal);
        if (HAS_RARE_LOBES && ANY(behind))
            incident.caustics[CAUSTIC_SIDES - 1] =
                gather_photons(scene, surface, &back, u, is_direct & behind, behind);
    }
    incident.is_lit = has_lights(scene) ? is_active & !material_is_mirror(&vertices->material) : 0;
    if (!ANY(incident.is_lit))
        return incident;
    Real choice = sampler_number(&paths->sampler, set), chance = 1.0f;
    if (is_guiding(scene)) {
        chance = paths->bounces > 1 ? vertices->guide.shadow_chance : 1.0f;
        incident.is_lit &= choice < chance;
        choice = incident.is_lit ? lesser(choice / chance, ALMOST_ONE) : choice;
        if (!ANY(incident.is_lit))
            return incident;
    }
    const Receivers receivers = {surface_exit(&vertices->surface, incident.is_lit),
                                 receiver_normal(vertices), paths->rays.time};
    incident.sample = light_sample(scene, &receivers, choice, sampler_pair(&paths->sampler, set),
                                   incident.is_lit);
    incident.sample.opacity /= chance;
    incident.is_lit &= incident.sample.emission.density > 0.0f;
    // Through rough glass the camera sees the backdrop, and not the map that it hides.
    const PackedSky *sky = &scene->constants->sky;
    if (HAS_GLASS && sky->hides_map | sky->is_transparent)
        incident.is_lit &=
            !(incident.sample.is_map & path_is(paths, PATH_SEES_BACKDROP) &
              !is_translucent(&vertices->material) &
              (vec_dot(incident.sample.direction, vertices->surface.shading_normal) <= 0.0f));
    return incident;
}

// Photons bring their share of a light to the vertices that gather them, but for what a shadow ray
// takes through glass unbent.
INLINE void aim_shadows(const Scene *scene, const Paths *paths, const Vertices *vertices,
                        const Incident *incident, const Bounce *bounce, Mask gathers,
                        Rays *shadow_rays, Shadows *shadows) {
    const LightSample *light = &incident->sample;
    const Surface *surface = &vertices->surface;
    const Mask is_above = vec_dot(light->direction, surface->shading_normal) > 0.0f;
    const Vec origin = surface_exit_toward(surface, is_above, light->direction);
    Rays rays = {origin, pick(light->is_far, light->direction, sub(light->target, origin)),
                 paths->rays.time, 0.0f, SALT_OF_SHADOW};
    Real weight = bounce->light_weight;
    if (has_photons(scene)) {
        const Real share = light->is_sharp ? 1.0f : photon_share(scene, light->emission.radiance);
        const Mask is_caustic = path_is(paths, PATH_HAS_GATHERED) & only_casts(&vertices->material);
        shadows->unbent =
            (gathers & (is_above | is_translucent(&vertices->material))) | light->is_sharp
                ? share / greater(weight, 1e-20f)
                : 0.0f;
        rays.salt |= shadows->unbent > 0.0f ? SALT_PASSES_UNBENT : (Uints)0;
        weight *= is_caustic ? 1.0f - share : 1.0f;
    }
    *shadow_rays = rays;
    shadows->light = dispersed_light(mul(paths->throughput, scale(bounce->direct, weight)),
                                     path_is(paths, PATH_IS_DISPERSED) |
                                         (disperses(&vertices->material) & !is_above),
                                     path_hue(paths));
    shadows->is_wanted = incident->is_lit & (peak(shadows->light) > 0.0f);
    shadows->limit = light->is_far ? FAR_AWAY : 1.0f;
    if (has_near_lights(scene) && HAS_PBR)
        shadows->light = attenuated(
            scene, shadows->light,
            light->is_far
                ? NO_MEDIUM
                : media_beyond(paths->media, surface, &vertices->material, is_above).stack[0],
            sqrt(vec_dot(rays.direction, rays.direction)));
}

// Follows whether photons may have come the way that the path now goes.
INLINE void note_caustic(Paths *paths, const Material *material, const Bounce *bounce, Mask gathers,
                         Mask turns) {
    const Mask casts = only_casts(material) | (has_flag(material, MATERIAL_CASTS_CAUSTICS) &
                                               (bounce->next.density == 0.0f));
    paths_mark(paths, turns & casts & path_is(paths, PATH_HAS_GATHERED), PATH_IS_CAUSTIC);
    paths_unmark(paths, turns & !casts, PATH_HAS_GATHERED | PATH_IS_CAUSTIC);
    paths_mark(paths, turns & gathers & (bounce->next.density > 0.0f), PATH_HAS_GATHERED);
}

// For the paths that paths_meet_surface has returned. Returns which go on. The others keep only
// what goes into their samples.
NOINLINE Mask paths_bounce(const Scene *scene, Paths *paths, const Vertices *vertices,
                           Mask is_active, Rays *shadow_rays, Shadows *shadows) {
    const Surface *surface = &vertices->surface;
    const Material *material = &vertices->material;
    const Uints set = 3 * paths->bounces;
    const Mask gathers = has_photons(scene) ? can_gather(scene, surface, material, is_active) : 0;
    const Incident incident = incident_light(scene, paths, vertices, gathers, is_active);
    const Bounce bounce = scatter(scene, negate(paths->rays.direction), vertices, &incident,
                                  &paths->sampler, set, is_active);
    if (has_photons(scene))
        gather_light(scene, paths, seen_by_path(paths, mul(paths->throughput, bounce.caustic)),
                     gathers);
    if (has_lights(scene))
        aim_shadows(scene, paths, vertices, &incident, &bounce, gathers, shadow_rays, shadows);
    record_bounce(scene, paths, &vertices->guide, bounce.next.direction, is_active);

    const Mask stays_above = vec_dot(bounce.next.direction, surface->shading_normal) > 0.0f;
    const Mask turns = is_active & !went_straight_on(material, &bounce, stays_above);
    // Light that passes diffusely counts as reflected light does.
    const Mask scatters = stays_above | (is_translucent(material) & (bounce.next.density > 0.0f));
    if (has_photons(scene))
        note_caustic(paths, material, &bounce, gathers & scatters, turns);
    paths_unmark(paths, HAS_GLASS ? is_active & scatters : is_active, PATH_SEES_BACKDROP);
    paths_mark(paths, is_active & !stays_above & disperses(material), PATH_IS_DISPERSED);
    paths_unmark(paths, HAS_GUIDING ? is_active : 0, PATH_IS_COPY);
    paths->density = !HAS_LIGHTS ? 0.0f : turns ? bounce.next.density : paths->density;
    paths->receiver_normal = pick(turns, receiver_normal(vertices), paths->receiver_normal);
#if HAS_GLASS
    paths->run = turns ? 0.0f : paths->run + surface->distance;
#endif
    Rays next =
        leaving_rays(scene, &paths->media, surface, material, bounce.next.direction, stays_above);
    next.time = paths->rays.time;
    next.salt = sampler_salt(&paths->sampler, set + 1);
    rays_keep(&paths->rays, is_active, &next);
    paths->media = media_beyond(paths->media, surface, material, stays_above);

    const Real eta_gain = stays_above ? 1.0f : square(bounce.eta);
    const Real chance =
        turns ? survival_chance(scene, paths, &vertices->guide, scale(bounce.next.weight, eta_gain))
              : 1.0f;
    paths->eta_scale *= eta_gain;
    paths->throughput =
        pick(is_active, scale(mul(paths->throughput, bounce.next.weight), 1.0f / chance),
             paths->throughput);
    return is_active & (sampler_number(&paths->sampler, set + 2) < chance) &
           (peak(paths->throughput) > 0.0f);
}
