#include "output/guard.h"

#include "base/destination.h"
#include "base/output_file.h"
#include "base/path.h"
#include "film/part.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>

typedef struct {
    char text[NAME_MAX + 48];
} Key;

// It is the same for every link to a file, and changes when the file is replaced.
static Key identity_of(const struct stat *status) {
    Key key = {""};
    text_append(key.text, sizeof key.text, "%jx:%jx", (uintmax_t)status->st_dev,
                (uintmax_t)status->st_ino);
    return key;
}

// A name in a folder, which need not exist.
static Key place_of(const Destination *destination) {
    char folder[PATH_MAX];
    struct stat status = {0};
    if (destination->kind != DESTINATION_FILE)
        return identity_of(&destination->status);
    if (path_beside(destination->path, span_of("."), folder))
        stat(folder, &status);
    Key key = identity_of(&status);
    text_append(key.text, sizeof key.text, "/%s", path_file_name(destination->path));
    return key;
}

static bool protect(Guard *guard, const char *path, uint32_t input, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISCHR(status.st_mode))
        return true;
    const Key key = identity_of(&status);
    return name_table_find(&guard->read, span_of(key.text), &input) ||
           name_table_set(&guard->read, span_of(key.text), input, error);
}

static bool protect_all(Guard *guard, const NameTable *named, uint32_t input, Error *error) {
    bool ok = true;
    for (const char *path = NULL; ok && (path = name_table_next(named, path));)
        ok = protect(guard, path, input, error);
    return ok;
}

bool guard_create(Guard *guard, const char *const *inputs, size_t count,
                  cltrace_load_options options, Error *error) {
    // A lone input is loaded before anything is written, and tells its names then.
    *guard = (Guard){inputs,
                     count,
                     options,
                     {PTHREAD_MUTEX_INITIALIZER},
                     PTHREAD_MUTEX_INITIALIZER,
                     .has_read_all_names = count <= 1};
    bool ok = !options.topology || protect(guard, options.topology, NO_INPUT, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = protect(guard, inputs[i], NO_INPUT, error);
    for (size_t i = 0; ok && i < options.later_path_count; i++)
        ok = protect(guard, options.later_paths[i], NO_INPUT, error);
    return ok;
}

void guard_free(Guard *guard) {
    name_table_free(&guard->read);
    name_table_free(&guard->reserved);
}

bool guard_protect(Guard *guard, const char *path, Error *error) {
    pthread_mutex_lock(&guard->lock);
    const bool ok = protect(guard, path, NO_INPUT, error);
    pthread_mutex_unlock(&guard->lock);
    return ok;
}

static bool is_reserved(const Guard *guard, const char *path) {
    Destination destination;
    return destination_find(path, &destination) &&
           name_table_find(&guard->reserved, span_of(place_of(&destination).text), &(uint32_t){0});
}

bool guard_protect_named(Guard *guard, uint32_t input, const NameTable *named, Error *error) {
    pthread_mutex_lock(&guard->lock);
    const char *clash = name_table_next(named, NULL);
    while (clash && !is_reserved(guard, clash))
        clash = name_table_next(named, clash);
    const bool ok = protect_all(guard, named, input, error) &&
                    (!clash || FAIL(error, ERROR_ARGUMENT,
                                    "%s names %s, which is an output of this command; write to "
                                    "another file",
                                    input == NO_INPUT ? "the scene" : guard->inputs[input], clash));
    pthread_mutex_unlock(&guard->lock);
    return ok;
}

static bool read_all_names(Guard *guard, Error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < guard->input_count; i++) {
        NameTable named = {0};
        ok = import_names(guard->inputs[i], &guard->options, &named, error) &&
             protect_all(guard, &named, i, error);
        name_table_free(&named);
    }
    return guard->has_read_all_names = ok;
}

static bool holds_stats(const Destination *destination) {
    enum { MOST_BYTES = 1 << 28 };
    json_t *document = destination->status.st_size < MOST_BYTES
                           ? json_load_file(destination->path, 0, NULL)
                           : NULL;
    const bool is_stats = json_object_get(document, "rays") &&
                          json_object_get(document, "device") &&
                          json_object_get(json_object_get(document, "seconds"), "render");
    json_decref(document);
    return is_stats;
}

// An option whose value is forgotten takes an input for it, and so hides that from the guard.
static bool check_content(const PlannedFile *file, const Destination *destination, Error *error) {
    if (destination->kind != DESTINATION_FILE || destination->status.st_size == 0)
        return true;
    errno = 0;
    const char *problem = NULL;
    if (file->writes == WRITES_STATS && !holds_stats(destination))
        problem = "it holds something other than statistics; give --stats a file of its own";
    if (file->writes == WRITES_MERGED_PICTURE && holds_samples(destination->path))
        problem = "it is a part of a render; give -o a file of its own";
    if (errno == ENOMEM)
        return FAIL_NO_MEMORY(error);
    return !problem || FAIL(error, ERROR_ARGUMENT, "%s: %s", file->path, problem);
}

static bool check_unread(const Guard *guard, const char *path, const Destination *destination,
                         Error *error) {
    uint32_t input = NO_INPUT;
    if (!destination->exists ||
        !name_table_find(&guard->read, span_of(identity_of(&destination->status).text), &input))
        return true;
    if (input == NO_INPUT)
        return FAIL(error, ERROR_ARGUMENT, "%s: it is an input; write to another file", path);
    return FAIL(error, ERROR_ARGUMENT, "%s: it is a file that %s names; write to another", path,
                guard->inputs[input]);
}

// Pictures may follow each other in a stream, and a device takes anything.
static bool take_place(NameTable *places, const PlannedFile *file, const Destination *destination,
                       Error *error) {
    const Key key = place_of(destination);
    uint32_t earlier = 0;
    if (S_ISCHR(destination->status.st_mode))
        return true;
    if (name_table_find(places, span_of(key.text), &earlier) &&
        (destination->kind == DESTINATION_FILE || earlier != file->writes))
        return FAIL(error, ERROR_ARGUMENT, "%s: it is named twice; give the output another name",
                    file->path);
    return name_table_set(places, span_of(key.text), file->writes, error);
}

static bool admit(Guard *guard, const PlannedFile *files, size_t count, bool reserves,
                  Error *error) {
    NameTable own = {0};
    bool ok = true;
    pthread_mutex_lock(&guard->lock);
    for (const PlannedFile *file = files; ok && file < files + count; file++) {
        Destination destination;
        ok = destination_find(file->path, &destination) || fail_to_write(file->path, errno, error);
        if (ok && reserves && destination.kind == DESTINATION_FILE && destination.exists)
            ok = guard->has_read_all_names || read_all_names(guard, error);
        ok = ok && check_unread(guard, file->path, &destination, error) &&
             output_check(file->path, &guard->temporaries, error) &&
             take_place(&own, file, &destination, error) &&
             check_content(file, &destination, error);
    }
    for (const PlannedFile *file = files; ok && reserves && file < files + count; file++) {
        Destination destination;
        ok = !destination_find(file->path, &destination) ||
             take_place(&guard->reserved, file, &destination, error);
    }
    pthread_mutex_unlock(&guard->lock);
    name_table_free(&own);
    return ok;
}

bool guard_check(Guard *guard, const PlannedFile *files, size_t count, Error *error) {
    return admit(guard, files, count, false, error);
}

bool guard_reserve(Guard *guard, const PlannedFile *files, size_t count, Error *error) {
    return admit(guard, files, count, true, error);
}
