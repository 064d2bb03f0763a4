// Kensler's slab test, on all the children of a node at once.

// `reach` is the magnitude of the ray's whole origin.
INLINE SlabAxis slab_axis(Real origin, Real direction, Real reach) {
    // A zero component is raised, keeping its sign, so that no product is 0 times infinity.
    const Uints sign = as_uints(direction) & 0x80000000U;
    const Real steepness = 1.0f / greater(absolute(direction), 1.0f / FAR_AWAY);
    const Real reciprocal = as_real(as_uints(steepness) | sign);
    const Real padding = steepness * (SLAB_PADDING * reach);
    const SlabAxis axis = {reciprocal, -origin * reciprocal - padding,
                           -origin * reciprocal + padding, (sign >> 31) * (uint)sizeof(NodeFloats)};
    return axis;
}

// A lone path has fewer registers to spare than time.
INLINE uint slab_near_row(const SlabAxis *ray, uint path) {
    if (PATH_WIDTH == 1)
        return PATH(ray->reciprocal, path) < 0.0f ? sizeof(NodeFloats) : 0;
    return PATH(ray->near_row, path);
}

// The stretch of a ray that lies in each box. Distances are compared as integers, which is quicker.
// That orders floats rightly unless both are negative, and then neither matters: it starts at 0.
typedef struct {
    NodeInts near, far;
} Stretches;

INLINE void slab_narrow(NodeFloats enter, NodeFloats leave, Stretches *inside) {
    inside->near = as_node_ints(enter) > inside->near ? as_node_ints(enter) : inside->near;
    inside->far = as_node_ints(leave) < inside->far ? as_node_ints(leave) : inside->far;
}

#if COMPRESSED_NODES

// After Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed
// Wide BVHs" (2017). The ray is moved onto the node's grid, so the planes need only be converted.
INLINE void slabs_intersect(global const NodeFloats *node, int axis, const SlabAxis *ray, uint path,
                            Stretches *inside) {
    const float4 grid = *(global const float4 *)node;
    const uint exponents = as_uint(grid.w);
    const float reciprocal = PATH(ray->reciprocal, path);
    const float step = as_float((exponents >> 8 * axis & 0xFF) << 23) * reciprocal;
    const float start = axis == 0 ? grid.x : axis == 1 ? grid.y : grid.z;
    global const NodeBytes *rows = (global const NodeBytes *)((global const NodeGrid *)node + 1);
    const uint near_row = 2 * axis + (slab_near_row(ray, path) != 0);
    slab_narrow(to_node_floats(rows[near_row]) * step +
                    (start * reciprocal + PATH(ray->near_offset, path)),
                to_node_floats(rows[near_row ^ 1]) * step +
                    (start * reciprocal + PATH(ray->far_offset, path)),
                inside);
    if (axis == 0)
        inside->far = node_lanes() < (int)(exponents >> 24) ? inside->far : -1;
}

#else

INLINE void slabs_intersect(global const NodeFloats *node, int axis, const SlabAxis *ray, uint path,
                            Stretches *inside) {
    global const NodeFloats *rows = node + 2 * axis;
    const uint near_row = slab_near_row(ray, path);
#if NODE_WIDTH == 2
    const float4 both = *(global const float4 *)rows;
    const float2 near = near_row ? both.hi : both.lo, far = near_row ? both.lo : both.hi;
#else
    const NodeFloats near = ROW_AT(NodeFloats, rows, near_row),
                     far = ROW_AT(NodeFloats, rows, near_row ^ sizeof *rows);
#endif
    const float reciprocal = PATH(ray->reciprocal, path);
    slab_narrow(near * reciprocal + PATH(ray->near_offset, path),
                far * reciprocal + PATH(ray->far_offset, path), inside);
}

#endif

// The ray meets a child, before its closest hit, where near <= far.
INLINE Stretches boxes_intersect(global const NodeFloats *node, Walks *walks, uint path) {
#if COUNT_VISITS
    PATH(walks->nodes, path)++;
#endif
    Stretches inside = {0, as_int(PATH(walks->hit.distance, path))};
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        slabs_intersect(node, axis, &walks->slabs[axis], path, &inside);
    return inside;
}

// A key is a distance with its lane in the last bits, so that no two are equal.
INLINE NodeInts lane_keys(NodeInts near) {
    return (near & -NODE_WIDTH) | node_lanes();
}
