#include "shot/stage.h"

#include "base/text.h"
#include "scene/rig/rig.h"
#include "scene/shapes.h"
#include "shot/lamps.h"
#include "shot/subject.h"

// All keeps its look: lamps and glass are scaled with the distances.
static void normalize(Scene *scene) {
    const Bounds bounds = framed_bounds(scene, (const double[]){0, 0}, &(FramingMemo){0});
    const double factor = 1 / vec3_magnitude(vec3_sub(bounds.max, bounds.min));
    if (!isnormal(factor))
        return;
    const Transform fit =
        transform_of(vec3_all(factor), vec3_scale(bounds_center(bounds), -factor));
    for (size_t i = 0; i < scene->instances.count; i++)
        scene->instances.items[i].transform =
            transform_compose(fit, scene->instances.items[i].transform);
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; i < shapes.count; i++)
            list->transform(shapes.items + i * list->size, &fit);
    }
    for (size_t i = 0; i < scene->stand_ins.count; i++)
        shape_lists[LIST_SPHERES].transform(&scene->stand_ins.items[i], &fit);
    for (size_t i = 0; i < scene->cameras.count; i++) {
        CameraSpec *camera = &scene->cameras.items[i].spec;
        camera->from = transform_point(&fit, camera->from);
        camera->at = transform_point(&fit, camera->at);
        camera->height *= factor;
        camera->clip[0] *= factor;
        camera->clip[1] *= factor;
    }
    for (size_t i = 0; i < scene->lamps.count; i++) {
        Lamp *lamp = &scene->lamps.items[i];
        lamp->position = transform_point(&fit, lamp->position);
        lamp->range *= factor;
        lamp->color = vec3_scale(lamp->color, lamp->kind == LAMP_SUN ? 1 : factor * factor);
    }
    for (size_t i = 0; scene->rig && i < scene->rig->lamps.count; i++) {
        RigMount *mount = &scene->rig->lamps.items[i];
        if (mount->index < scene->lamps.count && scene->lamps.items[mount->index].kind != LAMP_SUN)
            mount->color = vec3_scale(mount->color, factor * factor);
    }
    for (size_t i = 0; i < scene->materials.count; i++)
        scene->materials.items[i].attenuation_distance *= factor;
    if (scene->rig)
        scene->rig->root = fit;
    scene->unit /= factor;
}

static bool places_camera(const cltrace_settings *s) {
    return s->camera || s->view || is_set(s->from[0]) || is_set(s->elevation);
}

static bool choose_camera(Probe *probe, Scene *scene, const char *path,
                          const cltrace_settings *given, Error *error) {
    if (scene->cameras.count == 0)
        return true;
    cltrace_settings size = settings_unset();
    size.width = given->width;
    size.height = given->height;
    scene->camera = scene->cameras.items[0].spec;
    Shot shot;
    const char *fault =
        shot_resolve(scene, &size, &shot, &(Error){0}) ? camera_fault(probe, &shot) : NULL;
    scene->camera_follows_file = !fault;
    if (!fault)
        return true;
    scene->camera = camera_spec_unset();
    char problem[MESSAGE_SIZE] = "";
    text_append(
        problem, sizeof problem,
        "the file's camera %s, so a framed view is used; --camera \"%s\" selects it all the same",
        fault, scene->cameras.items[0].name);
    return places_camera(given) || scene_warn_of(scene, path, problem, error);
}

static bool shows_model_lit(Probe *probe, cltrace_settings given, double irradiance) {
    enum { TURNS = 4 };
    Shot shots[TURNS];
    const size_t count = is_set(given.turn) ? TURNS : 1;
    bool ok = probe->scene->camera_follows_file || given.camera;
    for (size_t i = 0; ok && i < count; i++) {
        ok = shot_resolve(probe->scene, &given, &shots[i], &(Error){0});
        given.turn += 360.0 / TURNS;
    }
    return ok && lamps_suffice(probe, shots, count, irradiance);
}

static void choose_light(Probe *probe, Scene *scene, const cltrace_load_options *options,
                         const cltrace_settings *given) {
    const double irradiance =
        scene->lamps.count && !options->ignore_file_lights ? lamps_irradiance(scene) : 0;
    const bool is_alone =
        options->only_file_lights || (irradiance > 0 && shows_model_lit(probe, *given, irradiance));
    if (irradiance > 0)
        lamps_rescale(scene, irradiance, is_alone);
    else
        scene->lamps.count = 0;
    scene->only_file_lights = is_alone;
    if (is_alone)
        scene->environment = environment_constant(vec3_all(0));
}

bool stage_model(Scene *scene, const char *path, const cltrace_load_options *options,
                 Error *error) {
    const cltrace_settings given = options->settings ? *options->settings : settings_unset();
    scene->settings.tonemap = CLTRACE_TONEMAP_NEUTRAL;
    scene->has_floor = scene->instances.count > 0;
    if (scene->rig)
        scene->frame_count =
            1 + (uint64_t)smaller(scene->animations.items[scene->animation].seconds *
                                          value_or(options->fps, CLTRACE_USUAL_FPS) +
                                      0.01,
                                  0x1p53);
    if (!frame_on_subject(scene, path, error))
        return false;
    if (options->normalize)
        normalize(scene);
    Probe probe = {scene};
    const bool ok =
        find_shells(&probe, scene, error) && choose_camera(&probe, scene, path, &given, error);
    if (ok)
        choose_light(&probe, scene, options, &given);
    return probe_finish(&probe, error) && ok;
}
