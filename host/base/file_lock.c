#include "base/file_lock.h"

#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// Returns 0, an errno, or ESTALE if the last owner removed the file meanwhile.
static int try_lock(FileLock *lock) {
    lock->descriptor = open(lock->file.path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock->descriptor < 0)
        return errno;
    // Some clusters' file systems have no locks, which is no reason not to render.
    const bool is_taken = flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat held;
    struct stat named;
    if (!is_taken && fstat(lock->descriptor, &held) == 0 && stat(lock->file.path, &named) == 0 &&
        held.st_ino == named.st_ino)
        return 0;
    close(lock->descriptor);
    return is_taken ? EWOULDBLOCK : ESTALE;
}

bool file_lock_take(FileLock *lock, const char *path, Temporaries *temporaries, Error *error) {
    enum { MOST_TRIES = 10 };
    *lock = (FileLock){temporaries};
    Destination destination;
    if (!destination_find(path, &destination) ||
        !temporary_name(&lock->file, destination.path, ".lock"))
        return fail_to_write(path, errno, error);
    temporaries_lock(temporaries);
    int cause = ESTALE;
    for (int tries = 0; cause == ESTALE && tries < MOST_TRIES; tries++)
        cause = try_lock(lock);
    if (cause)
        lock->file.path[0] = '\0';
    else
        temporaries_enter(temporaries, &lock->file);
    temporaries_unlock(temporaries);
    if (cause == EWOULDBLOCK)
        return FAIL(error, ERROR_OUTPUT,
                    "%s: another run is using it; wait for that one, or name another file", path);
    return !cause || fail_to_write(path, cause, error);
}

void file_lock_release(FileLock *lock) {
    if (!lock->file.path[0])
        return;
    temporary_remove(lock->temporaries, &lock->file);
    close(lock->descriptor);
}
