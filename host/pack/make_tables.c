// Run during the build. Computes the Tables of shared.h, and writes them as C.
#include "base/vec3.h"
#include "shared.h"

#include <stdio.h>
#include <stdlib.h>

static Tables tables;

enum { POINTS = 1597 };

// A Fibonacci lattice: x is in [0, 1], and (y, z) on the unit circle.
static Vec3 lattice[POINTS];

// Scaling a vector by `alphas`, whose z is 1, takes it to where the roughness is 1.
static double smith_lambda(Vec3 direction, Vec3 alphas) {
    return (vec3_length(vec3_mul(direction, alphas)) / direction.z - 1) / 2;
}

static double unshadowed(Vec3 out, Vec3 in, Vec3 alphas) {
    const double masking = 1 + smith_lambda(out, alphas);
    return in.z > 0 ? masking / (masking + smith_lambda(in, alphas)) : 0;
}

// The normals that `out` sees fill a spherical cap, once stretched.
static Vec3 visible_normal(Vec3 stretched, Vec3 alphas, Vec3 point) {
    const double z = point.x * (1 + stretched.z) - stretched.z;
    const double ring = sqrt(1 - z * z);
    return vec3_unit(
        vec3_mul(vec3_add(vec3(ring * point.y, ring * point.z, z), stretched), alphas));
}

static double table_eta(int table, int end) {
    const double step =
        ((table - TABLE_GLASS) % GLASS_STEPS + end) * (double)GLASS_STEP_LIMIT / GLASS_STEPS;
    const double eta = (1 + step * step) / (1 - step * step);
    return table < TABLE_GLASS + GLASS_STEPS ? eta : 1 / eta;
}

static double ggx_albedo(int table, int entry, Vec3 out, Vec3 alphas) {
    const Vec3 stretched = vec3_unit(vec3_mul(out, alphas));
    const double eta = table_eta(table, entry);
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        const Vec3 facet = visible_normal(stretched, alphas, lattice[i]);
        const double cosine = vec3_dot(out, facet);
        const double reflected =
            unshadowed(out, vec3_sub(vec3_scale(facet, 2 * cosine), out), alphas);
        if (table == TABLE_GGX) {
            sum += entry == 0 ? reflected : reflected * pow(1 - cosine, 5);
            continue;
        }
        const double bent = sqrt(larger(0, 1 - (1 - cosine * cosine) / (eta * eta)));
        const double s = (cosine - eta * bent) / (cosine + eta * bent);
        const double p = (eta * cosine - bent) / (eta * cosine + bent);
        const double fresnel = (s * s + p * p) / 2;
        const Vec3 from_inside = vec3_step(vec3_scale(out, 1 / eta), facet, bent - cosine / eta);
        sum += fresnel * reflected + (1 - fresnel) * unshadowed(out, from_inside, alphas);
    }
    return sum / POINTS;
}

// As kernels/material/sheen.cl, over directions that crowd toward the horizon, where the lobe is.
static double sheen_albedo(Vec3 out, double roughness) {
    const double exponent = 1 / pow(larger(roughness, MIN_SHEEN_ROUGHNESS), 2);
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        const double z = lattice[i].x * lattice[i].x;
        const double ring = sqrt(1 - z * z);
        const Vec3 facet =
            vec3_unit(vec3_add(out, vec3(ring * lattice[i].y, ring * lattice[i].z, z)));
        const double distribution = (2 + exponent) * pow(1 - facet.z * facet.z, exponent / 2);
        sum += distribution * z / (4 * (z + out.z - z * out.z)) * 2 * lattice[i].x;
    }
    return sum / POINTS;
}

static double table_albedo(int table, int entry, double cosine, double roughness) {
    const double sine = sqrt(1 - cosine * cosine);
    double alpha = roughness * roughness;
    if (table == TABLE_SHEEN)
        return sheen_albedo(vec3(sine, 0, cosine), roughness);
    if (table < TABLE_ANISOTROPIC)
        return ggx_albedo(table, entry, vec3(sine, 0, cosine), vec3(alpha, alpha, 1));
    const div_t steps = div(table - TABLE_ANISOTROPIC, AZIMUTH_STEPS + 1);
    const double strength = (double)steps.quot / ANISOTROPY_STEPS;
    const double along = (double)steps.rem / AZIMUTH_STEPS;
    alpha = larger(alpha, SMOOTH_BELOW * SMOOTH_BELOW);
    return ggx_albedo(TABLE_GGX, entry, vec3(sine * along, sine * sqrt(1 - along * along), cosine),
                      vec3(alpha + (1 - alpha) * strength * strength, alpha, 1));
}

static void fill_albedos(void) {
    for (int i = 0; i < POINTS; i++) {
        const double angle = M_PI * (sqrt(5) - 1) * i;
        lattice[i] = vec3((i + 0.5) / POINTS, cos(angle), sin(angle));
    }
#pragma omp parallel for schedule(dynamic)
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (int cell = 0; cell < TABLE_CELLS; cell++) {
            const double roughness = floor((double)cell / TABLE_SIZE) / (TABLE_SIZE - 1);
            const double cosine = larger(pow(cell % TABLE_SIZE / (TABLE_SIZE - 1.0), 2), 1e-6);
            for (int entry = 0; entry < 2; entry++)
                tables.albedo[table][cell][entry] =
                    (float)table_albedo(table, entry, cosine, roughness);
        }
    }
}

int main(int argument_count, char **arguments) {
    FILE *file = argument_count == 2 ? fopen(arguments[1], "w") : NULL;
    if (!file)
        return 1;
    fill_albedos();
    fputs("#include \"shared.h\"\nconst Tables cltrace_tables = {{", file);
    for (int table = 0; table < TABLE_COUNT; table++) {
        for (int cell = 0; cell < TABLE_CELLS; cell++) {
            const float *pair = tables.albedo[table][cell];
            fprintf(file, "%s{%.6fF, %.6fF},\n", cell ? "" : "{", pair[0], pair[1]);
        }
        fputs("},\n", file);
    }
    fputs("}};\n", file);
    return fclose(file) != 0;
}
