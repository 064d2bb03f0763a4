// The colours of a thin film: Belcour and Barla, "A Practical Extension to Microfacet Theory for
// the Modeling of Varying Iridescence" (2017), with the approximations of
// KHR_materials_iridescence.

// From one direction, before it is known what lies under it.
typedef struct {
    Real strength, ior;
    Real cosine;     // in the air above it
    Real top;        // the reflectance of its upper side
    Real lower_edge; // schlick_edge at its lower side
    Vec fringes[2];  // of light that has crossed it and back, once and twice
} ThinFilm;

// The Fourier transform of a Gaussian in the wave number. `path` is in micrometres.
INLINE Real band_fringe(Real path, float wave_number, float variance) {
    const Real turns = path * wave_number;
    return -circle_point(turns - floor(turns)).x *
           exp2(square(path) * (-4.0f * M_PI_F * M_PI_F * M_LOG2E_F * variance));
}

// The mean cosine of the phase that a longer path gives, as each colour sees it. The bands are the
// paper's fit to the CIE's observer, and the matrix takes them to Rec. 709 with white kept white.
NOINLINE Vec fringe_color(Real path) {
    const Vec xyz =
        vec(blend(band_fringe(path, 1.6810f, 0.0043278f), band_fringe(path, 2.2399f, 0.0045282f),
                  0.1538f),
            band_fringe(path, 1.7953f, 0.0093046f), band_fringe(path, 2.2084f, 0.0066121f));
    return vec(vec_dot(xyz, vec(2.68966f, -1.27586f, -0.41380f)),
               vec_dot(xyz, vec(-1.02211f, 1.97829f, 0.04382f)),
               vec_dot(xyz, vec(0.06122f, -0.22449f, 1.16327f)));
}

// `thickness` is in nanometres.
INLINE ThinFilm thin_film(Real strength, Real ior, Real thickness, Real cosine) {
    const Real inside = refracted_cosine(cosine, ior), path = 2e-3f * ior * thickness * inside;
    const Real top = blend(square((ior - 1.0f) / (ior + 1.0f)), 1.0f, schlick_edge(cosine));
    const ThinFilm film = {strength,
                           ior,
                           cosine,
                           inside > 0.0f ? top : 1.0f,
                           schlick_edge(inside),
                           {fringe_color(path), fringe_color(2.0f * path)}};
    return film;
}

// Airy's sum, for one colour.
INLINE Real film_channel(const ThinFilm *film, Real head_on, Real once, Real twice) {
    const Real root = sqrt(within(head_on, 0.0f, 0.9999f));
    const Real base_ior = (1.0f + root) / (1.0f - root);
    const Real step = (film->ior - base_ior) / (film->ior + base_ior);
    const Real bottom = blend(square(step), 1.0f, film->lower_edge);
    const Real round_trip = lesser(film->top * bottom, 0.9999f);
    // Reflection off a denser medium shifts the phase by half a wave.
    const Real amplitude = step * (film->ior - 1.0f) < 0.0f ? -sqrt(round_trip) : sqrt(round_trip);
    const Real entering = 1.0f - film->top;
    const Real returning = square(entering) * bottom / (1.0f - round_trip);
    return within(film->top + returning +
                      2.0f * (returning - entering) * amplitude * (once + amplitude * twice),
                  0.0f, 1.0f);
}

// Over a base that would reflect `head_on` without it.
INLINE Vec film_reflectance(const ThinFilm *film, Vec head_on) {
    const Vec once = film->fringes[0], twice = film->fringes[1];
    return vec(film_channel(film, head_on.x, once.x, twice.x),
               film_channel(film, head_on.y, once.y, twice.y),
               film_channel(film, head_on.z, once.z, twice.z));
}
