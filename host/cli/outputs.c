#include "cli/outputs.h"

#include "cli/message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NAME_MARK "{name}"
#define FILE_MARK "{file}"

cltrace_status refuse(const char *subject, const char *problem, cltrace_error *error) {
    snprintf(error->message, sizeof error->message, "%.800s: %s", subject, problem);
    cltrace_make_printable(error->message);
    return error->status = CLTRACE_BAD_ARGUMENT;
}

static const char *input_file(const char *input) {
    return !input ? "demo" : strrchr(input, '/') ? strrchr(input, '/') + 1 : input;
}

// Without its folder, its extension and a compressor's ending after that.
static const char *input_name(const char *input, int *length) {
    const char *name = input_file(input);
    const bool is_packed = ends_with(name, ".gz") || ends_with(name, ".bz2") ||
                           ends_with(name, ".xz") || ends_with(name, ".zst");
    const size_t whole = is_packed ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    const char *dot = NULL;
    for (const char *c = name; c < name + whole; c++)
        dot = *c == '.' ? c : dot;
    // A name of dots alone would lead out of the folder.
    *length = (int)(dot && strspn(name, ".") < (size_t)(dot - name) ? (size_t)(dot - name) : whole);
    return name;
}

// The last run of '#', or NULL. A lone one is part of a name.
static const char *number_mark(const char *pattern, int *length) {
    const char *last = strrchr(pattern, '#');
    const char *first = last;
    while (first && first > pattern && first[-1] == '#')
        first--;
    *length = first == last ? 0 : (int)(last - first + 1);
    return first == last ? NULL : first;
}

static void expand(const char *pattern, const char *input, uint64_t number, bool makes_folders,
                   char path[PATH_MAX]) {
    int digits = 0;
    int name_length = 0;
    const char *mark = number_mark(pattern, &digits);
    const char *name = input_name(input, &name_length);
    bool is_named = false;
    path[0] = '\0';
    for (size_t used = 0; *pattern && used + 1 < PATH_MAX; used += strlen(path + used)) {
        if (pattern == mark) {
            snprintf(path + used, PATH_MAX - used, "%0*llu", digits, (unsigned long long)number);
            pattern += digits;
        } else if (strncmp(pattern, NAME_MARK, strlen(NAME_MARK)) == 0) {
            snprintf(path + used, PATH_MAX - used, "%.*s", name_length, name);
            pattern += strlen(NAME_MARK);
            is_named = true;
        } else if (strncmp(pattern, FILE_MARK, strlen(FILE_MARK)) == 0) {
            snprintf(path + used, PATH_MAX - used, "%s", name);
            pattern += strlen(FILE_MARK);
            is_named = true;
        } else {
            if (*pattern == '/' && is_named && makes_folders)
                mkdir(path, 0777);
            snprintf(path + used, PATH_MAX - used, "%c", *pattern++);
        }
    }
}

void outputs_name(const Options *options, const char *input, uint64_t number, Outputs *outputs) {
    expand(options->output, input, options->makes_movie ? 0 : number, true, outputs->image);
    expand(options->settings.checkpoint ? options->settings.checkpoint : "", input, number, true,
           outputs->checkpoint);
}

static int compare_names(const void *a, const void *b) {
    int left_length = 0;
    int right_length = 0;
    const char *left = input_name(*(const char *const *)a, &left_length);
    const char *right = input_name(*(const char *const *)b, &right_length);
    return left_length != right_length ? left_length - right_length
                                       : memcmp(left, right, (size_t)left_length);
}

static int compare_files(const void *a, const void *b) {
    return strcmp(input_file(*(const char *const *)a), input_file(*(const char *const *)b));
}

static cltrace_status check_names_differ(const Options *options, const char *pattern,
                                         cltrace_error *error) {
    int (*compare)(const void *, const void *) =
        strstr(pattern, FILE_MARK) ? compare_files : compare_names;
    const size_t count = options->input_count;
    const char **sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return lack_memory(error);
    qsort(memcpy(sorted, options->inputs, count * sizeof *sorted), count, sizeof *sorted, compare);
    error->status = CLTRACE_OK;
    for (size_t i = 1; i < count && !error->status; i++) {
        if (compare(&sorted[i - 1], &sorted[i]) == 0) {
            snprintf(
                error->message, sizeof error->message,
                "%.450s and %.450s have the same {name}, so one picture would replace the other; "
                "%s",
                sorted[i - 1], sorted[i],
                compare_files(&sorted[i - 1], &sorted[i]) ? "use {file}, which keeps the extension"
                                                          : "render them apart");
            cltrace_make_printable(error->message);
            error->status = CLTRACE_BAD_ARGUMENT;
        }
    }
    free(sorted);
    return error->status;
}

static cltrace_status check_pattern(const Options *options, const char *pattern,
                                    cltrace_error *error) {
    int digits = 0;
    if (has_series(options) && !number_mark(pattern, &digits) &&
        !(options->makes_movie && pattern == options->output))
        return refuse(pattern, "frames and views need #### in the name, as in frame####.png",
                      error);
    if (options->input_count > 1 && !strstr(pattern, NAME_MARK) && !strstr(pattern, FILE_MARK))
        return refuse(pattern, "several inputs need {name} in the name, as in -o thumbs/{name}.png",
                      error);
    return check_names_differ(options, pattern, error);
}

static cltrace_status check_format(const Options *options, cltrace_error *error) {
    const char *image = options->output;
    if (options->preview && (cltrace_is_stream(image) || options->makes_movie))
        return refuse(image, "a preview needs a file for a still; name one", error);
    if (options->dataset && (cltrace_is_stream(image) || options->makes_movie))
        return refuse(image, "a data set needs stills, as in -o views/####.png", error);
    if ((options->settings.legend || options->settings.legend_title) && writes_floats(options))
        return refuse(image, "a legend is drawn only on .png, .jpg, .webp, .ppm and movies", error);
    if (options->settings.sample_range[1] && !ends_with(image, ".exr"))
        return refuse(image, "a part for merging must be an .exr", error);
    return CLTRACE_OK;
}

cltrace_status outputs_check_patterns(const Options *options, cltrace_error *error) {
    const bool is_stream = cltrace_is_stream(options->output);
    const char *patterns[] = {is_stream ? NULL : options->output, options->settings.checkpoint};
    if (!!options->turntable + !!options->views + !!options->camera_count > 1)
        return refuse("--turntable, --views and a list of cameras", "give only one of them", error);
    if (options->frames_end && (options->views || options->camera_count || options->dataset))
        return refuse("--frames", "many views take one frame; give --frame or --time", error);
    if (options->frames_end && !isnan(options->load.time))
        return refuse("--time", "it holds the model still; leave it out to play frames", error);
    if (options->frames_end && options->input_count == 0)
        return refuse(options->frames ? "--frames" : options->output,
                      "it needs a model or a particle file", error);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (patterns[i] && check_pattern(options, patterns[i], error))
            return error->status;
    }
    return check_format(options, error);
}

cltrace_outputs outputs_files(const Options *options, const Outputs *outputs) {
    return (cltrace_outputs){.picture = outputs->image,
                             .passes = options->settings.passes,
                             .transparent = options->settings.transparent,
                             .camera = options->writes_camera,
                             .merged = options->merges,
                             .checkpoint = outputs->checkpoint[0] ? outputs->checkpoint : NULL};
}
