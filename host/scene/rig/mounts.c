// The cameras and lamps that nodes carry.
#include "scene/rig/pose.h"

bool rig_aim_camera(const RigMount *mount, const Transform *world, CameraSpec *camera) {
    const Vec3 forward = vec3_unit(transform_vector(world, mount->forward));
    camera->from = transform_point(world, mount->position);
    camera->at = vec3_add(camera->from, forward);
    camera->up = transform_vector(world, mount->up);
    return isnormal(vec3_length(vec3_cross(vec3_sub(camera->at, camera->from), camera->up))) &&
           vec3_length(camera->from) <= MAX_COORDINATE;
}

// One that the pose leaves with no view stands as it was saved.
void place_cameras(const Placing *job) {
    Scene *scene = job->scene;
    const Rig *rig = job->rig;
    for (size_t i = 0; i < rig->cameras.count; i++) {
        const RigMount *mount = &rig->cameras.items[i];
        if (mount->index >= scene->cameras.count)
            continue;
        CameraSpec *camera = &scene->cameras.items[mount->index].spec;
        if (!rig_aim_camera(mount, &job->pose.nodes[mount->node].world, camera))
            rig_aim_camera(mount, &rig->nodes.items[mount->node].world, camera);
        camera->from = transform_point(&rig->root, camera->from);
        camera->at = transform_point(&rig->root, camera->at);
        camera->up = transform_vector(&rig->root, camera->up);
        if (mount->index == 0 && scene->camera_follows_file) {
            scene->camera.from = camera->from;
            scene->camera.at = camera->at;
            scene->camera.up = camera->up;
        }
    }
}

bool rig_aim_lamp(const RigMount *mount, const Transform *world, Lamp *lamp) {
    lamp->position = transform_point(world, mount->position);
    const Vec3 direction = vec3_unit(
        vec3_scale(transform_vector(world, mount->forward), lamp->kind == LAMP_SUN ? -1 : 1));
    const bool has_direction = isnormal(vec3_length(direction));
    lamp->direction = has_direction ? direction : axis_vector(1);
    return vec3_length(lamp->position) <= MAX_COORDINATE &&
           (has_direction || lamp->kind == LAMP_POINT);
}

// One that is hidden, or that the pose leaves with no direction, is dark.
void place_lamps(const Placing *job) {
    Scene *scene = job->scene;
    bool has_changed = false;
    for (size_t i = 0; i < job->rig->lamps.count; i++) {
        RigMount *mount = &job->rig->lamps.items[i];
        if (mount->index >= scene->lamps.count || scene->lamps.items[mount->index].is_removed)
            continue;
        Lamp *lamp = &scene->lamps.items[mount->index];
        const Lamp old = *lamp;
        const RigNode *node = &job->pose.nodes[mount->node];
        const Transform world = transform_compose(job->rig->root, node->world);
        const bool is_dark = !rig_aim_lamp(mount, &world, lamp) || node->is_hidden;
        if (is_dark)
            lamp->position = job->rig->root.shift;
        if (is_dark != mount->is_dark) {
            lamp->color = is_dark ? vec3_all(0) : mount->color;
            mount->color = old.color;
            mount->is_dark = is_dark;
        }
        has_changed |= !are_same(lamp->position, old.position) ||
                       !are_same(lamp->direction, old.direction) ||
                       !are_same(lamp->color, old.color);
    }
    scene->versions[SECTION_LAMPS] += has_changed;
}

void scene_scale_lamps(Scene *scene, double factor) {
    for (size_t i = 0; i < scene->lamps.count; i++)
        scene->lamps.items[i].color = vec3_scale(scene->lamps.items[i].color, factor);
    for (size_t i = 0; scene->rig && i < scene->rig->lamps.count; i++)
        scene->rig->lamps.items[i].color = vec3_scale(scene->rig->lamps.items[i].color, factor);
}
