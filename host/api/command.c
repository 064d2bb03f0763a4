#include "api/handles.h"

#include "base/destination.h"
#include "output/dataset.h"
#include "output/picture_files.h"

#include <stdlib.h>

cltrace_input_kind cltrace_input_kind_of(const char *path, const char *format) {
    _Static_assert((int)INPUT_PARTICLES == (int)CLTRACE_PARTICLE_INPUT, "they have one order");
    return path ? (cltrace_input_kind)import_kind(path, format) : CLTRACE_UNKNOWN_INPUT;
}

bool cltrace_is_stream(const char *path) {
    const DestinationKind kind = path ? destination_kind(path) : DESTINATION_FILE;
    return kind != DESTINATION_FILE && kind != DESTINATION_PIPE;
}

cltrace_status cltrace_guard_create(const char *const *inputs, size_t count,
                                    const cltrace_load_options *options, cltrace_guard **guard,
                                    cltrace_error *error) {
    if (!guard || !api_has_paths(inputs, count))
        return api_null_argument(__func__, error);
    Error cause;
    *guard = malloc(sizeof **guard);
    const bool ok = *guard ? guard_create(&(*guard)->guard, inputs, count,
                                          options ? *options : load_options_unset(), &cause)
                           : FAIL_NO_MEMORY(&cause);
    if (!ok) {
        cltrace_guard_free(*guard);
        *guard = NULL;
    }
    return api_result(ok, &cause, error);
}

void cltrace_guard_free(cltrace_guard *guard) {
    if (guard)
        guard_free(&guard->guard);
    free(guard);
}

cltrace_status cltrace_guard_protect(cltrace_guard *guard, const char *path, cltrace_error *error) {
    if (!guard || !path)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(guard_protect(&guard->guard, path, &cause), &cause, error);
}

cltrace_status cltrace_guard_protect_scene(cltrace_guard *guard, const cltrace_scene *scene,
                                           size_t input, cltrace_error *error) {
    if (!guard || !scene)
        return api_null_argument(__func__, error);
    const uint32_t index = input < guard->guard.input_count ? (uint32_t)input : NO_INPUT;
    Error cause;
    return api_result(guard_protect_named(&guard->guard, index, &scene->named_files, &cause),
                      &cause, error);
}

static bool list_picture(const cltrace_outputs *outputs, PictureFiles *files, Error *error) {
    files->count = 0;
    return !outputs->picture ||
           picture_files((PictureWish){outputs->picture, outputs->passes, outputs->transparent,
                                       outputs->camera, outputs->merged},
                         files, error);
}

static bool list_outputs(const cltrace_outputs *outputs, PictureFiles *files, Error *error) {
    return list_picture(outputs, files, error) &&
           (!outputs->checkpoint ||
            picture_files_add(files, outputs->checkpoint, WRITES_CHECKPOINT, error)) &&
           (!outputs->stats || picture_files_add(files, outputs->stats, WRITES_STATS, error));
}

cltrace_status cltrace_guard_check(cltrace_guard *guard, const cltrace_outputs *outputs,
                                   cltrace_error *error) {
    if (!guard || !outputs)
        return api_null_argument(__func__, error);
    PictureFiles files;
    Error cause;
    return api_result(list_outputs(outputs, &files, &cause) &&
                          guard_check(&guard->guard, files.files, files.count, &cause),
                      &cause, error);
}

cltrace_status cltrace_guard_reserve(cltrace_guard *guard, const cltrace_outputs *outputs,
                                     cltrace_error *error) {
    if (!guard || !outputs)
        return api_null_argument(__func__, error);
    PictureFiles files;
    Error cause;
    return api_result(list_outputs(outputs, &files, &cause) &&
                          guard_reserve(&guard->guard, files.files, files.count, &cause),
                      &cause, error);
}

cltrace_status cltrace_guard_write_picture(cltrace_guard *guard, const cltrace_outputs *outputs,
                                           const cltrace_image *image, const cltrace_scene *scene,
                                           cltrace_error *error) {
    if (!guard || !outputs || !image || (outputs->camera && !scene))
        return api_null_argument(__func__, error);
    PictureFiles files;
    OutputGroup group = {&guard->guard.temporaries};
    Error cause;
    bool ok = list_picture(outputs, &files, &cause) &&
              guard_check(&guard->guard, files.files, files.count, &cause);
    for (size_t i = 0; ok && i < files.count; i++) {
        const Output output = {files.files[i].path, &group};
        ok = files.files[i].writes == WRITES_CAMERA
                 ? image_write_camera(image, scene, output, &cause)
                 : image_write_pass(image, (cltrace_pass)files.layers[i], output, &cause);
    }
    return api_result(output_group_finish(&group, ok, &cause), &cause, error);
}

cltrace_status cltrace_guard_write_stats(cltrace_guard *guard, const char *path,
                                         const cltrace_stats *stats,
                                         const cltrace_picture_record *pictures, size_t count,
                                         cltrace_error *error) {
    if (!guard || !path || !stats || (count > 0 && !pictures))
        return api_null_argument(__func__, error);
    const cltrace_status status =
        cltrace_guard_check(guard, &(cltrace_outputs){.stats = path}, error);
    if (status)
        return status;
    OutputGroup group = {&guard->guard.temporaries};
    Error cause;
    const bool ok = api_write_stats(stats, pictures, count, (Output){path, &group}, &cause);
    return api_result(output_group_finish(&group, ok, &cause), &cause, error);
}

cltrace_status cltrace_guard_write_dataset(cltrace_guard *guard, cltrace_dataset format,
                                           const cltrace_scene *scene,
                                           const cltrace_dataset_view *views, size_t count,
                                           cltrace_error *error) {
    bool has_all = guard && scene && views && count > 0;
    for (size_t i = 0; has_all && i < count; i++)
        has_all = views[i].picture;
    if (!has_all)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(!format || dataset_write(&guard->guard, format, scene, views, count, &cause),
                      &cause, error);
}

void cltrace_guard_abandon(cltrace_guard *guard) {
    if (guard)
        temporaries_abandon(&guard->guard.temporaries);
}
