#include "cli/message.h"
#include "cli/option_table.h"
#include "cli/values.h"

#include <stdlib.h>
#include <string.h>

void options_print_help(FILE *stream) {
    enum { HELP_COLUMN = 30 };
    fprintf(stream,
            "Usage: cltrace [INPUT...] [options]\n       cltrace merge PART.exr...|CHECKPOINT -o "
            "FILE\n\n%s",
            command_description);
    for (const Option *option = option_table; option->help; option++) {
        if (option->kind == HEADING) {
            fprintf(stream, "\n%s:\n", option->help);
            continue;
        }
        int used =
            fprintf(stream, "  %s%s%s %s", option->alias ? option->alias : "",
                    option->alias ? ", " : "", option->name, option->value ? option->value : "");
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

static const Option *find_option(const char *text, size_t length) {
    const char *nearest = NULL;
    size_t best = length / 3;
    for (const Option *option = option_table; option->help; option++) {
        if (is_named(option->name, text, length) || is_named(option->alias, text, length))
            return option;
        if (option->name && likeness(option->name, text, length) > best) {
            nearest = option->name;
            best = likeness(nearest, text, length);
        }
    }
    if (nearest)
        say("cltrace: unknown option %.*s; did you mean %s? See cltrace --help", (int)length, text,
            nearest);
    else
        say("cltrace: unknown option %.*s; see cltrace --help", (int)length, text);
    return NULL;
}

static bool read_value(const Option *option, const char *text, void *field) {
    uint64_t count = 0;
    int choice = 0;
    switch (option->kind) {
    case TEXT:
        *(const char **)field = text;
        return *text != '\0';
    case COUNT:
        if (!parse_count(text, 1, UINT32_MAX, &count))
            return false;
        *(uint32_t *)field = (uint32_t)count;
        return true;
    case INDEX:
        return parse_count(text, 0, UINT64_MAX, field);
    case NUMBER:
        return parse_numbers(text, "", 1, field);
    case SPAN:
        return parse_numbers(text, ":,", 2, field);
    case VECTOR:
        return parse_numbers(text, ",", 3, field);
    case RESOLUTION:
        return parse_counts(text, "xX", 1, 2, field);
    case CHOICE:
    case CHOICE_OR_AUTO:
        choice = parse_choice(text, strlen(text), option->value);
        *(int *)field = choice + (option->kind == CHOICE_OR_AUTO);
        return choice >= 0;
    case RANGE:
        return parse_range(text, field);
    case SLICE:
        choice = parse_choice(text, strcspn(text, "="), "x|y|z");
        return choice >= 0 && text[1] == '=' &&
               parse_range(text + 2, ((double(*)[2])field)[choice]);
    case COPIES:
        return parse_counts(text, "xX", 1, 3, field);
    case FRAMES:
        return parse_frames(text, &((Options *)field)->load.frame, &((Options *)field)->frames_end);
    case SAMPLE_RANGE:
        return parse_counts(text, ":", 0, 2, field) && ((uint32_t *)field)[1] > 0;
    case CROP:
        return parse_counts(text, ",", 0, 4, field) && ((uint32_t *)field)[2] > 0;
    case PASSES:
        return parse_choice_set(text, PASS_NAMES, field);
    default:
        return false;
    }
}

static const char *expected_value(const Option *option) {
    static const char *const by_kind[PASSES + 1] = {
        [COUNT] = "a whole number from 1",        [INDEX] = "a whole number from 0",
        [NUMBER] = "a number, such as 0.5",       [VECTOR] = "three numbers, such as 1,2.5,-3",
        [RESOLUTION] = "a size, such as 800x600",
    };
    return by_kind[option->kind] ? by_kind[option->kind] : option->value;
}

// Reads the option at `*next`, as "--name value" or "--name=value", and moves past it.
static bool read_option(char ***next, Options *options) {
    const char *text = *(*next)++;
    const size_t length = strcspn(text, "=");
    const Option *option = find_option(text, length);
    if (!option)
        return false;
    static const char merge_options[] =
        " --output --tonemap --exposure --denoise --strict --quiet --help ";
    if (options->merges && !strstr(merge_options, option->name)) {
        say("cltrace: merge takes only%s", merge_options);
        return false;
    }
    options->is_given[option - option_table] = true;
    void *field = (char *)options + option->offset;
    if (option->kind == FLAG) {
        *(bool *)field = true;
        if (text[length])
            say("cltrace: %s takes no value", option->name);
        return !text[length];
    }
    const char *value = text[length] ? text + length + 1 : *(*next)++;
    if (value && strncmp(value, "--", 2) != 0 && read_value(option, value, field))
        return true;
    say("cltrace: %.*s needs %s%s%s%s", (int)length, text, expected_value(option),
        value ? ", not \"" : "", value ? value : "", value ? "\"" : "");
    return false;
}

// Some values stand for something else than their option's usual one.
static void interpret(Options *options) {
    if (!options->output)
        options->output = options->frames_end || options->turntable ? "out####.png" : "out.png";
    const char *env = options->env_file;
    options->settings.env =
        (cltrace_env)(env ? 1 + parse_choice(env, strlen(env), "studio|none") : 0);
    if (options->settings.env != CLTRACE_ENV_DEFAULT)
        options->env_file = NULL;
    if (options->settings.camera && ends_with(options->settings.camera, ".json")) {
        options->camera_file = options->settings.camera;
        options->settings.camera = NULL;
    }
    options->load.count_frames = options->info;
}

bool options_parse(int count, char **arguments, Options *options) {
    *options = (Options){.inputs = calloc((size_t)count + 1, sizeof *options->inputs),
                         .load = cltrace_default_load_options(),
                         .settings = cltrace_default_settings(),
                         .merges = count > 1 && strcmp(arguments[1], "merge") == 0};
    if (!options->inputs) {
        say("cltrace: out of memory");
        return false;
    }
    bool options_ended = false;
    for (char **next = arguments + 1 + options->merges; next < arguments + count;) {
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
    interpret(options);
    return true;
}

void options_free(Options *options) {
    free((void *)options->inputs);
}
