// The scene as the kernels see it, and the rays and hits that they pass around.

// In the order of the host's SceneBuffer.
#define SCENE_BUFFERS(X)                                                                           \
    X(NodeFloats, nodes)                                                                           \
    X(LeafFloats, spheres)                                                                         \
    X(LeafFloats, triangles)                                                                       \
    X(float4, planes)                                                                              \
    X(Slot, slots)                                                                                 \
    X(PackedMaterial, materials)                                                                   \
    X(Tables, tables)                                                                              \
    X(PackedLight, lights)                                                                         \
    X(float8, light_nodes)                                                                         \
    X(uint, slot_lights)                                                                           \
    X(PackedSun, suns)                                                                             \
    X(float4, sky_texels)                                                                          \
    X(CdfEntry, sky_cdf)
#define AS_FIELD(type, name) global const type *name;
#define AS_PARAMETER(type, name) , global const type *restrict name
#define AS_VALUE(type, name) , name

typedef struct {
    const Constants *constants;
    SCENE_BUFFERS(AS_FIELD)
} Scene;

// Every entry point that traces rays ends with these parameters.
#define SCENE_PARAMETERS const Constants constants SCENE_BUFFERS(AS_PARAMETER)
#define SCENE_FROM_PARAMETERS                                                                      \
    { &constants SCENE_BUFFERS(AS_VALUE) }

INLINE global const NodeFloats *scene_node(const Scene *scene, uint index) {
    return scene->nodes + (size_t)index * NODE_ROWS(NODE_WIDTH);
}

INLINE global const LeafFloats *scene_spheres(const Scene *scene, uint leaf) {
    return scene->spheres + (size_t)leaf * SPHERE_ROWS(HAS_MOTION);
}

INLINE global const LeafFloats *scene_triangles(const Scene *scene, uint leaf) {
    return scene->triangles + (size_t)leaf * TRIANGLE_ROWS(LEAF_WIDTH);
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
    float2 weights; // of a triangle's second and third corner
#if COUNT_VISITS
    uint nodes, leaves;
#endif
} Hit;

// A ray whose origin is within this share of the numbers involved from a sphere or plane starts on
// it, and does not hit it there. Such rays need no lift, so none jumps over a close neighbour.
#define ON_SURFACE 0x1p-21f

// Equal distances go to the front face, then to the lowest id, whatever the order of the visits.
INLINE bool hit_offer(const Scene *scene, Hit *hit, float distance, uint slot, bool is_front) {
    bool wins = distance < hit->distance;
    if (distance == hit->distance && hit->slot != NO_SLOT) {
        wins = is_front != hit->is_front
                   ? is_front
                   : scene_slot(scene, slot).id < scene_slot(scene, hit->slot).id;
    }
    hit->distance = wins ? distance : hit->distance;
    hit->slot = wins ? slot : hit->slot;
    hit->is_front = wins ? is_front : hit->is_front;
    return wins;
}
