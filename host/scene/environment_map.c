#include "scene/environment_map.h"

#include "image/image_read.h"

#include <stdlib.h>

// Fills count + 1 entries. Returns the sum of the weights.
static double make_cdf(const double *weights, uint32_t count, CdfEntry *cdf) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        cdf[i].below = (float)(total > 0 ? sum / total : (double)i / count);
        sum += weights[i];
    }
    cdf[count].below = 1;
    // The kernel finds a number's bucket by a rounded product, so this goes by the same product.
    uint32_t cell = 0;
    for (uint32_t bucket = 0; bucket <= count; bucket++) {
        while (cell + 1 < count && cdf[cell + 1].below * (float)count < (float)bucket)
            cell++;
        cdf[bucket].guide = cell;
    }
    return total;
}

static double brightness(const float *rgb) {
    return ((double)rgb[0] + rgb[1] + rgb[2]) / 3;
}

static double texel_solid_angle(const Image *map, uint32_t y) {
    return 2 * M_PI / map->width *
           (cos(M_PI * y / map->height) - cos(M_PI * (y + 1) / map->height));
}

static double mean_brightness(const Image *map) {
    double sum = 0;
    for (uint32_t y = 0; y < map->height; y++) {
        const double solid_angle = texel_solid_angle(map, y);
        for (uint32_t x = 0; x < map->width; x++)
            sum += brightness(image_pixel(map, x, y)) * solid_angle;
    }
    return sum / (4 * M_PI);
}

// Only what stands out above the mean is sampled, since BSDF samples find the rest well: Karlik et
// al., "MIS Compensation" (2019). Returns the irradiance that this part gives, or 0 if it is too
// little to be worth a ray. `weights` has room for a row and a column.
static double fill_distribution(const Image *map, double mean, double *weights, CdfEntry *cdf) {
    double *row_weights = weights + map->width;
    for (uint32_t y = 0; y < map->height; y++) {
        const double solid_angle = texel_solid_angle(map, y);
        for (uint32_t x = 0; x < map->width; x++)
            weights[x] = larger(0, brightness(image_pixel(map, x, y)) - mean) * solid_angle;
        row_weights[y] =
            make_cdf(weights, map->width, cdf + map->height + 1 + (size_t)y * (map->width + 1));
    }
    const double irradiance = make_cdf(row_weights, map->height, cdf);
    return irradiance > 0.02 * 4 * M_PI * mean ? irradiance : 0;
}

static void fill_texels(const Image *map, const CdfEntry *rows, Float4 *texels) {
    for (uint32_t y = 0; y < map->height; y++) {
        const CdfEntry *columns = rows + map->height + 1 + (size_t)y * (map->width + 1);
        for (uint32_t x = 0; x < map->width; x++) {
            // From the rounded distribution, so that it is the chance that the kernel really has.
            const float chance =
                (rows[y + 1].below - rows[y].below) * (columns[x + 1].below - columns[x].below);
            const float *rgb = image_pixel(map, x, y);
            texels[(size_t)y * map->width + x] = (Float4){rgb[0], rgb[1], rgb[2], chance};
        }
    }
}

// Lossy compression leaves negative texels, and a sun that overflowed a half leaves infinite ones,
// which keep the brightest value that the map holds. Returns that.
static float mend_texels(const Image *map) {
    const size_t count = image_value_count(map);
    float *values = map->values;
    float brightest = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > brightest && values[i] <= MAX_RADIANCE)
            brightest = values[i];
    }
    for (size_t i = 0; i < count; i++) {
        const float positive = values[i] > 0 ? values[i] : 0;
        values[i] = positive < brightest ? positive : brightest;
    }
    return brightest;
}

static void free_map(EnvironmentMap *map) {
    image_free(&map->image);
    free(map->texels);
    free(map->cdf);
    free(map);
}

static void *allocate_table(size_t count, size_t size) {
    void *table = calloc(count, size);
    prefer_huge_pages(table, count * size);
    return table;
}

EnvironmentMap *environment_map_create(Image image, Error *error) {
    EnvironmentMap *map = malloc(sizeof *map);
    if (!map) {
        image_free(&image);
        return (void)FAIL_NO_MEMORY(error), NULL;
    }
    const size_t entries = (size_t)(image.width + 2) * (image.height + 1);
    *map = (EnvironmentMap){1, image,
                            allocate_table((size_t)image.width * image.height + 1, sizeof(Float4)),
                            allocate_table(entries, sizeof(CdfEntry)), entries};
    double *weights = calloc((size_t)image.width + image.height + 1, sizeof *weights);
    if (map->texels && map->cdf && weights) {
        const float brightest = mend_texels(&image);
        map->mean = mean_brightness(&image);
        map->irradiance = fill_distribution(&image, map->mean, weights, map->cdf);
        map->peak = map->irradiance > 0 ? brightest : 0;
        fill_texels(&image, map->cdf, map->texels);
    } else {
        free_map(map);
        map = ((void)FAIL_NO_MEMORY(error), NULL);
    }
    free(weights);
    return map;
}

void environment_map_release(EnvironmentMap *map) {
    if (map && --map->users == 0)
        free_map(map);
}

bool environment_adopt(Environment *environment, Image image, Error *error) {
    EnvironmentMap *map = environment_map_create(image, error);
    if (!map)
        return false;
    environment_map_release(environment->map);
    *environment = (Environment){.kind = ENVIRONMENT_MAP, .map = map, .strength = 1};
    return true;
}

bool environment_load(const char *path, Environment *environment, Error *error) {
    Image image;
    return image_read_float(path, &image, error) && environment_adopt(environment, image, error);
}

void environment_share(Environment *environment, const Environment *other) {
    if (other->map)
        other->map->users++;
    environment_map_release(environment->map);
    *environment = *other;
}
