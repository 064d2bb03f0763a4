// A thread that does one job at a time beside the main one. Zeroed, it is ready.
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool has_thread, is_closing;
    void (*job)(void *context); // until it is done
    void *context;
} Helper;

// The last job must have been waited for. If no thread can be had, the job is done at once.
void helper_start(Helper *helper, void (*job)(void *context), void *context);
void helper_wait(Helper *helper);
// Returns false, with the job not done, once an interrupt is raised.
bool helper_wait_unless_interrupted(Helper *helper);
void helper_close(Helper *helper);
