// The scene as the kernels see it.

// In the order of the host's SceneBuffer.
#define PIECES(X, type, name) X(type, name##0) X(type, name##1) X(type, name##2) X(type, name##3)
#define SCENE_BUFFERS(X)                                                                           \
    PIECES(X, NodeFloats, nodes)                                                                   \
    PIECES(X, LeafFloats, spheres)                                                                 \
    PIECES(X, LeafFloats, triangles)                                                               \
    PIECES(X, LeafFloats, cylinders)                                                               \
    PIECES(X, Slot, slots)                                                                         \
    X(float4, planes)                                                                              \
    X(PackedMaterial, materials)                                                                   \
    X(Tables, tables)                                                                              \
    X(PackedLight, lights)                                                                         \
    X(float8, light_nodes)                                                                         \
    X(uint, slot_lights)                                                                           \
    X(PackedSun, suns)                                                                             \
    X(float4, sky_texels)                                                                          \
    X(CdfEntry, sky_cdf)                                                                           \
    X(float4, floor_directions)                                                                    \
    X(TriangleRecord, records)                                                                     \
    X(PackedVertex, vertices)                                                                      \
    X(PackedInstance, instances)                                                                   \
    X(PackedTexture, textures)                                                                     \
    X(uint, texels)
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

// Returns from the function the address of item `index`, which takes `rows` elements.
#define RETURN_ITEM(name, array, index, rows)                                                      \
    const uint size = scene->constants->piece_sizes[array];                                        \
    if (!HAS_PIECES || index < size)                                                               \
        return scene->name##0 + (size_t)index * rows;                                              \
    const uint piece = index / size;                                                               \
    return (piece == 1   ? scene->name##1                                                          \
            : piece == 2 ? scene->name##2                                                          \
                         : scene->name##3) +                                                       \
           (size_t)(index % size) * rows

INLINE global const NodeFloats *scene_node(const Scene *scene, uint index) {
    RETURN_ITEM(nodes, ARRAY_NODES, index, NODE_ROWS(NODE_WIDTH, COMPRESSED_NODES));
}

INLINE uint node_child(const Scene *scene, uint node, uint lane) {
    const int row = NODE_CHILD_ROW(NODE_WIDTH, COMPRESSED_NODES);
    return ((global const uint *)(scene_node(scene, node) + row))[lane];
}

INLINE global const LeafFloats *scene_spheres(const Scene *scene, uint leaf) {
    RETURN_ITEM(spheres, ARRAY_SPHERES, leaf, SPHERE_ROWS(HAS_MOTION));
}

INLINE global const LeafFloats *scene_triangles(const Scene *scene, uint leaf) {
    RETURN_ITEM(triangles, ARRAY_TRIANGLES, leaf, TRIANGLE_ROWS(LEAF_WIDTH));
}

INLINE global const LeafFloats *scene_cylinders(const Scene *scene, uint leaf) {
    RETURN_ITEM(cylinders, ARRAY_CYLINDERS, leaf, CYLINDER_ROWS);
}

INLINE global const Slot *slot_address(const Scene *scene, uint index) {
    RETURN_ITEM(slots, ARRAY_SLOTS, index, 1);
}

INLINE Slot scene_slot(const Scene *scene, uint index) {
    return *slot_address(scene, index);
}

// A shared mesh takes its id and material from the instance.
INLINE Slot scene_object(const Scene *scene, uint slot, uint instance) {
    return HAS_INSTANCES && instance != NO_INSTANCE ? scene->instances[instance].slot
                                                    : scene_slot(scene, slot);
}
