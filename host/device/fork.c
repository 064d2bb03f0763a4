// A forked child has none of its parent's threads, and whoever waits for them waits for ever.
#include "device/device.h"

#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic pid_t driver_process;

void drivers_start(void) {
    atomic_compare_exchange_strong(&driver_process, &(pid_t){0}, getpid());
}

bool drivers_are_inherited(void) {
    return driver_process && driver_process != getpid();
}

bool drivers_check_process(Error *error) {
    return !drivers_are_inherited() ||
           FAIL(error, ERROR_DEVICE,
                "OpenCL cannot be used in a process that was forked after its parent used it; fork "
                "before opening a device, or start a new program");
}

static void dismiss_openmp_threads(void) {
    omp_pause_resource_all(omp_pause_soft);
}

// Both processes then start OpenMP's threads anew, so a child can still load and write.
__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(dismiss_openmp_threads, NULL, NULL);
}
