#pragma once

#include "scene/shapes.h"
#include "shot/shot.h"

bool is_relit(const Scene *scene, const Shot *shot);
