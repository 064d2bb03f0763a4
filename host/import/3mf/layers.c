#include "import/3mf/layers.h"

#include "image/colormap.h"
#include "import/3mf/resources.h"

static bool decode_texture(Document *document, Resource *texture) {
    if (texture->is_decoded || !texture->file)
        return true;
    texture->is_decoded = true;
    document->layer_texels += bitmap_pixel_count(texture->file->bytes);
    if (document->layer_texels > MAX_INPUT_PIXELS)
        return FAIL(document->model->error, ERROR_INPUT,
                    "%s: its layered textures have more than the limit of %d pixels in all",
                    document->model->path, MAX_INPUT_PIXELS);
    Error cause;
    return bitmap_decode(texture->file->bytes, texture->file->name, &texture->bitmap, &cause) ||
           model_leave_texture_out(document->model, &cause);
}

bool find_layer_sources(Document *document, const Resource *owner, LayerSources *sources) {
    *sources = (LayerSources){owner};
    for (size_t i = 0; i < owner->layer_count; i++) {
        const Resource *group = find_resource(document, owner->part, owner->layers[i]);
        Resource *texture = group && group->kind == RESOURCE_COORDINATES
                                ? find_resource(document, owner->part, group->source)
                                : NULL;
        if (texture && !decode_texture(document, texture))
            return false;
        sources->groups[i] = group;
        sources->textures[i] = texture && texture->bitmap.rgba ? texture : NULL;
    }
    return true;
}

bool stack_layers(const LayerSources *sources, const Facet *facet, LayerStack *stack) {
    const Resource *owner = sources->owner;
    stack->count = 0;
    for (size_t i = 0; i < owner->layer_count; i++) {
        const Resource *group = sources->groups[i];
        Layer layer = {sources->textures[i], .multiplies = owner->multiplies[i]};
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t entry = facet->properties[corner] * owner->layer_count + i;
            if (!group || entry >= owner->picks.count ||
                owner->picks.items[entry] >= group->properties.count)
                return false;
            layer.corners[corner] = &group->properties.items[owner->picks.items[entry]];
        }
        if (i == 0)
            stack->has_material = group->kind == RESOURCE_MATERIALS;
        if (group->kind != RESOURCE_COORDINATES || layer.texture)
            stack->layers[stack->count++] = layer;
    }
    return stack->count > 0;
}

double stack_texel_span(const LayerStack *stack) {
    double span = -1;
    for (const Layer *layer = stack->layers; layer < stack->layers + stack->count; layer++) {
        for (size_t i = 0; layer->texture && i < 3; i++) {
            const double *from = layer->corners[i]->uv;
            const double *to = layer->corners[(i + 1) % 3]->uv;
            span = larger(span, hypot((to[0] - from[0]) * layer->texture->bitmap.width,
                                      (to[1] - from[1]) * layer->texture->bitmap.height));
        }
    }
    return span;
}

static Rgba rgba_step(Rgba sum, Rgba color, double weight) {
    return (Rgba){vec3_step(sum.rgb, color.rgb, weight), sum.alpha + weight * color.alpha};
}

static size_t wrapped(double texel, uint32_t size, TextureWrap wrap) {
    const double period = wrap == TEXTURE_MIRRORS ? 2.0 * size : size;
    if (wrap != TEXTURE_CLAMPS)
        texel -= period * floor(texel / period);
    if (wrap == TEXTURE_MIRRORS && texel >= size)
        texel = period - 1 - texel;
    return (size_t)smaller(larger(texel, 0), size - 1);
}

static Rgba sample(const Resource *texture, const double uv[2]) {
    const Bitmap *bitmap = &texture->bitmap;
    const uint32_t sizes[2] = {bitmap->width, bitmap->height};
    size_t places[2][2];
    double shares[2];
    bool is_outside = false;
    for (size_t axis = 0; axis < 2; axis++) {
        const double at = uv[axis] * sizes[axis] - 0.5;
        shares[axis] = texture->texture.is_nearest ? at - floor(at) >= 0.5 : at - floor(at);
        for (int side = 0; side < 2; side++)
            places[axis][side] =
                wrapped(floor(at) + side, sizes[axis], texture->texture.wrap[axis]);
        is_outside |= texture->has_border[axis] && (uv[axis] < 0 || uv[axis] > 1);
    }
    Rgba sum = {0};
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *texel = bitmap->rgba + 4 * (places[1][i / 2] * sizes[0] + places[0][i % 2]);
        const Rgba color = {color_from_srgb(little_word(texel)), is_outside ? 0 : texel[3] / 255.0};
        sum = rgba_step(sum, color,
                        (i % 2 ? shares[0] : 1 - shares[0]) * (i / 2 ? shares[1] : 1 - shares[1]));
    }
    return sum;
}

static Rgba layer_color(const Layer *layer, Vec3 weights) {
    Rgba color = {0};
    double uv[2] = {0};
    for (int i = 0; i < 3; i++) {
        color = rgba_step(color, layer->corners[i]->color, vec3_axis(weights, i));
        for (size_t axis = 0; axis < 2; axis++)
            uv[axis] += vec3_axis(weights, i) * layer->corners[i]->uv[axis];
    }
    return layer->texture ? sample(layer->texture, uv) : color;
}

static Vec3 cover(Vec3 below, Rgba above) {
    return vec3_step(below, vec3_sub(above.rgb, below), above.alpha);
}

// The layers on a material are blended among themselves first, as a coat.
Vec3 stack_color(const LayerStack *stack, Vec3 weights) {
    const Vec3 base = layer_color(stack->layers, weights).rgb;
    Rgba coat = {base, 1};
    for (size_t i = 1; i < stack->count; i++) {
        const Rgba color = layer_color(&stack->layers[i], weights);
        const bool multiplies = stack->layers[i].multiplies;
        if (i == 1 && stack->has_material)
            coat = (Rgba){color.rgb, multiplies ? 1 : color.alpha};
        else if (multiplies)
            coat = (Rgba){vec3_mul(coat.rgb, color.rgb), coat.alpha * color.alpha};
        else
            coat = (Rgba){cover(coat.rgb, color), color.alpha + coat.alpha * (1 - color.alpha)};
    }
    return stack->has_material ? cover(base, coat) : coat.rgb;
}
