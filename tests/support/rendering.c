#include "support/rendering.h"

#include "render/ray_queue.h"
#include "support/test.h"

const char *test_device_selector(void) {
    const char *selector = getenv("CLTRACE_TEST_DEVICE");
    return selector ? selector : "0";
}

Device *test_device(void) {
    static Device *device;
    if (!device)
        assert_ok(device_open(test_device_selector(), &device, &test_error));
    return device;
}

bool test_device_is_llvmpipe(void) {
    return strstr(device_info(test_device())->name, "llvmpipe") != NULL;
}

Shot shot_of(const Scene *scene, uint32_t width, uint32_t height, uint32_t samples) {
    cltrace_settings settings = settings_unset();
    settings.width = width;
    settings.height = height;
    settings.samples = samples;
    Shot shot;
    assert_ok(shot_resolve(scene, &settings, &shot, &test_error));
    return shot;
}

// Few scenes meet each of the unusual forms, so shared kernels would only take longer to compile.
static Layout quick_to_compile(Layout layout) {
    if (layout.tier == TIER_SHARED && (layout.profile || layout.node_width || layout.leaf_width))
        layout.tier = TIER_EXACT;
    return layout;
}

Rendering render_with(const Scene *scene, const Shot *shot, Layout layout) {
    Rendering rendering;
    assert_ok(
        render(test_device(), scene, shot, quick_to_compile(layout), &rendering, &test_error));
    assert_int_equal(rendering.dropped_samples, 0);
    return rendering;
}

Image render_color(const Scene *scene, const Shot *shot) {
    assert_false((shot_contents(shot) & HAS_CENTER_AOVS));
    return rendering_keep_color(render_with(scene, shot, (Layout){0}));
}

double image_mean(const Image *image) {
    double sum = 0;
    for (size_t i = 0; i < image_value_count(image); i++)
        sum += image->values[i];
    return sum / (double)image_value_count(image);
}

void assert_all_near(const Image *image, double expected, double tolerance) {
    for (size_t i = 0; i < image_value_count(image); i++)
        assert_near(image->values[i], expected, tolerance);
}

void assert_identical(const Image *a, const Image *b) {
    assert_int_equal(image_value_count(a), image_value_count(b));
    for (size_t i = 0; i < image_value_count(a); i++)
        assert_near(a->values[i], b->values[i], 0);
}

void assert_same_picture(const Image *a, const Image *b) {
    double difference = 0;
    for (size_t i = 0; i < image_value_count(a); i++)
        difference += fabsf(a->values[i] - b->values[i]) / (double)image_value_count(a);
    assert_near(difference / image_mean(a), 0, 1e-3);
}

static double worst_block(const Image *image, const Image *stored, uint32_t side) {
    const uint32_t across = image->width / side;
    const double dim = 0.05 * image_mean(stored) * side * side;
    double worst = 0;
    for (uint32_t block = 0; block < 3 * across * (image->height / side); block++) {
        double sums[2] = {0, 0};
        for (uint32_t i = 0; i < side * side; i++) {
            const uint32_t x = block / 3 % across * side + i % side;
            const uint32_t y = block / 3 / across * side + i / side;
            sums[0] += image_pixel(image, x, y)[block % 3];
            sums[1] += image_pixel(stored, x, y)[block % 3];
        }
        worst = larger(worst, fabs(sums[0] - sums[1]) / larger(sums[1], dim));
    }
    return worst;
}

void assert_matches_stored(const Image *image, const Image *stored, uint32_t block,
                           double block_tolerance, double mean_tolerance) {
    assert_int_equal(image_value_count(image), image_value_count(stored));
    const double ratio = image_mean(image) / image_mean(stored);
    assert_near(ratio, 1, mean_tolerance);
    assert_near(worst_block(image, stored, block), 0, block_tolerance);
    assert_true(1.02 * ratio > 1 + mean_tolerance && 0.98 * ratio < 1 - mean_tolerance);
}

static Shot reseeded(const Shot *shot) {
    static uint64_t series_count;
    Shot copy = *shot;
    copy.settings.seed = 1 + COMPARED_RENDERS * series_count++;
    return copy;
}

Series device_series(const Scene *scene, const Shot *shot, Layout layout) {
    const Shot first = reseeded(shot);
    Device *device = test_device();
    Engine *engine = NULL;
    DeviceScene packed;
    Series series;
    assert_ok(engine_create(&device, 1, &engine, &test_error) &&
              device_scene_create(device, scene, &first, quick_to_compile(layout), &packed,
                                  &test_error) &&
              series_on_device(engine, &packed, &first, &series, &test_error));
    assert_int_equal(series.dropped_samples, 0);
    device_scene_free(&packed);
    engine_free(engine);
    return series;
}

Series reference_series(const Scene *scene, const Shot *shot) {
    const Shot first = reseeded(shot);
    Series series;
    assert_ok(series_on_reference(scene, &first, &series, &test_error));
    return series;
}

void assert_series_agree(const Series *tested, const Series *expected) {
    const ImageAgreement result = compare_images(tested->images, expected->images, 1);
    assert_that(result.agrees,
                "the images differ: a block by %.1f standard errors, the mean by %.1f (ratio %.4f)",
                result.worst_block, result.worst_mean, result.mean_ratio);
    assert_that(!compare_images(tested->images, expected->images, 1.02).agrees &&
                    !compare_images(tested->images, expected->images, 0.98).agrees,
                "the images are too noisy to show an error of 2%%");
}

void assert_matches_reference(const Scene *scene, const Shot *shot) {
    Series tested = device_series(scene, shot, (Layout){0});
    Series expected = reference_series(scene, shot);
    assert_series_agree(&tested, &expected);
    series_free(&tested);
    series_free(&expected);
}

RayHit *device_hits(const Scene *scene, Layout layout, const Ray *rays, size_t count,
                    Vec3 *origin) {
    const Shot shot = shot_of(scene, 1, 1, 1);
    DeviceScene packed;
    RayHit *hits = calloc(count, sizeof *hits);
    assert_ok(device_scene_create(test_device(), scene, &shot, quick_to_compile(layout), &packed,
                                  &test_error));
    for (int shape = 0; shape < SHAPE_COUNT; shape++)
        assert_in_range(packed.forests[shape].depth, packed.features.shapes[shape], TREE_MAX_DEPTH);
    assert_ok(trace_ray_list(&packed, rays, count, false, hits, &test_error));
    if (origin)
        *origin = packed.placement.origin;
    device_scene_free(&packed);
    return hits;
}

HitAgreement assert_hits_match(const Scene *scene, ReferenceSearch search, Layout layout,
                               const Ray *rays, size_t count) {
    Vec3 origin;
    RayHit *hits = device_hits(scene, layout, rays, count, &origin);
    Reference reference;
    const Shot shot = shot_of(scene, 1, 1, 1);
    assert_ok(reference_create(scene, shot.camera.shutter, search, &reference, &test_error));
    const HitAgreement result = compare_hits(&reference, origin, rays, hits, count);
    const RayHit found = hits[result.first_wrong];
    const RayHit expected = reference_trace(&reference, &rays[result.first_wrong]).hit;
    reference_free(&reference);
    free(hits);
    assert_that(result.wrong == 0,
                "widths %u and %u, builder %d: %zu wrong; ray %zu hit %u at %.9g, not %u at %.9g",
                layout.node_width, layout.leaf_width, layout.builder, result.wrong,
                result.first_wrong, found.id, found.distance, expected.id, expected.distance);
    assert_in_range(result.grazing, 0, count / 200);
    return result;
}
