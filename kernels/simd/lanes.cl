// Vectors with a lane for each child of a node or each shape of a leaf. PoCL does not vectorise a
// tree walk across work-items, so on a CPU all SIMD comes from these types.

#define PASTE(a, b) a##b
#define WIDE(name, width) PASTE(name, width)

typedef WIDE(float, NODE_WIDTH) NodeFloats;
typedef WIDE(int, NODE_WIDTH) NodeInts;
typedef WIDE(uchar, NODE_WIDTH) NodeBytes;
#ifdef CLANG_BUILTINS
#define to_node_floats(bytes) __builtin_convertvector(bytes, NodeFloats)
#else
#define to_node_floats WIDE(convert_float, NODE_WIDTH)
#endif
#define as_node_ints WIDE(as_int, NODE_WIDTH)
#define node_mask WIDE(lane_mask, NODE_WIDTH)

#define least_child WIDE(least_lane, NODE_WIDTH)

#if LEAF_WIDTH == 1
typedef float LeafFloats;
typedef int LeafInts;
#define as_leaf_ints as_int
#else
typedef WIDE(float, LEAF_WIDTH) LeafFloats;
typedef WIDE(int, LEAF_WIDTH) LeafInts;
#define as_leaf_ints WIDE(as_int, LEAF_WIDTH)
#endif
#define leaf_mask WIDE(lane_mask, LEAF_WIDTH)
#define least_shape WIDE(least_lane, LEAF_WIDTH)

// An offset in bytes saves a CPU a shift.
#define ROW_AT(Row, rows, bytes) (*(global const Row *)((global const char *)(rows) + (bytes)))

// A point or direction in each lane.
typedef struct {
    LeafFloats x, y, z;
} Points;

// For reading a lane whose number is not a constant.
typedef union {
    LeafFloats all;
    float lane[LEAF_WIDTH];
} LeafLanes;

// Runs the statement that follows with `index` set to each bit of `bits`, from the lowest.
#define FOR_EACH_BIT(index, bits, width)                                                           \
    for (uint left = (bits), index; left && (index = width == 1 ? 0 : lowest_lane(left), true);    \
         left = width == 1 ? 0 : left & (left - 1))

// lane_maskN turns the result of a comparison into a bit for each lane.

INLINE uint lane_mask1(int test) {
    return test;
}

INLINE uint lane_mask2(int2 test) {
    return (test.x & 1) | (test.y & 2);
}

INLINE uint lane_mask4(int4 test) {
#if defined(CLANG_BUILTINS) && defined(__SSE__)
    return __builtin_ia32_movmskps(as_float4(test));
#else
    return lane_mask2(test.lo) | lane_mask2(test.hi) << 2;
#endif
}

INLINE uint lane_mask8(int8 test) {
#if defined(CLANG_BUILTINS) && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(test));
#else
    return lane_mask4(test.lo) | lane_mask4(test.hi) << 4;
#endif
}

INLINE uint lane_mask16(int16 test) {
#if defined(CLANG_BUILTINS) && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(test);
#else
    return lane_mask8(test.lo) | lane_mask8(test.hi) << 8;
#endif
}

INLINE uint lowest_lane(uint mask) {
#ifdef CLANG_BUILTINS
    return __builtin_ctz(mask);
#else
    return 31 - clz(mask & -mask);
#endif
}

INLINE uint lane_count(uint mask) {
#ifdef CLANG_BUILTINS
    return __builtin_popcount(mask);
#else
    return popcount(mask);
#endif
}

// least_laneN gives the least of the lanes.

INLINE int least_lane1(int v) {
    return v;
}

INLINE int least_lane2(int2 v) {
    return v.x < v.y ? v.x : v.y;
}

INLINE int least_lane4(int4 v) {
    v = v < v.zwzw ? v : v.zwzw;
    return (v < v.yyyy ? v : v.yyyy).x;
}

INLINE int least_lane8(int8 v) {
    return least_lane4(v.lo < v.hi ? v.lo : v.hi);
}

INLINE int least_lane16(int16 v) {
    return least_lane8(v.lo < v.hi ? v.lo : v.hi);
}

#define FIRST_LANES_1(v) (v).s0
#define FIRST_LANES_2(v) (v).s01
#define FIRST_LANES_4(v) (v).s0123
#define FIRST_LANES_8(v) (v).lo
#define FIRST_LANES_16(v) (v)

// The reverse of leaf_mask.
INLINE LeafInts leaf_lanes(uint bits) {
    const int8 low = (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int16 flags = (int16)(low, low << 8);
    return (WIDE(FIRST_LANES_, LEAF_WIDTH)(flags) & (int)bits) != 0;
}

// Each lane's number.
INLINE NodeInts node_lanes(void) {
    const int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return WIDE(FIRST_LANES_, NODE_WIDTH)(lanes);
}
