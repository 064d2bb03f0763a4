// All that passes between the server's threads and the one that renders. Requests go in as errands,
// one at a time, and the latest state and picture come out. So only one thread uses the library's
// handles, and a slow browser skips pictures and holds nothing up.
#pragma once

#include "serve/blob.h"

#include <cltrace/cltrace.h>

#include <jansson.h>
#include <pthread.h>

typedef enum { ERRAND_CHANGE, ERRAND_PICK, ERRAND_PICTURE, ERRAND_CAMERA } ErrandKind;

typedef struct {
    ErrandKind kind;
    json_t *request;
    FILE *reply;
    cltrace_error error;
    bool is_done;
} Errand;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Errand *errand;
    bool is_woken;
    bool is_compiling; // until the next state, or the end of the errand
    uint64_t version, picture_version;
    Blob state, picture;
} Exchange;

#define EXCHANGE_INITIALIZER                                                                       \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER }

// For the server's threads.

// Returns once it is done.
void exchange_submit(Exchange *exchange, Errand *errand);
// Waits up to `seconds` for a version after `seen`. Then it prints two lines of JSON, with the
// version and the state, and the picture if that is newer too.
void exchange_print_news(Exchange *exchange, uint64_t seen, double seconds, FILE *stream);

// For the thread that renders.

// Waits up to `seconds` for one, or for exchange_wake. It stays there until it is finished.
Errand *exchange_await_errand(Exchange *exchange, double seconds);
bool exchange_has_errand(Exchange *exchange);
void exchange_finish_errand(Exchange *exchange);
// It takes over both. Without a picture, the last one stays.
void exchange_publish(Exchange *exchange, Blob state, Blob picture);

// For any thread.

void exchange_wake(Exchange *exchange);
void exchange_note_compile(Exchange *exchange);
