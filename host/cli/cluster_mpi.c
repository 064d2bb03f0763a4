// An MPI call that fails ends the whole job, so none is checked here.
#include "cli/cluster.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

bool cluster_join(int argument_count, char **arguments, Cluster *cluster) {
    int threading = 0;
    int rank = 0;
    int size = 0;
    MPI_Init_thread(&argument_count, &arguments, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    *cluster = (Cluster){(uint32_t)rank, (uint32_t)size};
    return true;
}

// MPI counts in ints, so the bytes go in pieces.
static void transfer(char *bytes, uint64_t size, uint32_t other, bool sends) {
    const uint64_t piece = 1 << 30;
    for (uint64_t done = 0; done < size; done += piece) {
        const int count = (int)(size - done < piece ? size - done : piece);
        if (sends)
            MPI_Send(bytes + done, count, MPI_BYTE, (int)other, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(bytes + done, count, MPI_BYTE, (int)other, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
}

static cltrace_status send_image(const cltrace_image *image, uint32_t to, cltrace_error *error) {
    void *bytes = NULL;
    size_t size = 0;
    if (cltrace_image_pack(image, &bytes, &size, error))
        return error->status;
    transfer((char *)&(uint64_t){size}, sizeof(uint64_t), to, true);
    transfer(bytes, size, to, true);
    free(bytes);
    return CLTRACE_OK;
}

static cltrace_status add_image(cltrace_image *image, uint32_t from, cltrace_error *error) {
    uint64_t size = 0;
    transfer((char *)&size, sizeof size, from, false);
    void *bytes = malloc(size + 1);
    if (!bytes) {
        *error = (cltrace_error){CLTRACE_OUT_OF_MEMORY, "out of memory for another rank's image"};
        return error->status;
    }
    transfer(bytes, size, from, false);
    const cltrace_status status = cltrace_image_add_packed(image, bytes, size, error);
    free(bytes);
    return status;
}

// Up a binomial tree, so that it takes log2(size) steps and neighbouring samples meet first.
cltrace_status cluster_gather(Cluster cluster, cltrace_image *image, cltrace_error *error) {
    for (uint32_t step = 1; step < cluster.size; step *= 2) {
        if (cluster.rank & step)
            return send_image(image, cluster.rank - step, error);
        if (cluster.rank + step < cluster.size && add_image(image, cluster.rank + step, error))
            return error->status;
    }
    return CLTRACE_OK;
}

void cluster_sum(cltrace_stats *stats) {
    uint64_t *const counts[] = {&stats->rays, &stats->dropped_samples, &stats->device_bytes};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        MPI_Reduce(&(uint64_t){*counts[i]}, counts[i], 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    const cltrace_stats own = *stats;
    MPI_Reduce(&own.seconds, &stats->seconds, sizeof own.seconds / sizeof(double), MPI_DOUBLE,
               MPI_MAX, 0, MPI_COMM_WORLD);
}

void cluster_collect(Cluster cluster, void **bytes, size_t *size) {
    if (cluster.rank > 0) {
        transfer((char *)&(uint64_t){*size}, sizeof(uint64_t), 0, true);
        transfer(*bytes, *size, 0, true);
    }
    for (uint32_t other = 1; cluster.rank == 0 && other < cluster.size; other++) {
        uint64_t added = 0;
        transfer((char *)&added, sizeof added, other, false);
        char *all = realloc(*bytes, *size + added + 1);
        if (!all)
            exit(cluster_leave(EXIT_FAILURE, true));
        transfer(all + *size, added, other, false);
        *bytes = all;
        *size += added;
    }
}

int cluster_leave(int status, bool is_early) {
    if (is_early)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Finalize();
    return status;
}
