// The scene file's "model" objects. Each file is read once, and its instances are copied.
#include "import/json/reader.h"

#include "import/common/assets.h"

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

bool json_asset(const JsonPlace *object, const cltrace_load_options *options, Scene *scene,
                char *path) {
    if (!fields_require(object, WORDS("file")) || !field_path(object, "file", path) ||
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

static bool load_model(ModelLibrary *library, const JsonPlace *object, const char *path,
                       const char *key, Scene *scene) {
    const size_t before = scene->instances.count;
    Error cause;
    const bool ok =
        import_meshes(path, library->options, scene, &cause) || fail_because(object, &cause);
    const size_t first = library->instances.count;
    for (size_t i = before; ok && i < scene->instances.count; i++) {
        if (!ARRAY_PUSH(&library->instances, scene->instances.items[i], object->error))
            return false;
    }
    scene->instances.count = before;
    return ok &&
           name_table_set(&library->file_by_path, span_of(key), library->files.count,
                          object->error) &&
           ARRAY_PUSH(&library->files, ((ModelFile){first, library->instances.count}),
                      object->error);
}

bool read_json_model(ModelLibrary *library, const JsonPlace *object, const uint32_t *material,
                     Scene *scene) {
    char path[PATH_MAX];
    char key[PATH_MAX];
    Transform transform;
    if (!fields_allow(object, WORDS("type", "file", "scale", "rotate", "translate", "matrix",
                                    "material", "name")) ||
        !json_asset(object, library->options, scene, path) ||
        !read_json_transform(object, &transform))
        return false;
    if (!realpath(path, key))
        memcpy(key, path, sizeof key);
    uint32_t file = (uint32_t)library->files.count;
    if (!name_table_find(&library->file_by_path, span_of(key), &file) &&
        !load_model(library, object, path, key, scene))
        return false;
    const ModelUse use = {library->files.items[file], transform, object->index,
                          material ? *material : 0, !material};
    library->placed_count += use.file.end - use.file.first;
    if (library->placed_count > MAX_INSTANCES)
        return FAIL_AT(object, "with it, the scene has more than the limit of %d instances",
                       MAX_INSTANCES);
    return ARRAY_PUSH(&library->uses, use, object->error);
}

bool place_json_models(const ModelLibrary *library, const JsonPlace *root, Scene *scene) {
    const JsonPlace objects = place_member(root, "objects");
    for (size_t u = 0; u < library->uses.count; u++) {
        const ModelUse *use = &library->uses.items[u];
        const JsonPlace object = place_element(&objects, use->object);
        char name[MESSAGE_SIZE] = "";
        place_describe(&object, name, sizeof name);
        for (size_t i = use->file.first; i < use->file.end; i++) {
            const Instance *own = &library->instances.items[i];
            const Instance instance = {transform_compose(use->transform, own->transform), own->mesh,
                                       use->keeps_materials ? own->material : use->material,
                                       (uint32_t)use->object + 1};
            if (!scene_add_instance(scene, instance, name, root->error))
                return false;
        }
    }
    return true;
}

void model_library_free(ModelLibrary *library) {
    free(library->instances.items);
    free(library->files.items);
    name_table_free(&library->file_by_path);
    free(library->uses.items);
}
