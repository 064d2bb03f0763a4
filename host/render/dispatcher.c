#include "render/dispatcher.h"

#include "base/clock.h"

// A device that fails loses the samples that it holds. Where others would go on, or a checkpoint
// would keep them, they are gathered whenever the render has grown by this share, within these
// times.
#define UNSAVED_SHARE 0.25
#define LEAST_UNSAVED_SECONDS 0.5
#define MOST_UNSAVED_SECONDS 60

bool dispatcher_create(Dispatcher *dispatcher, const Shot *shot, Rendering *film, uint32_t devices,
                       uint32_t workers, Error *error) {
    *dispatcher = (Dispatcher){film, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                               .workers = workers, .sound_devices = devices};
    return board_create(&dispatcher->board, shot, film, error);
}

void dispatcher_free(Dispatcher *dispatcher) {
    board_free(&dispatcher->board);
}

static void announce_and_unlock(Dispatcher *dispatcher) {
    pthread_cond_broadcast(&dispatcher->changed);
    pthread_mutex_unlock(&dispatcher->lock);
}

static double share_of_time(const Dispatcher *dispatcher) {
    const double limit = dispatcher->board.shot->settings.time_limit;
    return limit > 0 && dispatcher->start > 0 ? (clock_seconds() - dispatcher->start) / limit : 0;
}

static bool find_task(Dispatcher *dispatcher, Appetite appetite, Task *task) {
    const bool only_fetches = dispatcher->is_gathering || dispatcher->is_stopped ||
                              dispatcher->is_broken[appetite.device];
    // The first block is always finished, so that no pixel is left black.
    const bool is_late = share_of_time(dispatcher) >= 1 ||
                         (dispatcher->step_seconds > 0 && dispatcher->has_worked &&
                          clock_seconds() > dispatcher->start + dispatcher->step_seconds);
    return (!only_fetches && board_take_work(&dispatcher->board, appetite,
                                             2 * dispatcher->sound_devices, is_late, task)) ||
           ((only_fetches || is_late) && board_take_fetch(&dispatcher->board, appetite, task));
}

// The caller of a responsive render may be about to stop it. The lock must be held.
static void await_verdict(Dispatcher *dispatcher) {
    while (dispatcher->board.shot->settings.responsive && !dispatcher->is_stopped &&
           !dispatcher->is_gathering && (dispatcher->has_news || dispatcher->is_reporting))
        pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
}

bool dispatcher_goes_on(void *context) {
    Dispatcher *dispatcher = context;
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->has_news = true;
    pthread_cond_broadcast(&dispatcher->changed);
    await_verdict(dispatcher);
    const bool goes_on = !dispatcher->is_stopped;
    pthread_mutex_unlock(&dispatcher->lock);
    return goes_on;
}

bool dispatcher_take(Dispatcher *dispatcher, Appetite appetite, Task *task) {
    pthread_mutex_lock(&dispatcher->lock);
    if (dispatcher->start == 0)
        dispatcher->start = clock_seconds();
    await_verdict(dispatcher);
    bool has_task = find_task(dispatcher, appetite, task);
    // Work that is out or held may be lost, and then needs doing again.
    while (!has_task && !dispatcher->is_broken[appetite.device] &&
           (dispatcher->tasks_out > 0 || dispatcher->board.tiles_held > 0 ||
            dispatcher->is_gathering)) {
        pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
        has_task = find_task(dispatcher, appetite, task);
    }
    dispatcher->tasks_out += has_task;
    dispatcher->has_worked |= has_task;
    task->is_lost = has_task && task->kind == TASK_FETCH && dispatcher->is_broken[task->holder];
    pthread_mutex_unlock(&dispatcher->lock);
    return has_task;
}

void dispatcher_await_film(Dispatcher *dispatcher) {
    pthread_mutex_lock(&dispatcher->lock);
    while (dispatcher->is_viewed)
        pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
    pthread_mutex_unlock(&dispatcher->lock);
}

void dispatcher_return(Dispatcher *dispatcher, const Task *task, uint8_t device, bool is_done) {
    pthread_mutex_lock(&dispatcher->lock);
    board_return(&dispatcher->board, task, device, is_done);
    dispatcher->tasks_out--;
    dispatcher->has_news |= is_done && task->kind == TASK_SAMPLES;
    announce_and_unlock(dispatcher);
}

void dispatcher_fail(Dispatcher *dispatcher, uint8_t device, const Error *failure) {
    pthread_mutex_lock(&dispatcher->lock);
    if (!dispatcher->is_broken[device]) {
        dispatcher->is_broken[device] = true;
        dispatcher->failure = *failure;
        if (--dispatcher->sound_devices > 0)
            error_set(&dispatcher->trouble, failure->kind, "%.900s. The other devices go on",
                      failure->message);
    }
    announce_and_unlock(dispatcher);
}

void dispatcher_leave(Dispatcher *dispatcher) {
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->workers--;
    announce_and_unlock(dispatcher);
}

// Brings every sample to the host, and holds the film still until the report is over. The devices
// go on meanwhile, as far as they need not write to it.
static void gather(void *context) {
    Dispatcher *dispatcher = context;
    pthread_mutex_lock(&dispatcher->lock);
    dispatcher->is_gathering = !dispatcher->is_viewed;
    pthread_cond_broadcast(&dispatcher->changed);
    while (dispatcher->is_gathering &&
           (dispatcher->tasks_out > 0 || dispatcher->board.tiles_held > 0))
        pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
    dispatcher->has_news &= !dispatcher->is_gathering;
    dispatcher->is_gathering = false;
    dispatcher->gathered = clock_seconds();
    dispatcher->is_viewed = true;
    dispatcher->film->lacks_center_aovs = board_lacks_center_aovs(&dispatcher->board);
    announce_and_unlock(dispatcher);
}

static void pass_on_trouble(Dispatcher *dispatcher) {
    if (dispatcher->trouble.kind)
        dispatcher->film->trouble = dispatcher->trouble;
    dispatcher->trouble.kind = ERROR_NONE;
}

static bool risks_too_much(const Dispatcher *dispatcher) {
    const double gathered = larger(dispatcher->gathered, dispatcher->start);
    const double allowed =
        smaller(UNSAVED_SHARE * (gathered - dispatcher->start), MOST_UNSAVED_SECONDS);
    return (dispatcher->sound_devices > 1 || dispatcher->film->has_checkpoint) &&
           dispatcher->board.tiles_held > 0 &&
           clock_seconds() > gathered + larger(allowed, LEAST_UNSAVED_SECONDS);
}

bool dispatcher_watch(Dispatcher *dispatcher, Progress progress, Error *error) {
    Rendering *film = dispatcher->film;
    const TileBoard *board = &dispatcher->board;
    const double samples = (double)rendering_size(film) * board->goal;
    double share = 0;
    film->gather = (Gather){gather, dispatcher};
    pthread_mutex_lock(&dispatcher->lock);
    while (dispatcher->workers > 0) {
        if (!dispatcher->has_news || dispatcher->is_stopped) {
            pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
            continue;
        }
        dispatcher->has_news = false;
        dispatcher->is_reporting = true;
        pass_on_trouble(dispatcher);
        share = larger(
            share, larger(1 - (double)board->samples_left / samples, share_of_time(dispatcher)));
        const bool gathers = risks_too_much(dispatcher);
        pthread_mutex_unlock(&dispatcher->lock);
        if (gathers)
            gather(dispatcher);
        progress_report(progress, smaller(share, 1), film);
        pthread_mutex_lock(&dispatcher->lock);
        dispatcher->is_stopped = film->was_stopped;
        dispatcher->is_viewed = dispatcher->is_reporting = false;
        pthread_cond_broadcast(&dispatcher->changed);
    }
    pthread_mutex_unlock(&dispatcher->lock);
    film->gather = (Gather){0};
    pass_on_trouble(dispatcher);
    film->lacks_center_aovs = board_lacks_center_aovs(board);
    film->was_stopped &= board->samples_left > 0 || film->lacks_center_aovs;
    film->is_finished =
        !film->was_stopped && (board->samples_left == 0 || share_of_time(dispatcher) >= 1);
    if (dispatcher->sound_devices == 0)
        *error = dispatcher->failure;
    return dispatcher->sound_devices > 0;
}
