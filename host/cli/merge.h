// cltrace merge.
#pragma once

#include "cli/run.h"

// Returns the exit status.
int run_merge(Run *run);
