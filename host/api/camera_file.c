#include "import/json/camera_file.h"

#include "api/handles.h"
#include "shot/camera_json.h"

#include <string.h>

bool api_write_camera(const cltrace_image *image, const cltrace_scene *scene, Output output,
                      Error *error) {
    return image->has_shot ? camera_file_write(&image->shot, &scene->scene, output, error)
                           : FAIL(error, ERROR_ARGUMENT, "an image that was read has no camera");
}

cltrace_status cltrace_image_write_camera(const cltrace_image *image, const cltrace_scene *scene,
                                          const char *path, cltrace_error *error) {
    if (!image || !scene || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(api_write_camera(image, scene, (Output){path}, &cause), &cause, error);
}

static void set_unless_given(double field[3], Vec3 value) {
    if (!is_set(field[0]))
        memcpy(field, (double[]){value.x, value.y, value.z}, 3 * sizeof *field);
}

// The image may have another size than the file's. The view then keeps its height.
cltrace_status cltrace_settings_read_camera(cltrace_settings *settings, const char *path,
                                            cltrace_error *error) {
    if (!settings || !path)
        return api_null_argument(__func__, error);
    Error cause;
    ShotRequest file;
    if (!camera_file_read(path, &file, &cause))
        return api_result(false, &cause, error);
    set_unless_given(settings->from, file.camera.from);
    set_unless_given(settings->at, file.camera.at);
    set_unless_given(settings->up, file.camera.up);
    settings->fov = value_or(settings->fov, file.camera.fov);
    settings->view_height = value_or(settings->view_height, file.camera.height);
    settings->aperture = value_or(settings->aperture, file.camera.aperture);
    settings->focus = value_or(settings->focus, file.camera.focus);
    settings->pixel_aspect = file.pixel_aspect;
    settings->shift[0] = file.shift[0];
    settings->shift[1] = file.shift[1];
    if (settings->width == 0 && settings->height == 0) {
        settings->width = file.image.width;
        settings->height = file.image.height;
    }
    return api_result(true, &cause, error);
}
