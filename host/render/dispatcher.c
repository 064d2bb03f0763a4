#include "render/dispatcher.h"

#include "base/clock.h"
#include "render/noise.h"
#include "shared.h"

// A small image needs large blocks to fill a GPU. This is by the whole image, not the crop. Larger
// ones would pass llvmpipe's limit on loops when they are averaged.
uint32_t largest_block(const Shot *shot) {
    const uint64_t pixels = (uint64_t)shot->image.width * shot->image.height;
    uint32_t block = 1024;
    while (block < 8192 && block * pixels < 1 << 22)
        block *= 2;
    return block;
}

// 4, 64, 96, 128, 192, 256 and so on: an early picture, and then few rounds, since each brings the
// scene through the caches again. A render that stops by itself takes smaller steps at first.
static uint32_t block_end(const Shot *shot, uint32_t count) {
    const uint32_t second = shot->noise > 0 || shot->time_limit > 0 ? 16 : 64;
    if (count < second)
        return count < 4 ? 4 : second;
    const uint32_t power = 1U << (31 - __builtin_clz(count));
    const uint32_t step = (uint32_t)count_min(power < 64 ? power : power / 2, largest_block(shot));
    return (count / step + 1) * step;
}

// Returns the lowest count that is short of the goal, or else the goal.
static uint32_t survey(Dispatcher *dispatcher, uint32_t goal) {
    const Rendering *film = dispatcher->film;
    uint32_t lowest = goal;
    uint64_t left = 0;
    for (size_t i = 0; i < rendering_size(film); i++) {
        const uint32_t count = film->counts[i] < goal ? film->counts[i] : goal;
        lowest = count < lowest ? count : lowest;
        left += goal - count;
    }
    dispatcher->samples_left = left;
    return lowest;
}

static void begin_round(Dispatcher *dispatcher) {
    Rendering *film = dispatcher->film;
    const uint32_t goal = film->end_sample - film->first_sample;
    uint32_t count = survey(dispatcher, goal);
    if (can_judge_noise(count, dispatcher->shot->noise) && count > film->judged_at &&
        count < goal) {
        retire_smooth_pixels(film, dispatcher->shot->noise);
        film->judged_at = count;
        count = survey(dispatcher, goal);
    }
    dispatcher->is_for_centers = dispatcher->centers_left > 0;
    dispatcher->centers_left = dispatcher->is_for_centers ? rendering_size(film) : 0;
    dispatcher->is_over = count == goal && !dispatcher->is_for_centers;
    dispatcher->count = count;
    dispatcher->next_count = (uint32_t)count_min(block_end(dispatcher->shot, count), goal);
    dispatcher->order = pixel_order_start(film->window.width, film->window.height);
    dispatcher->unseen = rendering_size(film);
}

void dispatcher_start(Dispatcher *dispatcher, const Shot *shot, Rendering *film, uint32_t workers) {
    *dispatcher = (Dispatcher){shot,
                               film,
                               PTHREAD_MUTEX_INITIALIZER,
                               PTHREAD_COND_INITIALIZER,
                               .centers_left = film->contents & HAS_CENTERS,
                               .workers = workers};
    dispatcher->samples_in_all = rendering_size(film) * (film->end_sample - film->first_sample);
    begin_round(dispatcher);
}

static double share_of_time(const Dispatcher *dispatcher) {
    const double limit = dispatcher->shot->time_limit;
    return limit > 0 && dispatcher->start > 0 ? (clock_seconds() - dispatcher->start) / limit : 0;
}

static void fill_task(Dispatcher *dispatcher, uint64_t jobs, uint32_t capacity, Task *task) {
    const Rendering *film = dispatcher->film;
    task->first_sample = film->first_sample + dispatcher->count;
    task->sample_count =
        dispatcher->is_for_centers ? 0 : dispatcher->next_count - dispatcher->count;
    const uint64_t fitting =
        task->sample_count ? jobs / task->sample_count : jobs * CENTERS_PER_JOB;
    const uint64_t most = count_min(count_max(fitting, 1), capacity);
    const uint32_t corner = film->window.x | film->window.y << 16;
    while (task->count < most && dispatcher->unseen > 0) {
        const uint32_t seen = (uint32_t)count_min(most - task->count, dispatcher->unseen);
        const uint32_t *pixels = task->pixels + task->count;
        pixel_order_take(&dispatcher->order, seen, task->pixels + task->count);
        dispatcher->unseen -= seen;
        for (uint32_t i = 0; i < seen; i++) {
            const size_t index =
                (size_t)(pixels[i] >> 16) * film->window.width + (pixels[i] & 0xFFFF);
            if (dispatcher->is_for_centers || film->counts[index] == dispatcher->count)
                task->pixels[task->count++] = pixels[i] + corner;
        }
    }
}

bool dispatcher_take(Dispatcher *dispatcher, uint64_t jobs, uint32_t capacity, bool waits,
                     Task *task) {
    pthread_mutex_lock(&dispatcher->lock);
    if (dispatcher->start == 0)
        dispatcher->start = clock_seconds();
    task->count = 0;
    while (!dispatcher->is_over && !dispatcher->film->was_stopped) {
        // The first round is always finished, so that no pixel is left black.
        if (dispatcher->count > 0 && !dispatcher->is_for_centers &&
            share_of_time(dispatcher) >= 1) {
            dispatcher->is_over = true;
            break;
        }
        fill_task(dispatcher, jobs, capacity, task);
        if (task->count > 0 || (dispatcher->tasks_out > 0 && !waits))
            break;
        if (dispatcher->tasks_out > 0)
            pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
        else
            begin_round(dispatcher);
    }
    dispatcher->tasks_out += task->count > 0;
    pthread_mutex_unlock(&dispatcher->lock);
    return task->count > 0;
}

static void join_means(const Image *layer, size_t index, uint32_t count, const Float4 *means,
                       uint32_t added) {
    const float other[4] = {means->x, means->y, means->z, means->w};
    float *values = layer->values + index * layer->channels;
    for (uint32_t channel = 0; channel < layer->channels; channel++)
        values[channel] = joined_mean(values[channel], count, other[channel], added);
}

// On a page, a cut-out whose shadow reached its edges would show as a grey box.
static float faded_share(const Shot *shot, uint32_t pixel) {
    const double width = shot->image.width;
    const double height = shot->image.height;
    const double x = (pixel & 0xFFFF) + 0.5;
    const double y = (pixel >> 16) + 0.5;
    const double band = 0.15 * smaller(width, height);
    const double inward[] = {smaller(x, width - x) / band, smaller(y, height - y) / band};
    double kept = 1;
    for (int axis = 0; axis < 2; axis++)
        kept *= inward[axis] < 1 ? inward[axis] * inward[axis] * (3 - 2 * inward[axis]) : 1;
    return (float)(1 - kept);
}

static void add_samples(Rendering *film, size_t index, const Float4 *rows, uint32_t added) {
    const uint32_t count = film->counts[index];
    const uint32_t finite = (uint32_t)rows[MEANS_SUMMARY].y;
    if (finite > 0 && film->contents & HAS_SPREAD)
        note_noise(film, index, rows, added);
    if (finite > 0)
        join_means(&film->color, index, count, &rows[MEANS_COLOR], added);
    if (finite > 0 && film->contents & HAS_GUIDES) {
        join_means(&film->normal, index, count, &rows[MEANS_NORMAL], added);
        join_means(&film->albedo, index, count, &rows[MEANS_ALBEDO], added);
    }
    film->counts[index] += added;
    film->dropped_samples += added - finite;
}

void dispatcher_return(Dispatcher *dispatcher, const Task *task, void *results, double scale) {
    Rendering *film = dispatcher->film;
    const size_t rows = MEANS_ROWS(film->contents & HAS_GUIDES);
    pthread_mutex_lock(&dispatcher->lock);
    for (size_t i = 0; results && i < task->count; i++) {
        const size_t index =
            (size_t)((task->pixels[i] >> 16) - film->window.y) * film->window.width +
            (task->pixels[i] & 0xFFFF) - film->window.x;
        if (task->sample_count > 0) {
            Float4 *means = (Float4 *)results + i * rows;
            if (dispatcher->shot->fades_shadow)
                means[MEANS_COLOR].w -=
                    means[MEANS_SUMMARY].z * faded_share(dispatcher->shot, task->pixels[i]);
            add_samples(film, index, means, task->sample_count);
            dispatcher->samples_left -= task->sample_count;
        } else {
            const PackedHit *hit = (const PackedHit *)results + i;
            film->depth.values[index] = (float)(hit->distance / scale);
            film->id.values[index] = (float)hit->id;
            dispatcher->centers_left--;
        }
    }
    dispatcher->tasks_out--;
    dispatcher->has_news |= results && task->sample_count > 0;
    pthread_cond_broadcast(&dispatcher->changed);
    pthread_mutex_unlock(&dispatcher->lock);
}

void dispatcher_leave(Dispatcher *dispatcher, const Error *failure) {
    pthread_mutex_lock(&dispatcher->lock);
    if (failure)
        dispatcher->failure = *failure;
    if (failure && dispatcher->workers > 1)
        error_set(&dispatcher->film->trouble, failure->kind, "%.900s. The other devices go on",
                  failure->message);
    dispatcher->workers--;
    pthread_cond_broadcast(&dispatcher->changed);
    pthread_mutex_unlock(&dispatcher->lock);
}

void dispatcher_watch(Dispatcher *dispatcher, Progress progress) {
    pthread_mutex_lock(&dispatcher->lock);
    while (dispatcher->workers > 0) {
        if (!dispatcher->has_news || dispatcher->film->was_stopped) {
            pthread_cond_wait(&dispatcher->changed, &dispatcher->lock);
            continue;
        }
        dispatcher->has_news = false;
        const double share =
            1 - (double)dispatcher->samples_left / (double)dispatcher->samples_in_all;
        progress_report(progress, smaller(larger(share, share_of_time(dispatcher)), 1),
                        dispatcher->film);
    }
    pthread_mutex_unlock(&dispatcher->lock);
}
