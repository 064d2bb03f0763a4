#include "device/pacer.h"

#include "base/array.h"
#include "base/vec3.h"

// The strictest watchdog known, that of i915, allows 0.64 s.
#define TARGET_SECONDS 0.04
#define BRISK_SECONDS 0.02
#define MAX_GROWTH 8.0

Pacer pacer_start(uint64_t first_size, uint64_t max_size) {
    return (Pacer){count_min(first_size, max_size), max_size};
}

// The host's own delays blur its clock, so the device's is believed while it tells of half as much.
// Apple's drivers report times that are 42 times too short.
static double checked_seconds(const Pacer *pacer, LaunchTimes launch) {
    const double by_host = launch.ended - larger(launch.queued, pacer->last_end);
    return larger(smaller(launch.kernel_seconds, launch.ended - launch.queued), by_host / 2);
}

void pacer_note(Pacer *pacer, LaunchTimes launch) {
    const double seconds = checked_seconds(pacer, launch);
    const double target = pacer->is_brisk ? BRISK_SECONDS : TARGET_SECONDS;
    double next = (double)launch.size * smaller(MAX_GROWTH, target / larger(seconds, 1e-9));
    // A quick launch that was only a remainder says nothing against the plan.
    if (seconds < target / 2)
        next = larger(next, (double)pacer->size);
    pacer->size = (uint64_t)larger(1, smaller(next, (double)pacer->max_size));
    pacer->last_end = launch.ended;
}
