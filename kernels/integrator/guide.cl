// Sends paths where earlier ones found light. Each cell of a hashed grid knows how bright it is,
// and may have a table of directions that did far better than the others. entry_guide.cl learns
// both.

typedef struct {
    Uints cell;
    Real light; // negative where nothing is known
    Real share;
    Uints table;
    Real shadow_chance;
    Mask is_rough; // enough to be guided, and learnt from
} Guide;

INLINE bool is_guiding(const Scene *scene) {
    return HAS_GUIDING && scene->constants->guide.cells_per_unit > 0.0f;
}

INLINE bool is_training(const Scene *scene) {
    return HAS_GUIDING && scene->constants->guide.is_training;
}

// How much of a material's reflection is broad.
INLINE Real broad_share(const Material *material) {
    const Real metallic = HAS_PBR                                 ? material->metallic
                          : has_flag(material, MATERIAL_IS_SOLID) ? 0.0f
                                                                  : 1.0f;
    const Real clear = HAS_PBR ? material->transmission : 1.0f - metallic;
    const Real layered =
        blend(1.0f - clear, within(3.0f * material->roughness - 0.8f, 0.0f, 1.0f), metallic);
    return material->kind == BSDF_DIFFUSE ? 1.0f : layered;
}

INLINE Guide guide_at(const Scene *scene, const Surface *surface, const Material *material) {
    Guide guide = {0, -1.0f, .shadow_chance = 1.0f};
    if (!is_guiding(scene))
        return guide;
    // The odd offset keeps walls at round coordinates off the cells' faces.
    const Vec place = along(grey(4096.37f), sub(surface->point, vec_of(scene->constants->view)),
                            scene->constants->guide.cells_per_unit);
    Real unused;
    const Uints key = as_uints(to_ints(within(place.x, 0.0f, 8192.0f))) * 0x9E3779B1U +
                      as_uints(to_ints(within(place.y, 0.0f, 8192.0f))) * 0x85EBCA77U +
                      as_uints(to_ints(within(place.z, 0.0f, 8192.0f))) * 0xC2B2AE3DU +
                      main_facing(surface->normal, &unused);
    const Real broad = broad_share(material);
    guide.cell = hash(key) % GUIDE_CELLS;
    guide.is_rough = broad > 0.2f;
    guide.light = guide.is_rough ? LOAD_REAL(scene->guide_cells, guide.cell, light) : -1.0f;
    guide.share = broad * LOAD_REAL(scene->guide_cells, guide.cell, share);
    guide.table = LOAD_UINTS(scene->guide_cells, guide.cell, table) * GUIDE_BINS;
    guide.shadow_chance = LOAD_REAL(scene->guide_cells, guide.cell, shadow_chance);
    return guide;
}

INLINE Uints direction_bin(Vec direction) {
    const Vec2 place = to_octahedron(direction);
    return as_uints(to_ints(within((place.x + 1.0f) * (GUIDE_SIDE / 2), 0.0f, GUIDE_SIDE - 1)) +
                    to_ints(within((place.y + 1.0f) * (GUIDE_SIDE / 2), 0.0f, GUIDE_SIDE - 1)) *
                        (int)GUIDE_SIDE);
}

// A word's low half is the bin of that quantile, and its high half the quantiles in that bin.
INLINE Uints table_words(const Scene *scene, const Guide *guide, Uints index) {
    const Uints place = guide->share > 0.0f ? guide->table + index : 0;
    Uints words;
#pragma unroll
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(words, path) = scene->guide_tables[PATH(place, path)];
    return words;
}

INLINE Vec guide_sample(const Scene *scene, const Guide *guide, Vec2 u) {
    const Real quantile = u.x * GUIDE_BINS;
    const Ints index = to_ints(quantile),
               bin = as_ints(table_words(scene, guide, as_uints(index)) & 0xFFFF);
    const Vec2 place = {
        (to_real(bin % (int)GUIDE_SIDE) + (quantile - to_real(index))) * (2.0f / GUIDE_SIDE) - 1.0f,
        (to_real(bin / (int)GUIDE_SIDE) + u.y) * (2.0f / GUIDE_SIDE) - 1.0f};
    return unit(from_octahedron(place));
}

INLINE Real guide_density(const Scene *scene, const Guide *guide, Vec direction) {
    const Real length = taxicab_length(direction);
    return to_real(as_ints(table_words(scene, guide, direction_bin(direction)) >> 16)) * 0.25f /
           (square(length) * length);
}
