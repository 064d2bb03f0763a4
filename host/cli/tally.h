// The statistics of a command: their sums, and under --stats a record of each picture.
#pragma once

#include "cli/run.h"

// The record needs no names.
cltrace_status tally_add(Run *run, size_t input_index, cltrace_picture_record record,
                         cltrace_error *error);
// Every rank calls it. It frees the records.
cltrace_status tally_finish(Run *run, cltrace_error *error);
