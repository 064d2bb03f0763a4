#include "cli/reel.h"

#include "cli/interrupt.h"
#include "cli/message.h"

#include <inttypes.h>
#include <unistd.h>

cltrace_status reel_end(Reel *reel, bool is_sound, bool is_quiet, cltrace_error *error) {
    bool writes = is_sound && reel->count > 0;
    if (writes && interrupt_is_raised() && access(reel->path, F_OK) == 0) {
        say("Interrupted; %s is left as it was", reel->path);
        writes = false;
    }
    const cltrace_status status = writes ? cltrace_movie_finish(reel->movie, error) : CLTRACE_OK;
    if (writes && !status && !is_quiet)
        say("%s %s (%" PRIu64 " %s)", interrupt_is_raised() ? "Interrupted; wrote" : "Wrote",
            reel->path, reel->count, reel->count == 1 ? "frame" : "frames");
    cltrace_movie_free(reel->movie);
    *reel = (Reel){0};
    return status;
}
