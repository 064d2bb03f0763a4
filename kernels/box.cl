// Kensler's slab test, on all the children of a node at once.

typedef struct {
    float3 reciprocal;
    float3 near_offset, far_offset; // a plane at p is reached at p * reciprocal + offset
    uint3 is_negative;
} SlabRay;

INLINE SlabRay slab_ray(const Ray *ray) {
    // A zero component is raised, keeping its sign, so that no product is 0 times infinity.
    const int3 sign = as_int3(ray->direction) & (int3)INT_MIN;
    const int3 size = as_int3(ray->direction) & (int3)INT_MAX;
    const int3 least = (int3)as_int(1.0f / FAR_AWAY);
    const float3 steepness = 1.0f / as_float3(size > least ? size : least);
    const float3 padding = steepness * (SLAB_PADDING * magnitude3(ray->origin));

    SlabRay slabs;
    slabs.reciprocal = as_float3(as_int3(steepness) | sign);
    slabs.near_offset = -ray->origin * slabs.reciprocal - padding;
    slabs.far_offset = -ray->origin * slabs.reciprocal + padding;
    slabs.is_negative = as_uint3(sign) >> 31;
    return slabs;
}

// Distances are compared as integers, which is quicker. That orders floats rightly unless both are
// negative, and then neither matters: the interval starts at 0.
INLINE void slab_narrow(global const NodeFloats *rows, uint is_negative, float reciprocal,
                        float near_offset, float far_offset, NodeInts *near, NodeInts *far) {
#if NODE_WIDTH == 2
    const float4 both = *(global const float4 *)rows;
    const float2 near_plane = is_negative ? both.hi : both.lo;
    const float2 far_plane = is_negative ? both.lo : both.hi;
#else
    const NodeFloats near_plane = rows[is_negative];
    const NodeFloats far_plane = rows[is_negative ^ 1];
#endif
    const NodeInts enter = as_node_ints(near_plane * reciprocal + near_offset);
    const NodeInts leave = as_node_ints(far_plane * reciprocal + far_offset);
    *near = enter > *near ? enter : *near;
    *far = leave < *far ? leave : *far;
}

// Which children the ray meets within `limit`, and in `near` the bits of the distances to them.
INLINE NodeInts boxes_intersect(global const NodeFloats *node, const SlabRay *ray, float limit,
                                NodeInts *near) {
    NodeInts far = as_int(limit);
    *near = 0;
    slab_narrow(node, ray->is_negative.x, ray->reciprocal.x, ray->near_offset.x, ray->far_offset.x,
                near, &far);
    slab_narrow(node + 2, ray->is_negative.y, ray->reciprocal.y, ray->near_offset.y,
                ray->far_offset.y, near, &far);
    slab_narrow(node + 4, ray->is_negative.z, ray->reciprocal.z, ray->near_offset.z,
                ray->far_offset.z, near, &far);
    return *near <= far;
}
