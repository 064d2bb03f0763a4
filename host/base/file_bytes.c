#include "base/file_bytes.h"

#include "base/array.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct gzFile_s *input_open(const char *path, Error *error) {
    errno = 0;
    gzFile file = gzopen(path, "rb");
    if (!file) {
        error_set(error, ERROR_INPUT, "%s: cannot open it: %s; check the path", path,
                  strerror(errno));
        error_blame_memory(error);
    }
    return file;
}

bool input_read(struct gzFile_s *file, const char *path, void *buffer, size_t size, size_t *count,
                Error *error) {
    *count = gzfread(buffer, 1, size, file);
    int status = Z_OK;
    gzerror(file, &status);
    if (status == Z_ERRNO)
        return FAIL(error, ERROR_INPUT, "%s: cannot read it: %s", path, strerror(errno));
    if (status == Z_MEM_ERROR)
        return FAIL_NO_MEMORY(error);
    return status == Z_OK ||
           FAIL(error, ERROR_INPUT, "%s: the gzip data is cut off or damaged", path);
}

bool input_check_growth(struct gzFile_s *file, const char *path, int64_t allowance, Error *error) {
    enum { MOST_GROWTH = 200 };
    // A pipe has no offset.
    const int64_t packed = gzoffset(file);
    return packed < 0 || gztell(file) <= allowance + MOST_GROWTH * packed ||
           FAIL(error, ERROR_INPUT,
                "%s: it unpacks to more than the limit of %d times its size; if you trust it, "
                "unpack it with gunzip",
                path, MOST_GROWTH);
}

bool file_bytes(const char *path, Bytes *bytes, Error *error) {
    enum { ALLOWANCE = 64 << 20 };
    *bytes = (Bytes){0};
    gzFile file = input_open(path, error);
    if (!file)
        return false;
    bool ok = true;
    for (size_t capacity = 0; ok && bytes->size == capacity;) {
        size_t count = 0;
        ok = array_make_room(&bytes->data, count_max(capacity, 1 << 16), &capacity, 1, error) &&
             input_read(file, path, bytes->data + bytes->size, capacity - bytes->size, &count,
                        error) &&
             input_check_growth(file, path, ALLOWANCE, error);
        bytes->size += count;
    }
    gzclose(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return ok;
}
