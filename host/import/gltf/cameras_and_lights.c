// glTF's cameras and punctual lights. Both look along their node's -Z.
#include "import/gltf/reader.h"

bool gltf_camera(Gltf *gltf, const JsonPlace *node) {
    GltfItem item;
    if (!gltf_follow(gltf, node, "camera", "cameras", &item))
        return false;
    if (!item.place.value)
        return true;
    const JsonPlace perspective = place_member(&item.place, "perspective");
    const JsonPlace orthographic = place_member(&item.place, "orthographic");
    double fov = NAN;
    double half_height = NAN;
    double clip[2] = {0, 0};
    const JsonPlace *lens = orthographic.value ? &orthographic : &perspective;
    if (!field_number(&perspective, "yfov", ANY_NUMBER, &fov) ||
        !field_number(&orthographic, "ymag", ANY_NUMBER, &half_height) ||
        !field_number(lens, "znear", (Range){-DBL_MAX, DBL_MAX}, &clip[0]) ||
        !field_number(lens, "zfar", (Range){-DBL_MAX, DBL_MAX}, &clip[1]))
        return false;
    CameraSpec camera = camera_spec_unset();
    camera.from = vec3_all(0);
    camera.at = vec3(0, 0, -1);
    camera.up = vec3(0, 1, 0);
    camera.fov = fov / radians(1);
    camera.height = 2 * fabs(half_height);
    Scene *scene = gltf->model->scene;
    const size_t index = scene->cameras.count;
    const char *name = gltf_name(node->value);
    const char *own_name = gltf_name(item.place.value);
    if (!model_mount_camera(gltf->model, &gltf->rig, gltf->nodes[node->index].in_rig,
                            name ? name : own_name, camera))
        return false;
    if (scene->cameras.count == index)
        return true;
    NamedCamera *added = &scene->cameras.items[index];
    if (name && own_name && own_name[0])
        name_or_number(added->alias, sizeof added->alias, own_name, index);
    added->spec.clip[0] = clip[0] > 0 && clip[0] < MAX_COORDINATE ? clip[0] : 0;
    added->spec.clip[1] = clip[1] > added->spec.clip[0] && clip[1] < MAX_COORDINATE ? clip[1] : 0;
    return true;
}

bool gltf_lamp(Gltf *gltf, const JsonPlace *node) {
    GltfItem use;
    GltfItem all;
    gltf_extension(node, "KHR_lights_punctual", &use);
    gltf_extension(&gltf->root, "KHR_lights_punctual", &all);
    size_t index = NO_ITEM;
    if (!field_size(&use.place, "light", &index))
        return false;
    if (index == NO_ITEM)
        return true;
    const JsonPlace lights = place_member(&all.place, "lights");
    const JsonPlace light = place_element(&lights, index);
    const JsonPlace spot = place_member(&light, "spot");
    int kind = 0;
    double intensity = 1;
    Lamp lamp = {.direction = {0, 0, -1}, .color = vec3_all(1), .outer = M_PI / 4};
    if (!field_type(&light, WORDS("point", "spot", "directional"), &kind) ||
        !field_vec3(&light, "color", ANY_NUMBER, &lamp.color) ||
        !field_number(&light, "intensity", ANY_NUMBER, &intensity) ||
        !field_number(&light, "range", ANY_NUMBER, &lamp.range) ||
        !field_number(&spot, "innerConeAngle", ANY_NUMBER, &lamp.inner) ||
        !field_number(&spot, "outerConeAngle", ANY_NUMBER, &lamp.outer))
        return false;
    lamp.kind = (LampKind)kind;
    lamp.color = vec3_scale(lamp.color, intensity);
    lamp.inner /= radians(1);
    lamp.outer /= radians(1);
    return model_mount_lamp(gltf->model, &gltf->rig, gltf->nodes[node->index].in_rig, lamp);
}
