#include "output/movie.h"

#include "base/channel.h"
#include "base/destination.h"
#include "base/path.h"
#include "image/image_write.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): macOS has no header for it.

// Video needs even sides, so an odd one loses its last row or column. Without the tags, players
// guess the matrix from the size.
#define TO_VIDEO "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709"
#define VIDEO_TAGS "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1"

typedef struct {
    const char *extension;
    const char *filter, *arguments, *alpha_arguments; // the last is NULL if it has no alpha
    double most_fps;                                  // beyond which frames are dropped; or 0
} MovieFormat;

// Browsers slow a GIF down if a frame lasts less than a fiftieth of a second.
static const MovieFormat formats[] = {
    {"mp4", TO_VIDEO, VIDEO_TAGS " -c:v libx264 -crf 17 -pix_fmt yuv420p -movflags +faststart"},
    {"webm", TO_VIDEO, VIDEO_TAGS " -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -pix_fmt yuv420p",
     "-pix_fmt yuva420p"},
    {"gif", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "", "", 50},
};

static const MovieFormat *find_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_is_among(path_extension(path), formats[i].extension))
            return &formats[i];
    }
    return NULL;
}

bool is_movie_format(const char *path) {
    return find_format(path) != NULL;
}

// `words` are ours alone, with spaces between them. A group of its own keeps Ctrl-C from it.
static bool spawn_ffmpeg(char *words, const int streams[3], const char *path, pid_t *child,
                         Error *error) {
    char *arguments[64] = {"ffmpeg"};
    char *rest = NULL;
    for (size_t i = 1; i + 1 < COUNT_OF(arguments); i++)
        arguments[i] = strtok_r(i == 1 ? words : NULL, " ", &rest);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    int code = 0;
    for (int i = 0; code == 0 && i < 3; i++)
        code = streams ? posix_spawn_file_actions_adddup2(&actions, streams[i], i)
                       : posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
    code = code ? code : posix_spawnp(child, "ffmpeg", &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    *child = code ? 0 : *child;
    return code == 0 ||
           FAIL(error, ERROR_OUTPUT, "%s: a movie needs the program ffmpeg (%s); install it", path,
                strerror(code));
}

static bool ended_well(pid_t *child) {
    int status = 0;
    while (waitpid(*child, &status, 0) < 0 && errno == EINTR)
        continue;
    *child = 0;
    return status == 0;
}

bool movie_check(const char *path, bool needs_alpha, Error *error) {
    if (needs_alpha && !find_format(path)->alpha_arguments)
        return FAIL(error, ERROR_ARGUMENT,
                    "%s: this format has no transparency; use .webm, or give a background", path);
    pid_t child = 0;
    if (!spawn_ffmpeg((char[]){"-version"}, NULL, path, &child, error))
        return false;
    kill(child, SIGKILL);
    ended_well(&child);
    return true;
}

static bool start(Movie *movie, Image shape, Error *error) {
    const MovieFormat *format = find_format(movie->path);
    const bool has_alpha = shape.channels == 4;
    movie->shape = shape;
    movie->bytes = malloc(image_value_count(&shape));
    if (!movie->bytes)
        return FAIL_NO_MEMORY(error);
    movie->encoded = tmpfile();
    movie->log = tmpfile();
    int ends[2];
    if (!movie->encoded || !movie->log || !channel_open(ends))
        return fail_to_write(movie->path, errno, error);
    char slowing[32] = "";
    if (format->most_fps > 0 && movie->fps > format->most_fps)
        text_append(slowing, sizeof slowing, "fps=%.0f,", format->most_fps);
    char words[1024] = "";
    text_append(
        words, sizeof words,
        "-v error -y -f rawvideo -pix_fmt %s -s %ux%u -framerate %.0f/1000 -i - -vf %s%s %s "
        "%s -f %s /dev/fd/1",
        has_alpha ? "rgba" : "rgb24", shape.width, shape.height, movie->fps * 1000, slowing,
        format->filter, format->arguments,
        has_alpha && format->alpha_arguments ? format->alpha_arguments : "", format->extension);
    const bool ok =
        spawn_ffmpeg(words, (int[]){ends[0], fileno(movie->encoded), fileno(movie->log)},
                     movie->path, &movie->encoder, error);
    close(ends[0]);
    movie->feed = ends[1];
    if (!ok)
        close(ends[1]);
    return ok;
}

static bool end_encoding(Movie *movie, Error *error) {
    shutdown(movie->feed, SHUT_WR);
    const bool ok = ended_well(&movie->encoder);
    close(movie->feed);
    char line[300] = "";
    if (!ok && fseek(movie->log, 0, SEEK_SET) == 0 && fgets(line, sizeof line, movie->log))
        line[strcspn(line, "\n")] = '\0';
    return ok || FAIL(error, ERROR_OUTPUT, "%s: ffmpeg failed: %s", movie->path, line);
}

bool movie_add(Movie *movie, const cltrace_image *image, Error *error) {
    const Image *color = &image_rendering(image)->color;
    const Image shape = {.width = color->width,
                         .height = color->height,
                         .channels = shown_channels(image->look, color)};
    if (!movie->bytes)
        movie->style = image->annotation.style;
    if (!movie->bytes && !start(movie, shape, error))
        return false;
    if (!movie->encoder)
        return FAIL(error, ERROR_ARGUMENT, "%s: the movie has ended", movie->path);
    if (shape.width != movie->shape.width || shape.height != movie->shape.height ||
        shape.channels != movie->shape.channels)
        return FAIL(error, ERROR_ARGUMENT, "%s: the pictures of a movie need one size",
                    movie->path);
    Annotation annotation = image->annotation;
    annotation.style = movie->style;
    if (!image_to_bytes(color, image->look, &annotation, movie->bytes, error))
        return false;
    movie->style = annotation.style;
    return channel_send(movie->feed, movie->bytes, image_value_count(&shape)) ||
           (end_encoding(movie, error) && fail_to_write(movie->path, EPIPE, error));
}

static bool copy_encoded(FILE *stream, const void *content) {
    FILE *encoded = ((const Movie *)content)->encoded;
    char block[1 << 16];
    bool ok = fseek(encoded, 0, SEEK_SET) == 0;
    for (size_t size = 0; ok && (size = fread(block, 1, sizeof block, encoded)) > 0;)
        ok = fwrite(block, 1, size, stream) == size;
    return ok && !ferror(encoded);
}

bool movie_finish(Movie *movie, OutputGroup *group, Error *error) {
    return (movie->encoder ||
            FAIL(error, ERROR_ARGUMENT, "%s: the movie has no picture", movie->path)) &&
           end_encoding(movie, error) &&
           output_write((Output){movie->path, group}, copy_encoded, movie, error);
}

void movie_free(Movie *movie) {
    if (movie->encoder) {
        kill(movie->encoder, SIGKILL);
        end_encoding(movie, &(Error){0});
    }
    if (movie->encoded)
        fclose(movie->encoded);
    if (movie->log)
        fclose(movie->log);
    free(movie->bytes);
}
