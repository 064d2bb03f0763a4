#include "cli/outputs.h"

#include "cli/values.h"

#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PASS_COUNT = CLTRACE_PASS_ID + 1 };

bool outputs_name(const char *pattern, uint64_t frame, char *path, size_t size) {
    const char *last = strrchr(pattern, '#');
    const char *first = last;
    while (first && first > pattern && first[-1] == '#')
        first--;
    // A lone '#' is part of a name.
    if (first == last)
        snprintf(path, size, "%s", pattern);
    else
        snprintf(path, size, "%.*s%0*llu%s", (int)(first - pattern), pattern,
                 (int)(last - first + 1), (unsigned long long)frame, last + 1);
    return first != last;
}

static bool is_wanted(const Options *options, int pass) {
    return pass == CLTRACE_PASS_COLOR || options->settings.passes >> pass & 1;
}

// The passes of NAME.EXT go to NAME.PASS.pfm.
static void pass_path(const char *output, int pass, char path[PATH_MAX]) {
    if (pass == CLTRACE_PASS_COLOR) {
        snprintf(path, PATH_MAX, "%s", output);
        return;
    }
    int length = 0;
    const char *name = choice_name(PASS_NAMES, pass - 1, &length);
    const char *dot = strrchr(output, '.');
    snprintf(path, PATH_MAX, "%.*s.%.*s.pfm", dot ? (int)(dot - output) : 0, output, length, name);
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

static bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static cltrace_status refuse(const char *path, const char *problem, cltrace_error *error) {
    snprintf(error->message, sizeof error->message, "%.800s: %s", path, problem);
    return error->status = CLTRACE_BAD_ARGUMENT;
}

cltrace_status outputs_check(const Options *options, cltrace_error *error) {
    if (strcmp(options->output, "-") == 0) {
        if (options->settings.passes)
            return refuse("-o -", "passes need a file to stand beside; name one", error);
        if (isatty(STDOUT_FILENO))
            return refuse("-o -", "standard output is a terminal; redirect it", error);
    }
    if (options->settings.legend &&
        (ends_with(options->output, ".exr") || ends_with(options->output, ".pfm")))
        return refuse(options->output, "a legend is drawn only on .png, .jpg and .ppm", error);
    if (is_same_file(options->stats, options->input) ||
        is_same_file(options->stats, options->env_file))
        return refuse(options->stats, "it is the input; give --stats another file", error);
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        if (!is_wanted(options, pass))
            continue;
        char path[PATH_MAX];
        pass_path(options->output, pass, path);
        const bool needs_alpha = pass == CLTRACE_PASS_COLOR && options->settings.transparent;
        if (needs_alpha ? cltrace_check_transparent_image_path(path, error)
                        : cltrace_check_image_path(path, error))
            return error->status;
        if (is_same_file(path, options->input) || is_same_file(path, options->env_file) ||
            is_same_file(path, options->stats))
            return refuse(path, "it is named twice; give the output another name", error);
    }
    return options->stats ? cltrace_check_path(options->stats, error) : CLTRACE_OK;
}

cltrace_status outputs_write_images(const Options *options, const cltrace_image *image,
                                    cltrace_error *error) {
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        char path[PATH_MAX];
        pass_path(options->output, pass, path);
        if (is_wanted(options, pass) && cltrace_image_write(image, (cltrace_pass)pass, path, error))
            return error->status;
    }
    return CLTRACE_OK;
}
