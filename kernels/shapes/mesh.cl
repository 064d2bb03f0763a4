// What a mesh adds to a triangle's surface: smooth normals, tangents, uvs and colours.

INLINE Vec unpack_direction(Ints word) {
    const Vec2 place = {to_real(word << 16 >> 16) * (1.0f / 32767),
                        to_real(word >> 16) * (1.0f / 32767)};
    return unit(from_octahedron(place));
}

INLINE Vec interpolate(const Vec corners[3], Vec2 weights) {
    return along(along(corners[0], sub(corners[1], corners[0]), weights.x),
                 sub(corners[2], corners[0]), weights.y);
}

INLINE Vec2 interpolate_uv(const Vec corners[3], Vec2 weights) {
    const Vec mixed = interpolate(corners, weights);
    const Vec2 uv = {mixed.x, mixed.y};
    return uv;
}

// As PackedVertex, for the three corners. What is not used is not loaded.
typedef struct {
    Vec uv[3];
    Ints normal[3], tangent[3];
} Corners;

INLINE Corners corners_load(const Scene *scene, const Uints indices[3]) {
    global const PackedVertex *all = scene->vertices;
    Corners corners;
#pragma unroll
    for (int i = 0; i < 3; i++) {
        corners.uv[i] =
            vec(LOAD_REAL(all, indices[i], uv[0]), LOAD_REAL(all, indices[i], uv[1]), 0.0f);
        corners.normal[i] = LOAD_INTS(all, indices[i], normal);
        corners.tangent[i] = LOAD_INTS(all, indices[i], tangent);
    }
    return corners;
}

INLINE Vec interpolate_direction(const Ints words[3], Vec2 weights) {
    const Vec corners[3] = {unpack_direction(words[0]), unpack_direction(words[1]),
                            unpack_direction(words[2])};
    return interpolate(corners, weights);
}

INLINE Vec load_second_uv(const Scene *scene, Uints index) {
    return vec(LOAD_REAL(scene->vertices, index, second_uv[0]),
               LOAD_REAL(scene->vertices, index, second_uv[1]), 0.0f);
}

INLINE void add_second_uv_and_color(const Scene *scene, const Uints indices[3], Vec2 weights,
                                    Uints flags, Surface *surface) {
    global const PackedVertex *all = scene->vertices;
    Vec uvs[3], colors[3];
#pragma unroll
    for (int i = 0; i < 3; i++) {
        const Ints red_green = LOAD_INTS(all, indices[i], red_green),
                   blue_alpha = LOAD_INTS(all, indices[i], blue_alpha);
        uvs[i] = load_second_uv(scene, indices[i]);
        colors[i] = scale(vec(to_real(red_green & 0xFFFF), to_real(red_green >> 16 & 0xFFFF),
                              to_real(blue_alpha & 0xFFFF)),
                          1.0f / 65535);
    }
    surface->second_uv = interpolate_uv(uvs, weights);
    surface->color =
        pick((flags & INSTANCE_HAS_COLORS) != 0, interpolate(colors, weights), surface->color);
}

// Without tangents of its own, a normal map goes by the way that the texture lies on the triangle.
// Its green points toward smaller v. Where the texture has no area, both are left at 0.
INLINE void derive_tangents(const Shapes *shapes, const Vec uvs[3], Mask is_wanted,
                            Surface *surface) {
    const Vec first = sub(shapes->second, shapes->first.xyz),
              second = sub(shapes->third, shapes->first.xyz);
    const Vec to_second = sub(uvs[1], uvs[0]), to_third = sub(uvs[2], uvs[0]);
    const Real area = to_second.x * to_third.y - to_third.x * to_second.y;
    const Vec along_u = along(scale(first, to_third.y), second, -to_second.y);
    const Vec against_v = along(scale(first, to_third.x), second, -to_second.x);
    Vec tangent = safe_unit(
        along(along_u, surface->shading_normal, -vec_dot(along_u, surface->shading_normal)));
    Vec bitangent = vec_cross(surface->shading_normal, tangent);
    // From behind, the whole frame is turned round.
    const Real side = (area < 0.0f) ^ !surface->is_front ? -1.0f : 1.0f;
    bitangent = scale(bitangent, vec_dot(bitangent, against_v) < 0.0f ? -side : side);
    const Mask is_usable = (area != 0.0f) & (vec_dot(tangent, tangent) > 0.5f);
    surface->tangent =
        pick(is_wanted, pick(is_usable, scale(tangent, side), grey(0.0f)), surface->tangent);
    surface->bitangent =
        pick(is_wanted, pick(is_usable, bitangent, grey(0.0f)), surface->bitangent);
}

// Gives the corners the coordinates that their material's normal map uses.
INLINE void choose_tangent_uvs(const Scene *scene, const Uints indices[3], Uints material,
                               Mask has_second_uv, Corners *corners) {
    if (!ANY(has_second_uv))
        return;
    const Mask takes_second =
        has_second_uv &
        ((LOAD_UINTS(scene->materials, material, flags) & MATERIAL_HAS_SECOND_UV_TANGENTS) != 0);
#pragma unroll
    for (int i = 0; i < 3; i++)
        corners->uv[i] = pick(takes_second, load_second_uv(scene, indices[i]), corners->uv[i]);
}

// Returns where the tangents have come from the vertices.
INLINE Mask add_normals(const Scene *scene, const Shapes *shapes, const Corners *corners,
                        Vec2 weights, Uints instance, Uints flags, Mask needs_tangents,
                        Surface *surface) {
    const Mask has_normals = (flags & INSTANCE_HAS_NORMALS) != 0;
    const Mask has_tangents = needs_tangents & ((flags & INSTANCE_HAS_TANGENTS) != 0);
    if (!ANY(has_normals))
        return has_tangents;
    // Normals go by the transpose of the inverse.
    Vec4 rows[3];
    instance_to_mesh(scene, instance, rows);
    const Basis turn = {rows[0].xyz, rows[1].xyz, rows[2].xyz};
    const Vec normals[3] = {unpack_direction(corners->normal[0]),
                            unpack_direction(corners->normal[1]),
                            unpack_direction(corners->normal[2])};
    const Vec own = interpolate(normals, weights), smooth = to_world(&turn, own);
    const Real size =
        (vec_dot(smooth, surface->normal) < 0.0f ? -1.0f : 1.0f) * rsqrt(vec_dot(smooth, smooth));
    surface->shading_normal =
        pick(has_normals & (absolute(size) < INFINITY), scale(smooth, size), surface->normal);
    // The mean height of the corners' tangent planes: Hanika, "Hacking the Shadow Terminator"
    // (2021).
    const Real height = weights.x * vec_dot(to_local(&turn, sub(shapes->second, shapes->first.xyz)),
                                            sub(normals[1], own)) +
                        weights.y * vec_dot(to_local(&turn, sub(shapes->third, shapes->first.xyz)),
                                            sub(normals[2], own));
    surface->bulge =
        has_normals & (absolute(size) < INFINITY) ? greater(height * size, 0.0f) : 0.0f;
    if (ANY(has_tangents)) {
        const Vec tangent = interpolate_direction(corners->tangent, weights);
        surface->tangent = scale(to_world(&turn, tangent), size);
        surface->bitangent = scale(to_world(&turn, vec_cross(own, tangent)),
                                   (corners->tangent[0] & 1) != 0 ? -size : size);
    }
    return has_tangents;
}

NOINLINE void add_mesh(const Scene *scene, const Closest *hit, const Shapes *shapes,
                       Mask is_triangle, Mask is_plane, Surface *surface) {
    const Uints slot = is_triangle ? hit->slot : 0;
    Uints own = is_triangle ? LOAD_UINTS(scene->records, slot, instance) : NO_INSTANCE, indices[3];
#pragma unroll
    for (int i = 0; i < 3; i++)
        indices[i] = LOAD_UINTS(scene->records, slot, vertices[i]);
    if (HAS_GIANTS && ANY(is_plane)) {
        const Uints giant = is_plane ? hit->slot : 0;
        own = is_plane ? LOAD_UINTS(scene->planes, giant, record.instance) : own;
#pragma unroll
        for (int i = 0; i < 3; i++)
            indices[i] =
                is_plane ? LOAD_UINTS(scene->planes, giant, record.vertices[i]) : indices[i];
    }
    const Mask is_moved = is_triangle & (hit->group >= FIRST_INSTANCE_GROUP);
    const Mask is_mesh = is_moved | (own != NO_INSTANCE);
    const Uints instance = is_moved ? hit->group - FIRST_INSTANCE_GROUP : is_mesh ? own : 0;
    const Uints flags = is_mesh ? LOAD_UINTS(scene->instances, instance, flags) : 0;
    if (HAS_INSTANCES) {
        surface->normal =
            pick((flags & INSTANCE_IS_MIRRORED) != 0, negate(surface->normal), surface->normal);
        // The ray is rounded again on its way into the mesh's space.
        Vec4 rows[3];
        instance_to_scene(scene, instance, rows);
        surface->lift = is_moved
                            ? 2.0f * (surface->lift +
                                      ON_SURFACE * magnitude(vec(rows[0].w, rows[1].w, rows[2].w)))
                            : surface->lift;
        surface->shading_normal = surface->coat_normal = surface->normal;
    }
    surface->has_vertices = (flags & INSTANCE_HAS_VERTICES) != 0;
    if (!ANY(surface->has_vertices))
        return;
    const Uints material = is_mesh ? surface->material : 0;
    const Mask is_anisotropic =
        IF_RARE((LOAD_UINTS(scene->materials, material, flags) & MATERIAL_IS_ANISOTROPIC) != 0, 0);
    const Mask needs_tangents =
        surface->has_vertices &
        ((LOAD_UINTS(scene->materials, material, texture_count) > 0) | is_anisotropic);
    Corners corners = corners_load(scene, indices);
    surface->uv = interpolate_uv(corners.uv, hit->weights);
    surface->color = grey(1.0f);
    const Mask has_tangents = add_normals(scene, shapes, &corners, hit->weights, instance, flags,
                                          needs_tangents, surface);
    if (ANY(needs_tangents & !has_tangents)) {
        choose_tangent_uvs(scene, indices, material, (flags & INSTANCE_HAS_SECOND_UV) != 0,
                           &corners);
        derive_tangents(shapes, corners.uv, !has_tangents, surface);
    }
    if (ANY((flags & (INSTANCE_HAS_SECOND_UV | INSTANCE_HAS_COLORS)) != 0))
        add_second_uv_and_color(scene, indices, hit->weights, flags, surface);
}

// For one ray, during its walk. Field by field, since that is where it needs the most registers on
// a GPU.
#define INTERPOLATE(field)                                                                         \
    mix_corners(scene->vertices[record.vertices[0]].field,                                         \
                scene->vertices[record.vertices[1]].field,                                         \
                scene->vertices[record.vertices[2]].field, weights)

INLINE float mix_corners(float a, float b, float c, float2 weights) {
    return a + weights.x * (b - a) + weights.y * (c - a);
}

INLINE float2 texture_place(const Scene *scene, TriangleRecord record, uint texture,
                            float2 weights) {
    return scene->textures[texture].flags & TEXTURE_USES_SECOND_UV
               ? (float2)(INTERPOLATE(second_uv[0]), INTERPOLATE(second_uv[1]))
               : (float2)(INTERPOLATE(uv[0]), INTERPOLATE(uv[1]));
}
