// Camera rays of one pixel nearly coincide. On a CPU such a bundle walks the nodes once, as a beam
// that holds all of its rays: Wald, Boulos and Shirley, "Ray Tracing Deformable Scenes using
// Dynamic Bounding Volume Hierarchies" (2007).

#ifdef USES_BEAMS

// Directions may differ by this share of their size.
#define BEAM_SPREAD 0.03f
// A beam that takes more steps than this is too wide for the scene's detail.
#define BEAM_STEPS 128

typedef struct {
    uint near_row;
    float near_origin, far_origin;
    float near_reciprocal, far_reciprocal;
} BeamAxis;

// Returns false if the rays go both ways along the axis, or differ too much.
INLINE bool beam_axis(const SlabAxis *slab, Real origin, Real direction, float reach, float spread,
                      BeamAxis *beam) {
    const float side = PATH(slab->near_row, 0) ? -1.0f : 1.0f;
    const float slowest = least_path(side * direction), fastest = -least_path(-side * direction);
    const float padding = 2.0f * SLAB_PADDING * reach;
    const BeamAxis axis = {PATH(slab->near_row, 0), side * (padding - least_path(-side * origin)),
                           side * (least_path(side * origin) - padding),
                           side * (1.0f - SLAB_PADDING) / fastest,
                           side * (1.0f + SLAB_PADDING) / slowest};
    *beam = axis;
    return slowest > 1.0f / FAR_AWAY && fastest - slowest < spread;
}

INLINE NodeInts beam_keys(global const NodeFloats *node, const BeamAxis beam[3], int limit) {
    Stretches inside = {0, limit};
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const BeamAxis *b = &beam[axis];
        slab_narrow(
            (ROW_AT(NodeFloats, node + 2 * axis, b->near_row) - b->near_origin) *
                b->near_reciprocal,
            (ROW_AT(NodeFloats, node + 2 * axis, b->near_row ^ sizeof *node) - b->far_origin) *
                b->far_reciprocal,
            &inside);
    }
    return inside.near <= inside.far ? lane_keys(inside.near) : INT_MAX;
}

// The rays that meet the box in one lane of a node.
INLINE uint rays_in_box(global const NodeFloats *node, uint lane, const Walks *walks) {
    Real near = 0.0f, far = walks->hit.distance;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        const SlabAxis *slab = &walks->slabs[axis];
        const uint near_row = PATH(slab->near_row, 0);
        global const float *planes = (global const float *)(node + 2 * axis) + lane;
        near =
            greater(near, ROW_AT(float, planes, near_row) * slab->reciprocal + slab->near_offset);
        far = lesser(far, ROW_AT(float, planes, near_row ^ sizeof *node) * slab->reciprocal +
                              slab->far_offset);
    }
    return path_bits(near <= far);
}

// As a key, so that it holds for any lane.
INLINE int farthest_hit(const Walks *walks) {
    return as_int(greatest_path(walks->hit.distance)) | (NODE_WIDTH - 1);
}

// Returns false if it gives up. The hits that it has found by then still count.
INLINE bool beam_walk(const Scene *scene, Walks *walks, int shape, const BeamAxis beam[3],
                      BeamWidth width) {
    uint nodes[TREE_MAX_DEPTH];
    NodeInts keys[TREE_MAX_DEPTH];
    int limit = farthest_hit(walks);
    uint node = scene->constants->roots[shape], depth = 0;
    NodeInts left = beam_keys(scene_node(scene, node), beam, limit);
    for (int step = 0; step < BEAM_STEPS; step++) {
        while (!node_mask(left <= limit)) {
            if (depth-- == 0)
                return true;
            node = nodes[depth];
            left = keys[depth];
        }
        const int nearest = least_child(left);
        left = left == nearest ? (NodeInts)INT_MAX : left;
        const uint lane = nearest & (NODE_WIDTH - 1), child = node_child(scene, node, lane);
        const uint rays = rays_in_box(scene_node(scene, node), lane, walks);
        if (child & LEAF_BIT) {
            if (rays) {
                beam_meet_leaf(scene, walks, shape, child, rays, width);
                limit = farthest_hit(walks);
            }
            continue;
        }
        nodes[depth] = node;
        keys[depth] = left;
        depth += node_mask(left <= limit) != 0;
        node = child;
        left = beam_keys(scene_node(scene, child), beam, limit);
    }
    return false;
}

NOINLINE bool walk_packet(const Scene *given, Walks *walks) {
    const Scene scene = *given;
    const Vec o = walks->rays.origin, d = walks->rays.direction;
    const Real size = magnitude(d);
    const float reach = -least_path(-magnitude(o)), spread = BEAM_SPREAD * PATH(size, 0);
    BeamAxis beam[3];
    bool is_done = beam_axis(&walks->slabs[0], o.x, d.x, reach, spread, &beam[0]) &&
                   beam_axis(&walks->slabs[1], o.y, d.y, reach, spread, &beam[1]) &&
                   beam_axis(&walks->slabs[2], o.z, d.z, reach, spread, &beam[2]);
    const BeamWidth width = beam_width(&scene, walks);
#pragma unroll
    for (int shape = 0; shape < SHAPE_INSTANCE && is_done; shape++)
        is_done = !has_tree(&scene, shape) || beam_walk(&scene, walks, shape, beam, width);
    return is_done;
}

// Walks those whole bundles of `rays` that make a beam, and returns them.
INLINE RaySet walk_packets(const Scene *scene, Walks *bundles, RaySet rays) {
    RaySet done = 0;
    if (has_tree(scene, SHAPE_INSTANCE) || has_slices(scene))
        return done;
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        if (bundle_bits(rays, bundle) == ALL_PATHS && walk_packet(scene, &bundles[bundle]))
            done |= (RaySet)ALL_PATHS << bundle * PATH_WIDTH;
    }
    return done;
}

#else

INLINE RaySet walk_packets(const Scene *scene, Walks *bundles, RaySet rays) {
    return 0;
}

#endif
