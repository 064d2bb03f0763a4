// Looks up how much light a lobe scatters in one bounce. host/pack/make_tables.c fills the
// tables.

NOINLINE Vec2 table_lookup(const Scene *scene, Ints table, Real cosine, Real roughness) {
    const float last = TABLE_SIZE - 1.001f;
    const Real x = sqrt(within(cosine, 0.0f, 1.0f)) * last,
               y = within(roughness, 0.0f, 1.0f) * last;
    const Ints column = to_ints(x), row = to_ints(y);
    const Uints cell = as_uints(table * TABLE_CELLS + row * TABLE_SIZE + column);
    global const float2 *cells = (global const float2 *)scene->tables->albedo;
    const Vec4 a = gather_pairs(cells, cell), b = gather_pairs(cells + TABLE_SIZE, cell);
    const Real across = x - to_real(column), up = y - to_real(row);
    const Vec2 pair = {blend(blend(a.xyz.x, a.xyz.z, across), blend(b.xyz.x, b.xyz.z, across), up),
                       blend(blend(a.xyz.y, a.w, across), blend(b.xyz.y, b.w, across), up)};
    return pair;
}

// Of white GGX: whole, and weighted by schlick_edge.
INLINE Vec2 ggx_albedos(const Scene *scene, Real cosine, Real roughness) {
    const Mask is_rough = roughness >= SMOOTH_BELOW;
    Vec2 albedos = {1.0f, schlick_edge(cosine)};
    if (ANY(is_rough)) {
        const Vec2 rough = table_lookup(scene, TABLE_GGX, cosine, roughness);
        albedos.x = is_rough ? rough.x : albedos.x;
        albedos.y = is_rough ? rough.y : albedos.y;
    }
    return albedos;
}

INLINE Real glass_albedo(const Scene *scene, Real cosine, Real roughness, Real eta) {
    const Real place = sqrt(absolute(eta - 1.0f) / (eta + 1.0f)) * (GLASS_STEPS / GLASS_STEP_LIMIT);
    const Ints step = to_ints(within(place, 0.0f, GLASS_STEPS - 1));
    const Vec2 ends = table_lookup(scene, TABLE_GLASS + (eta < 1.0f ? step + GLASS_STEPS : step),
                                   cosine, roughness);
    return blend(ends.x, ends.y, place - to_real(step));
}
