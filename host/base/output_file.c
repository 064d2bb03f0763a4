#include "base/output_file.h"

#include "base/clock.h"
#include "base/random.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char target[PATH_MAX];
    char temporary[PATH_MAX];
} Replacement;

static bool fail_to_write(const char *path, int cause, Error *error) {
    if (cause == ENOMEM)
        return FAIL(error, ERROR_MEMORY, "cannot write %s: " OUT_OF_MEMORY, path);
    const char *advice = "choose another path";
    if (cause == ENOENT)
        advice = "create its folder or choose another path";
    else if (cause == ENOSPC || cause == EDQUOT)
        advice = "free some space or choose another path";
    return FAIL(error, ERROR_OUTPUT, "cannot write %s: %s; %s", path, strerror(cause), advice);
}

static bool is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

// Returns the temporary file's descriptor, or -1 with errno set.
static int replacement_open(const char *path, Replacement *replacement) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    if (exists && (access(path, W_OK) != 0 || !realpath(path, replacement->target)))
        return -1;
    if (!exists)
        snprintf(replacement->target, PATH_MAX, "%s", path);

    const char *slash = strrchr(replacement->target, '/');
    const int folder_length = slash ? (int)(slash - replacement->target) + 1 : 0;
    const uint64_t unique =
        scramble((uint64_t)(clock_seconds() * 1e9) ^ (uintptr_t)replacement) + (uint64_t)getpid();
    snprintf(replacement->temporary, PATH_MAX, "%.*s.cltrace-%016" PRIx64, folder_length,
             replacement->target, unique);
    // Not mkstemp, which would ignore the umask and leave the image readable by its owner alone.
    const int descriptor = open(replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                exists ? old.st_mode & 0777 : 0666);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

// These return 0 or an errno.

static int write_stream(FILE *stream, OutputWriter writer, const void *content) {
    errno = 0;
    if (writer(stream, content) && fflush(stream) == 0)
        return 0;
    return errno ? errno : EIO;
}

static int write_in_place(const char *path, OutputWriter writer, const void *content) {
    FILE *stream = fopen(path, "wb");
    if (!stream)
        return errno;
    const int cause = write_stream(stream, writer, content);
    fclose(stream);
    return cause;
}

static int write_by_replacing(const char *path, OutputWriter writer, const void *content) {
    Replacement replacement;
    const int descriptor = replacement_open(path, &replacement);
    if (descriptor < 0)
        return errno;
    FILE *stream = fdopen(descriptor, "wb");
    int cause = stream ? write_stream(stream, writer, content) : ENOMEM;
    if (!cause && fsync(descriptor) != 0)
        cause = errno;
    if ((stream ? fclose(stream) : close(descriptor)) != 0 && !cause)
        cause = errno;
    if (!cause && rename(replacement.temporary, replacement.target) != 0)
        cause = errno;
    if (cause)
        unlink(replacement.temporary);
    return cause;
}

bool output_write(const char *path, OutputWriter writer, const void *content, Error *error) {
    int cause = 0;
    if (strcmp(path, "-") == 0)
        cause = write_stream(stdout, writer, content);
    else if (is_special(path))
        cause = write_in_place(path, writer, content);
    else
        cause = write_by_replacing(path, writer, content);
    return !cause || fail_to_write(path, cause, error);
}

bool output_check(const char *path, Error *error) {
    if (strcmp(path, "-") == 0)
        return true;
    if (is_special(path))
        return access(path, W_OK) == 0 || fail_to_write(path, errno, error);
    Replacement replacement;
    const int descriptor = replacement_open(path, &replacement);
    if (descriptor < 0)
        return fail_to_write(path, errno, error);
    close(descriptor);
    unlink(replacement.temporary);
    return true;
}
