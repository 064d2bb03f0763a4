#include "shot/lamps.h"

// Head-on and unshadowed.
static double lamp_irradiance(const Lamp *lamp, Vec3 point) {
    const double power = vec3_magnitude(lamp->color);
    if (lamp->kind == LAMP_SUN)
        return power;
    const Vec3 offset = vec3_sub(point, lamp->position);
    if (lamp->kind == LAMP_SPOT &&
        vec3_dot(vec3_unit(offset), lamp->direction) < cos(radians(lamp->outer)))
        return 0;
    const double fading =
        lamp->range > 0 ? larger(1 - pow(vec3_length(offset) / lamp->range, 4), 0) : 1;
    return fading * power / vec3_dot(offset, offset);
}

// The geometric mean over the lit surface, which a few points right beside a lamp do not sway.
static double typical_irradiance(const Scene *scene) {
    enum { POINTS = 4096 };
    Random random = {1};
    double log_sum = 0;
    double lit_area = 0;
    for (int i = 0; i < POINTS && scene->instances.count > 0; i++) {
        const SurfaceSample sample = sample_surface(scene, &random);
        double irradiance = 0;
        for (size_t lamp = 0; lamp < scene->lamps.count; lamp++)
            irradiance += lamp_irradiance(&scene->lamps.items[lamp], sample.point);
        if (isnormal(irradiance)) {
            log_sum += sample.area * log(irradiance);
            lit_area += sample.area;
        }
    }
    return lit_area > 0 ? exp(log_sum / lit_area) : 0;
}

// If their ranges would leave the model dark, the lamps lose them.
double lamps_irradiance(Scene *scene) {
    const double irradiance = typical_irradiance(scene);
    for (size_t i = 0; i < scene->lamps.count; i++) {
        Lamp *lamp = &scene->lamps.items[i];
        lamp->range = irradiance > 0 ? lamp->range : 0;
    }
    return irradiance > 0 ? irradiance : typical_irradiance(scene);
}

static bool is_clear(Probe *probe, Vec3 point, Vec3 direction, double end) {
    return !probe_cast(probe, (ProbeRay){point, direction, 0, end}, PROBE_SHADING_FACE,
                       &(ProbeHit){0});
}

static bool is_lit(Probe *probe, Vec3 point, Vec3 normal, double enough) {
    for (size_t i = 0; enough > 0 && i < probe->scene->lamps.count; i++) {
        const Lamp *lamp = &probe->scene->lamps.items[i];
        const bool is_sun = lamp->kind == LAMP_SUN;
        const Vec3 way = is_sun ? lamp->direction : vec3_sub(lamp->position, point);
        const double light = lamp_irradiance(lamp, point) * vec3_dot(normal, vec3_unit(way));
        probe->work_left--;
        if (light > 0 && is_clear(probe, point, way, is_sun ? INFINITY : 1))
            enough -= light;
    }
    return enough <= 0;
}

bool lamps_suffice(Probe *probe, const Shot *shots, size_t count, double irradiance) {
    Random random = {1};
    bool do_suffice = true;
    for (const Shot *shot = shots; do_suffice && shot < shots + count; shot++) {
        int seen = 0;
        int lit = 0;
        int open = 0; // of those in the dark
        probe_refill(probe);
        for (size_t i = 0; i < SIGHT_RAYS && probe->work_left > 0; i++) {
            const ProbeRay ray = sight_ray(shot, i);
            ProbeHit hit;
            if (!probe_cast(probe, ray, PROBE_SEEN_FACE, &hit))
                continue;
            const Material *material = &probe->scene->materials.items[hit.material];
            const Vec3 point = vec3_step(ray.origin, ray.direction, hit.distance * (1 - 1e-6));
            const bool has_light = material->is_unlit || material_emits(material) ||
                                   is_lit(probe, point, hit.normal, 0.01 * irradiance);
            seen++;
            lit += has_light;
            open +=
                !has_light &&
                is_clear(probe, point, vec3_add(hit.normal, random_direction(&random)), INFINITY);
        }
        do_suffice = lit > 0 && open <= 0.2 * seen;
    }
    return do_suffice;
}

// Over the whole surface, by the factors alone.
static double mean_emission(const Scene *scene) {
    enum { POINTS = 1024 };
    Random random = {1};
    double sum = 0;
    double area = 0;
    for (int i = 0; i < POINTS; i++) {
        const SurfaceSample sample = sample_surface(scene, &random);
        const Material *material = &scene->materials.items[sample.instance->material];
        sum += material->is_unlit ? 0 : sample.area * vec3_magnitude(material->emission);
        area += sample.area;
    }
    return area > 0 ? sum / area : 0;
}

void lamps_rescale(Scene *scene, double irradiance, bool are_alone) {
    const double glow = scene->has_photometric_units ? M_PI * mean_emission(scene) : 0;
    const double factor =
        are_alone ? M_PI / larger(irradiance, glow) : smaller(0.4 * M_PI / irradiance, 1);
    scene_scale_lamps(scene, factor);
    for (size_t i = 0; scene->has_photometric_units && i < scene->materials.count; i++) {
        Material *material = &scene->materials.items[i];
        if (!material->is_unlit)
            material->emission =
                vec3_min(vec3_scale(material->emission, factor), vec3_all(MAX_RADIANCE));
    }
}
