#include "api/handles.h"

#include "base/clock.h"
#include "edit/edit.h"
#include "import/import.h"
#include "shot/subject.h"

#include <stdlib.h>

// From the sequence if there is one, else from the path, and with neither the demo.
static bool load(Sequence *sequence, const char *path, const cltrace_load_options *given,
                 cltrace_scene **result, Error *error) {
    *result = NULL;
    if (!load_options_check(given, error))
        return false;
    cltrace_scene *handle = malloc(sizeof *handle);
    if (!handle)
        return FAIL_NO_MEMORY(error);
    const double start = clock_seconds();
    *handle = scene_empty();
    bool ok = false;
    if (sequence)
        ok = sequence_next(sequence, handle, error);
    else
        ok = path ? import_file(path, given, handle, error) : import_demo(handle, error);
    ok = ok && edit_begin(handle, error);
    handle->load_seconds += clock_seconds() - start;
    if (ok)
        *result = handle;
    else
        cltrace_scene_free(handle);
    return ok;
}

cltrace_status cltrace_scene_load(const char *path, const cltrace_load_options *options,
                                  cltrace_scene **scene, cltrace_error *error) {
    if (!path || !scene)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(load(NULL, path, options ? options : &defaults, scene, &cause), &cause,
                      error);
}

cltrace_status cltrace_scene_demo(cltrace_scene **scene, cltrace_error *error) {
    if (!scene)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(load(NULL, NULL, &defaults, scene, &cause), &cause, error);
}

cltrace_status cltrace_scene_create(cltrace_scene **scene, cltrace_error *error) {
    if (!scene)
        return api_null_argument(__func__, error);
    Error cause;
    *scene = malloc(sizeof **scene);
    if (*scene) {
        **scene = scene_empty();
        (*scene)->studio_yields = true;
    }
    const bool ok = *scene ? scene_add_material(*scene, material_default(MATERIAL_DIFFUSE),
                                                &(uint32_t){0}, &cause)
                           : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_scene_free(*scene);
        *scene = NULL;
    }
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_resolve(const cltrace_scene *scene, cltrace_settings *settings,
                                     cltrace_error *error) {
    if (!scene || !settings)
        return api_null_argument(__func__, error);
    Shot shot;
    Error cause;
    const bool ok = shot_resolve(scene, settings, &shot, &cause);
    if (ok)
        *settings = shot_settings(&shot);
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_load_environment(cltrace_scene *scene, const char *path,
                                              cltrace_error *error) {
    if (!scene || !path)
        return api_null_argument(__func__, error);
    const double start = clock_seconds();
    Error cause;
    const bool ok = edit_load_map(scene, path, &cause);
    scene->load_seconds += clock_seconds() - start;
    return api_result(ok, &cause, error);
}

cltrace_status cltrace_scene_share_environment(cltrace_scene *scene, const cltrace_scene *other,
                                               cltrace_error *error) {
    if (!scene || !other)
        return api_null_argument(__func__, error);
    return api_result(edit_share_sky(scene, other), &(Error){0}, error);
}

cltrace_status cltrace_scene_set_time(cltrace_scene *scene, double seconds, cltrace_error *error) {
    if (!scene)
        return api_null_argument(__func__, error);
    const double start = clock_seconds();
    Error cause;
    const bool ok = check_range("the time", seconds, COORDINATES, &cause) &&
                    subject_set_time(scene, seconds, &cause);
    scene->load_seconds += clock_seconds() - start;
    return api_result(ok, &cause, error);
}

void cltrace_scene_free(cltrace_scene *scene) {
    if (scene)
        scene_free(scene);
    free(scene);
}

const char *cltrace_scene_warning(const cltrace_scene *scene, size_t index) {
    return scene && index < scene->warnings.count ? scene->warnings.items[index] : NULL;
}

cltrace_status cltrace_sequence_open(const char *path, const cltrace_load_options *options,
                                     uint64_t end, cltrace_sequence **sequence,
                                     cltrace_error *error) {
    if (!path || !options || !sequence)
        return api_null_argument(__func__, error);
    FrameReader *read = NULL;
    Sequence *opened = NULL;
    Error cause;
    const bool ok = load_options_check(options, &cause) &&
                    find_frame_reader(path, options->format, &read, &cause) &&
                    sequence_open(read, path, options, end, &opened, &cause);
    if (!ok)
        sequence_close(opened);
    *sequence = ok ? (cltrace_sequence *)opened : NULL;
    return api_result(ok, &cause, error);
}

uint64_t cltrace_sequence_end(const cltrace_sequence *sequence) {
    return sequence ? sequence_end((const Sequence *)sequence) : 0;
}

cltrace_status cltrace_sequence_next(cltrace_sequence *sequence, cltrace_scene **scene,
                                     cltrace_error *error) {
    if (!sequence || !scene)
        return api_null_argument(__func__, error);
    const cltrace_load_options defaults = cltrace_default_load_options();
    Error cause;
    return api_result(load((Sequence *)sequence, NULL, &defaults, scene, &cause), &cause, error);
}

void cltrace_sequence_close(cltrace_sequence *sequence) {
    sequence_close((Sequence *)sequence);
}
