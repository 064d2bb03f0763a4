// Assimp's tree of nodes, as the rig's.
#include "import/assimp/reader.h"

uint32_t assimp_find_node(const Conversion *job, const char *name) {
    uint32_t node = NO_NODE;
    name_table_find(&job->node_by_name, span_of(name), &node);
    return node;
}

typedef struct {
    char text[24];
} Address;

static Address address_of(const struct aiNode *node) {
    Address address = {""};
    text_append(address.text, sizeof address.text, "%p", (const void *)node);
    return address;
}

uint32_t assimp_place_of(const Conversion *job, const struct aiNode *node) {
    const Address address = address_of(node);
    uint32_t place = NO_NODE;
    name_table_find(&job->node_by_address, span_of(address.text), &place);
    return place;
}

// Its meshes are the parts of one object, so they share their morph targets' weights.
static bool add_weights(const Conversion *job, const struct aiNode *given, RigNode *node) {
    node->first_weight = (uint32_t)job->rig->weights.count;
    for (unsigned m = 0; m < given->mNumMeshes; m++) {
        const struct aiMesh *mesh = job->source->mMeshes[given->mMeshes[m]];
        for (; node->weight_count < mesh->mNumAnimMeshes; node->weight_count++) {
            const struct aiAnimMesh *target = mesh->mAnimMeshes[node->weight_count];
            if (!ARRAY_PUSH(&job->rig->weights, target->mWeight, job->model->error))
                return false;
        }
    }
    return true;
}

static bool add_tree(Conversion *job, const struct aiNode *given, uint32_t parent, int depth) {
    Error *error = job->model->error;
    if (!check_node_depth(job->model, depth))
        return false;
    RigNode node = rig_node_of_matrix(parent, widen_matrix(&given->mTransformation));
    const Address address = address_of(given);
    uint32_t index = 0;
    bool ok = add_weights(job, given, &node) && rig_add_node(job->rig, node, &index, error) &&
              ARRAY_PUSH(&job->nodes, ((PlacedNode){given, index}), error) &&
              name_table_set(&job->node_by_address, span_of(address.text), index, error);
    // A name goes to the first node that has it, but for the root, whose name assimp makes up.
    const uint32_t namesake = assimp_find_node(job, given->mName.data);
    if (ok && (namesake == NO_NODE || namesake == 0))
        ok = name_table_set(&job->node_by_name, span_of(given->mName.data), index, error);
    for (unsigned i = 0; ok && i < given->mNumChildren; i++)
        ok = add_tree(job, given->mChildren[i], index, depth + 1);
    return ok;
}

bool check_node_depth(const Model *model, int depth) {
    enum { MAX_DEPTH = 1000 };
    return depth <= MAX_DEPTH ||
           FAIL(model->error, ERROR_INPUT, "%s: its nodes nest deeper than the limit of %d",
                model->path, MAX_DEPTH);
}

bool assimp_add_nodes(Conversion *job) {
    return !job->source->mRootNode || add_tree(job, job->source->mRootNode, NO_NODE, 0);
}
