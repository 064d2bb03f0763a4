// While the view moves, pictures are as large as the device can make in a fixed time.
#pragma once

#include <cltrace/cltrace.h>

// Zeroed, it is ready.
typedef struct {
    double budget; // samples in a whole draft
} Drafter;

// The same view, with fewer pixels and samples.
cltrace_settings draft_settings(const Drafter *drafter, const cltrace_settings *resolved);
void draft_note(Drafter *drafter, const cltrace_image *draft, double seconds);
