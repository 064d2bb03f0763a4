// Dispersion. A path or photon has one wavelength, which is given as a `hue` from 0 for violet to 1
// for red. It takes that wavelength's colour once it has crossed glass that disperses.

// The sampler's set that gives it.
#define HUE_SET 2

// Cauchy's equation, with `ior` at 587.6 nm. `dispersion` is 20 over the Abbe number.
INLINE Real dispersed_ior(Real ior, Real dispersion, Real hue) {
    const Real nanometres = 405.0f + 260.0f * hue;
    const Real shift = 0.05f * dispersion * (523655.0f / square(nanometres) - 1.5168f);
    return greater(ior + (ior - 1.0f) * shift, 0.1f);
}

// Blue gives way to green about 492 nm, and green to red about 578 nm, as with Rec. 709's
// primaries. Each has the mean 1, and their sum is the same for all hues, which keeps the noise
// low.
INLINE Vec hue_color(Real hue) {
    const Real past_blue = within(4.0f * (hue - 1.0f / 3) + 0.5f, 0.0f, 1.0f);
    const Real red = within(4.0f * (hue - 2.0f / 3) + 0.5f, 0.0f, 1.0f);
    return scale(vec(red, past_blue - red, 1.0f - past_blue), 3.0f);
}

INLINE Vec dispersed_light(Vec light, Mask is_dispersed, Real hue) {
    return HAS_RARE_LOBES ? pick(is_dispersed, mul(light, hue_color(hue)), light) : light;
}
