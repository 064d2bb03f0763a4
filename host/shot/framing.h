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

// One view that holds the geometry however far the camera is turned about the unit vector `axle`.
FramedView frame_all_round(const Scene *scene, const Framing *framing, Vec3 axle);

// Anticlockwise, as seen from the tip of the axle.
Vec3 turned_about(Vec3 v, Vec3 axle, double degrees);
