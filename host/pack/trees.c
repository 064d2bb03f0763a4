// Brings the trees of all shapes up to date. Their nodes share one array.
#include "pack/forest.h"

#include <stdlib.h>

// A smaller forest is built as quickly as it is refitted.
enum { LEAST_REFITTED = 256 };

typedef enum { KEEP, BUILD, BORROW } Choice;

typedef struct {
    Choice choice;
    uint32_t old_first_node; // in the array that has its nodes: the old one, or the twin's
    Bvh *bvhs;
} Change;

static bool twin_has(const Packing *job, int shape) {
    const DeviceScene *twin = job->twin;
    if (!twin || twin->features.pieces ||
        twin->forests[shape].structure != forest_structure(job, shape) ||
        twin->forests[shape].content != shape_kind(job, shape).content)
        return false;
    bool fits = true;
    for (int i = 0; i < LARGE_ARRAY_COUNT * PIECE_COUNT; i++)
        fits &= twin->buffers[i].bytes <= job->packed->layout.max_buffer_bytes;
    return fits;
}

// A tree that was built far from where the detail is now had too few bits to go by.
static bool may_refit(const Packing *job, int shape) {
    const Forest *forest = &job->packed->forests[shape];
    const Placement *now = &job->packed->placement;
    return !job->packed->features.pieces && forest->structure == forest_structure(job, shape) &&
           shape_kind(job, shape).count >= LEAST_REFITTED && !forest->trees.items->is_slice &&
           vec3_distance(now->origin, forest->placement.origin) * now->scale < 0x1p16;
}

static bool choose(const Packing *job, int shape, Choice *choice, Error *error) {
    const Forest *forest = &job->packed->forests[shape];
    bool is_good = forest->structure == forest_structure(job, shape) &&
                   (forest->trees.count == 0 || forest->content == shape_kind(job, shape).content);
    const bool ok = is_good || !may_refit(job, shape) || forest_refit(job, shape, &is_good, error);
    *choice = is_good ? KEEP : twin_has(job, shape) ? BORROW : BUILD;
    return ok;
}

static bool copy_buffer(const Packing *job, int which, Error *error) {
    const Buffer source = job->twin->buffers[which];
    void *content =
        source.handle ? buffer_map(job->twin->device, source, MAP_TO_READ, error) : NULL;
    if (!content)
        return !source.handle;
    Error later_error;
    const bool ok = pack_buffer(job, (SceneBuffer)which, content, source.bytes, "the scene", error);
    return buffer_unmap(job->twin->device, source, content, ok ? error : &later_error) && ok;
}

static bool borrow(const Packing *job, int shape, Change *change, Error *error) {
    DeviceScene *packed = job->packed;
    const Forest *theirs = &job->twin->forests[shape];
    Forest *own = &packed->forests[shape];
    const Forest old = *own;
    *own = *theirs;
    own->trees.items = old.trees.items;
    own->trees.capacity = old.trees.capacity;
    own->trees.count = 0;
    own->first_node = old.first_node;
    own->generation = old.generation + 1;
    change->old_first_node = theirs->first_node;
    bool ok = true;
    for (size_t t = 0; ok && t < theirs->trees.count; t++)
        ok = ARRAY_PUSH(&own->trees, theirs->trees.items[t], error);
    if (shape == SHAPE_INSTANCE) {
        free(packed->instance_order);
        packed->instance_order = malloc((own->leaf_count + 1) * sizeof(uint32_t));
        for (size_t i = 0; packed->instance_order && i < own->leaf_count; i++)
            packed->instance_order[i] = job->twin->instance_order[i];
        return ok && (packed->instance_order || FAIL_NO_MEMORY(error));
    }
    packed->constants.piece_sizes[ARRAY_LEAVES(shape)] =
        packed->constants.piece_sizes[ARRAY_SLOTS(shape)] = UINT32_MAX;
    return ok && copy_buffer(job, ARRAY_LEAVES(shape) * PIECE_COUNT, error) &&
           copy_buffer(job, ARRAY_SLOTS(shape) * PIECE_COUNT, error) &&
           (shape != SHAPE_TRIANGLE || copy_buffer(job, SCENE_RECORDS, error));
}

static void write_built_nodes(const Layout *layout, const Forest *forest, Bvh *bvhs, char *nodes) {
    for (size_t t = 0; t < forest->trees.count; t++) {
        char *place =
            nodes + (forest->first_node + forest->trees.items[t].first_node) * node_bytes(layout);
        if (layout->compresses_nodes)
            bvh_compress(&bvhs[t], layout->node_width, place);
        else
            memcpy(place, bvhs[t].nodes, bvhs[t].node_count * node_bytes(layout));
        free(bvhs[t].nodes);
        bvhs[t].nodes = NULL;
    }
}

static bool carry_nodes(const Packing *job, int shape, const Change *change, Buffer old,
                        void *nodes, Error *error) {
    const Layout *layout = &job->packed->layout;
    const Forest *forest = &job->packed->forests[shape];
    Device *device = change->choice == BORROW ? job->twin->device : job->packed->device;
    const Buffer source = change->choice == BORROW ? job->twin->buffers[ARRAY_NODES] : old;
    char *mapped = buffer_map(device, source, MAP_TO_READ, error);
    if (!mapped)
        return false;
    bvh_move((FlatTree){nodes, layout->node_width, layout->compresses_nodes, forest->first_node,
                        forest->node_count},
             mapped, change->old_first_node);
    return buffer_unmap(device, source, mapped, error);
}

static bool write_nodes(const Packing *job, Change *changes, uint32_t count, Error *error) {
    DeviceScene *packed = job->packed;
    Buffer old = packed->buffers[ARRAY_NODES];
    packed->buffers[ARRAY_NODES] = (Buffer){0};
    LargeArray array = {count, node_bytes(&packed->layout)};
    bool ok = large_array_open(job, ARRAY_NODES, &array, "nodes", error);
    for (int shape = 0; ok && shape < SHAPE_COUNT; shape++) {
        if (changes[shape].choice == BUILD)
            write_built_nodes(&packed->layout, &packed->forests[shape], changes[shape].bvhs,
                              array.memory);
        else if (packed->forests[shape].node_count > 0)
            ok = carry_nodes(job, shape, &changes[shape], old, array.memory, error);
    }
    buffer_free(packed->device, &old);
    return large_array_close(job, &array, ok, error);
}

static bool write_leaves(const Packing *job, int shape, Bvh *bvhs, Error *error) {
    if (shape != SHAPE_INSTANCE)
        return !job->packed->features.shapes[shape] || leaves_create(job, shape, bvhs, error);
    free(job->packed->instance_order);
    job->packed->instance_order = bvhs->items;
    bvhs->items = NULL;
    return true;
}

static bool apply_changes(const Packing *job, Change *changes, Error *error) {
    DeviceScene *packed = job->packed;
    bool ok = true;
    uint32_t node_count = 0;
    for (int shape = 0; ok && shape < SHAPE_COUNT; shape++) {
        Change *change = &changes[shape];
        change->old_first_node = packed->forests[shape].first_node;
        packed->forests[shape].first_node = node_count;
        packed->constants.roots[shape] = packed->features.shapes[shape] ? node_count : NO_TREE;
        if (change->choice != KEEP && shape != SHAPE_INSTANCE) {
            large_array_free(job, ARRAY_LEAVES(shape));
            large_array_free(job, ARRAY_SLOTS(shape));
        }
        ok = change->choice == BUILD ? forest_build(job, shape, &change->bvhs, error)
                                     : change->choice == KEEP || borrow(job, shape, change, error);
        node_count += packed->forests[shape].node_count;
    }
    ok = ok && write_nodes(job, changes, node_count, error);
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        ok = ok && (changes[shape].choice != BUILD ||
                    write_leaves(job, shape, changes[shape].bvhs, error));
        forest_free_bvhs(&packed->forests[shape], changes[shape].bvhs);
    }
    return ok;
}

bool pack_trees(const Packing *job, Error *error) {
    DeviceScene *packed = job->packed;
    Change changes[SHAPE_COUNT] = {0};
    bool keeps_all = true;
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        if (!choose(job, shape, &changes[shape].choice, error))
            return false;
        keeps_all &= changes[shape].choice == KEEP;
    }
    // Nothing is carried over from an array in pieces.
    for (int shape = 0; !keeps_all && packed->features.pieces && shape < SHAPE_COUNT; shape++)
        changes[shape].choice = BUILD;
    packed->features.pieces &= keeps_all;
    if (!keeps_all && !apply_changes(job, changes, error))
        return false;
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        packed->forests[shape].structure = forest_structure(job, shape);
        packed->forests[shape].content = shape_kind(job, shape).content;
    }
    packed->constants.first_loose_sphere = packed->forests[SHAPE_SPHERE].loose_slot;
    packed->constants.loose_sphere_count = packed->forests[SHAPE_SPHERE].loose_count;
    return true;
}
