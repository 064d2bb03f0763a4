// What shading knows of the places that rays have hit.

typedef struct {
    Real distance;
    Uints group, slot;
    Uints material; // as in a Slot
    Mask is_front;
    Vec point;
    Vec normal; // on the side that the ray came from
    Real lift;  // how far from it a ray must start
    Vec shading_normal, coat_normal;
    // Only meshes have the rest. Their tangents lie as their textures do, and are 0 without those.
    Mask has_vertices;
    Real bulge; // of the smooth surface that its normals stand for
    Vec tangent, bitangent;
    Vec2 uv, second_uv;
    Vec color;
} Surface;

// Where a ray starts that leaves on the normal's side, or else on the other.
INLINE Vec surface_exit(const Surface *surface, Mask stays_above) {
    if (!HAS_TRIANGLES)
        return surface->point;
    return along(surface->point, surface->normal, stays_above ? surface->lift : -surface->lift);
}

// Toward a low light, facets would shade each other in steps, so that ray starts on the bulge.
INLINE Vec surface_exit_toward(const Surface *surface, Mask is_above, Vec direction) {
    const Vec exit = surface_exit(surface, is_above);
    if (!HAS_MESHES)
        return exit;
    const Real lowness = within(1.0f - 4.0f * vec_dot(direction, surface->normal), 0.0f, 1.0f);
    return along(exit, surface->normal, is_above ? surface->bulge * lowness : 0.0f);
}

// The numbers of each path's shape, as its leaf has them.
typedef struct {
    Vec4 first; // a sphere, a plane, or a triangle's first corner
    Vec second, third;
    Uints material;
} Shapes;

// Each shape gives the normal of its front, and puts the point back on itself, so that the error
// does not grow with the ray's length.
typedef struct {
    Vec point, normal;
    Real lift;
} Patch;
