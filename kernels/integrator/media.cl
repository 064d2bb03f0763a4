// The solids that a ray is inside, by their materials. The one that it entered last counts, so a
// liquid may reach into the wall of its glass, or end on it.

#define NO_MEDIUM 0xFFFFFFFFU
#define MEDIA MEDIUM_COUNT(HAS_NESTING)

typedef struct {
    Uints stack[MEDIA]; // the last first
} Media;

INLINE void media_keep(Media *media, Mask mask, const Media *others) {
#pragma unroll
    for (uint i = 0; i < MEDIA; i++)
        media->stack[i] = mask ? others->stack[i] : media->stack[i];
}

INLINE void media_enter(Media *media, Mask mask, Uints medium) {
    mask &= media->stack[0] != medium;
#pragma unroll
    for (uint i = MEDIA - 1; i > 0; i--)
        media->stack[i] = mask ? media->stack[i - 1] : media->stack[i];
    media->stack[0] = mask ? medium : media->stack[0];
}

INLINE void media_leave(Media *media, Mask mask, Uints medium) {
    Mask moves_up = 0;
#pragma unroll
    for (uint i = 0; i < MEDIA; i++) {
        moves_up |= mask & (media->stack[i] == medium);
        media->stack[i] =
            moves_up ? (i + 1 < MEDIA ? media->stack[min(i + 1, MEDIA - 1)] : (Uints)NO_MEDIUM)
                     : media->stack[i];
    }
}

// With one kind of solid, only its absorption needs remembering.
INLINE Mask is_medium(const Material *material) {
    return HAS_PBR || HAS_NESTING
               ? has_flag(material, HAS_NESTING ? MATERIAL_IS_SOLID : MATERIAL_ABSORBS)
               : 0;
}

// Gives a solid's surface the ratio of the indices on its two sides.
INLINE void media_meet(const Scene *scene, Media *media, const Surface *surface, Real hue,
                       Material *material) {
    if (HAS_RARE_LOBES)
        material->ior = disperses(material)
                            ? dispersed_ior(material->ior, rare_lobes(material).dispersion, hue)
                            : material->ior;
    const Mask is_solid = is_medium(material);
    if (!ANY(is_solid))
        return;
    material->medium = LOAD_UINTS(scene->materials, surface->material, medium);
    Mask is_buried = 0;
#pragma unroll
    for (uint i = 1; i < MEDIA; i++)
        is_buried |= is_solid & !surface->is_front & (media->stack[i] == material->medium) &
                     (media->stack[0] != material->medium);
    // A back face tells what the ray was inside, even if the path began there.
    media_enter(media, is_solid & !surface->is_front & !is_buried, material->medium);
    if (!HAS_NESTING)
        return;
    const Uints outer =
        media->stack[0] == material->medium ? media->stack[MEDIA > 1] : media->stack[0];
    const Mask is_nested = is_solid & (outer != NO_MEDIUM);
    Real outer_ior = LOAD_REAL(scene->materials, is_nested ? outer : 0, ior);
#if HAS_RARE_LOBES
    outer_ior = dispersed_ior(outer_ior,
                              LOAD_REAL(scene->materials, is_nested ? outer : 0, dispersion), hue);
    material->rare.iridescence = is_buried ? 0.0f : material->rare.iridescence;
    material->rare.anisotropy = is_buried ? 0.0f : material->rare.anisotropy;
#endif
    const Real ratio = material->ior / outer_ior;
    material->ior = is_buried ? 1.0f : is_nested ? ratio : material->ior;
    // Between equal indices no facet bends a ray, and within another solid there is no surface.
    material->roughness =
        is_nested & (absolute(material->ior - 1.0f) < 1e-3f) ? 0.0f : material->roughness;
    material->color = pick(is_buried, grey(1.0f), material->color);
    material->transmission = is_buried ? 1.0f : material->transmission;
    material->metallic = is_buried ? 0.0f : material->metallic;
    material->clearcoat = is_buried ? 0.0f : material->clearcoat;
}

// Those of a ray that leaves the surface.
INLINE Media media_beyond(Media media, const Surface *surface, const Material *material,
                          Mask stays_above) {
    const Mask crosses = is_medium(material) & !stays_above;
    media_leave(&media, crosses & !surface->is_front, material->medium);
    media_enter(&media, crosses & surface->is_front, material->medium);
    return media;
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

// The ray that leaves a surface. One that enters a solid from within another starts just before it,
// so that it still meets the other's back if the two coincide.
INLINE Rays leaving_rays(const Scene *scene, const Media *media, const Surface *surface,
                         const Material *material, Vec direction, Mask stays_above) {
    const Mask steps_back = HAS_NESTING && scene->constants->alpha_test & TEST_PATH_RAYS
                                ? is_medium(material) & surface->is_front & !stays_above &
                                      (media->stack[0] != NO_MEDIUM) & (surface->lift > 0.0f)
                                : 0;
    const Rays rays = {surface_exit(surface, stays_above | steps_back), direction,
                       .start = steps_back ? 4.0f * surface->lift /
                                                 absolute(vec_dot(direction, surface->normal))
                                           : 0.0f};
    return rays;
}
