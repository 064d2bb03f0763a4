#include "trial/series.h"

#include "render/render.h"

static void keep(Series *series, int index, Rendering rendering) {
    series->dropped_samples += rendering.dropped_samples;
    series->images[index] = rendering_keep_color(rendering);
}

bool series_on_device(Engine *engine, DeviceScene *packed, const Shot *shot, Series *series,
                      Error *error) {
    *series = (Series){0};
    Shot reseeded = *shot;
    bool ok = true;
    for (int i = 0; ok && i < COMPARED_RENDERS; i++, reseeded.settings.seed++) {
        device_scene_aim(packed, &reseeded);
        Rendering rendering;
        ok = render_packed(engine, packed, &reseeded, &rendering, error);
        keep(series, i, rendering);
    }
    return ok;
}

bool series_on_reference(const Scene *scene, const Shot *shot, Series *series, Error *error) {
    *series = (Series){0};
    Shot reseeded = *shot;
    Reference reference;
    bool ok = reference_create(scene, shot->camera.shutter, REFERENCE_TREE, &reference, error);
    for (int i = 0; ok && i < COMPARED_RENDERS; i++, reseeded.settings.seed++) {
        Rendering rendering;
        ok = reference_render_built(&reference, &reseeded, (Progress){0}, &rendering, error);
        keep(series, i, rendering);
    }
    reference_free(&reference);
    return ok;
}

void series_free(Series *series) {
    for (int i = 0; i < COMPARED_RENDERS; i++)
        image_free(&series->images[i]);
}
