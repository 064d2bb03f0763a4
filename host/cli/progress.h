// A progress bar with the time left, on a terminal's standard error.
#pragma once

#include <stdbool.h>

typedef struct {
    double start, last_drawn;
    bool is_shown;
} ProgressBar;

double seconds_now(void);

// For cltrace_settings.progress, with a zeroed ProgressBar as the context.
void progress_draw(double share_done, void *bar);
void progress_erase(ProgressBar *bar);
