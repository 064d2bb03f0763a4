#include "serve/report.h"

#include "serve/json_text.h"

#include <math.h>

static json_t *vector_json(const double *v) {
    return json_pack("[fff]", v[0], v[1], v[2]);
}

static json_t *camera_json(const Viewer *viewer) {
    const cltrace_settings *camera = &viewer->resolved;
    return json_pack("{s:o, s:o, s:o, s:o, s:f, s:b, s:f, s:f}", "from", vector_json(camera->from),
                     "at", vector_json(camera->at), "up", vector_json(camera->up), "pole",
                     vector_json(viewer->pole), "fov", field_of_view(camera), "orthographic",
                     !isnan(camera->view_height), "aperture", camera->aperture, "focus",
                     camera->focus);
}

static json_t *controls_json(const json_t *arguments) {
    json_t *values = json_object();
    for (const Control *control = controls; control->name; control++) {
        const char *text = arguments_text(arguments, control->name);
        if (json_object_get(arguments, control->name))
            json_object_set_new(values, control->name, text ? json_text(text) : json_true());
    }
    return values;
}

// As they were given, or else as they turned out.
static json_t *options_json(const Viewer *viewer) {
    const cltrace_settings *settings = &viewer->resolved;
    const cltrace_load_options *load = &viewer->invocation.options.load;
    const double time = !isnan(load->time) ? load->time
                                           : (double)viewer->exhibit.frame /
                                                 (isnan(load->fps) ? CLTRACE_USUAL_FPS : load->fps);
    json_t *values = controls_json(viewer->invocation.arguments);
    json_object_update_new(values, json_pack("{s:f, s:f, s:i, s:f, s:I, s:o}", "exposure",
                                             settings->exposure, "env-rotate", settings->env_rotate,
                                             "samples", (int)settings->samples, "time", time,
                                             "frame", (json_int_t)viewer->exhibit.frame, "where",
                                             json_text(load->where ? load->where : "")));
    return values;
}

static json_t *input_json(const Viewer *viewer) {
    static const char *const kinds[] = {"model", "scene", "model", "particles"};
    const Options *start = viewer->start;
    const char *path = start->input_count ? start->inputs[0] : NULL;
    json_t *columns = json_array();
    const char *column = NULL;
    for (size_t i = 0; (column = cltrace_scene_column(viewer->exhibit.scene, i)); i++)
        json_array_append_new(columns, json_text(column));
    json_t *input =
        json_pack("{s:o, s:s, s:I, s:o}", "name", json_text(path ? path : "Bouncing spheres"),
                  "kind", path ? kinds[cltrace_input_kind_of(path, start->load.format)] : "demo",
                  "frames", (json_int_t)viewer->frame_count, "columns", columns);
    static const char *const described[] = {"spheres", "triangles", "cameras", "animations",
                                            "warnings"};
    for (size_t i = 0; i < sizeof described / sizeof *described; i++)
        json_object_set(input, described[i],
                        json_object_get(viewer->exhibit.description, described[i]));
    return input;
}

static json_t *picture_json(const Viewer *viewer) {
    const cltrace_settings *settings = &viewer->resolved;
    const bool is_cropped = settings->crop[2];
    return json_pack("{s:i, s:i, s:b, s:I, s:b, s:i, s:f}", "width",
                     (int)(is_cropped ? settings->crop[2] : settings->width), "height",
                     (int)(is_cropped ? settings->crop[3] : settings->height), "isCropped",
                     is_cropped, "change", (json_int_t)viewer->shown.change, "isDraft",
                     viewer->shown.is_draft, "samples", (int)viewer->shown.samples, "raysASecond",
                     viewer->shown.rays_a_second);
}

static json_t *command_json(const Viewer *viewer) {
    Blob line;
    FILE *stream = blob_open(&line);
    if (stream)
        invocation_print(&viewer->invocation, stream);
    json_t *command = blob_close(&line, stream, true) ? json_string(line.data) : NULL;
    free(line.data);
    return command;
}

void report_publish(const Viewer *viewer, Blob picture) {
    static const char *const activities[] = {"moving", "moving", "rendering", "denoising", "done"};
    const cltrace_error *error =
        viewer->render_error.status ? &viewer->render_error : &viewer->file_error;
    json_t *state = json_pack(
        "{s:I, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "change",
        (json_int_t)viewer->change_count, "activity",
        viewer->is_loading ? "loading" : activities[viewer->phase], "error",
        json_text(error->status ? error->message : ""), "device",
        json_text(cltrace_device_name(viewer->device)), "input", input_json(viewer), "picture",
        picture_json(viewer), "camera", camera_json(viewer), "options", options_json(viewer),
        "firstOptions", controls_json(viewer->first_arguments), "command", command_json(viewer));
    exchange_publish(viewer->exchange, (Blob){json_dumps(state, JSON_COMPACT)}, picture);
    json_decref(state);
}
