// Traces and renders small scenes on a device, and compares them with the reference and closed
// forms.
#pragma once

#include "render/engine.h"
#include "trial/report.h"

// It tries the form for each kind of scene. The device is one of the engine's. A device that fails
// is no error: the report tells of it.
bool self_test_device(Engine *engine, Device *device, const Layout forms[SCENE_KIND_COUNT],
                      Report *report, Error *error);
