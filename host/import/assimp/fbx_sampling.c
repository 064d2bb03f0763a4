#include "import/assimp/fbx_sampling.h"

#include "base/limits.h"
#include "base/vec3.h"

#include <stdlib.h>

// The rate meets every frame at 24, 30 and 60 a second.
enum { SAMPLES_PER_SECOND = 120, MOST_PIECES = 2400 };
// Keys that are this close were baked from frames, and say nothing of what lies between.
#define BAKED_SECONDS (1.0 / 23)

static bool list_key_times(const FbxTake *take, const FbxDriver *drivers, size_t count,
                           FbxNumbers *times, Error *error) {
    const bool has_stop = take->stop > take->start && take->stop - take->start <= MAX_TIME;
    const double stop = has_stop ? take->stop : take->start + MAX_TIME;
    bool ok =
        ARRAY_PUSH(times, take->start, error) && (!has_stop || ARRAY_PUSH(times, stop, error));
    for (size_t d = 0; d < count; d++) {
        for (size_t k = 0; ok && k < drivers[d].curve->count; k++) {
            const double seconds = drivers[d].curve->items[k].seconds;
            ok = seconds <= take->start || seconds >= stop || ARRAY_PUSH(times, seconds, error);
        }
    }
    if (ok)
        qsort(times->items, times->count, sizeof(double), compare_doubles);
    return ok;
}

static bool add_interval(const FbxTake *take, const FbxDriver *drivers, size_t count, double from,
                         double to, FbxSamples *samples, Error *error) {
    bool steps = false;
    bool is_curved = false;
    for (size_t d = 0; d < count; d++) {
        const FbxCurve *curve = drivers[d].curve;
        const FbxKey *key = fbx_key_at(curve, from);
        if (key->seconds > from || key == curve->items + curve->count - 1)
            continue;
        const bool changes = key[1].value != key->value;
        if (key->interpolation == FBX_CUBIC)
            is_curved |= changes || key->slopes[0] != 0 || key->slopes[1] != 0;
        else if (key->interpolation == FBX_LINEAR)
            is_curved |= changes && drivers[d].bends;
        else
            steps |= changes;
    }
    const size_t pieces =
        is_curved && to - from > BAKED_SECONDS
            ? (size_t)smaller(ceil((to - from) * SAMPLES_PER_SECOND - 1e-3), MOST_PIECES)
            : 1;
    bool ok = true;
    for (size_t i = 0; ok && i < pieces + steps; i++) {
        const double seconds = i == pieces ? to : from + (to - from) * (double)i / (double)pieces;
        // Just inside the interval, so that a step at either end lies outside.
        const FbxSample sample = {(float)(seconds - take->start),
                                  nextafter(seconds, i == pieces ? from : to)};
        ok = ARRAY_PUSH(samples, sample, error);
    }
    return ok;
}

bool fbx_choose_samples(const FbxTake *take, const FbxDriver *drivers, size_t count,
                        FbxSamples *samples, Error *error) {
    FbxNumbers times = {0};
    *samples = (FbxSamples){0};
    bool ok = list_key_times(take, drivers, count, &times, error);
    for (size_t i = 1; ok && i < times.count; i++)
        ok = times.items[i] == times.items[i - 1] ||
             add_interval(take, drivers, count, times.items[i - 1], times.items[i], samples, error);
    const double last = ok ? times.items[times.count - 1] : 0;
    ok = ok && ARRAY_PUSH(samples, ((FbxSample){(float)(last - take->start), last}), error);
    free(times.items);
    return ok;
}
