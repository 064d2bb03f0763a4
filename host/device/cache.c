// Keeps compiled programs, and what was learnt of a device, in $XDG_CACHE_HOME/cltrace. An entry is
// a checksum and then the bytes, since some drivers crash on a damaged binary instead of refusing
// it.
#include "device/opencl.h"

#include "base/output_file.h"
#include "base/random.h"
#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef struct {
    unsigned char *bytes;
    size_t size;
} Binary;

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text));
}

uint64_t binary_cache_key(const Device *device, const char *source, const char *options) {
    const DeviceInfo *info = &device->info;
    uint64_t key = hash_text(hash_text(0, source), options);
    return hash_text(hash_text(hash_text(key, info->name), info->platform), info->driver);
}

static bool user_cache_folder(char path[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    path[0] = '\0';
    if (cache && cache[0] == '/')
        text_append(path, PATH_MAX, "%s", cache);
    else if (home && home[0] == '/')
        text_append(path, PATH_MAX, "%s/.cache", home);
    return path[0] != '\0';
}

static bool entry_path(uint64_t key, const char *ending, bool make_folders, char path[PATH_MAX]) {
    if (!user_cache_folder(path))
        return false;
    if (make_folders)
        mkdir(path, 0700);
    text_append(path, PATH_MAX, "/cltrace");
    if (make_folders)
        mkdir(path, 0700);
    text_append(path, PATH_MAX, "/%016" PRIx64 ".%s", key, ending);
    return true;
}

static uint64_t checksum(Binary binary) {
    return crc32_z(0, binary.bytes, binary.size);
}

// The bytes are NULL if there is no sound entry.
static Binary read_entry(uint64_t key, const char *ending) {
    char path[PATH_MAX];
    FILE *file = entry_path(key, ending, false, path) ? fopen(path, "rb") : NULL;
    Binary binary = {0};
    if (!file)
        return binary;
    struct stat status;
    uint64_t expected = 0;
    if (fstat(fileno(file), &status) == 0 && status.st_size > (off_t)sizeof expected) {
        binary.size = (size_t)status.st_size - sizeof expected;
        binary.bytes = malloc(binary.size);
    }
    if (binary.bytes &&
        !(fread(&expected, sizeof expected, 1, file) == 1 &&
          fread(binary.bytes, binary.size, 1, file) == 1 && checksum(binary) == expected)) {
        free(binary.bytes);
        binary.bytes = NULL;
    }
    fclose(file);
    return binary;
}

cl_program binary_cache_load(const Device *device, uint64_t key) {
    const Binary binary = read_entry(key, "bin");
    cl_device_id id = device->info.handle;
    const unsigned char *bytes = binary.bytes;
    cl_program program =
        bytes ? clCreateProgramWithBinary(device->context, 1, &id, &binary.size, &bytes, NULL, NULL)
              : NULL;
    free(binary.bytes);
    return program;
}

static bool write_entry(FILE *stream, const void *content) {
    const Binary *binary = content;
    const uint64_t sum = checksum(*binary);
    return fwrite(&sum, sizeof sum, 1, stream) == 1 &&
           fwrite(binary->bytes, binary->size, 1, stream) == 1;
}

void binary_cache_store(cl_program program, uint64_t key) {
    char path[PATH_MAX];
    Error ignored;
    Binary binary = {0};
    if (!entry_path(key, "bin", true, path) || !output_check(path, NULL, &ignored) ||
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size_t), &binary.size, NULL) ||
        binary.size == 0)
        return;
    binary.bytes = malloc(binary.size);
    if (binary.bytes &&
        !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.bytes, &binary.bytes, NULL))
        output_write((Output){path}, write_entry, &binary, &ignored);
    free(binary.bytes);
}

static bool pocl_mark_path(uint64_t key, char path[PATH_MAX]) {
    const char *chosen = getenv("POCL_CACHE_DIR");
    path[0] = '\0';
    if (!chosen && !user_cache_folder(path))
        return false;
    text_append(path, PATH_MAX, "%s/cltrace-%016" PRIx64, chosen ? chosen : "/pocl/kcache", key);
    return true;
}

bool pocl_cache_has(uint64_t key) {
    char path[PATH_MAX];
    return pocl_mark_path(key, path) && access(path, F_OK) == 0;
}

void pocl_cache_mark(uint64_t key) {
    char path[PATH_MAX];
    const int file =
        pocl_mark_path(key, path) ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (file >= 0)
        close(file);
}

bool device_recall(const Device *device, const char *name, void *bytes, size_t size) {
    const Binary entry = read_entry(binary_cache_key(device, name, ""), "tuning");
    const bool is_found = entry.bytes && entry.size == size;
    if (is_found)
        memcpy(bytes, entry.bytes, size);
    free(entry.bytes);
    return is_found;
}

bool device_remember(const Device *device, const char *name, const void *bytes, size_t size,
                     char path[PATH_MAX], Error *error) {
    if (!entry_path(binary_cache_key(device, name, ""), "tuning", true, path))
        return FAIL(error, ERROR_OUTPUT, "there is no folder to save in; set XDG_CACHE_HOME");
    return output_write((Output){path}, write_entry, &(Binary){(unsigned char *)bytes, size},
                        error);
}
