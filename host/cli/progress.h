// A progress bar with the time left, on a terminal's standard error.
#pragma once

#include <stdbool.h>

typedef struct {
    double start, last_drawn;
    bool is_shown;
} ProgressBar;

double seconds_now(void);

// Start with a zeroed bar.
void progress_draw(double share_done, ProgressBar *bar);
void progress_erase(ProgressBar *bar);
