// The structs and constants that host and device share. They hold only 32-bit scalars and Float4,
// so that both compilers lay them out alike.
#ifndef CLTRACE_SHARED_H
#define CLTRACE_SHARED_H

#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
typedef float4 Float4;
#else
#include <stdint.h>
typedef struct {
    _Alignas(16) float x;
    float y, z, w;
} Float4;
#endif

#define ASSERT_SIZE(type, bytes) typedef char type##_size_check[sizeof(type) == (bytes) ? 1 : -1]

// A node is rows of one word for each child: low x, high x, low y, high y, low z, high z, and the
// children's references. Narrow nodes are padded so that none straddles a GPU's cache line.
#define NODE_CHILD_ROW 6
#define NODE_ROWS(width) ((width) <= 4 ? 8 : 7)
// A reference is a node's index, or a leaf's index with this bit set.
#define LEAF_BIT 0x80000000U
// The builder keeps to this many levels, which bounds the kernel's stack.
#define TREE_MAX_DEPTH 40

// A leaf is rows of one word for each sphere: centre x, y, z and radius, then in a scene with
// motion the distance moved while the shutter is open. A spare lane has radius 0.
#define LEAF_MOTION_ROW 4
#define LEAF_ROWS(motion) ((motion) ? 8 : 4)

// Stands for infinity in device space. Its square still fits a float.
#define FAR_AWAY 0x1p60F
// Boxes and rays are both widened by this share of their coordinates, which covers the rounding of
// the slab test and a reciprocal that is 2.5 ulp off.
#define SLAB_PADDING 0x1p-20F

// Every leaf lane, then every plane, has a slot.
#define NO_SLOT 0xFFFFFFFFU
typedef struct {
    uint32_t id; // 1 + the index in the scene's objects
    uint32_t material;
} Slot;
ASSERT_SIZE(Slot, 8);

enum { BSDF_DIFFUSE, BSDF_METAL, BSDF_GLASS, BSDF_LIGHT };

typedef struct {
    Float4 color; // a light's emission
    uint32_t kind;
    float roughness;
    float ior;
    uint32_t padding;
} PackedMaterial;
ASSERT_SIZE(PackedMaterial, 32);

// The albedo of white GGX has this many rows of roughness, and columns of sqrt(cosine).
#define ALBEDO_TABLE_SIZE 32

// A camera ray is linear in the pixel (x, y) and the point (u, v) on the unit lens. Its origin lies
// `advance` ahead of the lens, close to the scene, so that a far camera costs no precision.
typedef struct {
    Float4 origin, origin_x, origin_y, origin_u, origin_v;
    Float4 direction, direction_x, direction_y, direction_u, direction_v;
    float half_width, half_height;
    float advance;
    uint32_t has_lens;
} PackedCamera;
ASSERT_SIZE(PackedCamera, 176);

enum { SKY_GRADIENT, SKY_STUDIO };

typedef struct {
    Float4 bottom, top;
    uint32_t kind;
    float strength;
    float rotate_cos, rotate_sin;
} PackedSky;
ASSERT_SIZE(PackedSky, 48);

// What stays the same through one render.
typedef struct {
    PackedCamera camera;
    PackedSky sky;
    uint32_t first_plane_slot, plane_count;
    uint32_t max_depth;
    uint32_t seed;
} Constants;
ASSERT_SIZE(Constants, 240);

// The work of one launch: `sample_count` jobs for each of `count` pixels or rays.
typedef struct {
    uint32_t first, count;
    uint32_t first_sample, sample_count;
    uint32_t claim;    // jobs that a work-item takes at once
    uint32_t is_fixed; // each work-item does one claim, that of its own index
    uint32_t run;      // for add_samples, the samples that each pixel was given
} Batch;
ASSERT_SIZE(Batch, 28);

typedef struct {
    uint32_t next_job;
    uint32_t rays_low, rays_high;
    uint32_t dropped_samples;
} Counters;
ASSERT_SIZE(Counters, 16);

// A compensated sum of RGB, with the number of samples in w.
typedef struct {
    Float4 sum, carry;
} FilmPixel;
ASSERT_SIZE(FilmPixel, 32);

typedef struct {
    Float4 origin;    // w: time, from 0 at shutter open to 1 at close
    Float4 direction; // of any length
} PackedRay;
ASSERT_SIZE(PackedRay, 32);

typedef struct {
    float distance;
    uint32_t id;            // 0 for a miss
    uint32_t nodes, leaves; // visited, under COUNT_VISITS
} PackedHit;
ASSERT_SIZE(PackedHit, 16);

#endif
