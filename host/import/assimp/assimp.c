// FBX, COLLADA and the rest, through assimp.
#include "import/assimp/reader.h"
#include "import/assimp/rig_check.h"
#include "import/common/rigging.h"

#include <stdlib.h>

static bool read_other_rig(Conversion *job, Bytes bytes, Isolation *isolation) {
    job->source = assimp_import(job->model, bytes, isolation);
    if (!job->source)
        return false;
    // Assimp 5.2 loses the hierarchy of these bones, and posing them would tear the model apart.
    if (model_has_extension(job->model, "mdl")) {
        job->source->mNumAnimations = 0;
        for (unsigned i = 0; i < job->source->mNumMeshes; i++)
            job->source->mMeshes[i]->mNumBones = 0;
    }
    return assimp_add_nodes(job) && assimp_add_animations(job, false) &&
           assimp_add_cameras(job, NULL, NULL);
}

static FormatReader *reader_for(const Model *model) {
    if (model_has_extension(model, "fbx"))
        return read_fbx_rig;
    return model_has_extension(model, "dae zae") ? read_collada_rig : read_other_rig;
}

static bool convert_file(Model *model, Rigging *rigging, Isolation *isolation) {
    Conversion job = {model, rigging, &rigging->rig};
    Bytes bytes;
    if (!file_bytes(model->path, &bytes, model->error))
        return false;
    isolation_allow(isolation, bytes.size);
    // Assimp turns COLLADA and 3DS to +Y itself.
    model->scene->up_axis = model_has_extension(model, "amf blend") ? 2 : 1;
    const bool is_read = reader_for(model)(&job, bytes, isolation);
    isolation_lift_memory_limit(isolation);
    if ((job.source && !assimp_note_textures(model, job.source)) || !is_read)
        return false;
    return model->scene->wants_only_names ||
           (assimp_add_materials(&job) && assimp_add_parts(&job) && assimp_add_lamps(&job));
}

// The pose is taken here, since it needs threads, which a forked process cannot have.
bool read_with_assimp(Model *model) {
    Rigging rigging = {rig_empty()};
    const bool ok =
        read_in_isolation(model, &rigging, convert_file) &&
        (model->scene->wants_only_names ||
         ((rigging_is_sound(&rigging, model->scene) ||
           FAIL(model->error, ERROR_INPUT, "%s: its nodes, skins or animations are damaged",
                model->path)) &&
          model_mount_strokes(model, &rigging.rig, &rigging.strokes, rigging.part_nodes.items) &&
          model_finish_rig(model, &rigging.rig)));
    rig_free(&rigging.rig);
    free(rigging.strokes.items);
    free(rigging.part_nodes.items);
    return ok;
}
