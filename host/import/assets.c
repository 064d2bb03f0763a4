#include "import/assets.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool asset_root_for(const char *model_path, const char *given, AssetRoot *root, Error *error) {
    char parent[PATH_MAX];
    if (given && !realpath(given, root->folder))
        return FAIL(error, ERROR_ARGUMENT, "the asset root %s: %s", given, strerror(errno));
    if (!given &&
        !(path_beside(model_path, span_of(".."), parent) && realpath(parent, root->folder)))
        return FAIL(error, ERROR_INPUT, "%s: cannot open it: %s; check the path", model_path,
                    strerror(errno));
    return true;
}

static bool is_under(const AssetRoot *root, const char *path) {
    const size_t length = strlen(root->folder);
    return length == 1 || (strncmp(path, root->folder, length) == 0 && path[length] == '/');
}

bool asset_check(const AssetRoot *root, const char *path, char resolved[PATH_MAX], Error *error) {
    struct stat status;
    // One message for both, so that it does not tell what exists outside.
    if (!realpath(path, resolved) || !is_under(root, resolved)) {
        return FAIL(error, ERROR_INPUT, "%s is missing, or outside %s (see --asset-root)", path,
                    root->folder);
    }
    return (stat(resolved, &status) == 0 && S_ISREG(status.st_mode)) ||
           FAIL(error, ERROR_INPUT, "%s is not a file", path);
}

// Gives each part of the path, from `start` on, the letter case that it has on disk.
static void match_case(char *path, size_t start) {
    for (char *part = path + start; *part;) {
        const size_t length = strcspn(part, "/");
        char folder[PATH_MAX + 1];
        snprintf(folder, sizeof folder, "%.*s.", (int)(part - path), path);
        DIR *listing = opendir(folder);
        if (!listing)
            return;
        char found[NAME_MAX + 1] = "";
        for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
            const bool is_better = !found[0] || strncmp(entry->d_name, part, length) == 0;
            if (is_better && span_is((Span){part, length}, entry->d_name))
                snprintf(found, sizeof found, "%s", entry->d_name);
        }
        closedir(listing);
        if (found[0])
            memcpy(part, found, length);
        part += length + (part[length] == '/');
    }
}

static bool try_name(const AssetRoot *root, const char *referrer, const char *name,
                     char resolved[PATH_MAX], Error *error) {
    char joined[PATH_MAX];
    if (!path_beside(referrer, span_of(name), joined))
        return FAIL(error, ERROR_INPUT, "the path %.60s... is too long", name);
    if (asset_check(root, joined, resolved, error))
        return true;
    Error same_cause;
    match_case(joined, strlen(joined) - strlen(name));
    return asset_check(root, joined, resolved, &same_cause);
}

bool asset_find(const AssetRoot *root, const char *referrer, Span name, char path[PATH_MAX],
                Error *error) {
    if (span_after(name, "://").start)
        return FAIL(error, ERROR_INPUT, "%.*s is a URL, which cltrace never opens",
                    SPAN_ARGS(name));
    char plain[PATH_MAX] = "";
    text_append(plain, sizeof plain, "%.*s", (int)(name.length < PATH_MAX ? name.length : PATH_MAX),
                name.start);
    for (char *slash = strchr(plain, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    Error same_cause;
    const char *last_slash = strrchr(plain, '/');
    if (is_letter(plain[0]) && plain[1] == ':' && last_slash) // a Windows drive
        return try_name(root, referrer, last_slash + 1, path, error);
    return try_name(root, referrer, plain, path, error) ||
           (last_slash && try_name(root, referrer, last_slash + 1, path, &same_cause));
}
