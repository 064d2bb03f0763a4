#include "import/common/height_maps.h"

#include <stdlib.h>
#include <string.h>

// No format says how high white is. It is taken as this share of the map's side, or less if the
// map is so busy that its slopes would pass MOST_RMS_SLOPE.
#define RELIEF 0.01
#define MOST_RMS_SLOPE 0.2

static size_t texel_count(const Bitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height;
}

// A normal map is mostly (0.5, 0.5, 1), and a map of heights is grey.
static bool holds_normals(const Bitmap *bitmap) {
    int64_t blue_lead = 0;
    for (size_t i = 0; i < texel_count(bitmap); i++)
        blue_lead += 2 * bitmap->rgba[4 * i + 2] - bitmap->rgba[4 * i] - bitmap->rgba[4 * i + 1];
    return blue_lead > 100 * (int64_t)texel_count(bitmap);
}

static double height_at(const Bitmap *bitmap, uint32_t x, uint32_t y) {
    const uint8_t *texel =
        bitmap->rgba + 4 * ((size_t)(y % bitmap->height) * bitmap->width + x % bitmap->width);
    return (texel[0] + texel[1] + texel[2]) / (3.0 * UINT8_MAX);
}

// The fall from one texel to the next: to the right, and upward.
static Vec3 fall_at(const Bitmap *map, size_t texel) {
    const uint32_t x = (uint32_t)(texel % map->width) + map->width;
    const uint32_t y = (uint32_t)(texel / map->width) + map->height;
    return vec3((height_at(map, x - 1, y) - height_at(map, x + 1, y)) / 2,
                (height_at(map, x, y + 1) - height_at(map, x, y - 1)) / 2, 0);
}

static bool make_normal_map(const Bitmap *heights, Bitmap *normals, Error *error) {
    const size_t count = texel_count(heights);
    *normals = (Bitmap){heights->width, heights->height, malloc(4 * count)};
    if (!normals->rgba)
        return FAIL_NO_MEMORY(error);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec3 fall = fall_at(heights, i);
        squares += vec3_dot(fall, fall);
    }
    const double relief = smaller(RELIEF * sqrt((double)count),
                                  MOST_RMS_SLOPE / sqrt(larger(squares / (double)count, 1e-20)));
#pragma omp parallel for if (count > 100000)
    for (size_t i = 0; i < count; i++) {
        const Vec3 normal = vec3_unit(vec3_step(axis_vector(2), fall_at(heights, i), relief));
        for (int axis = 0; axis < 3; axis++)
            normals->rgba[4 * i + (size_t)axis] =
                (uint8_t)lrint(128 + 127 * vec3_axis(normal, axis));
        normals->rgba[4 * i + 3] = UINT8_MAX;
    }
    return true;
}

typedef struct {
    bool is_bump_map, has_other_use;
    uint32_t normal_map;
} BitmapUse;

// The heights stay if they are also the colours, as they often are.
static bool convert(Scene *scene, size_t index, BitmapUse *use, Error *error) {
    Bitmap *heights = &scene->bitmaps.items[index];
    Bitmap normals;
    use->normal_map = (uint32_t)index;
    if (!use->is_bump_map || !heights->rgba || holds_normals(heights))
        return true;
    if (!make_normal_map(heights, &normals, error))
        return false;
    if (!use->has_other_use) {
        memcpy(heights->rgba, normals.rgba, 4 * texel_count(heights));
        free(normals.rgba);
        return true;
    }
    use->normal_map = (uint32_t)scene->bitmaps.count;
    const bool ok = ARRAY_PUSH(&scene->bitmaps, normals, error);
    if (!ok)
        free(normals.rgba);
    return ok;
}

bool convert_height_maps(Scene *scene, size_t first_texture, size_t first_bitmap, Error *error) {
    const size_t count = scene->bitmaps.count - first_bitmap;
    BitmapUse *uses = calloc(count + 1, sizeof *uses);
    bool ok = uses || FAIL_NO_MEMORY(error);
    Texture *textures = scene->textures.items;
    for (size_t i = first_texture; ok && i < scene->textures.count; i++) {
        uses[textures[i].bitmap - first_bitmap].is_bump_map |= textures[i].may_be_heights;
        uses[textures[i].bitmap - first_bitmap].has_other_use |= !textures[i].may_be_heights;
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = convert(scene, first_bitmap + i, &uses[i], error);
    for (size_t i = first_texture; ok && i < scene->textures.count; i++) {
        if (textures[i].may_be_heights)
            textures[i].bitmap = uses[textures[i].bitmap - first_bitmap].normal_map;
    }
    free(uses);
    return ok;
}
