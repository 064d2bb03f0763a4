#include "import/import.h"

#include "import/common/rigging.h"
#include "import/particles/ply_cloud.h"
#include "shot/stage.h"

#include <inttypes.h>
#include <sys/stat.h>

// Most formats have neither animations nor variants, and their readers never look at those options.
static bool check_choices(const char *path, const cltrace_load_options *options, Scene *scene,
                          Error *error) {
    return (scene->rig || note_no_animation(path, options, scene, error)) &&
           (scene->variants.count > 0 || !options->variant ||
            choose_by_name(path, "variant", options->variant, NULL, 0, 0, &(size_t){0}, error));
}

static bool import_lone_model(const char *path, const cltrace_load_options *options, Scene *scene,
                              Error *error) {
    scene->reads_one_model = true;
    const bool ok = import_model(path, options, scene, error) &&
                    check_choices(path, options, scene, error) &&
                    stage_model(scene, path, options, error);
    // Models that are added from now on are only parts of the scene.
    scene->reads_one_model = false;
    return ok;
}

// A model is staged in its pose, so its frames are counted in a reading of their own.
static bool count_back(const char *path, cltrace_load_options *options, Error *error) {
    const uint64_t back = 0 - options->frame;
    Scene scene = scene_empty();
    options->frame = 0;
    const bool ok = import_lone_model(path, options, &scene, error);
    const uint64_t count = scene.frame_count;
    scene_free(&scene);
    options->frame = count - back;
    return ok && (back <= count ||
                  FAIL(error, ERROR_INPUT,
                       "%s: there is no frame -%" PRIu64 "; choose one from 0 to %" PRIu64, path,
                       back, count - 1));
}

bool import_file(const char *path, const cltrace_load_options *options, Scene *scene,
                 Error *error) {
    Format format;
    if (!find_format(path, options->format, &format, error))
        return false;
    if (options->later_path_count > 0 && !format.read_frame)
        return FAIL(error, ERROR_INPUT, "%s: it is not a particle file", path);
    if (format.read_frame) {
        scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
        scene->frame_count = 0;
        return (format.read_frame != read_ply_frame ||
                ply_note_textures(path, &scene->named_files, error)) &&
               (scene->wants_only_names ||
                import_particles(format.read_frame, path, options,
                                 &(ParticlePlace){transform_identity()}, scene, error));
    }
    cltrace_load_options own = *options;
    if (format.read_model)
        return (!frame_is_from_end(own.frame) || count_back(path, &own, error)) &&
               import_lone_model(path, &own, scene, error);
    // The files that a scene names have formats of their own.
    own.format = NULL;
    const bool ok = read_json_scene(path, &own, scene, error);
    scene->unit = 0;
    return ok;
}

// A pipe can be read only once, so it is not looked at.
static bool peek_at_format(const char *path, const char *name, Format *format, Error *error) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           find_format(path, name, format, error);
}

InputKind import_kind(const char *path, const char *format_given) {
    Format format;
    Error ignored;
    if (!peek_at_format(path, format_given, &format, &ignored))
        return INPUT_UNKNOWN;
    return format.read_frame ? INPUT_PARTICLES : format.read_model ? INPUT_MODEL : INPUT_SCENE;
}

bool import_names(const char *path, const cltrace_load_options *options, NameTable *named,
                  Error *error) {
    Scene scene = scene_empty();
    scene.wants_only_names = true;
    Format format;
    Error cause = {ERROR_NONE};
    if (peek_at_format(path, options->format, &format, &cause))
        import_file(path, options, &scene, &cause);
    *named = scene.named_files;
    scene.named_files = (NameTable){0};
    scene_free(&scene);
    return cause.kind != ERROR_MEMORY || FAIL_NO_MEMORY(error);
}
