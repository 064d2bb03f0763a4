/* Series of views round a scene. */
#ifndef CLTRACE_VIEWS_H
#define CLTRACE_VIEWS_H

#include <cltrace/cltrace.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes it that view, from 0, of `count` that share the upper hemisphere evenly, or with no floor
 * the whole sphere. */
CLTRACE_API void cltrace_settings_spread_view(cltrace_settings *settings, uint64_t number,
                                              uint64_t count);

#ifdef __cplusplus
}
#endif

#endif
