// Writes the textures, which keep their indices, and all their texels in one array.
#include "pack/packing.h"
#include "scene/tangents.h"

#include <stdlib.h>
#include <string.h>

// Idle lanes read the first texture, so one that has lost its bitmap still gets a texel.
static PackedTexture pack_texture(const Texture *texture, const Bitmap *bitmap,
                                  uint32_t first_texel) {
    _Static_assert((int)TEXTURE_CLAMPS == (int)WRAP_CLAMP &&
                       (int)TEXTURE_MIRRORS == (int)WRAP_MIRROR,
                   "the same order");
    const double(*rows)[3] = texture->transform;
    return (PackedTexture){narrow(vec3(rows[0][0], rows[0][1], rows[0][2]), texture->strength),
                           narrow(vec3(rows[1][0], rows[1][1], rows[1][2]), 0),
                           bitmap->rgba ? first_texel : 0,
                           (uint32_t)count_max(bitmap->width, 1),
                           (uint32_t)count_max(bitmap->height, 1),
                           texture->wrap[0] | texture->wrap[1] << 2 |
                               (texture->is_nearest ? TEXTURE_IS_NEAREST : 0) |
                               (texture->uv_set ? TEXTURE_USES_SECOND_UV : 0) |
                               (texture_is_srgb(texture) ? TEXTURE_IS_SRGB : 0) |
                               (texture_is_turned(texture) ? TEXTURE_IS_TURNED : 0) |
                               texture->role << TEXTURE_ROLE_SHIFT};
}

// Returns false unless the scene's own array holds them all.
static bool find_in_scene(const Scene *scene, uint32_t *first_texels) {
    bool holds_all = scene->texels.count <= MAX_TEXELS;
    for (size_t i = 0; holds_all && i < scene->bitmaps.count; i++) {
        const size_t place = scene_texel_place(scene, &scene->bitmaps.items[i]);
        holds_all = place != NOT_AMONG_TEXELS || !scene->bitmaps.items[i].rgba;
        first_texels[i] = place != NOT_AMONG_TEXELS ? (uint32_t)place : 0;
    }
    return holds_all;
}

static bool pack_texels(const Packing *job, uint32_t *first_texels, Error *error) {
    if (find_in_scene(job->scene, first_texels))
        return pack_lent(job, SCENE_TEXELS, job->scene->texels.items,
                         job->scene->texels.count * sizeof(uint32_t), "the textures", error);
    const Bitmap *bitmaps = job->scene->bitmaps.items;
    const size_t count = job->scene->bitmaps.count;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        first_texels[i] = (uint32_t)total;
        total += (size_t)bitmaps[i].width * bitmaps[i].height;
    }
    if (total > MAX_TEXELS)
        return FAIL(error, ERROR_INPUT, "the textures have %zu texels, and the limit is %u", total,
                    MAX_TEXELS);
    uint32_t *texels =
        pack_mapped(job, SCENE_TEXELS, total * sizeof *texels, "the textures", error);
    if (!texels)
        return false;
#pragma omp parallel for schedule(dynamic) if (total > PARALLEL_COUNT)
    for (size_t i = 0; i < count; i++) {
        if (bitmaps[i].rgba)
            memcpy(texels + first_texels[i], bitmaps[i].rgba,
                   sizeof *texels * bitmaps[i].width * bitmaps[i].height);
    }
    return pack_unmap(job, SCENE_TEXELS, texels, error);
}

bool pack_textures(const Packing *job, Error *error) {
    const Scene *scene = job->scene;
    uint32_t *first_texels = calloc(scene->bitmaps.count + 1, sizeof *first_texels);
    PackedTexture *textures = calloc(scene->textures.count + 1, sizeof *textures);
    bool ok =
        first_texels && textures ? pack_texels(job, first_texels, error) : FAIL_NO_MEMORY(error);
    for (size_t i = 0; ok && i < scene->textures.count; i++) {
        const Texture *texture = &scene->textures.items[i];
        textures[i] = pack_texture(texture, &scene->bitmaps.items[texture->bitmap],
                                   first_texels[texture->bitmap]);
    }
    ok = ok && pack_buffer(job, SCENE_TEXTURES, textures,
                           (scene->textures.count + 1) * sizeof *textures, "the textures", error);
    free(first_texels);
    free(textures);
    return ok;
}
