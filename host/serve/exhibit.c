#include "serve/exhibit.h"

#include "cli/message.h"
#include "cli/outputs.h"
#include "cli/source.h"
#include "cli/views.h"
#include "serve/blob.h"

#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static cltrace_status describe(Exhibit *exhibit, cltrace_error *error) {
    Blob text;
    FILE *stream = blob_open(&text);
    if (blob_close(&text, stream,
                   stream && !cltrace_scene_print_info(exhibit->scene, stream, NULL)))
        exhibit->description = json_loadb(text.data, text.size, 0, NULL);
    free(text.data);
    return exhibit->description ? CLTRACE_OK : lack_memory(error);
}

cltrace_status exhibit_load(Exhibit *exhibit, const Options *options, cltrace_device *device,
                            bool counts_frames, cltrace_error *error) {
    Run run = {*options, {0, 1}};
    run.options.load.count_frames = counts_frames;
    Source source = {&run};
    Loaded loaded;
    if (!source_next(&source, &loaded))
        refuse("--frames", "none of the frames is chosen", &loaded.error);
    *exhibit =
        (Exhibit){loaded.scene, NULL, cltrace_scene_describe(loaded.scene), NULL, loaded.frame};
    if (source.sequence && exhibit->info.frames < cltrace_sequence_end(source.sequence))
        exhibit->info.frames = cltrace_sequence_end(source.sequence);
    source_close(&source);
    *error = loaded.error;
    if (error->status || describe(exhibit, error) ||
        cltrace_renderer_create(device, exhibit->scene, &exhibit->renderer, error))
        exhibit_free(exhibit);
    return error->status;
}

void exhibit_free(Exhibit *exhibit) {
    cltrace_renderer_free(exhibit->renderer);
    cltrace_scene_free(exhibit->scene);
    json_decref(exhibit->description);
    *exhibit = (Exhibit){0};
}

cltrace_settings exhibit_settings(const Exhibit *exhibit, const Options *options) {
    const Run run = {*options, {0, 1}};
    cltrace_settings settings =
        view_settings(&run, options->frames_end && options->turntable ? exhibit->frame : 0);
    settings.checkpoint = NULL;
    return settings;
}

bool exhibit_has_cameras(const Exhibit *exhibit) {
    return json_array_size(json_object_get(exhibit->description, "cameras")) > 0;
}

// A pipe's times change as it is read, and it could not be read again.
static uint64_t add_stamp(uint64_t stamp, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        status = (struct stat){0};
    const uint64_t marks[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        stamp = (stamp ^ marks[i]) * 0x100000001B3; // FNV's prime
    return stamp;
}

uint64_t exhibit_file_stamp(const Exhibit *exhibit, const Options *options) {
    uint64_t stamp = add_stamp(add_stamp(1, options->env_file), options->load.topology);
    for (size_t i = 0; i < all_input_count(options); i++)
        stamp = add_stamp(stamp, options->inputs[i]);
    for (const char *path = NULL; (path = cltrace_scene_next_file(exhibit->scene, path));)
        stamp = add_stamp(stamp, path);
    return stamp;
}
