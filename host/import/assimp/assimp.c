// FBX, 3MF, COLLADA and the rest, through assimp. A part is a node that has meshes.
#include "import/assimp/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Model *model;
    const struct aiScene *source;
    uint32_t *materials;
    Instance *meshes; // all but their transforms and ids
    uint32_t part_count;
} Conversion;

static bool copy_vertices(const Model *model, const struct aiMesh *given, Mesh *mesh) {
    const void *const sources[VERTEX_ATTRIBUTE_COUNT] = {
        given->mVertices,         given->mNormals,          NULL,
        given->mTextureCoords[0], given->mTextureCoords[1], given->mColors[0]};
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++) {
        if (sources[a] && !mesh_allocate(mesh, a, model->error))
            return false;
        for (size_t v = 0; sources[a] && v < mesh->vertex_count; v++) {
            float *values = mesh->attributes[a] + v * attribute_size(a);
            memcpy(values, (const float *)sources[a] + v * (a == VERTEX_COLOR ? 4 : 3),
                   attribute_size(a) * sizeof(float));
            if (a == VERTEX_UV || a == VERTEX_SECOND_UV)
                values[1] = 1 - values[1];
            for (int i = 0; a == VERTEX_COLOR && i < 3; i++)
                values[i] = srgb_to_linear(values[i]);
        }
    }
    return true;
}

static bool convert_mesh(const Conversion *job, const struct aiMesh *given, Instance *instance) {
    Model *model = job->model;
    Mesh mesh = {.indices = calloc(3 * (size_t)given->mNumFaces + 1, sizeof(uint32_t)),
                 .vertex_count = given->mNumVertices};
    if (!mesh.indices)
        return FAIL_NO_MEMORY(model->error);
    for (unsigned f = 0; f < given->mNumFaces; f++) {
        if (given->mFaces[f].mNumIndices == 3)
            memcpy(mesh.indices + 3 * (size_t)mesh.triangle_count++, given->mFaces[f].mIndices,
                   3 * sizeof(uint32_t));
    }
    instance->material = job->materials[given->mMaterialIndex];
    const bool ok =
        copy_vertices(model, given, &mesh) &&
        (instance->material != UINT32_MAX ||
         model_default_material(model, given->mColors[0] != NULL, &instance->material)) &&
        scene_add_mesh(model->scene, &mesh, model->path, &instance->mesh, model->error);
    mesh_free(&mesh);
    return ok;
}

static bool place_node(Conversion *job, const struct aiNode *node, Transform parent, int depth) {
    enum { MAX_DEPTH = 1000 };
    Model *model = job->model;
    if (depth > MAX_DEPTH)
        return FAIL(model->error, ERROR_INPUT, "%s: its nodes nest deeper than the limit of %d",
                    model->path, MAX_DEPTH);
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const Transform local = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    const Transform world = transform_compose(parent, local);
    job->part_count += node->mNumMeshes > 0;
    bool ok = node->mNumMeshes == 0 ||
              scene_name_object(model->scene, job->part_count, node->mName.data, model->error);
    for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
        Instance instance = job->meshes[node->mMeshes[i]];
        instance.transform = world;
        instance.id = job->part_count;
        ok = scene_add_instance(model->scene, instance, model->path, model->error);
    }
    ok = ok && assimp_stage(model, job->source, node, &world);
    for (unsigned i = 0; ok && i < node->mNumChildren; i++)
        ok = place_node(job, node->mChildren[i], world, depth + 1);
    return ok;
}

// FBX says which axis is up. Assimp turns COLLADA and 3DS to +Y itself.
static int up_axis(const Model *model, const struct aiScene *source) {
    const struct aiMetadata *data = source->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, "UpAxis") == 0 && data->mValues[i].mType == AI_INT32)
            return (int)(*(const uint32_t *)data->mValues[i].mData % 3);
    }
    return model_has_extension(model, "3mf amf blend") ? 2 : 1;
}

// It runs in a process that ends straight after, so assimp's own scene is not released.
static bool convert_file(Model *model, Isolation *isolation) {
    const struct aiScene *source = assimp_import(model, isolation);
    if (!source)
        return false;
    isolation_lift_memory_limit(isolation);
    if (!assimp_note_textures(model, source))
        return false;
    if (model->scene->wants_only_names)
        return true;
    model->scene->up_axis = up_axis(model, source);
    Conversion job = {model, source, calloc(source->mNumMaterials + 1, sizeof(uint32_t)),
                      calloc(source->mNumMeshes + 1, sizeof(Instance))};
    bool ok = (job.materials && job.meshes) || FAIL_NO_MEMORY(model->error);
    for (unsigned i = 0; ok && i < source->mNumMaterials; i++)
        ok = assimp_material(model, source, source->mMaterials[i], &job.materials[i]);
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++)
        ok = convert_mesh(&job, source->mMeshes[i], &job.meshes[i]);
    ok = ok && (!source->mRootNode || place_node(&job, source->mRootNode, transform_identity(), 0));
    free(job.materials);
    free(job.meshes);
    return ok;
}

bool read_with_assimp(Model *model) {
    return read_in_isolation(model, convert_file);
}
