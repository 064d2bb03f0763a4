// The thread that renders: a draft after each change, then steps until the picture is finished, and
// between them the page's errands and a look at the files.
#pragma once

#include "serve/viewer.h"

_Noreturn void viewer_loop(Viewer *viewer);
