#include "faults/faults.h"

#include <stdatomic.h>
#include <stddef.h>

static _Atomic FaultKind armed;
static atomic_long calls_left;
static _Atomic(const char *) failed_call;

void fault_arm(FaultKind kind, long number) {
    fault_find_allocators();
    failed_call = NULL;
    calls_left = number;
    armed = kind;
}

const char *fault_disarm(void) {
    armed = FAULT_NONE;
    return failed_call;
}

// The allocator calls it before the sanitizers have started.
__attribute__((no_sanitize("address"))) bool fault_is_due(FaultKind kind, const char *call) {
    if (armed != kind || --calls_left != 0)
        return false;
    failed_call = call;
    return true;
}
