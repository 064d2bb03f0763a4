// The stack walk of the tree, for one ray. Children that it meets are visited from near to far. The
// stack has one small entry for each level, since on a GPU it lies in slow memory.

#if PATH_WIDTH == 1

#define STACK_SIZE (TREE_MAX_DEPTH * (1 + HAS_INSTANCES) + SHAPE_COUNT + 1)
// These look like leaves, so that one test ends a descent.
#define LEAVE_INSTANCE 0xFFFFFFFEU
#define WALK_DONE 0xFFFFFFFFU
#define TRIANGLE_TREES (1 << SHAPE_TRIANGLE | 1 << SHAPE_INSTANCE)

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
    const uint2 children = as_uint2(scene_node(scene, node)[NODE_CHILD_ROW(2, false)]);
    const bool meets_x = inside.near.x <= inside.far.x, meets_y = inside.near.y <= inside.far.y;
    const bool y_is_first = !meets_x | (meets_y & (inside.near.y < inside.near.x));
    if (meets_x & meets_y)
        stack_push(stack, top, y_is_first ? children.x : children.y);
    return meets_x | meets_y ? (y_is_first ? children.y : children.x)
                             : stack_pop(scene, stack, top);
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

// `trees` has a bit for each SHAPE_.
INLINE void walk_trees(const Scene *scene, Walks *walk, Pending *stack, int trees,
                       bool stops_at_any) {
    if (stops_at_any && walk->hit.slot != NO_SLOT)
        return;
    uint top = 0;
    stack_push(stack, &top, WALK_DONE);
#pragma unroll
    for (int tree = SHAPE_COUNT - 1; tree >= 0; tree--) {
        if (trees >> tree & 1 && has_tree(scene, tree))
            stack_push(stack, &top, tree_roots(scene, tree, walk->rays.time));
    }
    for (;;) {
        uint next = stack_pop(scene, stack, &top);
        while (!(next & LEAF_BIT))
            next = node_visit(scene, next, walk, stack, &top);
        if (next == WALK_DONE)
            return;
        const int tag = (next & ~LEAF_BIT) >> SHAPE_SHIFT;
        const uint leaf = next & LEAF_INDEX_MASK;
        if (trees >> SHAPE_INSTANCE & 1 && tag == SHAPE_INSTANCE) {
            walk->instance = next == LEAVE_INSTANCE ? NO_INSTANCE : leaf;
            walks_change_space(scene, walk);
            if (next != LEAVE_INSTANCE) {
                stack_push(stack, &top, LEAVE_INSTANCE);
                stack_push(stack, &top, scene->instances[leaf].root);
            }
            continue;
        }
        // Where the loop has one shape, the compiler is to know it.
        const int shape = trees & TRIANGLE_TREES       ? SHAPE_TRIANGLE
                          : trees == 1 << SHAPE_SPHERE ? SHAPE_SPHERE
                                                       : tag;
        const Candidates found =
            leaf_candidates(leaf_intersect(scene, shape, leaf, walk, 0), walk, 0);
        if (found.lanes)
            keep_nearest(scene, shape, &found, walk, 0, stops_at_any);
        if (stops_at_any && walk->hit.slot != NO_SLOT)
            return;
    }
}

// With `stops_at_any`, the ray only finds whether it has a hit. Round shapes and triangles have a
// loop each, so that neither holds in registers what only the other needs.
INLINE void walks_run(const Scene *scene, Walks *walk, RaySet rays, bool stops_at_any) {
    Pending stack[STACK_SIZE];
    if ((HAS_SPHERES || HAS_CYLINDERS) && rays)
        walk_trees(scene, walk, stack, SCENE_TREES & ~TRIANGLE_TREES, stops_at_any);
    if (HAS_TRIANGLES && rays) {
        walk->sheared = sheared_rays(walk->rays.origin, walk->rays.direction);
        walk_trees(scene, walk, stack, SCENE_TREES & TRIANGLE_TREES, stops_at_any);
    }
}

#endif
