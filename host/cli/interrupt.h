// Ctrl-C and SIGTERM. While there is nothing to lose, they end the process at once.
#pragma once

#include <stdbool.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_INTERRUPTED = 130 };

// Call it before any thread starts. The signals are then blocked in all threads, so a handler that
// a driver installs while it compiles never sees them.
bool interrupt_start(void);

// While they are held, they only raise the flag.
void interrupt_hold(bool holds);
// While another thread writes a picture, a signal that is not held waits for that. Begin the delay
// during a hold.
void interrupt_delay(bool delays);
bool interrupt_is_raised(void);
