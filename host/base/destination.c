#include "base/destination.h"

#include "base/path.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// Such an entry looks like a link to the file that is open, but opening that anew would lose the
// stream's place in it.
static int descriptor_named(const char *path) {
    char folder[PATH_MAX];
    struct stat own;
    struct stat descriptors;
    uint64_t number = 0;
    const bool is_entry = span_to_count(span_of(path_file_name(path)), &number) &&
                          number < INT_MAX && path_beside(path, span_of("."), folder) &&
                          stat(folder, &own) == 0 && stat("/dev/fd", &descriptors) == 0 &&
                          own.st_dev == descriptors.st_dev && own.st_ino == descriptors.st_ino;
    return is_entry ? (int)number : -1;
}

static bool follow_links(const char *path, Destination *destination) {
    enum { MOST_LINKS = 40 };
    errno = ENAMETOOLONG;
    bool fits = snprintf(destination->path, PATH_MAX, "%s", path) < PATH_MAX;
    for (int links = 0; fits && links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        char next[PATH_MAX];
        destination->descriptor = descriptor_named(destination->path);
        const ssize_t length = readlink(destination->path, target, sizeof target);
        if (destination->descriptor >= 0 || length < 0)
            return true;
        fits = path_beside(destination->path, (Span){target, (size_t)length}, next);
        errno = fits ? ELOOP : ENAMETOOLONG;
        snprintf(destination->path, PATH_MAX, "%s", fits ? next : "");
    }
    return false;
}

bool destination_find(const char *path, Destination *destination) {
    *destination = (Destination){.descriptor = STDOUT_FILENO};
    if (strcmp(path, "-") != 0 && !follow_links(path, destination))
        return false;
    struct stat *status = &destination->status;
    if (destination->descriptor >= 0) {
        destination->kind = DESTINATION_DESCRIPTOR;
        return destination->exists = fstat(destination->descriptor, status) == 0;
    }
    destination->exists = stat(path, status) == 0;
    if (!destination->exists)
        return errno == ENOENT;
    struct stat null;
    if (S_ISCHR(status->st_mode) && stat("/dev/null", &null) == 0 &&
        null.st_rdev == status->st_rdev)
        destination->kind = DESTINATION_NOWHERE;
    else if (S_ISFIFO(status->st_mode))
        destination->kind = DESTINATION_PIPE;
    else if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        destination->kind = DESTINATION_DEVICE;
    errno = EISDIR;
    return !S_ISDIR(status->st_mode);
}

DestinationKind destination_kind(const char *path) {
    Destination destination;
    destination_find(path, &destination);
    return destination.kind;
}

bool fail_to_write(const char *path, int cause, Error *error) {
    if (cause == ENOMEM)
        return FAIL(error, ERROR_MEMORY, "cannot write %s: " OUT_OF_MEMORY, path);
    const char *advice = "choose another path";
    if (cause == ENOENT)
        advice = "create its folder or choose another path";
    else if (cause == ENOSPC || cause == EDQUOT)
        advice = "free some space or choose another path";
    return FAIL(error, ERROR_OUTPUT, "cannot write %s: %s; %s", path, strerror(cause), advice);
}
