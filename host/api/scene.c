#include "api/handles.h"

#include "base/clock.h"
#include "import/import.h"
#include "scene/environment_map.h"

#include <stdlib.h>

cltrace_load_options cltrace_default_load_options(void) {
    return (cltrace_load_options){.radius = NAN,
                                  .color = {NAN, NAN, NAN},
                                  .replicate = {1, 1, 1},
                                  .slice = {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}},
                                  .color_range = {NAN, NAN}};
}

static Vec3 slice_corner(const cltrace_load_options *given, int end, double otherwise) {
    return vec3(value_or(given->slice[0][end], otherwise),
                value_or(given->slice[1][end], otherwise),
                value_or(given->slice[2][end], otherwise));
}

static bool translate_options(const cltrace_load_options *given, ImportOptions *options,
                              Error *error) {
    *options =
        (ImportOptions){given->frame,
                        given->radius,
                        given->count_frames,
                        vec3(given->color[0], given->color[1], given->color[2]),
                        given->ignore_file_lights,
                        given->asset_root,
                        given->color_by,
                        given->select,
                        {given->color_range[0], given->color_range[1]},
                        (Colormap)given->colormap,
                        {slice_corner(given, 0, -INFINITY), slice_corner(given, 1, INFINITY)},
                        {given->replicate[0], given->replicate[1], given->replicate[2]},
                        given->wrap,
                        given->cell,
                        given->bonds};
    for (int i = 0; i < 3; i++) {
        if (is_set(given->color[i]) != is_set(given->color[0]) || given->color[i] < 0 ||
            given->color[i] > 1)
            return FAIL(error, ERROR_ARGUMENT, "the colour needs three numbers from 0 to 1");
        if (given->slice[i][0] > given->slice[i][1])
            return FAIL(error, ERROR_ARGUMENT,
                        "the slice ends before it starts; swap its two numbers");
        if (given->replicate[i] == 0)
            return FAIL(error, ERROR_ARGUMENT, "the cell needs at least one copy along each axis");
    }
    if ((unsigned)given->colormap > CLTRACE_COOLWARM)
        return FAIL(error, ERROR_ARGUMENT, "there is no such colour map");
    return !(given->radius < MIN_RADIUS || given->radius > MAX_COORDINATE) ||
           FAIL(error, ERROR_ARGUMENT, "the radius is %g; give one above 0", given->radius);
}

// From the sequence if there is one, else from the path, and with neither the demo.
static bool load(Sequence *sequence, const char *path, const cltrace_load_options *given,
                 cltrace_scene **result, Error *error) {
    *result = NULL;
    ImportOptions options;
    if (!translate_options(given, &options, error))
        return false;
    cltrace_scene *handle = malloc(sizeof *handle);
    if (!handle)
        return FAIL_NO_MEMORY(error);
    const double start = clock_seconds();
    *handle = (cltrace_scene){scene_empty(), .has_own_sky = true};
    bool ok = false;
    if (sequence)
        ok = sequence_next(sequence, &handle->scene, error);
    else
        ok = path ? import_file(path, &options, &handle->scene, error)
                  : import_demo(&handle->scene, error);
    handle->load_seconds = clock_seconds() - start;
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

cltrace_status cltrace_scene_load_environment(cltrace_scene *scene, const char *path,
                                              cltrace_error *error) {
    if (!scene || !path)
        return api_null_argument(__func__, error);
    const double start = clock_seconds();
    Error cause;
    const bool ok = environment_load(path, &scene->scene.environment, &cause);
    scene->revision++;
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

cltrace_status cltrace_sequence_open(const char *path, const cltrace_load_options *options,
                                     uint64_t end, cltrace_sequence **sequence,
                                     cltrace_error *error) {
    if (!path || !options || !sequence)
        return api_null_argument(__func__, error);
    ImportOptions translated;
    Sequence *opened = NULL;
    Error cause;
    const bool ok =
        (options->frame < end ||
         FAIL(&cause, ERROR_ARGUMENT, "the frames end before they start; in A:B, B is left out")) &&
        translate_options(options, &translated, &cause) &&
        sequence_open(path, &translated, end, &opened, &cause);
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
