#include "import/import.h"

#include "import/readers.h"

#include <inttypes.h>

static const struct {
    const char *extension;
    Reader *read;
} formats[] = {
    {".json", read_json_scene}, {".xyz", read_xyz}, {".extxyz", read_xyz},
    {".pdb", read_pdb},         {".ent", read_pdb},
};

static Reader *find_reader(const char *path, Error *error) {
    Span name = span_of(path);
    if (span_ends_with(name, ".gz"))
        name.length -= 3;
    char known[300] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (span_ends_with(name, formats[i].extension))
            return formats[i].read;
        text_append(known, sizeof known, " %s", formats[i].extension);
    }
    error_set(error, ERROR_INPUT, "%s: unknown kind of file; the name must end in one of%s", path,
              known);
    return NULL;
}

ImportOptions import_defaults(void) {
    return (ImportOptions){.radius = NAN};
}

bool import_file(const char *path, const ImportOptions *options, Scene *scene, Error *error) {
    Reader *read = find_reader(path, error);
    if (!read)
        return false;
    TextFile file;
    const bool ok = text_file_open(&file, path, error) && read(&file, options, scene, error);
    text_file_close(&file);
    if (ok && scene->frame_count && options->frame >= scene->frame_count) {
        return FAIL(error, ERROR_INPUT,
                    "%s: there is no frame %" PRIu64 "; choose one from 0 to %" PRIu64, path,
                    options->frame, scene->frame_count - 1);
    }
    return ok;
}
