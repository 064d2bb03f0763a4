// Samples a point on each kind of near light, and gives the density of that.

typedef struct {
    Vec direction;
    Vec target;        // what a shadow ray must reach, for a light that is not infinitely far
    Emission emission; // the density is 0 if the sample failed
    Real opacity;      // the share of rays that would stop on the light there
    Mask is_far, is_map;
    Mask is_sharp; // a point or a single direction, which a BSDF sample cannot hit
} LightSample;

INLINE void light_sample_keep(LightSample *sample, Mask mask, LightSample other) {
    sample->direction = pick(mask, other.direction, sample->direction);
    sample->target = pick(mask, other.target, sample->target);
    sample->emission.radiance = pick(mask, other.emission.radiance, sample->emission.radiance);
    sample->emission.density = mask ? other.emission.density : sample->emission.density;
    sample->opacity = mask ? other.opacity : sample->opacity;
    sample->is_map = mask ? other.is_map : sample->is_map;
    sample->is_far = mask ? other.is_far : sample->is_far;
    sample->is_sharp = mask ? other.is_sharp : sample->is_sharp;
}

typedef struct {
    Vec point;
    Vec normal; // 0 where light from behind counts too
    Real time;
} Receivers;

INLINE Receiver path_receiver(const Receivers *receivers, uint path) {
    const Receiver receiver = {path_vec(&receivers->point, path),
                               path_vec(&receivers->normal, path)};
    return receiver;
}

// As PackedLight.
typedef struct {
    Vec4 position, u, v;
    Vec color;
    Uints kind;
} Light;

INLINE Light light_load(const Scene *scene, Uints index) {
    global const PackedLight *all = scene->lights;
    const Light light = {.position = LOAD_VEC4(all, index, position),
                         .u = LOAD_VEC4(all, index, u),
                         .v = LOAD_VEC4(all, index, v),
                         .color = LOAD_VEC4(all, index, color).xyz,
                         .kind = LOAD_UINTS(all, index, kind)};
    return light;
}

// 1 - the cosine of the angle that a sphere spans. It is 0 from inside, and from the surface, or a
// sphere that lets light through would light itself wherever a point rounds outward.
INLINE Real cone_depth(Vec center, Real radius, Vec point) {
    const Vec offset = sub(center, point);
    const Real shell = radius + 2.0f * ON_SURFACE * (radius + magnitude(center));
    const Real sine_squared = square(radius) / vec_dot(offset, offset);
    return vec_dot(offset, offset) > square(shell)
               ? sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared))
               : 0.0f;
}

INLINE Real cone_density(Real depth) {
    return depth > 0.0f ? 0.5f * M_1_PI_F / depth : 0.0f;
}

// The density of a point chosen by area, as seen along `offset`; 0 from behind.
INLINE Real flat_light_density(const Light *light, Vec offset) {
    const Real distance_squared = vec_dot(offset, offset);
    Real seen = -vec_dot(vec_cross(light->u.xyz, light->v.xyz), offset) * rsqrt(distance_squared);
    seen = IS_TWO_SIDED_LIGHT(light->kind) ? absolute(seen) : seen;
    return seen > 0.0f ? (IS_QUAD_LIGHT(light->kind) ? 1.0f : 2.0f) * distance_squared / seen
                       : 0.0f;
}

// A target is lifted off its light by this share of the numbers involved, so that the light does
// not shadow itself.
#define TARGET_LIFT (8.0f * ON_SURFACE)

INLINE LightSample point_light_sample(const Light *light, Vec point) {
    const Vec offset = sub(light->position.xyz, point);
    const Vec direction = unit(offset);
    // glTF's spot: the square of a ramp in the cosine. A plain point has a ramp that is always 1.
    const Real ramp = light->v.w - light->u.w * vec_dot(direction, light->u.xyz);
    const Real fading =
        greater(1.0f - square(vec_dot(offset, offset) * square(light->position.w)), 0.0f);
    const Real falloff = fading * square(within(ramp, 0.0f, 1.0f)) / vec_dot(offset, offset);
    const Real reach =
        greater(1.0f - TARGET_LIFT - light->v.xyz.x * rsqrt(vec_dot(offset, offset)), 0x1p-10f);
    const LightSample sample = {direction,
                                along(point, offset, reach),
                                {scale(light->color, falloff), 1.0f},
                                .is_sharp = mask_of(ALL_PATHS)};
    return sample;
}

INLINE LightSample sphere_light_sample(const Light *light, const Receivers *receivers, Vec2 u) {
    const Vec center = along(light->position.xyz, light->u.xyz, receivers->time);
    const Vec offset = sub(center, receivers->point);
    const Real radius = light->position.w;
    const Real depth = cone_depth(center, radius, receivers->point);
    const Vec direction = cone_point(unit(offset), depth, u);
    const Vec beside = along(negate(offset), direction, vec_dot(offset, direction));
    const Vec outward =
        along(beside, direction, -safe_sqrt(square(radius) - vec_dot(beside, beside)));
    const Real lift = TARGET_LIFT * (magnitude(center) + magnitude(offset));
    const LightSample sample = {direction,
                                along(center, unit(outward), radius + lift),
                                {light->color, cone_density(depth)}};
    return sample;
}

// The line across a cylinder toward a point, and the sine of half the arc that the point sees.
INLINE Vec4 cylinder_facing(const Light *light, Vec point) {
    const Vec offset = sub(point, light->position.xyz), axis = unit(light->u.xyz);
    const Vec across = along(offset, axis, -vec_dot(offset, axis));
    const Vec4 facing = {unit(across),
                         safe_sqrt(1.0f - square(light->position.w) / vec_dot(across, across))};
    return facing;
}

// Points are spread evenly over the width and the length that are seen.
INLINE Real cylinder_light_density(const Light *light, Vec point, Vec offset) {
    const Vec4 facing = cylinder_facing(light, point);
    const Vec normal = cylinder_facing(light, add(point, offset)).xyz;
    const Real area =
        2.0f * facing.w * light->position.w * sqrt(vec_dot(light->u.xyz, light->u.xyz));
    const Real seen = -area * vec_dot(normal, unit(offset));
    return seen > 0.0f ? greater(vec_dot(offset, offset) * vec_dot(normal, facing.xyz) / seen, 0.0f)
                       : 0.0f;
}

INLINE LightSample cylinder_light_sample(const Light *light, Vec point, Vec2 u) {
    const Vec4 facing = cylinder_facing(light, point);
    const Real sine = facing.w * (2.0f * u.y - 1.0f);
    const Vec normal = along(scale(facing.xyz, safe_sqrt(1.0f - square(sine))),
                             vec_cross(unit(light->u.xyz), facing.xyz), sine);
    const Vec target =
        along(along(light->position.xyz, light->u.xyz, u.x), normal, light->position.w);
    const Vec offset = sub(target, point);
    const Real lift =
        TARGET_LIFT * (magnitude(target) + magnitude(offset) + magnitude(light->u.xyz));
    const LightSample sample = {unit(offset),
                                along(target, normal, lift),
                                {light->color, cylinder_light_density(light, point, offset)}};
    return sample;
}

// White where the light has no such texture.
INLINE Vec4 light_texel(const Scene *scene, Uints index, Uints texture_index, Vec2 weights) {
    const Mask has_texture = texture_index != NO_TEXTURE;
    Vec4 texel = {grey(1.0f), 1.0f};
    if (!HAS_MESHES || !ANY(has_texture))
        return texel;
    const Vec4 edges = LOAD_VEC4(scene->lights, index, uv_edges);
    const Vec2 uv = {
        LOAD_REAL(scene->lights, index, uv[0]) + weights.x * edges.xyz.x + weights.y * edges.xyz.z,
        LOAD_REAL(scene->lights, index, uv[1]) + weights.x * edges.xyz.y + weights.y * edges.w};
    const Texture texture = texture_load(scene, has_texture ? texture_index : 0);
    const Vec4 value = texture_value(scene, &texture, uv);
    texel.xyz = pick(has_texture, value.xyz, texel.xyz);
    texel.w = has_texture ? value.w : texel.w;
    return texel;
}

INLINE Real light_opacity(const Scene *scene, Uints index, Vec2 weights) {
    if (!HAS_ALPHA_TESTS || !(scene->constants->alpha_test & TEST_PATH_RAYS))
        return 1.0f;
    const Vec4 corners = LOAD_VEC4(scene->lights, index, opacities);
    const Real opacity =
        light_texel(scene, index, LOAD_UINTS(scene->lights, index, opacity_texture), weights).w *
        (corners.xyz.x + weights.x * (corners.xyz.y - corners.xyz.x) +
         weights.y * (corners.xyz.z - corners.xyz.x));
    return corners.w < 0.0f ? opacity : opacity < corners.w ? 0.0f : 1.0f;
}

// The multiples of the edges that lead to a point, for an even spread.
INLINE Vec2 flat_weights(Uints kind, Vec2 u) {
    const Mask is_quad = IS_QUAD_LIGHT(kind);
    const Real root = sqrt(u.x);
    const Vec2 weights = {is_quad ? u.x : root - root * u.y, is_quad ? u.y : root * u.y};
    return weights;
}

INLINE LightSample flat_light_sample(const Scene *scene, Uints index, const Light *light, Vec point,
                                     Vec2 weights) {
    const Vec target =
        along(along(light->position.xyz, light->u.xyz, weights.x), light->v.xyz, weights.y);
    const Vec offset = sub(target, point);
    const Vec normal = safe_unit(vec_cross(light->u.xyz, light->v.xyz));
    const Real lift =
        4.0f * triangle_lift(target, light->u.xyz, light->v.xyz) + TARGET_LIFT * magnitude(offset);
    const Vec radiance =
        mul(light->color,
            light_texel(scene, index, LOAD_UINTS(scene->lights, index, texture), weights).xyz);
    const LightSample sample = {
        unit(offset),
        along(target, normal, vec_dot(normal, offset) < 0.0f ? lift : -lift),
        {radiance, flat_light_density(light, offset)}};
    return sample;
}
