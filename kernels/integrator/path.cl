// Light paths from the camera: their state, and how they start and end.

enum {
    PATH_SEES_BACKDROP = 1, // it has only gone through glass
    PATH_WANTS_AOVS = 2,    // it has met only smooth glass and mirrors
    PATH_IS_ON_FLOOR = 4,
    PATH_HAS_GATHERED = 8,  // photons, at its last rough bounce
    PATH_IS_CAUSTIC = 16,   // it has since gone a way that those may have come
    PATH_IS_COPY = 32,      // of one that has been at its next hit already
    PATH_IS_DISPERSED = 64, // it sees only its own hue
    PATH_HUE_SHIFT = 16,    // the rest of the state is that hue
};

// A segment that is to be followed again, by copies that bounce otherwise from its end.
typedef struct {
    Rays rays;
    Vec throughput;
    Uints bounces, state;
    Real eta_scale;
    Media media;
    Uints copies;
} Fork;

typedef struct {
    Uints job;
    Rays rays;
    Sampler sampler;
    Vec throughput;
    Real alpha;
    Uints state, bounces;
    Real density;        // of the ray's direction; 0 where no light was sampled in its place
    Vec receiver_normal; // where it was
    Real eta_scale;      // undoes refraction's scaling of the throughput, for Russian roulette
    Media media;
#if HAS_GLASS
    Real run; // from there to the ray's origin, through thin glass
#endif
#if HAS_GUIDING
    Real importance; // 1 over about its pixel's value; 0 until that is known
    Fork fork;
#endif
    // The staged form keeps the rest in the path's sample, not in its queue.
    Vec radiance;
#if AOV_COUNT
    Vec aovs[AOV_COUNT];
#endif
} Paths;

// Light that counts as far as its ray gets through.
typedef struct {
    Vec light;
    Real clearing; // what it takes off the sample's alpha
    Real unbent;   // as for walks_transmittance
    Mask is_wanted;
    Real limit;
} Shadows;

INLINE Mask path_is(const Paths *paths, uint flag) {
    return (paths->state & flag) != 0;
}

INLINE void paths_mark(Paths *paths, Mask mask, uint flags) {
    paths->state = mask ? paths->state | flags : paths->state;
}

INLINE void paths_unmark(Paths *paths, Mask mask, uint flags) {
    paths->state = mask ? paths->state & ~flags : paths->state;
}

INLINE Real path_hue(const Paths *paths) {
    return (to_real(as_ints(paths->state >> PATH_HUE_SHIFT)) + 0.5f) * 0x1p-16f;
}

// The hue's colour is kept out of the throughput, so that alpha, the AOVs and roulette do not vary
// with it.
INLINE Vec seen_by_path(const Paths *paths, Vec light) {
    return dispersed_light(light, path_is(paths, PATH_IS_DISPERSED), path_hue(paths));
}

INLINE Real mean_of(Vec color) {
    return (color.x + color.y + color.z) * (1.0f / 3);
}

INLINE void paths_start(const Scene *scene, Paths *paths, Uints pixel, Uints sample, Mask is_new) {
    const Sampler sampler = sampler_start(scene->constants->seed, pixel, sample);
    const Rays rays = camera_sample(scene, pixel, &sampler);
    paths->sampler.seed = is_new ? sampler.seed : paths->sampler.seed;
    paths->sampler.reversed_index = is_new ? sampler.reversed_index : paths->sampler.reversed_index;
    rays_keep(&paths->rays, is_new, &rays);
    paths->throughput = pick(is_new, grey(1.0f), paths->throughput);
    paths->radiance = pick(is_new, grey(0.0f), paths->radiance);
    paths->alpha = is_new ? 1.0f : paths->alpha;
    const Uints hue = IF_RARE(as_uints(to_ints(sampler_number(&sampler, HUE_SET) * 0x1p16f)), 0);
    paths->state =
        is_new ? hue << PATH_HUE_SHIFT | PATH_SEES_BACKDROP | PATH_WANTS_AOVS : paths->state;
    paths->bounces = is_new ? 0 : paths->bounces;
    paths->density = is_new ? 0.0f : paths->density;
    paths->eta_scale = is_new ? 1.0f : paths->eta_scale;
    for (uint i = 0; i < MEDIA; i++)
        paths->media.stack[i] = is_new ? NO_MEDIUM : paths->media.stack[i];
#if HAS_GUIDING
    paths->importance = is_new ? 0.0f : paths->importance;
    paths->fork.copies = is_new ? 0 : paths->fork.copies;
#endif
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

INLINE global GuideRecord *path_record(const Scene *scene, const Paths *paths, uint path) {
    return scene->guide_records + PATH(paths->job, path) * GUIDE_RECORDS +
           PATH(paths->bounces, path);
}

// For shadow rays that have been walked.
INLINE void gather_shadow(const Scene *scene, Paths *paths, const Shadows *shadows,
                          const Walks *walks) {
    const Vec passed = walks_transmittance(scene, walks, shadows->unbent);
    gather_light(scene, paths, mul(shadows->light, passed),
                 shadows->is_wanted & (walks->hit.slot == NO_SLOT));
    FOR_EACH_PATH (path, is_training(scene) ? path_bits(shadows->is_wanted & (peak(passed) > 0.0f) &
                                                        (paths->bounces < GUIDE_RECORDS))
                                            : 0)
        path_record(scene, paths, path)->place |= RECORD_IS_LIT;
    if (HAS_MESHES)
        paths->alpha -=
            shadows->is_wanted ? shadows->clearing * lesser(mean_of(passed), 1.0f) : 0.0f;
}

// For a light that may have been sampled in the ray's place, or that photons may have left.
INLINE Vec weighted_by_path(const Scene *scene, const Paths *paths, Emission emission) {
    Real weight = paths->density > 0.0f ? power_heuristic(paths->density, emission.density) : 1.0f;
    if (has_photons(scene))
        weight *=
            path_is(paths, PATH_IS_CAUSTIC) ? 1.0f - photon_share(scene, emission.radiance) : 1.0f;
    return scale(emission.radiance, weight);
}

INLINE Vec sky_radiance(const Scene *scene, const Paths *paths, Mask escapes) {
    const PackedSky *sky = &scene->constants->sky;
    const Vec direction = paths->rays.direction;
    Vec radiance = gradient_radiance(sky, direction);
    if (!HAS_FAR_LIGHTS)
        return radiance;
    const Mask sees_map = sky->hides_map ? escapes & !path_is(paths, PATH_SEES_BACKDROP) : escapes;
    if (sky->width > 0 && ANY(sees_map))
        radiance =
            pick(sees_map, weighted_by_path(scene, paths, map_emission(scene, direction, sees_map)),
                 radiance);
    for (uint i = 0; i < scene->constants->sun_count; i++) {
        const PackedSun sun = scene->suns[i];
        radiance =
            pick(sun_covers(&sun, direction),
                 add(radiance, weighted_by_path(scene, paths, sun_emission(&sun))), radiance);
    }
    return radiance;
}

// `shown` is the backdrop's light. Returns the paths that need a shadow ray from the floor, which
// they then hold.
INLINE Mask land_on_floor(const Scene *scene, Paths *paths, Mask sees_backdrop, Vec *shown) {
    Vec points;
    Mask lands = sees_backdrop & floor_points(scene, &paths->rays, &points);
    if (!ANY(lands))
        return lands;
    paths_mark(paths, lands, PATH_IS_ON_FLOOR);
    const Uints sample = reverse_bits(paths->sampler.reversed_index) >> 16;
    Mask is_baked = scene->constants->lattice.spacing
                        ? lands & (paths->bounces == 0) & (sample < FLOOR_BAKED_SAMPLES)
                        : 0;
    if (ANY(is_baked)) {
        const Vec passed = baked_floor_light(scene, &paths->rays, sample, is_baked);
        is_baked &= passed.x >= 0.0f;
        *shown = pick(is_baked, mul(*shown, passed), *shown);
        paths->alpha =
            is_baked ? 1.0f - (1.0f - paths->alpha) * lesser(mean_of(passed), 1.0f) : paths->alpha;
        lands &= !is_baked;
    }
    if (ANY(lands)) {
        const Ints index = to_ints(sampler_number(&paths->sampler, 1) * FLOOR_DIRECTIONS);
        const Rays rays = floor_rays(scene, points, as_uints(index), paths->rays.time);
        rays_keep(&paths->rays, lands, &rays);
    }
    return lands;
}

// For paths on the floor. Their samples are as in its shadow, until the rays get through.
INLINE void floor_shadows(Paths *paths, Mask is_on_floor, Rays *shadow_rays, Shadows *shadows) {
    rays_keep(shadow_rays, is_on_floor, &paths->rays);
    shadows->light = pick(is_on_floor, paths->throughput, shadows->light);
    shadows->clearing = is_on_floor ? 1.0f - paths->alpha : 0.0f;
    shadows->is_wanted |= is_on_floor;
    shadows->limit = is_on_floor ? FAR_AWAY : shadows->limit;
    paths->alpha = is_on_floor ? 1.0f : paths->alpha;
}

// Deals with the rays that hit nothing. Returns those that land on the floor, which then hold its
// light in their throughput.
NOINLINE Mask paths_leave_scene(const Scene *scene, Paths *paths, Mask escapes) {
    if (!ANY(escapes))
        return escapes;
    const Mask sees_backdrop = escapes & path_is(paths, PATH_SEES_BACKDROP);
    Vec shown = paths->throughput;
    const Vec radiance = sky_radiance(scene, paths, escapes);
    if (scene->constants->sky.is_transparent) {
        // Alpha has no colour, so what glass passes of only some colours is of the page.
        const Real clear = lesser(-peak(negate(shown)), 1.0f);
        paths->alpha = sees_backdrop ? 1.0f - clear : paths->alpha;
        shown = pick(sees_backdrop,
                     mul(sub(shown, grey(-peak(negate(shown)))), vec_of(scene->constants->page)),
                     mul(shown, radiance));
    } else {
        shown = mul(shown, radiance);
    }
    shown = seen_by_path(paths, shown);
    const Mask lands = HAS_MESHES ? land_on_floor(scene, paths, sees_backdrop, &shown) : 0;
    paths->throughput = pick(lands, shown, paths->throughput);
    gather_light(scene, paths, shown, escapes & !lands);
    return lands;
}

INLINE global float4 *path_sample(const Paths *paths, uint path, global float4 *samples) {
    return samples + PATH(paths->job, path) * SAMPLE_ROWS;
}

INLINE void sample_store(const Paths *paths, uint path, global float4 *samples, bool with_aovs) {
    global float4 *rows = path_sample(paths, path, samples);
    const uint ending =
        4 * PATH(paths->bounces, path) + (PATH(paths->state, path) & PATH_IS_ON_FLOOR ? 2 : 0);
    rows[0] = (float4)(path_vec(&paths->radiance, path), PATH(paths->alpha, path) + ending);
#if AOV_COUNT
    for (int aov = 0; with_aovs && aov < AOV_COUNT; aov++)
        rows[1 + aov] = (float4)(path_vec(&paths->aovs[aov], path), 0.0f);
#endif
}
