// The scene file: its version, camera and image.
#include "import/json/scene.h"

#include "import/readers.h"

#include <limits.h>
#include <string.h>

enum { SCENE_FORMAT_VERSION = 1 };

// examples/bouncing-spheres.json, embedded by the build.
extern const char cltrace_demo_json[];

static bool read_camera(const JsonPlace *root, CameraSpec *camera) {
    const JsonPlace place = place_member(root, "camera");
    if (!place.value)
        return true;
    if (!fields_allow(&place,
                      WORDS("from", "at", "up", "fov", "height", "aperture", "focus", "shutter")) ||
        !field_vec3(&place, "from", COORDINATES, &camera->from) ||
        !field_vec3(&place, "at", COORDINATES, &camera->at) ||
        !field_direction(&place, "up", &camera->up) ||
        !field_number(&place, "fov", (Range){MIN_FOV, MAX_FOV}, &camera->fov) ||
        !field_number(&place, "height", LENGTHS, &camera->height) ||
        !field_number(&place, "aperture", (Range){0, MAX_COORDINATE}, &camera->aperture) ||
        !field_number(&place, "focus", LENGTHS, &camera->focus) ||
        !field_numbers(&place, "shutter", (Range){-MAX_TIME, MAX_TIME}, 2, camera->shutter))
        return false;
    if (is_set(camera->fov) && is_set(camera->height))
        return FAIL_AT(&place, "give \"fov\" for perspective or \"height\" for none, not both");
    if (camera->shutter[0] > camera->shutter[1])
        return FAIL_AT(&place, "the shutter closes before it opens; swap its two times");
    if (vec3_distance(camera->from, camera->at) == 0)
        return FAIL_AT(&place, "\"from\" and \"at\" are the same point; move one of them");
    return true;
}

static bool read_image(const JsonPlace *root, ImageSettings *image) {
    const JsonPlace place = place_member(root, "image");
    return !place.value ||
           (fields_allow(&place, WORDS("width", "height", "samples", "max_depth")) &&
            field_count(&place, "width", MAX_IMAGE_SIDE, &image->width) &&
            field_count(&place, "height", MAX_IMAGE_SIDE, &image->height) &&
            field_count(&place, "samples", MAX_SAMPLES, &image->samples) &&
            field_count(&place, "max_depth", MAX_PATH_DEPTH, &image->max_depth));
}

// A fault in one object or model hides nothing of the others.
static bool note_files(const JsonPlace *root, const ImportOptions *options, Scene *scene) {
    const JsonPlace objects = place_member(root, "objects");
    const size_t count = json_array_size(objects.value);
    for (size_t i = 0; i <= count && root->error->kind != ERROR_MEMORY; i++) {
        const JsonPlace place =
            i < count ? place_element(&objects, i) : place_member(root, "environment");
        const size_t known = name_table_count(&scene->named_files);
        char path[PATH_MAX];
        if (json_object_get(place.value, "file") && json_asset(&place, options, scene, path) &&
            name_table_count(&scene->named_files) > known)
            import_model(path, options, scene, root->error);
    }
    return root->error->kind != ERROR_MEMORY;
}

// Takes over the document.
static bool read_document(json_t *document, const char *path, const ImportOptions *options,
                          Scene *scene, Error *error) {
    const JsonPlace root = place_root(document, path, error);
    const bool ok =
        options->only_names
            ? note_files(&root, options, scene)
            : field_version(&root, "scene", SCENE_FORMAT_VERSION) &&
                  fields_allow(&root, WORDS("$schema", "version", "camera", "image", "environment",
                                            "materials", "objects", "lights")) &&
                  fields_require(&root, WORDS("objects")) && read_camera(&root, &scene->camera) &&
                  read_image(&root, &scene->image) && read_json_objects(&root, options, scene) &&
                  read_json_lighting(&root, options, scene);
    json_decref(document);
    return ok;
}

bool read_json_scene(const char *path, const ImportOptions *options, Scene *scene, Error *error) {
    json_t *document = json_read_file(path, error);
    return document && read_document(document, path, options, scene, error);
}

bool import_demo(Scene *scene, Error *error) {
    json_t *document = json_parse(span_of(cltrace_demo_json), 0, "the demo", error);
    const ImportOptions options = import_defaults();
    return document && read_document(document, "the demo", &options, scene, error);
}
