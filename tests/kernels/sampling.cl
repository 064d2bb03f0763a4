// Appended to the library's kernels by test_sampling.c. A job draws some directions, or sums the
// density over one row of points in one cell of the sphere.

typedef struct {
    float4 vector; // the outgoing direction, or the receiver's place
    uint material; // NO_SLOT tests the lights
    uint is_front;
    uint draws;
    uint columns, rows, points; // cells around and down, and points along a cell's side
} Question;

INLINE Real independent(Uints index, uint dimension) {
    return unit_real(hash(hash(index) + dimension * 0x9E3779B9U));
}

// Each light that the rays meet, as a path would see it.
INLINE Real lights_density(const Scene *scene, const Receivers *receivers, Vec direction) {
    const Mask all = mask_of(ALL_PATHS);
    const Rays rays = {receivers->point, direction, receivers->time, 0.0f};
    Real density = 0.0f;
    if (has_near_lights(scene)) {
        Walks walks[BUNDLE_COUNT];
        walks[0].rays = rays;
        walks_start(scene, walks, FAR_AWAY, false);
        walks_run(scene, walks, ALL_PATHS, false);
        const Closest hits = walks[0].hit;
        density +=
            greater(0.0f, hit_light_density(scene, receivers, scale(direction, hits.distance),
                                            hits.group, hits.slot, hits.slot != NO_SLOT));
    }
    if (scene->constants->sky.width)
        density += map_emission(scene, direction, all).density;
    for (uint i = 0; i < scene->constants->sun_count; i++) {
        const PackedSun sun = scene->suns[i];
        density += sun_covers(&sun, direction) ? sun_emission(&sun).density : 0.0f;
    }
    return density;
}

kernel void answer(const Batch batch, global Counters *counters, global const Question *question,
                   global float4 *answers, SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    if (batch.count == 0)
        return;
    const Question q = *question;
    const Mask all = mask_of(ALL_PATHS);
    const bool tests_lights = q.material == NO_SLOT;
    const Receivers receivers = {vec_of(q.vector), grey(0.0f), 0.5f};
    const Material material = material_load(&scene, tests_lights ? 0 : q.material);
    const Bsdf bsdf = material_bsdf(&scene, &material, vec_of(q.vector), vec(0.0f, 0.0f, 1.0f),
                                    q.is_front ? all : !all);
    Uints paths;
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(paths, path) = path;
    Claim claim = claim_start();
    while (claim_refill(&batch, counters, &claim)) {
        const uint job = claim.next++;
        const uint first = (batch.first + job) * q.points;
        const bool draws = first < q.draws;
        const uint row = batch.first + job - q.draws / q.points, cell = row / q.points;
        float sum = 0.0f;
        for (uint i = 0; i < q.points; i += PATH_WIDTH) {
            const Vec2 u = {independent(first + i + paths, 0), independent(first + i + paths, 1)};
            const Real choice = independent(first + i + paths, 2);
            const Vec2 place = {
                (cell / q.columns + (row % q.points + u.x) / q.points) / q.rows,
                (cell % q.columns + (to_real(as_ints(i + paths)) + u.y) / q.points) / q.columns};
            Vec direction = cap_point(2.0f, place);
            Real density;
            if (draws && tests_lights) {
                const LightSample sample = light_sample(&scene, &receivers, choice, u, all);
                direction = sample.direction;
                density = sample.emission.density;
            } else if (draws) {
                const BsdfSample sample = bsdf_sample(&bsdf, choice, u, 0, direction, all);
                direction = sample.direction;
                density = sample.density;
            } else {
                density = tests_lights ? lights_density(&scene, &receivers, direction)
                                       : bsdf_evaluate(&bsdf, direction, all).density;
            }
            for (uint path = 0; path < PATH_WIDTH; path++) {
                sum += PATH(density, path);
                if (draws)
                    answers[first + i + path] =
                        (float4)(path_vec(&direction, path), PATH(density, path));
            }
        }
        if (!draws)
            answers[q.draws + row] = sum;
    }
}
