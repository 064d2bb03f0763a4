#include "output/picture_files.h"

#include "base/destination.h"
#include "base/path.h"
#include "image/image_write.h"
#include "image/layered.h"
#include "output/movie.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

bool picture_files_add(PictureFiles *files, const char *path, Writes writes, Error *error) {
    PlannedFile *file = &files->files[files->count++];
    file->writes = writes;
    return snprintf(file->path, PATH_MAX, "%s", path) < PATH_MAX ||
           fail_to_write(path, ENAMETOOLONG, error);
}

// NAME.EXT becomes NAME.ENDING.
static bool add_beside(PictureFiles *files, const char *picture, const char *ending, Writes writes,
                       Error *error) {
    const Span extension = path_extension(picture);
    char path[PATH_MAX + 1];
    snprintf(path, sizeof path, "%.*s%s", (int)(extension.start - picture), picture, ending);
    if (extension.length == 0)
        return FAIL(error, ERROR_ARGUMENT,
                    "%s: passes and a camera file go beside a picture's file; name one", picture);
    return picture_files_add(files, path, writes, error);
}

bool picture_files(PictureWish wish, PictureFiles *files, Error *error) {
    files->count = 0;
    Destination destination;
    destination_find(wish.path, &destination);
    if (destination.kind == DESTINATION_NOWHERE && path_extension(wish.path).length == 0)
        return true;
    if (destination.kind == DESTINATION_DESCRIPTOR && isatty(destination.descriptor))
        return FAIL(error, ERROR_ARGUMENT, "%s: it is a terminal; redirect it", wish.path);
    if (is_movie_format(wish.path))
        return movie_check(wish.path, wish.has_alpha, error) &&
               ((wish.layers <= 1 && !wish.has_camera && !wish.is_merged) ||
                FAIL(error, ERROR_ARGUMENT,
                     "%s: a movie holds the colour of frames alone; write stills, as in -o "
                     "frame####.png",
                     wish.path)) &&
               picture_files_add(files, wish.path, WRITES_PICTURE, error);
    bool ok = image_check_format(wish.path, wish.has_alpha, error);
    for (Layer layer = CLTRACE_PASS_DEPTH; ok && layer < PASS_COUNT; layer++) {
        char ending[32];
        snprintf(ending, sizeof ending, "%s.pfm", layer_kinds[layer].name);
        files->layers[files->count] = layer;
        if (wish.layers >> layer & 1 && !is_layered_format(wish.path))
            ok = add_beside(files, wish.path, ending, WRITES_PASS, error);
    }
    for (Layer pass = CLTRACE_PASS_MASK; ok && pass <= CLTRACE_PASS_DEPTH16; pass++) {
        files->layers[files->count] = pass;
        if (wish.layers >> pass & 1)
            ok =
                add_beside(files, wish.path, pass == CLTRACE_PASS_MASK ? "mask.png" : "depth16.png",
                           WRITES_PASS, error);
    }
    ok = ok &&
         (!wish.has_camera || add_beside(files, wish.path, "camera.json", WRITES_CAMERA, error));
    files->layers[files->count] = CLTRACE_PASS_COLOR;
    return ok && picture_files_add(files, wish.path,
                                   wish.is_merged ? WRITES_MERGED_PICTURE : WRITES_PICTURE, error);
}
