// COLLADA: assimp reads it, and the file's own records put right its cameras and cones.
#include "import/assimp/collada_records.h"
#include "import/assimp/collada_repair.h"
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

// The file's one angle is assimp's inner cone, and it makes up a far wider one round that.
static void mend_cones(const ColladaExtras *extras, const struct aiScene *source) {
    for (unsigned i = 0; i < source->mNumLights && !extras->states_outer_cones; i++)
        source->mLights[i]->mAngleOuterCone = source->mLights[i]->mAngleInnerCone;
}

static bool warn_of_gaps(const Conversion *job, const ColladaExtras *extras, const Error *cause) {
    const Model *model = job->model;
    if (cause->kind == ERROR_MEMORY)
        return FAIL_NO_MEMORY(model->error);
    if (cause->kind && job->source->mNumCameras > 0)
        return model_warn(model, "its cameras may be wrong: %s",
                          model_has_extension(model, "zae") ? "unzip it, and render the .dae file"
                                                            : cause->message);
    const bool may_morph =
        extras->has_morph_weights || (extras->morphs.count > 0 && extras->has_animations);
    return !may_morph ||
           model_warn(model, "assimp does not read COLLADA's morph targets, so the "
                             "meshes keep their base shapes; glTF and FBX carry them");
}

static bool is_utf16(Bytes bytes) {
    const Span text = {(const char *)bytes.data, bytes.size};
    return span_starts_with(text, "\xFF\xFE") || span_starts_with(text, "\xFE\xFF");
}

bool read_collada_rig(Conversion *job, Bytes bytes, Isolation *isolation) {
    Model *model = job->model;
    ColladaExtras extras;
    Error cause = {ERROR_NONE};
    // Assimp takes some XML that expat does not.
    collada_scan(bytes, model->path, &extras, &cause);
    Bytes repaired;
    if (collada_repair(bytes, &extras, &repaired, model->error))
        job->source = assimp_import(model, repaired, isolation);
    if (!job->source && model->error->kind == ERROR_INPUT && is_utf16(bytes))
        error_set(model->error, ERROR_INPUT,
                  "%s: this version of assimp does not read UTF-16; convert it with: "
                  "xmllint --encode UTF-8 IN > OUT.dae",
                  model->path);
    if (job->source)
        mend_cones(&extras, job->source);
    // Assimp scales the root to metres.
    model->scene->unit = extras.states_unit;
    job->lacks_curves = extras.has_curved_keys;
    const bool ok = job->source && warn_of_gaps(job, &extras, &cause) && assimp_add_nodes(job) &&
                    assimp_add_animations(job, !extras.has_clips) &&
                    assimp_add_cameras(job, mend_lens, &(Cameras){&extras});
    collada_extras_free(&extras);
    return ok;
}
