// For a build without libmicrohttpd.
#include "cli/interrupt.h"
#include "cli/message.h"
#include "serve/serve.h"

int run_viewer(Run *run) {
    (void)run;
    say("cltrace: this build has no viewer; install libmicrohttpd-dev, and build cltrace again");
    return EXIT_FAILED;
}
