// Each test replaces `closest` if the shape is hit before it.
#pragma once

#include "reference/reference.h"

void reference_hit_sphere(const Sphere *sphere, const Ray *ray, ReferenceHit *closest);
void reference_hit_plane(const Plane *plane, const Ray *ray, ReferenceHit *closest);
void reference_hit_quad(const Quad *quad, const Ray *ray, ReferenceHit *closest);
bool reference_hit_box(Bounds box, const Ray *ray, double limit);
