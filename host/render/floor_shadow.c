#include "render/floor_shadow.h"

// A map may hold a sun, whose shadow is too sharp; so are all shadows of a very small picture. The
// spacing depends on the whole image alone, so that crops agree.
static FloorLattice plan_lattice(const DeviceScene *scene, const Shot *shot) {
    const double side = sqrt((double)shot->settings.width * shot->settings.height);
    if (!shot->has_floor || shot->environment.kind != ENVIRONMENT_STUDIO ||
        shot->settings.unbiased || shot->camera.aperture > 0 || !scene->features.meshes ||
        scene->features.motion || side < 100)
        return (FloorLattice){0};
    const uint32_t spacing = (uint32_t)larger(side / 256, 4);
    const Window window = shot_film_window(shot);
    // With a point to spare on each side, for rounding.
    const uint32_t left = (uint32_t)count_max(window.x / spacing, 1) - 1;
    const uint32_t top = (uint32_t)count_max(window.y / spacing, 1) - 1;
    return (FloorLattice){spacing, left, top, (window.x + window.width) / spacing + 3 - left,
                          (window.y + window.height) / spacing + 3 - top};
}

bool floor_shadow_warm_up(const Tracer *tracer, const Shot *shot, Chain *chain, Buffer spare,
                          Error *error) {
    Tracer baker = *tracer;
    return !plan_lattice(tracer->scene, shot).spacing ||
           (kernel_get(baker.program, "bake_floor", &baker.kernel, error) &&
            (kernel_has_run(baker.kernel) ||
             tracer_launch(&baker, chain, (Batch){.sample_count = 1}, (Buffer){0}, spare, error)));
}

bool floor_shadow_prepare(FloorShadow *shadow, const Tracer *tracer, DeviceScene *scene,
                          const Shot *shot, Heartbeat heartbeat, Error *error) {
    const FloorLattice lattice = plan_lattice(scene, shot);
    if (!lattice.spacing)
        return true;
    const uint32_t points = lattice.columns * lattice.rows;
    const uint32_t layers =
        (uint32_t)count_min(divide_up(shot->is_partial ? shot->end_sample : shot->settings.samples,
                                      FLOOR_LAYER_SAMPLES),
                            FLOOR_LAYERS);
    if (memcmp(&lattice, &shadow->lattice, sizeof lattice) != 0)
        shadow->layers = 0;
    scene->constants.lattice = shadow->lattice = lattice;
    while (shadow->layers < layers && heartbeat_goes_on(heartbeat)) {
        Tracer baker = *tracer;
        const uint32_t end = heartbeat.goes_on ? shadow->layers + 1 : layers;
        const Batch missing = {shadow->layers * points, (end - shadow->layers) * points};
        shadow->layers = 0;
        if (!buffer_reserve(scene->device, sizeof(uint32_t) * FLOOR_LAYERS * points,
                            "the floor's shadow", &shadow->values, error) ||
            !kernel_get(baker.program, "bake_floor", &baker.kernel, error) ||
            !tracer_run(&baker, missing, (Buffer){0}, shadow->values, error))
            return false;
        shadow->layers = end;
    }
    scene->buffers[SCENE_FLOOR_SHADOW] = shadow->values;
    return true;
}
