// Where rays pass through a surface: alpha masks, blended layers, and back faces that the camera
// must not see. This is decided during the walk, so a see-through layer costs no bounce.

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

// The share of the material's that the vertices and textures leave.
INLINE float mesh_opacity(const Scene *scene, global const PackedMaterial *material,
                          TriangleRecord record, uint instance, float2 weights) {
    float opacity = 1.0f;
    if (scene->instances[instance].flags & INSTANCE_HAS_COLORS)
        opacity *= INTERPOLATE(blue_alpha >> 16) / 65535.0f;
    const uint texture = material->opacity_texture;
    if (texture == NO_TEXTURE)
        return opacity;
    return opacity * texture_opacity(scene, scene->textures + texture,
                                     texture_place(scene, record, texture, weights));
}

// Less light than this counts as none, so that a walk can end.
#define MOST_OPTICAL_DEPTH 16.0f

INLINE bool dim_shadow_ray(Walks *walks, uint path, float transmittance) {
    return (PATH(walks->optical_depth, path) += HALVINGS((float3)transmittance).x) <
           MOST_OPTICAL_DEPTH;
}

// The share of light that gets along shadow rays that have been walked. `unbent` scales it where
// glass would have bent them.
INLINE Vec walks_transmittance(const Scene *scene, const Walks *walks, Real unbent) {
    const Mask is_open = walks->hit.slot == NO_SLOT;
    Vec passed = grey(1.0f);
    if (HAS_ALPHA_TESTS && ANY(is_open & (walks->optical_depth > 0.0f)))
        passed = grey(exp2(-walks->optical_depth));
#if HAS_GLASS
    const Vec tint = at_most(negate(walks->tint), 0.0f);
    if (ANY(is_open & (magnitude(tint) > 0.0f)))
        passed = mul(passed, vec(exp2(tint.x), exp2(tint.y), exp2(tint.z)));
    if (has_photons(scene))
        passed =
            scale(passed, walks->bending.blur > 0.0f ? unbent * unbent_share(scene, &walks->bending)
                                                     : 1.0f);
#endif
    return pick(is_open, passed, grey(0.0f));
}

// The salt's top half is the sample's reversed index. So each layer draws a number of its own that
// is stratified over the pixel's samples, as sampler_number does.
INLINE float salted_number(uint salt, Slot layer) {
    uint seed = (salt & 0xFFFF) + layer.id * 0x85EBCA77U + layer.primitive * 0x9E3779B9U;
    HASH_STEPS(seed);
    uint bits = salt >> 16;
    SCRAMBLE_STEPS(bits, seed);
    return ((bits << 16 | seed >> 16) >> 9 | 1) * 0x1p-23f;
}

INLINE float crossing_opacity(const Scene *scene, const Crossing *crossing, Slot object,
                              global const PackedMaterial *material) {
    const uint clearness = object.material >> CLEARNESS_SHIFT & MOST_CLEARNESS;
    float opacity = 1.0f;
    if (material->flags & MATERIAL_HAS_ALPHA_TEST) {
        opacity = material->color.w;
        const uint instance = slot_instance(scene, crossing->group, crossing->slot);
        if (instance != NO_INSTANCE)
            opacity *=
                mesh_opacity(scene, material, *slot_record(scene, crossing->group, crossing->slot),
                             instance, crossing->weights);
        const float cutoff = material->emission.w;
        opacity = cutoff < 0.0f ? opacity : opacity < cutoff ? 0.0f : 1.0f;
    }
    return opacity - opacity * clearness * (1.0f / MOST_CLEARNESS);
}

// The depth and id passes show a surface from this opacity on: half a step of a texel's.
#define LEAST_OPACITY (0.5f / 255)

// Whether the ray has hit a face from the side that the camera is not on.
NOINLINE bool hits_far_side(const Scene *scene, const Walks *walks, uint path,
                            const Crossing *crossing) {
    const float3 origin = path_vec(&walks->rays.origin, path);
    const float3 direction = path_vec(&walks->rays.direction, path);
    const float3 normal = face_normal(scene, crossing);
    const float4 eye = scene->constants->eye;
    return (dot3(normal, direction) > 0.0f) ==
           (dot3(normal, eye.xyz - eye.w * (origin + direction * crossing->distance)) > 0.0f);
}

// A triangle that dims a shadow ray stands in one leaf only, so it does that once. `may_be_shadow`
// is a constant, which keeps glass out of the other walks.
NOINLINE bool ray_passes(const Scene *scene, Walks *walks, uint path, const Crossing *crossing,
                         bool may_be_shadow) {
    const Slot object = scene_slot(scene, crossing->group, crossing->slot);
    const uint salt = PATH(walks->rays.salt, path);
    const uint index = object.material & MATERIAL_IS_COLOR ? scene->constants->plain_material
                                                           : object.material & MATERIAL_MASK;
    global const PackedMaterial *material = scene->materials + index;
    if (!may_be_shadow && !crossing->is_front && salt & SALT_FROM_CAMERA &&
        material->flags & MATERIAL_HIDES_BACK &&
        slot_instance(scene, crossing->group, crossing->slot) != NO_INSTANCE)
        return true;
    if (HAS_TRIANGLES && HAS_MESHES && crossing->is_front && material->flags & MATERIAL_IS_SHELL &&
        scene->constants->alpha_test & TEST_SHELLS && salt > SALT_FROM_CAMERA &&
        shape_of_group(crossing->group) == SHAPE_TRIANGLE &&
        hits_far_side(scene, walks, path, crossing))
        return true;
    if (HAS_NESTING && crossing->is_front && crossing->distance < PATH(walks->rays.start, path))
        return true;
    const float opacity = crossing_opacity(scene, crossing, object, material);
    const bool is_shadow = may_be_shadow && salt & SALT_OF_SHADOW;
#if HAS_GLASS
    if (is_shadow && material->flags & MATERIAL_TRANSMITS &&
        cross_glass(scene, walks, path, crossing, index, opacity))
        return true;
#endif
    if (opacity == 1.0f)
        return false;
    if (is_shadow)
        return dim_shadow_ray(walks, path, 1.0f - opacity);
    return opacity < (salt > SALT_FROM_CAMERA ? salted_number(salt, object)
                      : salt                  ? LEAST_OPACITY
                                              : 0.5f);
}

INLINE bool needs_alpha_test(const Scene *scene, bool may_be_shadow) {
    return scene->constants->alpha_test &
           (may_be_shadow ? TEST_SHADOW_RAYS : TEST_CAMERA_RAYS | TEST_PATH_RAYS);
}
