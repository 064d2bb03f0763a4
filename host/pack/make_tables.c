// Run during the build. Computes the Tables of shared.h, and writes them as C.
#include "base/vec3.h"
#include "shared.h"

#include <stdio.h>

static Tables tables;

enum { POINTS = 1597 };

// A Fibonacci lattice: x is in [0, 1], and (y, z) on the unit circle.
static Vec3 lattice[POINTS];

static double smith_lambda(double cosine, double alpha) {
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

static double unshadowed(double cos_out, double cos_in, double alpha) {
    const double masking = 1 + smith_lambda(cos_out, alpha);
    return cos_in > 0 ? masking / (masking + smith_lambda(cos_in, alpha)) : 0;
}

// The normals that `out` sees fill a spherical cap, once stretched.
static Vec3 visible_normal(Vec3 stretched, double alpha, Vec3 point) {
    const double z = point.x * (1 + stretched.z) - stretched.z;
    const double ring = sqrt(1 - z * z);
    return vec3_unit(
        vec3(alpha * (ring * point.y + stretched.x), alpha * ring * point.z, z + stretched.z));
}

static double table_eta(int table, int end) {
    const double step =
        ((table - TABLE_GLASS) % GLASS_STEPS + end) * (double)GLASS_STEP_LIMIT / GLASS_STEPS;
    const double eta = (1 + step * step) / (1 - step * step);
    return table < TABLE_GLASS + GLASS_STEPS ? eta : 1 / eta;
}

static double ggx_albedo(int table, int entry, Vec3 out, double alpha) {
    const Vec3 stretched = vec3_unit(vec3(alpha * out.x, 0, out.z));
    const double eta = table_eta(table, entry);
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        const Vec3 facet = visible_normal(stretched, alpha, lattice[i]);
        const double cosine = vec3_dot(out, facet);
        const double reflected = unshadowed(out.z, 2 * cosine * facet.z - out.z, alpha);
        if (table == TABLE_GGX) {
            sum += entry == 0 ? reflected : reflected * pow(1 - cosine, 5);
            continue;
        }
        const double bent = sqrt(larger(0, 1 - (1 - cosine * cosine) / (eta * eta)));
        const double s = (cosine - eta * bent) / (cosine + eta * bent);
        const double p = (eta * cosine - bent) / (eta * cosine + bent);
        const double fresnel = (s * s + p * p) / 2;
        const double depth = out.z / eta - (cosine / eta - bent) * facet.z;
        sum += fresnel * reflected + (1 - fresnel) * unshadowed(out.z, depth, alpha);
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
            const Vec3 out = vec3(sqrt(1 - cosine * cosine), 0, cosine);
            for (int entry = 0; entry < 2; entry++) {
                tables.albedo[table][cell][entry] =
                    (float)(table == TABLE_SHEEN
                                ? sheen_albedo(out, roughness)
                                : ggx_albedo(table, entry, out, roughness * roughness));
            }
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
