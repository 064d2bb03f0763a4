#include "output/movie.h"
#include "api/handles.h"

#include <stdlib.h>

struct cltrace_movie {
    Movie movie;
    cltrace_guard *guard;
};

bool cltrace_is_movie(const char *path) {
    return path && is_movie_format(path);
}

cltrace_status cltrace_movie_open(cltrace_guard *guard, const char *path, double fps,
                                  cltrace_movie **movie, cltrace_error *error) {
    if (!guard || !path || !movie)
        return api_null_argument(__func__, error);
    *movie = NULL;
    cltrace_load_options rate = load_options_unset();
    rate.fps = fps;
    Error cause;
    if (!load_options_check(&rate, &cause) ||
        !(is_movie_format(path) ||
          FAIL(&cause, ERROR_ARGUMENT, "%s: end a movie's name in .mp4, .webm or .gif", path)))
        return api_result(false, &cause, error);
    const cltrace_status status = cltrace_guard_reserve(guard, &(cltrace_outputs){path}, error);
    if (status)
        return status;
    *movie = malloc(sizeof **movie);
    if (*movie) {
        **movie = (cltrace_movie){{.fps = value_or(fps, CLTRACE_USUAL_FPS)}, guard};
        text_append((*movie)->movie.path, PATH_MAX, "%s", path);
    }
    return api_result(*movie || FAIL_NO_MEMORY(&cause), &cause, error);
}

cltrace_status cltrace_movie_add(cltrace_movie *movie, const cltrace_image *image,
                                 cltrace_error *error) {
    if (!movie || !image)
        return api_null_argument(__func__, error);
    Error cause;
    return api_result(movie_add(&movie->movie, image, &cause), &cause, error);
}

cltrace_status cltrace_movie_finish(cltrace_movie *movie, cltrace_error *error) {
    if (!movie)
        return api_null_argument(__func__, error);
    const cltrace_status status =
        cltrace_guard_check(movie->guard, &(cltrace_outputs){movie->movie.path}, error);
    if (status)
        return status;
    OutputGroup group = {&movie->guard->guard.temporaries};
    Error cause;
    const bool ok = movie_finish(&movie->movie, &group, &cause);
    return api_result(output_group_finish(&group, ok, &cause), &cause, error);
}

void cltrace_movie_free(cltrace_movie *movie) {
    if (movie)
        movie_free(&movie->movie);
    free(movie);
}
