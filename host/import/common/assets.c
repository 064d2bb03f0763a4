#include "import/common/assets.h"

#include "base/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool assets_for(const char *model_path, const char *given, NameTable *named, Assets *assets,
                Error *error) {
    *assets = (Assets){.is_default = !given, named};
    char folder[PATH_MAX];
    if (given && !realpath(given, assets->root))
        return FAIL(error, ERROR_ARGUMENT, "the asset root %s: %s", given, strerror(errno));
    if (!given &&
        !(path_beside(model_path, span_of("."), folder) && realpath(folder, assets->root)))
        return FAIL(error, ERROR_INPUT, "%s: cannot open it: %s; check the path", model_path,
                    strerror(errno));
    return true;
}

void assets_free(Assets *assets) {
    spellings_free(&assets->spellings);
}

// The length of the folder that both are in, with its last slash. Both have their links resolved.
static size_t shared_length(const char *folder, const char *path) {
    size_t shared = 1;
    for (size_t i = 1; folder[i - 1] && folder[i - 1] == path[i - 1]; i++) {
        if (path[i] == '/' && (folder[i] == '/' || !folder[i]))
            shared = i + 1;
    }
    return shared;
}

static bool is_allowed(const Assets *assets, const char *path) {
    const size_t shared = shared_length(assets->root, path);
    const Span next = {path + shared, strcspn(path + shared, "/")};
    const bool is_in_sibling =
        shared == (size_t)(path_file_name(assets->root) - assets->root) && next.start[next.length];
    return shared >= strlen(assets->root) ||
           (assets->is_default && is_in_sibling && span_is_among(next, "textures materials"));
}

// For a missing file: the nearest folder on its way that is there, with a slash after it.
static void resolve_folder(const char *path, char resolved[PATH_MAX]) {
    char start[PATH_MAX] = "";
    text_append(start, sizeof start, "%s%s", path[0] == '/' ? "/./" : "./", path);
    bool is_found = false;
    for (char *slash = NULL; !is_found && (slash = strrchr(start, '/'));) {
        *slash = '\0';
        is_found = realpath(start, resolved);
    }
    resolved[is_found ? strlen(resolved) : 0] = '\0';
    text_append(resolved, PATH_MAX, "/");
}

// No message tells whether a file outside exists.
static bool refuse(const Assets *assets, const char *path, const char *resolved, Error *error) {
    if (!assets->is_default)
        return FAIL(error, ERROR_INPUT, "%s is missing, or outside the --asset-root %s", path,
                    assets->root);
    if (is_allowed(assets, resolved))
        return FAIL(error, ERROR_INPUT, "%s is missing", path);
    const size_t shared = shared_length(assets->root, resolved);
    return FAIL(error, ERROR_INPUT,
                "%s is outside the model's folder; if it is there and you trust the model, give "
                "--asset-root %.*s",
                path, (int)(shared > 1 ? shared - 1 : 1), assets->root);
}

bool asset_check(const Assets *assets, const char *path, char resolved[PATH_MAX], Error *error) {
    if (!name_table_set(assets->named, span_of(path), 0, error))
        return false;
    const bool exists = realpath(path, resolved);
    if (!exists && errno == ENOMEM)
        return FAIL_NO_MEMORY(error);
    if (!exists)
        resolve_folder(path, resolved);
    if (!exists || !is_allowed(assets, resolved))
        return refuse(assets, path, resolved, error);
    struct stat status;
    return (stat(resolved, &status) == 0 && S_ISREG(status.st_mode)) ||
           FAIL(error, ERROR_INPUT, "%s is not a file", path);
}

// The first error stands, unless a later try runs out of memory.
static bool try_again(bool is_found, const Error *cause, Error *error) {
    if (!is_found && cause->kind == ERROR_MEMORY)
        *error = *cause;
    return is_found;
}

static bool try_name(Assets *assets, const char *referrer, const char *name,
                     char resolved[PATH_MAX], Error *error) {
    char joined[PATH_MAX];
    if (!path_beside(referrer, span_of(name), joined))
        return FAIL(error, ERROR_INPUT, "the path %.60s... is too long", name);
    if (asset_check(assets, joined, resolved, error))
        return true;
    Error cause;
    return try_again(
        spellings_correct(&assets->spellings, joined, strlen(joined) - strlen(name), &cause) &&
            asset_check(assets, joined, resolved, &cause),
        &cause, error);
}

bool asset_find(Assets *assets, const char *referrer, Span name, char path[PATH_MAX],
                Error *error) {
    if (span_after(name, "://").start)
        return FAIL(error, ERROR_INPUT, "%.*s is a URL, which cltrace never opens",
                    SPAN_ARGS(name));
    char plain[PATH_MAX] = "";
    text_append(plain, sizeof plain, "%.*s", (int)(name.length < PATH_MAX ? name.length : PATH_MAX),
                name.start);
    for (char *slash = strchr(plain, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    const char *last_part = path_file_name(plain);
    const bool is_on_drive = is_letter(plain[0]) && plain[1] == ':';
    if (try_name(assets, referrer, is_on_drive ? last_part : plain, path, error))
        return true;
    static const char *const folders[] = {"", "textures/", "../textures/"};
    bool is_found = false;
    for (size_t i = last_part == plain; i < COUNT_OF(folders) && !is_found; i++) {
        char moved[PATH_MAX] = "";
        text_append(moved, sizeof moved, "%s%s", folders[i], last_part);
        Error cause;
        is_found = error->kind != ERROR_MEMORY &&
                   try_again(try_name(assets, referrer, moved, path, &cause), &cause, error);
    }
    return is_found;
}

bool asset_note(Assets *assets, const char *referrer, Span name, Error *error) {
    char path[PATH_MAX];
    Error cause;
    return asset_find(assets, referrer, name, path, &cause) || cause.kind != ERROR_MEMORY ||
           FAIL_NO_MEMORY(error);
}
