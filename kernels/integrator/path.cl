// Light paths from the camera, as a state that one function advances by a segment.

#define NO_MEDIUM 0xFFFFFFFFU
// Paths dimmer than this may be ended, from the second bounce on. It gave the least noise a second.
#define ROULETTE_BELOW (1.0f / 6)

typedef struct {
    Uints job;
    Rays rays;
    Sampler sampler;
    Vec throughput;
    Real alpha;
    Mask is_catcher_ray; // it left the floor, to find whether that lies in shadow
    Uints bounces;
    Real density;        // of the ray's direction; 0 where no light was sampled in its place
    Vec receiver_normal; // at the ray's origin
    Real eta_scale;      // undoes refraction's scaling of the throughput, for Russian roulette
    Uints medium;        // the material that the ray is inside
    // The staged form keeps the rest in the path's sample, not in its queue.
    Vec radiance;
#if AOV_COUNT
    Vec aovs[AOV_COUNT]; // of the first surface
#endif
} Paths;

// A sampled light, which counts if nothing is in the way.
typedef struct {
    Vec light;
    Mask is_wanted;
    Real limit;
} Shadows;

INLINE void paths_start(const Scene *scene, Paths *paths, Uints pixel, Uints sample, Mask is_new) {
    const Sampler sampler = sampler_start(scene->constants->seed, pixel, sample);
    const Rays rays = camera_sample(scene, pixel, &sampler);
    paths->sampler.seed = is_new ? sampler.seed : paths->sampler.seed;
    paths->sampler.reversed_index = is_new ? sampler.reversed_index : paths->sampler.reversed_index;
    rays_keep(&paths->rays, is_new, &rays);
    paths->throughput = pick(is_new, grey(1.0f), paths->throughput);
    paths->radiance = pick(is_new, grey(0.0f), paths->radiance);
    paths->alpha = is_new ? 1.0f : paths->alpha;
    paths->is_catcher_ray &= !is_new;
    paths->bounces = is_new ? 0 : paths->bounces;
    paths->density = is_new ? 0.0f : paths->density;
    paths->eta_scale = is_new ? 1.0f : paths->eta_scale;
    paths->medium = is_new ? NO_MEDIUM : paths->medium;
#if AOV_COUNT
    for (int aov = 0; aov < AOV_COUNT; aov++)
        paths->aovs[aov] = pick(is_new, grey(0.0f), paths->aovs[aov]);
#endif
}

// Adds light that has been scattered `paths->bounces` times, and is weighted for that already.
INLINE void gather_light(const Scene *scene, Paths *paths, Vec light, Mask mask) {
    const float clamp = scene->constants->clamp;
    const Real kept = (peak(light) > clamp) & (paths->bounces > 1) ? clamp / peak(light) : 1.0f;
    paths->radiance = pick(mask, along(paths->radiance, light, kept), paths->radiance);
}

INLINE Vec weighted_by_path(const Paths *paths, Emission emission) {
    return scale(emission.radiance,
                 paths->density > 0.0f ? power_heuristic(paths->density, emission.density) : 1.0f);
}

INLINE void gather_sky(const Scene *scene, Paths *paths, Mask escapes) {
    const PackedSky *sky = &scene->constants->sky;
    const Vec direction = paths->rays.direction;
    Vec radiance = gradient_radiance(sky, direction);
    if (HAS_FAR_LIGHTS) {
        const Mask sees_map = sky->hides_map ? escapes & (paths->bounces > 0) : escapes;
        if (sky->width > 0 && ANY(sees_map))
            radiance =
                pick(sees_map, weighted_by_path(paths, map_emission(scene, direction, sees_map)),
                     radiance);
        for (uint i = 0; i < scene->constants->sun_count; i++) {
            const PackedSun sun = scene->suns[i];
            radiance = pick(sun_covers(&sun, direction),
                            add(radiance, weighted_by_path(paths, sun_emission(&sun))), radiance);
        }
    }
    const Mask is_clear = sky->is_transparent ? escapes & (paths->bounces == 0) : 0;
    paths->alpha = is_clear ? 0.0f : paths->alpha;
    gather_light(scene, paths, mul(paths->throughput, radiance), escapes & !is_clear);
}

// The floor is a shadow catcher: it shows nothing else. A camera ray that has gathered the sky
// beyond it goes on from it toward a light, and turns black if that is hidden. Returns which paths
// do so.
INLINE Mask start_catcher_rays(const Scene *scene, Rays *rays, const Sampler *sampler,
                               Mask escapes) {
    const float4 floor = scene->constants->floor;
    const Real slope = vec_dot(vec_of(floor), rays->direction);
    const Real distance = (floor.w - vec_dot(vec_of(floor), rays->origin)) / slope;
    const Mask lands = escapes & (slope < 0.0f) & (distance > rays->start) & (distance < FAR_AWAY);
    if (!ANY(lands))
        return lands;
    const Ints index = to_ints(sampler_number(sampler, 1) * FLOOR_DIRECTIONS);
    const Vec toward =
        from_sky(&scene->constants->sky, gather(scene->floor_directions, as_uints(index)).xyz);
    const Rays catchers = {along(rays->origin, rays->direction, distance), toward, rays->time, 0.0f,
                           rays->salt & ~(SALT_FROM_CAMERA | SALT_OF_SHADOW)};
    rays_keep(rays, lands, &catchers);
    return lands;
}

INLINE void gather_emission(const Scene *scene, Paths *paths, const Surface *surface, Vec radiance,
                            Mask emits) {
    Emission emission = {radiance, 0.0f};
    const Mask was_sampled = emits & (paths->density > 0.0f);
    if (HAS_NEAR_LIGHTS && ANY(was_sampled)) {
        const Receivers receivers = {paths->rays.origin, paths->receiver_normal, paths->rays.time};
        emission.density =
            hit_light_density(scene, &receivers, scale(paths->rays.direction, surface->distance),
                              surface->group, surface->slot, was_sampled);
    }
    gather_light(scene, paths, mul(paths->throughput, weighted_by_path(paths, emission)), emits);
}

// Beer's law.
INLINE Vec attenuated(const Scene *scene, Vec light, Uints medium, Real distance) {
    const Mask is_inside = medium != NO_MEDIUM;
    if (!HAS_PBR || !ANY(is_inside))
        return light;
    const Vec depth = scale(LOAD_VEC4(scene->materials, is_inside ? medium : 0, absorption).xyz,
                            -M_LOG2E_F * distance);
    return pick(is_inside, mul(light, vec(exp2(depth.x), exp2(depth.y), exp2(depth.z))), light);
}

// The medium that a ray enters when it leaves the surface.
INLINE Uints next_medium(const Paths *paths, const Surface *surface, const Material *material,
                         Mask stays_above) {
    if (!HAS_PBR)
        return NO_MEDIUM;
    const Uints beyond =
        surface->is_front & has_flag(material, MATERIAL_ABSORBS) ? surface->material : NO_MEDIUM;
    return has_flag(material, MATERIAL_IS_SOLID) & !stays_above ? beyond : paths->medium;
}

// Ends dim paths at random, and makes up for it in those that go on.
INLINE Mask survive_roulette(Paths *paths, Real u) {
    const Real brightness = peak(paths->throughput) * paths->eta_scale;
    const Real chance =
        paths->bounces < 2 ? 1.0f : lesser(brightness * (1.0f / ROULETTE_BELOW), 1.0f);
    paths->throughput = scale(paths->throughput, 1.0f / chance);
    return (u < chance) & (brightness > 0.0f);
}

// Where the paths have met surfaces.
typedef struct {
    Surface surface;
    Material material;
} Vertices;

// For the paths that paths_meet_surface has returned. Returns which go on. The others keep only
// what goes into their samples.
INLINE Mask paths_bounce(const Scene *scene, Paths *paths, const Vertices *vertices, Mask is_active,
                         Rays *shadow_rays, Shadows *shadows) {
    const Surface *surface = &vertices->surface;
    const Material *material = &vertices->material;
    const Uints set = 3 * paths->bounces;
    const Bounce bounce =
        scatter(scene, &paths->rays, surface, material, &paths->sampler, set, is_active);
    if (HAS_LIGHTS) {
        const Mask is_far = bounce.is_far, is_above = bounce.light_is_above;
        const Vec origin = surface_exit(surface, is_above);
        const Rays rays = {origin, pick(is_far, bounce.aim, sub(bounce.aim, origin)),
                           paths->rays.time, 0.0f, SALT_OF_SHADOW};
        *shadow_rays = rays;
        shadows->light = mul(paths->throughput, bounce.direct);
        shadows->is_wanted = is_active & (peak(shadows->light) > 0.0f);
        shadows->limit = is_far ? FAR_AWAY : 1.0f;
        if (HAS_NEAR_LIGHTS)
            shadows->light =
                attenuated(scene, shadows->light,
                           is_far ? NO_MEDIUM : next_medium(paths, surface, material, is_above),
                           sqrt(vec_dot(rays.direction, rays.direction)));
    }

    const Mask stays_above = vec_dot(bounce.next.direction, surface->shading_normal) > 0.0f;
    paths->medium = next_medium(paths, surface, material, stays_above);
    paths->eta_scale = stays_above ? paths->eta_scale : paths->eta_scale * square(bounce.eta);
    paths->throughput = mul(paths->throughput, bounce.next.weight);
    paths->density = HAS_LIGHTS ? bounce.next.density : 0.0f;
    paths->receiver_normal = pick(bounce.passes_light, grey(0.0f), surface->shading_normal);
    const Rays next = {surface_exit(surface, stays_above), bounce.next.direction, paths->rays.time,
                       0.0f, sampler_bits(&paths->sampler, set + 1) << SALT_SHIFT};
    rays_keep(&paths->rays, is_active, &next);
    return is_active & survive_roulette(paths, sampler_number(&paths->sampler, set + 2));
}

// Gathers the light of the surfaces that were hit. Returns the paths that bounce off them.
INLINE Mask paths_meet_surface(const Scene *scene, Paths *paths, const Closest *closest,
                               Mask is_active, Vertices *vertices) {
    Surface surface = surface_at(scene, &paths->rays, closest, is_active);
    const Material material = surface_material(scene, negate(paths->rays.direction), &surface);
    // Smooth normals can trap a ray in glass for ever, which would darken its rim.
    if (HAS_MESHES)
        surface.shading_normal = pick(paths->bounces < 16, surface.shading_normal, surface.normal);
#if AOV_COUNT
    const Vec aovs[] = {[AOV_NORMAL] = surface.shading_normal, [AOV_ALBEDO] = material.color};
    for (int aov = 0; aov < AOV_COUNT; aov++)
        paths->aovs[aov] = pick(is_active & (paths->bounces == 0), aovs[aov], paths->aovs[aov]);
#endif
    // A back face tells what the ray was inside, even if the path began there.
    if (HAS_PBR)
        paths->medium = !surface.is_front & has_flag(&material, MATERIAL_ABSORBS) ? surface.material
                                                                                  : paths->medium;
    paths->throughput = attenuated(scene, paths->throughput, paths->medium, surface.distance);
    const Mask emits = is_active & has_flag(&material, MATERIAL_EMITS) &
                       (surface.is_front | has_flag(&material, MATERIAL_EMITS_BOTH_WAYS));
    if (ANY(emits))
        gather_emission(scene, paths, &surface, material.emission, emits);
    is_active &= (material.kind != BSDF_NONE) & (paths->bounces + 1 < scene->constants->max_depth);
    paths->bounces = is_active ? paths->bounces + 1 : paths->bounces;
    vertices->surface = surface;
    vertices->material = material;
    return is_active;
}

// Deals with the rays that hit nothing, and those of the shadow catcher. Returns the paths that
// have a surface to shade, or that go on from the catcher.
INLINE Mask paths_leave_scene(const Scene *scene, Paths *paths, Mask has_hit, Mask is_active) {
    if (HAS_MESHES) {
        const Mask is_shaded = is_active & paths->is_catcher_ray & has_hit;
        paths->radiance = pick(is_shaded, grey(0.0f), paths->radiance);
        paths->alpha = is_shaded ? FLOOR_SHADOW_ALPHA : paths->alpha;
        is_active &= !paths->is_catcher_ray;
    }
    const Mask escapes = is_active & !has_hit;
    if (ANY(escapes))
        gather_sky(scene, paths, escapes);
    if (HAS_MESHES)
        paths->is_catcher_ray = start_catcher_rays(scene, &paths->rays, &paths->sampler,
                                                   escapes & (paths->bounces == 0));
    return (is_active & has_hit) | paths->is_catcher_ray;
}

INLINE global float4 *path_sample(const Paths *paths, uint path, global float4 *samples) {
    return samples + PATH(paths->job, path) * SAMPLE_ROWS;
}

INLINE void sample_store(const Paths *paths, uint path, global float4 *samples, bool with_aovs) {
    global float4 *rows = path_sample(paths, path, samples);
    rows[0] = (float4)(path_vec(&paths->radiance, path),
                       PATH(paths->alpha, path) + 2 * PATH(paths->bounces, path));
#if AOV_COUNT
    for (int aov = 0; with_aovs && aov < AOV_COUNT; aov++)
        rows[1 + aov] = (float4)(path_vec(&paths->aovs[aov], path), 0.0f);
#endif
}
