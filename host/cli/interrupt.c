#include "cli/interrupt.h"

#include "cli/progress.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// timeout, and a shell that hangs up, send one signal twice.
#define ECHO_SECONDS 0.08

static sigset_t signals;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cltrace_guard *guard;
static bool is_held, is_delayed, awaits_delay;
static atomic_bool is_raised, has_failed;

// The lock stays taken, so that no other work begins meanwhile.
static void end_now(void) {
    cltrace_guard_abandon(guard);
    _exit(has_failed ? EXIT_FAILED : EXIT_INTERRUPTED);
}

static void *wait_for_signals(void *unused) {
    double first = 0;
    for (int number = 0; sigwait(&signals, &number) == 0;) {
        pthread_mutex_lock(&lock);
        // SIGXCPU comes again each second.
        const bool insists = is_raised && number != SIGXCPU && seconds_now() > first + ECHO_SECONDS;
        if (insists || (!is_raised && !is_held && !is_delayed))
            end_now();
        if (!is_raised) {
            first = seconds_now();
            awaits_delay = !is_held;
            // Whatever reads the messages may have got the signal too.
            signal(SIGPIPE, SIG_IGN);
        }
        is_raised = true;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

bool interrupt_start(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        // A shell has its background jobs ignore Ctrl-C, and nohup ignores SIGHUP.
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    // A file that grows past its limit is then a failed write, like one on a full disk.
    sigset_t blocked = signals;
    sigaddset(&blocked, SIGXFSZ);
    pthread_t thread;
    return pthread_sigmask(SIG_BLOCK, &blocked, NULL) == 0 &&
           pthread_create(&thread, NULL, wait_for_signals, NULL) == 0 &&
           pthread_detach(thread) == 0;
}

static void on_abort(int number) {
    static const char message[] = "cltrace: out of memory; try a smaller scene or resolution\n";
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): POSIX lets a handler read errno.
    if (errno == ENOMEM && write(STDERR_FILENO, message, sizeof message - 1) > 0)
        _exit(EXIT_FAILED);
    signal(number, SIG_DFL);
}

void interrupt_catch_aborts(void) {
    signal(SIGABRT, on_abort);
}

void interrupt_set_guard(cltrace_guard *given) {
    pthread_mutex_lock(&lock);
    guard = given;
    pthread_mutex_unlock(&lock);
}

void interrupt_hold(bool holds) {
    pthread_mutex_lock(&lock);
    is_held = holds;
    pthread_mutex_unlock(&lock);
}

void interrupt_delay(bool delays) {
    pthread_mutex_lock(&lock);
    is_delayed = delays;
    if (awaits_delay && !is_delayed && !is_held)
        end_now();
    pthread_mutex_unlock(&lock);
}

void interrupt_note_failure(void) {
    has_failed = true;
}

bool interrupt_is_raised(void) {
    return is_raised;
}
