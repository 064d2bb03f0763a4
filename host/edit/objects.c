// What can be done to any object.
#include "edit/edit.h"
#include "edit/ids.h"

#include <stdlib.h>
#include <string.h>

#define FOR_STRETCH(i, stretch) for (size_t i = (stretch).first; (i) < (stretch).end; (i)++)

static bool is_empty(Stretch stretch) {
    return stretch.first == stretch.end;
}

// NULL for one that is another object's.
static Instance *own_instance(const Scene *scene, const Found *found, size_t index) {
    Instance *instance = &scene->instances.items[index];
    return object_has(&found->object, instance->id) ? instance : NULL;
}

static void note_change(Scene *scene, const Found *found) {
    for (size_t list = 0; list < SHAPE_LIST_COUNT; list++)
        scene->versions[shape_lists[list].section] += !is_empty(found->shapes[list]);
    scene->versions[SECTION_SPHERES] += !is_empty(found->sets);
    scene->versions[SECTION_INSTANCES] += !is_empty(found->instances);
}

static bool stays_in_range(Bounds bounds, const Transform *change) {
    const Bounds moved = bounds_transformed(bounds, change);
    return vec3_length(moved.min) + vec3_length(moved.max) <= MAX_COORDINATE;
}

static bool check_move(const Scene *scene, const Found *found, const Transform *change,
                       Error *error) {
    const double size = cbrt(fabs(transform_determinant(change)));
    bool fits = isnormal(size) && stays_in_range(bounds_around(vec3_all(0), 0), change);
    bool is_round = !is_empty(found->sets);
    FOR_STRETCH (i, found->sets)
        fits &= stays_in_range(scene->particle_sets.items[i].bounds, change) &&
                size * scene->particle_sets.items[i].least_radius >= MIN_RADIUS;
    for (size_t list = 0; list < SHAPE_LIST_COUNT; list++) {
        const ShapeList *kind = &shape_lists[list];
        is_round |= kind->is_round && !is_empty(found->shapes[list]);
        FOR_STRETCH (i, found->shapes[list]) {
            Ball balls[MOST_HULL_BALLS];
            const char *shape = shapes_get(scene, kind).items + i * kind->size;
            for (size_t n = kind->hull ? kind->hull(shape, (double[]){0, 1}, balls) : 0; n-- > 0;)
                fits &= stays_in_range(bounds_around(balls[n].center, balls[n].radius), change) &&
                        (!kind->is_round || size * balls[n].radius >= MIN_RADIUS);
        }
    }
    FOR_STRETCH (i, found->instances) {
        const Instance *instance = &scene->instances.items[i];
        const Mesh *mesh = &scene->meshes.items[instance->mesh];
        const Transform whole = transform_compose(*change, instance_transform(instance, mesh));
        fits &= !own_instance(scene, found, i) || stays_in_range(mesh->bounds, &whole);
    }
    if (!fits)
        return FAIL(error, ERROR_ARGUMENT,
                    "the transform is not a number, flattens the object, or puts it beyond %g",
                    MAX_COORDINATE);
    return !is_round || transform_scales_evenly(change) ||
           FAIL(
               error, ERROR_ARGUMENT,
               "spheres and cylinders stay round, so their scale must be the same along each axis");
}

static void transform_particles(Particles *set, const Transform *change) {
    const Vec3 origin = transform_point(change, set->origin);
    const Vec3 shift = vec3_sub(origin, set->origin);
    set->origin = origin;
    set->bounds = (Bounds){vec3_add(set->bounds.min, shift), vec3_add(set->bounds.max, shift)};
    if (vec3_distance(change->x, axis_vector(0)) + vec3_distance(change->y, axis_vector(1)) +
            vec3_distance(change->z, axis_vector(2)) ==
        0)
        return;
    const double size = vec3_length(change->x);
    set->stick_radius *= size;
    for (size_t i = 0; i < set->kinds.count; i++)
        set->kinds.items[i].radius *= size;
    for (size_t i = 0; i < set->count; i++) {
        particle_set_offset(set, i, transform_vector(change, particle_offset(set, i)));
        if (set->radii)
            set->radii[i] = (float)(set->radii[i] * size);
        if (set->velocities)
            vec3_store(set->velocities + 3 * i,
                       transform_vector(change, vec3_widen(set->velocities + 3 * i)));
    }
    particles_measure(set, NULL, NULL);
}

bool edit_move_object(Scene *scene, uint32_t id, Transform pose, Error *error) {
    Found found;
    if (!find_object(scene, id, &found, error))
        return false;
    const Transform change = transform_compose(pose, transform_inverse(&found.object.pose));
    found.object.pose = pose;
    if (!check_move(scene, &found, &change, error) || !keep_object(scene, found.object, error))
        return false;
    for (size_t list = 0; list < SHAPE_LIST_COUNT; list++) {
        const ShapeList *kind = &shape_lists[list];
        FOR_STRETCH (i, found.shapes[list])
            kind->transform(shapes_get(scene, kind).items + i * kind->size, &change);
    }
    FOR_STRETCH (i, found.sets)
        transform_particles(&scene->particle_sets.items[i], &change);
    FOR_STRETCH (i, found.instances) {
        Instance *instance = own_instance(scene, &found, i);
        if (instance)
            instance->transform = transform_compose(change, instance->transform);
    }
    note_change(scene, &found);
    return true;
}

void edit_leave_legend(Scene *scene, Particles *set) {
    if (!set->is_in_legend)
        return;
    set->is_in_legend = false;
    for (size_t i = 0; i < scene->particle_sets.count; i++) {
        if (scene->particle_sets.items[i].is_in_legend)
            return;
    }
    scene->legend = (Legend){0};
}

bool edit_set_object_material(Scene *scene, uint32_t id, uint32_t material, Error *error) {
    Found found;
    if (!find_object(scene, id, &found, error) || !edit_check_material(scene, material, error))
        return false;
    for (size_t list = 0; list < SHAPE_LIST_COUNT; list++) {
        FOR_STRETCH (i, found.shapes[list])
            shape_tail(&shape_lists[list], shapes_get(scene, &shape_lists[list]), i)->material =
                material;
    }
    FOR_STRETCH (i, found.sets) {
        Particles *set = &scene->particle_sets.items[i];
        for (size_t kind = 0; kind < set->kinds.count; kind++)
            set->kinds.items[kind].material = material;
        free(set->colors);
        free(set->materials);
        set->colors = set->materials = NULL;
        edit_leave_legend(scene, set);
    }
    FOR_STRETCH (i, found.instances) {
        if (own_instance(scene, &found, i))
            scene->instances.items[i].material = material;
    }
    note_change(scene, &found);
    return true;
}

static void forget_names(Scene *scene, const Object *object, size_t end) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->names.count; i++) {
        if (i < end && object_has(object, scene->names.items[i].id))
            free(scene->names.items[i].name);
        else
            scene->names.items[kept++] = scene->names.items[i];
    }
    scene->names.count = kept;
}

bool edit_name_object(Scene *scene, uint32_t id, const char *name, Error *error) {
    Found found;
    const size_t before = scene->names.count;
    const bool may_have_name = id <= scene->highest_named_id;
    const bool ok =
        find_object(scene, id, &found, error) && scene_name_object(scene, id, name, error);
    if (ok && may_have_name)
        forget_names(scene, &(Object){id, 1}, before);
    return ok;
}

// A mesh goes with its last copy.
static void remove_instances(Scene *scene, const Found *found) {
    Instance *all = scene->instances.items;
    size_t kept = found->instances.first;
    for (size_t i = kept; i < scene->instances.count; i++) {
        if (!own_instance(scene, found, i)) {
            all[kept++] = all[i];
        } else if (--scene->meshes.items[all[i].mesh].copies == 0) {
            mesh_free(&scene->meshes.items[all[i].mesh]);
            scene->versions[SECTION_MESHES]++;
        }
    }
    scene->instances.count = kept;
}

bool edit_remove_object(Scene *scene, uint32_t id, Error *error) {
    Found found;
    if (!find_object(scene, id, &found, error))
        return false;
    for (size_t list = 0; list < SHAPE_LIST_COUNT; list++) {
        const ShapeList *kind = &shape_lists[list];
        const Stretch gone = found.shapes[list];
        Shapes shapes = shapes_get(scene, kind);
        if (!is_empty(gone))
            memmove(shapes.items + gone.first * kind->size, shapes.items + gone.end * kind->size,
                    (shapes.count - gone.end) * kind->size);
        shapes.count -= gone.end - gone.first;
        shapes_put(scene, kind, shapes);
    }
    FOR_STRETCH (gone, found.sets) {
        Particles *sets = scene->particle_sets.items;
        const size_t count = sets[gone].count;
        const size_t stick_count = sets[gone].stick_count;
        edit_leave_legend(scene, &sets[gone]);
        particles_free(&sets[gone]);
        scene->stick_count -= stick_count;
        scene->particle_count -= count;
        for (size_t i = gone + 1; i < scene->particle_sets.count; i++) {
            sets[i - 1] = sets[i];
            sets[i - 1].first -= count;
            sets[i - 1].first_stick -= stick_count;
        }
        scene->particle_sets.count--;
    }
    if (!is_empty(found.instances))
        remove_instances(scene, &found);
    forget_names(scene, &found.object, scene->names.count);
    note_change(scene, &found);
    return true;
}
