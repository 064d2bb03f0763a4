// The scene file: its version, camera and image.
#include "import/json/scene.h"

#include "import/json/reader.h"

#include <limits.h>
#include <string.h>

enum { SCENE_FORMAT_VERSION = 1 };

// examples/bouncing-spheres.json, embedded by the build.
extern const char cltrace_demo_json[];

static bool read_camera(const JsonPlace *root, Scene *scene) {
    const JsonPlace place = place_member(root, "camera");
    CameraSpec *camera = &scene->camera;
    if (!place.value)
        return true;
    if (!read_json_options(&place, "camera", NULL, &scene->settings))
        return false;
    *camera = camera_of_settings(&scene->settings);
    if (!field_direction(&place, "up", &camera->up))
        return false;
    if (is_set(camera->fov) && is_set(camera->height))
        return FAIL_AT(&place, "give \"fov\" for perspective or \"height\" for none, not both");
    if (camera->shutter[0] > camera->shutter[1])
        return FAIL_AT(&place, "the shutter closes before it opens; swap its two times");
    if (vec3_distance(camera->from, camera->at) == 0)
        return FAIL_AT(&place, "\"from\" and \"at\" are the same point; move one of them");
    return true;
}

static bool read_image(const JsonPlace *root, Scene *scene) {
    const JsonPlace place = place_member(root, "image");
    return !place.value || read_json_options(&place, "image", NULL, &scene->settings);
}

// A fault in one object or model hides nothing of the others.
static bool note_files(const JsonPlace *root, const cltrace_load_options *options, Scene *scene) {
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
        if (json_object_get(place.value, "topology"))
            json_asset_at(&place, "topology", options, scene, path);
    }
    return root->error->kind != ERROR_MEMORY;
}

// Takes over the document.
static bool read_document(json_t *document, const char *path, const cltrace_load_options *options,
                          Scene *scene, Error *error) {
    const JsonPlace root = place_root(document, path, error);
    const bool ok =
        scene->wants_only_names
            ? note_files(&root, options, scene)
            : field_version(&root, "scene", SCENE_FORMAT_VERSION) &&
                  fields_allow(&root, WORDS("$schema", "version", "camera", "image", "environment",
                                            "materials", "objects", "lights")) &&
                  fields_require(&root, WORDS("objects")) && read_camera(&root, scene) &&
                  read_image(&root, scene) && read_json_objects(&root, options, scene) &&
                  read_json_lighting(&root, options, scene);
    json_decref(document);
    return ok;
}

bool read_json_scene(const char *path, const cltrace_load_options *options, Scene *scene,
                     Error *error) {
    json_t *document = json_read_file(path, error);
    return document && read_document(document, path, options, scene, error);
}

bool import_demo(Scene *scene, Error *error) {
    json_t *document = json_parse(span_of(cltrace_demo_json), 0, "the demo", error);
    const cltrace_load_options options = load_options_unset();
    return document && read_document(document, "the demo", &options, scene, error);
}
