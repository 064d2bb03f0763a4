// A ray for each path, and what it carries through the tree.

// A ray's salt is random bits that decide where it passes a blended surface. With none of them
// set, it passes where the opacity is under a half or, from the camera, where that is about 0.
#define SALT_FROM_CAMERA 1U
#define SALT_SHIFT 2
// A shadow ray has these in place of random bits. It is dimmed by what it passes.
#define SALT_OF_SHADOW 2U
#define SALT_PASSES_UNBENT 4U // through solid and rough glass, as far as that hardly bends it
#define SALT_FROM_FLOOR 8U    // through all glass

// A ray whose origin is within this share of the numbers involved from a sphere or plane starts on
// it, and does not hit it there. Such rays need no lift, so none jumps over a close neighbour.
#define ON_SURFACE 0x1p-21f

typedef struct {
    Vec origin, direction;
    Real time;
    // Negative for a camera ray that was advanced: planes there still count. Fronts before a
    // positive one do not.
    Real start;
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
    Uints slot; // NO_SLOT if there is none
    Uints group;
    Mask is_front;
    Vec2 weights; // of a triangle's second and third corner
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

// What glass does to a straight line through it, in sums that do not depend on their order.
typedef struct {
    Vec bend;       // the change of a unit direction
    Real blur;      // as an angle; above 0 unless all the glass was thin and smooth
    Real thickness; // as a share of the view
} Bending;

typedef struct {
    Rays rays;
    Closest hit;
    Uints instance; // that the walk is in; the forms below are in its space
    SlabAxis slabs[3];
    ShearedRays sheared;
    Real inverse_a, reach; // for sphere_test
    Real optical_depth;    // of a shadow ray, in halvings
#if HAS_GLASS
    Vec tint; // likewise, by glass
    Bending bending;
#endif
#if COUNT_VISITS
    Uints nodes, leaves;
#endif
} Walks;

// What a ray found in each lane of a leaf.
typedef struct {
    LeafInts is_hit;
    LeafFloats distance;
    LeafInts is_front;
    LeafLanes second, third; // the weights of a triangle's corners
    uint first_slot;
} LeafHits;
