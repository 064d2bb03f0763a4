#include "cli/progress.h"

#include <stdio.h>
#include <time.h>

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_draw(double share_done, void *bar) {
    static const char filled[] = "##############################";
    enum { WIDTH = sizeof filled - 1 };
    ProgressBar *state = bar;
    const double now = seconds_now();
    if (state->start == 0)
        state->start = state->last_drawn = now;
    if (now - state->last_drawn < 0.1 || share_done <= 0)
        return;
    const long left = (long)((now - state->start) * (1 - share_done) / share_done + 0.5);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %ld:%02ld:%02ld left\033[K", WIDTH,
            (int)(share_done * WIDTH), filled, (int)(share_done * 100), left / 3600, left / 60 % 60,
            left % 60);
    state->last_drawn = now;
    state->is_shown = true;
}

void progress_erase(ProgressBar *bar) {
    if (bar->is_shown)
        fputs("\r\033[K", stderr);
    bar->is_shown = false;
}
