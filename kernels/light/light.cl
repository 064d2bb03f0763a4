// Samples a direction toward a light, and gives the density of a direction that found one anyway.

// A light knows only its flat normal, which stands in for the coat's.
INLINE void dim_by_coat(const Scene *scene, Uints index, const Light *light, Real time,
                        Vec2 weights, LightSample *sample) {
    const Real coat = LOAD_REAL(scene->lights, index, coat);
    if (!ANY(coat > 0.0f))
        return;
    const Uints texture = coat > 0.0f ? LOAD_UINTS(scene->lights, index, coat_texture) : NO_TEXTURE;
    const Vec normal =
        pick(light->kind == LIGHT_SPHERE,
             sub(sample->target, along(light->position.xyz, light->u.xyz, time)),
             pick(light->kind == LIGHT_CYLINDER, cylinder_facing(light, sample->target).xyz,
                  vec_cross(light->u.xyz, light->v.xyz)));
    const Real cosine = within(absolute(vec_dot(safe_unit(normal), sample->direction)), 0.0f, 1.0f);
    sample->emission.radiance =
        scale(sample->emission.radiance,
              coat_passes(coat * light_texel(scene, index, texture, weights).xyz.x, cosine));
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
    const Mask is_cylinder = light.kind == LIGHT_CYLINDER, is_flat = light.kind >= LIGHT_QUAD;
    const Vec2 weights = flat_weights(light.kind, u);
    LightSample sample = {0.0f};
    if (ANY(is_point))
        light_sample_keep(&sample, is_point, point_light_sample(&light, receivers->point));
    if (HAS_SPHERES && ANY(is_sphere))
        light_sample_keep(&sample, is_sphere, sphere_light_sample(&light, receivers, u));
    if (HAS_CYLINDERS && ANY(is_cylinder))
        light_sample_keep(&sample, is_cylinder, cylinder_light_sample(&light, receivers->point, u));
    if (HAS_TRIANGLES && ANY(is_flat))
        light_sample_keep(&sample, is_flat,
                          flat_light_sample(scene, index, &light, receivers->point, weights));
    if (HAS_RARE_LOBES)
        dim_by_coat(scene, index, &light, receivers->time, weights, &sample);
    sample.opacity = light_opacity(scene, index, weights);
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
                                  1.0f,
                                  is_chosen,
                                  .is_sharp = is_sharp ? is_chosen : 0};
            if (!is_sharp)
                toward.emission = sun_emission(&sun);
            light_sample_keep(&sample, is_chosen, toward);
        }
    }
    if (scene->constants->sky.chance > 0.0f && ANY(is_wanted)) {
        LightSample toward = {.opacity = 1.0f, .is_far = is_wanted, .is_map = is_wanted};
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
// It is negative for a shape that is never sampled.
NOINLINE Real hit_light_density(const Scene *scene, const Receivers *receivers, Vec offset,
                                Uints group, Uints slot, Mask is_wanted) {
    Uints index = 0;
    Real chance = -1.0f;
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
    const Vec center = along(light.position.xyz, light.u.xyz, receivers->time);
    Real density = light.kind == LIGHT_SPHERE
                       ? cone_density(cone_depth(center, light.position.w, receivers->point))
                       : flat_light_density(&light, offset);
    if (HAS_CYLINDERS && ANY(light.kind == LIGHT_CYLINDER))
        density = light.kind == LIGHT_CYLINDER
                      ? cylinder_light_density(&light, receivers->point, offset)
                      : density;
    return chance > 0.0f ? chance * scene->constants->tree_chance * density : chance;
}
