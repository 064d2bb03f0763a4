#include "import/3mf/atlas.h"

#include "image/colormap.h"

#include <stdlib.h>

// The corners of a facet lie on the middles of texels, with one more all round for the filter.
enum { MARGIN = 1 };

static uint32_t tile_span(size_t size) {
    return 2U << size;
}

static uint32_t tile_side(size_t size) {
    return tile_span(size) + 1 + 2 * MARGIN;
}

static size_t wanted_size(const LayerStack *stack) {
    const double span = stack_texel_span(stack);
    size_t size = 0;
    while (size + 1 < TILE_SIZES && tile_span(size) < span)
        size++;
    return size;
}

void atlas_reserve(Atlas *atlas, const LayerStack *stack) {
    atlas->sheets[wanted_size(stack)].count++;
}

static uint64_t atlas_texels(const Atlas *atlas) {
    uint64_t texels = 0;
    for (size_t size = 0; size <= atlas->largest; size++)
        texels += (uint64_t)atlas->sheets[size].count * tile_side(size) * tile_side(size);
    return texels;
}

static bool add_sheet(Atlas *atlas, size_t size, Model *model) {
    const uint32_t count = atlas->sheets[size].count;
    const uint32_t columns = atlas->sheets[size].columns = (uint32_t)ceil(sqrt(count));
    Bitmap bitmap = {columns * tile_side(size),
                     (uint32_t)divide_up(count, columns) * tile_side(size)};
    bitmap.rgba = calloc((size_t)bitmap.width * bitmap.height, 4);
    Material material = material_plastic(vec3_all(1));
    return (bitmap.rgba || FAIL_NO_MEMORY(model->error)) &&
           model_adopt_bitmap(model, bitmap, &atlas->sheets[size].bitmap) &&
           model_add_texture(model, &material,
                             texture_of(atlas->sheets[size].bitmap, ROLE_COLOR)) &&
           scene_add_material(model->scene, material, &atlas->sheets[size].material, model->error);
}

// A texture that repeats very often gets coarser, so that a small file cannot ask for much.
bool atlas_allocate(Atlas *atlas, Document *document) {
    enum { ALLOWANCE = 1 << 20, MOST_GROWTH = 32, MOST_TEXELS = 1 << 26 };
    const uint64_t budget =
        count_min(ALLOWANCE + MOST_GROWTH * document->layer_texels, MOST_TEXELS);
    for (atlas->largest = TILE_SIZES - 1;
         atlas->largest > 0 && document->baked_texels + atlas_texels(atlas) > budget;
         atlas->largest--)
        atlas->sheets[atlas->largest - 1].count += atlas->sheets[atlas->largest].count;
    document->baked_texels += atlas_texels(atlas);
    bool ok = true;
    for (size_t size = 0; ok && size <= atlas->largest; size++)
        ok = atlas->sheets[size].count == 0 || add_sheet(atlas, size, document->model);
    return ok;
}

uint32_t atlas_bake(Atlas *atlas, const LayerStack *stack, const Scene *scene, Floats uvs[3]) {
    const size_t size = count_min(wanted_size(stack), atlas->largest);
    const Bitmap *bitmap = &scene->bitmaps.items[atlas->sheets[size].bitmap];
    const uint32_t tile = atlas->sheets[size].used++;
    const uint32_t side = tile_side(size);
    const uint32_t left = tile % atlas->sheets[size].columns * side;
    const uint32_t top = tile / atlas->sheets[size].columns * side;
    const double span = tile_span(size);
#pragma omp parallel for schedule(dynamic) if (side > 100)
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side && x + y <= side + MARGIN; x++) {
            // Beyond the facet's sides, the colour at them goes on.
            const double u = larger((double)x - MARGIN, 0);
            const double v = larger((double)y - MARGIN, 0);
            const double whole = larger(span, u + v);
            const Vec3 color = stack_color(stack, vec3_scale(vec3(whole - u - v, u, v), 1 / whole));
            const uint32_t srgb = color_to_srgb(color) | 0xFF000000;
            for (size_t i = 0; i < 4; i++)
                bitmap->rgba[4 * ((size_t)(top + y) * bitmap->width + left + x) + i] =
                    (uint8_t)(srgb >> 8 * i);
        }
    }
    for (int i = 0; i < 3; i++)
        uvs[i] = (Floats){{(float)((left + MARGIN + 0.5 + (i == 1) * span) / bitmap->width),
                           (float)((top + MARGIN + 0.5 + (i == 2) * span) / bitmap->height)}};
    return atlas->sheets[size].material;
}
