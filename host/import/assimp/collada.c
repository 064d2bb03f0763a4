// COLLADA: assimp reads it, and the file's own records put right its cameras, cones and morphs.
#include "import/assimp/collada_records.h"
#include "import/assimp/reader.h"

// What assimp calls a node with no id.
#define UNNAMED "$ColladaAutoName$"

typedef struct {
    const ColladaExtras *extras;
    size_t next_unnamed; // among the uses of cameras
} Cameras;

static const ColladaCamera *camera_at(Cameras *cameras, const char *node) {
    const ColladaExtras *extras = cameras->extras;
    const bool is_unnamed = span_starts_with(span_of(node), UNNAMED);
    size_t use = is_unnamed ? cameras->next_unnamed : 0;
    while (use < extras->camera_uses.count &&
           strcmp(extras->camera_uses.items[use].node.text, is_unnamed ? "" : node) != 0)
        use++;
    cameras->next_unnamed = is_unnamed ? use + 1 : cameras->next_unnamed;
    for (size_t i = 0; use < extras->camera_uses.count && i < extras->cameras.count; i++) {
        if (strcmp(extras->cameras.items[i].id.text, extras->camera_uses.items[use].camera.text) ==
            0)
            return &extras->cameras.items[i];
    }
    return NULL;
}

static void mend_lens(void *context, Lens *lens) {
    Cameras *cameras = context;
    const ColladaCamera *camera = camera_at(cameras, lens->name);
    if (!camera)
        return;
    lens->alias = span_of(camera->name.text[0] ? camera->name.text : camera->id.text);
    if (span_starts_with(span_of(lens->name), UNNAMED))
        lens->name = lens->alias.start;
    lens->height =
        2 * value_or(camera->ymag, camera->xmag / value_or(camera->aspect_ratio, 4.0 / 3));
    // In floats, as assimp has them, so that the view stays the same to the last bit.
    const float across = (float)camera->xfov * (float)radians(1);
    const double fov = value_or(camera->yfov, vertical_fov(across, (float)camera->aspect_ratio));
    lens->fov = is_set(lens->height) ? NAN : value_or(fov, lens->fov);
    // Other programs write planes that they do not clip by.
    if (cameras->extras->is_from_blender) {
        lens->clip[0] = camera->znear;
        lens->clip[1] = camera->zfar;
    }
}

// Assimp turns a weight of 0 into 1.
static void mend_weights(const ColladaExtras *extras, const struct aiMesh *mesh) {
    unsigned target = 0;
    for (size_t i = 0; i < extras->weights.count && target < mesh->mNumAnimMeshes; i++) {
        if (strcmp(extras->weights.items[i].geometry.text, mesh->mName.data) == 0)
            mesh->mAnimMeshes[target++]->mWeight = (float)extras->weights.items[i].weight;
    }
}

// The file's one angle is assimp's inner cone, and it makes up a far wider one round that.
static void mend_cones(const ColladaExtras *extras, const struct aiScene *source) {
    for (unsigned i = 0; i < source->mNumLights && !extras->states_outer_cones; i++)
        source->mLights[i]->mAngleOuterCone = source->mLights[i]->mAngleInnerCone;
}

static bool warn_unscanned(const Conversion *job, const Error *cause) {
    bool matters = job->source->mNumCameras > 0;
    for (unsigned i = 0; i < job->source->mNumMeshes; i++)
        matters |= job->source->mMeshes[i]->mNumAnimMeshes > 0;
    if (cause->kind == ERROR_MEMORY)
        return FAIL_NO_MEMORY(job->model->error);
    return !matters ||
           model_warn(job->model, "its cameras and morph weights may be wrong: %s",
                      model_has_extension(job->model, "zae") ? "unzip it, and render the .dae file"
                                                             : cause->message);
}

bool read_collada_rig(Conversion *job, Bytes bytes, Isolation *isolation) {
    Model *model = job->model;
    job->source = assimp_import(model, isolation);
    if (!job->source)
        return false;
    ColladaExtras extras;
    Error cause;
    bool ok = collada_scan(bytes, model->path, &extras, &cause) || warn_unscanned(job, &cause);
    // Assimp scales the root to metres.
    model->scene->unit = extras.states_unit;
    mend_cones(&extras, job->source);
    for (unsigned i = 0; i < job->source->mNumMeshes; i++)
        mend_weights(&extras, job->source->mMeshes[i]);
    job->lacks_curves = extras.has_curved_keys;
    ok = ok && assimp_add_nodes(job) && assimp_add_animations(job, !extras.has_clips) &&
         assimp_add_cameras(job, mend_lens, &(Cameras){&extras});
    collada_extras_free(&extras);
    return ok;
}
