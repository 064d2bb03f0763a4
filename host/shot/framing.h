// Places a camera so that the projected geometry fills the picture.
#pragma once

#include "scene/scene.h"

typedef struct {
    CameraAxes axes; // zeroed for a view that holds it from every side
    double fov;      // 0 for an orthographic view
    double aspect;
    double margin; // the share of the width and of the height left free on each side
    double shutter[2];
    Vec3 axle; // if it is not zero, the view holds the geometry however far it is turned about this
} Framing;

typedef struct {
    Vec3 at;
    double distance;
    double height; // of an orthographic view
} FramedView;

// The last question about a scene's geometry, and its answer. Zeroed, it is empty.
typedef struct {
    uint64_t version;
    double shutter[2];
    Bounds bounds;
    Framing framing;
    FramedView view;
} FramingMemo;

// These go by the scene's stand-ins, if it has any and has not been edited.
Bounds framed_bounds(const Scene *scene, const double shutter[2], FramingMemo *memo);
FramedView frame_scene(const Scene *scene, const Framing *framing, FramingMemo *memo);
// How far it reaches from `origin` along a unit vector.
double framed_reach(const Scene *scene, const double shutter[2], Vec3 origin, Vec3 direction);
// Anticlockwise, as seen from the tip of the axle.
Vec3 turned_about(Vec3 v, Vec3 axle, double degrees);
