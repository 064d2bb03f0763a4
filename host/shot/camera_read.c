#include "shot/camera_file.h"

#include "base/json_fields.h"
#include "options/settings.h"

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

static bool read_intrinsics(const JsonPlace *root, cltrace_settings *settings) {
    double k[9];
    const JsonPlace matrix = place_member(root, "K");
    if (!field_count(root, "width", MAX_IMAGE_SIDE, &settings->width) ||
        !field_count(root, "height", MAX_IMAGE_SIDE, &settings->height) ||
        !read_rows(&matrix, 3, k))
        return false;
    if (!(k[0] > 0 && k[4] > 0) || k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return FAIL_AT(&matrix,
                       "expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    const JsonPlace projection = place_member(root, "projection");
    const char *kind = projection.value ? json_string_value(projection.value) : "perspective";
    if (!kind || !span_is_among(span_of(kind), "perspective orthographic"))
        return FAIL_AT(&projection, "expected \"perspective\" or \"orthographic\"");
    if (span_is(span_of(kind), "orthographic"))
        settings->view_height = settings->height / k[4];
    else
        settings->fov = atan(settings->height / (2 * k[4])) * 360 / M_PI;
    settings->pixel_aspect = k[4] / k[0];
    settings->shift[0] = (k[2] + 0.5 - settings->width / 2.0) / settings->height;
    settings->shift[1] = (k[5] + 0.5 - settings->height / 2.0) / settings->height;
    return true;
}

static bool read_document(const JsonPlace *root, cltrace_settings *settings) {
    Transform pose;
    const JsonPlace clip = place_member(root, "clip");
    settings->aperture = 0;
    if (!field_version(root, "camera", CAMERA_FILE_VERSION) ||
        !fields_allow(root, WORDS("version", "projection", "width", "height", "K",
                                  "world_to_camera", "camera_to_world", "aperture", "focus", "clip",
                                  "ids", "depth_scale")) ||
        (clip.value && !place_numbers(&clip, (Range){0, MAX_COORDINATE}, 2, settings->clip)) ||
        !fields_require(root, WORDS("width", "height", "K")) || !read_placement(root, &pose) ||
        !field_number(root, "aperture", (Range){0, MAX_COORDINATE}, &settings->aperture) ||
        !field_number(root, "focus", LENGTHS, &settings->focus) || !read_intrinsics(root, settings))
        return false;
    vec3_save(settings->from, pose.shift);
    vec3_save(settings->at, vec3_step(pose.shift, pose.z, value_or(settings->focus, 1)));
    vec3_save(settings->up, vec3_scale(pose.y, -1));
    return true;
}

bool camera_file_read(const char *path, CameraList *cameras, Error *error) {
    const JsonPlace root = place_root(json_read_file(path, error), path, error);
    const bool is_list = json_is_array(root.value);
    const size_t count = is_list ? json_array_size(root.value) : 1;
    bool ok = root.value && (count > 0 || FAIL_AT(&root, "the list has no camera"));
    for (size_t i = 0; ok && i < count; i++) {
        const JsonPlace camera = is_list ? place_element(&root, i) : root;
        cltrace_settings settings = settings_unset();
        ok = read_document(&camera, &settings) && ARRAY_PUSH(cameras, settings, error);
    }
    json_decref(root.value);
    return ok;
}
