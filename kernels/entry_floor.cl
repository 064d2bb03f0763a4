// Fills the lattice of integrator/floor.cl. Each job is one point of one layer.

#if HAS_MESHES && (defined(ENTRY_RENDER) || defined(ENTRY_STAGED))

typedef struct {
    Uints job, layer, seed;
    Vec point, sum;
} LatticePoints;

// Returns those that lie on the floor.
INLINE Mask lattice_points_start(const Scene *scene, LatticePoints *points) {
    const FloorLattice *lattice = &scene->constants->lattice;
    const Uints row = points->job / lattice->columns;
    const Uints x = (points->job - row * lattice->columns + lattice->left) * lattice->spacing;
    const Uints y = (row % lattice->rows + lattice->top) * lattice->spacing;
    const Vec2 place = {to_real(as_ints(x)), to_real(as_ints(y))}, lens = {0.0f, 0.0f};
    const Rays rays = camera_rays(&scene->constants->camera, 0, place, lens);
    points->layer = row / lattice->rows;
    points->seed = hash(hash(x ^ scene->constants->seed) + y);
    points->sum = grey(0.0f);
    return floor_points(scene, &rays, &points->point);
}

// Each ray has a stretch of the directions, which the layers share out among them.
INLINE Uints lattice_direction(const LatticePoints *points, uint ray) {
    enum { STRETCH = FLOOR_DIRECTIONS / FLOOR_RAYS };
    const Uints bits = scramble(reverse_bits(points->layer) >> 16, hash(points->seed + ray));
    return ray * STRETCH + (bits & 0xFFFF) / (0x10000 / STRETCH);
}

NOINLINE void bake_claimed_points(Claim claim, const Batch batch, global Counters *counters,
                                  global uint *restrict shadow, SCENE_PARAMETERS) {
    const Scene scene = SCENE_FROM_PARAMETERS;
    while (claim_refill(&batch, counters, &claim)) {
        LatticePoints bundles[BUNDLE_COUNT];
        Walks walks[BUNDLE_COUNT];
        RaySet taken = 0, lands = 0;
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            Uints jobs = 0;
            taken |= bundle_rays(jobs_take(&batch, counters, &claim, ALL_PATHS, &jobs), bundle);
            bundles[bundle].job = batch.first + jobs;
            lands |= bundle_rays(lattice_points_start(&scene, &bundles[bundle]), bundle) & taken;
        }
        for (uint ray = 0; lands && ray < FLOOR_RAYS; ray++) {
            for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
                walks[bundle].rays = floor_rays(&scene, bundles[bundle].point,
                                                lattice_direction(&bundles[bundle], ray), 0.5f);
                walks_start(&scene, &walks[bundle], FAR_AWAY, true);
            }
            walks_run(&scene, walks, lands, true);
            for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++)
                bundles[bundle].sum =
                    add(bundles[bundle].sum, walks_transmittance(&scene, &walks[bundle], 0.0f));
        }
        tally_add(&counters->rays, FLOOR_RAYS * (uint)popcount(lands));
        for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
            const Vec mean = pick(mask_of(bundle_bits(lands, bundle)),
                                  scale(bundles[bundle].sum, 1.0f / FLOOR_RAYS), grey(1.0f));
            const Vec steps = along(grey(0.5f), at_most(mean, 1.0f), 1023.0f);
            const Ints bits = to_ints(steps.x) | to_ints(steps.y) << 10 | to_ints(steps.z) << 20;
            FOR_EACH_PATH (path, bundle_bits(taken, bundle))
                shadow[PATH(bundles[bundle].job, path)] = PATH(bits, path);
        }
    }
}

kernel void bake_floor(const Batch batch, global Counters *counters, global const uint *unused,
                       global uint *restrict shadow, SCENE_PARAMETERS) {
    bake_claimed_points(claim_start(), batch, counters, shadow, SCENE_ARGUMENTS);
}

#endif
