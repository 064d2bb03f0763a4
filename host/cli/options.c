#include "cli/options.h"

#include "cli/message.h"
#include "cli/option_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void options_print_help(FILE *stream) {
    enum { HELP_COLUMN = 30 };
    fprintf(stream,
            "Usage: cltrace [INPUT...] [options]\n"
            "       cltrace serve [INPUT] [--port N] [options]\n"
            "       cltrace merge PART.exr...|CHECKPOINT -o FILE\n\n%s",
            command_description);
    const cltrace_option *option = NULL;
    for (size_t i = 0; (option = command_option(i)); i++) {
        if (i == 0 || option->topic != command_option(i - 1)->topic)
            fprintf(stream, "\n%s:\n", topics[option->topic].title);
        int used =
            fprintf(stream, "  %s%s--%s %s", option->alias ? option->alias : "",
                    option->alias ? ", " : "", option->name, option->form ? option->form : "");
        if (used >= HELP_COLUMN) {
            fputc('\n', stream);
            used = 0;
        }
        fprintf(stream, "%*s%s\n", HELP_COLUMN - used, "", option->help);
    }
}

static bool is_named(const char *name, const char *text, size_t length) {
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

// How many pairs of neighbouring letters the two have in common.
static size_t likeness(const char *name, const char *text, size_t length) {
    size_t pairs = 0;
    for (size_t i = 1; i + 1 < length; i++)
        pairs += strstr(name + 1, (const char[]){text[i], text[i + 1], '\0'}) != NULL;
    return pairs;
}

static bool find_option(const char *text, size_t length, size_t *index) {
    const char *nearest = NULL;
    size_t best = length / 3;
    const cltrace_option *option = NULL;
    for (*index = 0; (option = command_option(*index)); ++*index) {
        char name[64];
        snprintf(name, sizeof name, "--%s", option->name);
        if (is_named(name, text, length) || is_named(option->alias, text, length))
            return true;
        if (likeness(name, text, length) > best) {
            nearest = option->name;
            best = likeness(name, text, length);
        }
    }
    if (nearest)
        say("cltrace: unknown option %.*s; did you mean --%s? See cltrace --help", (int)length,
            text, nearest);
    else
        say("cltrace: unknown option %.*s; see cltrace --help", (int)length, text);
    return false;
}

static const char *add_to_list(char **list, const char *text) {
    const size_t length = *list ? strlen(*list) : 0;
    char *longer = realloc(*list, length + strlen(text) + 2);
    if (!longer)
        return NULL;
    snprintf(longer + length, strlen(text) + 2, "%s%s", length ? ";" : "", text);
    return *list = longer;
}

// Reads the option at `*next`, as "--name value" or "--name=value", and moves past it.
static bool read_option(char ***next, Options *options) {
    const char *text = *(*next)++;
    const size_t length = strcspn(text, "=");
    size_t index = 0;
    if (!find_option(text, length, &index))
        return false;
    const cltrace_option *option = command_option(index);
    static const char merge_options[] =
        " --output --tonemap --exposure --background --denoise --strict --quiet --help ";
    if (options->merges && !strstr(merge_options, option->name)) {
        say("cltrace: merge takes only%s", merge_options);
        return false;
    }
    options->is_given[index] = true;
    void *const owners[] = {&options->settings, &options->load, options};
    const char *value = text[length]                          ? text + length + 1
                        : option->kind == CLTRACE_OPTION_FLAG ? NULL
                                                              : *(*next)++;
    // That is the next option, after a value that was forgotten.
    if (value && strncmp(value, "--", 2) == 0 && option->kind != CLTRACE_OPTION_FLAG)
        value = NULL;
    options->typed[options->typed_count++] = (TypedOption){option, value};
    if (value && *value && option->kind == CLTRACE_OPTION_LIST)
        value = add_to_list(&options->lists[index], value);
    const bool counts_back = value && value[0] == '-' && strcmp(option->name, "frame") == 0;
    cltrace_error error;
    if (cltrace_option_parse(option, counts_back ? value + 1 : value, owners[option->owner],
                             &error))
        say("cltrace: %.*s %s", (int)length, text, error.message);
    if (strcmp(option->name, "frame") == 0) {
        const uint64_t size = is_from_end(options->load.frame) ? INT64_MAX : options->load.frame;
        options->load.frame = counts_back ? 0 - size : size;
        options->has_one_frame = true;
    }
    return !error.status;
}

// A:B, where either may be left out or count from the end, A:B:STEP, or "all".
static bool read_frames(Options *options) {
    const char *text = strcasecmp(options->frames, "all") == 0 ? ":" : options->frames;
    const char *step = strrchr(text, ':') != strchr(text, ':') ? strrchr(text, ':') : NULL;
    char span[100] = "";
    const size_t length = step ? (size_t)(step - text) : strlen(text);
    memcpy(span, text, length < sizeof span ? length : 0);
    const cltrace_option range = {.kind = CLTRACE_OPTION_RANGE, .form = ""};
    const cltrace_option count = {.kind = CLTRACE_OPTION_COUNT};
    double ends[2];
    uint32_t stride = 1;
    bool ok = !cltrace_option_parse(&range, span, ends, NULL) &&
              (!step || !cltrace_option_parse(&count, step + 1, &stride, NULL));
    for (int i = 0; ok && i < 2; i++)
        ok = isnan(ends[i]) || ((i == 0 || ends[i] != 0) && ends[i] == floor(ends[i]));
    if (!ok) {
        say("cltrace: --frames needs A:B, A:B:STEP or all, not \"%s\"", options->frames);
        return false;
    }
    const uint64_t first = isnan(ends[0]) ? 0 : (uint64_t)fmin(fabs(ends[0]), 0x1p62);
    const uint64_t end = isnan(ends[1]) ? 0 : (uint64_t)fmin(fabs(ends[1]), 0x1p62);
    options->load.frame = ends[0] < 0 ? 0 - first : first;
    options->frames_end = ends[1] > 0 ? end : UINT64_MAX - end;
    options->load.frame_step = stride;
    return true;
}

// Numbers go by their value, so that 9 comes before 10, with or without zeros before them.
static int compare_naturally(const void *a, const void *b) {
    const char *left = *(const char *const *)a;
    const char *right = *(const char *const *)b;
    for (;; left++, right++) {
        const size_t left_digits = strspn(left, "0123456789");
        const size_t right_digits = strspn(right, "0123456789");
        if (left_digits && right_digits) {
            const size_t left_zeros = strspn(left, "0");
            const size_t right_zeros = strspn(right, "0");
            const size_t size = left_digits - left_zeros;
            const int order = size == right_digits - right_zeros
                                  ? memcmp(left + left_zeros, right + right_zeros, size)
                              : size < right_digits - right_zeros ? -1
                                                                  : 1;
            if (order)
                return order;
            left += left_digits;
            right += right_digits;
        }
        if (*left != *right || !*left)
            return (unsigned char)*left - (unsigned char)*right;
    }
}

// From then on the first input stands for them all.
static void join_inputs(Options *options) {
    qsort((void *)options->inputs, options->input_count, sizeof *options->inputs,
          compare_naturally);
    options->load.later_paths = options->inputs + 1;
    options->load.later_path_count = options->input_count - 1;
    options->input_count = 1;
}

// Some values stand for something else than their option's usual one.
static bool interpret(Options *options) {
    options->makes_movie = cltrace_is_movie(options->output);
    const cltrace_option env = {.kind = CLTRACE_OPTION_CHOICE_OR_AUTO, .form = "studio|none"};
    if (options->env_file &&
        !cltrace_option_parse(&env, options->env_file, &options->settings.env, NULL))
        options->env_file = NULL;
    if (options->settings.camera && ends_with(options->settings.camera, ".json")) {
        options->camera_file = options->settings.camera;
        options->settings.camera = NULL;
    }
    options->load.count_frames = options->info;
    // What a texture hides is left out of the unit cube.
    options->load.blank_textures = options->info && !options->load.normalize;
    if (options->is_sequence && options->input_count > 0)
        join_inputs(options);
    return !options->frames || read_frames(options);
}

bool writes_floats(const Options *options) {
    return ends_with(options->output, ".exr") || ends_with(options->output, ".pfm");
}

bool has_use_for_look(const Options *options) {
    return !writes_floats(options) || options->settings.checkpoint ||
           options->settings.sample_range[1];
}

cltrace_status options_complete(Options *options, cltrace_error *error) {
    // The framing would leave room for what is never drawn.
    if (!has_use_for_look(options) || options->settings.sample_range[1])
        options->settings.axes = options->settings.scale_bar = false;
    if (options->camera_file &&
        cltrace_settings_read_cameras(&options->settings, options->camera_file, &options->cameras,
                                      &options->camera_count, error))
        return error->status;
    if (options->camera_count > 0)
        options->settings = options->cameras[0];
    // One camera, in a list or not, needs no number.
    options->camera_count -= options->camera_count == 1;
    const bool plays_steps = options->is_sequence && !options->has_one_frame &&
                             !options->frames_end && view_count(options) == options->turntable;
    if (plays_steps || (options->makes_movie && !has_series(options)))
        options->frames_end = UINT64_MAX;
    if (!options->output)
        options->output = has_series(options) ? "out####.png" : "out.png";
    return cltrace_check_settings(&options->settings, error);
}

bool options_parse(int count, char **arguments, Options *options) {
    *options = (Options){.program = arguments[0],
                         .inputs = calloc((size_t)count + 1, sizeof *options->inputs),
                         .typed = calloc((size_t)count + 1, sizeof *options->typed),
                         .serves = count > 1 && strcmp(arguments[1], "serve") == 0,
                         .load = cltrace_default_load_options(),
                         .settings = cltrace_default_settings(),
                         .merges = count > 1 && strcmp(arguments[1], "merge") == 0};
    options->load.frame_step = 1;
    if (!options->inputs || !options->typed) {
        say("cltrace: out of memory");
        return false;
    }
    bool options_ended = false;
    for (char **next = arguments + 1 + options->merges + options->serves;
         next < arguments + count;) {
        if (!options_ended && strcmp(*next, "--") == 0) {
            options_ended = true;
            next++;
        } else if (options_ended || (*next)[0] != '-') {
            options->inputs[options->input_count++] = *next++;
        } else if (!read_option(&next, options)) {
            return false;
        }
    }
    if (options->merges && options->input_count == 0 && !options->help) {
        say("cltrace: merge needs parts, as in cltrace merge part*.exr -o out.png");
        return false;
    }
    return interpret(options);
}

void options_free(Options *options) {
    free((void *)options->inputs);
    free(options->typed);
    free(options->cameras);
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        free(options->lists[i]);
}
