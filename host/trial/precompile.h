// Fills a device's kernel cache ahead of use, by rendering a small scene of each ordinary kind.
#pragma once

#include "render/engine.h"

// Of the settings, the tuning and the passes count.
bool precompile_device(Engine *engine, Device *device, const cltrace_settings *settings,
                       Error *error);
