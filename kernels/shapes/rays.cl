// A ray for each path, and what it carries through the tree.

// A ray's salt is random bits that decide where it passes a blended surface. With none of them
// set, it passes where the opacity is under a half.
#define SALT_FROM_CAMERA 1U

// A ray whose origin is within this share of the numbers involved from a sphere or plane starts on
// it, and does not hit it there. Such rays need no lift, so none jumps over a close neighbour.
#define ON_SURFACE 0x1p-21f

typedef struct {
    Vec origin, direction;
    Real time;
    Real start; // negative for a camera ray that was advanced: planes there still count
    Uints salt;
} Rays;

INLINE void rays_keep(Rays *rays, Mask mask, const Rays *others) {
    rays->origin = pick(mask, others->origin, rays->origin);
    rays->direction = pick(mask, others->direction, rays->direction);
    rays->time = mask ? others->time : rays->time;
    rays->start = mask ? others->start : rays->start;
    rays->salt = mask ? others->salt : rays->salt;
}

// The closest hit so far.
typedef struct {
    Real distance;
    Uints slot;
    Mask is_front;
    Uints instance; // of a shared mesh
    Vec2 weights;   // of a triangle's second and third corner
} Closest;

// A ray along one axis, for the slab test.
typedef struct {
    Real reciprocal;
    Real near_offset, far_offset; // a plane at p is reached at p * reciprocal + offset
    Uints near_row;               // in bytes; not 0 where the high plane comes first
} SlabAxis;

// Rays for the triangle test, with their axes turned so that the longest component is the last.
typedef struct {
    Uints axes[3]; // as the offsets of their rows in a leaf
    Vec origin;
    Vec shear; // dx / dz, dy / dz and 1 / dz
} ShearedRays;

typedef struct {
    Rays rays;
    Closest hit;
    Uints instance; // that the walk is in; the forms below are in its space
    SlabAxis slabs[3];
    ShearedRays sheared;
    Real inverse_a, reach; // for sphere_test
#if COUNT_VISITS
    Uints nodes, leaves;
#endif
} Walks;

// Equal distances go to the front face, then to the lowest id, whatever the order of the visits.
INLINE bool wins_tie(const Scene *scene, const Walks *walks, uint path, uint slot, bool is_front) {
    const Closest *hit = &walks->hit;
    if (PATH(hit->slot, path) == NO_SLOT)
        return false;
    if (is_front != (PATH(hit->is_front, path) != 0))
        return is_front;
    return scene_object(scene, slot, PATH(walks->instance, path)).id <
           scene_object(scene, PATH(hit->slot, path), PATH(hit->instance, path)).id;
}

// As wins_tie, for all paths and one shape. Returns where the shape won.
INLINE Mask closest_offer(const Scene *scene, Walks *walks, Mask is_hit, Real distance,
                          Mask is_front, Uints slot) {
    Closest *hit = &walks->hit;
    Mask wins = is_hit & (distance < hit->distance);
    FOR_EACH_PATH (path, path_bits(is_hit & (distance == hit->distance)))
        wins |= mask_of((uint)wins_tie(scene, walks, path, PATH(slot, path), PATH(is_front, path))
                        << path);
    hit->distance = wins ? distance : hit->distance;
    hit->slot = wins ? slot : hit->slot;
    hit->is_front = wins ? is_front : hit->is_front;
    return wins;
}

// What a ray found in each lane of a leaf.
typedef struct {
    LeafInts is_hit;
    LeafFloats distance;
    LeafInts is_front;
    LeafLanes second, third; // the weights of a triangle's corners
    uint first_slot;
} LeafHits;
