// Entry points that report hits and shade nothing. Each job is one ray.

#if defined(ENTRY_PIXEL_HITS) || defined(ENTRY_RAY_HITS)

#ifdef ENTRY_PIXEL_HITS
typedef uint RaySource;

// One ray through the centres of the pixel and the lens at shutter open, for the passes.
INLINE Real load_rays(const Scene *scene, global const uint *pixels, Uints jobs, Rays *rays) {
    Uints pixel;
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(pixel, path) = pixels[PATH(jobs, path)];
    const Vec2 middle = {0.5f, 0.5f}, lens = {0.0f, 0.0f};
    *rays = camera_rays(&scene->constants->camera, pixel, middle, lens);
    return FAR_AWAY;
}
#else
typedef PackedRay RaySource;

// Returns their limits.
INLINE Real load_rays(const Scene *scene, global const PackedRay *given, Uints jobs, Rays *rays) {
    const Vec4 origin = GATHER_FIELD(given, jobs, origin);
    const Vec4 direction = GATHER_FIELD(given, jobs, direction);
    const Rays loaded = {origin.xyz, direction.xyz, origin.w, 0.0f, 0};
    *rays = loaded;
    return direction.w;
}
#endif

INLINE PackedHit hit_report(const Scene *scene, const Walks *walks, uint path, bool stops_at_any) {
    const uint slot = PATH(walks->hit.slot, path), is_hit = -(uint)(slot != NO_SLOT);
    const float distance = PATH(walks->hit.distance, path) - PATH(walks->rays.start, path);
    PackedHit report = {as_float(as_uint(distance) & is_hit),
                        scene_object(scene, slot & is_hit, PATH(walks->hit.instance, path)).id &
                            is_hit};
    if (stops_at_any) {
        report.distance = 0.0f;
        report.id = is_hit & 1;
    }
#if COUNT_VISITS
    report.nodes = PATH(walks->nodes, path);
    report.leaves = PATH(walks->leaves, path);
#endif
    return report;
}

kernel void trace_rays(const Batch batch, global Counters *counters,
                       global const RaySource *restrict source, global PackedHit *restrict hits,
                       SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = {0, 0};
    for (;;) {
        Walks bundles[BUNDLE_COUNT];
        Uints jobs[BUNDLE_COUNT];
        RaySet rays = 0;
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            jobs[bundle] = 0;
            rays |=
                bundle_rays(jobs_take(&batch, counters, &claim, ALL_PATHS, &jobs[bundle]), bundle);
            if (!rays)
                return;
            jobs[bundle] += batch.first;
#if COUNT_VISITS
            bundles[bundle].nodes = bundles[bundle].leaves = 0;
#endif
            walks_start(&scene, &bundles[bundle],
                        load_rays(&scene, source, jobs[bundle], &bundles[bundle].rays));
        }
        walks_run(&scene, bundles,
                  batch.stops_at_any ? rays : rays & ~walk_packets(&scene, bundles, rays),
                  batch.stops_at_any);
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            FOR_EACH_PATH (path, bundle_bits(rays, bundle))
                hits[PATH(jobs[bundle], path)] =
                    hit_report(&scene, &bundles[bundle], path, batch.stops_at_any);
        }
    }
}

#endif
