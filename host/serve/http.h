// The server, on libmicrohttpd, with a thread for each connection.
#pragma once

#include "serve/access.h"
#include "serve/exchange.h"

typedef struct {
    Exchange *exchange;
    char token[TOKEN_LENGTH + 1];
    uint16_t port;
} Http;

// It listens on the loopback address until the process ends. Port 0 is any that is free.
cltrace_status http_start(Http *http, uint16_t port, cltrace_error *error);
