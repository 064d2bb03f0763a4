#include "base/file_bytes.h"

#include "base/array.h"
#include "base/input_stream.h"

#include <stdlib.h>

bool file_bytes(const char *path, Bytes *bytes, Error *error) {
    enum { ALLOWANCE = 64 << 20 };
    *bytes = (Bytes){0};
    InputStream *file = input_open(path, error);
    if (!file)
        return false;
    bool ok = true;
    for (size_t capacity = 0; ok && bytes->size == capacity;) {
        size_t count = 0;
        ok = array_make_room(&bytes->data, count_max(capacity, 1 << 16), &capacity, 1, error) &&
             input_read(file, bytes->data + bytes->size, capacity - bytes->size, &count, error) &&
             input_check_growth(file, ALLOWANCE, error);
        bytes->size += count;
    }
    input_close(file);
    if (!ok) {
        free(bytes->data);
        *bytes = (Bytes){0};
    }
    return ok;
}
