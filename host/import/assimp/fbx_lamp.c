// An FBX light shines along its node's -Y.
#include "import/assimp/fbx.h"
#include "import/common/rigging.h"

enum { POINT, DIRECTIONAL, SPOT, AREA };

// Blender writes watts. This gives the units that its materials' emission has.
static double blender_factor(const FbxLight *light, double unit) {
    if (light->type == DIRECTIONAL)
        return 1;
    return 1 / (light->type == AREA ? M_PI : 4 * M_PI) / (unit > 0 ? unit * unit : 1);
}

bool fbx_add_lamp(const Fbx *fbx, uint32_t node) {
    const Conversion *job = fbx->job;
    const uint32_t index = fbx->extras->nodes.items[node].light;
    if (index == FBX_NONE || fbx->extras->lights.items[index].is_on == 0)
        return true;
    const FbxLight *light = &fbx->extras->lights.items[index];
    const double factor =
        fbx_is_from_blender(fbx->extras) ? blender_factor(light, job->model->scene->unit) : 1;
    Lamp lamp = {light->type == DIRECTIONAL ? LAMP_SUN
                 : light->type == SPOT      ? LAMP_SPOT
                                            : LAMP_POINT,
                 vec3_all(0),
                 vec3(0, -1, 0),
                 vec3_scale(vec3_load(light->color), factor * light->intensity / 100),
                 light->inner_angle / 2,
                 light->outer_angle / 2};
    // Exporters leave out its size. From afar it is a spot that fades to nothing at its side.
    if (light->type == AREA)
        lamp = (Lamp){LAMP_SPOT, lamp.position, lamp.direction, lamp.color, 0, 90};
    const PlacedNode *own = &job->nodes.items[assimp_place_of(job, fbx->chains[node].own)];
    return model_mount_lamp(job->model, job->rig, own->content, lamp);
}
