// --self-test and --tune.
#pragma once

#include "cli/options.h"

// Returns the exit status.
int run_trial(const Options *options);
