// A whole render on one device, in one call. Free the rendering even if these fail.
#pragma once

#include "render/engine.h"

bool render_packed(Engine *engine, const DeviceScene *scene, const Shot *shot, Rendering *rendering,
                   Error *error);
bool render(Device *device, const Scene *scene, const Shot *shot, Layout wish, Rendering *rendering,
            Error *error);
