#pragma once

#include "cli/options.h"

// Prints the report of --self-test, and returns the exit status.
int self_test(const Options *options);
