// Renders of one shot with the seeds that follow its own, for compare_images.
#pragma once

#include "reference/agreement.h"
#include "render/engine.h"

typedef struct {
    Image images[COMPARED_RENDERS];
    uint64_t dropped_samples;
} Series;

// Free the series even if these fail.
bool series_on_device(Engine *engine, DeviceScene *packed, const Shot *shot, Series *series,
                      Error *error);
bool series_on_reference(const Scene *scene, const Shot *shot, Series *series, Error *error);
void series_free(Series *series);
