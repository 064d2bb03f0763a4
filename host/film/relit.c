// Finds the scenes whose picture is not the one that 0.2.1 converged to. Their fingerprints differ
// from that release's, so that its samples are not added to today's.
#include "film/relit.h"

// Of the shapes that have it; a plane's are all of space.
static Bounds material_bounds(const Scene *scene, size_t material) {
    Bounds bounds = bounds_empty();
    for (const ShapeList *list = shape_lists; list < shape_lists + SHAPE_LIST_COUNT; list++) {
        const Shapes shapes = shapes_get(scene, list);
        for (size_t i = 0; i < shapes.count; i++) {
            if (shape_tail(list, shapes, i)->material != material)
                continue;
            Ball balls[MOST_HULL_BALLS] = {{.radius = MAX_COORDINATE}};
            size_t count =
                list->hull ? list->hull(shapes.items + i * list->size, (double[]){0, 1}, balls) : 1;
            while (count-- > 0)
                bounds =
                    bounds_union(bounds, bounds_around(balls[count].center, balls[count].radius));
        }
    }
    for (size_t i = 0; i < scene->particle_sets.count; i++) {
        const Particles *set = &scene->particle_sets.items[i];
        for (size_t kind = 0; kind < set->kinds.count; kind++)
            bounds = set->kinds.items[kind].material == material ? bounds_union(bounds, set->bounds)
                                                                 : bounds;
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Transform transform = instance_transform(instance, mesh);
        if (instance->material == material)
            bounds = bounds_union(bounds, bounds_transformed(mesh->bounds, &transform));
    }
    return bounds;
}

// With more solids than are compared, some are taken to touch.
static bool may_nest(const Scene *scene) {
    enum { MOST_SOLIDS = 256 };
    const Material *solids[MOST_SOLIDS];
    Bounds bounds[MOST_SOLIDS];
    size_t count = 0;
    bool differ = false;
    for (size_t index = 0; index < scene->materials.count; index++) {
        const Material *material = &scene->materials.items[index];
        if (!material_is_solid(material))
            continue;
        differ |= count > 0 && materials_differ_inside(solids[0], material);
        if (count == MOST_SOLIDS && differ)
            return true;
        if (count == MOST_SOLIDS)
            continue;
        solids[count] = material;
        bounds[count] = material_bounds(scene, index);
        for (size_t i = 0; i < count; i++) {
            const Vec3 gap = vec3_sub(vec3_max(bounds[i].min, bounds[count].min),
                                      vec3_min(bounds[i].max, bounds[count].max));
            if (materials_differ_inside(solids[i], material) &&
                larger(gap.x, larger(gap.y, gap.z)) <= 0)
                return true;
        }
        count++;
    }
    return false;
}

bool may_be_clipped(const Scene *scene, const Shot *shot) {
    const CameraSpec *camera = &shot->camera;
    const CameraAxes axes = camera_axes(vec3_sub(camera->at, camera->from), camera->up);
    const Transform pose = {axes.right, axes.up, axes.forward, camera->from};
    const Transform view = transform_inverse(&pose);
    const double near = value_or(camera->clip[0], 0);
    const double far = camera->clip[1] > 0 ? camera->clip[1] : INFINITY;
    const double half = value_or(camera->height / 2, near * tan(radians(camera->fov) / 2)) *
                        larger((double)shot->settings.width / shot->settings.height, 1);
    for (size_t i = 0; (near > 0 || far < INFINITY) && i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        for (size_t t = 0; t < scene->meshes.items[instance->mesh].triangle_count; t++) {
            Vec3 corners[3];
            instance_triangle(scene, instance, t, corners);
            Bounds box = bounds_empty();
            for (int k = 0; k < 3; k++)
                box = bounds_union(box, bounds_around(transform_point(&view, corners[k]), 0));
            if (box.max.z > far ||
                (box.min.z < near && box.max.z > 0 && larger(box.min.x, box.min.y) < half &&
                 smaller(box.max.x, box.max.y) > -half))
                return true;
        }
    }
    return false;
}

// Such a sphere used to light itself.
static bool has_glowing_glass_ball(const Scene *scene) {
    bool has = false;
    for (size_t i = 0; !has && i < scene->spheres.count; i++) {
        const Material material = scene_material(scene, scene->spheres.items[i].material);
        has = material_emits(&material) && material_transmits(&material);
    }
    return has;
}

bool is_relit(const Scene *scene, const Shot *shot) {
    if (shot->environment.kind == ENVIRONMENT_STUDIO || may_be_clipped(scene, shot) ||
        (shot->has_floor && scene->stand_ins.count > 0))
        return true;
    const Bounds all = scene_bounds(scene, shot->camera.shutter);
    // On such a ground, floats tore the shadows.
    bool is = !bounds_is_empty(all) &&
              vec3_distance(all.min, all.max) > 0x1p15 * view_height(&shot->camera);
    bool has_point_light = false;
    for (size_t i = 0; i < scene->lamps.count; i++) {
        const Lamp *lamp = &scene->lamps.items[i];
        has_point_light |= lamp->kind != LAMP_SUN || lamp->outer < LEAST_SUN_RADIUS;
        is = is || scene_bulb_radius(scene, lamp, all) > 0;
    }
    const bool has_backdrop = shot->settings.transparent || shot->has_floor;
    const bool has_aovs = shot_contents(shot) & HAS_SAMPLED_AOVS;
    for (size_t i = 0; !is && i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        if (material->is_shell)
            return true;
        is = material_casts_caustics(material) &&
             (has_point_light || has_aovs || (has_backdrop && material_transmits(material))) &&
             !bounds_is_empty(material_bounds(scene, i));
    }
    return is || may_nest(scene) || has_glowing_glass_ball(scene);
}
