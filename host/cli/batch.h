// Goes through the inputs, and through the frames or views of each.
#pragma once

#include "cli/run.h"

// An input that fails is reported, and the rest go on. Returns the exit status.
int batch_render(Run *run);
int batch_describe(Run *run);
