#include "import/common/rigging.h"

#include <stdlib.h>

bool model_mount_camera(Model *model, Rig *rig, uint32_t node, const char *name,
                        CameraSpec camera) {
    const RigMount mount = {node, (uint32_t)model->scene->cameras.count, camera.from,
                            vec3_sub(camera.at, camera.from), camera.up};
    rig_aim_camera(&mount, &rig->nodes.items[node].world, &camera);
    return model_add_camera(model, name, camera) &&
           (model->scene->cameras.count == mount.index ||
            ARRAY_PUSH(&rig->cameras, mount, model->error));
}

bool model_mount_lamp(Model *model, Rig *rig, uint32_t node, Lamp lamp) {
    const RigMount mount = {node, (uint32_t)model->scene->lamps.count, lamp.position,
                            lamp.direction};
    const Transform *world = &rig->nodes.items[node].world;
    lamp.position = transform_point(world, lamp.position);
    lamp.direction = transform_vector(world, lamp.direction);
    return model_add_lamp(model, lamp) && (model->scene->lamps.count == mount.index ||
                                           ARRAY_PUSH(&rig->lamps, mount, model->error));
}

static bool mount_stroke(Model *model, Rig *rig, RigStroke stroke) {
    const Transform to_node = transform_inverse(&rig->nodes.items[stroke.node].world);
    stroke.shape.start = transform_point(&to_node, stroke.shape.start);
    stroke.shape.axis = transform_vector(&to_node, stroke.shape.axis);
    return isfinite(vec3_length(stroke.shape.start))
               ? ARRAY_PUSH(&rig->strokes, stroke, model->error)
               : model_warn(model,
                            "the points and lines of a node that was saved flattened do not move");
}

bool model_mount_strokes(Model *model, Rig *rig, const Strokes *strokes,
                         const uint32_t *part_nodes) {
    if (strokes->count == 0)
        return true;
    Scene *scene = model->scene;
    const Scene before = *scene;
    // Their thickness goes by the model's size as it was saved, so that it is the same at all
    // times.
    bool ok = rig_place(rig, AS_SAVED, 0, false, scene, model->path, model->error) &&
              strokes_add_to_scene(strokes, before.instances.count, scene, model->error);
    scene->instances.count = before.instances.count;
    if (rig->animations.count == 0)
        return ok;
    for (size_t i = before.spheres.count; ok && i < scene->spheres.count; i++) {
        const Sphere *ball = &scene->spheres.items[i];
        const Cylinder shape = {ball->center, .radius = ball->radius, .id = ball->id};
        ok = mount_stroke(model, rig,
                          (RigStroke){part_nodes[ball->id - 1], (uint32_t)i, false, shape});
    }
    for (size_t i = before.cylinders.count; ok && i < scene->cylinders.count; i++) {
        const Cylinder *tube = &scene->cylinders.items[i];
        ok = mount_stroke(model, rig,
                          (RigStroke){part_nodes[tube->id - 1], (uint32_t)i, true, *tube});
    }
    return ok;
}

bool choose_by_name(const char *path, const char *kind, const char *wish, const void *names,
                    size_t count, size_t stride, size_t *index, Error *error) {
    char choices[MESSAGE_SIZE] = "";
    for (*index = 0; *index < count; ++*index) {
        const char *name = (const char *)names + *index * stride;
        if (strcmp(name, wish) == 0)
            return true;
        text_append(choices, sizeof choices, "%s \"%s\"", *index ? "," : "", name);
    }
    uint64_t number = 0;
    *index = span_to_count(span_of(wish), &number) ? number : count;
    return *index < count ||
           FAIL(error, ERROR_ARGUMENT, "%s: no %s is called \"%.80s\"; the file has%s", path, kind,
                wish, count ? choices : " none");
}

bool note_no_animation(const char *path, const cltrace_load_options *options, Scene *scene,
                       Error *error) {
    if (options->animation)
        return choose_by_name(path, "animation", options->animation, NULL, 0, 0, &(size_t){0},
                              error);
    // A scene file's frame is that of its particles, whatever models stand beside them.
    return !(is_set(options->time) || (options->frame > 0 && scene->reads_one_model)) ||
           scene_warn_of(scene, path, "it has no animation, so it is the same at all times", error);
}

static bool keep_rig(Scene *scene, Rig *rig, Error *error) {
    for (size_t i = 0; i < rig->animations.count; i++) {
        if (!ARRAY_PUSH(&scene->animations, rig->animations.items[i], error))
            return false;
    }
    scene->rig = malloc(sizeof *rig);
    if (!scene->rig)
        return FAIL_NO_MEMORY(error);
    *scene->rig = *rig;
    *rig = rig_empty();
    return true;
}

bool model_finish_rig(Model *model, Rig *rig) {
    const cltrace_load_options *options = model->options;
    Scene *scene = model->scene;
    const bool is_animated = rig->animations.count > 0;
    size_t chosen = 0;
    if (is_animated
            ? options->animation && !choose_by_name(model->path, "animation", options->animation,
                                                    rig->animations.items, rig->animations.count,
                                                    sizeof(Animation), &chosen, model->error)
            : !note_no_animation(model->path, options, scene, model->error))
        return false;
    const bool is_posed = options->animation || is_set(options->time) || options->frame > 0;
    const double seconds =
        value_or(options->time, (double)options->frame / value_or(options->fps, CLTRACE_USUAL_FPS));
    const bool stays = is_animated && scene->reads_one_model;
    if (stays)
        scene->animation = chosen;
    return rig_place(rig, is_posed ? chosen : AS_SAVED, seconds, stays, scene, model->path,
                     model->error) &&
           (!stays || keep_rig(scene, rig, model->error));
}
