// A work-item holds BUNDLE_COUNT bundles of PATH_WIDTH paths. It shades a bundle at a time, and
// walks the tree with the rays of all of them.

#if PATH_WIDTH == 1 || FEW_SHAPES
#define BUNDLE_COUNT 1
typedef uint RaySet;
#else
#define BUNDLE_COUNT (64 / PATH_WIDTH)
typedef ulong RaySet; // a bit for each
#define FOR_EACH_RAY(ray, rays)                                                                    \
    for (RaySet left = (rays), ray; left && (ray = lowest_ray(left), true); left &= left - 1)

INLINE RaySet lowest_ray(RaySet rays) {
#ifdef CLANG_BUILTINS
    return __builtin_ctzl(rays);
#else
    return 63 - clz(rays & -rays);
#endif
}
#endif

INLINE RaySet bundle_rays(Mask mask, uint bundle) {
    return (RaySet)path_bits(mask) << bundle * PATH_WIDTH;
}

INLINE uint bundle_bits(RaySet rays, uint bundle) {
    return (uint)(rays >> bundle * PATH_WIDTH) & ALL_PATHS;
}
