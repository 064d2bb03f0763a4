#include "base/output_file.h"

#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Returns the temporary file's descriptor, or -1 with errno set.
static int replacement_open(const Destination *destination, Temporaries *temporaries,
                            Replacement *replacement) {
    *replacement = (Replacement){0};
    memcpy(replacement->target, destination->path, PATH_MAX);
    if ((destination->exists && access(destination->path, W_OK) != 0) ||
        !temporary_name(&replacement->fresh, destination->path, NULL))
        return -1;
    const mode_t mode = destination->exists ? destination->status.st_mode & 0777 : 0666;
    temporaries_lock(temporaries);
    // Not mkstemp, which would ignore the umask and leave the image readable by its owner alone.
    const int descriptor =
        open(replacement->fresh.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    const int cause = errno;
    if (descriptor >= 0)
        temporaries_enter(temporaries, &replacement->fresh);
    else
        replacement->fresh.path[0] = '\0';
    temporaries_unlock(temporaries);
    if (descriptor >= 0 && destination->exists)
        fchmod(descriptor, mode);
    errno = cause;
    return descriptor;
}

// Closes the descriptor. Returns 0 or an errno.
static int write_through(int descriptor, bool syncs, OutputWriter writer, const void *content) {
    FILE *stream = fdopen(descriptor, "wb");
    errno = stream ? 0 : errno;
    const bool ok = stream && writer(stream, content) && fflush(stream) == 0 &&
                    (!syncs || fsync(descriptor) == 0);
    const int cause = ok ? 0 : errno ? errno : EIO;
    const bool is_closed = (stream ? fclose(stream) : close(descriptor)) == 0;
    return cause || is_closed ? cause : errno;
}

static int open_in_place(const Destination *destination) {
    if (destination->kind != DESTINATION_DESCRIPTOR)
        return open(destination->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    // What the caller has printed comes first.
    if (destination->descriptor == STDOUT_FILENO)
        fflush(stdout);
    return fcntl(destination->descriptor, F_DUPFD_CLOEXEC, 0);
}

static bool write_in_group(const char *path, OutputGroup *group, OutputWriter writer,
                           const void *content, Error *error) {
    Destination destination;
    if (!destination_find(path, &destination))
        return fail_to_write(path, errno, error);
    const bool is_file = destination.kind == DESTINATION_FILE;
    const int descriptor =
        is_file ? replacement_open(&destination, group->temporaries, &group->files[group->count++])
                : open_in_place(&destination);
    const int cause = descriptor < 0 ? errno : write_through(descriptor, is_file, writer, content);
    return !cause || fail_to_write(path, cause, error);
}

bool output_write(Output output, OutputWriter writer, const void *content, Error *error) {
    if (output.stream) {
        errno = EIO;
        return writer(output.stream, content) || fail_to_write(output.path, errno, error);
    }
    if (output.group)
        return write_in_group(output.path, output.group, writer, content, error);
    OutputGroup own = {0};
    return output_group_finish(&own, write_in_group(output.path, &own, writer, content, error),
                               error);
}

// Until the last has its place, each old file is kept under another name.
static bool replace(Replacement *file, bool is_last) {
    struct stat status;
    if (!is_last && lstat(file->target, &status) == 0 && !S_ISDIR(status.st_mode) &&
        !(temporary_name(&file->old, file->target, NULL) &&
          rename(file->target, file->old.path) == 0)) {
        file->old.path[0] = '\0';
        return false;
    }
    return rename(file->fresh.path, file->target) == 0;
}

static bool replace_all(OutputGroup *group, Error *error) {
    size_t done = 0;
    while (done < group->count && replace(&group->files[done], done + 1 == group->count))
        done++;
    const bool ok = done == group->count || fail_to_write(group->files[done].target, errno, error);
    for (size_t i = 0; i < group->count; i++) {
        Replacement *file = &group->files[i];
        if (file->old.path[0] && ok)
            unlink(file->old.path);
        else if (file->old.path[0])
            rename(file->old.path, file->target);
        else if (!ok && i < done)
            unlink(file->target);
        if (i < done)
            temporaries_leave(group->temporaries, &file->fresh);
    }
    return ok;
}

bool output_group_finish(OutputGroup *group, bool is_complete, Error *error) {
    temporaries_lock(group->temporaries);
    const bool ok = is_complete && replace_all(group, error);
    temporaries_unlock(group->temporaries);
    while (group->count > 0)
        temporary_remove(group->temporaries, &group->files[--group->count].fresh);
    return ok;
}

bool output_check(const char *path, Temporaries *temporaries, Error *error) {
    Destination destination;
    if (!destination_find(path, &destination))
        return fail_to_write(path, errno, error);
    if (destination.kind == DESTINATION_DESCRIPTOR)
        return (fcntl(destination.descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY ||
               fail_to_write(path, EBADF, error);
    if (destination.kind != DESTINATION_FILE)
        return access(path, W_OK) == 0 || fail_to_write(path, errno, error);
    Replacement replacement;
    const int descriptor = replacement_open(&destination, temporaries, &replacement);
    if (descriptor < 0)
        return fail_to_write(path, errno, error);
    close(descriptor);
    temporary_remove(temporaries, &replacement.fresh);
    return true;
}
