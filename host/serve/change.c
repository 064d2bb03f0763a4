#include "serve/change.h"

#include "cli/message.h"
#include "cli/outputs.h"

#include <math.h>

#define PLACING (EFFECT_VIEW | EFFECT_CAMERA)
#define CAMERA_OPTIONS "from at up fov orthographic aperture focus view camera views"

const Control controls[] = {
    {"from", PLACING},
    {"at", PLACING},
    {"up", PLACING},
    {"fov", PLACING},
    {"orthographic", PLACING},
    {"aperture", EFFECT_VIEW},
    {"focus", EFFECT_VIEW},
    {"view", PLACING, "from at focus camera views", "up file-lights"},
    {"camera", PLACING, CAMERA_OPTIONS, "file-lights"},
    {"env", EFFECT_SCENE},
    {"env-rotate", EFFECT_VIEW},
    {"exposure", EFFECT_LOOK},
    {"background", EFFECT_VIEW, "transparent"},
    {"transparent", EFFECT_VIEW, "background"},
    {"denoise", EFFECT_VIEW},
    {"samples", EFFECT_VIEW, "sample-range"},
    {"resolution", EFFECT_VIEW | EFFECT_SIZE, "crop"},
    {"animation", EFFECT_SCENE},
    {"time", EFFECT_POSE, "frame frames"},
    {"frame", EFFECT_SCENE, "time frames"},
    {"color-by", EFFECT_SCENE, "color-range color-scale legend-title"},
    {"colormap", EFFECT_SCENE},
    {"legend", EFFECT_VIEW, "legend-title"},
    {"where", EFFECT_SCENE},
    {NULL},
};

static const Control *find_control(const char *name) {
    const Control *control = controls;
    while (control->name && strcmp(control->name, name) != 0)
        control++;
    return control->name ? control : NULL;
}

// Gives each of the named options the texts that it has in `source`, which may be NULL.
static bool restore(json_t *arguments, const char *names, const json_t *source) {
    bool ok = true;
    for (size_t length = 0; names && *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        json_t *texts = json_object_get(source, name);
        if (texts)
            ok &= json_object_set(arguments, name, texts) == 0;
        else
            json_object_del(arguments, name);
    }
    return ok;
}

double camera_distance(const cltrace_settings *resolved) {
    const double *from = resolved->from;
    const double *at = resolved->at;
    return hypot(hypot(from[0] - at[0], from[1] - at[1]), from[2] - at[2]);
}

double field_of_view(const cltrace_settings *resolved) {
    return isnan(resolved->view_height)
               ? resolved->fov
               : atan(resolved->view_height / 2 / camera_distance(resolved)) * 360 / M_PI;
}

// Each is rounded to five digits of `scale`, which keeps the command short.
static bool set_numbers(json_t *arguments, const char *name, const double *numbers, size_t count,
                        double scale) {
    const double step = isnormal(scale) ? pow(10, floor(log10(fabs(scale))) - 4) : 1;
    char text[100] = "";
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%.15g", i ? "," : "",
                 rint(numbers[i] / step) * step + 0.0);
    }
    return arguments_set(arguments, name, text);
}

static bool set_number(json_t *arguments, const char *name, double number) {
    return set_numbers(arguments, name, &number, 1, number);
}

static cltrace_settings current_camera(const Situation *situation) {
    cltrace_settings camera = *situation->resolved;
    camera.orthographic = !isnan(camera.view_height);
    camera.fov = field_of_view(&camera);
    return camera;
}

static bool place_camera(json_t *arguments, const Situation *situation,
                         const cltrace_settings *camera) {
    const Options *options = &situation->invocation->options;
    const double height = camera_distance(camera) * fmin(2 * tan(camera->fov * M_PI / 360), 1);
    // A camera file stays for what no option can say, such as its principal point.
    const bool keeps_file =
        options->camera_file && !options->camera_count && isnan(options->settings.view_height);
    const bool may_have_lens =
        keeps_file || options->input_count == 0 ||
        cltrace_input_kind_of(options->inputs[0], options->load.format) == CLTRACE_SCENE_INPUT;
    const json_t *before = situation->invocation->arguments;
    return restore(arguments, CAMERA_OPTIONS, NULL) &&
           restore(arguments, "camera", keeps_file ? before : NULL) &&
           restore(arguments, "turntable", options->frames_end ? NULL : before) &&
           set_numbers(arguments, "from", camera->from, 3, height) &&
           set_numbers(arguments, "at", camera->at, 3, height) &&
           set_numbers(arguments, "up", camera->up, 3, 0.1) &&
           set_number(arguments, "fov", camera->fov) &&
           (!camera->orthographic || arguments_set(arguments, "orthographic", NULL)) &&
           ((camera->aperture == 0 && !may_have_lens) ||
            set_number(arguments, "aperture", camera->aperture)) &&
           (camera->aperture == 0 || set_number(arguments, "focus", camera->focus)) &&
           (!situation->only_file_lights || arguments_set(arguments, "file-lights", NULL));
}

json_t *change_pin_camera(const Situation *situation) {
    const cltrace_settings camera = current_camera(situation);
    json_t *arguments = json_copy(situation->invocation->arguments);
    if (arguments && place_camera(arguments, situation, &camera))
        return arguments;
    json_decref(arguments);
    return NULL;
}

static bool names_map(const char *env) {
    return env && strcmp(env, "studio") != 0 && strcmp(env, "none") != 0;
}

// What the page sends never leads to a file that the command line did not name.
static const char *fault_of_text(const Situation *situation, const char *name, const char *text) {
    const char *first = arguments_text(situation->first_arguments, name);
    if (first && strcmp(text, first) == 0)
        return NULL;
    if ((strcmp(name, "env") == 0 && names_map(text)) ||
        (strcmp(name, "camera") == 0 && ends_with(text, ".json")))
        return "the page cannot name a file";
    if (strncmp(text, "--", 2) == 0)
        return "its value cannot start with two dashes";
    cltrace_settings size = {0};
    if (strcmp(name, "resolution") == 0)
        cltrace_option_parse(option_named(name), text, &size, NULL);
    return size.width > MAX_PAGE_IMAGE_SIDE || size.height > MAX_PAGE_IMAGE_SIDE
               ? "the page may ask for at most 4096x4096"
               : NULL;
}

// A setting goes into `camera` too.
static cltrace_status set_option(const Situation *situation, const char *name, const json_t *value,
                                 json_t *arguments, cltrace_settings *camera,
                                 cltrace_error *error) {
    const cltrace_option *option = option_named(name);
    if (json_is_null(value) || json_is_false(value)) {
        json_object_del(arguments, name);
        camera->orthographic &= strcmp(name, "orthographic") != 0;
        return CLTRACE_OK;
    }
    const char *text = json_string_value(value);
    const char *fault = text                  ? fault_of_text(situation, name, text)
                        : json_is_true(value) ? NULL
                                              : "its value must be a text, true, false or null";
    if (fault)
        return refuse(name, fault, error);
    Options spare = {0};
    void *const owners[] = {camera, &spare.load, &spare};
    cltrace_error cause;
    if (cltrace_option_parse(option, text, owners[option->owner], &cause))
        return refuse(name, cause.message, error);
    return arguments_set(arguments, name, text) ? CLTRACE_OK : lack_memory(error);
}

static bool displace(const Situation *situation, const Control *control, json_t *arguments) {
    const bool picks_frame =
        strcmp(control->name, "frame") == 0 || strcmp(control->name, "time") == 0;
    // A single frame is no movie.
    if (picks_frame && situation->invocation->options.makes_movie)
        json_object_del(arguments, "output");
    return restore(arguments, control->displaces, NULL) &&
           restore(arguments, control->restores, situation->first_arguments);
}

static cltrace_status set_options(const Situation *situation, json_t *request, json_t *arguments,
                                  cltrace_error *error) {
    cltrace_settings camera = current_camera(situation);
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(request, name, value) {
        const Control *control = find_control(name);
        if (!control)
            return refuse(name, "the page cannot change that", error);
        if (!displace(situation, control, arguments))
            return lack_memory(error);
        if (set_option(situation, name, value, arguments, &camera, error))
            return error->status;
    }
    const bool changes_pose = json_object_get(request, "frame") || json_object_get(request, "time");
    const bool places = json_is_string(json_object_get(request, "from")) ||
                        (changes_pose && situation->frames_each_pose &&
                         !json_object_get(request, "view") && !json_object_get(arguments, "from"));
    return !places || place_camera(arguments, situation, &camera) ? CLTRACE_OK : lack_memory(error);
}

static cltrace_status reset(const Situation *situation, const char *what, json_t *arguments,
                            cltrace_error *error) {
    json_t *first = (json_t *)situation->first_arguments;
    if (strcmp(what, "all") != 0 && strcmp(what, "camera") != 0)
        return refuse("reset", "it takes camera or all", error);
    const bool ok = strcmp(what, "all") == 0
                        ? json_object_clear(arguments) == 0 && !json_object_update(arguments, first)
                        : restore(arguments, CAMERA_OPTIONS " file-lights", first);
    return ok ? CLTRACE_OK : lack_memory(error);
}

cltrace_status change_apply(const Situation *situation, json_t *request, json_t **arguments,
                            cltrace_error *error) {
    const char *what = json_string_value(json_object_get(request, "reset"));
    *arguments = json_copy(situation->invocation->arguments);
    const cltrace_status status = !*arguments ? lack_memory(error)
                                  : what      ? reset(situation, what, *arguments, error)
                                              : set_options(situation, request, *arguments, error);
    if (status) {
        json_decref(*arguments);
        *arguments = NULL;
    }
    return status;
}

static unsigned effects_of(const char *name, const char *before, const char *after) {
    // Only a map is part of the scene.
    if (strcmp(name, "env") == 0 && !names_map(before) && !names_map(after))
        return EFFECT_VIEW;
    // It only ever confirms how the model is lit, or leaves that to its camera again.
    if (strcmp(name, "file-lights") == 0)
        return PLACING;
    const Control *control = find_control(name);
    return control ? control->effects : EFFECT_SCENE;
}

static unsigned effects_one_way(json_t *arguments, const json_t *others) {
    unsigned effects = 0;
    const char *name = NULL;
    const json_t *texts = NULL;
    json_object_foreach(arguments, name, texts) {
        if (!json_equal(texts, json_object_get(others, name)))
            effects |=
                effects_of(name, arguments_text(arguments, name), arguments_text(others, name));
    }
    return effects;
}

unsigned change_effects(json_t *before, json_t *after) {
    return effects_one_way(before, after) | effects_one_way(after, before);
}
