// How much work a path is worth. Dim ones are ended at random. In a guided scene that goes by the
// light that a path can expect, and one that can expect much is split: Vorba and Krivanek,
// "Adjoint-Driven Russian Roulette and Splitting in Light Transport Simulation" (2016).

// Paths dimmer than this may be ended, from the second bounce on. It gave the least noise a second.
#define ROULETTE_BELOW (1.0f / 6)

#if HAS_GUIDING

// These are shares of the pixel's value.
#define GUIDED_ROULETTE_BELOW 0.15f
#define SPLIT_ABOVE 2.5f
#define LEAST_CHANCE 0.15f
// Darker pixels than this share of the picture's mean count as that bright.
#define DARK_SHARE 0.2f

INLINE Real expected_light(const Paths *paths, const Guide *guide) {
    return mean_of(paths->throughput) * paths->eta_scale * guide->light;
}

// `arriving` is the throughput before the segment. A path has room for one fork.
INLINE void paths_split(const Scene *scene, Paths *paths, const Guide *guide, Vec arriving,
                        Mask is_active) {
    const PackedGuide *all = &scene->constants->guide;
    const Real expected = expected_light(paths, guide);
    const Mask is_first = (paths->importance == 0.0f) & guide->is_rough;
    paths->importance = is_first
                            ? 1.0f / (guide->light < 0.0f ? all->brightness
                                                          : expected + DARK_SHARE * all->brightness)
                            : paths->importance;
    const Ints count = to_ints(
        within(expected * paths->importance * (1.0f / SPLIT_ABOVE) + 1.0f, 1.0f, MOST_COPIES));
    const Mask splits = is_active & (count > 1) & (paths->fork.copies == 0) &
                        !path_is(paths, PATH_IS_COPY | PATH_SEES_BACKDROP | PATH_WANTS_AOVS);
    if (all->is_training || !ANY(splits))
        return;
    Fork *fork = &paths->fork;
    const Real share = 1.0f / to_real(count);
    rays_keep(&fork->rays, splits, &paths->rays);
    media_keep(&fork->media, splits, &paths->media);
    fork->throughput = pick(splits, scale(arriving, share), fork->throughput);
    fork->bounces = splits ? paths->bounces : fork->bounces;
    fork->state = splits ? paths->state | PATH_IS_COPY : fork->state;
    fork->eta_scale = splits ? paths->eta_scale : fork->eta_scale;
    fork->copies = splits ? as_uints(count - 1) : fork->copies;
    paths->throughput = pick(splits, scale(paths->throughput, share), paths->throughput);
}

INLINE Mask has_copies(const Paths *paths) {
    return paths->fork.copies > 0;
}

// Turns the paths that have ended into their next copies, and returns those.
INLINE Mask paths_resume(Paths *paths, Mask has_ended) {
    const Mask resumes = has_ended & has_copies(paths);
    if (!ANY(resumes))
        return resumes;
    Fork *fork = &paths->fork;
    rays_keep(&paths->rays, resumes, &fork->rays);
    media_keep(&paths->media, resumes, &fork->media);
    paths->throughput = pick(resumes, fork->throughput, paths->throughput);
    paths->bounces = resumes ? fork->bounces : paths->bounces;
    paths->state = resumes ? fork->state : paths->state;
    paths->eta_scale = resumes ? fork->eta_scale : paths->eta_scale;
    paths->sampler.seed = resumes ? hash(paths->sampler.seed + 1) : paths->sampler.seed;
    fork->copies = resumes ? fork->copies - 1 : fork->copies;
    return resumes;
}

#else

INLINE void paths_split(const Scene *scene, Paths *paths, const Guide *guide, Vec arriving,
                        Mask is_active) {
}

INLINE Mask has_copies(const Paths *paths) {
    return 0;
}

INLINE Mask paths_resume(Paths *paths, Mask has_ended) {
    return 0;
}

#endif

// Of a path that has come to a vertex, and is about to take the bounce's weight.
INLINE Real survival_chance(const Scene *scene, const Paths *paths, const Guide *guide,
                            Vec weight) {
    Real chance = peak(mul(paths->throughput, weight)) * paths->eta_scale * (1.0f / ROULETTE_BELOW);
#if HAS_GUIDING
    // A guided path is dim because it heads for the light, so its throughput alone says little.
    if (is_guiding(scene))
        chance = guide->light < 0.0f ? 8.0f * chance
                                     : greater(expected_light(paths, guide) * paths->importance *
                                                   (1.0f / GUIDED_ROULETTE_BELOW),
                                               LEAST_CHANCE);
#endif
    return paths->bounces < 2 ? 1.0f : lesser(chance, 1.0f);
}

// For entry_guide.cl, at each bounce.
INLINE void record_bounce(const Scene *scene, const Paths *paths, const Guide *guide, Vec direction,
                          Mask is_active) {
    if (!is_training(scene))
        return;
    const Uints place = guide->cell * GUIDE_BINS + direction_bin(direction) +
                        (guide->is_rough ? RECORD_IS_GUIDED : (Uints)0);
    FOR_EACH_PATH (path, path_bits(is_active & (paths->bounces < GUIDE_RECORDS))) {
        const GuideRecord record = {PATH(place, path)};
        *path_record(scene, paths, path) = record;
    }
}

// And at the end of each segment.
INLINE void record_segment(const Scene *scene, const Paths *paths, const Closest *hit,
                           Mask is_active) {
    if (!is_training(scene))
        return;
    const Real throughput = mean_of(paths->throughput) * paths->eta_scale,
               radiance = mean_of(paths->radiance);
    FOR_EACH_PATH (path, path_bits(is_active & (paths->bounces < GUIDE_RECORDS))) {
        global GuideRecord *record = path_record(scene, paths, path);
        record->throughput = PATH(throughput, path);
        record->radiance = PATH(radiance, path);
        record->length = PATH(hit->distance, path);
    }
}
