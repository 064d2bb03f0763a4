// Three arrows that show which way x, y and z point.
#pragma once

#include "base/vec3.h"
#include "image/pen.h"

// The side of its square, in ems.
#define TRIAD_SIZE 5.4

// The pen's origin is the square's middle. Each direction is right, up and toward the viewer.
void triad_draw(const Pen *pen, const Vec3 directions[3]);
