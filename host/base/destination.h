// What writing to a path comes to, once its links are followed.
#pragma once

#include "base/error.h"

#include <limits.h>
#include <sys/stat.h>

typedef enum {
    DESTINATION_FILE,       // it is replaced whole
    DESTINATION_PIPE,       // a named one
    DESTINATION_DEVICE,     // such as a terminal
    DESTINATION_DESCRIPTOR, // one of the process's own: "-", /dev/stdout or /dev/fd/3
    DESTINATION_NOWHERE,    // /dev/null
} DestinationKind;

typedef struct {
    DestinationKind kind;
    char path[PATH_MAX]; // its last part is no link
    int descriptor;
    bool exists;
    struct stat status;
} Destination;

// Sets errno if it fails.
bool destination_find(const char *path, Destination *destination);
// DESTINATION_FILE if it cannot tell.
DestinationKind destination_kind(const char *path);

// `cause` is an errno. Returns false.
bool fail_to_write(const char *path, int cause, Error *error);
