
#include "shot/camera_file.h"
#include "api/handles.h"

cltrace_status cltrace_image_write_camera(const cltrace_image *image, const cltrace_scene *scene,
                                          const char *path, cltrace_error *error) {
    if (!image || !scene || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(image_write_camera(image, scene, (Output){path}, &cause), &cause, error);
}

// The image may have another size than the file's. The view then keeps its height.
cltrace_status cltrace_settings_read_camera(cltrace_settings *settings, const char *path,
                                            cltrace_error *error) {
    if (!settings || !path)
        return api_null_argument(__func__, error);
    Error cause;
    cltrace_settings file;
    const bool ok = camera_file_read(path, &file, &cause);
    if (ok)
        settings_fill(settings, &file);
    return api_result(ok, &cause, error);
}
