#include "cli/interrupt.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static sigset_t signals;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_held;
static atomic_bool is_raised, is_delayed;

// The lock stays taken, so that no other work begins meanwhile.
static void exit_after_delay(void) {
    while (is_delayed)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    _exit(EXIT_INTERRUPTED);
}

static void *wait_for_signals(void *unused) {
    for (int number = 0; sigwait(&signals, &number) == 0;) {
        pthread_mutex_lock(&lock);
        if (!is_held && !is_raised)
            exit_after_delay();
        is_raised = true;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

bool interrupt_start(void) {
    static const int numbers[] = {SIGINT, SIGTERM};
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        // A shell has its background jobs ignore Ctrl-C.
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

void interrupt_hold(bool holds) {
    pthread_mutex_lock(&lock);
    is_held = holds;
    pthread_mutex_unlock(&lock);
}

void interrupt_delay(bool delays) {
    is_delayed = delays;
}

bool interrupt_is_raised(void) {
    return is_raised;
}
