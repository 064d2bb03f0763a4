// The stack walk of the tree. Children that the ray meets are visited from near to far, and one is
// dropped if a hit has come closer by the time that it is popped.

#define STACK_SIZE                                                                                 \
    ((NODE_WIDTH - 1) * TREE_MAX_DEPTH * (1 + HAS_INSTANCES) + SHAPE_COUNT + NODE_WIDTH)
// These look like leaves, so that one test ends a descent.
#define LEAVE_INSTANCE 0xFFFFFFFEU
#define WALK_DONE 0xFFFFFFFFU

// x: the bits of the distance to a child's box; y: its reference.
typedef int2 Pending;

INLINE uint stack_pop(const Pending *stack, uint *top, float limit) {
    while (*top > 0) {
        const Pending entry = stack[--*top];
        if (entry.x <= as_int(limit))
            return entry.y;
    }
    return WALK_DONE;
}

// With its lane in the last bits, no two children are equally far.
INLINE NodeInts lane_keys(NodeInts near) {
    const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return (near & -NODE_WIDTH) | *(const NodeInts *)&lanes;
}

#if NODE_WIDTH <= 4

INLINE void order_pair(Pending *a, Pending *b) {
    const bool swap = b->x < a->x;
    const Pending nearer = swap ? *b : *a;
    *b = swap ? *a : *b;
    *a = nearer;
}

INLINE void push_if_met(Pending *stack, uint *top, Pending entry) {
    if (entry.x != INT_MAX)
        stack[(*top)++] = entry;
}

// Returns the nearest child met and pushes the others. A sorting network never indexes a lane, so
// on a GPU the children stay in registers.
INLINE uint node_visit(global const NodeFloats *node, const SlabRay *ray, float limit,
                       Pending *stack, uint *top) {
    NodeInts near;
    const NodeInts met = boxes_intersect(node, ray, limit, &near);
    const NodeInts children = as_node_ints(node[NODE_CHILD_ROW]);
    near = met ? near : (NodeInts)INT_MAX;
    Pending a = (Pending)(near.s0, children.s0), b = (Pending)(near.s1, children.s1);
    order_pair(&a, &b);
#if NODE_WIDTH == 4
    Pending c = (Pending)(near.s2, children.s2), d = (Pending)(near.s3, children.s3);
    order_pair(&c, &d);
    order_pair(&a, &c);
    order_pair(&b, &d);
    order_pair(&b, &c);
    push_if_met(stack, top, d);
    push_if_met(stack, top, c);
#endif
    push_if_met(stack, top, b);
    return a.x != INT_MAX ? (uint)a.y : stack_pop(stack, top, limit);
}

#elif NODE_WIDTH == 16 && defined(CLANG_BUILTINS) && defined(__AVX512F__)

INLINE int least_lane(int16 v) {
    const int8 eight = v.lo < v.hi ? v.lo : v.hi;
    int4 four = eight.lo < eight.hi ? eight.lo : eight.hi;
    four = four < four.zwxy ? four : four.zwxy;
    return min(four.x, four.y);
}

// Returns the nearest child met and pushes the others, with the second nearest on top. AVX-512
// packs the rest with no branch, which gains more than sorting them would.
INLINE uint node_visit(global const NodeFloats *node, const SlabRay *ray, float limit,
                       Pending *stack, uint *top) {
    int16 near;
    const int16 is_met = boxes_intersect(node, ray, limit, &near);
    const uint met = node_mask(is_met);
    global const uint *children = (global const uint *)(node + NODE_CHILD_ROW);
    if (!met)
        return stack_pop(stack, top, limit);
    if (met == 1U << lowest_lane(met))
        return children[lowest_lane(met)];

    const int16 keys = is_met ? lane_keys(near) : INT_MAX;
    const int first = least_lane(keys), second = least_lane(keys == first ? INT_MAX : keys);
    const uint rest = node_mask((keys > second) & is_met);
    const int16 a = __builtin_ia32_compresssi512_mask(near, (int16)0, rest);
    const int16 b =
        __builtin_ia32_compresssi512_mask(as_int16(node[NODE_CHILD_ROW]), (int16)0, rest);
    int16 pairs;
    pairs.even = a.lo;
    pairs.odd = b.lo;
    vstore16(pairs, 0, (int *)(stack + *top));
    if (lane_count(rest) > 8) {
        pairs.even = a.hi;
        pairs.odd = b.hi;
        vstore16(pairs, 1, (int *)(stack + *top));
    }
    *top += lane_count(rest);
    stack[(*top)++] = (Pending)(second & -16, children[second & 15]);
    return children[first & 15];
}

#else

// Returns the nearest child met and pushes the others. Each goes straight to its place, found by
// counting the farther ones, which spares a CPU the mispredicted branches of a sort.
INLINE uint node_visit(global const NodeFloats *node, const SlabRay *ray, float limit,
                       Pending *stack, uint *top) {
    NodeInts near;
    const uint met = node_mask(boxes_intersect(node, ray, limit, &near));
    global const uint *children = (global const uint *)(node + NODE_CHILD_ROW);
    if (!met)
        return stack_pop(stack, top, limit);
    if (met == 1U << lowest_lane(met))
        return children[lowest_lane(met)];

    const union {
        NodeInts all;
        int lane[NODE_WIDTH];
    } keys = {lane_keys(near)};
    uint left = met;
    do {
        const uint lane = lowest_lane(left);
        const int key = keys.lane[lane];
        const uint farther = lane_count(node_mask(keys.all > key) & met);
        stack[*top + farther] = (Pending)(key & -NODE_WIDTH, children[lane]);
        left &= left - 1;
    } while (left);
    *top += lane_count(met) - 1;
    return stack[*top].y;
}

#endif

// With `stops_at_any`, it returns the first hit that it finds within `limit`, not the closest.
INLINE Hit walk(const Scene *scene, const Ray *ray, float limit, bool stops_at_any) {
    Hit hit = {limit, NO_SLOT, false, NO_INSTANCE, NO_INSTANCE};
    planes_intersect(scene, ray, &hit);
    if (stops_at_any && hit.slot != NO_SLOT)
        return hit;

    SlabRay slabs = slab_ray(ray);
    ShearedRay sheared = sheared_ray(ray);
    Pending stack[STACK_SIZE];
    uint top = 0;
    uint next = 0;
    if (HAS_SPHERES && HAS_TRIANGLES)
        stack[top++] = (Pending)(0, scene->constants->triangle_root);
    if (HAS_CYLINDERS)
        stack[top++] = (Pending)(0, scene->constants->cylinder_root);
    if (HAS_INSTANCES)
        stack[top++] = (Pending)(0, scene->constants->instance_root);
    for (;;) {
        while (!(next & LEAF_BIT)) {
#if COUNT_VISITS
            hit.nodes++;
#endif
            next = node_visit(scene_node(scene, next), &slabs, hit.distance, stack, &top);
        }
        if (next == WALK_DONE)
            return hit;
        const uint leaf = next & LEAF_INDEX_MASK;
        if (HAS_INSTANCES && next >= LEAF_TAG(SHAPE_INSTANCE)) {
            // The direction is not rescaled, so distances mean the same inside and outside.
            Ray moved = *ray;
            if (next == LEAVE_INSTANCE) {
                hit.current_instance = NO_INSTANCE;
                next = stack_pop(stack, &top, hit.distance);
            } else {
                global const PackedInstance *instance = scene->instances + leaf;
                moved.origin = transform_point(instance->to_mesh, ray->origin);
                moved.direction = transform_vector(instance->to_mesh, ray->direction);
                hit.current_instance = leaf;
                stack[top++] = (Pending)(0, LEAVE_INSTANCE);
                next = instance->root;
            }
            slabs = slab_ray(&moved);
            sheared = sheared_ray(&moved);
            continue;
        }
#if COUNT_VISITS
        hit.leaves++;
#endif
        if (HAS_CYLINDERS && next >= LEAF_TAG(SHAPE_CYLINDER))
            cylinders_intersect(scene, leaf, ray, &hit);
        else if (HAS_SPHERES ? !HAS_TRIANGLES || next < LEAF_TAG(SHAPE_TRIANGLE) : !HAS_TRIANGLES)
            spheres_intersect(scene, leaf, ray, &hit);
        else
            triangles_intersect(scene, leaf, &sheared, ray->salt, &hit);
        if (stops_at_any && hit.slot != NO_SLOT)
            return hit;
        next = stack_pop(stack, &top, hit.distance);
    }
}

INLINE Hit scene_intersect(const Scene *scene, const Ray *ray) {
    return walk(scene, ray, FAR_AWAY, false);
}

INLINE bool scene_occludes(const Scene *scene, const Ray *ray, float limit) {
    return walk(scene, ray, limit, true).slot != NO_SLOT;
}
