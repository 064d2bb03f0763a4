// Who may be answered: only the holder of the token, and only from the viewer's own page.
#pragma once

#include <stdbool.h>

enum { TOKEN_LENGTH = 32 };

bool access_make_token(char token[TOKEN_LENGTH + 1]);
// Returns what follows "/TOKEN" in the path, or NULL to refuse. `host` and `origin` are the
// request's headers, or NULL.
const char *access_admit(const char *token, const char *path, const char *host, const char *origin);
