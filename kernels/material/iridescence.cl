// A thin film on a material's metal and gloss. Its colour is found once for each vertex.

// The film as `cosine` sees it. Seen from low down, the facets of a rough surface face the view far
// more than the surface does, and `edge` is the mean of their schlick_edge.
INLINE ThinFilm film_at(const Material *material, Real cosine, Real edge) {
    const RareLobes rare = rare_lobes(material);
    const ThinFilm none = {0.0f};
    if (!HAS_RARE_LOBES || !ANY(rare.iridescence > 0.0f))
        return none;
    return thin_film(rare.iridescence, rare.film_ior, rare.film_thickness,
                     greater(cosine, 1.0f - exp2(0.2f * log2(edge + FLT_MIN))));
}

// From inside a solid it reflects as it does from the refracted direction. There it is left out of
// a rough surface, whose facets may reflect totally.
INLINE ThinFilm base_film(const Bsdf *bsdf, const Material *material, Vec2 albedos, Mask is_front) {
    const Mask is_inside =
        has_flag(material, MATERIAL_TRANSMITS) & has_flag(material, MATERIAL_IS_SOLID) & !is_front;
    const Real cosine = is_inside ? refracted_cosine(bsdf->out.z, bsdf->eta) : bsdf->out.z;
    ThinFilm film = film_at(material, cosine, is_inside ? 1.0f : albedos.y / albedos.x);
    film.strength = is_inside & ((cosine == 0.0f) | (bsdf->alpha > 0.0f)) ? 0.0f : film.strength;
    return film;
}

INLINE bool has_film(const ThinFilm *film) {
    return HAS_RARE_LOBES && ANY(film->strength > 0.0f);
}

// Mixes into what a surface reflects `bare` what the film would.
INLINE Vec under_film(const ThinFilm *film, Vec bare, Vec filmed) {
    return pick(film->strength > 0.0f, along(bare, sub(filmed, bare), film->strength), bare);
}
