#include "serve/access.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

bool access_make_token(char token[TOKEN_LENGTH + 1]) {
    uint8_t bytes[TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(token + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

// Any other name could be a foreign site's, pointed at this machine. The port may be any, since a
// forwarded one need not be ours.
static bool is_loopback(const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strncasecmp(host, names[i], strlen(names[i])) == 0) {
            const char *port = host + strlen(names[i]);
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return strncmp(origin, scheme, strlen(scheme)) == 0 &&
           strcasecmp(origin + strlen(scheme), host) == 0;
}

// Its time does not tell how much of a guess was right.
static bool starts_with_token(const char *text, const char *token) {
    if (strnlen(text, TOKEN_LENGTH) < TOKEN_LENGTH)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= text[i] ^ token[i];
    return difference == 0;
}

const char *access_admit(const char *token, const char *path, const char *host,
                         const char *origin) {
    if (!host || !is_loopback(host) || (origin && !is_own_origin(origin, host)) || path[0] != '/' ||
        !starts_with_token(path + 1, token))
        return NULL;
    const char *rest = path + 1 + TOKEN_LENGTH;
    return !*rest || *rest == '/' ? rest : NULL;
}
