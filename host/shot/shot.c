#include "shot/shot.h"

void scene_shutter(const Scene *scene, double shutter[2]) {
    cltrace_settings own = settings_unset();
    camera_to_settings(&scene->camera, &own);
    settings_fill_usual(&own);
    memcpy(shutter, own.shutter, sizeof own.shutter);
}

cltrace_settings shot_settings(const Shot *shot) {
    cltrace_settings settings = shot->settings;
    camera_to_settings(&shot->camera, &settings);
    settings.view = CLTRACE_VIEW_DEFAULT;
    settings.turn = settings.elevation = NAN;
    settings.camera = NULL;
    settings.env_strength = shot->environment.strength;
    settings.env_rotate = shot->environment.rotate - value_or(settings.light_turn, 0);
    settings.up_axis = (cltrace_axis)(CLTRACE_AXIS_X + shot->up_axis);
    return settings;
}

uint32_t shot_contents(const Shot *shot) {
    return contents_for_passes(shot->settings.passes) | (shot_is_cut_out(shot) ? HAS_ALPHA : 0U) |
           (shot->settings.noise > 0 ? HAS_SPREAD : 0U);
}

Window shot_window(const Shot *shot) {
    const uint32_t *crop = shot->settings.crop;
    return crop[2] ? (Window){crop[0], crop[1], crop[2], crop[3]}
                   : (Window){0, 0, shot->settings.width, shot->settings.height};
}

static void widen_to_blocks(uint32_t *start, uint32_t *length, uint32_t limit) {
    const uint64_t end = count_min(divide_up(*start + *length, NOISE_BLOCK) * NOISE_BLOCK, limit);
    *start -= *start % NOISE_BLOCK;
    *length = (uint32_t)end - *start;
}

Window shot_film_window(const Shot *shot) {
    Window window = shot_window(shot);
    if (shot->settings.noise > 0) {
        widen_to_blocks(&window.x, &window.width, shot->settings.width);
        widen_to_blocks(&window.y, &window.height, shot->settings.height);
    }
    return window;
}

Look look_of_settings(const cltrace_settings *settings, Look otherwise) {
    Look look = otherwise;
    if (settings->tonemap)
        look.tonemap = (Tonemap)(settings->tonemap - CLTRACE_TONEMAP_NONE);
    if (is_set(settings->exposure))
        look.gain = (float)exp2(settings->exposure);
    if (is_set(settings->background[0])) {
        look.has_background = true;
        vec3_store(look.background, vec3_load(settings->background));
    }
    return look;
}
