#include "cli/cache_folder.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable_or(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && value[0] ? value : otherwise;
}

static bool usual_cache_is_writable(void) {
    const char *cache = variable_or("XDG_CACHE_HOME", NULL);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s/pocl/kcache", cache ? cache : variable_or("HOME", ""),
             cache ? "" : "/.cache");
    // The nearest folder that exists decides.
    while (access(path, W_OK | X_OK) != 0) {
        char *slash = strrchr(path, '/');
        if (errno != ENOENT || !slash)
            return false;
        *slash = '\0';
    }
    return true;
}

void provide_cache_folder(void) {
    if (usual_cache_is_writable())
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/cltrace-cache-%lu", variable_or("TMPDIR", P_tmpdir),
             (unsigned long)geteuid());
    mkdir(path, 0700);
    // Code is loaded from it, so it must be no one else's.
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & 077))
        setenv("XDG_CACHE_HOME", path, 1);
}
