#include "cli/helper.h"

#include "cli/interrupt.h"

#include <stddef.h>

static void *serve(void *context) {
    Helper *helper = context;
    pthread_mutex_lock(&helper->lock);
    while (helper->job || !helper->is_closing) {
        if (!helper->job) {
            pthread_cond_wait(&helper->changed, &helper->lock);
            continue;
        }
        pthread_mutex_unlock(&helper->lock);
        helper->job(helper->context);
        pthread_mutex_lock(&helper->lock);
        helper->job = NULL;
        pthread_cond_broadcast(&helper->changed);
    }
    pthread_mutex_unlock(&helper->lock);
    return NULL;
}

void helper_start(Helper *helper, void (*job)(void *context), void *context) {
    if (!helper->has_thread) {
        *helper = (Helper){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
        helper->has_thread = pthread_create(&helper->thread, NULL, serve, helper) == 0;
    }
    if (!helper->has_thread) {
        job(context);
        return;
    }
    pthread_mutex_lock(&helper->lock);
    helper->job = job;
    helper->context = context;
    pthread_cond_broadcast(&helper->changed);
    pthread_mutex_unlock(&helper->lock);
}

static bool wait_for_job(Helper *helper, bool heeds_interrupts) {
    if (!helper->has_thread)
        return true;
    pthread_mutex_lock(&helper->lock);
    while (helper->job && !(heeds_interrupts && interrupt_is_raised()))
        pthread_cond_wait(&helper->changed, &helper->lock);
    const bool is_done = !helper->job;
    pthread_mutex_unlock(&helper->lock);
    return is_done;
}

void helper_wait(Helper *helper) {
    wait_for_job(helper, false);
}

// Signals must not be held, so that one which comes during the wait ends the process.
bool helper_wait_unless_interrupted(Helper *helper) {
    return wait_for_job(helper, true);
}

void helper_close(Helper *helper) {
    if (!helper->has_thread)
        return;
    pthread_mutex_lock(&helper->lock);
    helper->is_closing = true;
    pthread_cond_broadcast(&helper->changed);
    pthread_mutex_unlock(&helper->lock);
    pthread_join(helper->thread, NULL);
    helper->has_thread = false;
}
