// Packs the environment and the suns, and shares out the chances of sampling each light.
#include "pack/packing.h"

#include "scene/studio.h"

#include <stdlib.h>

// The studio's map lasts only for this call, and so is copied.
static bool pack_map(const Packing *job, const EnvironmentMap *map, Error *error) {
    job->packed->constants.sky.width = map->image.width;
    job->packed->constants.sky.height = map->image.height;
    LightSurvey *lights = &job->packed->lights;
    lights->map_mean = map->mean;
    lights->map_peak = map->peak;
    lights->map_irradiance = map->irradiance;
    bool (*const pack)(const Packing *, SceneBuffer, const void *, size_t, const char *, Error *) =
        job->shot->environment.map ? pack_lent : pack_buffer;
    return pack(job, SCENE_SKY_TEXELS, map->texels,
                sizeof *map->texels * map->image.width * map->image.height, "the environment map",
                error) &&
           pack(job, SCENE_SKY_CDF, map->cdf, map->cdf_count * sizeof *map->cdf,
                "the environment map", error);
}

bool with_sky_map(const Packing *job, SkyMapUser *use, Error *error) {
    const Environment *sky = &job->shot->environment;
    if (sky->map)
        return use(job, sky->map, error);
    Image image = {0};
    EnvironmentMap *own = sky->kind != ENVIRONMENT_STUDIO || studio_map(&image, error)
                              ? environment_map_create(image, error)
                              : NULL;
    const bool ok = own && use(job, own, error);
    environment_map_release(own);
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
