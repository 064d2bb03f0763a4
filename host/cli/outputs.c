#include "cli/outputs.h"

#include "cli/values.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_MARK "{name}"
#define FILE_MARK "{file}"
enum { PASS_COUNT = CLTRACE_PASS_ALBEDO + 1 };

cltrace_status refuse(const char *subject, const char *problem, cltrace_error *error) {
    snprintf(error->message, sizeof error->message, "%.800s: %s", subject, problem);
    cltrace_make_printable(error->message);
    return error->status = CLTRACE_BAD_ARGUMENT;
}

static const char *input_file(const char *input) {
    return !input ? "demo" : strrchr(input, '/') ? strrchr(input, '/') + 1 : input;
}

// Without its folder, its extension and a ".gz" after that.
static const char *input_name(const char *input, int *length) {
    const char *name = input_file(input);
    const size_t whole = strlen(name) - (ends_with(name, ".gz") ? 3 : 0);
    const char *dot = memrchr(name, '.', whole);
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
    expand(options->output, input, number, true, outputs->image);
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
    if (!sorted) {
        *error = (cltrace_error){CLTRACE_OUT_OF_MEMORY, "out of memory"};
        return error->status;
    }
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
    if ((options->frames_end || options->turntable) && !number_mark(pattern, &digits))
        return refuse(pattern, "frames and views need #### in the name, as in frame####.png",
                      error);
    if (options->input_count > 1 && !strstr(pattern, NAME_MARK) && !strstr(pattern, FILE_MARK))
        return refuse(pattern, "several inputs need {name} in the name, as in -o thumbs/{name}.png",
                      error);
    return check_names_differ(options, pattern, error);
}

cltrace_status outputs_check_patterns(const Options *options, cltrace_error *error) {
    const bool is_stream = strcmp(options->output, "-") == 0;
    const char *patterns[] = {is_stream ? NULL : options->output, options->settings.checkpoint};
    if (options->frames_end && options->turntable)
        return refuse("--turntable", "it takes one frame; give --frame in place of --frames",
                      error);
    if (options->frames_end && options->input_count == 0)
        return refuse("--frames", "it needs a particle file", error);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        if (patterns[i] && check_pattern(options, patterns[i], error))
            return error->status;
    }
    return CLTRACE_OK;
}

// NAME.EXT becomes NAME.INFIX.SUFFIX.
static void path_beside(const char *image, const char *infix, int length, const char *suffix,
                        char path[PATH_MAX]) {
    const char *dot = strrchr(image, '.');
    snprintf(path, PATH_MAX, "%.*s.%.*s.%s", dot ? (int)(dot - image) : 0, image, length, infix,
             suffix);
}

// Returns false if the pass has no file of its own.
static bool pass_path(const Options *options, const char *image, int pass, char path[PATH_MAX]) {
    if (pass == CLTRACE_PASS_COLOR) {
        snprintf(path, PATH_MAX, "%s", image);
        return true;
    }
    int length = 0;
    const char *name = choice_name(PASS_NAMES, pass - 1, &length);
    path_beside(image, name, length, "pfm", path);
    return options->settings.passes >> pass & 1 && !ends_with(image, ".exr");
}

static void camera_path(const char *image, char path[PATH_MAX]) {
    path_beside(image, "camera", PATH_MAX, "json", path);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    if (!a || !b)
        return false;
    return strcmp(a, b) == 0 ||
           (stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
            first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static bool is_read(const Options *options, const char *input, const cltrace_scene *scene,
                    const char *path) {
    return is_same_file(path, input) || is_same_file(path, options->env_file) ||
           is_same_file(path, options->camera_file) || cltrace_scene_uses_picture(scene, path);
}

static cltrace_status check_format(const Options *options, const char *image,
                                   cltrace_error *error) {
    const cltrace_settings *settings = &options->settings;
    if (strcmp(image, "-") == 0) {
        if (settings->passes || options->writes_camera || options->preview)
            return refuse("-o -", "passes, a camera file and a preview need a file; name one",
                          error);
        if (isatty(STDOUT_FILENO))
            return refuse("-o -", "standard output is a terminal; redirect it", error);
    }
    if (settings->legend && (ends_with(image, ".exr") || ends_with(image, ".pfm")))
        return refuse(image, "a legend is drawn only on .png, .jpg and .ppm", error);
    if (settings->sample_range[1] && !ends_with(image, ".exr"))
        return refuse(image, "a part for merging must be an .exr", error);
    return settings->transparent ? cltrace_check_transparent_image_path(image, error)
                                 : cltrace_check_image_path(image, error);
}

cltrace_status outputs_check(const Options *options, const char *input, const cltrace_scene *scene,
                             const Outputs *outputs, cltrace_error *error) {
    if (check_format(options, outputs->image, error))
        return error->status;
    char paths[PASS_COUNT + 3][PATH_MAX];
    size_t count = 0;
    for (int pass = 0; pass < PASS_COUNT; pass++)
        count += pass_path(options, outputs->image, pass, paths[count]);
    if (options->writes_camera)
        camera_path(outputs->image, paths[count++]);
    if (outputs->checkpoint[0])
        snprintf(paths[count++], PATH_MAX, "%s", outputs->checkpoint);
    if (options->stats)
        snprintf(paths[count++], PATH_MAX, "%s", options->stats);
    for (size_t i = 0; i < count; i++) {
        if (is_read(options, input, scene, paths[i]))
            return refuse(paths[i],
                          "it is the input, or a file that the input uses; write to another",
                          error);
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (is_same_file(paths[i], paths[earlier]))
                return refuse(paths[i], "it is named twice; give the output another name", error);
        }
        if (i > 0 && cltrace_check_path(paths[i], error))
            return error->status;
    }
    return CLTRACE_OK;
}

cltrace_status outputs_write(const Options *options, const Outputs *outputs, cltrace_image *image,
                             const cltrace_scene *scene, cltrace_error *error) {
    char path[PATH_MAX];
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        if (pass_path(options, outputs->image, pass, path) &&
            cltrace_image_write(image, (cltrace_pass)pass, path, error))
            return error->status;
    }
    camera_path(outputs->image, path);
    return options->writes_camera ? cltrace_image_write_camera(image, scene, path, error)
                                  : CLTRACE_OK;
}
