// Renders for tests, on the device that CLTRACE_TEST_DEVICE names, or the first.
#pragma once

#include "render/render.h"
#include "trial/series.h"

const char *test_device_selector(void);
Device *test_device(void);
bool test_device_is_llvmpipe(void);

// The scene's own camera and light, at this size.
Shot shot_of(const Scene *scene, uint32_t width, uint32_t height, uint32_t samples);

Rendering render_with(const Scene *scene, const Shot *shot, Layout layout);
// With the default layout; only the colour is kept.
Image render_color(const Scene *scene, const Shot *shot);

double image_mean(const Image *image);
void assert_all_near(const Image *image, double expected, double tolerance);
void assert_identical(const Image *a, const Image *b);

// For renders with one seed, where rounding sends only a rare path another way.
void assert_same_picture(const Image *a, const Image *b);

// Against another renderer's image: each square block, and the mean, within their shares. Also
// shows that a planted error of 2% either way would have been caught.
void assert_matches_stored(const Image *image, const Image *stored, uint32_t block,
                           double block_tolerance, double mean_tolerance);

// No two series share a seed, so that their noise is independent.
Series device_series(const Scene *scene, const Shot *shot, Layout layout);
Series reference_series(const Scene *scene, const Shot *shot);

// Also shows that a planted error of 2% either way would have been caught.
void assert_series_agree(const Series *tested, const Series *expected);
void assert_matches_reference(const Scene *scene, const Shot *shot);

// Traces the rays on the device. The caller frees the hits.
RayHit *device_hits(const Scene *scene, Layout layout, const Ray *rays, size_t count, Vec3 *origin);
// Fails on a wrong hit, or if more than 1 ray in 200 has to be excused as grazing.
HitAgreement assert_hits_match(const Scene *scene, ReferenceSearch search, Layout layout,
                               const Ray *rays, size_t count);
