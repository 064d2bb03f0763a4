// Chooses frames of a particle file: one, or a sequence that shares camera, radius and colour
// range.
#include "import/particles/trajectory.h"

#include "base/clock.h"
#include "scene/outline.h"

#include <inttypes.h>
#include <stdlib.h>

// About how many particles are read to choose what a sequence shares.
enum { SURVEY_SIZE = 1500000 };

struct Sequence {
    cltrace_load_options options;
    FrameCursor cursor;
    FrameScale scale;
    uint64_t first, next, end, step;
    uint64_t frame_count; // 0 unless frames count from the end
    Outline outline;
    double survey_seconds; // not yet counted in a scene
    char path[];
};

static FrameScale given_scale(const cltrace_load_options *options) {
    return (FrameScale){NAN, {options->color_range[0], options->color_range[1]}};
}

// The cursor is at the end.
static bool fail_as_absent(const FrameCursor *cursor, uint64_t index) {
    if (cursor->cut_off.kind && index == cursor->index)
        return FAIL(cursor->error, ERROR_INPUT, "%s", strstr(cursor->cut_off.message, ": ") + 2);
    return FAIL(cursor->error, ERROR_INPUT,
                "%s: there is no frame %" PRId64 "; choose one from 0 to %" PRIu64, cursor->path,
                (int64_t)index, cursor->index - 1);
}

static bool read_frame(FrameCursor *cursor, uint64_t index, ParticleFile **file) {
    return cursor_read(cursor, index, file) && (*file || fail_as_absent(cursor, index)) &&
           frame_arrange(*file);
}

// Only a reading of the last frame tells for sure that it is whole.
static bool count_whole_frames(FrameCursor *cursor, uint64_t *count) {
    ParticleFile *file = NULL;
    const bool ok =
        cursor_skip_to(cursor, UINT64_MAX) && cursor_read(cursor, cursor->index - 1, &file);
    *count = cursor->index;
    return ok;
}

static bool pass_on(const Error *warning, Scene *scene, Error *error) {
    return !warning->kind || scene_warn(scene, warning->message, error);
}

static bool describe(FrameCursor *cursor, const ParticleFile *file, Scene *scene) {
    for (int i = 0; i < file->column_count; i++) {
        if (file->columns[i].min <= file->columns[i].max &&
            !ARRAY_PUSH(&scene->columns, file->columns[i], file->error))
            return false;
    }
    const bool ok = cursor_skip_to(cursor, UINT64_MAX);
    scene->frame_count = cursor->index;
    return ok;
}

// A frame that counts from the end needs their number.
static bool read_from_end(FrameCursor *cursor, uint64_t *count, ParticleFile **file) {
    const uint64_t frame = cursor->options->frame;
    if (!count_whole_frames(cursor, count))
        return false;
    return 0 - frame <= *count ? read_frame(cursor, *count + frame, file)
                               : fail_as_absent(cursor, frame);
}

bool import_particles(FrameReader *read, const char *path, const cltrace_load_options *options,
                      const ParticlePlace *place, Scene *scene, Error *error) {
    return import_marked_particles(read, path, options, place, NULL, scene, error);
}

bool import_marked_particles(FrameReader *read, const char *path,
                             const cltrace_load_options *options, const ParticlePlace *place,
                             FrameMarks *marks, Scene *scene, Error *error) {
    FrameCursor cursor = {read, path, options, error, marks};
    ParticleFile *file = NULL;
    FrameScale scale = given_scale(options);
    uint64_t count = 0;
    bool ok = frame_is_from_end(options->frame) ? read_from_end(&cursor, &count, &file)
                                                : read_frame(&cursor, options->frame, &file);
    if (ok && file->frame.positions.count == 0 && file->has_rows)
        ok = FAIL(error, ERROR_INPUT, "%s: no particle is left by the %s", path,
                  !import_slices(options)             ? "selection"
                  : options->select || options->where ? "selection and the slice"
                                                      : "slice");
    if (ok && !file->has_rows && !cursor.warning.kind)
        error_set(&cursor.warning, ERROR_INPUT,
                  "%s: this frame has no particles; --frame -1 chooses the last", path);
    if (count && !place->id)
        scene->frame_count = count;
    ok = ok && frame_move_to_scene(file, &scale, place, scene) &&
         (!options->count_frames || describe(&cursor, file, scene)) &&
         pass_on(&cursor.warning, scene, error) &&
         (!(count || options->count_frames) || pass_on(&cursor.cut_off, scene, error));
    cursor_close(&cursor);
    return ok;
}

static bool survey_frame(Sequence *sequence, ParticleFile *file, double range[2]) {
    // An empty frame, as before anything is poured, tells no radius.
    if (file->frame.positions.count == 0 && !file->has_rows)
        return true;
    double own[2];
    frame_range(&file->frame, own);
    range[0] = smaller(range[0], own[0]);
    range[1] = larger(range[1], own[1]);
    Scene scene = scene_empty();
    const ParticlePlace place = {transform_identity()};
    const bool ok = frame_move_to_scene(file, &sequence->scale, &place, &scene);
    outline_add_frame(&sequence->outline, &scene);
    scene_free(&scene);
    return ok;
}

// Reads all the frames if they are small, and else some that are evenly spread from the first to
// the last.
static bool survey(Sequence *sequence) {
    double range[2] = {INFINITY, -INFINITY};
    outline_start(&sequence->outline);
    uint64_t budget = SURVEY_SIZE;
    for (uint64_t index = sequence->next; index < sequence->end;) {
        ParticleFile *file = NULL;
        if (!cursor_read(&sequence->cursor, index, &file))
            return false;
        if (!file) {
            sequence->end = index;
            break;
        }
        uint64_t size = file->frame.positions.count;
        if (!frame_arrange(file))
            return false;
        size = count_max(count_max(size, file->frame.positions.count), 1);
        if (!survey_frame(sequence, file, range))
            return false;
        budget -= count_min(size, budget);
        const uint64_t left = (sequence->end - 1 - index) / sequence->step;
        index += sequence->step * count_max(divide_up(left, count_max(budget / size, 1)), 1);
    }
    for (int i = 0; i < 2; i++)
        sequence->scale.range[i] = value_or(sequence->options.color_range[i], range[i]);
    return true;
}

static bool find_span(Sequence *sequence, uint64_t first, uint64_t end) {
    FrameCursor *cursor = &sequence->cursor;
    uint64_t count = 0;
    const bool needs_count =
        frame_is_from_end(first) || (frame_is_from_end(end) && end < UINT64_MAX);
    if (needs_count ? !count_whole_frames(cursor, &count) : !cursor_skip_to(cursor, end))
        return false;
    sequence->frame_count = count;
    count = cursor->index;
    sequence->next = frame_is_from_end(first) ? count - count_min(0 - first, count) : first;
    sequence->end =
        frame_is_from_end(end) ? count - count_min(UINT64_MAX - end, count) : count_min(end, count);
    sequence->first = sequence->next;
    if (sequence->next >= count && sequence->next < end)
        return fail_as_absent(cursor, first);
    return sequence->next < sequence->end ||
           FAIL(cursor->error, ERROR_ARGUMENT,
                "the frames end before they start; in A:B, B is left out");
}

bool sequence_open(FrameReader *read, const char *path, const cltrace_load_options *options,
                   uint64_t end, Sequence **result, Error *error) {
    const double start = clock_seconds();
    Sequence *sequence = *result = calloc(1, sizeof *sequence + strlen(path) + 1);
    if (!sequence)
        return FAIL_NO_MEMORY(error);
    memcpy(sequence->path, path, strlen(path));
    sequence->options = *options;
    sequence->options.count_frames = false;
    sequence->cursor = (FrameCursor){read, sequence->path, &sequence->options, error};
    sequence->scale = given_scale(options);
    sequence->step = count_min(count_max(options->frame_step, 1), INT64_MAX);
    const bool ok =
        find_span(sequence, options->frame, end) && survey(sequence) &&
        (sequence->next < sequence->end || fail_as_absent(&sequence->cursor, sequence->next));
    sequence->survey_seconds = clock_seconds() - start;
    return ok;
}

void sequence_close(Sequence *sequence) {
    if (sequence)
        cursor_close(&sequence->cursor);
    free(sequence);
}

uint64_t sequence_end(const Sequence *sequence) {
    return sequence->end;
}

bool sequence_next(Sequence *sequence, Scene *scene, Error *error) {
    if (sequence->next >= sequence->end)
        return FAIL(error, ERROR_ARGUMENT, "the sequence has no more frames");
    FrameCursor *cursor = &sequence->cursor;
    cursor->error = error;
    const uint64_t index = sequence->next;
    sequence->next += sequence->step;
    const ParticlePlace place = {transform_identity()};
    scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
    scene->frame_count = count_max(sequence->frame_count, 1);
    scene->load_seconds = sequence->survey_seconds;
    sequence->survey_seconds = 0;
    ParticleFile *file = NULL;
    return read_frame(cursor, index, &file) &&
           frame_move_to_scene(file, &sequence->scale, &place, scene) &&
           scene_frame_on(scene, &sequence->outline, error) &&
           (index > sequence->first || pass_on(&cursor->warning, scene, error)) &&
           (sequence->next < sequence->end || pass_on(&cursor->cut_off, scene, error));
}
