// An FBX camera looks along its node's +X, and has +Y up.
#include "import/assimp/fbx.h"

enum { BOTH_ANGLES, HORIZONTAL_ANGLE, VERTICAL_ANGLE, FOCAL_LENGTH };
enum { FITS_WIDTH = 2, FILLS_GATE };

static double field_of_view(const FbxCamera *camera, double aspect) {
    const double inches = camera->focal_length / 25.4;
    if (camera->aperture_mode == FOCAL_LENGTH && inches > 0 && camera->film_height > 0) {
        const double fitted = aspect > 0 ? camera->film_width / aspect : camera->film_height;
        const double height = camera->gate_fit == FITS_WIDTH ? fitted
                              : camera->gate_fit == FILLS_GATE
                                  ? smaller(fitted, camera->film_height)
                                  : camera->film_height;
        return vertical_fov(2 * atan(height / 2 / inches), 1);
    }
    if (camera->aperture_mode == BOTH_ANGLES && camera->fov_y > 0)
        return camera->fov_y;
    return camera->aperture_mode == VERTICAL_ANGLE ? camera->fov : NAN;
}

static void set_view(const FbxExtras *extras, const FbxCamera *camera, double scale, Lens *lens) {
    // What an OrthoZoom of 1 spans in Autodesk's programs.
    const double ortho_width = 30;
    const bool is_blender = fbx_is_from_blender(extras);
    // In floats, as assimp has them, so that the view stays the same to the last bit.
    const float given = (float)camera->aspect_width / (float)camera->aspect_height;
    const float across = (float)value_or(camera->fov, 25.115) * (float)radians(1);
    // Blender's angle and zoom are those of the picture's longer side.
    const double aspect = is_blender ? larger(given, 1) : given;
    if (camera->projection == 1)
        lens->height = value_or(camera->ortho_zoom, 1) * (is_blender ? 1 : ortho_width / scale) /
                       (aspect > 1 ? aspect : 1);
    else
        lens->fov = value_or(is_blender ? NAN : field_of_view(camera, aspect),
                             vertical_fov(across, aspect));
    // Other programs write planes that they do not clip by.
    if (is_blender) {
        lens->clip[0] = camera->near / scale;
        lens->clip[1] = camera->far / scale;
    }
}

static void aim(const Conversion *job, const Transform *world, uint32_t target, Lens *lens) {
    const Transform to_node = transform_inverse(world);
    const Vec3 forward =
        vec3_unit(transform_point(&to_node, job->rig->nodes.items[target].world.shift));
    // Most exporters have turned the node already, and it then holds the camera's roll too.
    if (!(forward.x < 0.9999))
        return;
    lens->forward = forward;
    lens->up = vec3_unit(transform_vector(&to_node, axis_vector(job->model->scene->up_axis)));
}

bool fbx_add_camera(const Fbx *fbx, uint32_t node) {
    const FbxNode *given = &fbx->extras->nodes.items[node];
    if (given->camera == FBX_NONE)
        return true;
    const FbxCamera *camera = &fbx->extras->cameras.items[given->camera];
    const char *name = fbx->chains[node].own->mName.data;
    const uint32_t own = assimp_place_of(fbx->job, fbx->chains[node].own);
    const Transform *world = &fbx->job->rig->nodes.items[own].world;
    const struct aiNode *target =
        given->looks_at == FBX_NONE ? NULL : fbx->chains[given->looks_at].own;
    Lens lens = {name, camera->name, vec3_all(0), axis_vector(0), axis_vector(1), NAN, NAN};
    if (target)
        aim(fbx->job, world, assimp_place_of(fbx->job, target), &lens);
    set_view(fbx->extras, camera, vec3_length(world->y), &lens);
    return assimp_add_camera(fbx->job, own, lens);
}
