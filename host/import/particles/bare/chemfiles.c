// GROMACS XTC and Amber NetCDF, which chemfiles decodes.
#include "import/particles/bare/coordinates.h"

#include "base/channel.h"
#include "base/path.h"
#include "import/particles/bare/chemfiles_worker.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Worker worker;
    Reply greeting;
} Session;

static void free_session(void *state) {
    worker_stop(((Session *)state)->worker);
    free(state);
}

static bool receive_reply(Coordinates *file, const char *format, Reply *reply) {
    const Session *session = file->state;
    if (!channel_receive(session->worker.socket, reply, sizeof *reply))
        return fail_damaged(file, format);
    return !reply->problem[0] ||
           FAIL(file->error, ERROR_INPUT,
                "%s: at frame %" PRIu64 ", it is damaged or is not %s: %.199s", file->path,
                file->index, format, reply->problem);
}

static bool start_session(Coordinates *file, const char *format) {
    Session *session = file->state = calloc(1, sizeof *session);
    if (!session)
        return FAIL_NO_MEMORY(file->error);
    file->free_state = free_session;
    if (path_compression(file->path).length > 0)
        return FAIL(file->error, ERROR_INPUT, "%s: %s is read by seeking; unpack it first",
                    file->path, format);
    uint8_t start[8];
    if (!binary_read(file, start, sizeof start, NULL))
        return false;
    if (memcmp(start, "\x89HDF", 4) == 0)
        return FAIL(file->error, ERROR_INPUT,
                    "%s: it is NetCDF-4; convert it with: nccopy -k nc6 IN OUT.nc", file->path);
    return worker_start(&session->worker, file->path, format, file->error) &&
           receive_reply(file, format, &session->greeting);
}

static bool receive_vectors(Coordinates *file, const char *format, uint64_t count, double scale,
                            Vectors *vectors) {
    enum { BATCH = 2048 };
    const Session *session = file->state;
    double batch[BATCH][3] = {{0}};
    bool ok = true;
    for (uint64_t i = 0; ok && i < count; i++)
        ok = (i % BATCH ||
              channel_receive(session->worker.socket, batch,
                              count_min(count - i, BATCH) * sizeof *batch) ||
              fail_damaged(file, format)) &&
             ARRAY_PUSH(vectors, vec3_scale(vec3_load(batch[i % BATCH]), scale), file->error);
    return ok;
}

static bool read_coordinates(Coordinates *file, const char *format, double angstrom, bool skips,
                             bool *found) {
    if (!file->state && !start_session(file, format))
        return false;
    const Session *session = file->state;
    *found = file->index < session->greeting.frame_count;
    if (!*found)
        return !session->greeting.is_cut_off || fail_cut_off(file);
    if (skips)
        return true;
    Reply reply;
    if (!channel_send(session->worker.socket, &file->index, sizeof file->index))
        return fail_damaged(file, format);
    if (!receive_reply(file, format, &reply))
        return false;
    double axes[12] = {0};
    for (int i = 0; i < 9; i++)
        axes[i] = reply.cell[i % 3][i / 3] * angstrom;
    file->cell = cell_from_axes(transform_from_matrix(axes, 1, 3));
    file->atom_count = reply.position_count;
    return receive_vectors(file, format, reply.position_count, angstrom, &file->positions) &&
           receive_vectors(file, format, reply.velocity_count, angstrom, &file->velocities);
}

bool read_xtc_coordinates(Coordinates *file, bool skips, bool *found) {
    return read_coordinates(file, "XTC", 0.1, skips, found);
}

bool read_netcdf_coordinates(Coordinates *file, bool skips, bool *found) {
    const bool is_restart = span_is(path_extension(file->path), "ncrst");
    return read_coordinates(file, is_restart ? "Amber Restart" : "Amber NetCDF", 1, skips, found);
}
