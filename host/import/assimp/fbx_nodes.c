// FBX's nodes: which of assimp's stand for each, where they are, and whether they show.
#include "import/assimp/fbx.h"

#include <stdlib.h>

#define HELPER "_$AssimpFbx$_"

static bool is_helper(const struct aiNode *node) {
    return strstr(node->mName.data, HELPER) && node->mNumChildren > 0;
}

static bool is_geometric(const struct aiNode *node) {
    return strstr(node->mName.data, HELPER "Geometric") != NULL;
}

// It follows the node's own, and undoes the geometric transform for the children.
static bool is_inverse_geometric(const struct aiNode *node) {
    return is_geometric(node) && span_ends_with(span_of(node->mName.data), "Inverse");
}

Transform fbx_geometric_transform(const FbxChain *chain) {
    Transform transform = transform_identity();
    for (const struct aiNode *node = chain->first; node != chain->own; node = node->mChildren[0]) {
        if (is_geometric(node))
            transform = transform_compose(transform, widen_matrix(&node->mTransformation));
    }
    return transform;
}

static Transform euler_rotation(const double degrees[3], double order) {
    static const char orders[][4] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const char *axes = orders[order >= 0 && order <= 5 ? (size_t)order : 0];
    Transform rotation = transform_identity();
    for (; *axes; axes++)
        rotation =
            transform_compose(transform_rotation(*axes - 'x', degrees[*axes - 'x']), rotation);
    return rotation;
}

// Maya's joints take no scale from their parent. This undoes an even one exactly.
static Vec3 compensation(const FbxExtras *extras, const FbxNode *node) {
    enum { IGNORES_PARENT_SCALE = 2 };
    const double *scale = extras->nodes.items[node->parent].scaling;
    return node->inherit_type == IGNORES_PARENT_SCALE && isnormal(scale[0] * scale[1] * scale[2])
               ? vec3(1 / scale[0], 1 / scale[1], 1 / scale[2])
               : vec3_all(1);
}

RigNode fbx_node_pose(const FbxExtras *extras, const FbxNode *node) {
    const Transform post = euler_rotation(node->post_rotation, 0);
    const Transform turn =
        transform_compose(transform_compose(euler_rotation(node->pre_rotation, 0),
                                            euler_rotation(node->rotation, node->rotation_order)),
                          transform_inverse(&post));
    RigNode pose = rig_node(NO_NODE);
    transform_split(&turn, pose.rotation, &pose.scale);
    pose.scale = vec3_mul(vec3_load(node->scaling), compensation(extras, node));
    // Where the origin goes: it is scaled about one pivot, and then turned about the other.
    const Vec3 scaling_pivot = vec3_load(node->scaling_pivot);
    const Vec3 rotation_pivot = vec3_load(node->rotation_pivot);
    const Vec3 scaled = vec3_add(vec3_sub(scaling_pivot, vec3_mul(scaling_pivot, pose.scale)),
                                 vec3_load(node->scaling_offset));
    const Vec3 turned =
        vec3_add(rotation_pivot, transform_vector(&turn, vec3_sub(scaled, rotation_pivot)));
    pose.translation =
        vec3_add(vec3_add(turned, vec3_load(node->rotation_offset)), vec3_load(node->translation));
    return pose;
}

// The first of the chain takes over the whole transform, so that a take need only set that one.
static void collapse_chain(const FbxExtras *extras, const FbxNode *node, const FbxChain *chain) {
    const bool is_compensated = vec3_distance(compensation(extras, node), vec3_all(1)) > 1e-5;
    if (!is_compensated && (!chain->moves || chain->first == chain->own))
        return;
    for (struct aiNode *link = chain->first; link != chain->own; link = link->mChildren[0]) {
        if (!is_geometric(link))
            link->mTransformation = narrow_matrix(transform_identity());
    }
    const RigNode pose = fbx_node_pose(extras, node);
    chain->first->mTransformation = narrow_matrix(rig_node_transform(&pose));
}

// A chain that starts with the geometric transform has no link to hold the node's own.
static bool lead_chain(struct aiNode **place, FbxChain *chain, Error *error) {
    if (!is_geometric(chain->first))
        return true;
    typedef struct {
        struct aiNode node, *child;
    } Link;
    Link *link = calloc(1, sizeof *link);
    if (!link)
        return FAIL_NO_MEMORY(error);
    *link = (Link){{.mTransformation = narrow_matrix(transform_identity()),
                    .mNumChildren = 1,
                    .mChildren = &link->child},
                   chain->first};
    *place = chain->first = &link->node;
    return true;
}

// Assimp keeps the order of children, and makes up a name for one that has none.
static bool match_children(Fbx *fbx, const struct aiNode *given, uint32_t parent, int depth) {
    const FbxNode *nodes = fbx->extras->nodes.items;
    Error *error = fbx->job->model->error;
    while (given->mNumChildren == 1 && is_inverse_geometric(given->mChildren[0]))
        given = given->mChildren[0];
    uint32_t next = nodes[parent].first_child;
    bool ok = check_node_depth(fbx->job->model, depth);
    for (unsigned i = 0; ok && i < given->mNumChildren; i++) {
        struct aiNode *own = given->mChildren[i];
        while (is_helper(own))
            own = own->mChildren[0];
        uint32_t node = next;
        while (node != FBX_NONE &&
               strncmp(own->mName.data, nodes[node].name.start, nodes[node].name.length) != 0)
            node = nodes[node].next_sibling;
        if (node == FBX_NONE)
            continue;
        next = nodes[node].next_sibling;
        FbxChain *chain = &fbx->chains[node];
        chain->first = given->mChildren[i];
        chain->own = own;
        ok = lead_chain(&given->mChildren[i], chain, error) &&
             ARRAY_PUSH(&fbx->in_tree, node, error) && match_children(fbx, own, node, depth + 1);
        collapse_chain(fbx->extras, &nodes[node], chain);
    }
    return ok;
}

bool fbx_match_nodes(Fbx *fbx) {
    return match_children(fbx, fbx->job->source->mRootNode, 0, 0);
}

// Blender says that visibility is inherited, and does not mean it.
static bool hides_children(const FbxExtras *extras, const FbxNode *node) {
    bool does = !fbx_is_from_blender(extras);
    for (uint32_t child = node->first_child; child != FBX_NONE;
         child = extras->nodes.items[child].next_sibling)
        does &= extras->nodes.items[child].inherits_visibility != 0;
    return does;
}

bool fbx_hide_nodes(const Fbx *fbx) {
    Conversion *job = fbx->job;
    for (size_t i = 0; i < fbx->in_tree.count; i++) {
        const uint32_t index = fbx->in_tree.items[i];
        const FbxNode *node = &fbx->extras->nodes.items[index];
        const FbxNode *parent = &fbx->extras->nodes.items[node->parent];
        const uint32_t own = assimp_place_of(job, fbx->chains[index].own);
        const bool is_hidden = node->visibility <= 0 || node->shows == 0;
        uint32_t *content = &job->nodes.items[own].content;
        if ((is_hidden || fbx->chains[index].blinks) && !hides_children(fbx->extras, node) &&
            !rig_add_node(job->rig, rig_node(own), content, job->model->error))
            return false;
        job->rig->nodes.items[*content].is_hidden = is_hidden;
        // Of the levels of detail, the first is the finest.
        job->rig->nodes.items[own].is_hidden |=
            parent->is_lod_group && parent->first_child != index;
    }
    return true;
}
