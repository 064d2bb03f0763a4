// Lamps and the environment from the caller.
#include "edit/edit.h"

#include "image/codecs.h"
#include "scene/caller_array.h"
#include "scene/environment_map.h"

static bool read_lamp(const cltrace_light *given, Lamp *lamp, Error *error) {
    _Static_assert((int)LAMP_SUN == (int)CLTRACE_SUN, "the kinds are in the same order");
    const bool is_sun = given->type == CLTRACE_SUN;
    const Vec3 direction = vec3_load(given->direction);
    *lamp = (Lamp){(LampKind)given->type,
                   vec3_load(given->position),
                   given->type == CLTRACE_POINT ? vec3_all(0) : vec3_unit(direction),
                   vec3_load(given->color),
                   given->inner_angle / 2,
                   given->angle / 2,
                   given->range};
    return check_range("light's type", given->type, (Range){0, CLTRACE_SUN}, error) &&
           check_ranges("light's position", given->position, 3, COORDINATES, error) &&
           check_ranges("light's colour", given->color, 3,
                        (Range){0, is_sun ? MAX_RADIANCE : MAX_COORDINATE}, error) &&
           check_range("light's angle", given->angle,
                       (Range){given->type == CLTRACE_SPOT ? 0.02 : 0, is_sun ? 180 : 360},
                       error) &&
           check_range("light's inner angle", given->inner_angle, (Range){0, given->angle},
                       error) &&
           check_range("light's range", given->range, (Range){0, MAX_COORDINATE}, error) &&
           (given->type == CLTRACE_POINT || isnormal(vec3_length(direction)) ||
            FAIL(error, ERROR_ARGUMENT, "a direction is zero or not finite"));
}

bool edit_add_light(Scene *scene, const cltrace_light *given, Error *error) {
    Lamp lamp;
    const bool ok = read_lamp(given, &lamp, error) && ARRAY_PUSH(&scene->lamps, lamp, error);
    scene->versions[SECTION_LAMPS] += ok;
    return ok;
}

static bool check_light(const Scene *scene, uint32_t index, Error *error) {
    return (index < scene->lamps.count && !scene->lamps.items[index].is_removed) ||
           FAIL(error, ERROR_ARGUMENT, "there is no light %u", index);
}

bool edit_get_light(const Scene *scene, uint32_t index, cltrace_light *light, Error *error) {
    if (!check_light(scene, index, error))
        return false;
    const Lamp *lamp = &scene->lamps.items[index];
    *light = (cltrace_light){(cltrace_light_type)lamp->kind, .angle = 2 * lamp->outer,
                             .inner_angle = 2 * lamp->inner, .range = lamp->range};
    vec3_save(light->position, lamp->position);
    vec3_save(light->direction, lamp->direction);
    vec3_save(light->color, lamp->color);
    return true;
}

bool edit_set_light(Scene *scene, uint32_t index, const cltrace_light *given, Error *error) {
    // A black sun keeps the place of one that is removed.
    Lamp lamp = {LAMP_SUN, .direction = {0, 1, 0}, .outer = 1, .is_removed = true};
    if (!check_light(scene, index, error) || (given && !read_lamp(given, &lamp, error)))
        return false;
    scene->lamps.items[index] = lamp;
    scene->versions[SECTION_LAMPS]++;
    return true;
}

static bool note_sky(Scene *scene) {
    scene->studio_yields = false;
    scene->versions[SECTION_SKY]++;
    return true;
}

bool edit_set_sky(Scene *scene, const double bottom[3], const double top[3], Error *error) {
    if (!check_ranges("sky's colour", bottom, 3, RADIANCES, error) ||
        !check_ranges("sky's colour", top, 3, RADIANCES, error))
        return false;
    environment_map_release(scene->environment.map);
    scene->environment = environment_constant(vec3_load(bottom));
    scene->environment.top = vec3_load(top);
    return note_sky(scene);
}

bool edit_set_map(Scene *scene, cltrace_array rgb, uint32_t width, uint32_t height, Error *error) {
    if (!array_check(rgb, "texels", 3, error) ||
        !image_check_size(width, height, "the map", error)) {
        error->kind = ERROR_ARGUMENT;
        return false;
    }
    Image map;
    if (!image_create(&map, width, height, 3, error))
        return false;
    for (size_t i = 0; i < (size_t)width * height; i++)
        vec3_store(map.values + 3 * i, array_item(rgb, i, 3));
    return environment_adopt(&scene->environment, map, error) && note_sky(scene);
}

bool edit_share_sky(Scene *scene, const Scene *other) {
    environment_share(&scene->environment, &other->environment);
    return note_sky(scene);
}

bool edit_load_map(Scene *scene, const char *path, Error *error) {
    return environment_load(path, &scene->environment, error) && note_sky(scene);
}
