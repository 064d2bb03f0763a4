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
    return ray_limit(scene, rays);
}
#else
typedef PackedRay RaySource;

// Returns their limits.
INLINE Real load_rays(const Scene *scene, global const PackedRay *given, Uints jobs, Rays *rays) {
    const Vec4 origin = LOAD_VEC4(given, jobs, origin);
    const Vec4 direction = LOAD_VEC4(given, jobs, direction);
    const Rays loaded = {origin.xyz, direction.xyz, origin.w, 0.0f, 0};
    *rays = loaded;
    return direction.w;
}
#endif

INLINE PackedHit hit_report(const Scene *scene, const Walks *walks, uint path, bool stops_at_any) {
    const uint slot = PATH(walks->hit.slot, path);
    PackedHit report = {0.0f, slot != NO_SLOT};
    if (!stops_at_any && report.id) {
        report.distance = PATH(walks->hit.distance, path) - PATH(walks->rays.start, path);
        report.id = scene_slot(scene, PATH(walks->hit.group, path), slot).id;
    }
#if COUNT_VISITS
    report.nodes = PATH(walks->nodes, path);
    report.leaves = PATH(walks->leaves, path);
#endif
    return report;
}

#ifdef REPORTS_SURFACES
typedef PackedSurfaceHit Report;

// In the mesh's own order of corners, or along a quad's edges.
INLINE float2 hit_coordinates(const Scene *scene, uint group, uint slot, float2 w) {
    const uint instance = slot_instance(scene, group, slot);
    if (instance != NO_INSTANCE)
        return scene->instances[instance].flags & INSTANCE_IS_REVERSED
                   ? (float2)(w.x, 1.0f - w.x - w.y)
                   : w;
    if (slot_primitive(scene, group, slot).x != SHAPE_TRIANGLE)
        return 0.0f;
    return scene_slot(scene, group, slot).primitive % 2 ? (float2)(w.x, w.x + w.y)
                                                        : (float2)(w.x + w.y, w.y);
}

INLINE void report_hits(const Scene *scene, const Walks *walks, uint paths, Uints jobs,
                        bool stops_at_any, global Report *reports) {
    const Closest *hit = &walks->hit;
    const Surface surface =
        surface_at(scene, &walks->rays, hit, mask_of(paths) & (hit->slot != NO_SLOT));
    FOR_EACH_PATH (path, paths) {
        Report report = {hit_report(scene, walks, path, stops_at_any)};
        const uint group = PATH(hit->group, path), slot = PATH(hit->slot, path);
        if (slot != NO_SLOT) {
            const uint2 primitive = slot_primitive(scene, group, slot);
            const uint instance = slot_instance(scene, group, slot);
            const float2 place =
                hit_coordinates(scene, group, slot,
                                (float2)(PATH(hit->weights.x, path), PATH(hit->weights.y, path)));
            const bool has_uv =
                instance != NO_INSTANCE && scene->instances[instance].flags & INSTANCE_HAS_UV;
            report.list = primitive.x;
            report.primitive = primitive.y;
            vstore2(place, 0, report.coordinates);
            vstore2(has_uv ? (float2)(PATH(surface.uv.x, path), PATH(surface.uv.y, path)) : place,
                    0, report.uv);
            vstore3(path_vec(&surface.normal, path), 0, report.normal);
        }
        reports[PATH(jobs, path)] = report;
    }
}
#else
typedef PackedHit Report;

INLINE void report_hits(const Scene *scene, const Walks *walks, uint paths, Uints jobs,
                        bool stops_at_any, global Report *reports) {
    // In two loops without a branch, so that the waits for the ids overlap.
    FOR_EACH_PATH (path, paths)
        reports[PATH(jobs, path)] = hit_report(scene, walks, path, true);
    FOR_EACH_PATH (path, stops_at_any ? 0 : paths & path_bits(walks->hit.slot != NO_SLOT))
        reports[PATH(jobs, path)] = hit_report(scene, walks, path, false);
}
#endif

NOINLINE void trace_claimed_rays(Claim claim, const Batch batch, global Counters *counters,
                                 global const RaySource *restrict source,
                                 global Report *restrict hits, SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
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
                        load_rays(&scene, source, jobs[bundle], &bundles[bundle].rays),
                        batch.stops_at_any);
        }
        walks_run(&scene, bundles,
                  batch.stops_at_any ? rays : rays & ~walk_packets(&scene, bundles, rays),
                  batch.stops_at_any);
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++)
            report_hits(&scene, &bundles[bundle], bundle_bits(rays, bundle), jobs[bundle],
                        batch.stops_at_any, hits);
    }
}

kernel void trace_rays(const Batch batch, global Counters *counters,
                       global const RaySource *restrict source, global Report *restrict hits,
                       SCENE_PARAMETERS) {
    trace_claimed_rays(claim_start(), batch, counters, source, hits, SCENE_ARGUMENTS);
}

#endif
