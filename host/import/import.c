#include "import/import.h"

#include "base/path.h"
#include "import/model.h"
#include "import/readers.h"
#include "scene/stage.h"

#include <inttypes.h>

typedef struct {
    const char *extensions;
    Reader *read_text;
    ModelReader *read_model;
} Format;

static const Format formats[] = {
    {"json", read_json_scene},         {"xyz extxyz", read_xyz}, {"pdb ent", read_pdb},
    {"glb gltf vrm", NULL, read_gltf}, {"obj", NULL, read_obj},  {"ply", NULL, read_ply},
    {"stl", NULL, read_stl},
};

static bool find_format(const char *path, Format *format, Error *error) {
    const Span extension = path_extension(path);
    char known[300] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (span_is_among(extension, format->extensions))
            return true;
        for (Span rest = span_of(format->extensions); rest.length > 0;) {
            const Span word = span_next_word(&rest);
            text_append(known, sizeof known, ".%.*s ", SPAN_ARGS(word));
        }
    }
#ifdef HAVE_ASSIMP
    char dotted[16] = "";
    text_append(dotted, sizeof dotted, ".%.*s", SPAN_ARGS(extension));
    *format = (Format){.read_model = read_with_assimp};
    if (assimp_reads(dotted))
        return true;
#else
    if (span_is_among(extension, "fbx 3mf dae 3ds"))
        return FAIL_LEFT_OUT(error, path, "libassimp-dev");
#endif
    return FAIL(error, ERROR_INPUT,
                "%s: unknown kind of file; the name must end in one of %s.fbx .3mf .dae, or "
                "another that assimp reads",
                path, known);
}

ImportOptions import_defaults(void) {
    return (ImportOptions){.radius = NAN, .color = vec3_all(NAN)};
}

bool import_model(const char *path, const ImportOptions *options, Scene *scene, Error *error) {
    Format format;
    const size_t before = scene->instances.count;
    return find_format(path, &format, error) &&
           (format.read_model || FAIL(error, ERROR_INPUT, "%s: it is not a model", path)) &&
           model_read(format.read_model, path, options, scene, error) &&
           (scene->instances.count > before ||
            FAIL(error, ERROR_INPUT, "%s: it has no triangles to show", path));
}

static bool import_text(Reader *read, const char *path, const ImportOptions *options, Scene *scene,
                        Error *error) {
    TextFile file;
    const bool ok = text_file_open(&file, path, error) && read(&file, options, scene, error);
    text_file_close(&file);
    return ok;
}

bool import_file(const char *path, const ImportOptions *options, Scene *scene, Error *error) {
    Format format;
    if (!find_format(path, &format, error) ||
        !(format.read_text ? import_text(format.read_text, path, options, scene, error)
                           : import_model(path, options, scene, error)))
        return false;
    if (format.read_model && !stage_model(scene, !options->ignore_file_lights, error))
        return false;
    return !scene->frame_count || options->frame < scene->frame_count ||
           FAIL(error, ERROR_INPUT,
                "%s: there is no frame %" PRIu64 "; choose one from 0 to %" PRIu64, path,
                options->frame, scene->frame_count - 1);
}
