#include "serve/exchange.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

static struct timespec deadline_in(double seconds) {
    enum { BILLION = 1000000000 };
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int64_t nanoseconds = now.tv_nsec + (int64_t)(seconds > 0 ? seconds * BILLION : 0);
    return (struct timespec){now.tv_sec + nanoseconds / BILLION, nanoseconds % BILLION};
}

static void announce_and_unlock(Exchange *exchange) {
    pthread_cond_broadcast(&exchange->changed);
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_submit(Exchange *exchange, Errand *errand) {
    pthread_mutex_lock(&exchange->lock);
    while (exchange->errand)
        pthread_cond_wait(&exchange->changed, &exchange->lock);
    exchange->errand = errand;
    pthread_cond_broadcast(&exchange->changed);
    while (!errand->is_done)
        pthread_cond_wait(&exchange->changed, &exchange->lock);
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_print_news(Exchange *exchange, uint64_t seen, double seconds, FILE *stream) {
    const struct timespec deadline = deadline_in(seconds);
    pthread_mutex_lock(&exchange->lock);
    for (int late = 0; !late && exchange->version <= seen;)
        late = pthread_cond_timedwait(&exchange->changed, &exchange->lock, &deadline);
    fprintf(stream, "{\"version\": %" PRIu64 ", \"isCompiling\": %s}\n%s\n", exchange->version,
            exchange->is_compiling ? "true" : "false",
            exchange->state.data ? exchange->state.data : "null");
    if (exchange->picture_version > seen)
        fwrite(exchange->picture.data, 1, exchange->picture.size, stream);
    pthread_mutex_unlock(&exchange->lock);
}

Errand *exchange_await_errand(Exchange *exchange, double seconds) {
    const struct timespec deadline = deadline_in(seconds);
    pthread_mutex_lock(&exchange->lock);
    for (int late = 0; !late && !exchange->errand && !exchange->is_woken;)
        late = pthread_cond_timedwait(&exchange->changed, &exchange->lock, &deadline);
    exchange->is_woken = false;
    Errand *errand = exchange->errand;
    pthread_mutex_unlock(&exchange->lock);
    return errand;
}

bool exchange_has_errand(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    const bool has = exchange->errand;
    pthread_mutex_unlock(&exchange->lock);
    return has;
}

void exchange_finish_errand(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->errand->is_done = true;
    exchange->errand = NULL;
    exchange->version += exchange->is_compiling;
    exchange->is_compiling = false;
    announce_and_unlock(exchange);
}

static void replace(Blob *blob, Blob fresh) {
    if (fresh.data) {
        free(blob->data);
        *blob = fresh;
    }
}

void exchange_publish(Exchange *exchange, Blob state, Blob picture) {
    pthread_mutex_lock(&exchange->lock);
    exchange->version++;
    exchange->is_compiling = false;
    if (picture.data)
        exchange->picture_version = exchange->version;
    replace(&exchange->state, state);
    replace(&exchange->picture, picture);
    announce_and_unlock(exchange);
}

void exchange_wake(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->is_woken = true;
    announce_and_unlock(exchange);
}

void exchange_note_compile(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->version++;
    exchange->is_compiling = true;
    announce_and_unlock(exchange);
}
