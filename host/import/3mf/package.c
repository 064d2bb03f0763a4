#include "import/3mf/package.h"

#include "base/path.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

// Real models pack to a tenth, or a little less.
enum { MOST_GROWTH = 200, ALLOWANCE = 64 << 20 };

static Span plain_name(const char *name, char plain[PATH_MAX]) {
    size_t length = 0;
    for (name += strspn(name, "/\\"); *name && length < PATH_MAX; name++) {
        char c = *name;
        if (c == '%' && isxdigit((unsigned char)name[1]) && isxdigit((unsigned char)name[2])) {
            c = (char)strtol((char[]){name[1], name[2], 0}, NULL, 16);
            name += 2;
        }
        plain[length++] = (char)(c == '\\' ? '/' : lower_case(c));
    }
    return (Span){plain, length};
}

const PackagePart *package_find(const Package *package, const char *name) {
    char plain[PATH_MAX];
    uint32_t index = 0;
    return name_table_find(&package->part_by_name, plain_name(name, plain), &index)
               ? &package->parts.items[index]
               : NULL;
}

static bool fail_in_zip(struct archive *zip, const char *name, Error *error) {
    const char *cause = archive_error_string(zip);
    error_set(error, ERROR_INPUT, "%s: it is cut off, or no zip file as a 3MF must be (%s)", name,
              cause ? cause : "a part has the wrong size");
    error_blame_memory(error);
    return false;
}

static bool unpack_part(Package *package, struct archive *zip, const char *name, size_t size,
                        const char *path, Error *error) {
    char plain[PATH_MAX];
    if (!name_table_set(&package->part_by_name, plain_name(name, plain), package->parts.count,
                        error) ||
        !ARRAY_PUSH(&package->parts, (PackagePart){0}, error))
        return false;
    PackagePart *part = &package->parts.items[package->parts.count - 1];
    char label[MESSAGE_SIZE] = "";
    text_append(label, sizeof label, "%s: %.200s", path, name);
    *part = (PackagePart){{malloc(size + 1), size}, strdup(label)};
    if (!part->bytes.data || !part->name)
        return FAIL_NO_MEMORY(error);
    // Asking for a byte more has the checksum checked, and finds a part that understates its size.
    return archive_read_data(zip, part->bytes.data, size + 1) == (la_ssize_t)size ||
           fail_in_zip(zip, part->name, error);
}

// With no package, it only adds up the sizes.
static bool go_through_parts(Package *package, struct archive *zip, Bytes file, const char *path,
                             Error *error) {
    if (archive_read_support_format_zip_seekable(zip) != ARCHIVE_OK ||
        archive_read_open_memory(zip, file.data, file.size) != ARCHIVE_OK)
        return fail_in_zip(zip, path, error);
    uint64_t room = ALLOWANCE + MOST_GROWTH * (uint64_t)file.size;
    for (;;) {
        struct archive_entry *entry = NULL;
        const int status = archive_read_next_header(zip, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return status == ARCHIVE_EOF || fail_in_zip(zip, path, error);
        const char *name = archive_entry_pathname(entry);
        if (!name || span_is(path_extension(name), "gcode"))
            continue;
        const uint64_t size = (uint64_t)archive_entry_size(entry);
        if (size > room)
            return FAIL(error, ERROR_INPUT,
                        "%s: it unpacks to more than the limit of %d times its size", path,
                        MOST_GROWTH);
        room -= size;
        if (package && !unpack_part(package, zip, name, size, path, error))
            return false;
    }
}

bool package_open(Package *package, const char *path, Error *error) {
    *package = (Package){0};
    Bytes file;
    bool ok = file_bytes(path, &file, error);
    // Libarchive drops a name that the thread's locale cannot spell.
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    const locale_t previous = uselocale(unicode);
    for (int pass = 0; ok && pass < 2; pass++) {
        errno = 0;
        struct archive *zip = archive_read_new();
        ok = zip ? go_through_parts(pass ? package : NULL, zip, file, path, error)
                 : FAIL_NO_MEMORY(error);
        archive_read_free(zip);
    }
    uselocale(previous);
    if (unicode)
        freelocale(unicode);
    free(file.data);
    return ok;
}

void package_close(Package *package) {
    for (size_t i = 0; i < package->parts.count; i++) {
        free(package->parts.items[i].bytes.data);
        free(package->parts.items[i].name);
    }
    free(package->parts.items);
    name_table_free(&package->part_by_name);
}
