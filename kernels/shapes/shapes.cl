// Chooses among the shapes: for the test of a leaf, and for the surface at a hit.

// `shape` is not SHAPE_INSTANCE.
INLINE LeafHits leaf_intersect(const Scene *scene, int shape, uint leaf, Walks *walks, uint path) {
#if COUNT_VISITS
    PATH(walks->leaves, path)++;
#endif
    // The last shape that the scene has needs no test.
#define IF_LEAF_OF(NAME, name, rows)                                                               \
    if (HAS_##NAME##S &&                                                                           \
        (shape == SHAPE_##NAME || (SCENE_TREES & ~(1 << SHAPE_INSTANCE)) >> SHAPE_##NAME == 1))    \
        return name##_intersect(scene, leaf, walks, path);
    SHAPES(IF_LEAF_OF)
    const LeafHits none = {0};
    return none;
}

INLINE void fetch_shape(const Scene *scene, const Rays *rays, const Closest *hit, uint path,
                        Shapes *shapes) {
    const uint slot = PATH(hit->slot, path), group = PATH(hit->group, path),
               shape = shape_of_group(group);
    PATH(shapes->material, path) = scene_slot(scene, group, slot).material;
    float4 first = 0.0f;
    if (HAS_SPHERES && shape == SHAPE_SPHERE) {
        first = sphere_at(scene, slot, PATH(rays->time, path));
    } else if (HAS_TRIANGLES && shape == SHAPE_TRIANGLE) {
        first.xyz = triangle_corner(scene, slot, 0);
        set_path_vec(&shapes->second, path, triangle_corner(scene, slot, 1));
        set_path_vec(&shapes->third, path, triangle_corner(scene, slot, 2));
    } else if (HAS_CYLINDERS && shape == SHAPE_CYLINDER) {
        first = cylinder_sphere(scene, slot, path_vec(&rays->origin, path),
                                path_vec(&rays->direction, path) * PATH(hit->distance, path));
    } else {
        first = scene->planes[slot].equation;
        // Of a mesh's corners, only the differences are used.
        if (HAS_GIANTS && HAS_MESHES) {
            set_path_vec(&shapes->second, path, first.xyz + scene->planes[slot].edges[0].xyz);
            set_path_vec(&shapes->third, path, first.xyz + scene->planes[slot].edges[1].xyz);
        }
    }
    set_path_vec(&shapes->first.xyz, path, first.xyz);
    PATH(shapes->first.w, path) = first.w;
}

NOINLINE Shapes shapes_fetch(const Scene *scene, const Rays *rays, const Closest *hit,
                             Mask is_hit) {
    Shapes shapes = {0};
    FOR_EACH_PATH (path, path_bits(is_hit))
        fetch_shape(scene, rays, hit, path, &shapes);
    const Mask is_moved = is_hit & (hit->group >= FIRST_INSTANCE_GROUP);
    if (HAS_INSTANCES && ANY(is_moved)) {
        Vec4 rows[3];
        instance_to_scene(scene, is_moved ? hit->group - FIRST_INSTANCE_GROUP : 0, rows);
        shapes.first.xyz = pick(is_moved, instance_point(rows, shapes.first.xyz), shapes.first.xyz);
        shapes.second = pick(is_moved, instance_point(rows, shapes.second), shapes.second);
        shapes.third = pick(is_moved, instance_point(rows, shapes.third), shapes.third);
    }
    return shapes;
}

INLINE void surface_keep(Surface *surface, Mask mask, Patch patch) {
    surface->point = pick(mask, patch.point, surface->point);
    surface->normal = pick(mask, patch.normal, surface->normal);
    surface->lift = mask ? patch.lift : surface->lift;
}

// All but what a material's textures do to it.
INLINE Surface surface_at(const Scene *scene, const Rays *rays, const Closest *hit, Mask is_hit) {
    const Shapes shapes = shapes_fetch(scene, rays, hit, is_hit);
    const Mask is_plane = is_hit & (hit->group == GROUP_PLANES);
    const Mask is_triangle =
        is_hit & ((hit->group == SHAPE_TRIANGLE) | (hit->group >= FIRST_INSTANCE_GROUP));
    const Mask is_round = is_hit & !is_plane & !is_triangle;
    Surface surface = {hit->distance,   hit->group,    hit->slot,
                       shapes.material, hit->is_front, .normal = vec(0.0f, 0.0f, 1.0f)};
    if ((HAS_SPHERES || HAS_CYLINDERS) && ANY(is_round))
        surface_keep(&surface, is_round, sphere_surface(rays, hit, &shapes));
    if (HAS_TRIANGLES && ANY(is_triangle))
        surface_keep(&surface, is_triangle, triangle_surface(hit, &shapes));
    if (ANY(is_plane))
        surface_keep(&surface, is_plane, plane_surface(scene, rays, hit, &shapes, is_plane));
    surface.normal = pick(hit->is_front, surface.normal, negate(surface.normal));
    surface.shading_normal = surface.coat_normal = surface.normal;
    if (HAS_MESHES)
        add_mesh(scene, hit, &shapes, is_triangle, is_plane, &surface);
    return surface;
}
