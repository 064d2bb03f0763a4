// What a mesh adds to a triangle: smooth normals, vertex colours and textures.

typedef struct {
    Vec2 uv, second_uv;
    Vec color;
    Vec normal; // of unit length, on the side that the ray came from
    Vec tangent, bitangent;
} MeshPoint;

// Unfolds the octahedron.
INLINE Vec unpack_direction(Real word) {
    const Real x = to_real(as_ints(word) << 16 >> 16) * (1.0f / 32767),
               y = to_real(as_ints(word) >> 16) * (1.0f / 32767);
    const Real z = 1.0f - absolute(x) - absolute(y);
    const Real fold = greater(-z, 0.0f);
    return unit(vec(x < 0.0f ? x + fold : x - fold, y < 0.0f ? y + fold : y - fold, z));
}

INLINE Vec unpack_color(Vec4 words) {
    const Uints red_green = as_uints(words.xyz.z), blue_alpha = as_uints(words.w);
    return scale(vec(to_real(as_ints(red_green & 0xFFFF)), to_real(as_ints(red_green >> 16)),
                     to_real(as_ints(blue_alpha & 0xFFFF))),
                 1.0f / 65535);
}

INLINE Vec interpolate(Vec a, Vec b, Vec c, Vec2 weights) {
    return along(along(a, sub(b, a), weights.x), sub(c, a), weights.y);
}

INLINE Vec2 interpolate_uv(const Vec4 corners[3], Vec2 weights) {
    const Vec mixed = interpolate(corners[0].xyz, corners[1].xyz, corners[2].xyz, weights);
    const Vec2 uv = {mixed.x, mixed.y};
    return uv;
}

// Without tangents of its own, a normal map goes by the way that the texture lies on the triangle.
// Its green points toward smaller v. Where the texture has no area, both are left at 0.
INLINE void derive_tangents(const Hits *hits, const Vec4 corners[3], Mask is_wanted,
                            MeshPoint *point) {
    const Vec first = sub(hits->second_corner, hits->shape.xyz),
              second = sub(hits->third_corner, hits->shape.xyz);
    const Vec to_second = sub(corners[1].xyz, corners[0].xyz),
              to_third = sub(corners[2].xyz, corners[0].xyz);
    const Real area = to_second.x * to_third.y - to_third.x * to_second.y;
    const Vec along_u = along(scale(first, to_third.y), second, -to_second.y);
    const Vec against_v = along(scale(first, to_third.x), second, -to_second.x);
    Vec tangent = safe_unit(along(along_u, point->normal, -vec_dot(along_u, point->normal)));
    Vec bitangent = vec_cross(point->normal, tangent);
    // From behind, the whole frame is turned round.
    const Real side = (area < 0.0f) ^ !hits->is_front ? -1.0f : 1.0f;
    bitangent = scale(bitangent, vec_dot(bitangent, against_v) < 0.0f ? -side : side);
    const Mask is_usable = (area != 0.0f) & (vec_dot(tangent, tangent) > 0.5f);
    point->tangent =
        pick(is_wanted, pick(is_usable, scale(tangent, side), grey(0.0f)), point->tangent);
    point->bitangent = pick(is_wanted, pick(is_usable, bitangent, grey(0.0f)), point->bitangent);
}

// `normal` is the triangle's own.
INLINE MeshPoint mesh_point(const Scene *scene, const Hits *hits, Vec4 record, Uints instance,
                            Uints flags, Vec normal, Mask has_textures) {
    const Uints indices[3] = {as_uints(record.xyz.x), as_uints(record.xyz.y),
                              as_uints(record.xyz.z)};
    Vec4 corners[3];
#pragma unroll
    for (int i = 0; i < 3; i++)
        corners[i] = GATHER_FIELD(scene->vertices, indices[i], uv);
    MeshPoint point = {interpolate_uv(corners, hits->weights), .color = grey(1.0f),
                       .normal = normal};

    const Mask has_normals = (flags & INSTANCE_HAS_NORMALS) != 0;
    const Mask has_tangents = has_textures & ((flags & INSTANCE_HAS_TANGENTS) != 0);
    if (ANY(has_normals)) {
        // Normals go by the transpose of the inverse.
        const Basis turn = {GATHER_FIELD(scene->instances, instance, to_mesh[0]).xyz,
                            GATHER_FIELD(scene->instances, instance, to_mesh[1]).xyz,
                            GATHER_FIELD(scene->instances, instance, to_mesh[2]).xyz};
        const Vec own =
            interpolate(unpack_direction(corners[0].xyz.z), unpack_direction(corners[1].xyz.z),
                        unpack_direction(corners[2].xyz.z), hits->weights);
        const Vec smooth = to_world(&turn, own);
        const Real size =
            (vec_dot(smooth, normal) < 0.0f ? -1.0f : 1.0f) * rsqrt(vec_dot(smooth, smooth));
        point.normal = pick(has_normals & (absolute(size) < INFINITY), scale(smooth, size), normal);
        if (ANY(has_tangents)) {
            const Vec tangent =
                interpolate(unpack_direction(corners[0].w), unpack_direction(corners[1].w),
                            unpack_direction(corners[2].w), hits->weights);
            point.tangent = scale(to_world(&turn, tangent), size);
            point.bitangent = scale(to_world(&turn, vec_cross(own, tangent)),
                                    (as_uints(corners[0].w) & 1) != 0 ? -size : size);
        }
    }
    if (ANY(has_textures & !has_tangents))
        derive_tangents(hits, corners, !has_tangents, &point);

    if (ANY((flags & (INSTANCE_HAS_SECOND_UV | INSTANCE_HAS_COLORS)) != 0)) {
#pragma unroll
        for (int i = 0; i < 3; i++)
            corners[i] = GATHER_FIELD(scene->vertices, indices[i], second_uv);
        point.second_uv = interpolate_uv(corners, hits->weights);
        const Vec color = interpolate(unpack_color(corners[0]), unpack_color(corners[1]),
                                      unpack_color(corners[2]), hits->weights);
        point.color = pick((flags & INSTANCE_HAS_COLORS) != 0, color, point.color);
    }
    return point;
}

INLINE Vec mapped_normal(const MeshPoint *point, Vec texel, Real strength) {
    // A byte has no middle value, so 128 is taken for it.
    const Vec tilt = along(grey(-128.0f / 127), texel, 255.0f / 127);
    const Vec normal = along(
        along(scale(point->normal, greater(tilt.z, 1e-3f)), point->tangent, tilt.x * strength),
        point->bitangent, tilt.y * strength);
    return pick(vec_dot(normal, normal) < INFINITY, unit(normal), point->normal);
}

INLINE void scale_where(Mask mask, Real *value, Real factor) {
    *value = mask ? *value * factor : *value;
}

INLINE void tint_where(Mask mask, Vec *color, Vec factor) {
    *color = pick(mask, mul(*color, factor), *color);
}

INLINE void apply_texture(Ints role, Vec4 texel, Material *material) {
    const Vec rgb = texel.xyz;
    tint_where(role == ROLE_COLOR, &material->color, rgb);
    tint_where(role == ROLE_EMISSION, &material->emission, rgb);
    tint_where((role == ROLE_SPECULAR_COLOR) | (role == ROLE_SPECULAR_GLOSS),
               &material->specular.xyz, rgb);
    tint_where(role == ROLE_SHEEN_COLOR, &material->sheen.xyz, rgb);
    material->roughness = role == ROLE_SPECULAR_GLOSS ? blend(1.0f, material->roughness, texel.w)
                                                      : material->roughness;
    scale_where((role == ROLE_METALLIC_ROUGHNESS) | (role == ROLE_ROUGHNESS), &material->roughness,
                rgb.y);
    scale_where((role == ROLE_METALLIC_ROUGHNESS) | (role == ROLE_METALLIC), &material->metallic,
                rgb.z);
    scale_where(role == ROLE_SPECULAR, &material->specular.w, texel.w);
    scale_where(role == ROLE_TRANSMISSION, &material->transmission, rgb.x);
    scale_where(role == ROLE_CLEARCOAT, &material->clearcoat, rgb.x);
    scale_where(role == ROLE_CLEARCOAT_ROUGHNESS, &material->clearcoat_roughness, rgb.y);
    scale_where(role == ROLE_SHEEN_ROUGHNESS, &material->sheen.w, texel.w);
}

// A normal that would mirror `out` into the surface makes a black rim. It is bent until the mirror
// image just clears the surface: Keller et al., "The Iray Light Transport Simulation and Rendering
// System" (2017).
INLINE Vec usable_normal(Vec normal, Vec flat, Vec out) {
    const Vec mirrored = reflect(out, normal);
    const Real shortfall = lesser(0.9f * vec_dot(out, flat), 0.01f) - vec_dot(mirrored, flat);
    const Vec bent = add(out, unit(along(mirrored, flat, shortfall)));
    const Mask is_fine = (shortfall <= 0.0f) & (vec_dot(out, normal) > 0.0f);
    return pick(is_fine, normal, pick(vec_dot(bent, flat) > 1e-6f, unit(bent), flat));
}

NOINLINE void apply_mesh(const Scene *scene, const Hits *hits, Vec out, Surface *surface,
                         Material *material) {
    const uint first_slot = scene->constants->first_triangle_slot;
    const Mask is_triangle =
        (hits->slot >= first_slot) & (hits->slot < scene->constants->first_cylinder_slot);
    const Vec4 record =
        gather((global const float4 *)scene->records, is_triangle ? hits->slot - first_slot : 0);
    const Mask is_shared = hits->instance != NO_INSTANCE;
    const Mask is_mesh = is_triangle & (is_shared | (as_uints(record.w) != NO_INSTANCE));
    const Uints instance = is_shared ? hits->instance : is_mesh ? as_uints(record.w) : 0;
    const Uints flags =
        is_mesh ? as_uints(GATHER_FIELD(scene->instances, instance, slot).xyz.z) : 0;
    if (HAS_INSTANCES) {
        surface->normal =
            pick((flags & INSTANCE_IS_MIRRORED) != 0, negate(surface->normal), surface->normal);
        // The ray is rounded again on its way into the mesh's space.
        const Vec place = vec(GATHER_FIELD(scene->instances, instance, to_scene[0]).w,
                              GATHER_FIELD(scene->instances, instance, to_scene[1]).w,
                              GATHER_FIELD(scene->instances, instance, to_scene[2]).w);
        surface->lift =
            is_shared ? 2.0f * (surface->lift + ON_SURFACE * magnitude(place)) : surface->lift;
        surface->shading_normal = surface->coat_normal = surface->normal;
    }
    const Mask has_vertices = (flags & INSTANCE_HAS_VERTICES) != 0;
    if (!ANY(has_vertices))
        return;

    const Vec4 list = GATHER_FIELD(scene->materials, hits->material, first_texture);
    const Uints count = has_vertices ? as_uints(list.xyz.y) : 0;
    const MeshPoint point =
        mesh_point(scene, hits, record, instance, flags, surface->normal, count > 0);
    material->color = mul(material->color, point.color);
    Vec normal = point.normal, coat_normal = point.normal;
    for (uint i = 0; ANY(i < count); i++) {
        const Texture texture = texture_load(scene, i < count ? as_uints(list.xyz.x) + i : 0);
        const Mask uses_second = (texture.flags & TEXTURE_USES_SECOND_UV) != 0;
        const Vec2 uv = {uses_second ? point.second_uv.x : point.uv.x,
                         uses_second ? point.second_uv.y : point.uv.y};
        const Vec4 texel = texture_value(scene, &texture, uv);
        const Ints role = i < count ? texture.flags >> TEXTURE_ROLE_SHIFT : -1;
        apply_texture(role, texel, material);
        if (ANY(role >= ROLE_NORMAL)) {
            const Vec mapped = mapped_normal(&point, texel.xyz, texture.u.w);
            normal = pick(role == ROLE_NORMAL, mapped, normal);
            coat_normal = pick(role == ROLE_CLEARCOAT_NORMAL, mapped, coat_normal);
        }
    }
    surface->shading_normal =
        pick(has_vertices, usable_normal(normal, surface->normal, out), surface->normal);
    const Mask has_coat = has_vertices & (material->clearcoat > 0.0f);
    if (ANY(has_coat))
        surface->coat_normal =
            pick(has_coat, usable_normal(coat_normal, surface->normal, out), surface->normal);
}
