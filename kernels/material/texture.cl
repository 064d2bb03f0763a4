// Bilinear look-ups in textures of four bytes a texel.

// These serve all paths here, and one ray in alpha_test.cl.
#define WRAP_COORDINATE(u, mode)                                                                   \
    (mode == WRAP_REPEAT   ? u - floor(u)                                                          \
     : mode == WRAP_MIRROR ? fabs(u - 2.0f * floor(0.5f * u + 0.5f))                               \
                           : u)
// The texels on either side of the edge `n`, which lies in [0, size].
#define TEXEL_BEFORE(n, size, mode) (n > 0 ? n - 1 : mode == WRAP_REPEAT ? size - 1 : 0)
#define TEXEL_AFTER(n, size, mode) (n < size ? n : mode == WRAP_REPEAT ? 0 : size - 1)

// As PackedTexture.
typedef struct {
    Vec4 u, v;
    Uints first_texel;
    Ints width, height;
    Ints flags;
} Texture;

INLINE Texture texture_load(const Scene *scene, Uints index) {
    global const PackedTexture *all = scene->textures;
    const Texture texture = {.u = LOAD_VEC4(all, index, u),
                             .v = LOAD_VEC4(all, index, v),
                             .first_texel = LOAD_UINTS(all, index, first_texel),
                             .width = LOAD_INTS(all, index, width),
                             .height = LOAD_INTS(all, index, height),
                             .flags = LOAD_INTS(all, index, flags)};
    return texture;
}

// Takes a direction in the picture, with y up, to the tangents of the untransformed coordinates.
INLINE Vec texture_direction(const Texture *texture, Vec direction) {
    const Mask is_turned = (texture->flags & TEXTURE_IS_TURNED) != 0;
    if (!ANY(is_turned))
        return direction;
    const Vec u = texture->u.xyz, v = texture->v.xyz;
    const Real side = u.x * v.y < u.y * v.x ? -1.0f : 1.0f;
    const Vec right = scale(safe_unit(vec(v.y, v.x, 0.0f)), side);
    const Real up = direction.y * side;
    return pick(is_turned,
                vec(direction.x * right.x - up * right.y, direction.x * right.y + up * right.x,
                    direction.z),
                direction);
}

// The polynomial is fitted to the power law, and is within 0.3% of it.
INLINE Real srgb_to_linear(Real c) {
    const Real high = ((0.0780813f * c + -0.2860725f) * c + 0.6497351f) * c;
    return c > 0.04045f ? ((high + 0.5253654f) * c + 0.0319422f) * c + 0.0009486f
                        : c * (1.0f / 12.92f);
}

INLINE Real byte_value(Uints bits) {
    return to_real(as_ints(bits & 0xFF)) * (1.0f / 255.0f);
}

// Colours are decoded before they are mixed.
INLINE Vec4 texel_value(const Scene *scene, Uints index, Mask is_srgb) {
    Uints bits;
#pragma unroll
    for (uint path = 0; path < PATH_WIDTH; path++)
        PATH(bits, path) = scene->texels[PATH(index, path)];
    Vec4 texel = {{byte_value(bits), byte_value(bits >> 8), byte_value(bits >> 16)},
                  byte_value(bits >> 24)};
    if (ANY(is_srgb))
        texel.xyz = pick(is_srgb,
                         vec(srgb_to_linear(texel.xyz.x), srgb_to_linear(texel.xyz.y),
                             srgb_to_linear(texel.xyz.z)),
                         texel.xyz);
    return texel;
}

typedef struct {
    Ints before, after;
    Real share;
} TexelPair;

INLINE TexelPair texels_around(Vec row, Vec2 uv, Ints size, Ints mode, Mask is_nearest) {
    const Real u = row.x * uv.x + row.y * uv.y + row.z;
    const Real place = within(WRAP_COORDINATE(u, mode), 0.0f, 1.0f) * to_real(size) + 0.5f;
    const Ints edge = to_ints(place);
    const Real share = place - to_real(edge);
    const TexelPair pair = {TEXEL_BEFORE(edge, size, mode), TEXEL_AFTER(edge, size, mode),
                            is_nearest ? (share < 0.5f ? 0.0f : 1.0f) : share};
    return pair;
}

NOINLINE Vec4 texture_value(const Scene *scene, const Texture *texture, Vec2 uv) {
    const Mask is_nearest = (texture->flags & TEXTURE_IS_NEAREST) != 0;
    const Mask is_srgb = (texture->flags & TEXTURE_IS_SRGB) != 0;
    const TexelPair x =
        texels_around(texture->u.xyz, uv, texture->width, texture->flags & WRAP_MASK, is_nearest);
    const TexelPair y = texels_around(texture->v.xyz, uv, texture->height,
                                      texture->flags >> 2 & WRAP_MASK, is_nearest);
    const Uints above = texture->first_texel + as_uints(y.before * texture->width);
    const Uints below = texture->first_texel + as_uints(y.after * texture->width);
    const Uints left = as_uints(x.before), right = as_uints(x.after);
    return mix4(mix4(texel_value(scene, above + left, is_srgb),
                     texel_value(scene, above + right, is_srgb), x.share),
                mix4(texel_value(scene, below + left, is_srgb),
                     texel_value(scene, below + right, is_srgb), x.share),
                y.share);
}
