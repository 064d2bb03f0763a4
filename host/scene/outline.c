#include "scene/outline.h"

void outline_start(Outline *outline) {
    for (int i = 0; i < OUTLINE_DIRECTIONS; i++) {
        const int steps[3] = {i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        for (int axis = 0; axis < 3; axis++)
            outline->directions[axis][i] = steps[axis];
        outline->directions[3][i] = vec3_length(vec3(steps[0], steps[1], steps[2]));
        outline->reach[i] = -INFINITY;
    }
}

static inline double reach_along(const Outline *outline, int i, Ball ball) {
    return ball.center.x * outline->directions[0][i] + ball.center.y * outline->directions[1][i] +
           ball.center.z * outline->directions[2][i] + ball.radius * outline->directions[3][i];
}

void outline_add(void *context, Ball ball) {
    Outline *outline = context;
    double lead = 0;
#pragma omp simd reduction(max : lead)
    for (int i = 0; i < OUTLINE_DIRECTIONS; i++) {
        const double own = reach_along(outline, i, ball) - outline->reach[i];
        lead = own > lead ? own : lead;
    }
    for (int i = 0; lead > 0 && i < OUTLINE_DIRECTIONS; i++) {
        if (reach_along(outline, i, ball) > outline->reach[i]) {
            outline->reach[i] = reach_along(outline, i, ball);
            outline->outermost[i] = ball;
        }
    }
}

void outline_add_shapes(Outline *outline, const Scene *scene) {
    scene_visit_shapes(scene, (const double[]){0, 0}, outline_add, outline);
}

bool scene_frame_on(Scene *scene, const Outline *outline, Error *error) {
    scene->stand_ins.count = 0;
    scene->framed_version = scene_geometry_version(scene);
    bool ok = true;
    for (int i = 0; ok && i < OUTLINE_DIRECTIONS; i++) {
        const Sphere sphere = {outline->outermost[i].center,
                               .radius = outline->outermost[i].radius};
        ok = outline->reach[i] == -INFINITY || ARRAY_PUSH(&scene->stand_ins, sphere, error);
    }
    return ok;
}
