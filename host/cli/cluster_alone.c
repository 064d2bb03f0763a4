// Under mpirun, the plain command hands over to cltrace-mpi beside it. So it needs no MPI itself.
#include "cli/cluster.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

bool cluster_join(int argument_count, char **arguments, Cluster *cluster) {
    (void)argument_count;
    *cluster = (Cluster){0, 1};
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size || strcmp(size, "1") == 0)
        return true;
    char self[PATH_MAX] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(self, &(uint32_t){sizeof self});
#endif
    char own[PATH_MAX];
    char other[PATH_MAX + 4];
    snprintf(other, sizeof other, "%s-mpi", realpath(self, own) ? own : arguments[0]);
    execv(other, arguments);
    fprintf(stderr, "cltrace: mpirun needs %s (%s); install libopenmpi-dev and build again\n",
            other, strerror(errno));
    return false;
}

cltrace_status cluster_gather(Cluster cluster, cltrace_image *image, cltrace_error *error) {
    (void)cluster;
    (void)image;
    (void)error;
    return CLTRACE_OK;
}

void cluster_sum(cltrace_stats *stats) {
    (void)stats;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written under MPI.
void cluster_collect(Cluster cluster, void **bytes, size_t *size) {
    (void)cluster;
    (void)bytes;
    (void)size;
}

int cluster_leave(int status, bool is_early) {
    (void)is_early;
    return status;
}
