// The one array that holds a scene's decoded bitmaps.
#include "scene/scene.h"

#include <stdlib.h>

size_t scene_texel_place(const Scene *scene, const Bitmap *bitmap) {
    const size_t place = ((uintptr_t)bitmap->rgba - (uintptr_t)scene->texels.items) / 4;
    return bitmap->rgba && place < scene->texels.count ? place : NOT_AMONG_TEXELS;
}

static bool grow_texels(Scene *scene, size_t capacity) {
    const size_t count = scene->bitmaps.count;
    size_t *places = calloc(count + 1, sizeof *places);
    if (!places)
        return false;
    for (size_t i = 0; i < count; i++)
        places[i] = scene_texel_place(scene, &scene->bitmaps.items[i]);
    uint32_t *items = realloc(scene->texels.items, capacity * sizeof *items);
    if (items) {
        prefer_huge_pages(items, capacity * sizeof *items);
        scene->texels.items = items;
        scene->texels.capacity = capacity;
    }
    for (size_t i = 0; items && i < count; i++) {
        if (places[i] != NOT_AMONG_TEXELS)
            scene->bitmaps.items[i].rgba = (uint8_t *)(items + places[i]);
    }
    free(places);
    return items;
}

uint8_t *scene_add_texels(Scene *scene, size_t count, Error *error) {
    const size_t first = scene->texels.count;
    const bool ok = count <= scene->texels.capacity - first ||
                    grow_texels(scene, first + count_max(count, first / 2)) ||
                    FAIL_NO_MEMORY(error);
    scene->texels.count += ok ? count : 0;
    return ok ? (uint8_t *)(scene->texels.items + first) : NULL;
}

void scene_clear_bitmap(Scene *scene, size_t index) {
    Bitmap *bitmap = &scene->bitmaps.items[index];
    if (scene_texel_place(scene, bitmap) == NOT_AMONG_TEXELS)
        free(bitmap->rgba);
    *bitmap = (Bitmap){0};
}
