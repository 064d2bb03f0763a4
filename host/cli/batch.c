// While one picture renders, the next scene is loaded and built, and the last picture is denoised
// and written. Messages keep the order of the pictures.
#include "cli/batch.h"

#include "cli/helper.h"
#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/picture.h"
#include "cli/source.h"
#include "cli/views.h"

// Larger ones are held one at a time, so that what fits the memory alone fits it in a batch.
#define MAX_OVERLAPPED_SCENE_BYTES (1ULL << 30)
#define MAX_OVERLAPPED_PIXELS (1ULL << 25)

typedef struct {
    Loaded loaded;
    cltrace_renderer *renderer;
    bool exists;
} Built;

typedef struct {
    Run *run;
    Source source;
    Helper loader, writer;
    bool may_look_ahead, looks_ahead;
    Built next; // the loader's
    // The writer's.
    Picture finished;
    size_t finished_input;
    const cltrace_scene *writers_scene;
    cltrace_scene *spent_scene; // to be freed when the writer no longer needs it
    // Shared with the writer, and so used only when that is idle.
    size_t failures, failed_input;
    int status;
} Batch;

static void note_failure(Batch *batch, size_t input_index, const cltrace_error *error) {
    const Options *options = &batch->run->options;
    const bool are_several = options->input_count > 1;
    const int status = report_error(are_several ? options->inputs[input_index] : NULL, error);
    batch->status = are_several ? EXIT_FAILED : status;
    batch->failed_input = input_index;
    batch->failures++;
    interrupt_note_failure();
}

static int conclude(const Batch *batch) {
    const size_t count = batch->run->options.input_count;
    if (batch->failures && count > 1)
        say("cltrace: %zu of the %zu inputs failed", batch->failures, count);
    return batch->status;
}

static void print_warnings(const cltrace_scene *scene) {
    for (size_t i = 0; cltrace_scene_warning(scene, i); i++)
        print_warning(cltrace_scene_warning(scene, i));
}

// The numbers of a scene's pictures. Ranks take turns with those of a series.
typedef struct {
    uint64_t first, end, step;
} Numbers;

static Numbers numbers_of(const Run *run, const Loaded *loaded) {
    const Options *options = &run->options;
    const bool has_views = view_count(options) && !options->frames_end;
    if (!has_views && !loaded->plays)
        return (Numbers){loaded->frame, loaded->frame + 1, 1};
    const Numbers all =
        has_views ? (Numbers){0, view_count(options), 1}
                  : (Numbers){loaded->frame, loaded->frames_end, options->load.frame_step};
    return options->input_count > 1 ? all
                                    : (Numbers){all.first + run->cluster.rank * all.step, all.end,
                                                run->cluster.size * all.step};
}

// If the tree cannot be built now, beside another, the render will try again and tell why not.
static void build_next(void *context) {
    Batch *batch = context;
    Built *next = &batch->next;
    Loaded *loaded = &next->loaded;
    *next = (Built){0};
    next->exists = source_next(&batch->source, loaded);
    if (!loaded->scene ||
        cltrace_renderer_create(batch->run->device, loaded->scene, &next->renderer, &loaded->error))
        return;
    const Numbers numbers = numbers_of(batch->run, loaded);
    if (numbers.first >= numbers.end)
        return;
    const cltrace_settings settings = view_settings(batch->run, numbers.first);
    cltrace_renderer_prepare(next->renderer, &settings, NULL);
}

static void look_ahead(void *context) {
    Batch *batch = context;
    if (batch->may_look_ahead && !batch->looks_ahead) {
        batch->looks_ahead = true;
        helper_start(&batch->loader, build_next, batch);
    }
}

static void write_finished(void *context) {
    Batch *batch = context;
    cltrace_error error;
    if (picture_deliver(batch->run, &batch->finished, &error))
        note_failure(batch, batch->finished_input, &error);
    interrupt_delay(false);
}

// Returns whether that input is still free of failures.
static bool await_writer(Batch *batch, size_t input_index) {
    helper_wait(&batch->writer);
    cltrace_scene_free(batch->spent_scene);
    batch->spent_scene = NULL;
    batch->writers_scene = NULL;
    return !batch->failures || batch->failed_input != input_index;
}

// Returns false if the input has failed, as far as is known.
static bool make_picture(Batch *batch, const Built *built, uint64_t number) {
    const Options *options = &batch->run->options;
    const size_t input_index = built->loaded.input_index;
    Picture picture = {input_index, built->loaded.input, built->loaded.scene,
                       number,      look_ahead,          batch};
    cltrace_error error;
    const bool is_rendered = !picture_render(batch->run, built->renderer, &picture, &error);
    const bool is_sound = await_writer(batch, input_index);
    if (is_sound && !is_rendered)
        note_failure(batch, input_index, &error);
    bool goes_on = is_sound && is_rendered;
    if (goes_on) {
        const cltrace_pixels pixels = cltrace_image_pixels(picture.image, CLTRACE_PASS_COLOR);
        batch->finished = picture;
        batch->writers_scene = picture.scene;
        batch->finished_input = input_index;
        interrupt_delay(true);
        if ((options->input_count > 1 || has_series(options)) &&
            (uint64_t)pixels.width * pixels.height <= MAX_OVERLAPPED_PIXELS) {
            helper_start(&batch->writer, write_finished, batch);
        } else {
            write_finished(batch);
            goes_on = await_writer(batch, input_index);
        }
    } else {
        cltrace_image_free(picture.image);
    }
    interrupt_hold(false);
    return goes_on;
}

static void end_movie(Batch *batch) {
    Run *run = batch->run;
    const size_t input_index = run->reel.input_index;
    cltrace_error error;
    if (reel_end(&run->reel, await_writer(batch, input_index), run->options.quiet, &error))
        note_failure(batch, input_index, &error);
}

static cltrace_status start_movie(Batch *batch, const Loaded *loaded, cltrace_error *error) {
    Run *run = batch->run;
    if (!run->options.makes_movie || run->reel.movie)
        return CLTRACE_OK;
    Outputs outputs;
    outputs_name(&run->options, loaded->input, 0, &outputs);
    run->reel.input_index = loaded->input_index;
    memcpy(run->reel.path, outputs.image, PATH_MAX);
    return cltrace_movie_open(run->guard, outputs.image, run->options.load.fps, &run->reel.movie,
                              error);
}

// One tree serves all the views of a scene, and is refitted to each frame of a model.
static bool make_pictures(Batch *batch, const Built *built) {
    Run *run = batch->run;
    const Loaded *loaded = &built->loaded;
    cltrace_error error = loaded->error;
    if (run->reel.movie && run->reel.input_index != loaded->input_index)
        end_movie(batch);
    bool failed =
        error.status ||
        cltrace_guard_protect_scene(run->guard, loaded->scene, loaded->input_index, &error) ||
        start_movie(batch, loaded, &error) ||
        views_write_dataset(run, loaded->input, loaded->scene, &error);
    if (cltrace_scene_warning(loaded->scene, 0) && !await_writer(batch, loaded->input_index))
        return false;
    print_warnings(failed ? NULL : loaded->scene);
    const Numbers numbers = numbers_of(run, loaded);
    for (uint64_t number = numbers.first; !failed && number < numbers.end && !interrupt_is_raised();
         number += numbers.step) {
        failed = loaded->plays && source_pose(run, loaded, number, &error);
        if (!failed && !make_picture(batch, built, number))
            return false;
    }
    if (failed && await_writer(batch, loaded->input_index))
        note_failure(batch, loaded->input_index, &error);
    return !failed;
}

static void release(Batch *batch, Built *built) {
    cltrace_renderer_free(built->renderer);
    if (batch->run->options.writes_camera && batch->writers_scene == built->loaded.scene &&
        built->loaded.scene)
        batch->spent_scene = built->loaded.scene;
    else
        cltrace_scene_free(built->loaded.scene);
    *built = (Built){0};
}

// Renders the scene that is built, and builds the next. Returns false if the loader was left at it.
static bool advance(Batch *batch) {
    const Options *options = &batch->run->options;
    Built built = batch->next;
    batch->next = (Built){0};
    // One that could not be built ahead is large too.
    const uint64_t bytes = cltrace_renderer_bytes(built.renderer);
    batch->may_look_ahead = (options->input_count > 1 || options->frames_end) && bytes > 0 &&
                            bytes <= MAX_OVERLAPPED_SCENE_BYTES;
    batch->looks_ahead = false;
    const bool ok = make_pictures(batch, &built);
    const size_t input_index = built.loaded.input_index;
    release(batch, &built);
    if (!helper_wait_unless_interrupted(&batch->loader))
        return false;
    if (!ok)
        source_end_input(&batch->source, input_index);
    if (!ok && batch->next.loaded.input_index == input_index && batch->next.exists) {
        release(batch, &batch->next);
        batch->looks_ahead = false;
    }
    if (!batch->looks_ahead && !interrupt_is_raised())
        build_next(batch);
    return true;
}

int batch_render(Run *run) {
    // A loader that is left behind goes on using it.
    static Batch batch;
    batch = (Batch){run, {run}};
    build_next(&batch);
    while (!run->is_still_loading && batch.next.exists && !interrupt_is_raised())
        run->is_still_loading = !advance(&batch);
    interrupt_hold(true);
    end_movie(&batch);
    helper_close(&batch.writer);
    if (!run->is_still_loading) {
        release(&batch, &batch.next);
        helper_close(&batch.loader);
        source_close(&batch.source);
    }
    interrupt_hold(false);
    return conclude(&batch);
}

int batch_describe(Run *run) {
    Batch batch = {run, {run}};
    Loaded loaded;
    while (!interrupt_is_raised() && source_next(&batch.source, &loaded)) {
        print_warnings(loaded.scene);
        if (loaded.error.status || cltrace_scene_write_info(loaded.scene, "-", &loaded.error))
            note_failure(&batch, loaded.input_index, &loaded.error);
        cltrace_scene_free(loaded.scene);
    }
    source_close(&batch.source);
    return conclude(&batch);
}
