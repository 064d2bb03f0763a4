// Shadow rays through glass. Thin, smooth glass only tints them. Solid or rough glass would bend
// them, so there they count as far as the bends cancel, as in a pane or a shell. Photons carry the
// rest of that light: see light/caustics.cl.

// A hit that a ray might pass.
typedef struct {
    uint group, slot;
    float2 weights;
    float distance;
    int is_front;
} Crossing;

// Of a triangle, in the scene's axes, of any length and to either side.
INLINE float3 face_normal(const Scene *scene, const Crossing *crossing) {
    const float3 corner = triangle_corner(scene, crossing->slot, 0);
    const float3 u = triangle_corner(scene, crossing->slot, 1) - corner,
                 v = triangle_corner(scene, crossing->slot, 2) - corner;
    const float3 normal = u.yzx * v.zxy - u.zxy * v.yzx;
    if (!is_shared(crossing->group))
        return normal;
    global const float4 *rows = scene->instances[crossing->group - FIRST_INSTANCE_GROUP].to_mesh;
    return normal.x * rows[0].xyz + normal.y * rows[1].xyz + normal.z * rows[2].xyz;
}

// Whole multiples of a power of two, so that their sum does not depend on its order.
#define SUMMAND(x) (((x) + 768.0f) - 768.0f)
#define HALVINGS(shares) SUMMAND(-rough_log2(shares))
#define LEAST_BLUR (1.0f / 16384)

// The multiple of the normal that refraction adds to a ray's direction, times the index.
INLINE Real refraction_kick(Real cosine, Real ior) {
    return safe_sqrt(square(ior) - 1.0f + square(cosine)) - cosine;
}

// How much of the light that gets through a shadow ray carries.
INLINE Real unbent_share(const Scene *scene, const Bending *bending) {
    const Real angle =
        sqrt(vec_dot(bending->bend, bending->bend)) + bending->blur + absolute(bending->thickness);
    return within(2.0f - 2.0f * angle / scene->constants->caustics.tolerance, 0.0f, 1.0f);
}

#if HAS_GLASS

// Every lane holds the same material.
INLINE Material glass_at(const Scene *scene, const Crossing *crossing, uint index) {
    Material material = material_load(scene, index);
    const uint instance = slot_instance(scene, crossing->group, crossing->slot);
    if (instance == NO_INSTANCE || !scene->instances[instance].flags)
        return material;
    const TriangleRecord record = *slot_record(scene, crossing->group, crossing->slot);
    const float2 weights = crossing->weights;
    if (scene->instances[instance].flags & INSTANCE_HAS_COLORS)
        material.color = mul(
            material.color, scale(vec(INTERPOLATE(red_green & 0xFFFF), INTERPOLATE(red_green >> 16),
                                      INTERPOLATE(blue_alpha & 0xFFFF)),
                                  1.0f / 65535));
    global const PackedMaterial *packed = scene->materials + index;
    const uint count =
        scene->instances[instance].flags & INSTANCE_HAS_VERTICES ? packed->texture_count : 0;
    for (uint i = packed->first_texture; i < packed->first_texture + count; i++) {
        const float2 place = texture_place(scene, record, i, weights);
        const Texture texture = texture_load(scene, i);
        const Vec2 uv = {place.x, place.y};
        apply_texture(texture.flags >> TEXTURE_ROLE_SHIFT, texture_value(scene, &texture, uv),
                      &material);
    }
    return material;
}

// What add_layers leaves to go through. For a solid, `cosine` is the one outside it.
INLINE Vec glass_transmittance(const Material *material, Real cosine, bool is_solid) {
    Real share = HAS_PBR ? material->transmission * (1.0f - material->metallic) *
                               coat_passes(material->clearcoat, cosine)
                         : 1.0f;
    const Vec head_on = dielectric_head_on(material);
    Real reflected = is_solid ? dielectric_fresnel(cosine, refracted_cosine(cosine, material->ior),
                                                   material->ior)
                              : blend(peak(head_on), material->specular.w, schlick_edge(cosine));
    const ThinFilm film = film_at(material, cosine, 1.0f);
    if (has_film(&film)) {
        const Vec bare = is_solid ? grey(reflected)
                                  : along(head_on, sub(grey(material->specular.w), head_on),
                                          schlick_edge(cosine));
        reflected = peak(under_film(&film, bare, film_reflectance(&film, head_on)));
    }
    share *= 1.0f - reflected;
    return scale(material->color, share);
}

// A normal of any length and sign. The walk finds only the first hit on a round shape, so `chord`
// is how much further the ray meets it again, and `turn` what that adds to the normal.
typedef struct {
    float3 normal, turn;
    float chord;
} Wall;

INLINE Wall round_wall(float3 normal, float3 across) {
    const float chord = MAX(-2.0f * dot3(normal, across) / dot3(across, across), 0.0f);
    const Wall wall = {normal, across * chord, chord};
    return wall;
}

INLINE Wall wall_at(const Scene *scene, const Crossing *crossing, float3 origin, float3 direction,
                    float time) {
    const uint slot = crossing->slot, shape = shape_of_group(crossing->group);
    const float3 step = direction * crossing->distance;
    if (HAS_SPHERES && shape == SHAPE_SPHERE)
        return round_wall(origin - sphere_at(scene, slot, time).xyz + step, direction);
    if (HAS_CYLINDERS && shape == SHAPE_CYLINDER) {
        const float4 axis = cylinder_row(scene, slot, 1);
        const float3 offset = origin - cylinder_row(scene, slot, 0).xyz + step;
        const float height = dot3(offset, axis.xyz), rate = dot3(direction, axis.xyz);
        Wall wall = round_wall(offset - axis.xyz * height, direction - axis.xyz * rate);
        const float end = height + wall.chord * rate;
        wall.chord = end >= 0.0f && end <= axis.w ? wall.chord : 0.0f;
        return wall;
    }
    Wall wall = {0.0f};
    if (!HAS_TRIANGLES || shape != SHAPE_TRIANGLE) {
        wall.normal = scene->planes[slot].equation.xyz +
                      2.0f * scene->planes[slot].edges[0].w * (origin + step);
        return wall;
    }
    wall.normal = face_normal(scene, crossing);
    return wall;
}

INLINE float3 first_path(Vec v) {
    return path_vec(&v, 0);
}

INLINE float first_real(Real x) {
    return PATH(x, 0);
}

// Returns false, and changes nothing, if the glass stops the ray.
NOINLINE bool cross_glass(const Scene *scene, Walks *walks, uint path, const Crossing *crossing,
                          uint index, float opacity) {
    const uint salt = PATH(walks->rays.salt, path);
    const bool is_solid = scene->materials[index].flags & MATERIAL_IS_SOLID;
    const bool may_bend = salt & (SALT_PASSES_UNBENT | SALT_FROM_FLOOR);
    if (is_solid && !may_bend)
        return false;
    const Material material = glass_at(scene, crossing, index);
    const float alpha = first_real(ggx_alpha(material.roughness));
    if (alpha > 0.0f && !may_bend)
        return false;
    const float3 origin = path_vec(&walks->rays.origin, path),
                 direction = path_vec(&walks->rays.direction, path);
    const float limit = PATH(walks->hit.distance, path), length = sqrt(dot3(direction, direction));
    const Wall wall = wall_at(scene, crossing, origin, direction, PATH(walks->rays.time, path));
    const float to_unit = rsqrt(dot3(wall.normal, wall.normal) + FLT_MIN);
    const float slope = dot3(wall.normal, direction) * to_unit / length,
                cosine = MIN(fabs(slope), 1.0f);
    const float3 passed =
        1.0f - opacity + opacity * first_path(glass_transmittance(&material, cosine, is_solid));
    if (passed.x + passed.y + passed.z <= 0.0f)
        return false;
    const bool is_twice = wall.chord > 0.0f && crossing->distance + wall.chord < limit;
    const float count = is_twice ? 2.0f : 1.0f, inward = crossing->is_front ? 1.0f : -1.0f;
    // The distance at which it leaves, less that at which it enters.
    const float inside =
        is_solid ? inward * length * (is_twice ? wall.chord : -crossing->distance) : 0.0f;
    set_path_vec(&walks->tint, path,
                 path_vec(&walks->tint, path) + count * HALVINGS(passed) +
                     SUMMAND(M_LOG2E_F * inside * scene->materials[index].absorption.xyz));
    if (!has_photons(scene) || (salt & SALT_FROM_FLOOR) != 0 || (alpha == 0.0f && !is_solid))
        return true;
    // Glass that is close to the light blurs it little.
    const float lever = 1.0f - crossing->distance / limit;
    Bending *sum = &walks->bending;
    PATH(sum->blur, path) += count * (LEAST_BLUR + SUMMAND(alpha * lever * lever));
    PATH(sum->thickness, path) += SUMMAND(
        inside /
        first_real(view_size(scene, vec_of((float4)(origin, 0.0f) - scene->constants->view))));
    const float kick =
        is_solid ? first_real(refraction_kick(cosine, material.ior)) * to_unit : 0.0f;
    const float3 normals = is_twice ? 2.0f * wall.normal + wall.turn : wall.normal;
    set_path_vec(&sum->bend, path,
                 path_vec(&sum->bend, path) +
                     SUMMAND(normals * (slope < 0.0f ? -inward * kick : inward * kick)));
    return true;
}

#endif
