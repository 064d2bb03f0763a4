// The scene file's "particles" objects.
#include "import/json/reader.h"
#include "import/particles/trajectory.h"

#include <limits.h>
#include <stdlib.h>

// Each use of a file is read anew, so too many of them are refused after the first.
static bool check_repeats(const JsonPlace *object, size_t each, const Scene *scene) {
    const json_t *objects = object->parent->value;
    const size_t end = json_array_size(objects);
    uint64_t count = scene->particle_count;
    const bool may_pass_limit = count + (uint64_t)each * (end - object->index) > MAX_PARTICLES;
    for (size_t i = object->index + 1; may_pass_limit && i < end; i++)
        count += json_equal(json_object_get(json_array_get(objects, i), "file"),
                            json_object_get(object->value, "file"))
                     ? each
                     : 0;
    return count <= MAX_PARTICLES ||
           FAIL_AT(object,
                   "with all uses of this file, the scene has more than the limit of %d particles",
                   MAX_PARTICLES);
}

// NULL if memory runs out.
static FrameMarks *marks_of(ParticleLibrary *library, const char *path, const char *format,
                            Error *error) {
    char key[PATH_MAX + 32] = "";
    text_append(key, sizeof key, "%.30s %s", format ? format : "", path);
    uint32_t file = (uint32_t)library->marks.count;
    return name_table_find(&library->file_by_key, span_of(key), &file) ||
                   (ARRAY_PUSH(&library->marks, (FrameMarks){0}, error) &&
                    name_table_set(&library->file_by_key, span_of(key), file, error))
               ? &library->marks.items[file]
               : NULL;
}

void particle_library_free(ParticleLibrary *library) {
    for (size_t i = 0; i < library->marks.count; i++)
        free(library->marks.items[i].items);
    free(library->marks.items);
    name_table_free(&library->file_by_key);
}

bool read_json_particles(ParticleLibrary *library, const JsonPlace *object,
                         const uint32_t *material, Scene *scene) {
    const cltrace_load_options *given = library->options;
    char path[PATH_MAX];
    cltrace_load_options options = load_options_unset();
    ParticlePlace place = {.material = material, .id = (uint32_t)object->index + 1};
    if (!read_json_options(
            object, "particles",
            WORDS("type", "file", "scale", "rotate", "translate", "matrix", "material", "name"),
            &options) ||
        !json_asset(object, given, scene, path) || !read_json_transform(object, &place.transform))
        return false;
    char topology[PATH_MAX];
    if (options.topology && !json_asset_at(object, "topology", given, scene, topology))
        return false;
    options.topology = options.topology ? topology : NULL;
    if (!transform_scales_evenly(&place.transform))
        return FAIL_AT(object,
                       "particles stay round, so their scale must be the same along each axis");
    FrameReader *read = NULL;
    Error cause;
    const size_t before = scene->particle_count;
    FrameMarks *marks = marks_of(library, path, options.format, &cause);
    if (!marks || !load_options_check(&options, &cause) ||
        !find_frame_reader(path, options.format, &read, &cause) ||
        !import_marked_particles(read, path, &options, &place, marks, scene, &cause))
        return fail_because(object, &cause);
    return check_repeats(object, scene->particle_count - before, scene);
}
