#include "shot/camera_file.h"

#include "base/json_output.h"
#include "base/text.h"

static json_t *matrix_row(const Transform *t, int axis) {
    return json_pack("[ffff]", vec3_axis(t->x, axis) + 0.0, vec3_axis(t->y, axis) + 0.0,
                     vec3_axis(t->z, axis) + 0.0, vec3_axis(t->shift, axis) + 0.0);
}

json_t *matrix_json(const Transform *t) {
    return json_pack("[ooo[ffff]]", matrix_row(t, 0), matrix_row(t, 1), matrix_row(t, 2), 0.0, 0.0,
                     0.0, 1.0);
}

static json_t *names_json(const Scene *scene) {
    json_t *names = json_object();
    for (size_t i = 0; i < scene->names.count; i++) {
        char key[16] = "";
        text_append(key, sizeof key, "%u", scene->names.items[i].id);
        json_add_member(&names, key, json_of_name(scene->names.items[i].name));
    }
    return names;
}

Calibration shot_calibration(const Shot *shot) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    const Window window = shot_window(shot);
    const double focal =
        shot->settings.height / value_or(camera->height, 2 * tan(radians(camera->fov) / 2));
    return (Calibration){
        {axes.right, vec3_scale(axes.up, -1), axes.forward, camera->from},
        window.width,
        window.height,
        {focal / shot->settings.pixel_aspect, focal},
        {shot_middle(shot, 0) - window.x - 0.5, shot_middle(shot, 1) - window.y - 0.5}};
}

static json_t *camera_json(const Shot *shot, const Scene *scene) {
    const CameraSpec *camera = &shot->camera;
    const Calibration own = shot_calibration(shot);
    const Transform view = transform_inverse(&own.pose);
    json_t *file = json_pack(
        "{s:i, s:s, s:i, s:i, s:[[fff][fff][fff]], s:o, s:o, s:f, s:f, s:o}", "version",
        CAMERA_FILE_VERSION, "projection", is_set(camera->height) ? "orthographic" : "perspective",
        "width", (int)own.width, "height", (int)own.height, "K", own.focal[0], 0.0, own.center[0],
        0.0, own.focal[1], own.center[1], 0.0, 0.0, 1.0, "world_to_camera", matrix_json(&view),
        "camera_to_world", matrix_json(&own.pose), "aperture", camera->aperture, "focus",
        camera->focus, "ids", names_json(scene));
    if (camera->clip[0] > 0 || camera->clip[1] > 0)
        json_add_member(
            &file, "clip",
            json_pack("[ff]", value_or(camera->clip[0], 0), value_or(camera->clip[1], 0)));
    if (shot->depth_scale > 0)
        json_add_member(&file, "depth_scale", json_real(shot->depth_scale));
    return file;
}

bool camera_file_write(const Shot *shot, const Scene *scene, Output output, Error *error) {
    return json_write_file(camera_json(shot, scene), EXACT_DIGITS, output, error);
}
