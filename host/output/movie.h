// Feeds pictures to the ffmpeg program. It encodes into a file with no name, so a movie that is not
// finished leaves nothing behind.
#pragma once

#include "base/output_file.h"
#include "film/image.h"

#include <sys/types.h>

// Start with only `path` and `fps` set.
typedef struct {
    char path[PATH_MAX];
    double fps;
    pid_t encoder; // 0 before the first picture, and once it has ended
    int feed;
    FILE *encoded, *log;
    Image shape; // with no values
    uint8_t *bytes;
    AnnotationStyle style;
} Movie;

bool is_movie_format(const char *path);
// Whether the format suits, and ffmpeg can be run.
bool movie_check(const char *path, bool needs_alpha, Error *error);

bool movie_add(Movie *movie, const cltrace_image *image, Error *error);
bool movie_finish(Movie *movie, OutputGroup *group, Error *error);
void movie_free(Movie *movie);
