#include "api/handles.h"

#include "base/clock.h"
#include "import/import.h"
#include "scene/environment_map.h"

#include <stdlib.h>

cltrace_load_options cltrace_default_load_options(void) {
    return (cltrace_load_options){.radius = NAN, .color = {NAN, NAN, NAN}};
}

// A NULL path is the demo.
static bool load(const char *path, const cltrace_load_options *given, cltrace_scene **result,
                 Error *error) {
    *result = NULL;
    const ImportOptions options = {given->frame,
                                   given->radius,
                                   given->count_frames,
                                   vec3(given->color[0], given->color[1], given->color[2]),
                                   given->ignore_file_lights,
                                   given->asset_root};
    for (int i = 0; i < 3; i++) {
        if (is_set(given->color[i]) != is_set(given->color[0]) || given->color[i] < 0 ||
            given->color[i] > 1)
            return FAIL(error, ERROR_ARGUMENT, "the colour needs three numbers from 0 to 1");
    }
    if (options.radius < MIN_RADIUS || options.radius > MAX_COORDINATE)
        return FAIL(error, ERROR_ARGUMENT, "the radius is %g; give one above 0", options.radius);
    cltrace_scene *handle = malloc(sizeof *handle);
    if (!handle)
        return FAIL_NO_MEMORY(error);
    const double start = clock_seconds();
    handle->scene = scene_empty();
    if (path ? !import_file(path, &options, &handle->scene, error)
             : !import_demo(&handle->scene, error)) {
        cltrace_scene_free(handle);
        return false;
    }
    handle->load_seconds = clock_seconds() - start;
    *result = handle;
    return true;
}

cltrace_status cltrace_scene_load(const char *path, const cltrace_load_options *options,
                                  cltrace_scene **scene, cltrace_error *error) {
    if (!path || !scene)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(load(path, options ? options : &defaults, scene, &cause), &cause, error);
}

cltrace_status cltrace_scene_demo(cltrace_scene **scene, cltrace_error *error) {
    if (!scene)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(load(NULL, &defaults, scene, &cause), &cause, error);
}

cltrace_status cltrace_scene_load_environment(cltrace_scene *scene, const char *path,
                                              cltrace_error *error) {
    if (!scene || !path)
        return api_null_argument(__func__, error);
    const double start = clock_seconds();
    Error cause;
    const bool ok = environment_load(path, &scene->scene.environment, &cause);
    scene->load_seconds += clock_seconds() - start;
    return api_result(ok, &cause, error);
}

void cltrace_scene_free(cltrace_scene *scene) {
    if (scene)
        scene_free(&scene->scene);
    free(scene);
}

const char *cltrace_scene_warning(const cltrace_scene *scene, size_t index) {
    return scene && index < scene->scene.warnings.count ? scene->scene.warnings.items[index] : NULL;
}
