#include "in_child.h"

#include "common.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

Cost cost_in_child(Cost (*job)(const void *context), const void *context) {
    int ends[2];
    require(pipe(ends) == 0 || FAIL(&bench_error, ERROR_OUTPUT, "cannot make a pipe"));
    fflush(stdout);
    Cost cost = {0};
    const pid_t child = fork();
    if (child == 0) {
        cost = job(context);
        _exit(write(ends[1], &cost, sizeof cost) != sizeof cost);
    }
    close(ends[1]);
    int status = 1;
    struct rusage usage = {0};
    require((child > 0 && read(ends[0], &cost, sizeof cost) == sizeof cost &&
             wait4(child, &status, 0, &usage) == child && status == 0) ||
            FAIL(&bench_error, ERROR_DEVICE, "a measured process failed"));
    close(ends[0]);
    cost.peak_bytes = 1024.0 * (double)usage.ru_maxrss;
    return cost;
}
