// Giving out ids, and finding what has them.
#pragma once

#include "scene/shapes.h"

typedef struct {
    size_t first, end;
} Stretch;

// Where an object lies in each of the scene's lists.
typedef struct {
    Object object;
    Stretch shapes[SHAPE_LIST_COUNT], sets;
    Stretch instances; // it may hold others too
} Found;

static inline bool object_has(const Object *object, uint32_t id) {
    return id - object->first_id < object->id_count;
}

bool find_object(const Scene *scene, uint32_t id, Found *found, Error *error);
// Stores its pose, or that it has several ids.
bool keep_object(Scene *scene, Object object, Error *error);

// Counts the instances from this one on, each for its mesh.
void count_copies(Scene *scene, size_t first_instance);

// Call this before adding shapes with the ids after scene->last_id, and the next afterwards. It
// cannot fail then.
bool ids_reserve(Scene *scene, size_t count, Error *error);
void ids_give(Scene *scene, size_t count, bool are_one_object);
