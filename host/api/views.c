#include <cltrace/views.h>

#include <math.h>

// On a Fibonacci spiral, from the top down.
void cltrace_settings_spread_view(cltrace_settings *settings, uint64_t number, uint64_t count) {
    if (!settings || number >= count)
        return;
    const double golden_angle = 180 * (3 - sqrt(5));
    const double drop = ((double)number + 0.5) / (double)count;
    settings->elevation = asin(1 - drop * (settings->no_floor ? 2 : 1)) * 180 / M_PI;
    settings->turn = fmod(golden_angle * (double)number, 360);
}
