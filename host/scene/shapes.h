// What is done alike to the scene's lists of plain shapes. Each shape is some doubles, and then its
// material and its id. A list is in the order of the objects' ids.
#pragma once

#include "scene/scene.h"

typedef struct {
    Vec3 center;
    double radius;
} Ball;

enum { MOST_HULL_BALLS = 4 };

typedef struct {
    SceneSection section;
    size_t list_offset, size;
    bool is_round; // so it can only be scaled evenly
    // Gives balls whose convex hull holds it while the shutter is open, and their number. NULL
    // for a shape without bounds.
    size_t (*hull)(const void *shape, const double shutter[2], Ball *balls);
    void (*transform)(void *shape, const Transform *transform);
} ShapeList;

// New ones go last, for the fingerprint.
enum { LIST_SPHERES, LIST_PLANES, LIST_QUADS, LIST_CYLINDERS, SHAPE_LIST_COUNT };
extern const ShapeList shape_lists[SHAPE_LIST_COUNT];

// A list as bytes.
typedef ARRAY(char) Shapes;
Shapes shapes_get(const Scene *scene, const ShapeList *list);
void shapes_put(Scene *scene, const ShapeList *list, Shapes shapes);

typedef struct {
    uint32_t material, id;
} ShapeTail;

static inline ShapeTail *shape_tail(const ShapeList *list, Shapes shapes, size_t index) {
    return (ShapeTail *)(shapes.items + (index + 1) * list->size) - 1;
}

typedef void BallVisitor(void *context, Ball ball);
// Visits balls whose convex hull holds the particles and the bounded shapes.
void scene_visit_shapes(const Scene *scene, const double shutter[2], BallVisitor *visit,
                        void *context);
// The same for an instance. It `may_be_rough` by taking the corners of its box.
void instance_visit(const Scene *scene, const Instance *instance, bool may_be_rough,
                    BallVisitor *visit, void *context);
// Of a sphere about `center` that holds all bounded objects.
double scene_radius(const Scene *scene, const double shutter[2], Vec3 center);
