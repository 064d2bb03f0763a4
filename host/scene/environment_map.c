#include "scene/environment_map.h"

#include "image/image_read.h"

void environment_adopt(Environment *environment, Image map) {
    // Lossy compression leaves negative texels, and a sun that overflowed a half leaves infinite
    // ones, which keep the brightest value that the map holds.
    float brightest = 0;
    for (size_t i = 0; i < image_value_count(&map); i++) {
        if (map.values[i] > brightest && map.values[i] <= MAX_RADIANCE)
            brightest = map.values[i];
    }
    for (size_t i = 0; i < image_value_count(&map); i++)
        map.values[i] = (float)smaller(larger(map.values[i], 0), brightest);
    image_free(&environment->map);
    *environment = (Environment){.kind = ENVIRONMENT_MAP, .map = map, .strength = 1};
}

bool environment_load(const char *path, Environment *environment, Error *error) {
    Image map;
    const bool ok = image_read_float(path, &map, error);
    if (ok)
        environment_adopt(environment, map);
    return ok;
}
