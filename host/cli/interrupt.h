// The signals that ask the command to stop: Ctrl-C, SIGTERM, SIGHUP and SIGXCPU. A thread of its
// own waits for them, since drivers replace handlers. The first ends the process, unless there is
// work to save. The second ends it in any case.
#pragma once

#include <cltrace/command.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_INTERRUPTED = 130 };

// Call it before any thread starts, so that all have the signals blocked.
bool interrupt_start(void);
// Its temporary files are removed before such an end. It may be NULL.
void interrupt_set_guard(cltrace_guard *given);
// While they are held, a signal only raises the flag.
void interrupt_hold(bool holds);
// While a picture is being written, the first signal waits for that. Begin the delay during a hold.
void interrupt_delay(bool delays);
// From now on, such an end has the status of a failure.
void interrupt_note_failure(void);
bool interrupt_is_raised(void);

// A driver's compiler aborts when memory runs out, which this makes an ordinary failure. Call it
// once the device is open, since the driver sets a handler too.
void interrupt_catch_aborts(void);
