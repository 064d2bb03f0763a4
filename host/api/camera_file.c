
#include "shot/camera_file.h"
#include "api/handles.h"

#include <stdlib.h>

cltrace_status cltrace_image_write_camera(const cltrace_image *image, const cltrace_scene *scene,
                                          const char *path, cltrace_error *error) {
    if (!image || !scene || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(image_write_camera(image, scene, (Output){path}, &cause), &cause, error);
}

cltrace_status cltrace_image_print_camera(const cltrace_image *image, const cltrace_scene *scene,
                                          FILE *stream, cltrace_error *error) {
    if (!image || !scene || !stream)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(
        image_write_camera(image, scene, (Output){"the camera", .stream = stream}, &cause), &cause,
        error);
}

// The image may have another size than the file's. The view then keeps its height.
cltrace_status cltrace_settings_read_cameras(const cltrace_settings *settings, const char *path,
                                             cltrace_settings **list, size_t *count,
                                             cltrace_error *error) {
    if (!settings || !path || !list || !count)
        return api_null_argument(__func__, error);
    Error cause;
    CameraList cameras = {0};
    const bool ok = camera_file_read(path, &cameras, &cause);
    for (size_t i = 0; i < cameras.count; i++) {
        cltrace_settings own = *settings;
        settings_fill(&own, &cameras.items[i]);
        cameras.items[i] = own;
    }
    if (!ok)
        free(cameras.items);
    *list = ok ? cameras.items : NULL;
    *count = ok ? cameras.count : 0;
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_settings_read_camera(cltrace_settings *settings, const char *path,
                                            cltrace_error *error) {
    if (!settings || !path)
        return api_null_argument(__func__, error);
    cltrace_settings *list = NULL;
    size_t count = 0;
    const cltrace_status status =
        cltrace_settings_read_cameras(settings, path, &list, &count, error);
    if (count == 1)
        *settings = *list;
    free(list);
    Error cause;
    return status
               ? status
               : api_result(count == 1 ||
                                FAIL(&cause, ERROR_ARGUMENT,
                                     "%s: it lists %zu cameras; use cltrace_settings_read_cameras",
                                     path, count),
                            &cause, error);
}
