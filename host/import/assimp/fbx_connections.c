// Follows the connections between an FBX file's objects.
#include "import/assimp/fbx_objects.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    FbxObject *child, *parent;
    Span property; // of the parent; or empty
} Connection;

static int compare_ids(const void *a, const void *b) {
    const int64_t left = ((const FbxObject *)a)->id;
    const int64_t right = ((const FbxObject *)b)->id;
    return (left > right) - (left < right);
}

static FbxObject *next_object(FbxScan *scan, FbxRecord *record) {
    const FbxObject key = {fbx_id(&scan->file, record)};
    return bsearch(&key, scan->objects.items, scan->objects.count, sizeof key, compare_ids);
}

static bool joins(const Connection *link, FbxKind child, FbxKind parent) {
    return link->child->kind == child && link->parent->kind == parent;
}

// A node keeps its first parent.
static void adopt(FbxNode *nodes, uint32_t parent, uint32_t child) {
    if (child == 0 || nodes[child].parent != FBX_NONE)
        return;
    nodes[child].parent = parent;
    if (nodes[parent].first_child == FBX_NONE)
        nodes[parent].first_child = child;
    else
        nodes[nodes[parent].last_child].next_sibling = child;
    nodes[parent].last_child = child;
}

// Deformers and layers only group other objects, which then belong to what the group belongs to.
static void connect_group(FbxScan *scan, const Connection *link) {
    (void)scan;
    if (joins(link, FBX_DEFORMER, FBX_GEOMETRY) || joins(link, FBX_LAYER, FBX_TAKE))
        link->child->index = link->parent->index;
}

static void connect_to_node(FbxScan *scan, const Connection *link) {
    FbxExtras *extras = scan->extras;
    const uint32_t child = link->child->index;
    FbxNode *node = &extras->nodes.items[link->parent->index];
    if (link->child->kind == FBX_NODE && link->property.length == 0)
        adopt(extras->nodes.items, link->parent->index, child);
    if (link->child->kind == FBX_NODE && span_is(link->property, "LookAtProperty"))
        node->looks_at = child;
    if (link->child->kind == FBX_GEOMETRY && node->geometry == FBX_NONE)
        node->geometry = child;
    if (link->child->kind == FBX_CAMERA)
        node->camera = child;
    if (link->child->kind == FBX_LIGHT)
        node->light = child;
    if (link->child->kind == FBX_MATERIAL)
        (void)FBX_PUSH(&scan->file, &node->materials, link->child->name);
}

static void connect_track(FbxScan *scan, const Connection *link) {
    FbxTrack *track = &scan->extras->tracks.items[link->child->index];
    const FbxKind kind = link->parent->kind;
    track->drives_look |= kind == FBX_CAMERA || kind == FBX_LIGHT || kind == FBX_MATERIAL;
    if (kind == FBX_LAYER) {
        track->take = link->parent->index;
    } else if (kind == FBX_NODE || kind == FBX_MORPH) {
        *(kind == FBX_NODE ? &track->node : &track->morph) = link->parent->index;
        track->property = link->property;
    }
}

static void connect_member(FbxScan *scan, const Connection *link) {
    FbxExtras *extras = scan->extras;
    const uint32_t child = link->child->index;
    const uint32_t parent = link->parent->index;
    if (link->child->kind == FBX_TRACK)
        connect_track(scan, link);
    if (link->parent->kind == FBX_NODE)
        connect_to_node(scan, link);
    if (joins(link, FBX_NODE, FBX_CLUSTER))
        extras->clusters.items[parent].bone = child;
    if (joins(link, FBX_CLUSTER, FBX_DEFORMER))
        extras->clusters.items[child].geometry = parent;
    if (joins(link, FBX_MORPH, FBX_DEFORMER))
        extras->morphs.items[child].geometry = parent;
    if (joins(link, FBX_SHAPE, FBX_MORPH)) {
        const FbxShape shape = {link->child->name, parent,
                                extras->morphs.items[parent].shape_count++};
        (void)FBX_PUSH(&scan->file, &extras->shapes, shape);
    }
    if (joins(link, FBX_CURVE, FBX_TRACK) && extras->curves.items[child].count > 0) {
        const int axis = span_is(link->property, "d|Z") ? 2 : span_is(link->property, "d|Y");
        extras->tracks.items[parent].curves[axis] = child;
    }
}

static void follow(FbxScan *scan, FbxRecord list, void (*connect)(FbxScan *, const Connection *)) {
    for (FbxRecord record; fbx_next(&scan->file, &list, &record);) {
        Connection link;
        fbx_text(&scan->file, &record);
        link.child = next_object(scan, &record);
        link.parent = next_object(scan, &record);
        link.property = fbx_text(&scan->file, &record);
        if (link.child && link.parent)
            connect(scan, &link);
    }
}

bool fbx_scan(Bytes bytes, const char *path, FbxExtras *extras, Error *error) {
    *extras =
        (FbxExtras){.creator = span_of(""), .up_axis = NAN, .up_sign = NAN, .centimetres = NAN};
    FbxScan scan = {.extras = extras};
    const FbxRecord top = fbx_open(&scan.file, bytes, path, error);
    fbx_read_objects(&scan, top);
    if (!scan.file.has_failed) {
        qsort(scan.objects.items, scan.objects.count, sizeof(FbxObject), compare_ids);
        const FbxRecord connections = fbx_child(&scan.file, top, "Connections");
        follow(&scan, connections, connect_group);
        follow(&scan, connections, connect_member);
    }
    free(scan.objects.items);
    return !scan.file.has_failed;
}

void fbx_extras_free(FbxExtras *extras) {
    for (size_t i = 0; i < extras->nodes.count; i++)
        free(extras->nodes.items[i].materials.items);
    for (size_t i = 0; i < extras->geometries.count; i++) {
        const FbxGeometry *geometry = &extras->geometries.items[i];
        free(geometry->corners.items);
        free(geometry->normals.items);
        free(geometry->normal_indices.items);
        free(geometry->materials.items);
    }
    for (size_t i = 0; i < extras->morphs.count; i++)
        free(extras->morphs.items[i].stops.items);
    for (size_t i = 0; i < extras->curves.count; i++)
        free(extras->curves.items[i].items);
    void *const lists[] = {extras->nodes.items,
                           extras->cameras.items,
                           extras->lights.items,
                           extras->geometries.items,
                           extras->clusters.items,
                           extras->morphs.items,
                           extras->shapes.items,
                           extras->takes.items,
                           extras->tracks.items,
                           extras->curves.items,
                           extras->clamped_textures[0].items,
                           extras->clamped_textures[1].items};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]);
    *extras = (FbxExtras){0};
}
