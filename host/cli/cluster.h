// The processes that mpirun starts. cltrace has cluster_alone.c, and cltrace-mpi has cluster_mpi.c.
#pragma once

#include <cltrace/command.h>

typedef struct {
    uint32_t rank, size;
} Cluster;

// If it fails, it says why on standard error.
bool cluster_join(int argument_count, char **arguments, Cluster *cluster);

// Adds the partial images of all ranks to that of rank 0.
cltrace_status cluster_gather(Cluster cluster, cltrace_image *image, cltrace_error *error);

// Gives rank 0 the sum of the counts and the longest of each time.
void cluster_sum(cltrace_stats *stats);

// Appends the bytes of the other ranks to those of rank 0, which are from malloc.
void cluster_collect(Cluster cluster, void **bytes, size_t *size);

// Returns the exit status. `is_early` tells that other ranks may be waiting for this one.
int cluster_leave(int status, bool is_early);
