#include "cli/progress.h"

#include <stdio.h>
#include <time.h>

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_draw(double share_done, ProgressBar *bar) {
    static const char filled[] = "##############################";
    enum { WIDTH = sizeof filled - 1 };
    const double now = seconds_now();
    if (bar->start == 0)
        bar->start = bar->last_drawn = now;
    if (now - bar->last_drawn < 0.1 || share_done <= 0)
        return;
    const long left = (long)((now - bar->start) * (1 - share_done) / share_done + 0.5);
    fprintf(stderr, "\r[%-*.*s] %3d%%  %ld:%02ld:%02ld left\033[K", WIDTH,
            (int)(share_done * WIDTH), filled, (int)(share_done * 100), left / 3600, left / 60 % 60,
            left % 60);
    bar->last_drawn = now;
    bar->is_shown = true;
}

void progress_erase(ProgressBar *bar) {
    if (bar->is_shown)
        fputs("\r\033[K", stderr);
    bar->is_shown = false;
}
