// The few spheres that reach furthest in some direction. They stand in for a scene, or for all its
// frames, when the camera is framed; for a round shape they fall short by under 3%.
#pragma once

#include "scene/shapes.h"

// The directions have whole components from -2 to 2.
enum { OUTLINE_DIRECTIONS = 5 * 5 * 5 };

typedef struct {
    double directions[4][OUTLINE_DIRECTIONS]; // x, y, z and the length
    double reach[OUTLINE_DIRECTIONS];
    Ball outermost[OUTLINE_DIRECTIONS];
} Outline;

void outline_start(Outline *outline);
BallVisitor outline_add;
// All that is bounded, but for the instances.
void outline_add_shapes(Outline *outline, const Scene *scene);
// The scene is framed on the outline until its geometry changes.
bool scene_frame_on(Scene *scene, const Outline *outline, Error *error);
