// The structs and constants that host and device share. They hold only 32-bit scalars and Float4,
// so that both compilers lay them out alike.
#ifndef CLTRACE_SHARED_H
#define CLTRACE_SHARED_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef ushort uint16_t;
typedef uint uint32_t;
typedef float4 Float4;
#else
#include <stdint.h>
typedef struct {
    _Alignas(16) float x;
    float y, z, w;
} Float4;
#endif

// For a struct with no Float4, so that a GPU can load it 16 bytes at a time.
#define IN_ROWS __attribute__((aligned(16)))
#define ASSERT_SIZE(type, bytes) typedef char type##_size_check[sizeof(type) == (bytes) ? 1 : -1]

// A node is rows of one word for each child: low x, high x, low y, high y, low z, high z, and the
// children's references. Narrow nodes are padded so that none straddles a GPU's cache line.
// A compressed node starts with a NodeGrid. Its planes are bytes on that grid, in the same order,
// and its last row holds the references. It is at least 4 wide.
#define NODE_ROWS(width, compressed) (((compressed) ? 3U : 7U) + ((width) <= 4 ? 1U : 0U))
#define NODE_CHILD_ROW(width, compressed) ((compressed) ? NODE_ROWS(width, 1) - 1 : 6U)

typedef struct {
    float origin[3];
    uint32_t exponents; // of the steps, a byte an axis; then the number of children
} NodeGrid;
ASSERT_SIZE(NodeGrid, 16);

// A reference is a node's index or, with LEAF_BIT, a leaf's shape and its index among those.
#define LEAF_BIT 0x80000000U
#define SHAPE_SHIFT 29
#define LEAF_INDEX_MASK ((1U << SHAPE_SHIFT) - 1)
#define LEAF_TAG(shape) (LEAF_BIT | (uint32_t)(shape) << SHAPE_SHIFT)
// The shapes that stand in leaves, with the rows of a leaf. Each has a tree of its own, and so has
// each mesh that instances share.
#define SHAPES(X)                                                                                  \
    X(SPHERE, spheres, SPHERE_ROWS(HAS_MOTION))                                                    \
    X(TRIANGLE, triangles, TRIANGLE_ROWS(LEAF_WIDTH))                                              \
    X(CYLINDER, cylinders, CYLINDER_ROWS)
#define AS_SHAPE(NAME, name, rows) SHAPE_##NAME,
enum { SHAPES(AS_SHAPE) SHAPE_INSTANCE, SHAPE_COUNT };

// A hit lies in a group: the tree of a shape, by its number; the planes; or an instance of a shared
// mesh. Its slot is its lane among that shape's leaves, or the plane's index.
enum { GROUP_PLANES = SHAPE_INSTANCE, FIRST_INSTANCE_GROUP };
#define NO_SLOT 0xFFFFFFFFU

// The root of a shape that the scene lacks.
#define NO_TREE 0xFFFFFFFFU
// The builder keeps to this many levels, which bounds the kernel's stack.
#define TREE_MAX_DEPTH 40

// A leaf is rows of one word for each shape. Spheres have centre x, y, z and radius, then in a
// scene with motion the distance moved while the shutter is open. A spare lane is all zeros.
#define SPHERE_MOTION_ROW 4
#define SPHERE_ROWS(motion) ((motion) ? 8 : 4)
// Triangles have x, y and z of each corner. A lone one is padded to three aligned Float4.
#define CORNER_ROWS(width) ((width) == 1 ? 4 : 3)
#define TRIANGLE_ROWS(width) (3 * CORNER_ROWS(width))

// Cylinders have their start and radius, then their unit axis and length.
#define CYLINDER_ROWS 8

// The largest arrays may be cut into pieces, since OpenCL promises only a quarter of a device's
// memory in one buffer.
#define PIECE_COUNT 4
#define ARRAY_NODES 0
#define ARRAY_LEAVES(shape) (1 + 2 * (shape))
#define ARRAY_SLOTS(shape) (2 + 2 * (shape))
enum { LARGE_ARRAY_COUNT = 1 + 2 * SHAPE_INSTANCE };

// Stands for infinity in device space. Its square still fits a float.
#define FAR_AWAY 0x1p60F
// Boxes and rays are both widened by this share of their coordinates, which covers the rounding of
// the slab test and a reciprocal that is 2.5 ulp off.
#define SLAB_PADDING 0x1p-20F

// A shape's material is an index or, with MATERIAL_IS_COLOR, the sRGB colour of plain diffuse. Its
// clearness scales the opacity down.
#define MATERIAL_MASK 0xFFFFFFU
#define CLEARNESS_SHIFT 24
#define MOST_CLEARNESS 127U
#define MATERIAL_IS_COLOR 0x80000000U
#define NO_PRIMITIVE 0xFFFFFFFFU
typedef struct {
    uint32_t id; // as in the id pass
    uint32_t material;
    uint32_t primitive; // its place in the list of its shape; NO_PRIMITIVE in a spare lane
} Slot;
ASSERT_SIZE(Slot, 12);
#define SLOT_WORDS 3U

// Where the spheres are one set of particles, only the last words of their slots are stored.
typedef struct {
    uint16_t words;
    uint16_t id_step; // 0 if they share one id, and 1 if the ids count up
    uint32_t first_id;
    uint32_t material;
} SphereSlots;

// A triangle of a mesh, by slot. A quad's, or one that instances share, has NO_INSTANCE.
#define NO_INSTANCE 0xFFFFFFFFU
typedef struct {
    uint32_t vertices[3];
    uint32_t instance;
} IN_ROWS TriangleRecord;
ASSERT_SIZE(TriangleRecord, 16);

// The points p at which curvature * p.p + normal.p = w. That is a plane or, under HAS_GIANTS, a
// sphere or triangle so large that floats could not hold it by its centre or corners.
// Under FEW_SHAPES, each quad's first half follows these. The w of its edges are then the size of
// its coordinates, and how much a step can change the weights.
typedef struct {
    Float4 equation; // the normal, and w
    Slot slot;
    uint32_t shape; // GROUP_PLANES for a plane
    // The rest is 0 for a plane.
    TriangleRecord record;
    Float4 second, third; // rows that take a point to the weights of those corners
    Float4 edges[2];      // from the first corner; the first's w is the curvature
} PackedPlane;
ASSERT_SIZE(PackedPlane, 112);

// Directions are octahedral, 16 bits each way. A tangent's lowest bit is set if it is left-handed.
typedef struct {
    float uv[2];
    uint32_t normal, tangent;
    float second_uv[2];
    uint32_t red_green, blue_alpha;
} IN_ROWS PackedVertex;
ASSERT_SIZE(PackedVertex, 32);

enum {
    INSTANCE_HAS_VERTICES = 1,
    INSTANCE_HAS_NORMALS = 2,
    INSTANCE_HAS_TANGENTS = 4,
    INSTANCE_HAS_SECOND_UV = 8,
    INSTANCE_HAS_COLORS = 16,
    INSTANCE_IS_MIRRORED = 32, // and shared, so that its winding could not be turned
    INSTANCE_IS_REVERSED = 64, // mirrored and copied, with its corners in the opposite order
    INSTANCE_HAS_UV = 128,
};

// One placing of a mesh. Those that share a tree come first, in the order of their leaves.
typedef struct {
    Float4 to_mesh[3], to_scene[3]; // rows
    uint32_t id, material;
    uint32_t flags;
    uint32_t root;
    uint32_t number; // in the scene's list
    uint32_t first_primitive;
    uint32_t padding[2];
} PackedInstance;
ASSERT_SIZE(PackedInstance, 128);

// What a texture scales. The channels are glTF's. New ones go last, for the fingerprint.
enum {
    ROLE_COLOR,
    ROLE_EMISSION,
    ROLE_SPECULAR_COLOR,
    ROLE_SHEEN_COLOR,
    ROLE_SPECULAR_GLOSS,
    ROLE_METALLIC_ROUGHNESS,
    ROLE_METALLIC,
    ROLE_ROUGHNESS,
    ROLE_SPECULAR,
    ROLE_TRANSMISSION,
    ROLE_CLEARCOAT,
    ROLE_CLEARCOAT_ROUGHNESS,
    ROLE_SHEEN_ROUGHNESS,
    ROLE_NORMAL,
    ROLE_CLEARCOAT_NORMAL,
    ROLE_OPACITY,
    ROLE_ANISOTROPY,
    ROLE_IRIDESCENCE,
    ROLE_FILM_THICKNESS,
    ROLE_TRANSLUCENCY,
    ROLE_TRANSLUCENCY_COLOR,
};
// Two bits of flags for each axis, u first.
enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_MASK };
enum {
    TEXTURE_IS_NEAREST = 16,
    TEXTURE_USES_SECOND_UV = 32,
    TEXTURE_IS_SRGB = 64,
    TEXTURE_IS_TURNED = 128, // or mirrored, and the directions that it holds with it
    TEXTURE_ROLE_SHIFT = 8
};
#define NO_TEXTURE 0xFFFFFFFFU

typedef struct {
    Float4 u, v; // rows of the transform of (u, v, 1); the first's w scales a normal
    uint32_t first_texel, width, height;
    uint32_t flags;
} PackedTexture;
ASSERT_SIZE(PackedTexture, 48);

// Below this roughness a surface is a perfect mirror, and its alpha is 0.
#define SMOOTH_BELOW 0.02F
// Below this one, what a metal reflects is a caustic.
#define POLISHED_BELOW 0.1F

enum { BSDF_DIFFUSE, BSDF_LAYERED, BSDF_NONE };
enum {
    MATERIAL_EMITS = 1,
    MATERIAL_IS_SOLID = 2,
    MATERIAL_ABSORBS = 4,
    MATERIAL_EMITS_BOTH_WAYS = 8,
    MATERIAL_IS_UNLIT = 16,
    MATERIAL_HIDES_BACK = 32, // from the camera
    MATERIAL_HAS_ALPHA_TEST = 64,
    MATERIAL_TRANSMITS = 128,
    MATERIAL_IS_SHELL = 1 << 16,   // its faces that the camera cannot see let light out and in
    MATERIAL_CASTS_CAUSTICS = 256, // photons start on its shapes
    MATERIAL_HAS_SECOND_UV_TANGENTS = 512,
    MATERIAL_IS_ANISOTROPIC = 1024,
    MATERIAL_HAS_RARE_LOBES = 2048,
};

typedef struct {
    Float4 color; // w: opacity
    uint32_t kind;
    uint32_t flags;
    float roughness;
    float ior;
    Float4 emission; // w: the opacity at which a mask is cut, or negative to blend
    // The rest is read only under HAS_PBR.
    float metallic, transmission;
    float clearcoat, clearcoat_roughness;
    Float4 specular;   // its colour, and in w its strength
    Float4 sheen;      // its colour, and in w its roughness
    Float4 absorption; // for each unit of length inside
    uint32_t first_texture, texture_count;
    uint32_t opacity_texture;
    uint32_t medium; // the first material that is the same inside
    // And these only under HAS_RARE_LOBES.
    Float4 translucency; // the colour of diffuse transmission, and in w its share
    float iridescence, film_ior;
    float film_thickness, least_film_thickness; // in nanometres
    float anisotropy, grain[2];                 // its direction, along tangent and bitangent
    float dispersion;
    uint32_t padding[4];
} PackedMaterial;
ASSERT_SIZE(PackedMaterial, 192);

// Albedo tables have TABLE_SIZE rows of roughness and as many columns of sqrt(cosine). A cell holds
// two numbers.
#define TABLE_SIZE 32
#define TABLE_CELLS (TABLE_SIZE * TABLE_SIZE)
// Glass is tabulated at these steps of sqrt(|eta - 1| / (eta + 1)), from 0 to the limit: first for
// light that enters the denser side, then for light that leaves it.
#define GLASS_STEPS 15
#define GLASS_STEP_LIMIT 0.905F
// Anisotropic GGX is tabulated at the ends of these even steps of its strength, and within each at
// those of the cosine of the view's azimuth.
#define ANISOTROPY_STEPS 5
#define AZIMUTH_STEPS 2
enum {
    TABLE_GGX,   // white GGX in one bounce; and the same weighted by Schlick's (1 - cosine)^5
    TABLE_SHEEN, // in the first number
    TABLE_GLASS, // reflection and refraction together, at the start and the end of a step
    TABLE_ANISOTROPIC = TABLE_GLASS + 2 * GLASS_STEPS, // as TABLE_GGX
    TABLE_COUNT = TABLE_ANISOTROPIC + (ANISOTROPY_STEPS + 1) * (AZIMUTH_STEPS + 1)
};
#define MIN_SHEEN_ROUGHNESS 0.1F

typedef struct {
    float albedo[TABLE_COUNT][TABLE_CELLS][2];
} Tables;

enum {
    LIGHT_POINT,
    LIGHT_SPHERE,
    LIGHT_CYLINDER,
    LIGHT_QUAD,
    LIGHT_TRIANGLE,
    LIGHT_TWO_SIDED_QUAD,
    LIGHT_TWO_SIDED_TRIANGLE
};
#define IS_QUAD_LIGHT(kind) (((kind) == LIGHT_QUAD) | ((kind) == LIGHT_TWO_SIDED_QUAD))
#define IS_TWO_SIDED_LIGHT(kind) ((kind) >= LIGHT_TWO_SIDED_QUAD)
#define NO_LIGHT 0xFFFFFFFFU

typedef struct {
    Float4 position; // a centre or a corner; w: a sphere's radius, or 1 over a point's range
    // The edges; a sphere's motion or a cylinder's axis in u; a spot's axis in u, and its ramp in
    // the w's. A point's v.x is the radius of the bulb around it.
    Float4 u, v;
    Float4 color; // radiance, or a point's intensity; w: the share that textures and opacity leave
    uint32_t kind;
    uint32_t place;   // in the light tree: node * LIGHT_WIDTH + lane
    float uv[2];      // at the corner
    Float4 uv_edges;  // its change along u, then along v
    Float4 opacities; // at the corners; w: as a material's emission.w
    uint32_t texture, opacity_texture;
    float coat; // which dims it
    uint32_t coat_texture;
} PackedLight;
ASSERT_SIZE(PackedLight, 128);

// Primitives in a row that are lights in a row. A list is a shape's number, with the quads for
// triangles, or FIRST_INSTANCE_GROUP plus an instance's. The runs are in order.
typedef struct {
    uint32_t list, first, count;
    uint32_t first_light;
} EmitterRun;
ASSERT_SIZE(EmitterRun, 16);

// A node of the light tree is rows of one word for each child.
#define LIGHT_WIDTH 8
enum {
    LIGHT_ROW_X, // a sphere around the child's lights
    LIGHT_ROW_Y,
    LIGHT_ROW_Z,
    LIGHT_ROW_RADIUS,
    LIGHT_ROW_INTENSITY,
    LIGHT_ROW_AXIS_X, // toward w they send at most axis . w + spread of their intensity
    LIGHT_ROW_AXIS_Y,
    LIGHT_ROW_AXIS_Z,
    LIGHT_ROW_AXIS_LENGTH,
    LIGHT_ROW_SPREAD,
    LIGHT_ROW_CHILD,
    LIGHT_ROW_PLACE, // its first word is the node's own place in its parent
    LIGHT_ROWS
};

typedef struct {
    Float4 direction;  // w: 1 - the cosine of its angular radius, which is 0 for a point
    Float4 irradiance; // w: the chance of sampling it
} PackedSun;
ASSERT_SIZE(PackedSun, 32);

// An entry of a cumulative distribution over n cells. `guide` is the first cell that a number of
// at least index / n can fall in. A distribution has n + 1 entries.
typedef struct {
    float below;
    uint32_t guide;
} CdfEntry;
ASSERT_SIZE(CdfEntry, 8);

// A camera ray is linear in the pixel (x, y) and the point (u, v) on the unit lens. Its origin lies
// `advance` ahead of the lens, close to the scene, so that a far camera costs no precision.
typedef struct {
    Float4 origin, origin_x, origin_y, origin_u, origin_v;
    Float4 direction, direction_x, direction_y, direction_u, direction_v;
    float middle_x, middle_y; // where the axis meets the image
    float advance;
    uint32_t has_lens;
    float far; // the depth beyond the origin at which rays end
    uint32_t padding[3];
} PackedCamera;
ASSERT_SIZE(PackedCamera, 192);

typedef struct {
    Float4 bottom, top;     // of the gradient
    uint32_t width, height; // of the map; 0 without one
    float strength;
    float turns;        // about +Y
    uint32_t hides_map; // the camera sees the gradient
    float chance;       // of sampling the map
    uint32_t up_axis;
    uint32_t is_transparent; // the camera sees nothing of it
} PackedSky;
ASSERT_SIZE(PackedSky, 64);

// A patch of a shape on which photons start: a square of the two numbers that sample the shape.
typedef struct {
    Float4 position, u, v; // as a light's
    float corner[2], side;
    uint32_t kind; // a LIGHT_
} PackedCaster;
ASSERT_SIZE(PackedCaster, 64);

typedef struct {
    Float4 point; // in the grid's axes; w: the side of the cell that it is counted in, or 0
    float flux[3];
    uint32_t direction; // toward where it came from, in the low 16 bits; then its normal's axis
} PackedPhoton;
ASSERT_SIZE(PackedPhoton, 32);

// A cube of the grid, for surfaces that face along one axis. The table's last one holds in `flux`
// a Tally of all photons.
typedef struct {
    uint32_t check; // 0 if it is free
    uint32_t count;
    uint32_t padding[2];
    uint32_t flux[3];
    uint32_t direction; // of one photon, under the lot that it drew
} IN_ROWS PhotonCell;
ASSERT_SIZE(PhotonCell, 32);

// A cell is halved at most so many times.
#define PHOTON_LEVELS 8U

typedef struct {
    Float4 axes[3];       // of the grid
    float least_radiance; // what a light has above this is carried by photons
    float tolerance;      // the angle by which glass may bend a shadow ray
    float flux_guess;     // of a photon
    uint32_t caster_count, photon_count, cell_count;
    uint32_t split_count;     // a cell with so many photons is halved
    uint32_t indirect_levels; // the halvings that light sees after a bounce
} PackedCaustics;
ASSERT_SIZE(PackedCaustics, 80);

// What has been learnt of the light in the cells that share a hash.
typedef struct {
    float light; // the mean of what they reflect from other surfaces; negative if unknown
    float share; // of the directions that are drawn from the table
    uint32_t table;
    float shadow_chance; // of sampling a light after a bounce
} IN_ROWS GuideCell;
ASSERT_SIZE(GuideCell, 16);

#define GUIDE_CELLS (1U << 15)
// A table has a word for each bin of an octahedral map of directions.
#define GUIDE_SIDE 32U
#define GUIDE_BINS (GUIDE_SIDE * GUIDE_SIDE)
#define GUIDE_TABLES 2048U
#define MOST_COPIES 8U

// A training path leaves one of these for each of its first segments.
#define GUIDE_RECORDS 7U
typedef struct {
    uint32_t place;   // that it left: cell * GUIDE_BINS + bin, under the flags
    float throughput; // 0 if the path ended there
    float radiance;   // gathered before its end
    float length;
} GuideRecord;
#define RECORD_IS_GUIDED 0x80000000U
#define RECORD_IS_LIT 0x40000000U // its shadow ray got through
// Training paths are learnt from so many at a time, on any device.
#define GUIDE_LAUNCH (1U << 14)
enum { LEARN_FIRST_MEANS, LEARN_MEANS, LEARN_DIRECTIONS, LEARN_CELLS };

typedef struct {
    float cells_per_unit; // 0 while nothing is guided
    float brightness;     // of the picture
    uint32_t is_training, padding;
} PackedGuide;

// The floor's shadow, traced ahead at a lattice of points in the image. Each layer holds the mean
// of FLOOR_RAYS rays at each point, in 10 bits a colour, and serves FLOOR_LAYER_SAMPLES samples of
// the pixels around. From FLOOR_BAKED_SAMPLES on, samples trace their own, so the blur fades.
enum { FLOOR_RAYS = 32, FLOOR_LAYERS = 16, FLOOR_LAYER_SAMPLES = 4, FLOOR_BAKED_SAMPLES = 256 };
typedef struct {
    uint32_t spacing;   // in pixels; 0 without a lattice
    uint32_t left, top; // in spacings
    uint32_t columns, rows;
    uint32_t padding[3];
} FloorLattice;

// The settings that the kernels get as they are, with what stands for one that is unset.
#define KERNEL_SETTINGS(X) X(float, clamp, INFINITY) X(uint32_t, max_depth, 0)
#define AS_CONSTANT(type, name, otherwise) type name;

// Which rays may pass some surface.
enum {
    TEST_CAMERA_RAYS = 1,
    TEST_PATH_RAYS = 2,
    TEST_SHADOW_RAYS = 4,
    TEST_ALL_RAYS = 7,
    TEST_SHELLS = 8
};

// What stays the same through one render.
typedef struct {
    PackedCamera camera;
    PackedSky sky;
    PackedCaustics caustics;
    PackedGuide guide;
    FloorLattice lattice;
    Float4 page;  // what lies behind a transparent picture
    Float4 eye;   // with w = 1; or the way to it, with w = 0
    Float4 view;  // the point that the camera looks at, and the height of the view there
    Float4 floor; // as a plane; its normal is 0 if there is none
    uint32_t roots[SHAPE_COUNT];
    uint32_t slice_count; // of the shutter, each with a tree of the spheres
    SphereSlots sphere_slots;
    uint32_t piece_sizes[LARGE_ARRAY_COUNT]; // in nodes or leaves
    uint32_t alpha_test;
    uint32_t plane_count, quad_count;
    uint32_t first_loose_sphere, loose_sphere_count; // slots that are tested beside the tree
    uint32_t light_count, emitter_run_count, sun_count;
    float tree_chance; // of sampling the light tree
    KERNEL_SETTINGS(AS_CONSTANT)
    uint32_t seed;
    uint32_t plain_material; // rusticl refuses an argument that ends in padding of the compiler's
} Constants;
ASSERT_SIZE(Constants, 560);

// Directions toward the sky, each of which stands for an equal share of the light on the floor.
#define FLOOR_DIRECTIONS 4096

// The work of one launch: `sample_count` jobs for each of `count` pixels or rays.
typedef struct {
    uint32_t first, count;
    uint32_t first_sample, sample_count;
    uint32_t claim;        // jobs that a work-item takes at once
    uint32_t is_fixed;     // each work-item does one claim, that of its own index
    uint32_t stops_at_any; // for trace_rays
    uint32_t padding;
} Batch;
ASSERT_SIZE(Batch, 32);

// In the staged form, what one wave of paths leaves to the next.
typedef struct {
    uint32_t next_job;
    uint32_t survivors;
    uint32_t shadows;
} Wave;

typedef struct {
    uint32_t low, high;
} Tally;

// Of the training paths that left a guide's cell. One more, after the last, counts the tables.
typedef struct {
    Tally light, excess;
    uint32_t weight, count;
    uint32_t table; // plus 1; 0 for none
    uint32_t is_lit, has_overflowed;
} GuideSums;

typedef struct {
    Wave waves[2]; // the other forms use only the first's next_job
    Tally rays, dropped_samples;
} Counters;
ASSERT_SIZE(Counters, 40);

// The staged form's queues are columns of words, with a row for each path.
#define MEDIUM_COUNT(nesting) ((nesting) ? 3U : 1U)
#define PATH_WORDS(glass, nesting, guiding)                                                        \
    (23U + (glass) + MEDIUM_COUNT(nesting) + (guiding) * (17U + MEDIUM_COUNT(nesting)))
#define HIT_WORDS 6U
#define SHADOW_RAY_WORDS 10U
#define SHADOW_WORDS 17U

// A sample is rows of Float4: RGB, and then the AOVs that are wanted. The first row's w is alpha,
// plus 2 if the path ended on the floor, plus 4 for each bounce.
#define SAMPLE_ROWS (1U + AOV_COUNT)
enum { AOV_NORMAL, AOV_ALBEDO };

// On a device, a pixel of the film is its means one after another, as far as the film has them:
// colour, alpha, normal, albedo, and these two.
enum { SPREAD_VARIANCE, SPREAD_BOUNCES };

// How a block of samples joins the film.
typedef struct {
    uint32_t first_place;    // of the launch's first pixel in the film
    uint32_t earlier, added; // samples in each pixel
    uint32_t pixel_words, has_alpha, has_spread;
    float width, height; // of the whole image; 0 unless the floor's shadow fades toward its edges
} SampleBlock;
ASSERT_SIZE(SampleBlock, 32);

typedef struct {
    Float4 origin;    // w: time, from 0 at shutter open to 1 at close
    Float4 direction; // of any length; w: only hits nearer than this count
} PackedRay;
ASSERT_SIZE(PackedRay, 32);

typedef struct {
    float distance;
    uint32_t id;            // 0 for a miss
    uint32_t nodes, leaves; // visited, under COUNT_VISITS
} PackedHit;
ASSERT_SIZE(PackedHit, 16);

typedef struct {
    PackedHit hit;
    uint32_t list, primitive; // as in an EmitterRun
    float coordinates[2], uv[2];
    float normal[3];
    uint32_t padding[3];
} PackedSurfaceHit;
ASSERT_SIZE(PackedSurfaceHit, 64);

#endif
