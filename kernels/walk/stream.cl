// The walk of the tree on a CPU. A lone ray would spend most of its time waiting, for memory and
// for branches that cannot be predicted. So the rays of a work-item take turns: all that are at a
// node take one step, then all that are at a leaf. No step branches, and the processor overlaps
// them.

#if PATH_WIDTH > 1 && !FEW_SHAPES

#define STREAM_SIZE (BUNDLE_COUNT * PATH_WIDTH)
#define STREAM_LEVELS (TREE_MAX_DEPTH * (1 + HAS_INSTANCES) + 1)
#define NO_CHILD 0xFFFFFFFFU

typedef union {
    Uints bundle[BUNDLE_COUNT];
    uint ray[STREAM_SIZE];
} Column;

// Each ray has a stack of the nodes that it has opened, with the children that are left. Its
// entries lie STREAM_SIZE apart, from its own index on.
typedef struct {
    Column next, top;
    Column instance_top; // at which it entered the instance
    uint nodes[STREAM_LEVELS * STREAM_SIZE];
    union {
        NodeInts keys[STREAM_LEVELS * STREAM_SIZE];
        uint lanes[STREAM_LEVELS * STREAM_SIZE]; // where any hit will do, and order does not matter
    } left;
} Stream;

INLINE void visit_nodes(const Scene *scene, Stream *stream, Walks *bundles, RaySet rays,
                        bool stops_at_any) {
    FOR_EACH_RAY (ray, rays) {
        const uint node = stream->next.ray[ray], top = stream->top.ray[ray];
        const Stretches inside =
            boxes_intersect(scene_node(scene, node), bundles + ray / PATH_WIDTH, ray % PATH_WIDTH);
        const uint met = node_mask(inside.near <= inside.far);
        stream->nodes[top] = node;
        if (stops_at_any)
            stream->left.lanes[top] = met;
        else
            stream->left.keys[top] = inside.near <= inside.far ? lane_keys(inside.near) : INT_MAX;
        stream->top.ray[ray] = top + (met ? STREAM_SIZE : 0);
    }
}

// Sends each ray to the nearest child that is left, unless a hit has come closer.
INLINE void choose_children(const Scene *scene, Stream *stream, const Walks *bundles, RaySet rays,
                            bool stops_at_any) {
    FOR_EACH_RAY (ray, rays) {
        const uint top = stream->top.ray[ray] - STREAM_SIZE;
        uint met, lane;
        if (stops_at_any) {
            met = stream->left.lanes[top];
            lane = lowest_lane(met);
            stream->left.lanes[top] = met & (met - 1);
        } else {
            const NodeInts keys = stream->left.keys[top];
            const float limit = PATH(bundles[ray / PATH_WIDTH].hit.distance, ray % PATH_WIDTH);
            met = node_mask(keys <= (as_int(limit) | (NODE_WIDTH - 1)));
            const int nearest = least_child(keys);
            lane = nearest & (NODE_WIDTH - 1);
            ((int *)&stream->left.keys[top])[lane] = INT_MAX;
        }
        const uint child = node_child(scene, stream->nodes[top], lane);
        stream->next.ray[ray] = child | (int)(met - 1) >> 31;
        stream->top.ray[ray] = top + (met & (met - 1) ? STREAM_SIZE : 0);
    }
}

// The rays for which `test`, an expression of `bundle`, holds.
#define RAYS_WHERE(rays, test)                                                                     \
    RaySet rays = 0;                                                                               \
    _Pragma("unroll") for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) rays |=               \
        bundle_rays(test, bundle)

// The leaves then arrive while the nodes are tested.
INLINE void prefetch_leaves(const Scene *scene, const Stream *stream, int shape, RaySet rays) {
#ifdef CLANG_BUILTINS
    const bool is_triangle = HAS_TRIANGLES && shape == SHAPE_TRIANGLE;
    const size_t bytes = sizeof(LeafFloats) * (is_triangle ? TRIANGLE_ROWS(LEAF_WIDTH) : 4);
    FOR_EACH_RAY (ray, is_triangle || shape == SHAPE_SPHERE ? rays : 0) {
        const uint leaf = stream->next.ray[ray] & LEAF_INDEX_MASK;
        const size_t start =
            (size_t)(is_triangle ? scene_triangles(scene, leaf) : scene_spheres(scene, leaf));
#pragma unroll
        for (size_t offset = 0; offset < bytes; offset += 64)
            __builtin_prefetch((const void *)(start + offset), 0, 3);
    }
#endif
}

// Most leaves are missed, so the few hits are set aside and looked at afterwards.
INLINE void visit_leaves(const Scene *scene, const Column *leaves, Walks *bundles, int shape,
                         RaySet rays, bool stops_at_any) {
    Candidates found[STREAM_SIZE];
    uint count = 0;
    FOR_EACH_RAY (ray, rays) {
        Walks *walks = bundles + ray / PATH_WIDTH;
        const uint path = ray % PATH_WIDTH, leaf = leaves->ray[ray] & LEAF_INDEX_MASK;
        found[count] =
            leaf_candidates(leaf_intersect(scene, shape, leaf, walks, path), walks, path);
        found[count].ray = ray;
        count += found[count].lanes != 0;
    }
    for (uint i = 0; i < count; i++)
        keep_nearest(scene, shape, &found[i], bundles + found[i].ray / PATH_WIDTH,
                     found[i].ray % PATH_WIDTH, stops_at_any);
}

// For shadow rays that pass nothing. A blocked ray gets the slot 0.
INLINE void block_at_leaves(const Scene *scene, const Stream *stream, Walks *bundles, int shape,
                            RaySet rays) {
    FOR_EACH_RAY (ray, rays) {
        Walks *walks = bundles + ray / PATH_WIDTH;
        const uint path = ray % PATH_WIDTH, leaf = stream->next.ray[ray] & LEAF_INDEX_MASK;
        PATH(walks->hit.slot, path) =
            NO_SLOT + leaf_blocks(leaf_intersect(scene, shape, leaf, walks, path), walks, path);
    }
}

INLINE void cross_instances(const Scene *scene, Stream *stream, Walks *bundles, RaySet entering,
                            RaySet leaving) {
    FOR_EACH_RAY (ray, leaving)
        PATH(bundles[ray / PATH_WIDTH].instance, ray % PATH_WIDTH) = NO_INSTANCE;
    FOR_EACH_RAY (ray, entering) {
        const uint instance = stream->next.ray[ray] & LEAF_INDEX_MASK;
        PATH(bundles[ray / PATH_WIDTH].instance, ray % PATH_WIDTH) = instance;
        stream->instance_top.ray[ray] = stream->top.ray[ray];
        stream->next.ray[ray] = scene->instances[instance].root;
    }
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        if (bundle_bits(entering | leaving, bundle))
            walks_change_space(scene, &bundles[bundle]);
    }
}

INLINE void walk_tree(const Scene *scene, Walks *bundles, int tree, RaySet rays,
                      bool stops_at_any) {
    const bool has_instances = HAS_INSTANCES && tree == SHAPE_INSTANCE;
    const int shape = has_instances ? SHAPE_TRIANGLE : tree;
    Stream stream;
    for (uint bundle = 0; bundle < BUNDLE_COUNT; bundle++) {
        stream.next.bundle[bundle] = tree_roots(scene, tree, bundles[bundle].rays.time);
        stream.top.bundle[bundle] = bundle * PATH_WIDTH + ranks_among(ALL_PATHS);
        stream.instance_top.bundle[bundle] = 0;
    }
    while (rays) {
        RAYS_WHERE(at_nodes, stream.next.bundle[bundle] < LEAF_BIT);
        RAYS_WHERE(at_nothing, stream.next.bundle[bundle] == NO_CHILD);
        const RaySet at_leaves = rays & ~at_nodes & ~at_nothing;
        prefetch_leaves(scene, &stream, shape, at_leaves);
        visit_nodes(scene, &stream, bundles, rays & at_nodes, stops_at_any);
        if (stops_at_any && !(HAS_ALPHA_TESTS && needs_alpha_test(scene, true)))
            block_at_leaves(scene, &stream, bundles, shape, at_leaves);
        else
            visit_leaves(scene, &stream.next, bundles, shape, at_leaves, stops_at_any);

        RAYS_WHERE(has_stack, stream.top.bundle[bundle] >= STREAM_SIZE);
        RAYS_WHERE(has_hit, bundles[bundle].hit.slot != NO_SLOT);
        rays &= stops_at_any ? has_stack & ~has_hit : has_stack;
        RAYS_WHERE(leaving, (bundles[bundle].instance != NO_INSTANCE) &
                                (stream.top.bundle[bundle] == stream.instance_top.bundle[bundle]));
        choose_children(scene, &stream, bundles, rays, stops_at_any);
        if (has_instances) {
            RAYS_WHERE(entering, (stream.next.bundle[bundle] >= LEAF_TAG(SHAPE_INSTANCE)) &
                                     (stream.next.bundle[bundle] != NO_CHILD));
            cross_instances(scene, &stream, bundles, entering & rays, leaving & rays);
        }
    }
}

// With `stops_at_any`, a ray only finds whether it has a hit.
NOINLINE void walks_run(const Scene *given, Walks *bundles, RaySet rays, bool stops_at_any) {
    const Scene scene = *given; // no store can change a copy, so it stays in registers
    for (int tree = 0; tree < SHAPE_COUNT; tree++) {
        RAYS_WHERE(has_hit, bundles[bundle].hit.slot != NO_SLOT);
        if (has_tree(&scene, tree) && stops_at_any)
            walk_tree(&scene, bundles, tree, rays & ~has_hit, true);
        else if (has_tree(&scene, tree))
            walk_tree(&scene, bundles, tree, rays, false);
    }
}

#endif
