#include "import/formats.h"

#include "base/path.h"
#include "import/foreign_formats.h"
#include "import/particles/ply_cloud.h"
#include "import/particles/readers.h"

#include <sys/stat.h>

#ifndef HAVE_ARCHIVE
bool read_3mf(Model *model) {
    return FAIL_LEFT_OUT(model->error, model->path, "libarchive-dev and libexpat1-dev");
}
#endif

static const Format formats[] = {
    {"json"},
    {"glb gltf vrm", NULL, read_gltf},
    {"obj", NULL, read_obj},
    {"ply", NULL, read_ply},
    {"stl", NULL, read_stl},
    {"3mf", NULL, read_3mf},
};

bool find_format(const char *path, const char *name, Format *format, Error *error) {
    const Span extension = format_name(path, name);
    char known[400] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (span_is_among(extension, format->extensions)) {
            bool is_cloud = false;
            const bool ok = format->read_model != read_ply || ply_is_cloud(path, &is_cloud, error);
            if (is_cloud)
                *format = (Format){.read_frame = read_ply_frame};
            return ok;
        }
        for (Span rest = span_of(format->extensions); rest.length > 0;) {
            const Span word = span_next_word(&rest);
            text_append(known, sizeof known, ".%.*s ", SPAN_ARGS(word));
        }
    }
    *format = (Format){.read_frame = reader_of_format(extension)};
    if (!format->read_frame && !name)
        format->read_frame = reader_of_file_name(path);
    if (format->read_frame)
        return true;
    append_particle_extensions(known, sizeof known);
    if (!name && !refuse_foreign_format(path, error))
        return false;
#ifdef HAVE_ASSIMP
    char dotted[16] = "";
    text_append(dotted, sizeof dotted, ".%.*s", SPAN_ARGS(extension));
    *format = (Format){.read_model = read_with_assimp};
    if (assimp_reads(dotted))
        return true;
#else
    if (span_is_among(extension, "fbx dae 3ds"))
        return FAIL_LEFT_OUT(error, path, "libassimp-dev");
#endif
    if (name)
        return FAIL(error, ERROR_ARGUMENT,
                    "%s: there is no format \"%.60s\"; choose from %s.fbx .dae, or another that "
                    "assimp reads",
                    path, name, known);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return FAIL(error, ERROR_INPUT, "%s: it is a folder; name the files in it, as with *.glb",
                    path);
    return FAIL(error, ERROR_INPUT,
                "%s: unknown kind of file; the name must end in one of %s.fbx .dae, or "
                "another that assimp reads; or give --format",
                path, known);
}

// A fault may lie in a file that the model uses, and a batch must still tell which model failed.
static bool fail_naming(const char *path, Error *error) {
    const Error cause = *error;
    if (cause.kind == ERROR_INPUT && strstr(cause.message, "damaged") &&
        span_is(path_extension(path), "blend"))
        return FAIL(error, ERROR_INPUT,
                    "%s: assimp reads the files of only some older versions of Blender; convert it "
                    "with: blender -b IN --python-expr \"import bpy; "
                    "bpy.ops.export_scene.gltf(filepath='OUT.glb')\"",
                    path);
    return cause.kind == ERROR_INPUT && !span_starts_with(span_of(cause.message), path) &&
           FAIL(error, ERROR_INPUT, "%s: %s", path, cause.message);
}

bool import_model(const char *path, const cltrace_load_options *options, Scene *scene,
                  Error *error) {
    Format format;
    const size_t before = scene->instances.count + scene->spheres.count;
    return find_format(path, options->format, &format, error) &&
           (format.read_model || FAIL(error, ERROR_INPUT, "%s: it is not a model", path)) &&
           (model_read(format.read_model, path, options, scene, error) ||
            fail_naming(path, error)) &&
           (scene->instances.count + scene->spheres.count > before ||
            FAIL(error, ERROR_INPUT, "%s: it has no triangles, lines or points to show", path));
}

bool find_frame_reader(const char *path, const char *name, FrameReader **read, Error *error) {
    Format format;
    if (!find_format(path, name, &format, error))
        return false;
    *read = format.read_frame;
    return *read || FAIL(error, ERROR_INPUT, "%s: it is not a particle file", path);
}
