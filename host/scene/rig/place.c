// Puts a scene's meshes, instances, points and lines where a pose has them.
#include "scene/rig/pose.h"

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
    for (size_t i = 0; i < job->rig->strokes.count; i++) {
        const RigStroke *stroke = &job->rig->strokes.items[i];
        const RigNode *node = &job->pose.nodes[stroke->node];
        if (!node->is_hidden)
            return transform_point(&job->rig->root,
                                   transform_point(&node->world, stroke->shape.start));
    }
    return job->rig->root.shift;
}

// Where the caller has moved that object to.
static Transform object_pose(const Scene *scene, uint32_t id) {
    const Object *object = scene->objects.items;
    for (size_t count = scene->objects.count; count > 1; count -= count / 2)
        object += object[count / 2].first_id <= id ? count / 2 : 0;
    return scene->objects.count > 0 && object->first_id == id ? object->pose : transform_identity();
}

static double mean_scale(const Transform *t) {
    return (vec3_length(t->x) + vec3_length(t->y) + vec3_length(t->z)) / 3;
}

// One that is out of sight has the least size that the shapes allow.
static Cylinder posed_stroke(const Placing *job, const RigStroke *stroke, Vec3 hidden) {
    const RigNode *node = &job->pose.nodes[stroke->node];
    const Transform world = transform_compose(object_pose(job->scene, stroke->shape.id),
                                              transform_compose(job->rig->root, node->world));
    const double growth =
        mean_scale(&world) / mean_scale(&job->rig->nodes.items[stroke->node].world);
    const Cylinder posed = {transform_point(&world, stroke->shape.start),
                            transform_vector(&world, stroke->shape.axis),
                            stroke->shape.radius * growth};
    const double length = vec3_length(posed.axis);
    const bool is_shown = !node->is_hidden && posed.radius > MIN_RADIUS &&
                          (!stroke->is_line || length > MIN_RADIUS) &&
                          vec3_length(posed.start) + length + posed.radius <= MAX_COORDINATE;
    return is_shown ? posed : (Cylinder){hidden, {MIN_RADIUS, 0, 0}, MIN_RADIUS};
}

// They are in the order of the scene's lists, as instances are.
static void move_strokes(const Placing *job) {
    Scene *scene = job->scene;
    const Vec3 hidden = hiding_place(job);
    size_t removed[2] = {0, 0};
    bool has_changed[2] = {false, false};
    for (size_t i = 0; i < job->rig->strokes.count; i++) {
        const RigStroke *stroke = &job->rig->strokes.items[i];
        const size_t index = stroke->index - removed[stroke->is_line];
        const Cylinder posed = posed_stroke(job, stroke, hidden);
        if (stroke->is_line && index < scene->cylinders.count &&
            scene->cylinders.items[index].id == stroke->shape.id) {
            Cylinder *tube = &scene->cylinders.items[index];
            has_changed[1] |= !are_same(tube->start, posed.start) ||
                              !are_same(tube->axis, posed.axis) || tube->radius != posed.radius;
            *tube = (Cylinder){posed.start, posed.axis, posed.radius, tube->material, tube->id};
        } else if (!stroke->is_line && index < scene->spheres.count &&
                   scene->spheres.items[index].id == stroke->shape.id) {
            Sphere *ball = &scene->spheres.items[index];
            has_changed[0] |= !are_same(ball->center, posed.start) || ball->radius != posed.radius;
            ball->center = posed.start;
            ball->radius = posed.radius;
        } else {
            removed[stroke->is_line]++;
        }
    }
    scene->versions[SECTION_SPHERES] += has_changed[0];
    scene->versions[SECTION_CYLINDERS] += has_changed[1];
}

// Edits keep the order of instances, and add theirs at the end. So the rig's come first, less those
// that were removed.
static bool move_instances(const Placing *job) {
    Scene *scene = job->scene;
    const Transform hidden = {.shift = hiding_place(job)};
    size_t next = 0;
    bool has_changed = false;
    bool ok = true;
    for (size_t i = 0; ok && i < job->rig->instances.count && next < scene->instances.count; i++) {
        Instance *instance = &scene->instances.items[next];
        Instance posed = posed_instance(job, &job->rig->instances.items[i]);
        if (posed.id != instance->id || posed.mesh != instance->mesh)
            continue;
        next++;
        posed.transform = transform_compose(object_pose(scene, posed.id), posed.transform);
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

// All but the instances.
static bool take_pose(Placing *job, size_t animation, double seconds) {
    if (!pose_evaluate(job->rig, animation, seconds, &job->pose, job->error))
        return false;
    for (size_t i = 0; i < job->rig->losses.count; i++) {
        const RigLoss *loss = &job->rig->losses.items[i];
        if (loss->animation == animation && !scene_warn(job->scene, loss->warning, job->error))
            return false;
    }
    if (!deform_meshes(job))
        return false;
    move_strokes(job);
    place_cameras(job);
    place_lamps(job);
    return true;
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
