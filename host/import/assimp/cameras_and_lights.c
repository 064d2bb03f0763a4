// The cameras and lights that assimp finds. Each belongs to the node of its name.
#include "import/assimp/reader.h"
#include "import/common/rigging.h"

double vertical_fov(double horizontal, double aspect) {
    return 2 * atan(tan(horizontal / 2) / (aspect > 0 ? aspect : 4.0 / 3)) / radians(1);
}

bool assimp_add_camera(Conversion *job, uint32_t node, Lens lens) {
    Scene *scene = job->model->scene;
    const size_t index = scene->cameras.count;
    const double scale = vec3_length(transform_vector(&job->rig->nodes.items[node].world, lens.up));
    CameraSpec camera = camera_spec_unset();
    camera.from = lens.position;
    camera.at = vec3_add(lens.position, lens.forward);
    camera.up = lens.up;
    camera.fov = lens.fov;
    camera.height = lens.height * scale;
    if (!model_mount_camera(job->model, job->rig, node, lens.name, camera))
        return false;
    if (scene->cameras.count == index)
        return true;
    NamedCamera *added = &scene->cameras.items[index];
    if (lens.alias.length > 0)
        text_append(added->alias, sizeof added->alias, "%.*s", SPAN_ARGS(lens.alias));
    if (lens.clip[0] >= 0 && lens.clip[1] > lens.clip[0]) {
        added->spec.clip[0] = lens.clip[0] * scale;
        added->spec.clip[1] = lens.clip[1] * scale;
    }
    return true;
}

bool assimp_add_cameras(Conversion *job, LensMender *mend, void *context) {
    bool ok = true;
    for (uint32_t node = 0; node < job->nodes.count; node++) {
        for (unsigned i = 0; ok && i < job->source->mNumCameras; i++) {
            const struct aiCamera *given = job->source->mCameras[i];
            if (strcmp(given->mName.data, job->nodes.items[node].source->mName.data) != 0)
                continue;
            Lens lens = {given->mName.data,
                         span_of(""),
                         widen(given->mPosition),
                         widen(given->mLookAt),
                         widen(given->mUp),
                         vertical_fov(given->mHorizontalFOV, given->mAspect),
                         NAN};
            if (mend)
                mend(context, &lens);
            ok = assimp_add_camera(job, node, lens);
        }
    }
    return ok;
}

static bool add_lamp(const Conversion *job, uint32_t node, const struct aiLight *given) {
    if (given->mType == aiLightSource_UNDEFINED || given->mType == aiLightSource_AMBIENT)
        return true;
    Lamp lamp = {LAMP_POINT,
                 widen(given->mPosition),
                 widen(given->mDirection),
                 vec3(given->mColorDiffuse.r, given->mColorDiffuse.g, given->mColorDiffuse.b),
                 given->mAngleInnerCone / radians(2),
                 given->mAngleOuterCone / radians(2)};
    if (given->mType == aiLightSource_SPOT || given->mType == aiLightSource_DIRECTIONAL)
        lamp.kind = given->mType == aiLightSource_SPOT ? LAMP_SPOT : LAMP_SUN;
    return model_mount_lamp(job->model, job->rig, node, lamp);
}

bool assimp_add_lamps(Conversion *job) {
    bool ok = true;
    for (const PlacedNode *node = job->nodes.items; node < job->nodes.items + job->nodes.count;
         node++) {
        for (unsigned i = 0; ok && i < job->source->mNumLights; i++)
            ok = strcmp(job->source->mLights[i]->mName.data, node->source->mName.data) != 0 ||
                 add_lamp(job, node->content, job->source->mLights[i]);
    }
    return ok;
}
