// What lies under the pointer.
#pragma once

#include "serve/exhibit.h"

// The request has "x" and "y", from 0 to 1 across and down the picture. The reply is null for
// nothing, or else has the object's "id" and "name", the "point" that was hit, and its "center".
cltrace_status pick(const Exhibit *exhibit, const cltrace_settings *resolved, json_t *request,
                    FILE *reply, cltrace_error *error);
