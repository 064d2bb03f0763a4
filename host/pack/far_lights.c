// Packs the environment and the suns, and shares out the chances of sampling each light.
#include "pack/packing.h"

#include "scene/studio.h"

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

static bool pack_texels(const Packing *job, const Image *map, const CdfEntry *rows, Error *error) {
    Float4 *texels = pack_mapped(job, SCENE_SKY_TEXELS, sizeof *texels * map->width * map->height,
                                 "the environment map", error);
    if (!texels)
        return false;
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
    return pack_unmap(job, SCENE_SKY_TEXELS, texels, error);
}

// The map may be empty.
static bool pack_map(const Packing *job, const Image *map, Error *error) {
    const size_t entries = (size_t)(map->width + 2) * (map->height + 1);
    CdfEntry *cdf = calloc(entries, sizeof *cdf);
    double *weights = calloc((size_t)map->width + map->height + 1, sizeof *weights);
    bool ok = (cdf && weights) || FAIL_NO_MEMORY(error);
    job->packed->constants.sky.width = map->width;
    job->packed->constants.sky.height = map->height;
    LightSurvey *lights = &job->packed->lights;
    lights->map_mean = mean_brightness(map);
    lights->map_irradiance = ok ? fill_distribution(map, lights->map_mean, weights, cdf) : 0;
    lights->map_peak = 0;
    for (size_t i = 0; lights->map_irradiance > 0 && i < image_value_count(map); i++)
        lights->map_peak = larger(lights->map_peak, map->values[i]);
    ok = ok && pack_texels(job, map, cdf, error) &&
         pack_buffer(job, SCENE_SKY_CDF, cdf, entries * sizeof *cdf, "the environment map", error);
    free(cdf);
    free(weights);
    return ok;
}

bool with_sky_map(const Packing *job, bool (*use)(const Packing *, const Image *, Error *),
                  Error *error) {
    const bool is_studio = job->shot->environment.kind == ENVIRONMENT_STUDIO;
    Image map = job->shot->environment.map;
    const bool ok = (!is_studio || studio_map(&map, error)) && use(job, &map, error);
    if (is_studio)
        image_free(&map);
    return ok;
}

bool pack_sky_map(const Packing *job, Error *error) {
    return with_sky_map(job, pack_map, error);
}

double sky_brightness(const Shot *shot) {
    const Environment *sky = &shot->environment;
    return sky->kind == ENVIRONMENT_GRADIENT
               ? vec3_dot(vec3_add(sky->bottom, sky->top), vec3_all(1.0 / 6))
               : 0;
}

double sky_turns(const Shot *shot) {
    const double turns = shot->environment.rotate / 360;
    return (float)smaller(turns - floor(turns), 1 - 1e-7);
}

void aim_sky(const Packing *job) {
    const Environment *environment = &job->shot->environment;
    const bool is_studio = environment->kind == ENVIRONMENT_STUDIO;
    const Environment gradient = is_studio ? studio_backdrop() : *environment;
    PackedSky *sky = &job->packed->constants.sky;
    sky->bottom = narrow(vec3_scale(gradient.bottom, environment->strength), 0);
    sky->top = narrow(vec3_scale(gradient.top, environment->strength), 0);
    sky->strength = (float)environment->strength;
    sky->turns = (float)sky_turns(job->shot);
    sky->hides_map = is_studio;
    sky->up_axis = (uint32_t)job->shot->up_axis;
    sky->is_transparent = shot_is_cut_out(job->shot);
    const double *background = job->shot->settings.background;
    job->packed->constants.page =
        narrow(is_set(background[0]) ? vec3_load(background) : vec3_all(1), 0);
}

static PackedSun pack_sun(const Lamp *lamp, const Shot *shot) {
    const double half_chord = lamp->outer < LEAST_SUN_RADIUS ? 0 : sin(radians(lamp->outer) / 2);
    const Vec3 color = lamp->color;
    const Vec3 direction = turned_about(lamp->direction, axis_vector(shot->up_axis),
                                        value_or(shot->settings.light_turn, 0));
    return (PackedSun){narrow(direction, 2 * half_chord * half_chord),
                       narrow(color, (color.x + color.y + color.z) / 3)};
}

bool pack_suns(const Packing *job, Error *error) {
    Constants *constants = &job->packed->constants;
    ARRAY(PackedSun) suns = {0};
    LightSurvey *lights = &job->packed->lights;
    const double strength = job->shot->environment.strength;
    const double sky_irradiance = lights->map_irradiance * strength;
    lights->far_irradiance = M_PI * (lights->map_mean + sky_brightness(job->shot)) * strength;
    lights->far_peak = lights->map_peak * strength;
    bool ok = true;
    // Chances follow the square root of irradiance, since the dimmer light may be the only one that
    // reaches a shadow.
    double total = sqrt(sky_irradiance);
    for (size_t i = 0; ok && i < job->scene->lamps.count; i++) {
        const Lamp *lamp = &job->scene->lamps.items[i];
        if (lamp->kind == LAMP_SUN && vec3_magnitude(lamp->color) > 0) {
            const PackedSun sun = pack_sun(lamp, job->shot);
            ok = ARRAY_PUSH(&suns, sun, error);
            total += sqrtf(sun.irradiance.w);
            lights->far_irradiance += sun.irradiance.w;
            lights->far_peak = larger(lights->far_peak,
                                      vec3_magnitude(lamp->color) / (2 * M_PI * sun.direction.w));
        }
    }
    constants->tree_chance = constants->light_count == 0 ? 0 : total > 0 ? 0.5F : 1;
    const double scale = total > 0 ? (1 - constants->tree_chance) / total : 0;
    for (size_t i = 0; i < suns.count; i++)
        suns.items[i].irradiance.w = (float)(scale * sqrtf(suns.items[i].irradiance.w));
    constants->sky.chance = (float)(scale * sqrt(sky_irradiance));
    constants->sun_count = (uint32_t)suns.count;
    job->packed->features.far_lights = suns.count > 0 || constants->sky.width > 0;
    ok = ok && pack_buffer(job, SCENE_SUNS, suns.items, suns.count * sizeof *suns.items, "the suns",
                           error);
    free(suns.items);
    return ok;
}
