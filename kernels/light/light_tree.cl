// Chooses among many lights, in proportion to a bound on what each group could give the receiver:
// after Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting"
// (2018). The bounds here are linear, so that a node's eight children are judged at once.

typedef struct {
    float3 point;
    float3 normal; // 0 where light from behind counts too
} Receiver;

typedef union {
    float8 all;
    float lane[LIGHT_WIDTH];
} LightLanes;

// A CPU judges all the children at once. A GPU has not the registers for that.
#ifdef CPU_DEVICE
typedef float8 Children;
#else
typedef float Children;
#endif
#define CHILD_PARTS (sizeof(float8) / sizeof(Children))

INLINE Children children_importance(global const Children *node, const Receiver *receiver) {
    const Children x = node[LIGHT_ROW_X * CHILD_PARTS] - receiver->point.x;
    const Children y = node[LIGHT_ROW_Y * CHILD_PARTS] - receiver->point.y;
    const Children z = node[LIGHT_ROW_Z * CHILD_PARTS] - receiver->point.z;
    const Children radius = node[LIGHT_ROW_RADIUS * CHILD_PARTS];
    const Children inverse_distance = rsqrt(x * x + y * y + z * z + 1e-20f);
    // The sine of the angle that the group spans, and a bound on the chord of that angle.
    const Children sine = radius * inverse_distance;
    const Children chord = sine + sine * sine;

    const float3 n = receiver->normal;
    const Children facing =
        (x * n.x + y * n.y + z * n.z) * inverse_distance + sine + (1.0f - dot3(n, n));
    const Children toward = x * node[LIGHT_ROW_AXIS_X * CHILD_PARTS] +
                            y * node[LIGHT_ROW_AXIS_Y * CHILD_PARTS] +
                            z * node[LIGHT_ROW_AXIS_Z * CHILD_PARTS];
    const Children sending = node[LIGHT_ROW_SPREAD * CHILD_PARTS] - toward * inverse_distance +
                             node[LIGHT_ROW_AXIS_LENGTH * CHILD_PARTS] * chord;
    // Inside a group, the distance to its middle says little.
    const Children falloff = inverse_distance * inverse_distance / (1.0f + 0.5f * sine * sine);
    const Children importance = node[LIGHT_ROW_INTENSITY * CHILD_PARTS] * falloff *
                                MIN(facing, (Children)1.0f) * MIN(sending, (Children)1.0f);
    return (facing > 0.0f) & (sending > 0.0f) ? importance : (Children)0.0f;
}

INLINE float8 light_importance(global const float8 *node, const Receiver *receiver) {
#ifdef CPU_DEVICE
    return children_importance(node, receiver);
#else
    float8 all = 0.0f;
#pragma unroll 1
    for (int lane = 0; lane < LIGHT_WIDTH; lane++)
        all = (float8)(all.s1234, all.s567,
                       children_importance((global const float *)node + lane, receiver));
    return all;
#endif
}

INLINE float8 running_sums(float8 v) {
    v += (float8)(0.0f, v.s0, 0.0f, v.s2, 0.0f, v.s4, 0.0f, v.s6);
    v += (float8)(0.0f, 0.0f, v.s11, 0.0f, 0.0f, v.s55);
    return v + (float8)(0.0f, 0.0f, 0.0f, 0.0f, v.s3, v.s3, v.s3, v.s3);
}

// On a GPU, indexing would send the vector through memory.
INLINE float light_lane(float8 v, uint lane) {
#ifdef CPU_DEVICE
    const LightLanes lanes = {v};
    return lanes.lane[lane];
#else
    const float4 four = lane & 4 ? v.hi : v.lo;
    const float2 two = lane & 2 ? four.hi : four.lo;
    return lane & 1 ? two.y : two.x;
#endif
}

typedef struct {
    uint index;
    float chance; // 0 if no light can reach the receiver
} LightChoice;

INLINE LightChoice light_tree_sample(const Scene *scene, const Receiver *receiver, float u) {
    LightChoice choice = {0, 1.0f};
    while (!(choice.index & LEAF_BIT)) {
        global const float8 *node = scene->light_nodes + (size_t)choice.index * LIGHT_ROWS;
        const float8 importance = light_importance(node, receiver);
        const float8 sums = running_sums(importance);
        const float target = u * sums.s7;
        const uint later = lane_mask8((sums > target) & (importance > 0.0f));
        if (!later) {
            const LightChoice none = {0, 0.0f};
            return none;
        }
        const uint lane = lowest_lane(later);
        const float own = light_lane(importance, lane);
        const float stretched = 1.0f - (light_lane(sums, lane) - target) / own;
        u = MIN(MAX(stretched, 0.0f), ALMOST_ONE);
        choice.chance *= own / sums.s7;
        choice.index = ((global const uint *)(node + LIGHT_ROW_CHILD))[lane];
    }
    choice.index &= ~LEAF_BIT;
    return choice;
}

// The chance that light_tree_sample gives the light at `place`.
INLINE float light_tree_chance(const Scene *scene, const Receiver *receiver, uint place) {
    float chance = 1.0f;
    while (place != NO_LIGHT) {
        global const float8 *node = scene->light_nodes + (size_t)(place / LIGHT_WIDTH) * LIGHT_ROWS;
        const float8 importance = light_importance(node, receiver);
        chance *=
            light_lane(importance, place % LIGHT_WIDTH) / (running_sums(importance).s7 + FLT_MIN);
        place = *(global const uint *)(node + LIGHT_ROW_PLACE);
    }
    return chance;
}
