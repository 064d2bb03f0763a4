// Assimp's meshes, points and lines, and the nodes that they stand at.
#include "import/assimp/reader.h"

#include <stdlib.h>

// Only glTF says that they tint a texture. Elsewhere they are often masks for a game's shaders, or
// a layer that was never painted.
static bool shows_colors(const Conversion *job, const struct aiMesh *given) {
    const Scene *scene = job->model->scene;
    const uint32_t material = job->materials[given->mMaterialIndex];
    if (!given->mColors[0] ||
        (material != UINT32_MAX &&
         material_texture(scene, &scene->materials.items[material], ROLE_COLOR)))
        return false;
    bool has_color = material == UINT32_MAX;
    for (unsigned v = 0; v < given->mNumVertices && !has_color; v++)
        has_color = given->mColors[0][v].r + given->mColors[0][v].g + given->mColors[0][v].b > 0;
    return has_color;
}

static bool find_material(const Conversion *job, const struct aiMesh *given, uint32_t *material) {
    *material = job->materials[given->mMaterialIndex];
    return *material != UINT32_MAX ||
           model_default_material(job->model, shows_colors(job, given), material);
}

static bool copy_mesh(const Conversion *job, const struct aiMesh *given, Mesh *mesh) {
    *mesh = (Mesh){.indices = calloc(3 * (size_t)given->mNumFaces + 1, sizeof(uint32_t)),
                   .vertex_count = given->mNumVertices};
    if (!mesh->indices)
        return FAIL_NO_MEMORY(job->model->error);
    for (unsigned f = 0; f < given->mNumFaces; f++) {
        if (given->mFaces[f].mNumIndices == 3)
            memcpy(mesh->indices + 3 * (size_t)mesh->triangle_count++, given->mFaces[f].mIndices,
                   3 * sizeof(uint32_t));
    }
    const void *const sources[VERTEX_ATTRIBUTE_COUNT] = {
        given->mVertices,
        given->mNormals,
        NULL,
        given->mTextureCoords[0],
        given->mTextureCoords[1],
        shows_colors(job, given) ? given->mColors[0] : NULL};
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++) {
        if (sources[a] && !mesh_allocate(mesh, a, job->model->error))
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

static Vec3 linear_color(struct aiColor4D color) {
    return vec3(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b));
}

static bool add_strokes(const Conversion *job, const struct aiMesh *given, RigInstance part) {
    const Model *model = job->model;
    if (!(given->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)))
        return true;
    const Transform *world = &job->rig->nodes.items[part.node].world;
    const bool has_colors = shows_colors(job, given);
    bool ok = !assimp_is_deformed(job, given) ||
              model_warn(model, "points and lines follow their nodes, but no skin or morph target "
                                "moves them");
    for (const struct aiFace *face = given->mFaces; ok && face < given->mFaces + given->mNumFaces;
         face++) {
        if (face->mNumIndices != 1 && face->mNumIndices != 2)
            continue;
        Stroke stroke = {.material = part.instance.material, .id = part.instance.id};
        Vec3 color = vec3_all(0);
        for (unsigned end = 0; end < 2; end++) {
            const unsigned vertex = face->mIndices[end % face->mNumIndices];
            stroke.ends[end] = transform_point(world, widen(given->mVertices[vertex]));
            if (has_colors)
                color = vec3_step(color, linear_color(given->mColors[0][vertex]), 0.5);
        }
        if (has_colors)
            stroke.material = stroke_tint(model->scene, stroke.material, color);
        ok = strokes_add(&job->rigging->strokes, stroke, model->path, model->error);
    }
    return ok;
}

// `shared` has an instance for each of assimp's meshes. A deformed one is made anew for each node.
static bool add_part(Conversion *job, uint32_t node, const Instance *shared) {
    const Model *model = job->model;
    const struct aiNode *source = job->nodes.items[node].source;
    bool ok = true;
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        const struct aiMesh *given = job->source->mMeshes[source->mMeshes[i]];
        RigInstance part = {job->nodes.items[node].content, false, shared[source->mMeshes[i]]};
        part.instance.id = (uint32_t)job->rigging->part_nodes.count;
        const unsigned *materials = job->nodes.items[node].materials;
        if (materials && job->materials[materials[i]] != UINT32_MAX)
            part.instance.material = job->materials[materials[i]];
        if (assimp_is_deformed(job, given)) {
            Mesh mesh;
            RigDeformer deformer = {0};
            ok = copy_mesh(job, given, &mesh) && assimp_deformer(job, given, node, &deformer) &&
                 rig_add_mesh(job->rig, deformer, model->scene, &mesh, model->path,
                              &part.instance.mesh, model->error);
            part.is_skinned = deformer.joint_count > 0;
        }
        ok = ok && rig_add_instance(job->rig, part, model->path, model->error) &&
             add_strokes(job, given, part);
    }
    return ok;
}

// Marks the rig's nodes that no animation ever shows. A model with nothing else is shown whole.
static bool find_unseen(const Conversion *job, bool *is_unseen) {
    Rig *rig = job->rig;
    for (size_t n = 0; n < rig->nodes.count; n++)
        is_unseen[n] = rig->nodes.items[n].is_hidden;
    for (size_t i = 0; i < rig->channels.count; i++)
        is_unseen[rig->channels.items[i].node] &= rig->channels.items[i].path != RIG_VISIBILITY;
    for (size_t n = 1; n < rig->nodes.count; n++)
        is_unseen[n] |= is_unseen[rig->nodes.items[n].parent];
    bool has_unseen = false;
    for (const PlacedNode *node = job->nodes.items; node < job->nodes.items + job->nodes.count;
         node++) {
        if (node->source->mNumMeshes > 0 && !is_unseen[node->content])
            return true;
        has_unseen |= node->source->mNumMeshes > 0;
    }
    for (size_t n = 0; n < rig->nodes.count; n++)
        is_unseen[n] = rig->nodes.items[n].is_hidden = false;
    return !has_unseen || model_warn(job->model, "all its parts are hidden; they are drawn anyway");
}

bool assimp_add_parts(Conversion *job) {
    const Model *model = job->model;
    Instance *shared = calloc(job->source->mNumMeshes + 1, sizeof *shared);
    bool *is_unseen = calloc(job->rig->nodes.count + 1, sizeof *is_unseen);
    bool ok = shared && is_unseen ? find_unseen(job, is_unseen) : FAIL_NO_MEMORY(model->error);
    for (unsigned i = 0; ok && i < job->source->mNumMeshes; i++) {
        const struct aiMesh *given = job->source->mMeshes[i];
        Mesh mesh;
        shared[i].transform = transform_identity();
        ok = find_material(job, given, &shared[i].material) &&
             (assimp_is_deformed(job, given) ||
              (copy_mesh(job, given, &mesh) &&
               scene_add_mesh(model->scene, &mesh, model->path, &shared[i].mesh, model->error)));
    }
    // A hidden part still takes an id, so that hiding it renumbers no others.
    for (uint32_t n = 0; ok && n < job->nodes.count; n++) {
        const PlacedNode *node = &job->nodes.items[n];
        ok = node->source->mNumMeshes == 0 ||
             (ARRAY_PUSH(&job->rigging->part_nodes, node->content, model->error) &&
              (is_unseen[node->content] ||
               (scene_name_object(model->scene, (uint32_t)job->rigging->part_nodes.count,
                                  node->source->mName.data, model->error) &&
                add_part(job, n, shared))));
    }
    free(shared);
    free(is_unseen);
    return ok;
}
