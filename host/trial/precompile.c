#include "trial/precompile.h"

#include "import/import.h"
#include "options/settings.h"
#include "render/render.h"
#include "render/tuning.h"
#include "trial/scenes.h"

// Large enough for the floor's shadow to be traced ahead.
enum { SIDE = 100 };

static void frame_in_studio(Scene *scene) {
    scene->camera.from = scene->camera.at = vec3_all(NAN);
    scene->environment = (Environment){.kind = ENVIRONMENT_STUDIO, .strength = 1};
    scene->has_floor = scene->instances.count > 0;
}

static bool particles(Scene *scene, Error *error) {
    const bool ok = sphere_cloud_scene(scene, 100, error);
    frame_in_studio(scene);
    return ok;
}

static bool model(Scene *scene, Error *error) {
    const bool ok = rock_scene(scene, 100, 1, error);
    frame_in_studio(scene);
    return ok;
}

static const struct {
    bool (*make)(Scene *scene, Error *error);
    Tier tier;
    bool is_large; // and so keeps the widest leaves
} kinds[] = {
    {import_demo},           {particles}, {model}, {model, TIER_FULL}, {model, TIER_SHARED, true},
    {model, TIER_FULL, true}};

static bool render_kind(Engine *engine, Device *device, const cltrace_settings *given, size_t kind,
                        Error *error) {
    cltrace_settings settings = cltrace_default_settings();
    settings.width = settings.height = SIDE;
    settings.samples = 1;
    settings.passes = given->passes;
    Scene scene = scene_empty();
    Shot shot;
    DeviceScene packed = {device};
    Rendering rendering = {0};
    bool ok = kinds[kind].make(&scene, error) && shot_resolve(&scene, &settings, &shot, error);
    Layout form = tuned_form(device, scene_kind(&scene), layout_of_settings(given));
    form.tier = kinds[kind].tier;
    if (kinds[kind].is_large)
        form.leaf_width = layout_for_device(device_info(device), form).leaf_width;
    ok = ok && device_scene_create(device, &scene, &shot, form, &packed, error) &&
         render_packed(engine, &packed, &shot, &rendering, error);
    rendering_free(&rendering);
    device_scene_free(&packed);
    scene_free(&scene);
    return ok;
}

bool precompile_device(Engine *engine, Device *device, const cltrace_settings *settings,
                       Error *error) {
    bool ok = true;
    for (size_t kind = 0; ok && kind < COUNT_OF(kinds); kind++)
        ok = render_kind(engine, device, settings, kind, error);
    return ok;
}
