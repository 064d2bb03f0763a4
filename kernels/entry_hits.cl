// Entry points that report closest hits and shade nothing.

INLINE PackedHit hit_report(const Scene *scene, const Ray *ray) {
    const Hit hit = scene_intersect(scene, ray);
    PackedHit report = {0.0f, 0, 0, 0};
    if (hit.slot != NO_SLOT) {
        report.distance = hit.distance - ray->start;
        report.id = scene_object(scene, hit.slot, hit.instance).id;
    }
#if COUNT_VISITS
    report.nodes = hit.nodes;
    report.leaves = hit.leaves;
#endif
    return report;
}

#ifdef ENTRY_PIXEL_HITS
// One ray through the centres of the pixel and the lens at shutter open, for the passes.
kernel void trace_pixel_centers(const Batch batch, global Counters *counters,
                                global const uint *restrict pixels, global PackedHit *restrict hits,
                                SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = {0, 0};
    uint job;
    while (job_take(&batch, counters, &claim, &job)) {
        const Vec2 middle = {0.5f, 0.5f}, lens = {0.0f, 0.0f};
        const Rays rays = camera_rays(&constants.camera, pixels[batch.first + job], middle, lens);
        const Ray ray = path_ray(&rays, 0);
        hits[batch.first + job] = hit_report(&scene, &ray);
    }
}
#endif

#ifdef ENTRY_RAY_HITS
kernel void trace_rays(const Batch batch, global Counters *counters,
                       global const PackedRay *restrict rays, global PackedHit *restrict hits,
                       SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    Claim claim = {0, 0};
    uint job;
    while (job_take(&batch, counters, &claim, &job)) {
        const PackedRay given = rays[batch.first + job];
        const Ray ray = {given.origin.xyz, given.direction.xyz, given.origin.w, 0.0f};
        hits[batch.first + job] = hit_report(&scene, &ray);
    }
}
#endif
