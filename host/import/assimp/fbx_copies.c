// In FBX the materials belong to the node, so copies of one mesh may differ in them.
#include "import/assimp/fbx.h"

#include <assimp/material.h>
#include <stdlib.h>

static bool differ_in_materials(const FbxNode *a, const FbxNode *b) {
    bool differ = false;
    for (size_t i = 0; i < count_min(a->materials.count, b->materials.count); i++)
        differ |= !are_same_names(a->materials.items[i], b->materials.items[i]);
    return differ;
}

static bool is_called(const struct aiScene *source, unsigned material, Span name) {
    struct aiString own = {0};
    aiGetMaterialString(source->mMaterials[material], AI_MATKEY_NAME, &own);
    return has_name(&own, name);
}

// The copy's material in the slot where the first has this one. Assimp has it only if some mesh
// does.
static bool repaint(const struct aiScene *source, const FbxNode *first, const FbxNode *copy,
                    unsigned *material) {
    size_t slot = 0;
    while (slot < first->materials.count &&
           !is_called(source, *material, first->materials.items[slot]))
        slot++;
    if (slot >= count_min(first->materials.count, copy->materials.count))
        return true;
    for (unsigned other = 0; other < source->mNumMaterials; other++) {
        if (is_called(source, other, copy->materials.items[slot])) {
            *material = other;
            return true;
        }
    }
    return false;
}

static bool paint_copy(const Conversion *job, const struct aiNode *own, const FbxNode *first,
                       const FbxNode *copy) {
    unsigned *materials = calloc(own->mNumMeshes + 1, sizeof *materials);
    if (!materials)
        return FAIL_NO_MEMORY(job->model->error);
    bool are_found = true;
    for (unsigned m = 0; m < own->mNumMeshes; m++) {
        materials[m] = job->source->mMeshes[own->mMeshes[m]]->mMaterialIndex;
        are_found &= repaint(job->source, first, copy, &materials[m]);
    }
    job->nodes.items[assimp_place_of(job, own)].materials = materials;
    return are_found || model_warn(job->model, "assimp drops a material that only a copy of a mesh "
                                               "has, so the copy is painted like the first");
}

bool fbx_paint_copies(const Fbx *fbx) {
    const Conversion *job = fbx->job;
    const FbxNode **firsts = calloc(job->source->mNumMeshes + 1, sizeof(FbxNode *));
    bool ok = firsts || FAIL_NO_MEMORY(job->model->error);
    for (size_t i = 0; ok && i < fbx->in_tree.count; i++) {
        const FbxNode *node = &fbx->extras->nodes.items[fbx->in_tree.items[i]];
        const struct aiNode *own = fbx->chains[fbx->in_tree.items[i]].own;
        if (own->mNumMeshes == 0)
            continue;
        const FbxNode **first = &firsts[own->mMeshes[0]];
        *first = *first ? *first : node;
        ok = !differ_in_materials(*first, node) || paint_copy(job, own, *first, node);
    }
    free(firsts);
    return ok;
}
