// Runs a reader that is not ours in a child process. If a file makes it crash, hang or ask for
// memory without end, that file is refused and the caller goes on. It is no sandbox.
#pragma once

#include "import/assimp/rig_check.h"
#include "import/common/model.h"

#include <sys/resource.h>

typedef struct {
    struct rlimit memory, seconds; // as they were given to the process
    uint64_t memory_in_use;        // when the child began; 0 if the system does not tell
    uint64_t largest_file;
} Isolation;

typedef bool IsolatedReader(Model *model, Rigging *rigging, Isolation *isolation);

bool read_in_isolation(Model *model, Rigging *rigging, IsolatedReader *read);
// For the reader: raises its limits to suit a file of this size.
void isolation_allow(Isolation *isolation, uint64_t file_bytes);
// For the reader, once only our own code is left to run.
void isolation_lift_memory_limit(Isolation *isolation);
