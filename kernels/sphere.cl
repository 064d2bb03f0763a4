// The quadratic sphere test, on all the spheres of a leaf at once. The discriminant comes from the
// ray's closest approach to the centre, which does not cancel for a small, far sphere (Haines et
// al., Ray Tracing Gems, chapter 7).

INLINE void spheres_intersect(const Scene *scene, uint index, const Ray *ray, Hit *hit) {
    global const LeafFloats *leaf = scene_leaf(scene, index);
#if LEAF_WIDTH == 1
    const float4 sphere = *(global const float4 *)leaf;
    float x = sphere.x, y = sphere.y, z = sphere.z;
    const float radius = sphere.w;
#if HAS_MOTION
    const float4 motion = *(global const float4 *)(leaf + LEAF_MOTION_ROW);
    x += ray->time * motion.x;
    y += ray->time * motion.y;
    z += ray->time * motion.z;
#endif
#else
    LeafFloats x = leaf[0], y = leaf[1], z = leaf[2];
    const LeafFloats radius = leaf[3];
#if HAS_MOTION
    x += ray->time * leaf[LEAF_MOTION_ROW];
    y += ray->time * leaf[LEAF_MOTION_ROW + 1];
    z += ray->time * leaf[LEAF_MOTION_ROW + 2];
#endif
#endif
    const float3 d = ray->direction;
    const float inverse_a = 1.0f / dot3(d, d);
    const float3 along = d * -inverse_a;
    const LeafFloats mx = ray->origin.x - x, my = ray->origin.y - y, mz = ray->origin.z - z;
    const LeafFloats closest = mx * along.x + my * along.y + mz * along.z;
    const LeafFloats lx = closest * d.x + mx, ly = closest * d.y + my, lz = closest * d.z + mz;
    const LeafFloats discriminant = radius * radius - lx * lx - ly * ly - lz * lz;

    // The sign of c tells inside from outside. An origin on the surface is neither: it can only
    // hit the far side, by heading inward.
    const LeafFloats c = mx * mx + my * my + mz * mz - radius * radius;
    const LeafFloats size = fabs(radius);
    const LeafFloats epsilon =
        size * (size * (3.0f * ON_SURFACE) + ON_SURFACE * magnitude(ray->origin));
    uint met = leaf_mask((discriminant > 0.0f) & ((closest > 0.0f) | (c < -epsilon)));
    if (!met)
        return;

    const LeafInts is_outside = c > epsilon;
    const LeafFloats half_chord = sqrt(discriminant * inverse_a);
    const union {
        LeafFloats all;
        float lane[LEAF_WIDTH];
    } distance = {is_outside ? closest - half_chord : closest + half_chord};
    const uint front = leaf_mask(is_outside ^ (radius < 0.0f));
    do {
        const uint lane = LEAF_WIDTH == 1 ? 0 : lowest_lane(met);
        hit_offer(scene, hit, distance.lane[lane], index * LEAF_WIDTH + lane, front >> lane & 1);
        met &= met - 1;
    } while (LEAF_WIDTH > 1 && met);
}

INLINE Surface sphere_surface(const Scene *scene, const Ray *ray, const Hit *hit) {
    global const float *lane =
        (global const float *)scene_leaf(scene, hit->slot / LEAF_WIDTH) + hit->slot % LEAF_WIDTH;
    float3 center = (float3)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH]);
    const float radius = lane[3 * LEAF_WIDTH];
#if HAS_MOTION
    lane += LEAF_MOTION_ROW * LEAF_WIDTH;
    center += ray->time * (float3)(lane[0], lane[LEAF_WIDTH], lane[2 * LEAF_WIDTH]);
#endif
    // The point is put back on the sphere, so that its error does not grow with the ray's length.
    const float3 outward = unit(ray->origin - center + hit->distance * ray->direction);
    const Surface surface = {outward * fabs(radius) + center,
                             hit->is_front == (radius > 0.0f) ? outward : -outward};
    return surface;
}
