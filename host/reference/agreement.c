#include "reference/agreement.h"

static bool is_same_hit(RayHit a, RayHit b, double tolerance) {
    return a.id == b.id && fabs(a.distance - b.distance) <= tolerance;
}

static bool is_grazing(const Reference *reference, const Ray *ray, RayHit exact, double size) {
    const double length = vec3_length(ray->direction);
    for (int corner = 0; corner < 8; corner++) {
        Ray shifted = *ray;
        const Vec3 shift = vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        shifted.origin = vec3_step(ray->origin, shift, 1e-6 * size);
        if (!is_same_hit(reference_trace(reference, &shifted).hit, exact, 1e-4 * size / length))
            return true;
    }
    return false;
}

HitAgreement compare_hits(const Reference *reference, Vec3 origin, const Ray *rays,
                          const RayHit *hits, size_t count) {
    HitAgreement result = {0};
    for (size_t i = 0; i < count; i++) {
        const ReferenceHit exact = reference_trace(reference, &rays[i]);
        const double length = vec3_length(rays[i].direction);
        const double size = vec3_distance(rays[i].origin, origin) + exact.shape_size +
                            length * (exact.hit.id ? exact.hit.distance : hits[i].distance);
        if (is_same_hit(hits[i], exact.hit, 1e-4 * size / length))
            result.hits += hits[i].id != 0;
        else if (is_grazing(reference, &rays[i], exact.hit, size))
            result.grazing++;
        else if (result.wrong++ == 0)
            result.first_wrong = i;
    }
    return result;
}

typedef struct {
    uint32_t left, top, right, bottom;
    int channel;
} Region;

typedef struct {
    double mean, variance; // the variance is that of the mean
} Estimate;

static Estimate estimate(const Image images[COMPARED_RENDERS], Region region, double gain) {
    const double area = (double)(region.right - region.left) * (region.bottom - region.top);
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < COMPARED_RENDERS; i++) {
        double value = 0;
        for (uint32_t y = region.top; y < region.bottom; y++) {
            for (uint32_t x = region.left; x < region.right; x++)
                value += image_pixel(&images[i], x, y)[region.channel] * gain / area;
        }
        sum += value;
        squares += value * value;
    }
    const double mean = sum / COMPARED_RENDERS;
    return (Estimate){mean,
                      fabs(squares / COMPARED_RENDERS - mean * mean) / (COMPARED_RENDERS - 1)};
}

// Welch's t. The floor allows for rounding and tables where there is no noise, and for light so
// rare that one side has seen none of it.
static double standard_errors_apart(Estimate a, Estimate b, double floor) {
    const double apart = fabs(a.mean - b.mean) / sqrt(a.variance + b.variance + floor * floor);
    return isnan(apart) ? INFINITY : apart;
}

ImageAgreement compare_images(const Image tested[COMPARED_RENDERS],
                              const Image expected[COMPARED_RENDERS], double gain) {
    enum { BLOCK = 4 };
    const uint32_t width = tested->width;
    const uint32_t height = tested->height;
    ImageAgreement result = {0};
    for (int channel = 0; channel < 3; channel++) {
        const Region whole = {0, 0, width, height, channel};
        const Estimate a = estimate(tested, whole, gain);
        const Estimate b = estimate(expected, whole, 1);
        result.worst_mean =
            larger(result.worst_mean, standard_errors_apart(a, b, 3e-4 * b.mean + 1e-7));
        result.mean_ratio += a.mean / b.mean / 3;
        for (uint32_t y = 0; y < height; y += BLOCK) {
            for (uint32_t x = 0; x < width; x += BLOCK) {
                const Region block = {x, y, (uint32_t)count_min(x + BLOCK, width),
                                      (uint32_t)count_min(y + BLOCK, height), channel};
                const Estimate wanted = estimate(expected, block, 1);
                const double apart =
                    standard_errors_apart(estimate(tested, block, gain), wanted,
                                          2e-3 * wanted.mean + 1e-4 * b.mean + 1e-7);
                result.worst_block = larger(result.worst_block, apart);
            }
        }
    }
    // With 15 degrees of freedom at worst, chance passes these about once in 1e6 and 1e3 tries.
    result.agrees = result.worst_block < 8 && result.worst_mean < 4.1;
    return result;
}
