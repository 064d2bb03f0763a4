// Places a camera so that the projected geometry fills the picture.
#pragma once

#include "scene/scene.h"

typedef struct {
    CameraAxes axes;
    double fov; // 0 for an orthographic view
    double aspect;
    double margin; // the share of the width and of the height left free on each side
    const double *shutter;
} Framing;

typedef struct {
    Vec3 at;
    double distance;
    double height; // of an orthographic view
} FramedView;

FramedView frame_scene(const Scene *scene, const Framing *framing);

// Fills reach[i] with the furthest that any bounded object gets from `origin` along the unit vector
// directions[i], or -infinity if there is none.
void scene_reach(const Scene *scene, const double shutter[2], Vec3 origin, const Vec3 *directions,
                 int count, double *reach);
