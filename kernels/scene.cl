// The scene as the kernels see it, and the rays and hits that they pass around.

typedef struct {
    const Constants *constants;
    global const NodeFloats *nodes;
    global const LeafFloats *leaves;
    global const Slot *slots;
    global const float4 *planes;
    global const PackedMaterial *materials;
    global const float *albedo_table;
} Scene;

// Every entry point that traces rays starts with these parameters, in the order of SceneBuffer.
#define SCENE_PARAMETERS                                                                           \
    const Constants constants, global const NodeFloats *restrict nodes,                            \
        global const LeafFloats *restrict leaves, global const Slot *restrict slots,               \
        global const float4 *restrict planes, global const PackedMaterial *restrict materials,     \
        global const float *restrict albedo_table
#define SCENE_FROM_PARAMETERS                                                                      \
    { &constants, nodes, leaves, slots, planes, materials, albedo_table }

INLINE global const NodeFloats *scene_node(const Scene *scene, uint index) {
    return scene->nodes + (size_t)index * NODE_ROWS(NODE_WIDTH);
}

INLINE global const LeafFloats *scene_leaf(const Scene *scene, uint index) {
    return scene->leaves + (size_t)index * LEAF_ROWS(HAS_MOTION);
}

INLINE Slot scene_slot(const Scene *scene, uint index) {
    return scene->slots[index];
}

typedef struct {
    float3 origin, direction;
    float time;
    float start; // negative for a camera ray that was advanced: planes there still count
} Ray;

typedef struct {
    float distance;
    uint slot;
    bool is_front;
#if COUNT_VISITS
    uint nodes, leaves;
#endif
} Hit;

typedef struct {
    float3 point;
    float3 normal; // on the side that the ray came from
} Surface;

// A ray whose origin is within this share of the numbers involved from a surface starts on it, and
// does not hit it there. No ray is offset, so none jumps over a close neighbour.
#define ON_SURFACE 0x1p-21f

// Equal distances go to the front face, then to the lowest id, whatever the order of the visits.
INLINE void hit_offer(const Scene *scene, Hit *hit, float distance, uint slot, bool is_front) {
    bool wins = distance < hit->distance;
    if (distance == hit->distance && hit->slot != NO_SLOT) {
        wins = is_front != hit->is_front
                   ? is_front
                   : scene_slot(scene, slot).id < scene_slot(scene, hit->slot).id;
    }
    hit->distance = wins ? distance : hit->distance;
    hit->slot = wins ? slot : hit->slot;
    hit->is_front = wins ? is_front : hit->is_front;
}
