// Run during the build. Writes, as C, the share of light that white GGX reflects in one bounce.
#include "base/vec3.h"
#include "shared.h"

#include <stdio.h>

enum { STEPS = 128 };

static double smith_lambda(double cosine, double alpha) {
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

// The midpoint rule over the visible normals, which fill a spherical cap once stretched.
static double albedo(double cosine, double alpha) {
    const Vec3 out = vec3(sqrt(1 - cosine * cosine), 0, cosine);
    const Vec3 stretched = vec3_unit(vec3(alpha * out.x, 0, out.z));
    const double lambda_out = smith_lambda(cosine, alpha);
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        const double z = (i + 0.5) / STEPS * (1 + stretched.z) - stretched.z;
        const double ring = sqrt(1 - z * z);
        for (int j = 0; j < STEPS; j++) {
            const double angle = M_PI * (j + 0.5) / STEPS;
            const Vec3 half = vec3_add(vec3(ring * cos(angle), ring * sin(angle), z), stretched);
            const Vec3 facet = vec3_unit(vec3(alpha * half.x, alpha * half.y, half.z));
            const double cos_in = 2 * vec3_dot(out, facet) * facet.z - out.z;
            if (cos_in > 0)
                sum += (1 + lambda_out) / (1 + lambda_out + smith_lambda(cos_in, alpha));
        }
    }
    return sum / (STEPS * STEPS);
}

int main(int argument_count, char **arguments) {
    FILE *file = argument_count == 2 ? fopen(arguments[1], "w") : NULL;
    if (!file)
        return 1;
    fputs("const float cltrace_albedo_table[] = {\n", file);
    for (int row = 0; row < ALBEDO_TABLE_SIZE; row++) {
        for (int column = 0; column < ALBEDO_TABLE_SIZE; column++) {
            const double roughness = row / (ALBEDO_TABLE_SIZE - 1.0);
            const double root_cosine = column / (ALBEDO_TABLE_SIZE - 1.0);
            const double cosine = larger(root_cosine * root_cosine, 1e-6);
            fprintf(file, "%.6fF,\n", albedo(cosine, roughness * roughness));
        }
    }
    fputs("};\n", file);
    return fclose(file) != 0;
}
