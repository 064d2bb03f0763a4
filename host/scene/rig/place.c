// Puts a scene's instances, cameras and lamps where a pose has them.
#include "scene/rig/pose.h"

typedef struct {
    Rig *rig;
    Pose pose;
    Scene *scene;
    const char *name;
    Error *error;
} Placing;

static bool are_same(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// An edit may have removed the mesh, or put another in its place.
static bool fits(const RigDeformer *deformer, const Mesh *mesh) {
    bool does = mesh->vertex_count == deformer->vertex_count;
    for (VertexAttribute a = 0; a < VERTEX_ATTRIBUTE_COUNT; a++)
        does &= mesh->attributes[a] || deformer->rest.attributes[a] == NO_NUMBERS;
    return does;
}

static bool deform_meshes(const Placing *job) {
    bool has_changed = false;
    bool ok = true;
    for (size_t i = 0; ok && i < job->rig->deformers.count; i++) {
        RigDeformer *deformer = &job->rig->deformers.items[i];
        Mesh *mesh = &job->scene->meshes.items[deformer->mesh];
        ok = !fits(deformer, mesh) ||
             pose_deform(job->rig, &job->pose, deformer, mesh, &has_changed, job->name, job->error);
    }
    // The boxes of instances are those of their meshes.
    job->scene->versions[SECTION_MESHES] += has_changed;
    job->scene->versions[SECTION_INSTANCES] += has_changed;
    return ok;
}

// A hidden one is scaled to nothing.
static Instance posed_instance(const Placing *job, const RigInstance *own) {
    const RigNode *node = &job->pose.nodes[own->node];
    Instance instance = own->instance;
    if (!own->is_skinned)
        instance.transform = transform_compose(node->world, instance.transform);
    instance.transform =
        node->is_hidden ? (Transform){0} : transform_compose(job->rig->root, instance.transform);
    return instance;
}

// A vertex in sight. Instances that are out of sight shrink to it, and so add nothing to the
// bounds.
static Vec3 hiding_place(const Placing *job) {
    for (size_t i = 0; i < job->rig->instances.count; i++) {
        const Instance instance = posed_instance(job, &job->rig->instances.items[i]);
        const Mesh *mesh = &job->scene->meshes.items[instance.mesh];
        const Transform transform = instance_transform(&instance, mesh);
        if (!instance_is_collapsed(&instance) && mesh->vertex_count > 0)
            return transform_point(&transform, mesh_vector(mesh, VERTEX_POSITION, 0));
    }
    return job->rig->root.shift;
}

// Edits keep the order of instances, and add theirs at the end. So the rig's come first, less those
// that were removed.
static bool move_instances(const Placing *job) {
    Scene *scene = job->scene;
    const Transform hidden = {.shift = hiding_place(job)};
    size_t next = 0;
    size_t object = 0;
    bool has_changed = false;
    bool ok = true;
    for (size_t i = 0; ok && i < job->rig->instances.count && next < scene->instances.count; i++) {
        Instance *instance = &scene->instances.items[next];
        Instance posed = posed_instance(job, &job->rig->instances.items[i]);
        if (posed.id != instance->id || posed.mesh != instance->mesh)
            continue;
        next++;
        while (object < scene->objects.count && scene->objects.items[object].first_id < posed.id)
            object++;
        if (object < scene->objects.count && scene->objects.items[object].first_id == posed.id)
            posed.transform = transform_compose(scene->objects.items[object].pose, posed.transform);
        const Transform *now = instance_is_collapsed(&posed) ? &hidden : &posed.transform;
        const Transform *old = &instance->transform;
        ok = instance_check(&posed, &scene->meshes.items[posed.mesh], job->name, job->error);
        if (ok && !(are_same(now->x, old->x) && are_same(now->y, old->y) &&
                    are_same(now->z, old->z) && are_same(now->shift, old->shift))) {
            instance->transform = *now;
            has_changed = true;
        }
    }
    scene->versions[SECTION_INSTANCES] += has_changed;
    return ok;
}

static bool add_instances(const Placing *job, bool stays) {
    Scene *scene = job->scene;
    bool ok = true;
    for (size_t i = 0; ok && i < job->rig->instances.count; i++) {
        const RigInstance *own = &job->rig->instances.items[i];
        ok = stays ? ARRAY_PUSH(&scene->instances, own->instance, job->error)
                   : scene_add_instance(scene, posed_instance(job, own), job->name, job->error);
    }
    return ok && (!stays || move_instances(job));
}

bool rig_aim_camera(const RigMount *mount, const Transform *world, CameraSpec *camera) {
    const Vec3 forward = vec3_unit(transform_vector(world, mount->forward));
    camera->from = transform_point(world, mount->position);
    camera->at = vec3_add(camera->from, forward);
    camera->up = transform_vector(world, mount->up);
    return isnormal(vec3_length(vec3_cross(vec3_sub(camera->at, camera->from), camera->up))) &&
           vec3_length(camera->from) <= MAX_COORDINATE;
}

// One that the pose leaves with no view stands as it was saved.
static void move_cameras(const Placing *job) {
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
static void move_lamps(const Placing *job) {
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

// All but the instances.
static bool take_pose(Placing *job, size_t animation, double seconds) {
    if (!pose_evaluate(job->rig, animation, seconds, &job->pose, job->error))
        return false;
    move_cameras(job);
    move_lamps(job);
    return deform_meshes(job);
}

bool rig_place(Rig *rig, size_t animation, double seconds, bool stays, Scene *scene,
               const char *name, Error *error) {
    Placing job = {rig, .scene = scene, .name = name, .error = error};
    const bool ok = take_pose(&job, animation, seconds) && add_instances(&job, stays);
    pose_free(&job.pose);
    return ok;
}

bool scene_set_time(Scene *scene, double seconds, Error *error) {
    if (!scene->rig)
        return true;
    Placing job = {scene->rig, .scene = scene, .name = "the animation", .error = error};
    const bool ok = take_pose(&job, scene->animation, seconds) && move_instances(&job);
    pose_free(&job.pose);
    return ok;
}
