// A rig is trusted by all that uses it, so one that comes from another process is checked first.
#pragma once

#include "import/common/strokes.h"
#include "scene/rig/rig.h"

// What a reader makes beside the scene. Its arrays hold no pointers.
typedef struct {
    Rig rig;
    Strokes strokes;            // in the world, as saved
    ARRAY(uint32_t) part_nodes; // by id, from 1
} Rigging;

// Whether every index and offset in it leads to something, in itself or in the scene. It must not
// have been posed yet.
bool rigging_is_sound(const Rigging *rigging, const Scene *scene);
