// The camera as JSON in OpenCV's convention: x right, y down, z forward, and pixel centres at whole
// numbers. docs/pipelines.md defines the file.
#include "api/reports.h"

#include "import/json_scene.h"

#include <stdlib.h>

enum { CAMERA_FILE_VERSION = 1 };

static json_t *matrix_row(Vec3 v, double last) {
    return json_pack("[ffff]", v.x + 0.0, v.y + 0.0, v.z + 0.0, last + 0.0);
}

static json_t *matrix_json(const Transform *t) {
    json_t *rows = json_array();
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 row = vec3(vec3_axis(t->x, axis), vec3_axis(t->y, axis), vec3_axis(t->z, axis));
        json_array_append_new(rows, matrix_row(row, vec3_axis(t->shift, axis)));
    }
    json_array_append_new(rows, matrix_row(vec3_all(0), 1));
    return rows;
}

// JSON holds only UTF-8, so in any other name the bytes past ASCII become '?'.
static json_t *name_json(const char *name) {
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    for (char *c = plain; c && *c; c++)
        *c = (char)((unsigned char)*c < 128 ? *c : '?');
    text = text ? text : json_string(plain);
    free(plain);
    return text;
}

static json_t *names_json(const Scene *scene) {
    json_t *names = json_object();
    for (size_t i = 0; i < scene->names.count; i++) {
        char key[16] = "";
        text_append(key, sizeof key, "%u", scene->names.items[i].id);
        json_object_set_new(names, key, name_json(scene->names.items[i].name));
    }
    return names;
}

static json_t *camera_json(const Shot *shot, const Scene *scene) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    const Transform pose = {axes.right, vec3_scale(axes.up, -1), axes.forward, camera->from};
    const Transform view = transform_inverse(&pose);
    const Window window = shot_window(shot);
    const double focal =
        shot->image.height / value_or(camera->height, 2 * tan(radians(camera->fov) / 2));
    return json_pack("{s:i, s:s, s:i, s:i, s:[[fff][fff][fff]], s:o, s:o, s:f, s:f, s:o}",
                     "version", CAMERA_FILE_VERSION, "projection",
                     is_set(camera->height) ? "orthographic" : "perspective", "width",
                     (int)window.width, "height", (int)window.height, "K",
                     focal / shot->pixel_aspect, 0.0, shot_middle(shot, 0) - window.x - 0.5, 0.0,
                     focal, shot_middle(shot, 1) - window.y - 0.5, 0.0, 0.0, 1.0, "world_to_camera",
                     matrix_json(&view), "camera_to_world", matrix_json(&pose), "aperture",
                     camera->aperture, "focus", camera->focus, "ids", names_json(scene));
}

cltrace_status cltrace_image_write_camera(const cltrace_image *image, const cltrace_scene *scene,
                                          const char *path, cltrace_error *error) {
    if (!image || !scene || !path)
        return api_null_argument(__func__, error);
    Error cause;
    if (!image->has_shot)
        return api_result(FAIL(&cause, ERROR_ARGUMENT, "an image that was read has no camera"),
                          &cause, error);
    return write_report(camera_json(&image->shot, &scene->scene), EXACT_DIGITS, path, error);
}

// The last row of a pose may be left out.
static bool read_rows(const JsonPlace *matrix, size_t columns, double *entries) {
    if (json_array_size(matrix->value) < 3 || json_array_size(matrix->value) > columns)
        return FAIL_AT(matrix, "expected a list of rows, each of %zu numbers", columns);
    for (size_t row = 0; row < 3; row++) {
        const JsonPlace place = place_element(matrix, row);
        if (!place_numbers(&place, COORDINATES, columns, entries + row * columns))
            return false;
    }
    return true;
}

static bool read_pose(const JsonPlace *root, const char *key, Transform *pose) {
    const JsonPlace matrix = place_member(root, key);
    double entries[12];
    if (!read_rows(&matrix, 4, entries))
        return false;
    *pose = transform_from_matrix(entries, 4, 1);
    const double skew = fabs(vec3_length(pose->x) - 1) + fabs(vec3_length(pose->y) - 1) +
                        fabs(vec3_dot(pose->x, pose->y)) +
                        vec3_distance(vec3_cross(pose->x, pose->y), pose->z);
    return skew < 1e-2 ||
           FAIL_AT(&matrix, "it must be a rotation and a translation, with no scale or mirror");
}

static bool read_placement(const JsonPlace *root, Transform *pose) {
    const bool has_pose = json_object_get(root->value, "camera_to_world");
    if (has_pose && !read_pose(root, "camera_to_world", pose))
        return false;
    if (!json_object_get(root->value, "world_to_camera"))
        return has_pose || FAIL_AT(root, "add \"world_to_camera\" or \"camera_to_world\"");
    Transform view;
    if (!read_pose(root, "world_to_camera", &view))
        return false;
    const Transform other = transform_inverse(&view);
    *pose = has_pose ? *pose : other;
    return (vec3_distance(pose->x, other.x) + vec3_distance(pose->z, other.z) < 1e-3 &&
            vec3_distance(pose->shift, other.shift) <= 1e-3 * vec3_length(pose->shift) + 1e-9) ||
           FAIL_AT(root, "\"world_to_camera\" and \"camera_to_world\" disagree; remove the one "
                         "that you did not change");
}

// The image may have another size than the file's. The view then keeps its height.
static bool read_intrinsics(const JsonPlace *root, cltrace_settings *settings) {
    uint32_t width = 0;
    uint32_t height = 0;
    double k[9];
    const JsonPlace matrix = place_member(root, "K");
    if (!field_count(root, "width", MAX_IMAGE_SIDE, &width) ||
        !field_count(root, "height", MAX_IMAGE_SIDE, &height) || !read_rows(&matrix, 3, k))
        return false;
    if (!(k[0] > 0 && k[4] > 0) || k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return FAIL_AT(&matrix,
                       "expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    const JsonPlace projection = place_member(root, "projection");
    const char *kind = projection.value ? json_string_value(projection.value) : "perspective";
    if (!kind || !span_is_among(span_of(kind), "perspective orthographic"))
        return FAIL_AT(&projection, "expected \"perspective\" or \"orthographic\"");
    if (span_is(span_of(kind), "orthographic"))
        settings->view_height = value_or(settings->view_height, height / k[4]);
    else
        settings->fov = value_or(settings->fov, atan(height / (2 * k[4])) * 360 / M_PI);
    settings->pixel_aspect = k[4] / k[0];
    settings->shift[0] = (k[2] + 0.5 - width / 2.0) / height;
    settings->shift[1] = (k[5] + 0.5 - height / 2.0) / height;
    if (settings->width == 0 && settings->height == 0) {
        settings->width = width;
        settings->height = height;
    }
    return true;
}

static void set_unless_given(double field[3], Vec3 value) {
    if (!is_set(field[0]))
        memcpy(field, (double[]){value.x, value.y, value.z}, 3 * sizeof *field);
}

static bool read_camera_file(const JsonPlace *root, cltrace_settings *settings) {
    uint32_t version = CAMERA_FILE_VERSION;
    if (!fields_are_object(root) || !field_count(root, "version", UINT32_MAX, &version))
        return false;
    if (version > CAMERA_FILE_VERSION)
        return FAIL_AT(root,
                       "it is a version %u camera, and this cltrace reads up to %d; upgrade it",
                       version, CAMERA_FILE_VERSION);
    Transform pose;
    double aperture = 0;
    double focus = NAN;
    if (!fields_allow(root,
                      WORDS("version", "projection", "width", "height", "K", "world_to_camera",
                            "camera_to_world", "aperture", "focus", "ids")) ||
        !fields_require(root, WORDS("width", "height", "K")) || !read_placement(root, &pose) ||
        !field_number(root, "aperture", (Range){0, MAX_COORDINATE}, &aperture) ||
        !field_number(root, "focus", LENGTHS, &focus) || !read_intrinsics(root, settings))
        return false;
    settings->aperture = value_or(settings->aperture, aperture);
    settings->focus = value_or(settings->focus, focus);
    set_unless_given(settings->from, pose.shift);
    set_unless_given(settings->at, vec3_step(pose.shift, pose.z, value_or(focus, 1)));
    set_unless_given(settings->up, vec3_scale(pose.y, -1));
    return true;
}

cltrace_status cltrace_settings_read_camera(cltrace_settings *settings, const char *path,
                                            cltrace_error *error) {
    if (!settings || !path)
        return api_null_argument(__func__, error);
    Error cause;
    json_t *document = json_read_file(path, &cause);
    const JsonPlace root = place_root(document, path, &cause);
    cltrace_settings changed = *settings;
    const bool ok = document && read_camera_file(&root, &changed);
    if (ok)
        *settings = changed;
    json_decref(document);
    return api_result(ok, &cause, error);
}
