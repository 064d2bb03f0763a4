#include "reference/scatter.h"

Vec3 random_in_disc(Random *random) {
    for (;;) {
        const double x = random_between(random, -1, 1);
        const double y = random_between(random, -1, 1);
        if (x * x + y * y < 1)
            return vec3(x, y, 0);
    }
}

static Vec3 around(Vec3 normal, Vec3 local) {
    const Vec3 helper = fabs(normal.x) > 0.7 ? vec3(0, 1, 0) : vec3(1, 0, 0);
    const Vec3 tangent = vec3_unit(vec3_cross(helper, normal));
    const Vec3 flat = vec3_step(vec3_scale(tangent, local.x), vec3_cross(normal, tangent), local.y);
    return vec3_step(flat, normal, local.z);
}

static Vec3 mirror(Vec3 out, Vec3 normal) {
    return vec3_sub(vec3_scale(normal, 2 * vec3_dot(out, normal)), out);
}

// Walter et al. (2007): a facet's normal, with density D times its cosine.
static Vec3 ggx_facet(double alpha, double u, double v) {
    const double theta = atan(alpha * sqrt(u / (1 - u)));
    return vec3(sin(theta) * cos(2 * M_PI * v), sin(theta) * sin(2 * M_PI * v), cos(theta));
}

static double smith_lambda(double cosine, double alpha) {
    const double tangent_squared = (1 - cosine * cosine) / (cosine * cosine);
    return (-1 + sqrt(1 + alpha * alpha * tangent_squared)) / 2;
}

// BRDF times cosine over density, for a white metal and a facet drawn by ggx_facet.
static double ggx_weight(Vec3 normal, Vec3 facet, Vec3 out, double alpha) {
    const double cos_out = vec3_dot(out, normal);
    const double cos_in = vec3_dot(mirror(out, facet), normal);
    if (cos_in <= 0 || cos_out <= 0 || vec3_dot(out, facet) <= 0)
        return 0;
    const double shadowing = 1 / (1 + smith_lambda(cos_out, alpha) + smith_lambda(cos_in, alpha));
    return shadowing * vec3_dot(out, facet) / (cos_out * vec3_dot(facet, normal));
}

MetalAlbedo reference_metal_albedo(double roughness) {
    enum { POINTS = 2048 };
    const double alpha = roughness * roughness;
    MetalAlbedo albedo = {{0}};
    for (int i = 0; i < POINTS; i++) {
        // The points crowd toward steep facets, which are rare but weigh much.
        const double gap = (i + 0.5) / POINTS;
        const Vec3 facet = ggx_facet(alpha, 1 - gap * gap, fmod(i * 0.6180339887498949, 1));
        for (int angle = 0; angle <= ALBEDO_ANGLES; angle++) {
            const double cosine = larger(pow((double)angle / ALBEDO_ANGLES, 2), 1e-6);
            const Vec3 out = vec3(sqrt(1 - cosine * cosine), 0, cosine);
            albedo.at[angle] += ggx_weight(vec3(0, 0, 1), facet, out, alpha) * 2 * gap / POINTS;
        }
    }
    return albedo;
}

static Vec3 scatter_metal(const Material *metal, const MetalAlbedo *albedo, Vec3 normal, Vec3 out,
                          Random *random, Vec3 *in) {
    const double alpha = metal->roughness * metal->roughness;
    const double u = random_unit(random);
    const Vec3 facet = around(normal, ggx_facet(alpha, u, random_unit(random)));
    *in = mirror(out, facet);
    const double edge = pow(1 - vec3_dot(out, facet), 5);
    const Vec3 fresnel = vec3_add(vec3_scale(metal->color, 1 - edge), vec3_all(edge));

    const double place = smaller(sqrt(fabs(vec3_dot(out, normal))), 1 - 1e-9) * ALBEDO_ANGLES;
    const int below = (int)place;
    const double single =
        albedo->at[below] + (place - below) * (albedo->at[below + 1] - albedo->at[below]);
    const Vec3 compensation = vec3_step(vec3_all(1), metal->color, (1 - single) / single);
    return vec3_scale(vec3_mul(fresnel, compensation), ggx_weight(normal, facet, out, alpha));
}

// Fresnel's sine and tangent laws, and Snell's.
static Vec3 scatter_glass(const Material *glass, const ReferenceHit *hit, Vec3 out, Random *random,
                          Vec3 *in) {
    const double ratio = hit->is_front ? 1 / glass->ior : glass->ior;
    const double cosine = smaller(vec3_dot(out, hit->normal), 1);
    const double incident = larger(acos(cosine), 1e-9);
    *in = mirror(out, hit->normal);
    if (ratio * sin(incident) >= 1)
        return vec3_all(1);
    const double refracted = asin(ratio * sin(incident));
    const double s = sin(incident - refracted) / sin(incident + refracted);
    const double p = tan(incident - refracted) / tan(incident + refracted);
    if (random_unit(random) < (s * s + p * p) / 2)
        return vec3_all(1);
    const Vec3 sideways = vec3_scale(vec3_step(out, hit->normal, -cosine), -ratio);
    *in = vec3_step(sideways, hit->normal, -cos(refracted));
    return vec3_scale(glass->color, ratio * ratio);
}

Vec3 reference_scatter(const Material *material, const MetalAlbedo *albedo, const ReferenceHit *hit,
                       Vec3 out, Random *random, Vec3 *in) {
    if (material->kind == MATERIAL_METAL)
        return scatter_metal(material, albedo, hit->normal, out, random, in);
    if (material->kind == MATERIAL_GLASS)
        return scatter_glass(material, hit, out, random, in);
    // Malley's method: a point of the disc, lifted to the hemisphere.
    Vec3 local = random_in_disc(random);
    local.z = sqrt(1 - vec3_dot(local, local));
    *in = around(hit->normal, local);
    return material->color;
}
