#include "base/temporary.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/random.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

void temporaries_lock(Temporaries *all) {
    if (all)
        pthread_mutex_lock(&all->lock);
}

void temporaries_unlock(Temporaries *all) {
    if (all)
        pthread_mutex_unlock(&all->lock);
}

void temporaries_enter(Temporaries *all, Temporary *file) {
    if (all) {
        file->next = all->first;
        all->first = file;
    }
}

void temporaries_leave(Temporaries *all, Temporary *file) {
    Temporary **link = all ? &all->first : NULL;
    while (link && *link && *link != file)
        link = &(*link)->next;
    if (link && *link)
        *link = file->next;
    file->path[0] = '\0';
}

bool temporary_name(Temporary *file, const char *target, const char *tag) {
    const char *own = path_file_name(target);
    const uint64_t number =
        tag ? hash_bytes(0, own, strlen(own))
            : scramble((uint64_t)(clock_seconds() * 1e9) ^ (uintptr_t)file) + (uint64_t)getpid();
    char name[64];
    snprintf(name, sizeof name, ".cltrace-%016" PRIx64 "%s", number, tag ? tag : "");
    if (path_beside(target, span_of(name), file->path))
        return true;
    file->path[0] = '\0';
    errno = ENAMETOOLONG;
    return false;
}

void temporary_remove(Temporaries *all, Temporary *file) {
    if (!file->path[0])
        return;
    temporaries_lock(all);
    unlink(file->path);
    temporaries_leave(all, file);
    temporaries_unlock(all);
}

void temporaries_abandon(Temporaries *all) {
    temporaries_lock(all);
    for (const Temporary *file = all ? all->first : NULL; file; file = file->next)
        unlink(file->path);
}
