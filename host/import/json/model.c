// The scene file's "model" objects. A file is read once for each set of options.
#include "import/json/reader.h"

#include "import/common/assets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_matrix(const JsonPlace *object, Transform *transform) {
    double entries[16];
    const JsonPlace matrix = place_member(object, "matrix");
    if (json_object_get(object->value, "scale") || json_object_get(object->value, "rotate") ||
        json_object_get(object->value, "translate"))
        return FAIL_AT(object,
                       "give \"matrix\" or \"scale\", \"rotate\" and \"translate\", not both");
    const bool has_rows = json_array_size(matrix.value) == 4;
    for (size_t row = 0; row < (has_rows ? 4 : 1); row++) {
        const JsonPlace place = has_rows ? place_element(&matrix, row) : matrix;
        if (!place_numbers(&place, COORDINATES, has_rows ? 4 : 16, entries + 4 * row))
            return false;
    }
    *transform = transform_from_matrix(entries, 4, 1);
    return (entries[12] == 0 && entries[13] == 0 && entries[14] == 0 && entries[15] == 1) ||
           FAIL_AT(&matrix, "write it row by row, with the translation in the last column and 0, "
                            "0, 0, 1 as the last row");
}

bool read_json_transform(const JsonPlace *object, Transform *transform) {
    if (json_object_get(object->value, "matrix"))
        return read_matrix(object, transform);
    Vec3 scale = vec3_all(1);
    Vec3 degrees = vec3_all(0);
    Vec3 shift = vec3_all(0);
    const bool is_uniform = json_is_number(json_object_get(object->value, "scale"));
    if (!(is_uniform ? field_number(object, "scale", COORDINATES, &scale.x)
                     : field_vec3(object, "scale", COORDINATES, &scale)) ||
        !field_vec3(object, "rotate", COORDINATES, &degrees) ||
        !field_vec3(object, "translate", COORDINATES, &shift))
        return false;
    *transform = transform_of(is_uniform ? vec3_all(scale.x) : scale, vec3_all(0));
    for (int axis = 0; axis < 3; axis++)
        *transform =
            transform_compose(transform_rotation(axis, vec3_axis(degrees, axis)), *transform);
    transform->shift = shift;
    return true;
}

bool json_asset_at(const JsonPlace *object, const char *key, const cltrace_load_options *options,
                   Scene *scene, char *path) {
    if (!fields_require(object, WORDS(key)) || !field_path(object, key, path) ||
        !name_table_set(&scene->named_files, span_of(path), 0, object->error))
        return false;
    Assets assets;
    char resolved[PATH_MAX];
    Error cause;
    if (options->asset_root)
        return assets_for(path, options->asset_root, &scene->named_files, &assets, object->error) &&
               (asset_check(&assets, path, resolved, &cause) || fail_because(object, &cause));
    // A pipe or a device might never end.
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) ||
           FAIL_AT(object, "%s is not a file", path);
}

#define PLACING_KEYS                                                                               \
    WORDS("type", "file", "scale", "rotate", "translate", "matrix", "material", "name")

// The file and its options, as text that the caller frees. NULL if memory runs out.
static char *sharing_key(const JsonPlace *object, const char *path) {
    json_t *options = json_copy(object->value);
    const bool is_whole = json_object_size(options) == json_object_size(object->value);
    for (const char *const *name = PLACING_KEYS; *name; name++)
        json_object_del(options, *name);
    char *text = is_whole ? json_dumps(options, JSON_SORT_KEYS) : NULL;
    char resolved[PATH_MAX];
    char *key = NULL;
    if (text && asprintf(&key, "%s%s", text, realpath(path, resolved) ? resolved : path) < 0)
        key = NULL;
    free(text);
    json_decref(options);
    return key;
}

static bool find_file(ModelLibrary *library, const JsonPlace *object, const char *path,
                      const cltrace_load_options *options, Scene *scene, uint32_t *file) {
    char *key = sharing_key(object, path);
    if (!key)
        return FAIL_NO_MEMORY(object->error);
    *file = (uint32_t)library->files.count;
    Error cause;
    const bool ok =
        name_table_find(&library->file_by_key, span_of(key), file) ||
        (name_table_set(&library->file_by_key, span_of(key), *file, object->error) &&
         ARRAY_PUSH(&library->files, (ModelShapes){0}, object->error) &&
         (model_shapes_import(path, options, scene, &library->files.items[*file], &cause) ||
          fail_because(object, &cause)));
    free(key);
    return ok;
}

bool read_json_model(ModelLibrary *library, const JsonPlace *object, const uint32_t *material,
                     Scene *scene) {
    char path[PATH_MAX];
    cltrace_load_options options = *library->options;
    ModelUse use = {
        .place = {.id = (uint32_t)object->index + 1, material != NULL, material ? *material : 0}};
    if (!read_json_options(object, "model", PLACING_KEYS, &options) ||
        !json_asset(object, &options, scene, path) ||
        !read_json_transform(object, &use.place.transform) ||
        !find_file(library, object, path, &options, scene, &use.file))
        return false;
    const ModelShapes *shapes = &library->files.items[use.file];
    library->instance_count += shapes->instances.count;
    library->stroke_count +=
        count_max(shapes->spheres.count - shapes->cylinders.count, shapes->cylinders.count);
    if (library->instance_count > MAX_INSTANCES)
        return FAIL_AT(object, "with it, the scene has more than the limit of %d instances",
                       MAX_INSTANCES);
    if (library->stroke_count > MAX_STROKES)
        return FAIL_AT(object,
                       "with it, the models have more than the limit of %d points and lines",
                       MAX_STROKES);
    return ARRAY_PUSH(&library->uses, use, object->error);
}

static int compare_spheres(const void *a, const void *b) {
    return compare_ids(((const Sphere *)a)->id, ((const Sphere *)b)->id);
}

static int compare_cylinders(const void *a, const void *b) {
    return compare_ids(((const Cylinder *)a)->id, ((const Cylinder *)b)->id);
}

// The scene keeps its shapes in the order of their ids.
static void sort_round_shapes(Scene *scene) {
    if (scene->spheres.count > 0)
        qsort(scene->spheres.items, scene->spheres.count, sizeof(Sphere), compare_spheres);
    if (scene->cylinders.count > 0)
        qsort(scene->cylinders.items, scene->cylinders.count, sizeof(Cylinder), compare_cylinders);
}

bool place_json_models(const ModelLibrary *library, const JsonPlace *root, Scene *scene) {
    const JsonPlace objects = place_member(root, "objects");
    for (size_t u = 0; u < library->uses.count; u++) {
        const ModelUse *use = &library->uses.items[u];
        const JsonPlace object = place_element(&objects, use->place.id - 1);
        char name[MESSAGE_SIZE] = "";
        place_describe(&object, name, sizeof name);
        if (!model_shapes_place(&library->files.items[use->file], &use->place, name, scene,
                                root->error))
            return false;
    }
    if (library->stroke_count > 0)
        sort_round_shapes(scene);
    return true;
}

void model_library_free(ModelLibrary *library) {
    for (size_t i = 0; i < library->files.count; i++)
        model_shapes_free(&library->files.items[i]);
    free(library->files.items);
    name_table_free(&library->file_by_key);
    free(library->uses.items);
}
