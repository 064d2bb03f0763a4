#include "import/particles/bare/chemfiles_worker.h"

#include "base/channel.h"
#include "base/optional_library.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY "libchemfiles.so.0.10"
#define PREFIX ".local/share/cltrace/chemfiles"

// In the order of `function_names`. A status of 0 is a success.
typedef struct {
    void *(*open)(const char *path, char mode, const char *format);
    void (*close)(const void *trajectory);
    int (*count_frames)(void *trajectory, uint64_t *count);
    int (*read)(void *trajectory, uint64_t index, void *frame);
    void *(*new_frame)(void);
    int (*positions)(void *frame, double (**positions)[3], uint64_t *count);
    int (*velocities)(void *frame, double (**velocities)[3], uint64_t *count);
    void *(*cell)(void *frame);
    int (*cell_matrix)(const void *cell, double matrix[3][3]);
    void (*release)(const void *object);
    const char *(*last_error)(void);
} Chemfiles;

static const char *const function_names[] = {"chfl_trajectory_with_format",
                                             "chfl_trajectory_close",
                                             "chfl_trajectory_nsteps",
                                             "chfl_trajectory_read_step",
                                             "chfl_frame",
                                             "chfl_frame_positions",
                                             "chfl_frame_velocities",
                                             "chfl_cell_from_frame",
                                             "chfl_cell_matrix",
                                             "chfl_free",
                                             "chfl_last_error"};
_Static_assert(sizeof(Chemfiles) == sizeof function_names, "each function has a name");

static bool load(Chemfiles *chemfiles, const char *path, Error *error) {
    const char *problem =
        optional_library_load(LIBRARY, PREFIX, function_names, COUNT_OF(function_names), chemfiles);
    return !problem ||
           FAIL(error, ERROR_INPUT,
                "%s: XTC and NetCDF need chemfiles (%s). Install it with: micromamba create -y -p "
                "~/" PREFIX " -c conda-forge chemfiles-lib=0.10",
                path, problem);
}

// It keeps no pipe of the caller's open, runs none of its handlers, and leaves no core file.
static void confine(int socket, uint64_t file_size) {
    enum { MOST_DESCRIPTORS = 4096, SPARE_BYTES = 128 << 20, MOST_GROWTH = 200 };
    dup2(socket, 0);
    for (int descriptor = 1; descriptor < MOST_DESCRIPTORS; descriptor++)
        close(descriptor);
    for (int number = 1; number < NSIG; number++)
        signal(number, number == SIGINT || number == SIGTERM ? SIG_IGN : SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    char pages[32] = "";
    FILE *usage = fopen("/proc/self/statm", "re");
    if (usage && fgets(pages, sizeof pages, usage)) {
        const rlim_t bytes = strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) +
                             SPARE_BYTES + MOST_GROWTH * file_size;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    if (usage)
        fclose(usage);
}

// SIGPROF ends the worker when it has had that much of the processor.
static void allow_time(uint64_t file_size) {
    enum { LEAST_SECONDS = 5, BYTES_A_SECOND = 1 << 20 };
    const time_t seconds = LEAST_SECONDS + (time_t)(file_size / BYTES_A_SECOND);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {seconds}}, NULL);
}

static bool send_frame(const Chemfiles *chemfiles, void *trajectory, uint64_t index) {
    Reply reply = {""};
    double(*positions)[3] = NULL;
    double(*velocities)[3] = NULL;
    void *frame = chemfiles->new_frame();
    void *cell = NULL;
    if (chemfiles->read(trajectory, index, frame) ||
        chemfiles->positions(frame, &positions, &reply.position_count) ||
        !(cell = chemfiles->cell(frame)) || chemfiles->cell_matrix(cell, reply.cell))
        text_append(reply.problem, sizeof reply.problem, "%s.", chemfiles->last_error());
    else if (chemfiles->velocities(frame, &velocities, &reply.velocity_count))
        reply.velocity_count = 0;
    const bool ok = channel_send(0, &reply, sizeof reply) && !reply.problem[0] &&
                    channel_send(0, positions, reply.position_count * sizeof *positions) &&
                    channel_send(0, velocities, reply.velocity_count * sizeof *velocities);
    chemfiles->release(cell);
    chemfiles->release(frame);
    return ok;
}

// After a failure the library's place in the file is lost, so each try opens it anew.
static bool has_frame(const Chemfiles *chemfiles, const char *path, const char *format,
                      uint64_t index) {
    void *trajectory = chemfiles->open(path, 'r', format);
    void *frame = chemfiles->new_frame();
    const bool has = trajectory && chemfiles->read(trajectory, index, frame) == 0;
    chemfiles->release(frame);
    if (trajectory)
        chemfiles->close(trajectory);
    return has;
}

// A header may promise more than a file that was cut off has. The search starts from the end, and
// leaves a broken first frame for the reading of it to report.
static uint64_t count_whole_frames(const Chemfiles *chemfiles, const char *path, const char *format,
                                   uint64_t most) {
    uint64_t least = count_min(most, 1);
    for (uint64_t reach = 0; least < most; reach = count_min(2 * reach + 1, most)) {
        const uint64_t count = most - count_min(reach, (most - least) / 2);
        if (has_frame(chemfiles, path, format, count - 1))
            least = count;
        else
            most = count - 1;
    }
    return least;
}

static void serve(const Chemfiles *chemfiles, const char *path, const char *format,
                  uint64_t file_size) {
    Reply reply = {""};
    uint64_t promised = 0;
    allow_time(file_size);
    void *trajectory = chemfiles->open(path, 'r', format);
    if (!trajectory || chemfiles->count_frames(trajectory, &promised))
        text_append(reply.problem, sizeof reply.problem, "%s.", chemfiles->last_error());
    else
        reply.frame_count =
            count_whole_frames(chemfiles, path, format, count_min(promised, file_size));
    reply.is_cut_off = reply.frame_count < promised;
    bool ok = channel_send(0, &reply, sizeof reply) && trajectory;
    for (uint64_t index = 0; ok && channel_receive(0, &index, sizeof index);) {
        allow_time(file_size);
        ok = send_frame(chemfiles, trajectory, index);
    }
}

bool worker_start(Worker *worker, const char *path, const char *format, Error *error) {
    Chemfiles chemfiles;
    struct stat status;
    int sockets[2];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "%s: it must be a file, not a pipe or a folder", path);
    if (!load(&chemfiles, path, error))
        return false;
    if (!channel_open(sockets))
        return FAIL(error, ERROR_INPUT, "%s: cannot start its reader: %s", path, strerror(errno));
    const pid_t process = fork();
    if (process == 0) {
        confine(sockets[1], (uint64_t)status.st_size);
        serve(&chemfiles, path, format, (uint64_t)status.st_size);
        _exit(0);
    }
    const int cause = errno;
    close(sockets[1]);
    *worker = (Worker){process, sockets[0]};
    if (process < 0)
        close(sockets[0]);
    return process > 0 ||
           FAIL(error, ERROR_INPUT, "%s: cannot start its reader: %s", path, strerror(cause));
}

// The worker ends when its socket does.
void worker_stop(Worker worker) {
    if (worker.process <= 0)
        return;
    shutdown(worker.socket, SHUT_RDWR);
    close(worker.socket);
    while (waitpid(worker.process, NULL, 0) < 0 && errno == EINTR)
        continue;
}
