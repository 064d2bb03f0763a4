#include "edit/ids.h"

#include "edit/edit.h"

#include <string.h>

// The first of the items whose id is at least `id`. They are `stride` bytes apart.
static size_t first_from(const void *ids, size_t count, size_t stride, uint64_t id) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (*(const uint32_t *)((const char *)ids + middle * stride) < id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static Stretch stretch_of(const Object *object, const void *items, size_t count, size_t stride,
                          size_t id_offset) {
    const void *ids = count ? (const char *)items + id_offset : NULL;
    return (Stretch){first_from(ids, count, stride, object->first_id),
                     first_from(ids, count, stride, (uint64_t)object->first_id + object->id_count)};
}

// Past all that start at or before the id.
static size_t objects_up_to(const Scene *scene, uint32_t id) {
    return first_from(scene->objects.items, scene->objects.count, sizeof(Object), id + 1ULL);
}

static Stretch sets_of(const Scene *scene, const Object *object) {
    size_t low = 0;
    for (size_t high = scene->particle_sets.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (particle_id(&scene->particle_sets.items[middle], 0) < object->first_id)
            low = middle + 1;
        else
            high = middle;
    }
    return (Stretch){low,
                     low + (low < scene->particle_sets.count &&
                            object_has(object, particle_id(&scene->particle_sets.items[low], 0)))};
}

bool find_object(const Scene *scene, uint32_t id, Found *found, Error *error) {
    const size_t after = objects_up_to(scene, id);
    *found = (Found){{id, 1, transform_identity()}};
    Object *object = &found->object;
    if (after > 0 && object_has(&scene->objects.items[after - 1], id))
        *object = scene->objects.items[after - 1];
    found->sets = sets_of(scene, object);
    bool exists = found->sets.end > found->sets.first;
    for (size_t i = 0; i < SHAPE_LIST_COUNT; i++) {
        const Shapes shapes = shapes_get(scene, &shape_lists[i]);
        const size_t size = shape_lists[i].size;
        found->shapes[i] = stretch_of(object, shapes.items, shapes.count, size, size - sizeof id);
        exists |= found->shapes[i].end > found->shapes[i].first;
    }
    found->instances = scene->has_unordered_instances
                           ? (Stretch){0, scene->instances.count}
                           : stretch_of(object, scene->instances.items, scene->instances.count,
                                        sizeof(Instance), offsetof(Instance, id));
    for (size_t i = found->instances.first; !exists && i < found->instances.end; i++)
        exists = object_has(object, scene->instances.items[i].id);
    return exists || FAIL(error, ERROR_ARGUMENT, "there is no object %u", id);
}

bool keep_object(Scene *scene, Object object, Error *error) {
    size_t after = objects_up_to(scene, object.first_id);
    if (after == 0 || scene->objects.items[after - 1].first_id != object.first_id) {
        if (!ARRAY_PUSH(&scene->objects, object, error))
            return false;
        Object *place = scene->objects.items + after++;
        memmove(place + 1, place, (scene->objects.count - after) * sizeof *place);
    }
    scene->objects.items[after - 1] = object;
    return true;
}

bool ids_reserve(Scene *scene, size_t count, Error *error) {
    return count < UINT32_MAX - scene->last_id
               ? array_make_room(&scene->objects.items, scene->objects.count,
                                 &scene->objects.capacity, sizeof(Object), error)
               : FAIL(error, ERROR_ARGUMENT, "the scene has run out of ids; make a new one");
}

void ids_give(Scene *scene, size_t count, bool are_one_object) {
    scene->last_object = scene->last_id + 1;
    scene->last_id += (uint32_t)count;
    if (are_one_object && count > 1)
        scene->objects.items[scene->objects.count++] =
            (Object){scene->last_object, (uint32_t)count, transform_identity()};
}

void count_copies(Scene *scene, size_t first_instance) {
    for (size_t i = first_instance; i < scene->instances.count; i++)
        scene->meshes.items[scene->instances.items[i].mesh].copies++;
}

bool edit_begin(Scene *scene, Error *error) {
    count_copies(scene, 0);
    uint64_t last = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        scene->has_unordered_instances |= scene->instances.items[i].id < last;
        last = count_max(last, scene->instances.items[i].id);
    }
    for (size_t i = 0; i < scene->names.count; i++)
        last = count_max(last, scene->names.items[i].id);
    scene->highest_named_id = (uint32_t)last;
    for (size_t i = 0; i < scene->spheres.count; i++)
        last = count_max(last, scene->spheres.items[i].id);
    const bool are_numbered = scene->particle_sets.count > 0 && scene->particle_sets.items->id == 0;
    // The outline of the cell comes last.
    if (are_numbered)
        last = count_max(
            scene->particle_count,
            scene->cylinders.count ? scene->cylinders.items[scene->cylinders.count - 1].id : 0);
    if (!ids_reserve(scene, last, error))
        return false;
    ids_give(scene, last, are_numbered);
    return true;
}
