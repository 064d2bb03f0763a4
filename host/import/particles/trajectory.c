// Chooses frames of a particle file: one, or a sequence that shares camera, radius and colour
// range.
#include "import/particles/trajectory.h"

#include "scene/outline.h"

#include <inttypes.h>
#include <stdlib.h>

struct Sequence {
    cltrace_load_options options;
    ParticleFile *file;
    FrameScale scale;
    uint64_t end;
    Outline outline;
    Error cut_off;
    char path[];
};

static FrameScale given_scale(const cltrace_load_options *options) {
    return (FrameScale){NAN, {options->color_range[0], options->color_range[1]}};
}

// Moves on to the frame `index`, and reads it.
static bool read_frame(ParticleFile *file, uint64_t index) {
    bool found = true;
    while (found && file->frame_index <= index) {
        if (!particle_file_next(file, file->frame_index < index, &found))
            return false;
    }
    if (found)
        return frame_arrange(file);
    if (file->frame_index == 0)
        return FAIL(file->error, ERROR_INPUT, "%s: the file is empty, or has no atoms", file->path);
    return FAIL(file->error, ERROR_INPUT,
                "%s: there is no frame %" PRIu64 "; choose one from 0 to %" PRIu64, file->path,
                index, file->frame_index - 1);
}

// A trajectory that is still being written has whole frames before the broken one.
static bool step_or_stop(ParticleFile *file, bool skips, bool *found, Error *cut_off) {
    if (particle_file_next(file, skips, found))
        return true;
    *found = false;
    error_set(cut_off, ERROR_INPUT, "frame %" PRIu64 " is cut off and left out: %s",
              file->frame_index, file->error->message);
    return file->is_cut_off;
}

static bool describe(ParticleFile *file, Scene *scene) {
    for (int i = 0; i < file->column_count; i++) {
        if (file->columns[i].min <= file->columns[i].max &&
            !ARRAY_PUSH(&scene->columns, file->columns[i], file->error))
            return false;
    }
    Error cut_off = {0};
    for (bool found = true; found;) {
        if (!step_or_stop(file, true, &found, &cut_off))
            return false;
    }
    scene->frame_count = file->frame_index;
    return !cut_off.kind || scene_warn(scene, cut_off.message, file->error);
}

bool import_particles(FrameReader *read, const char *path, const cltrace_load_options *options,
                      const ParticlePlace *place, Scene *scene, Error *error) {
    ParticleFile *file = NULL;
    FrameScale scale = given_scale(options);
    bool ok =
        particle_file_open(&file, read, path, options, error) && read_frame(file, options->frame);
    if (ok && file->frame.positions.count == 0 && file->has_rows)
        ok = FAIL(error, ERROR_INPUT, "%s: the selection and the slice leave no particle", path);
    ok = ok && frame_move_to_scene(file, &scale, place, scene) &&
         (!options->count_frames || describe(file, scene));
    particle_file_close(file);
    return ok;
}

static bool survey_frame(Sequence *sequence, double range[2]) {
    ParticleFile *file = sequence->file;
    double own[2];
    frame_range(&file->frame, own);
    range[0] = smaller(range[0], own[0]);
    range[1] = larger(range[1], own[1]);
    Scene scene = scene_empty();
    const ParticlePlace place = {transform_identity()};
    const bool ok = frame_move_to_scene(file, &sequence->scale, &place, &scene);
    outline_add_shapes(&sequence->outline, &scene);
    scene_free(&scene);
    return ok;
}

// Reads all the frames once before any is rendered.
static bool survey(Sequence *sequence) {
    ParticleFile *file = sequence->file;
    double range[2] = {INFINITY, -INFINITY};
    outline_start(&sequence->outline);
    bool ok = read_frame(file, sequence->options.frame);
    for (bool found = true; ok && found;) {
        ok = survey_frame(sequence, range);
        found = file->frame_index < sequence->end;
        ok = ok && (!found || step_or_stop(file, false, &found, &sequence->cut_off)) &&
             (!found || frame_arrange(file));
    }
    sequence->end = file->frame_index;
    for (int i = 0; i < 2; i++)
        sequence->scale.range[i] = value_or(sequence->options.color_range[i], range[i]);
    return ok;
}

bool sequence_open(FrameReader *read, const char *path, const cltrace_load_options *options,
                   uint64_t end, Sequence **result, Error *error) {
    Sequence *sequence = *result = calloc(1, sizeof *sequence + strlen(path) + 1);
    if (!sequence)
        return FAIL_NO_MEMORY(error);
    memcpy(sequence->path, path, strlen(path));
    sequence->options = *options;
    sequence->options.count_frames = false;
    sequence->scale = given_scale(options);
    sequence->end = end;
    ParticleFile *again = NULL;
    const bool ok =
        particle_file_open(&sequence->file, read, sequence->path, &sequence->options, error) &&
        survey(sequence) &&
        particle_file_open(&again, read, sequence->path, &sequence->options, error);
    if (ok)
        table_carry_over(sequence->file, again);
    particle_file_close(sequence->file);
    sequence->file = again;
    return ok;
}

void sequence_close(Sequence *sequence) {
    if (sequence)
        particle_file_close(sequence->file);
    free(sequence);
}

uint64_t sequence_end(const Sequence *sequence) {
    return sequence->end;
}

bool sequence_next(Sequence *sequence, Scene *scene, Error *error) {
    ParticleFile *file = sequence->file;
    file->error = error;
    const uint64_t index = count_max(file->frame_index, sequence->options.frame);
    const ParticlePlace place = {transform_identity()};
    scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
    bool ok =
        (index < sequence->end || FAIL(error, ERROR_ARGUMENT, "the sequence has no more frames")) &&
        read_frame(file, index) && frame_move_to_scene(file, &sequence->scale, &place, scene) &&
        scene_frame_on(scene, &sequence->outline, error);
    return ok && (index + 1 < sequence->end || !sequence->cut_off.kind ||
                  scene_warn(scene, sequence->cut_off.message, error));
}
