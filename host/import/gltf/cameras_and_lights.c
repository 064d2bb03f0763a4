// glTF's cameras and punctual lights. Both look along their node's -Z.
#include "import/gltf/reader.h"

static const char *name_of(const JsonPlace *place) {
    return json_string_value(json_object_get(place->value, "name"));
}

bool gltf_camera(Gltf *gltf, const JsonPlace *node, const Transform *world) {
    GltfItem item;
    if (!gltf_follow(gltf, node, "camera", "cameras", &item))
        return false;
    if (!item.place.value)
        return true;
    const JsonPlace perspective = place_member(&item.place, "perspective");
    const JsonPlace orthographic = place_member(&item.place, "orthographic");
    double fov = NAN;
    double half_height = NAN;
    if (!field_number(&perspective, "yfov", ANY_NUMBER, &fov) ||
        !field_number(&orthographic, "ymag", ANY_NUMBER, &half_height))
        return false;
    CameraSpec camera = camera_spec_unset();
    camera.from = world->shift;
    camera.at = vec3_sub(world->shift, vec3_unit(world->z));
    camera.up = world->y;
    camera.fov = fov / radians(1);
    camera.height = 2 * fabs(half_height);
    return model_add_camera(gltf->model, name_of(node) ? name_of(node) : name_of(&item.place),
                            camera);
}

bool gltf_lamp(Gltf *gltf, const JsonPlace *node, const Transform *world) {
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
    Lamp lamp = {.position = world->shift, .color = vec3_all(1), .outer = M_PI / 4};
    if (!field_type(&light, WORDS("point", "spot", "directional"), &kind) ||
        !field_vec3(&light, "color", ANY_NUMBER, &lamp.color) ||
        !field_number(&light, "intensity", ANY_NUMBER, &intensity) ||
        !field_number(&light, "range", ANY_NUMBER, &lamp.range) ||
        !field_number(&spot, "innerConeAngle", ANY_NUMBER, &lamp.inner) ||
        !field_number(&spot, "outerConeAngle", ANY_NUMBER, &lamp.outer))
        return false;
    lamp.kind = (LampKind)kind;
    lamp.direction = vec3_scale(world->z, -1);
    lamp.color = vec3_scale(lamp.color, intensity);
    lamp.inner /= radians(1);
    lamp.outer /= radians(1);
    return model_add_lamp(gltf->model, lamp);
}
