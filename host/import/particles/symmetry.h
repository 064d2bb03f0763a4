// A crystal's symmetry operations, which act on fractions of its cell.
#pragma once

#include "base/text.h"
#include "base/transform.h"

// As many as the largest space groups have.
enum { MAX_OPERATIONS = 192 };

// From text such as "-x+1/2, y-x, 0.25+z".
bool symmetry_parse(Span text, Transform *operation);
// The distinct places within the cell to which the operations take a site. Returns their number.
size_t symmetry_orbit(const Transform *operations, size_t count, Vec3 site,
                      Vec3 places[MAX_OPERATIONS]);
// Whether a space group's name, if there is one, says that the listed atoms are only part of a
// cell.
bool space_group_has_symmetry(Span name);
