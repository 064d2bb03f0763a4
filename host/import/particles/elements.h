// The chemical elements, by atomic number. Number 0 stands for an unknown one.
#pragma once

#include "base/text.h"
#include "base/vec3.h"

enum { ELEMENT_COUNT = 119 };

// In any letter case. D and T are hydrogen. Returns 0 if it is no element's symbol.
int element_from_symbol(Span symbol);
// Returns 0 if it is near no element's.
int element_from_mass(double daltons);
// Linear RGB.
Vec3 element_color(int element);
// Van der Waals, in angstroms.
double element_radius(int element);
double element_covalent_radius(int element);
const char *element_symbol(int element);
