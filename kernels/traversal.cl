// The stack walk of the tree, for one ray. Children that it meets are visited from near to far. The
// stack has one small entry for each level, since on a GPU it lies in slow memory.

#if PATH_WIDTH == 1

#define STACK_SIZE (TREE_MAX_DEPTH * (1 + HAS_INSTANCES) + SHAPE_COUNT + 1)
// These look like leaves, so that one test ends a descent.
#define LEAVE_INSTANCE 0xFFFFFFFEU
#define WALK_DONE 0xFFFFFFFFU

#if NODE_WIDTH == 2

typedef uint Pending; // the farther child

INLINE void stack_push(Pending *stack, uint *top, uint reference) {
    stack[(*top)++] = reference;
}

INLINE uint stack_pop(const Scene *scene, Pending *stack, uint *top) {
    return stack[--*top];
}

// Returns the nearest child met, and pushes the other.
INLINE uint node_visit(const Scene *scene, uint node, Walks *walk, Pending *stack, uint *top) {
    const Stretches inside = boxes_intersect(scene_node(scene, node), walk, 0);
    const int2 is_met = inside.near <= inside.far;
    uint2 children = as_uint2(scene_node(scene, node)[NODE_CHILD_ROW(2, false)]);
    if (!is_met.x || (is_met.y && inside.near.y < inside.near.x))
        children = children.yx;
    if (is_met.x && is_met.y)
        stack_push(stack, top, children.y);
    return is_met.x || is_met.y ? children.x : stack_pop(scene, stack, top);
}

#else

// The lanes that are left of a node, as the digits of a number: the nearest last, and a 1 before
// the first. It is 0 where the entry is a plain reference.
#if NODE_WIDTH == 16
typedef ulong Order;
#else
typedef uint Order;
#endif

typedef struct {
    Order reference; // as wide, since rusticl lays out a struct with padding wrongly
    Order order;
} Pending;

INLINE void stack_push(Pending *stack, uint *top, uint reference) {
    const Pending entry = {reference, 0};
    stack[(*top)++] = entry;
}

INLINE uint stack_pop(const Scene *scene, Pending *stack, uint *top) {
    const Pending entry = stack[*top - 1];
    stack[*top - 1].order = entry.order / NODE_WIDTH;
    *top -= entry.order / NODE_WIDTH <= 1;
    return entry.order ? node_child(scene, entry.reference, entry.order % NODE_WIDTH)
                       : entry.reference;
}

// Returns the nearest child met, and pushes the others. No lane is indexed, so on a GPU the keys
// stay in registers.
INLINE uint node_visit(const Scene *scene, uint node, Walks *walk, Pending *stack, uint *top) {
    const Stretches inside = boxes_intersect(scene_node(scene, node), walk, 0);
    // Inverted, so that the least is the farthest.
    NodeInts keys = inside.near <= inside.far ? ~lane_keys(inside.near) : 0;
    // The loop carries all that is used after it, as llvmpipe needs.
    Pending others = {node, 0};
    uint lane = 0;
    for (int farthest = least_child(keys); farthest != 0; farthest = least_child(keys)) {
        others.order = others.order ? others.order * NODE_WIDTH + lane : 1;
        lane = ~farthest & (NODE_WIDTH - 1);
        keys = keys == farthest ? 0 : keys;
    }
    if (others.order > 1)
        stack[(*top)++] = others;
    return others.order ? node_child(scene, node, lane) : stack_pop(scene, stack, top);
}

#endif

// With `stops_at_any`, the ray only finds whether it has a hit.
INLINE void walks_run(const Scene *scene, Walks *walk, RaySet rays, bool stops_at_any) {
    if (!rays || (stops_at_any && walk->hit.slot != NO_SLOT))
        return;
    Pending stack[STACK_SIZE];
    uint top = 0;
    stack_push(stack, &top, WALK_DONE);
#pragma unroll
    for (int tree = SHAPE_COUNT - 1; tree >= 0; tree--) {
        if (has_tree(tree))
            stack_push(stack, &top, scene->constants->roots[tree]);
    }
    for (;;) {
        uint next = stack_pop(scene, stack, &top);
        while (!(next & LEAF_BIT))
            next = node_visit(scene, next, walk, stack, &top);
        if (next == WALK_DONE)
            return;
        const int shape = (next & ~LEAF_BIT) >> SHAPE_SHIFT;
        const uint leaf = next & LEAF_INDEX_MASK;
        if (HAS_INSTANCES && shape == SHAPE_INSTANCE) {
            walk->instance = next == LEAVE_INSTANCE ? NO_INSTANCE : leaf;
            walks_change_space(scene, walk);
            if (next != LEAVE_INSTANCE) {
                stack_push(stack, &top, LEAVE_INSTANCE);
                stack_push(stack, &top, scene->instances[leaf].root);
            }
            continue;
        }
        const Candidates found =
            leaf_candidates(leaf_intersect(scene, shape, leaf, walk, 0), walk, 0);
        if (found.lanes)
            keep_nearest(scene, shape, &found, walk, 0);
        if (stops_at_any && walk->hit.slot != NO_SLOT)
            return;
    }
}

#endif
