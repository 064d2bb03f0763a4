#include "import/assimp/isolation.h"

#include "import/assimp/model_transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BASE_MEMORY = 96 << 20,
    MEMORY_PER_BYTE = 500,
    BASE_SECONDS = 10,
    BYTES_PER_SECOND = 100000,
    STACK_BYTES = 8 << 20,
};

static void set_limit(unsigned resource, struct rlimit given, uint64_t wanted) {
    given.rlim_cur = count_min(given.rlim_cur, wanted);
    setrlimit(resource, &given);
}

void isolation_allow(Isolation *isolation, uint64_t file_bytes) {
    const uint64_t size = isolation->largest_file = count_max(isolation->largest_file, file_bytes);
    if (isolation->memory_in_use)
        set_limit(RLIMIT_DATA, isolation->memory,
                  isolation->memory_in_use + BASE_MEMORY + MEMORY_PER_BYTE * size);
    set_limit(RLIMIT_CPU, isolation->seconds, BASE_SECONDS + size / BYTES_PER_SECOND);
}

void isolation_lift_memory_limit(Isolation *isolation) {
    setrlimit(RLIMIT_DATA, &isolation->memory);
}

// What Linux counts against RLIMIT_DATA; 0 on other systems.
static uint64_t data_bytes(void) {
    char text[256] = "";
    const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    const ssize_t size = file >= 0 ? read(file, text, sizeof text) : 0;
    close(file);
    Span rest = {text, size > 0 ? (size_t)size : 0};
    for (int skipped = 0; skipped < 5; skipped++)
        span_next_word(&rest);
    uint64_t pages = 0;
    return span_to_count(span_next_word(&rest), &pages) ? pages * (uint64_t)sysconf(_SC_PAGESIZE)
                                                        : 0;
}

// The child must die quietly: with no handler of the caller's, no message and no core file.
static Isolation confine(int output) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        signal(fatal[i], SIG_DFL);
        sigaddset(&signals, fatal[i]);
    }
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (stream != output)
            close(stream);
    }
    struct rlimit stack;
    Isolation isolation = {.memory_in_use = data_bytes()};
    getrlimit(RLIMIT_STACK, &stack);
    getrlimit(RLIMIT_DATA, &isolation.memory);
    getrlimit(RLIMIT_CPU, &isolation.seconds);
    set_limit(RLIMIT_STACK, stack, STACK_BYTES);
    set_limit(RLIMIT_CORE, (struct rlimit){0}, 0);
    return isolation;
}

bool read_in_isolation(Model *model, Rigging *rigging, IsolatedReader *read) {
    const Model start = *model;
    const Scene before = *model->scene;
    int ends[2] = {-1, -1};
    const bool has_pipe = pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                          fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    const pid_t child = has_pipe ? fork() : -1;
    const int cause = errno;
    if (child == 0) {
        close(ends[0]);
        Isolation isolation = confine(ends[1]);
        model->scene->named_files = (NameTable){0};
        model_send(ends[1], model, rigging, read(model, rigging, &isolation), &start, &before);
        _exit(0);
    }
    close(ends[1]);
    const bool ok =
        child > 0 ? model_receive(ends[0], model, rigging, &start, &before)
                  : FAIL(model->error, ERROR_MEMORY, "%s: cannot start a process to read it: %s",
                         model->path, strerror(cause));
    close(ends[0]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ok;
}
