// Both formats put the centre of the first pixel at (0.5, 0.5).
#include "output/dataset.h"

#include "base/path.h"
#include "shot/camera_file.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    Calibration camera;
    uint32_t passes;
    double depth_scale;
} View;

typedef struct {
    View *items;
    size_t count;
} Views;

static json_t *name_beside(const char *picture, const char *ending) {
    char name[PATH_MAX] = "";
    text_append(name, sizeof name, "%.*s%s", (int)(path_extension(picture).start - picture),
                picture, ending);
    return json_of_name(name);
}

static json_t *lens_json(const View *view) {
    const Calibration *c = &view->camera;
    json_t *lens =
        json_pack("{s:i, s:i, s:f, s:f, s:f, s:f, s:f}", "w", (int)c->width, "h", (int)c->height,
                  "fl_x", c->focal[0], "fl_y", c->focal[1], "cx", c->center[0] + 0.5, "cy",
                  c->center[1] + 0.5, "camera_angle_x", 2 * atan(c->width / (2 * c->focal[0])));
    if (view->depth_scale > 0)
        json_add_member(&lens, "depth_unit_scale_factor", json_real(1 / view->depth_scale));
    return lens;
}

// Its cameras are OpenGL's: y is up, and z points back. Readers take the lens from the top or from
// each frame, so it stands in both.
static bool write_nerf(Views views, Output output, Error *error) {
    json_t *frames = json_array();
    for (const View *view = views.items; view < views.items + views.count; view++) {
        const Transform pose =
            transform_compose(view->camera.pose, transform_of(vec3(1, -1, -1), vec3_all(0)));
        json_t *frame = lens_json(view);
        json_add_member(&frame, "file_path", json_of_name(view->name));
        if (view->passes >> CLTRACE_PASS_MASK & 1)
            json_add_member(&frame, "mask_path", name_beside(view->name, "mask.png"));
        if (view->depth_scale > 0)
            json_add_member(&frame, "depth_file_path", name_beside(view->name, "depth16.png"));
        json_add_member(&frame, "transform_matrix", matrix_json(&pose));
        json_add_element(&frames, frame);
    }
    json_t *document = lens_json(views.items);
    json_add_member(&document, "frames", frames);
    return json_write_file(document, EXACT_DIGITS, output, error);
}

// Jansson's numbers do not depend on the locale, as printf's do.
static bool put_numbers(FILE *stream, const double *numbers, size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        json_t *number = json_real(numbers[i] + 0.0);
        ok = fputc(' ', stream) != EOF && json_dumpf(number, stream, JSON_ENCODE_ANY) == 0;
        json_decref(number);
    }
    return ok;
}

static bool write_cameras(FILE *stream, const void *content) {
    const Views *views = content;
    bool ok = fputs("# CAMERA_ID MODEL WIDTH HEIGHT FX FY CX CY\n", stream) >= 0;
    for (size_t i = 0; ok && i < views->count; i++) {
        const Calibration *c = &views->items[i].camera;
        ok = fprintf(stream, "%zu PINHOLE %u %u", i + 1, c->width, c->height) > 0 &&
             put_numbers(
                 stream,
                 (double[]){c->focal[0], c->focal[1], c->center[0] + 0.5, c->center[1] + 0.5}, 4) &&
             fputc('\n', stream) != EOF;
    }
    return ok;
}

// Each has a second line, for the points that it sees.
static bool write_images(FILE *stream, const void *content) {
    const Views *views = content;
    bool ok = fputs("# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME\n", stream) >= 0;
    for (size_t i = 0; ok && i < views->count; i++) {
        const Transform view = transform_inverse(&views->items[i].camera.pose);
        double q[4];
        transform_split(&view, q, &(Vec3){0});
        ok = fprintf(stream, "%zu", i + 1) > 0 &&
             put_numbers(
                 stream,
                 (double[]){q[3], q[0], q[1], q[2], view.shift.x, view.shift.y, view.shift.z}, 7) &&
             fprintf(stream, " %zu %s\n\n", i + 1, views->items[i].name) > 0;
    }
    return ok;
}

static bool write_points(FILE *stream, const void *content) {
    (void)content;
    return fputs("# POINT3D_ID X Y Z R G B ERROR TRACK\n", stream) >= 0;
}

static bool describe_view(const Scene *scene, cltrace_dataset format,
                          const cltrace_dataset_view *given, Shot *shot, View *view, Error *error) {
    if (!shot_update(scene, &given->settings, shot, error))
        return false;
    *view = (View){path_file_name(given->picture), shot_calibration(shot), given->settings.passes,
                   shot->depth_scale};
    if (format == CLTRACE_DATASET_COLMAP && strpbrk(view->name, " \t\r\n"))
        return FAIL(error, ERROR_ARGUMENT, "%s: COLMAP's text cannot hold a name with a space",
                    given->picture);
    return !is_set(shot->camera.height) ||
           FAIL(error, ERROR_ARGUMENT, "a data set needs cameras with perspective");
}

bool dataset_write(Guard *guard, cltrace_dataset format, const Scene *scene,
                   const cltrace_dataset_view *views, size_t count, Error *error) {
    static const char *const names[] = {"transforms.json", "cameras.txt", "images.txt",
                                        "points3D.txt"};
    static const OutputWriter writers[] = {write_cameras, write_images, write_points};
    const bool is_nerf = format == CLTRACE_DATASET_NERF;
    const size_t file_count = is_nerf ? 1 : COUNT_OF(writers);
    const Views all = {calloc(count, sizeof(View)), count};
    bool ok = all.items || FAIL_NO_MEMORY(error);
    Shot shot = {0};
    for (size_t i = 0; ok && i < count; i++)
        ok = describe_view(scene, format, &views[i], &shot, &all.items[i], error);
    PlannedFile files[COUNT_OF(writers)];
    for (size_t i = 0; ok && i < file_count; i++) {
        files[i].writes = WRITES_CAMERA;
        ok = path_beside(views->picture, span_of(names[i + !is_nerf]), files[i].path) ||
             FAIL(error, ERROR_ARGUMENT, "%.200s: the name is too long", views->picture);
    }
    ok = ok && guard_reserve(guard, files, file_count, error);
    OutputGroup group = {&guard->temporaries};
    for (size_t i = 0; ok && i < file_count; i++) {
        const Output output = {files[i].path, &group};
        ok = is_nerf ? write_nerf(all, output, error)
                     : output_write(output, writers[i], &all, error);
    }
    free(all.items);
    return output_group_finish(&group, ok, error);
}
