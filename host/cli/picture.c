#include "cli/picture.h"

#include "cli/interrupt.h"
#include "cli/message.h"
#include "cli/progress.h"
#include "cli/tally.h"
#include "cli/views.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Previews lie this many times their own cost apart.
#define PREVIEW_SPACING 20
#define LEAST_PREVIEW_SECONDS 0.5

typedef struct {
    const Run *run;
    const Picture *picture;
    ProgressBar bar;
    bool shows_bar;
    bool previews;
    double next_preview;
    char warning[sizeof(cltrace_error)]; // the last that was printed
} Watcher;

static void warn_once(Watcher *watcher, const char *message) {
    if (message && strcmp(message, watcher->warning) != 0) {
        progress_erase(&watcher->bar);
        print_warning(message);
        snprintf(watcher->warning, sizeof watcher->warning, "%s", message);
    }
}

static void on_progress(double share_done, void *context) {
    Watcher *watcher = context;
    interrupt_hold(true);
    watcher->picture->on_progress(watcher->picture->context);
    if (watcher->shows_bar)
        progress_draw(share_done, &watcher->bar);
    // The final image is about to be written.
    if (share_done >= 1)
        watcher->previews = false;
}

// A picture with pixels missing is better than none, but not than the one that is there.
static bool spares_old_picture(const Picture *picture, const cltrace_image *image) {
    const char *path = picture->outputs.image;
    struct stat status;
    return !cltrace_is_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           !cltrace_image_is_whole(image);
}

static cltrace_status write_files(const Run *run, const Picture *picture,
                                  const cltrace_image *image, cltrace_error *error) {
    const cltrace_outputs files = outputs_files(&run->options, &picture->outputs);
    return cltrace_guard_write_picture(run->guard, &files, image, picture->scene, error);
}

static bool keep_going(const cltrace_image *so_far, void *context) {
    Watcher *watcher = context;
    warn_once(watcher, cltrace_image_warning(so_far));
    const double start = seconds_now();
    if (watcher->previews && start >= watcher->next_preview) {
        cltrace_error error;
        if (!spares_old_picture(watcher->picture, so_far) &&
            write_files(watcher->run, watcher->picture, so_far, &error))
            warn_once(watcher, error.message);
        const double pause = PREVIEW_SPACING * (seconds_now() - start);
        watcher->next_preview =
            start + (pause > LEAST_PREVIEW_SECONDS ? pause : LEAST_PREVIEW_SECONDS);
    }
    return !interrupt_is_raised();
}

static cltrace_status render(Run *run, cltrace_renderer *renderer, Picture *picture,
                             cltrace_error *error) {
    const Options *options = &run->options;
    const Outputs *outputs = &picture->outputs;
    const bool is_first_rank = run->cluster.rank == 0;
    Watcher watcher = {run, picture,
                       .shows_bar = !options->quiet && is_first_rank && isatty(STDERR_FILENO),
                       .previews = options->preview && (is_first_rank || !run->shares_samples),
                       .next_preview = seconds_now() + LEAST_PREVIEW_SECONDS};
    cltrace_settings settings = view_settings(run, picture->number);
    settings.progress = on_progress;
    settings.keep_going = keep_going;
    settings.progress_context = &watcher;
    settings.checkpoint = outputs->checkpoint[0] ? outputs->checkpoint : NULL;
    settings.guard = run->guard;
    const cltrace_status status =
        cltrace_renderer_render(renderer, &settings, &picture->image, error);
    progress_erase(&watcher.bar);
    if (cltrace_image_lost_checkpoint(picture->image)) {
        say("cltrace: the checkpoint was not saved: %s", cltrace_image_warning(picture->image));
        run->lost_checkpoint = true;
        interrupt_note_failure();
    } else {
        warn_once(&watcher, cltrace_image_warning(picture->image));
    }
    return status;
}

cltrace_status picture_render(Run *run, cltrace_renderer *renderer, Picture *picture,
                              cltrace_error *error) {
    Outputs *outputs = &picture->outputs;
    outputs_name(&run->options, picture->input, picture->number, outputs);
    if (run->shares_samples && outputs->checkpoint[0]) {
        const size_t used = strlen(outputs->checkpoint);
        snprintf(outputs->checkpoint + used, PATH_MAX - used, ".%u-of-%u", run->cluster.rank,
                 run->cluster.size);
    }
    cltrace_outputs files = outputs_files(&run->options, outputs);
    files.picture = run->options.makes_movie ? NULL : files.picture;
    const bool failed =
        cltrace_guard_reserve(run->guard, &files, error) || render(run, renderer, picture, error) ||
        (run->shares_samples && cluster_gather(run->cluster, picture->image, error));
    return failed ? error->status : CLTRACE_OK;
}

cltrace_status picture_finish(const Run *run, cltrace_image *image, cltrace_error *error) {
    if (!run->denoiser)
        return CLTRACE_OK;
    if (cltrace_denoise(run->denoiser, image, error))
        return error->status;
    for (cltrace_pass pass = CLTRACE_PASS_NORMAL; pass <= CLTRACE_PASS_ALBEDO; pass++) {
        if (!(run->options.settings.passes >> pass & 1))
            cltrace_image_drop_pass(image, pass);
    }
    return CLTRACE_OK;
}

static void print_summary(const Run *run, const char *path, const cltrace_image *image,
                          const cltrace_stats *stats) {
    if (stats->dropped_samples) {
        say("cltrace: warning: %" PRIu64 " samples were not finite and were left out",
            stats->dropped_samples);
    }
    if (run->options.quiet)
        return;
    const cltrace_pixels pixels = cltrace_image_pixels(image, CLTRACE_PASS_COLOR);
    say("%s %s (%ux%u, %u sample%s) in %.2f s, at %.1f million rays a second%s",
        run->options.makes_movie ? "Rendered a frame of"
        : stats->was_stopped     ? "Interrupted; wrote"
                                 : "Wrote",
        path, pixels.width, pixels.height, stats->samples, stats->samples == 1 ? "" : "s",
        seconds_now() - run->picture_start, (double)stats->rays / stats->seconds.render / 1e6,
        run->shares_samples ? " a rank" : "");
    if (!run->options.verbose)
        return;
    say("Seconds: load %.3f, build %.3f, compile %.3f, render %.3f, write %.3f",
        stats->seconds.load, stats->seconds.build, stats->seconds.compile, stats->seconds.render,
        stats->seconds.write);
    say("Node width %u, leaf width %u, group size %u, %.1f MiB on the device", stats->node_width,
        stats->leaf_width, stats->group_size, (double)stats->device_bytes / (1 << 20));
}

// A crop or a part may well be blank.
static cltrace_status check_blank(const Run *run, const Picture *picture, bool *is_blank,
                                  cltrace_error *error) {
    const cltrace_settings *settings = &run->options.settings;
    *is_blank = !settings->crop[2] && !settings->sample_range[1] &&
                !cltrace_image_stats(picture->image).was_stopped &&
                cltrace_image_is_blank(picture->image);
    // Whoever writes a scene may mean it to be dark.
    if (!*is_blank || !picture->input ||
        cltrace_input_kind_of(picture->input, run->options.load.format) == CLTRACE_SCENE_INPUT)
        return CLTRACE_OK;
    char warning[sizeof error->message];
    snprintf(warning, sizeof warning,
             "%.400s: the picture %.400s is blank; nothing is in view, or no light reaches it",
             picture->input, picture->outputs.image);
    return heed_warning(warning, run->options.is_strict, error);
}

cltrace_status picture_deliver(Run *run, const Picture *picture, cltrace_error *error) {
    const double start = seconds_now();
    cltrace_image *image = picture->image;
    cltrace_picture_record record = {.number = picture->number, cltrace_image_stats(image)};
    bool writes = (!run->shares_samples || run->cluster.rank == 0) &&
                  !(run->reel.movie && record.stats.was_stopped);
    if (writes && spares_old_picture(picture, image)) {
        say("Interrupted before every pixel had a sample; %s is left as it was",
            picture->outputs.image);
        writes = false;
    }
    bool failed = writes && (check_blank(run, picture, &record.is_blank, error) ||
                             picture_finish(run, image, error) ||
                             (run->reel.movie ? cltrace_movie_add(run->reel.movie, image, error)
                                              : write_files(run, picture, image, error)));
    if (!failed) {
        record.stats.seconds.write = seconds_now() - start;
        run->reel.count += writes && run->reel.movie;
        if (writes)
            print_summary(run, picture->outputs.image, image, &record.stats);
        failed = tally_add(run, picture->input_index, record, error);
    }
    cltrace_image_free(image);
    return failed ? error->status : CLTRACE_OK;
}
