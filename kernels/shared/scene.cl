// The scene as the kernels see it.

// For an expression that names a member which only scenes with rare lobes have.
#if HAS_RARE_LOBES
#define IF_RARE(value, otherwise) (value)
#else
#define IF_RARE(value, otherwise) (otherwise)
#endif

// In the order of the host's SceneBuffer.
#define PIECES(X, type, name) X(type, name##0) X(type, name##1) X(type, name##2) X(type, name##3)
#define SHAPE_BUFFERS(X, name) PIECES(X, LeafFloats, name) PIECES(X, uint, name##_slots)
#define OTHER_BUFFERS(X)                                                                           \
    X(PackedPlane, planes)                                                                         \
    X(PackedMaterial, materials)                                                                   \
    X(Tables, tables)                                                                              \
    X(PackedLight, lights)                                                                         \
    X(float8, light_nodes)                                                                         \
    X(EmitterRun, emitter_runs)                                                                    \
    X(PackedSun, suns)                                                                             \
    X(float4, sky_texels)                                                                          \
    X(CdfEntry, sky_cdf)                                                                           \
    X(float4, floor_directions)                                                                    \
    X(TriangleRecord, records)                                                                     \
    X(PackedVertex, vertices)                                                                      \
    X(PackedInstance, instances)                                                                   \
    X(PackedTexture, textures)                                                                     \
    X(uint, texels)                                                                                \
    X(PackedCaster, casters)                                                                       \
    X(float, caster_cdf)                                                                           \
    X(uint, slice_roots)                                                                           \
    X(PhotonCell, photon_cells)                                                                    \
    X(GuideCell, guide_cells)                                                                      \
    X(uint, guide_tables)                                                                          \
    X(uint, floor_shadow)
#define AS_FIELD(type, name) global const type *name;
#define AS_PARAMETER(type, name) , global const type *restrict name
#define AS_VALUE(type, name) , name

#define SHAPE_FIELDS(NAME, name, rows) SHAPE_BUFFERS(AS_FIELD, name)
#define SHAPE_PARAMETERS(NAME, name, rows) SHAPE_BUFFERS(AS_PARAMETER, name)
#define SHAPE_VALUES(NAME, name, rows) SHAPE_BUFFERS(AS_VALUE, name)

typedef struct {
    const Constants *constants;
    PIECES(AS_FIELD, NodeFloats, nodes)
    SHAPES(SHAPE_FIELDS) OTHER_BUFFERS(AS_FIELD) global GuideRecord *guide_records;
} Scene;

// Every entry point that traces rays ends with these parameters.
#define SCENE_PARAMETERS                                                                           \
    const Constants constants PIECES(AS_PARAMETER, NodeFloats, nodes) SHAPES(SHAPE_PARAMETERS)     \
        OTHER_BUFFERS(AS_PARAMETER),                                                               \
        global GuideRecord *restrict guide_records
#define SCENE_ARGUMENTS                                                                            \
    constants PIECES(AS_VALUE, NodeFloats, nodes) SHAPES(SHAPE_VALUES) OTHER_BUFFERS(AS_VALUE),    \
        guide_records
#define SCENE_FROM_PARAMETERS                                                                      \
    { &SCENE_ARGUMENTS }

// The kernels may be compiled with more features than the scene has: see host/pack/tiers.c.
// A bit for each SHAPE_ among them.
#define AS_TREE_BIT(NAME, name, rows) HAS_##NAME##S << SHAPE_##NAME |
enum { SCENE_TREES = SHAPES(AS_TREE_BIT) HAS_INSTANCES << SHAPE_INSTANCE };

INLINE bool has_tree(const Scene *scene, int shape) {
    return SCENE_TREES >> shape & 1 && scene->constants->roots[shape] != NO_TREE;
}

// Fast spheres have a tree for each slice of the shutter: see host/pack/motion.c.
INLINE bool has_slices(const Scene *scene) {
    return HAS_MOTION && scene->constants->slice_count > 1;
}

INLINE Uints tree_roots(const Scene *scene, int shape, Real time) {
    Uints roots = scene->constants->roots[shape];
    if (shape == SHAPE_SPHERE && has_slices(scene)) {
        const float count = scene->constants->slice_count;
        Ints slices = to_ints(within(time * count, 0.0f, count - 1.0f));
        for (uint path = 0; path < PATH_WIDTH; path++)
            PATH(roots, path) = scene->slice_roots[PATH(slices, path)];
    }
    return roots;
}

#define HAS_LIGHTS (HAS_NEAR_LIGHTS || HAS_FAR_LIGHTS)

INLINE bool has_near_lights(const Scene *scene) {
    return HAS_NEAR_LIGHTS && scene->constants->light_count > 0;
}

INLINE bool has_lights(const Scene *scene) {
    return has_near_lights(scene) ||
           (HAS_FAR_LIGHTS && scene->constants->sun_count + scene->constants->sky.width > 0);
}

INLINE bool has_photons(const Scene *scene) {
    return HAS_CAUSTICS && scene->constants->caustics.caster_count > 0;
}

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

// These make scene_spheres and scene_spheres_slots, and so on: a leaf's rows, and its slots.
#define DEFINE_LEAVES(NAME, name, rows)                                                            \
    INLINE global const LeafFloats *scene_##name(const Scene *scene, uint leaf) {                  \
        RETURN_ITEM(name, ARRAY_LEAVES(SHAPE_##NAME), leaf, rows);                                 \
    }                                                                                              \
    INLINE global const uint *scene_##name##_slots(const Scene *scene, uint leaf, uint words) {    \
        RETURN_ITEM(name##_slots, ARRAY_SLOTS(SHAPE_##NAME), leaf, LEAF_WIDTH *words);             \
    }
SHAPES(DEFINE_LEAVES)

INLINE bool is_shared(uint group) {
    return HAS_INSTANCES && group >= FIRST_INSTANCE_GROUP;
}

INLINE uint shape_of_group(uint group) {
    return is_shared(group) ? SHAPE_TRIANGLE : group;
}

INLINE Slot slot_load(const Scene *scene, uint shape, uint slot) {
    const SphereSlots *spheres = &scene->constants->sphere_slots;
    const uint words = HAS_SPHERES && shape == SHAPE_SPHERE ? spheres->words : SLOT_WORDS;
    global const uint *first = (global const uint *)&scene->planes[slot].slot;
#define IF_SHAPE(NAME, name, rows)                                                                 \
    if (HAS_##NAME##S && shape == SHAPE_##NAME)                                                    \
        first = scene_##name##_slots(scene, slot / LEAF_WIDTH, words) + slot % LEAF_WIDTH * words;
    SHAPES(IF_SHAPE)
    const uint primitive = first[words - 1];
    const Slot found = {words > 2 ? first[0] : spheres->first_id + spheres->id_step * primitive,
                        words > 1 ? first[words - 2] : spheres->material, primitive};
    return found;
}

// A shared mesh takes its id and material from the instance.
INLINE Slot scene_slot(const Scene *scene, uint group, uint slot) {
    Slot found = slot_load(scene, shape_of_group(group), slot);
    if (is_shared(group)) {
        found.id = scene->instances[group - FIRST_INSTANCE_GROUP].id;
        found.material = scene->instances[group - FIRST_INSTANCE_GROUP].material;
    }
    return found;
}

INLINE global const TriangleRecord *slot_record(const Scene *scene, uint group, uint slot) {
    return HAS_GIANTS && group == GROUP_PLANES ? &scene->planes[slot].record
                                               : scene->records + slot;
}

// NO_INSTANCE unless it is a mesh's triangle.
INLINE uint slot_instance(const Scene *scene, uint group, uint slot) {
    const bool has_record = (HAS_GIANTS && group == GROUP_PLANES) || group == SHAPE_TRIANGLE;
    return is_shared(group)           ? group - FIRST_INSTANCE_GROUP
           : HAS_MESHES && has_record ? slot_record(scene, group, slot)->instance
                                      : NO_INSTANCE;
}

// Its list and its place there, as in an EmitterRun. They do not depend on the trees.
INLINE uint2 slot_primitive(const Scene *scene, uint group, uint slot) {
    const uint primitive = scene_slot(scene, group, slot).primitive;
    const uint index = slot_instance(scene, group, slot);
    const uint list = HAS_GIANTS && group == GROUP_PLANES ? scene->planes[slot].shape : group;
    if (index == NO_INSTANCE)
        return (uint2)(list, list == SHAPE_TRIANGLE ? primitive / 2 : primitive);
    return (uint2)(FIRST_INSTANCE_GROUP + scene->instances[index].number,
                   primitive - scene->instances[index].first_primitive);
}

// About the height of the view, for what lies at this offset from the point that is looked at.
INLINE Real view_size(const Scene *scene, Vec offset) {
    return scene->constants->view.w + 0.5f * sqrt(vec_dot(offset, offset));
}
