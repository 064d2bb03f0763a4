// Finds the options that can have no effect on a command, by what the table says that each needs.
#pragma once

#include "cli/options.h"

// Says what each of them lacks. Returns false if that is an error, under --strict.
bool report_idle_options(const Options *options);
// Completes "it has no effect ...", or is NULL if it has one.
const char *option_lack(const Options *options, const cltrace_option *option);
