#include "shot/stage.h"

#include "base/random.h"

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
    for (int i = 0; i < POINTS; i++) {
        const Instance *instance =
            &scene->instances.items[random_bits(&random) % scene->instances.count];
        const uint32_t count = scene->meshes.items[instance->mesh].triangle_count;
        Vec3 corners[3];
        instance_triangle(scene, instance, random_bits(&random) % count, corners);
        const Vec3 u = vec3_sub(corners[1], corners[0]);
        const Vec3 v = vec3_sub(corners[2], corners[0]);
        const double root = sqrt(random_unit(&random));
        const double share = random_unit(&random);
        const Vec3 point = vec3_step(vec3_step(corners[0], u, root * share), v, root * (1 - share));
        double irradiance = 0;
        for (size_t lamp = 0; lamp < scene->lamps.count; lamp++)
            irradiance += lamp_irradiance(&scene->lamps.items[lamp], point);
        if (isnormal(irradiance)) {
            const double area = count * vec3_length(vec3_cross(u, v));
            log_sum += area * log(irradiance);
            lit_area += area;
        }
    }
    return lit_area > 0 ? exp(log_sum / lit_area) : 0;
}

// Above 0 if the ray leaves more closed surfaces than it enters.
static int exits_less_entries(const Scene *scene, Vec3 origin, Vec3 direction) {
    int sum = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        for (size_t t = 0; t < scene->meshes.items[instance->mesh].triangle_count; t++) {
            Vec3 c[3];
            instance_triangle(scene, instance, t, c);
            const Vec3 area = vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]));
            const double side = vec3_dot(area, vec3_sub(c[0], origin));
            bool is_hit = true;
            for (int k = 0; is_hit && k < 3; k++)
                is_hit = side * vec3_dot(direction, vec3_cross(vec3_sub(c[k], origin),
                                                               vec3_sub(c[(k + 1) % 3], origin))) >
                         0;
            sum += is_hit * (side > 0 ? 1 : -1);
        }
    }
    return sum;
}

// An editor's start-up camera, which looks at the origin, is often exported by accident. It is of
// no use if the model has swallowed it.
static bool is_buried(const Scene *scene, const CameraSpec *camera) {
    enum { MOST_TRIANGLES = 5000000 };
    const Vec3 forward = vec3_unit(vec3_sub(camera->at, camera->from));
    bool is_inside = vec3_dot(forward, vec3_unit(camera->from)) < -0.99 &&
                     scene_triangle_count(scene) <= MOST_TRIANGLES;
    for (int i = 0; is_inside && i < 4; i++)
        is_inside = exits_less_entries(
                        scene, camera->from,
                        vec3(i & 1 ? 0.7 : -0.6, i & 2 ? 0.5 : -0.55, i % 3 ? 0.45 : -0.65)) > 0;
    return is_inside;
}

// If their ranges would leave the model dark, the lamps lose them.
static double irradiance_in_reach(Scene *scene) {
    const double irradiance = typical_irradiance(scene);
    for (size_t i = 0; i < scene->lamps.count; i++) {
        Lamp *lamp = &scene->lamps.items[i];
        lamp->range = irradiance > 0 ? lamp->range : 0;
    }
    return irradiance > 0 ? irradiance : typical_irradiance(scene);
}

bool stage_model(Scene *scene, const char *path, bool keeps_lamps, Error *error) {
    scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
    scene->has_floor = scene->instances.count > 0;
    if (scene->cameras.count > 0 && is_buried(scene, &scene->cameras.items[0].spec)) {
        scene->lamps.count = 0;
        return scene_warn_of(
            scene, path,
            "the file's camera is inside the model, so a framed view and the studio "
            "are used; --camera selects it all the same",
            error);
    }
    if (scene->cameras.count > 0)
        scene->camera = scene->cameras.items[0].spec;
    const double irradiance = keeps_lamps && scene->lamps.count && scene->instances.count
                                  ? irradiance_in_reach(scene)
                                  : 0;
    if (irradiance == 0) {
        scene->lamps.count = 0;
        return true;
    }
    // Authors write candela and lux, or small numbers with no unit. Either way, white comes out
    // white where it faces the light.
    for (size_t i = 0; i < scene->lamps.count; i++)
        scene->lamps.items[i].color = vec3_scale(scene->lamps.items[i].color, M_PI / irradiance);
    scene->environment = environment_constant(vec3_all(0));
    return true;
}
