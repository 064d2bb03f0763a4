// A ray for each path. Each walks the tree alone, and leaves what shading needs.

typedef struct {
    Vec origin, direction;
    Real time, start;
    Uints salt;
} Rays;

INLINE Ray path_ray(const Rays *rays, uint path) {
    const Ray ray = {path_vec(&rays->origin, path), path_vec(&rays->direction, path),
                     PATH(rays->time, path), PATH(rays->start, path), PATH(rays->salt, path)};
    return ray;
}

INLINE void rays_keep(Rays *rays, Mask mask, const Rays *others) {
    rays->origin = pick(mask, others->origin, rays->origin);
    rays->direction = pick(mask, others->direction, rays->direction);
    rays->time = mask ? others->time : rays->time;
    rays->start = mask ? others->start : rays->start;
    rays->salt = mask ? others->salt : rays->salt;
}

typedef struct {
    Real distance;
    Uints slot, material;
    Mask is_front;
    Vec4 shape; // a sphere, a plane, or a triangle's first corner
    Vec second_corner, third_corner;
    Vec2 weights;
    Uints instance; // of a shared mesh
} Hits;

#if !FEW_SHAPES

INLINE void record_hit(const Scene *scene, const Ray *ray, const Hit *hit, uint path, Hits *hits) {
    PATH(hits->distance, path) = hit->distance;
    PATH(hits->slot, path) = hit->slot;
    PATH(hits->material, path) = scene_object(scene, hit->slot, hit->instance).material;
    float4 shape = 0.0f;
    if (HAS_SPHERES && hit->slot < scene->constants->first_triangle_slot) {
        shape = sphere_at(scene, hit->slot, ray->time);
    } else if (HAS_TRIANGLES && hit->slot < scene->constants->first_cylinder_slot) {
        float3 corners[3];
#pragma unroll
        for (uint i = 0; i < 3; i++) {
            corners[i] = triangle_corner(scene, hit->slot, i);
            if (HAS_INSTANCES && hit->instance != NO_INSTANCE)
                corners[i] = transform_point(scene->instances[hit->instance].to_scene, corners[i]);
        }
        shape.xyz = corners[0];
        set_path_vec(&hits->second_corner, path, corners[1]);
        set_path_vec(&hits->third_corner, path, corners[2]);
        if (HAS_INSTANCES)
            PATH(hits->instance, path) = hit->instance;
        PATH(hits->weights.x, path) = hit->weights.x;
        PATH(hits->weights.y, path) = hit->weights.y;
    } else if (HAS_CYLINDERS && hit->slot < scene->constants->first_plane_slot) {
        shape = cylinder_sphere(scene, ray, hit);
    } else {
        shape = scene->planes[hit->slot - scene->constants->first_plane_slot];
    }
    set_path_vec(&hits->shape.xyz, path, shape.xyz);
    PATH(hits->shape.w, path) = shape.w;
}

STAGE Hits rays_intersect(const Scene *scene, const Rays *rays, Mask is_active) {
    Hits hits = {0.0f, NO_SLOT, .instance = NO_INSTANCE};
    uint fronts = 0;
    FOR_EACH_PATH (path, path_bits(is_active)) {
        const Ray ray = path_ray(rays, path);
        const Hit hit = scene_intersect(scene, &ray);
        fronts |= (uint)hit.is_front << path;
        if (hit.slot != NO_SLOT)
            record_hit(scene, &ray, &hit, path, &hits);
    }
    hits.is_front = mask_of(fronts);
    return hits;
}

STAGE Mask rays_are_blocked(const Scene *scene, const Rays *rays, Real limit, Mask is_active) {
    uint blocked = 0;
    FOR_EACH_PATH (path, path_bits(is_active)) {
        const Ray ray = path_ray(rays, path);
        blocked |= (uint)scene_occludes(scene, &ray, PATH(limit, path)) << path;
    }
    return mask_of(blocked);
}

#endif
