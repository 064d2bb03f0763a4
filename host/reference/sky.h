#pragma once

#include "shot/shot.h"

// `direction` has unit length.
Vec3 reference_sky(const Shot *shot, Vec3 direction, bool is_seen_directly);
Vec3 reference_suns(const Scene *scene, Vec3 direction);
