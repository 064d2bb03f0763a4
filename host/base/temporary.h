// Files that last only while a write or a render does. Their names start with ".cltrace-".
#pragma once

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct Temporary {
    char path[PATH_MAX]; // empty where there is no file
    struct Temporary *next;
} Temporary;

// Lets one thread clean up after the others, before it ends the process. Each function takes NULL
// for it too.
typedef struct {
    pthread_mutex_t lock;
    Temporary *first;
} Temporaries;

// Between these, nothing is abandoned.
void temporaries_lock(Temporaries *all);
void temporaries_unlock(Temporaries *all);
// These need the lock. Leaving does not remove the file.
void temporaries_enter(Temporaries *all, Temporary *file);
void temporaries_leave(Temporaries *all, Temporary *file);

// Names a file in the folder of `target`. With NULL for `tag`, no other has that name.
bool temporary_name(Temporary *file, const char *target, const char *tag);
void temporary_remove(Temporaries *all, Temporary *file);

// Removes the files, and keeps the lock for ever.
void temporaries_abandon(Temporaries *all);
