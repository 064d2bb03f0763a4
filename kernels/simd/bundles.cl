// A work-item holds GROUP_COUNT groups of PATH_WIDTH paths. It shades a group at a time, and walks
// the tree with the rays of all of them.

#if PATH_WIDTH == 1 || FEW_SHAPES
#define GROUP_COUNT 1
typedef uint RaySet;
#else
#define GROUP_COUNT (64 / PATH_WIDTH)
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

INLINE RaySet group_rays(Mask mask, uint group) {
    return (RaySet)path_bits(mask) << group * PATH_WIDTH;
}

INLINE uint group_bits(RaySet rays, uint group) {
    return (uint)(rays >> group * PATH_WIDTH) & ALL_PATHS;
}
