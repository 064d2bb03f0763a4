#pragma once

#include "scene/shapes.h"
#include "shot/shot.h"

bool is_relit(const Scene *scene, const Shot *shot);
// Whether a triangle may lie beyond the far plane, or in the view before the near one.
bool may_be_clipped(const Scene *scene, const Shot *shot);
