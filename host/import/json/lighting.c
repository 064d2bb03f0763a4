// The scene file's lights and environment.
#include "import/json/reader.h"

#include "scene/environment_map.h"

#include <limits.h>

#define INTENSITIES ((Range){0, MAX_COORDINATE})

static bool read_spot_cone(const JsonPlace *place, Lamp *lamp) {
    lamp->outer = 45;
    return fields_require(place, WORDS("direction")) &&
           field_direction(place, "direction", &lamp->direction) &&
           field_number(place, "outer", (Range){0.01, 180}, &lamp->outer) &&
           field_number(place, "inner", (Range){0, lamp->outer}, &lamp->inner);
}

static bool read_lamp(const JsonPlace *place, Lamp *lamp) {
    int kind = 0;
    if (!field_type(place, WORDS("point", "spot", "sun"), &kind))
        return false;
    *lamp = (Lamp){.kind = (LampKind)kind};
    if (kind == LAMP_SUN) {
        double diameter = SUN_DIAMETER;
        const bool ok = fields_allow(place, WORDS("type", "direction", "irradiance", "angle")) &&
                        fields_require(place, WORDS("direction", "irradiance")) &&
                        field_direction(place, "direction", &lamp->direction) &&
                        field_vec3(place, "irradiance", RADIANCES, &lamp->color) &&
                        field_number(place, "angle", (Range){0, 180}, &diameter);
        lamp->outer = diameter / 2;
        return ok;
    }
    return fields_allow(place, kind == LAMP_POINT ? WORDS("type", "position", "intensity")
                                                  : WORDS("type", "position", "intensity",
                                                          "direction", "inner", "outer")) &&
           fields_require(place, WORDS("position", "intensity")) &&
           field_vec3(place, "position", COORDINATES, &lamp->position) &&
           field_vec3(place, "intensity", INTENSITIES, &lamp->color) &&
           (kind == LAMP_POINT || read_spot_cone(place, lamp));
}

static bool read_strength_and_rotation(const JsonPlace *place, Environment *sky) {
    return field_number(place, "strength", RADIANCES, &sky->strength) &&
           field_number(place, "rotate", COORDINATES, &sky->rotate);
}

static bool read_map(const JsonPlace *place, const cltrace_load_options *options, Scene *scene) {
    Environment *sky = &scene->environment;
    char path[PATH_MAX];
    Error cause;
    return fields_allow(place, WORDS("type", "file", "strength", "rotate")) &&
           json_asset(place, options, scene, path) &&
           (environment_load(path, sky, &cause) || fail_because(place, &cause)) &&
           read_strength_and_rotation(place, sky);
}

static bool read_environment(const JsonPlace *root, const cltrace_load_options *options,
                             Scene *scene) {
    Environment *sky = &scene->environment;
    const JsonPlace place = place_member(root, "environment");
    if (!place.value) {
        *sky = scene_has_light(scene) ? environment_constant(vec3_all(0)) : environment_studio();
        return true;
    }
    enum { STUDIO, CONSTANT, GRADIENT, MAP };
    int type = 0;
    if (!field_type(&place, WORDS("studio", "constant", "gradient", "map"), &type))
        return false;
    *sky = type == STUDIO ? environment_studio() : environment_constant(vec3_all(0));
    if (type == MAP)
        return read_map(&place, options, scene);
    if (type == STUDIO) {
        return fields_allow(&place, WORDS("type", "strength", "rotate")) &&
               read_strength_and_rotation(&place, sky);
    }
    if (type == CONSTANT) {
        return fields_allow(&place, WORDS("type", "color")) &&
               fields_require(&place, WORDS("color")) &&
               field_vec3(&place, "color", RADIANCES, &sky->bottom) &&
               field_vec3(&place, "color", RADIANCES, &sky->top);
    }
    return fields_allow(&place, WORDS("type", "bottom", "top")) &&
           fields_require(&place, WORDS("bottom", "top")) &&
           field_vec3(&place, "bottom", RADIANCES, &sky->bottom) &&
           field_vec3(&place, "top", RADIANCES, &sky->top);
}

bool read_json_lighting(const JsonPlace *root, const cltrace_load_options *options, Scene *scene) {
    const JsonPlace lights = place_member(root, "lights");
    if (lights.value && !fields_are_list(&lights))
        return false;
    for (size_t i = 0; i < json_array_size(lights.value); i++) {
        const JsonPlace place = place_element(&lights, i);
        Lamp lamp;
        if (!read_lamp(&place, &lamp) || !ARRAY_PUSH(&scene->lamps, lamp, root->error))
            return false;
    }
    return read_environment(root, options, scene);
}
