// Lets the caller of a responsive render stop it during the work that comes before its samples.
#pragma once

#include <stdbool.h>

// Zeroed, that work is done in one go.
typedef struct {
    bool (*goes_on)(void *context);
    void *context;
} Heartbeat;

// Once it is false, the render takes no more samples.
static inline bool heartbeat_goes_on(Heartbeat heartbeat) {
    return !heartbeat.goes_on || heartbeat.goes_on(heartbeat.context);
}
