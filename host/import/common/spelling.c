#include "import/common/spelling.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { KEY_SIZE = 40 + PATH_MAX };

// By its inode, since a folder has any number of paths. The empty name marks it as listed.
static Span key_of(const struct stat *folder, Span name, char key[KEY_SIZE]) {
    size_t length = (size_t)snprintf(key, KEY_SIZE, "%jx %jx ", (uintmax_t)folder->st_dev,
                                     (uintmax_t)folder->st_ino);
    for (size_t i = 0; i < name.length; i++)
        key[length++] = (char)lower_case(name.start[i]);
    return (Span){key, length};
}

static bool add_name(Spellings *spellings, const struct stat *folder, Span name, Error *error) {
    char text[KEY_SIZE];
    const Span key = key_of(folder, name, text);
    if (name_table_find(&spellings->places, key, &(uint32_t){0}))
        return true;
    const size_t place = spellings->names.count;
    bool ok = true;
    for (size_t i = 0; ok && i < name.length; i++)
        ok = ARRAY_PUSH(&spellings->names, name.start[i], error);
    return ok && name_table_set(&spellings->places, key, place, error);
}

static bool list_once(Spellings *spellings, const char *path, const struct stat *folder,
                      Error *error) {
    char text[KEY_SIZE];
    if (name_table_find(&spellings->places, key_of(folder, span_of(""), text), &(uint32_t){0}))
        return true;
    DIR *listing = opendir(path);
    if (!listing)
        return errno != ENOMEM || FAIL_NO_MEMORY(error);
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing))
        ok = add_name(spellings, folder, span_of(entry->d_name), error);
    closedir(listing);
    return ok && add_name(spellings, folder, span_of(""), error);
}

bool spellings_correct(Spellings *spellings, char *path, size_t start, Error *error) {
    for (char *part = path + start; *part;) {
        const size_t length = strcspn(part, "/");
        char text[KEY_SIZE];
        struct stat status;
        snprintf(text, sizeof text, "%.*s", (int)(part + length - path), path);
        if (length > 0 && lstat(text, &status) != 0) {
            snprintf(text, sizeof text, "%.*s.", (int)(part - path), path);
            uint32_t place = 0;
            if (stat(text, &status) != 0)
                return true;
            if (!list_once(spellings, text, &status, error))
                return false;
            if (!name_table_find(&spellings->places, key_of(&status, (Span){part, length}, text),
                                 &place))
                return true;
            memcpy(part, spellings->names.items + place, length);
        }
        part += length + (part[length] == '/');
    }
    return true;
}

void spellings_free(Spellings *spellings) {
    name_table_free(&spellings->places);
    free(spellings->names.items);
}
