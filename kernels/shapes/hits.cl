// Fetches what shading needs to know about the shapes that rays have hit.

typedef struct {
    Real distance;
    Uints slot, material;
    Mask is_front;
    Vec4 shape; // a sphere, a plane, or a triangle's first corner
    Vec second_corner, third_corner;
    Vec2 weights;
    Uints instance; // of a shared mesh
} Hits;

INLINE void fetch_shape(const Scene *scene, const Rays *rays, const Closest *hit, uint path,
                        Hits *hits) {
    const Constants *constants = scene->constants;
    const uint slot = PATH(hit->slot, path);
    PATH(hits->material, path) = scene_object(scene, slot, PATH(hit->instance, path)).material;
    float4 shape = 0.0f;
    if (HAS_SPHERES && slot < constants->first_triangle_slot) {
        shape = sphere_at(scene, slot, PATH(rays->time, path));
    } else if (HAS_TRIANGLES && slot < constants->first_cylinder_slot) {
        shape.xyz = triangle_corner(scene, slot, 0);
        set_path_vec(&hits->second_corner, path, triangle_corner(scene, slot, 1));
        set_path_vec(&hits->third_corner, path, triangle_corner(scene, slot, 2));
    } else if (HAS_CYLINDERS && slot < constants->first_plane_slot) {
        shape = cylinder_sphere(scene, slot, path_vec(&rays->origin, path),
                                path_vec(&rays->direction, path) * PATH(hit->distance, path));
    } else {
        shape = scene->planes[slot - constants->first_plane_slot];
    }
    set_path_vec(&hits->shape.xyz, path, shape.xyz);
    PATH(hits->shape.w, path) = shape.w;
}

NOINLINE Hits hits_fetch(const Scene *scene, const Rays *rays, const Closest *hit, Mask is_active) {
    Hits hits = {hit->distance, is_active ? hit->slot : NO_SLOT, .is_front = hit->is_front,
                 .weights = hit->weights, .instance = is_active ? hit->instance : NO_INSTANCE};
    FOR_EACH_PATH (path, path_bits(hits.slot != NO_SLOT))
        fetch_shape(scene, rays, hit, path, &hits);
    const Mask is_shared = hits.instance != NO_INSTANCE;
    if (HAS_INSTANCES && ANY(is_shared)) {
        const Uints index = is_shared ? hits.instance : 0;
        const Vec4 rows[3] = {GATHER_FIELD(scene->instances, index, to_scene[0]),
                              GATHER_FIELD(scene->instances, index, to_scene[1]),
                              GATHER_FIELD(scene->instances, index, to_scene[2])};
        hits.shape.xyz = pick(is_shared, instance_point(rows, hits.shape.xyz), hits.shape.xyz);
        hits.second_corner =
            pick(is_shared, instance_point(rows, hits.second_corner), hits.second_corner);
        hits.third_corner =
            pick(is_shared, instance_point(rows, hits.third_corner), hits.third_corner);
    }
    return hits;
}
