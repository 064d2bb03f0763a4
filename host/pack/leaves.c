// Writes the leaves of a shape, and their slots.
#include "pack/packing.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Packing *job;
    int shape;
    ShapeKind kind;
    size_t width, slot_words;
    LargeArray slots, leaves, records;
    BvhBox *boxes;     // may be NULL
    bool may_keep_box; // of a leaf that has not changed, which may be a tighter one
} Filling;

// The last word of a slot, however many it has.
static inline uint32_t *slot_primitive(const Filling *filling, size_t slot) {
    return (uint32_t *)filling->slots.memory + (slot + 1) * filling->slot_words - 1;
}

__attribute__((always_inline)) static inline void prefetch_slot(const Filling *filling,
                                                                size_t slot) {
    const Scene *scene = filling->job->scene;
    const size_t index = slot < filling->slots.count * filling->width
                             ? *slot_primitive(filling, slot)
                             : NO_PRIMITIVE;
    if (filling->shape == SHAPE_SPHERE) {
        prefetch_sphere(scene, index);
    } else if (filling->shape == SHAPE_TRIANGLE && index != NO_PRIMITIVE &&
               index >= 2 * scene->quads.count) {
        const MeshRun *run = run_of_triangle(filling->job, index);
        __builtin_prefetch(scene->meshes.items[run->mesh].indices +
                           3 * (index - run->first_triangle));
    }
}

static void fill_leaf(const Filling *filling, size_t leaf) {
    const size_t width = filling->width;
    float *rows = (float *)filling->leaves.memory + leaf * filling->kind.row_count * width;
    Bounds bounds = bounds_empty();
    bool is_same = filling->may_keep_box;
    for (size_t lane = 0; lane < width; lane++) {
        prefetch_slot(filling, leaf * width + lane + PREFETCH_AHEAD);
        uint32_t *primitive = slot_primitive(filling, leaf * width + lane);
        // Copied, which is quicker than the loop that would clear it.
        static const LeafEntry spare = {.record.instance = NO_INSTANCE};
        LeafEntry entry;
        memcpy(&entry, &spare, sizeof entry);
        if (*primitive != NO_PRIMITIVE) {
            filling->kind.fill(filling->job, *primitive, &entry);
            bounds = filling->boxes ? bounds_union(bounds, entry.bounds) : bounds;
        }
        for (size_t row = 0; row < filling->kind.row_count; row++) {
            is_same = is_same && rows[row * width + lane] == entry.rows[row];
            rows[row * width + lane] = entry.rows[row];
        }
        if (filling->slot_words > 2)
            primitive[-2] = entry.slot.id;
        if (filling->slot_words > 1)
            primitive[-1] = entry.slot.material;
        if (filling->records.memory)
            ((TriangleRecord *)filling->records.memory)[leaf * width + lane] = entry.record;
    }
    if (filling->boxes)
        filling->boxes[leaf] = is_same ? BVH_SAME_BOX : padded_box(bounds, 0);
}

static bool fill_and_close(Filling *filling, bool ok, Error *error) {
    const size_t count = ok ? filling->slots.count : 0;
#pragma omp parallel for if (count * filling->width > PARALLEL_COUNT)
    for (size_t leaf = 0; leaf < count; leaf++)
        fill_leaf(filling, leaf);
    ok = large_array_close(filling->job, &filling->records, ok, error);
    ok = large_array_close(filling->job, &filling->leaves, ok, error);
    return large_array_close(filling->job, &filling->slots, ok, error);
}

static Filling filling_of(const Packing *job, int shape) {
    const size_t width = job->packed->layout.leaf_width;
    const size_t count = job->packed->forests[shape].leaf_count;
    const ShapeKind kind = shape_kind(job, shape);
    return (Filling){job,
                     shape,
                     kind,
                     width,
                     slot_words(job, shape),
                     {count, width * slot_words(job, shape) * sizeof(uint32_t)},
                     {count, width * kind.row_count * sizeof(float)}};
}

static bool open_records(Filling *filling, Error *error) {
    const Packing *job = filling->job;
    if (filling->shape != SHAPE_TRIANGLE || !job->packed->features.meshes)
        return true;
    filling->records.buffers = &job->packed->buffers[SCENE_RECORDS];
    filling->records.is_mapped = true;
    filling->records.memory = pack_mapped(
        job, SCENE_RECORDS, filling->slots.count * filling->width * sizeof(TriangleRecord),
        "the triangles' records", error);
    return filling->records.memory != NULL;
}

bool leaves_create(const Packing *job, int shape, Bvh *bvhs, Error *error) {
    const Forest *forest = &job->packed->forests[shape];
    Filling filling = filling_of(job, shape);
    bool ok = large_array_open(job, ARRAY_SLOTS(shape), &filling.slots, "ids", error);
    for (size_t t = 0; ok && t < forest->trees.count; t++) {
        const Tree *tree = &forest->trees.items[t];
        const size_t count = tree->leaf_count * filling.width;
#pragma omp parallel for if (count > PARALLEL_COUNT)
        for (size_t i = 0; i < count; i++)
            *slot_primitive(&filling, tree->first_leaf * filling.width + i) =
                bvhs[t].items[i] == BVH_NO_ITEM
                    ? NO_PRIMITIVE
                    : (uint32_t)tree->first_primitive + bvhs[t].items[i];
        bvh_free(&bvhs[t]);
    }
    ok = ok &&
         large_array_open(job, ARRAY_LEAVES(shape), &filling.leaves, filling.kind.name, error) &&
         open_records(&filling, error);
    return fill_and_close(&filling, ok, error);
}

bool leaves_refill(const Packing *job, int shape, BvhBox *boxes, Error *error) {
    Filling filling = filling_of(job, shape);
    filling.boxes = boxes;
    filling.may_keep_box = shape == SHAPE_TRIANGLE && !job->packed->layout.compresses_nodes;
    const bool ok = large_array_reopen(job, large_array_buffers(job, ARRAY_SLOTS(shape)),
                                       MAP_TO_CHANGE, &filling.slots, error) &&
                    large_array_reopen(job, large_array_buffers(job, ARRAY_LEAVES(shape)),
                                       filling.may_keep_box ? MAP_TO_CHANGE : MAP_TO_REPLACE,
                                       &filling.leaves, error) &&
                    open_records(&filling, error);
    return fill_and_close(&filling, ok, error);
}
