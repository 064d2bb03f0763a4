// What assimp has wrong in an FBX mesh, in one version or in all.
#include "import/assimp/fbx.h"

#include <stdlib.h>

static double material_of(const FbxGeometry *geometry, size_t polygon) {
    const FbxNumbers *materials = &geometry->materials;
    return materials->count > 0 ? materials->items[count_min(polygon, materials->count - 1)] : 0;
}

// Assimp makes a mesh for each material, in the order that polygons first use them.
static double nth_material(const FbxGeometry *geometry, double *earlier, size_t n) {
    for (size_t polygon = 0; polygon < geometry->materials.count; polygon++) {
        size_t known = 0;
        while (known < n && earlier[known] != material_of(geometry, polygon))
            known++;
        if (known == n)
            return earlier[n] = material_of(geometry, polygon);
    }
    return earlier[n] = n == 0 ? 0 : NAN;
}

// Returns whether the polygons of that material have just the mesh's corners.
static bool gather_normals(const FbxGeometry *geometry, double material, struct aiVector3D *normals,
                           size_t count) {
    size_t done = 0;
    size_t polygon = 0;
    for (size_t c = 0; c < geometry->corners.count; c++) {
        const double corner = geometry->corners.items[c];
        const double vertex = corner < 0 ? -corner - 1 : corner;
        const bool is_own = material_of(geometry, polygon) == material;
        polygon += corner < 0;
        if (!is_own)
            continue;
        if (done == count || !(vertex >= 0 && vertex < (double)geometry->normal_indices.count))
            return false;
        const double index = geometry->normal_indices.items[(size_t)vertex];
        if (!(index >= 0 && 3 * (index + 1) <= (double)geometry->normals.count))
            return false;
        const double *normal = geometry->normals.items + 3 * (size_t)index;
        normals[done++] = (struct aiVector3D){(float)normal[0], (float)normal[1], (float)normal[2]};
    }
    return done == count;
}

// Before 5.4, assimp drops normals that have an index for each vertex.
static bool mend_normals(const Model *model, const FbxGeometry *geometry, double material,
                         struct aiMesh *mesh) {
    if (geometry->normals.count == 0)
        return true;
    struct aiVector3D *normals = calloc((size_t)mesh->mNumVertices + 1, sizeof *normals);
    if (!normals)
        return FAIL_NO_MEMORY(model->error);
    if (gather_normals(geometry, material, normals, mesh->mNumVertices)) {
        mesh->mNormals = normals;
        return true;
    }
    free(normals);
    return mesh->mNormals || model_warn(model, "normals that do not fit their mesh are left out");
}

// Assimp names a bone as the file does, which two skeletons may share. Its matrix differs by
// version.
static void mend_bones(const Fbx *fbx, uint32_t node, const struct aiMesh *mesh) {
    const FbxExtras *extras = fbx->extras;
    const Transform geometric = fbx_geometric_transform(&fbx->chains[node]);
    // The bones are some of the clusters, in the same order as a rule.
    size_t c = 0;
    for (unsigned b = 0; b < mesh->mNumBones; b++) {
        struct aiBone *bone = mesh->mBones[b];
        for (size_t tried = 0; tried < extras->clusters.count; tried++) {
            const FbxCluster *cluster = &extras->clusters.items[c++ % extras->clusters.count];
            if (cluster->geometry != extras->nodes.items[node].geometry ||
                cluster->bone == FBX_NONE || !fbx->chains[cluster->bone].own ||
                !has_name(&bone->mName, extras->nodes.items[cluster->bone].name))
                continue;
            bone->mNode = fbx->chains[cluster->bone].own;
            if (cluster->has_matrix)
                bone->mOffsetMatrix = narrow_matrix(
                    transform_compose(transform_from_matrix(cluster->matrix, 1, 4), geometric));
            break;
        }
    }
}

static double stop_of(const FbxMorph *morph, size_t place) {
    return morph->stops.count == morph->shape_count
               ? morph->stops.items[place]
               : 100 * (double)(place + 1) / morph->shape_count;
}

// Each shape rises from the stop before its own, and falls to the one after.
double fbx_shape_weight(const FbxExtras *extras, const FbxShape *shape, double percent) {
    const FbxMorph *morph = &extras->morphs.items[shape->morph];
    if (morph->shape_count == 1)
        return percent / 100;
    const double own = stop_of(morph, shape->place);
    const double before = shape->place > 0 ? stop_of(morph, shape->place - 1) : 0;
    const bool falls = percent > own && shape->place + 1 < morph->shape_count;
    const double other = falls ? stop_of(morph, shape->place + 1) : before;
    const double weight = (percent - other) / (own - other);
    return isfinite(weight) ? larger(weight, 0) : 0;
}

// By version, assimp calls a target after its shape, its morph, or both.
static bool is_target_of(const struct aiString *name, const FbxMorph *morph,
                         const FbxShape *shape) {
    struct aiString both = {0};
    text_append(both.data, sizeof both.data, "%.*s.%.*s", (int)morph->name.length,
                morph->name.start, (int)shape->name.length, shape->name.start);
    return has_name(name, span_of(both.data)) || has_name(name, shape->name) ||
           has_name(name, morph->name);
}

static bool mend_targets(const Fbx *fbx, uint32_t geometry, struct aiMesh *mesh) {
    const FbxExtras *extras = fbx->extras;
    unsigned sorted = 0;
    for (size_t s = 0; s < extras->shapes.count && sorted < mesh->mNumAnimMeshes; s++) {
        const FbxShape *shape = &extras->shapes.items[s];
        const FbxMorph *morph = &extras->morphs.items[shape->morph];
        if (morph->geometry != geometry)
            continue;
        unsigned found = sorted;
        while (found < mesh->mNumAnimMeshes &&
               !is_target_of(&mesh->mAnimMeshes[found]->mName, morph, shape))
            found++;
        if (found == mesh->mNumAnimMeshes)
            break;
        struct aiAnimMesh *target = mesh->mAnimMeshes[found];
        mesh->mAnimMeshes[found] = mesh->mAnimMeshes[sorted];
        mesh->mAnimMeshes[sorted++] = target;
        target->mWeight = (float)fbx_shape_weight(extras, shape, morph->percent);
    }
    const bool are_all_known = sorted == mesh->mNumAnimMeshes;
    mesh->mNumAnimMeshes = sorted;
    return are_all_known ||
           model_warn(fbx->job->model, "morph targets whose weights cannot be found are left out");
}

bool fbx_mend_meshes(const Fbx *fbx, uint32_t node) {
    const Model *model = fbx->job->model;
    const struct aiNode *own = fbx->chains[node].own;
    const uint32_t index = fbx->extras->nodes.items[node].geometry;
    if (index == FBX_NONE)
        return true;
    const FbxGeometry *geometry = &fbx->extras->geometries.items[index];
    double *materials = calloc(own->mNumMeshes + 1, sizeof *materials);
    bool ok = materials || FAIL_NO_MEMORY(model->error);
    for (unsigned m = 0; ok && m < own->mNumMeshes; m++) {
        struct aiMesh *mesh = fbx->job->source->mMeshes[own->mMeshes[m]];
        mend_bones(fbx, node, mesh);
        ok = mend_normals(model, geometry, nth_material(geometry, materials, m), mesh) &&
             mend_targets(fbx, index, mesh);
    }
    free(materials);
    return ok;
}
