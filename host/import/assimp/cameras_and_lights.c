// The cameras and lights that assimp finds. Each belongs to the node of its name.
#include "import/assimp/reader.h"

#include <string.h>

static Vec3 widen(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static bool add_camera(Model *model, const struct aiCamera *given, const Transform *world) {
    // For FBX, assimp repeats the node's own place in the camera's fields. It looks along +X.
    const bool is_fbx = model_has_extension(model, "fbx");
    CameraSpec camera = camera_spec_unset();
    camera.from = is_fbx ? world->shift : transform_point(world, widen(given->mPosition));
    camera.at = vec3_add(camera.from, vec3_unit(transform_vector(
                                          world, is_fbx ? vec3(1, 0, 0) : widen(given->mLookAt))));
    camera.up = transform_vector(world, is_fbx ? vec3(0, 1, 0) : widen(given->mUp));
    const double half_width = tan(given->mHorizontalFOV / 2.0);
    camera.fov =
        2 * atan(half_width / (given->mAspect > 0 ? given->mAspect : 4.0 / 3)) / radians(1);
    return model_add_camera(model, given->mName.data, camera);
}

static bool add_lamp(Model *model, const struct aiLight *given, const Transform *world) {
    if (given->mType == aiLightSource_UNDEFINED || given->mType == aiLightSource_AMBIENT)
        return true;
    Lamp lamp = {LAMP_POINT,
                 transform_point(world, widen(given->mPosition)),
                 transform_vector(world, widen(given->mDirection)),
                 vec3(given->mColorDiffuse.r, given->mColorDiffuse.g, given->mColorDiffuse.b),
                 given->mAngleInnerCone / radians(2),
                 given->mAngleOuterCone / radians(2)};
    if (given->mType == aiLightSource_SPOT || given->mType == aiLightSource_DIRECTIONAL)
        lamp.kind = given->mType == aiLightSource_SPOT ? LAMP_SPOT : LAMP_SUN;
    return model_add_lamp(model, lamp);
}

bool assimp_stage(Model *model, const struct aiScene *source, const struct aiNode *node,
                  const Transform *world) {
    bool ok = true;
    for (unsigned i = 0; ok && i < source->mNumCameras; i++)
        ok = strcmp(source->mCameras[i]->mName.data, node->mName.data) != 0 ||
             add_camera(model, source->mCameras[i], world);
    for (unsigned i = 0; ok && i < source->mNumLights; i++)
        ok = strcmp(source->mLights[i]->mName.data, node->mName.data) != 0 ||
             add_lamp(model, source->mLights[i], world);
    return ok;
}
