#include "base/input_stream.h"

#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>
#ifdef HAVE_UNPACKING
#include <archive.h>
#endif

struct InputStream {
    const char *path;
    gzFile file;
    struct archive *archive; // unpacks what `file` gives
    uint64_t position;
    char block[1 << 14];
};

static bool check_file(InputStream *stream, Error *error) {
    int status = Z_OK;
    gzerror(stream->file, &status);
    if (status == Z_ERRNO)
        return FAIL(error, ERROR_INPUT, "%s: cannot read it: %s", stream->path, strerror(errno));
    if (status == Z_MEM_ERROR)
        return FAIL_NO_MEMORY(error);
    return status == Z_OK ||
           FAIL(error, ERROR_INPUT, "%s: the gzip data is cut off or damaged", stream->path);
}

#ifdef HAVE_UNPACKING
static la_ssize_t supply_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    InputStream *stream = context;
    *block = stream->block;
    return gzread(stream->file, stream->block, sizeof stream->block);
}

static bool fail_to_unpack(InputStream *stream, Error *error) {
    if (archive_errno(stream->archive) == ENOMEM)
        return FAIL_NO_MEMORY(error);
    return check_file(stream, error) &&
           FAIL(error, ERROR_INPUT, "%s: the %.*s data is cut off or damaged", stream->path,
                SPAN_ARGS(path_compression(stream->path)));
}

static bool start_unpacking(InputStream *stream, Span ending, Error *error) {
    struct archive *archive = stream->archive = archive_read_new();
    struct archive_entry *entry = NULL;
    if (!archive || archive_read_support_format_raw(archive) != ARCHIVE_OK)
        return FAIL_NO_MEMORY(error);
    const int support = span_is(ending, ".bz2")  ? archive_read_support_filter_bzip2(archive)
                        : span_is(ending, ".xz") ? archive_read_support_filter_xz(archive)
                                                 : archive_read_support_filter_zstd(archive);
    // Data that is packed twice could grow unseen between its layers.
    return (support == ARCHIVE_OK && gzdirect(stream->file) &&
            archive_read_open(archive, stream, NULL, supply_block, NULL) == ARCHIVE_OK &&
            archive_filter_count(archive) <= 2 &&
            archive_read_next_header(archive, &entry) == ARCHIVE_OK) ||
           fail_to_unpack(stream, error);
}

static bool unpack(InputStream *stream, char *buffer, size_t size, size_t *count, Error *error) {
    la_ssize_t part = 1;
    for (*count = 0; *count < size && part > 0; *count += part > 0 ? (size_t)part : 0)
        part = archive_read_data(stream->archive, buffer + *count, size - *count);
    return part >= 0 || fail_to_unpack(stream, error);
}
#else
static bool start_unpacking(InputStream *stream, Span ending, Error *error) {
    (void)ending;
    return FAIL_LEFT_OUT(error, stream->path, "libarchive-dev");
}
#endif

InputStream *input_open(const char *path, Error *error) {
    errno = 0;
    InputStream *stream = calloc(1, sizeof *stream);
    gzFile file = stream ? gzopen(path, "rb") : NULL;
    if (!file) {
        error_set(error, ERROR_INPUT, "%s: cannot open it: %s; check the path", path,
                  strerror(errno));
        error_blame_memory(error);
        free(stream);
        return NULL;
    }
    stream->path = path;
    stream->file = file;
    const Span ending = path_compression(path);
    if (ending.length == 0 || span_is(ending, ".gz") || start_unpacking(stream, ending, error))
        return stream;
    input_close(stream);
    return NULL;
}

void input_close(InputStream *stream) {
    if (!stream)
        return;
#ifdef HAVE_UNPACKING
    archive_read_free(stream->archive);
#endif
    gzclose(stream->file);
    free(stream);
}

bool input_read(InputStream *stream, void *buffer, size_t size, size_t *count, Error *error) {
    bool ok = true;
#ifdef HAVE_UNPACKING
    ok = !stream->archive || unpack(stream, buffer, size, count, error);
#endif
    if (!stream->archive)
        *count = gzfread(buffer, 1, size, stream->file);
    stream->position += *count;
    return ok && check_file(stream, error);
}

bool input_skip(InputStream *stream, uint64_t size, bool *is_whole, Error *error) {
    char unused[1 << 14];
    struct stat status;
    if (size > sizeof unused && !stream->archive && gzdirect(stream->file) &&
        stat(stream->path, &status) == 0 && S_ISREG(status.st_mode)) {
        const uint64_t length = (uint64_t)status.st_size;
        const uint64_t step = count_min(size, length - count_min(stream->position, length));
        *is_whole = step == size;
        stream->position += step;
        return gzseek(stream->file, (z_off_t)step, SEEK_CUR) >= 0 || check_file(stream, error);
    }
    for (size_t count = 1; size > 0 && count > 0; size -= count) {
        if (!input_read(stream, unused, count_min(size, sizeof unused), &count, error) ||
            !input_check_growth(stream, STREAM_ALLOWANCE, error))
            return false;
    }
    *is_whole = size == 0;
    return true;
}

uint64_t input_position(const InputStream *stream) {
    return stream->position;
}

bool input_check_growth(InputStream *stream, int64_t allowance, Error *error) {
    enum { MOST_GROWTH = 200 };
    if ((int64_t)stream->position <= allowance)
        return true;
    // A pipe has no offset.
    const int64_t packed = stream->archive ? gztell(stream->file) : gzoffset(stream->file);
    const Span ending = path_compression(stream->path);
    return packed < 0 || (int64_t)stream->position <= allowance + MOST_GROWTH * packed ||
           FAIL(error, ERROR_INPUT,
                "%s: it unpacks to more than the limit of %d times its size; if you trust it, "
                "unpack it with %s",
                stream->path, MOST_GROWTH,
                span_is(ending, ".bz2")   ? "bunzip2"
                : span_is(ending, ".xz")  ? "unxz"
                : span_is(ending, ".zst") ? "unzstd"
                                          : "gunzip");
}
