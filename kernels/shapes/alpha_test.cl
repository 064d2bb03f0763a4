// Where rays pass through a surface: alpha masks, blended layers, and back faces that the camera
// must not see. This is decided during the walk, so a see-through layer costs no bounce.

// These serve one ray here, and all paths in texture.cl.
#define WRAP_COORDINATE(u, mode)                                                                   \
    (mode == WRAP_REPEAT   ? u - floor(u)                                                          \
     : mode == WRAP_MIRROR ? fabs(u - 2.0f * floor(0.5f * u + 0.5f))                               \
                           : u)
// The texels on either side of the edge `n`, which lies in [0, size].
#define TEXEL_BEFORE(n, size, mode) (n > 0 ? n - 1 : mode == WRAP_REPEAT ? size - 1 : 0)
#define TEXEL_AFTER(n, size, mode) (n < size ? n : mode == WRAP_REPEAT ? 0 : size - 1)

INLINE float texture_opacity(const Scene *scene, global const PackedTexture *texture, float2 uv) {
    const int2 size = (int2)(texture->width, texture->height);
    const int2 mode = (int2)(texture->flags, texture->flags >> 2) & WRAP_MASK;
    float2 place = (float2)(dot3(texture->u.xyz, (float3)(uv, 1.0f)),
                            dot3(texture->v.xyz, (float3)(uv, 1.0f)));
    place = WRAP_COORDINATE(place, mode);
    place = MAX(place, (float2)0.0f);
    place = MIN(place, (float2)1.0f) * convert_float2(size) + 0.5f;
    const int2 edge = convert_int2(place);
    float2 share = place - convert_float2(edge);
    if (texture->flags & TEXTURE_IS_NEAREST)
        share = floor(share + 0.5f);
    const int2 before = TEXEL_BEFORE(edge, size, mode), after = TEXEL_AFTER(edge, size, mode);
    global const uint *above = scene->texels + texture->first_texel + before.y * size.x;
    global const uint *below = scene->texels + texture->first_texel + after.y * size.x;
    const float2 left = (float2)((float)(above[before.x] >> 24), (float)(below[before.x] >> 24));
    const float2 right = (float2)((float)(above[after.x] >> 24), (float)(below[after.x] >> 24));
    const float2 rows = left + share.x * (right - left);
    return (rows.x + share.y * (rows.y - rows.x)) / 255.0f;
}

// Field by field, since this is where the walk needs the most registers on a GPU.
#define INTERPOLATE(field)                                                                         \
    mix_corners(scene->vertices[record.vertices[0]].field,                                         \
                scene->vertices[record.vertices[1]].field,                                         \
                scene->vertices[record.vertices[2]].field, weights)

INLINE float mix_corners(float a, float b, float c, float2 weights) {
    return a + weights.x * (b - a) + weights.y * (c - a);
}

// The share of the material's that the vertices and textures leave.
INLINE float mesh_opacity(const Scene *scene, global const PackedMaterial *material, uint slot,
                          uint instance, float2 weights) {
    const TriangleRecord record = scene->records[slot];
    const uint flags = scene->instances[instance].flags;
    float opacity = 1.0f;
    if (flags & INSTANCE_HAS_COLORS)
        opacity *= INTERPOLATE(blue_alpha >> 16) / 65535.0f;
    if (material->opacity_texture == NO_TEXTURE)
        return opacity;
    global const PackedTexture *texture = scene->textures + material->opacity_texture;
    const float2 uv = texture->flags & TEXTURE_USES_SECOND_UV
                          ? (float2)(INTERPOLATE(second_uv[0]), INTERPOLATE(second_uv[1]))
                          : (float2)(INTERPOLATE(uv[0]), INTERPOLATE(uv[1]));
    return opacity * texture_opacity(scene, texture, uv);
}

// Less light than this counts as none, so that a walk can end.
#define MOST_OPTICAL_DEPTH 16.0f

// Depths are whole multiples of a power of two, so that their sum does not depend on its order.
INLINE bool dim_shadow_ray(Walks *walks, uint path, float transmittance) {
    const float depth = rint(-4096.0f * log2(MAX(transmittance, 0x1p-20f))) * (1.0f / 4096);
    return (PATH(walks->optical_depth, path) += depth) < MOST_OPTICAL_DEPTH;
}

// The share of light that gets along shadow rays that have been walked.
INLINE Vec walks_transmittance(const Walks *walks) {
    const Real passed = HAS_ALPHA_TESTS && ANY(walks->optical_depth > 0.0f)
                            ? exp2(-walks->optical_depth)
                            : (Real)1.0f;
    return grey(walks->hit.slot == NO_SLOT ? passed : 0.0f);
}

// A blended triangle stands in one leaf only, so it dims a shadow ray once.
INLINE bool ray_passes(const Scene *scene, Walks *walks, uint path, uint group, uint slot,
                       float2 weights, bool is_front, float distance) {
    const Slot object = scene_slot(scene, group, slot);
    const uint salt = PATH(walks->rays.salt, path),
               clearness = object.material >> CLEARNESS_SHIFT & MOST_CLEARNESS;
    global const PackedMaterial *material =
        scene->materials + (object.material & MATERIAL_IS_COLOR ? scene->constants->plain_material
                                                                : object.material & MATERIAL_MASK);
    if (!is_front && salt & SALT_FROM_CAMERA && material->flags & MATERIAL_HIDES_BACK &&
        slot_instance(scene, group, slot) != NO_INSTANCE)
        return true;
    if (!(material->flags & MATERIAL_HAS_ALPHA_TEST) && !clearness)
        return false;
    float opacity = material->color.w;
    const uint instance = slot_instance(scene, group, slot);
    if (instance != NO_INSTANCE)
        opacity *= mesh_opacity(scene, material, slot, instance, weights);
    const float cutoff = material->emission.w;
    if (cutoff >= 0.0f)
        opacity = opacity < cutoff ? 0.0f : 1.0f;
    opacity -= opacity * clearness * (1.0f / MOST_CLEARNESS);
    if (salt == SALT_OF_SHADOW)
        return dim_shadow_ray(walks, path, 1.0f - opacity);
    // Not by slot: triangles that meet at an edge must get one chance there.
    uint bits = salt + as_uint(distance) * 0x9E3779B9U + object.id * 0x85EBCA77U;
    HASH_STEPS(bits);
    return opacity < (salt > SALT_FROM_CAMERA ? ((bits >> 9) + 0.5f) * 0x1p-23f : 0.5f);
}
