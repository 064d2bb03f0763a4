#include "device/pacer.h"

#include "base/array.h"
#include "base/vec3.h"

// The strictest watchdog known, that of i915, allows 0.64 s.
#define TARGET_SECONDS 0.04
#define MAX_GROWTH 8.0

Pacer pacer_start(Device *device, uint64_t first_size, uint64_t max_size) {
    return (Pacer){.device = device, .size = count_min(first_size, max_size), .max_size = max_size};
}

uint64_t pacer_next_size(uint64_t planned, uint64_t size, double seconds, uint64_t max_size) {
    double next = (double)size * smaller(MAX_GROWTH, TARGET_SECONDS / larger(seconds, 1e-9));
    // A quick launch that was only a remainder says nothing against the plan.
    if (seconds < TARGET_SECONDS / 2)
        next = larger(next, (double)planned);
    return (uint64_t)larger(1, smaller(next, (double)max_size));
}

bool pacer_finish(Pacer *pacer, Error *error) {
    Launch *launch = pacer->running;
    pacer->running = NULL;
    if (!launch)
        return true;
    double seconds = 0;
    if (!launch_wait(pacer->device, launch, &seconds, error))
        return false;
    pacer->size = pacer_next_size(pacer->size, pacer->running_size, seconds, pacer->max_size);
    return true;
}

bool pacer_submit(Pacer *pacer, Launch *launch, uint64_t size, Error *error) {
    const bool ok = pacer_finish(pacer, error);
    pacer->running = launch;
    pacer->running_size = size;
    return ok;
}
