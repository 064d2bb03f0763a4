#include "cli/source.h"

#include "cli/message.h"

void source_close(Source *source) {
    cltrace_sequence_close(source->sequence);
    source->sequence = NULL;
}

void source_end_input(Source *source, size_t input_index) {
    if (source->next_input == input_index + 1)
        source_close(source);
}

// Frames of other ranks are read too, since a file is read in order.
static void read_own_frame(Source *source, Loaded *loaded) {
    const uint64_t first = source->run->options.load.frame;
    while (!loaded->scene && !loaded->error.status &&
           source->next_frame < cltrace_sequence_end(source->sequence)) {
        loaded->frame = source->next_frame++;
        cltrace_sequence_next(source->sequence, &loaded->scene, &loaded->error);
        if (!run_owns(source->run, false, loaded->frame - first)) {
            cltrace_scene_free(loaded->scene);
            loaded->scene = NULL;
        }
    }
}

// It may give neither a scene nor a failure.
static void load(Source *source, Loaded *loaded) {
    const Options *options = &source->run->options;
    const size_t index = source->sequence ? source->next_input - 1 : source->next_input++;
    *loaded =
        (Loaded){index, options->input_count ? options->inputs[index] : NULL, options->load.frame};
    if (!run_owns(source->run, true, index))
        return;
    if (options->frames_end && !options->info) {
        if (!source->sequence) {
            source->next_frame = options->load.frame;
            cltrace_sequence_open(loaded->input, &options->load, options->frames_end,
                                  &source->sequence, &loaded->error);
        }
        read_own_frame(source, loaded);
    } else if (loaded->input) {
        cltrace_scene_load(loaded->input, &options->load, &loaded->scene, &loaded->error);
    } else {
        cltrace_scene_demo(&loaded->scene, &loaded->error);
    }
    const char *warning = options->is_strict ? cltrace_scene_warning(loaded->scene, 0) : NULL;
    if ((warning && refuse_strictly(warning, &loaded->error)) ||
        (loaded->scene && options->env_file &&
         cltrace_scene_load_environment(loaded->scene, options->env_file, &loaded->error))) {
        cltrace_scene_free(loaded->scene);
        loaded->scene = NULL;
    }
    if (!loaded->scene)
        source_close(source);
}

bool source_next(Source *source, Loaded *loaded) {
    const size_t count = source->run->options.input_count;
    *loaded = (Loaded){0};
    while (!loaded->scene && !loaded->error.status &&
           (source->sequence || source->next_input < (count ? count : 1)))
        load(source, loaded);
    return loaded->scene || loaded->error.status;
}
