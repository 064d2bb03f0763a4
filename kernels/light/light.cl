// Samples a direction toward a light, and gives the density of a direction that found one anyway.

typedef struct {
    Vec direction;
    Vec target;        // what a shadow ray must reach, for a light that is not infinitely far
    Emission emission; // the density is 0 if the sample failed
    Mask is_far;
    Mask is_sharp; // a point or a single direction, which a BSDF sample cannot hit
} LightSample;

INLINE void light_sample_keep(LightSample *sample, Mask mask, LightSample other) {
    sample->direction = pick(mask, other.direction, sample->direction);
    sample->target = pick(mask, other.target, sample->target);
    sample->emission.radiance = pick(mask, other.emission.radiance, sample->emission.radiance);
    sample->emission.density = mask ? other.emission.density : sample->emission.density;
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

// 1 - the cosine of the angle that a sphere spans; 0 from inside.
INLINE Real cone_depth(Vec offset, Real radius) {
    const Real sine_squared = square(radius) / vec_dot(offset, offset);
    return sine_squared < 1.0f ? sine_squared / (1.0f + safe_sqrt(1.0f - sine_squared)) : 0.0f;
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
    const LightSample sample = {direction,
                                along(point, offset, 1.0f - TARGET_LIFT),
                                {scale(light->color, falloff), 1.0f},
                                0,
                                mask_of(ALL_PATHS)};
    return sample;
}

INLINE LightSample sphere_light_sample(const Light *light, const Receivers *receivers, Vec2 u) {
    const Vec center = along(light->position.xyz, light->u.xyz, receivers->time);
    const Vec offset = sub(center, receivers->point);
    const Real radius = light->position.w;
    const Real depth = cone_depth(offset, radius);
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

INLINE Vec textured_radiance(const Scene *scene, Uints index, Vec radiance, Vec2 weights) {
    const Uints texture_index = LOAD_UINTS(scene->lights, index, texture);
    const Mask has_texture = texture_index != NO_TEXTURE;
    if (!ANY(has_texture))
        return radiance;
    const Vec4 edges = LOAD_VEC4(scene->lights, index, uv_edges);
    const Vec2 uv = {
        LOAD_REAL(scene->lights, index, uv[0]) + weights.x * edges.xyz.x + weights.y * edges.xyz.z,
        LOAD_REAL(scene->lights, index, uv[1]) + weights.x * edges.xyz.y + weights.y * edges.w};
    const Texture texture = texture_load(scene, has_texture ? texture_index : 0);
    return pick(has_texture, mul(radiance, texture_value(scene, &texture, uv).xyz), radiance);
}

INLINE LightSample flat_light_sample(const Scene *scene, Uints index, const Light *light, Vec point,
                                     Vec2 u) {
    const Mask is_quad = IS_QUAD_LIGHT(light->kind);
    const Real root = sqrt(u.x);
    const Vec2 weights = {is_quad ? u.x : root - root * u.y, is_quad ? u.y : root * u.y};
    const Vec target =
        along(along(light->position.xyz, light->u.xyz, weights.x), light->v.xyz, weights.y);
    const Vec offset = sub(target, point);
    const Vec normal = safe_unit(vec_cross(light->u.xyz, light->v.xyz));
    const Real lift =
        4.0f * triangle_lift(target, light->u.xyz, light->v.xyz) + TARGET_LIFT * magnitude(offset);
    const Vec radiance =
        HAS_MESHES ? textured_radiance(scene, index, light->color, weights) : light->color;
    const LightSample sample = {
        unit(offset),
        along(target, normal, vec_dot(normal, offset) < 0.0f ? lift : -lift),
        {radiance, flat_light_density(light, offset)}};
    return sample;
}

INLINE LightSample near_light_sample(const Scene *scene, const Receivers *receivers, Real choice,
                                     Vec2 u, Mask is_wanted) {
    Uints index = 0;
    Real chance = 1.0f;
    if (scene->constants->light_count > 1) {
        FOR_EACH_PATH (path, path_bits(is_wanted)) {
            const Receiver receiver = path_receiver(receivers, path);
            const LightChoice chosen = light_tree_sample(scene, &receiver, PATH(choice, path));
            PATH(index, path) = chosen.index;
            PATH(chance, path) = chosen.chance;
        }
    }
    const Light light = light_load(scene, index);
    const Mask is_point = light.kind == LIGHT_POINT, is_sphere = light.kind == LIGHT_SPHERE;
    const Mask is_flat = !is_point & !is_sphere;
    LightSample sample = {0.0f};
    if (ANY(is_point))
        light_sample_keep(&sample, is_point, point_light_sample(&light, receivers->point));
    if (HAS_SPHERES && ANY(is_sphere))
        light_sample_keep(&sample, is_sphere, sphere_light_sample(&light, receivers, u));
    if (HAS_TRIANGLES && ANY(is_flat))
        light_sample_keep(&sample, is_flat,
                          flat_light_sample(scene, index, &light, receivers->point, u));
    sample.emission.density *= chance * scene->constants->tree_chance;
    return sample;
}

// `choice` lies above the tree's chance. The suns' chances follow that, and then the map's.
INLINE LightSample far_light_sample(const Scene *scene, Real choice, Vec2 u, Mask is_wanted) {
    LightSample sample = {0.0f};
    float end = scene->constants->tree_chance;
    for (uint i = 0; i < scene->constants->sun_count; i++) {
        const PackedSun sun = scene->suns[i];
        end += sun.irradiance.w;
        const Mask is_chosen = is_wanted & (choice < end);
        is_wanted &= !is_chosen;
        if (ANY(is_chosen)) {
            const bool is_sharp = sun.direction.w == 0.0f;
            LightSample toward = {cone_point(vec_of(sun.direction), sun.direction.w, u),
                                  grey(0.0f),
                                  {vec_of(sun.irradiance), sun.irradiance.w},
                                  is_chosen,
                                  is_sharp ? is_chosen : 0};
            if (!is_sharp)
                toward.emission = sun_emission(&sun);
            light_sample_keep(&sample, is_chosen, toward);
        }
    }
    if (scene->constants->sky.chance > 0.0f && ANY(is_wanted)) {
        LightSample toward = {.is_far = is_wanted};
        toward.emission = map_sample(scene, u, &toward.direction);
        light_sample_keep(&sample, is_wanted, toward);
    }
    return sample;
}

NOINLINE LightSample light_sample(const Scene *scene, const Receivers *receivers, Real choice,
                                  Vec2 u, Mask is_wanted) {
    const float tree_chance = scene->constants->tree_chance;
    const Mask is_near = is_wanted & (choice < tree_chance), is_far = is_wanted & !is_near;
    LightSample sample = {0.0f};
    if (HAS_FAR_LIGHTS && ANY(is_far))
        sample = far_light_sample(scene, choice, u, is_far);
    if (HAS_NEAR_LIGHTS && ANY(is_near))
        light_sample_keep(&sample, is_near,
                          near_light_sample(scene, receivers, choice / tree_chance, u, is_near));
    return sample;
}

// NO_LIGHT if the primitive is not sampled as one.
INLINE uint primitive_light(const Scene *scene, uint2 primitive) {
    global const EmitterRun *run = scene->emitter_runs;
    for (uint count = scene->constants->emitter_run_count; count > 1; count -= count / 2) {
        global const EmitterRun *middle = run + count / 2;
        run = middle->list < primitive.x ||
                      (middle->list == primitive.x && middle->first <= primitive.y)
                  ? middle
                  : run;
    }
    const uint place = primitive.y - run->first;
    return run->list == primitive.x && place < run->count ? run->first_light + place : NO_LIGHT;
}

// The density with which light_sample would have given `offset`, which ends on that slot's shape.
NOINLINE Real hit_light_density(const Scene *scene, const Receivers *receivers, Vec offset,
                                Uints group, Uints slot, Mask is_wanted) {
    Uints index = 0;
    Real chance = 0.0f;
    FOR_EACH_PATH (path, path_bits(is_wanted)) {
        const uint found =
            primitive_light(scene, slot_primitive(scene, PATH(group, path), PATH(slot, path)));
        if (found != NO_LIGHT) {
            const Receiver receiver = path_receiver(receivers, path);
            PATH(index, path) = found;
            PATH(chance, path) = light_tree_chance(scene, &receiver, scene->lights[found].place);
        }
    }
    const Light light = light_load(scene, index);
    const Vec to_center =
        sub(along(light.position.xyz, light.u.xyz, receivers->time), receivers->point);
    const Real density = light.kind == LIGHT_SPHERE
                             ? cone_density(cone_depth(to_center, light.position.w))
                             : flat_light_density(&light, offset);
    return chance > 0.0f ? chance * scene->constants->tree_chance * density : 0.0f;
}
