// The CPU reference: the textbook in double precision, with a recursive pointer tree and no light
// sampling. It shares the scene with the device path, and none of its mathematics.
#pragma once

#include "film/rendering.h"
#include "scene/ray.h"

typedef enum { REFERENCE_TREE, REFERENCE_LIST } ReferenceSearch;

typedef struct ReferenceNode ReferenceNode;

typedef struct {
    const Scene *scene;
    double shutter[2];
    Quad *triangles; // of all instances, as placed
    size_t triangle_count;
    ReferenceNode *root; // NULL for the plain list
} Reference;

bool reference_create(const Scene *scene, const double shutter[2], ReferenceSearch search,
                      Reference *reference, Error *error);
void reference_free(Reference *reference);

typedef struct {
    RayHit hit;
    Vec3 point;
    Vec3 normal; // on the side that the ray came from
    bool is_front;
    uint32_t material;
    double shape_size; // rounding errors of a hit grow with it
} ReferenceHit;

ReferenceHit reference_trace(const Reference *reference, const Ray *ray);

// `x` and `y` are in pixels from the top left, and (u, v) lies on the unit disc. Distance along the
// ray is depth.
Ray reference_camera_ray(const Shot *shot, double x, double y, double u, double v, double time);

// Free the rendering even if these fail.
bool reference_render(const Scene *scene, const Shot *shot, Progress progress, Rendering *rendering,
                      Error *error);
bool reference_render_built(const Reference *reference, const Shot *shot, Progress progress,
                            Rendering *rendering, Error *error);
