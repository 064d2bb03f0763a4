// cltrace serve: the viewer. docs/viewer.md tells how its parts fit together.
#pragma once

#include "cli/run.h"

// It returns an exit status only if it cannot start. A signal ends it.
int run_viewer(Run *run);
