// Each test replaces `closest` if the shape is hit before it.
#pragma once

#include "reference/reference.h"

void reference_hit_sphere(const Sphere *sphere, const Ray *ray, ReferenceHit *closest);
void reference_hit_plane(const Plane *plane, const Ray *ray, ReferenceHit *closest);
// A triangle is the half of the quad at its corner.
void reference_hit_flat(const Quad *flat, bool is_triangle, const Ray *ray, ReferenceHit *closest);
void reference_hit_cylinder(const Cylinder *cylinder, const Ray *ray, ReferenceHit *closest);
bool reference_hit_box(Bounds box, const Ray *ray, double limit);
